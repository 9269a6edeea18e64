"""The compiled parts of the searches."""

cimport cython
from libc.math cimport INFINITY, NAN, fmod, isfinite, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from airparade._core cimport (
    Lineup, Rng, View, aligned_rows, byte_rows, check_turn, checked_int, data_of, integers,
    moves_up_to, poll_stop, refuse_choice,
)
from airparade.engine.abi cimport AP_SAMPLED, ap_position
from airparade.engine.bits cimport bit, has, low_bits, lowest_index, pop_lowest, popcount, u64, u8
from airparade.engine.inference cimport (
    MOST_HANDS, Belief, Inference, belief_size, has_shared_memory, infer, world_at,
)
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.rng cimport Random, rng_fraction, rng_new, rng_next, rng_pick
from airparade.engine.rules cimport MAX_ACTIONS, NO_ACTION, PARADE, Move, Rules, Turn, copy_position
from airparade.engine.sets cimport ActionMask
from airparade.engine.team cimport MOVES_AT_ONCE, POLICY_FAILED, Team
from airparade.engine.threads cimport run_shares, seconds_now
from airparade.networks._dense cimport Net, Network, first_output

import numpy as np

from airparade.errors import AirParadeError, NoHandFits
from airparade.search.estimate import Estimate

include "race.pxi"
include "rollouts.pxi"
include "tree.pxi"
