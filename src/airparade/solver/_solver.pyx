"""The compiled parts of the solvers."""

cimport cython
from cpython.exc cimport PyErr_Occurred
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcpy, memset

from airparade._core cimport check_stop, data_of, poll_stop
from airparade.engine.bits cimport has, scramble, u32, u64, u8
from airparade.engine.odds.search cimport Interrupt
from airparade.engine.parade.position cimport Parade, settle_deck
from airparade.engine.rules cimport MAX_CARDS, MAX_CODES, MAX_TYPES, Rules
from airparade.engine.threads cimport seconds_now
from airparade.engine.tower.moves cimport swap_cards
from airparade.engine.tower.position cimport Tower, score
from airparade.engine.tower.reach cimport FAR, Whereabouts, distance, find_whereabouts, moved
from airparade.native cimport load_state, rules_of
from airparade.solver.descent cimport (
    EVERY_MOVE, GAVE_UP, REACHED, REFUTED, RELAXED, SENSIBLE, Descent, descend, pool_falls_short,
)
from airparade.solver.goal cimport (
    ANY_SEAT, Goal, Heights, complete_goal, find_heights, find_schedule, first_goal, next_goal,
    within_reach,
)
from airparade.solver.head_start cimport from_head_start
from airparade.solver.pool cimport POOLS_KEPT

from time import perf_counter

import numpy as np

include "parade.pxi"
include "beam.pxi"
include "open_hands.pxi"
