"""The classes that face Python. They check their arguments, and then call the engine.

    policies --seat_policies--> Lineup --playouts--> Playouts --asks--> a Driver for each policy

A `Lineup` says who sits where, and nothing else does. `Playouts` holds many games with their seats'
memories, and plays them on. It asks each policy three things through its `Driver`, each for many
games at once: to observe a move, to choose, and for its chances. Where every seat is compiled, the
fast path is the engine's own `play_moves` on a `Team`, which is the line-up as native code sees it.
"""

cimport cython
cimport numpy as cnp
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.contextvars cimport get_value
from cpython.exc cimport PyErr_CheckSignals, PyErr_Occurred
from cpython.list cimport PyList_New
from cpython.number cimport PyNumber_Index
from cpython.object cimport PyObject
from cpython.pycapsule cimport (
    PyCapsule_CheckExact, PyCapsule_GetContext, PyCapsule_GetPointer, PyCapsule_IsValid,
    PyCapsule_New,
)
from cpython.ref cimport Py_INCREF
from cpython.sequence cimport PySequence_Fast_ITEMS
from libc.math cimport INFINITY, NAN, exp
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint16_t
from libc.string cimport memcmp, memcpy, memset

cimport airparade.engine.facts as facts
cimport airparade.engine.parade.position as position
from airparade.core.name_table cimport add_name, ascii_of, find_name, find_text
from airparade.engine.abi cimport (
    AP_ABI_VERSION, AP_BOT_CAPSULE, AP_MAX_MEMORY, AP_MAX_VIEWS, AP_NO_HAND_FITS, AP_POLICY_CAPSULE,
    AP_SAMPLED, AP_TOO_COMPLEX, ap_bot, ap_position, ap_weigh, ap_weighing_bot_capsule,
)
from airparade.engine.bits cimport (
    EXACT_IN_A_DOUBLE, bit, has, hash_bytes, low_bits, lowest_index, pop_lowest, popcount, scramble,
    u64, u8, unpack_word,
)
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.chances cimport drawn, heaviest, legal_weight, write_shares
from airparade.engine.inference cimport is_history
from airparade.engine.kernels.batch_table cimport BatchKernels, Draws
from airparade.engine.kernels.loops cimport names_of
from airparade.engine.kernels.table cimport Kernels, Run, Steps, kernels_of
from airparade.engine.parade.cards cimport RANKS, SUITS
from airparade.engine.parade.position cimport Parade, deck_size, put_back, put_on_top
from airparade.engine.parade.renaming cimport draw_names, rename_suits, true_action
from airparade.engine.rng cimport Random, rng_below, rng_fraction, rng_new, rng_next, seed_of_game
from airparade.engine.rules cimport (
    ACCEPT, DISCARD, EVERYONE, HINT_RANK, HINT_SUIT, HINT_TYPE, MAX_ACTIONS, MAX_CARDS,
    MAX_IDENTITIES, MAX_PARADE_SEATS, MAX_SEATS, MAX_SLOTS, MAX_SUITS, NOBODY, NO_ACTION, NO_CARD,
    OFFER, PARADE, PARADE_BYTES, PASS, PLAY, PLAYING, PUT_DOWN, REJECT, STUCK, TOWER, Action, Move,
    Rules, Turn, copy_position, without_plays,
)
from airparade.engine.sets cimport EVERY_ACTION, ActionMask, CardSet, IdentitySet, is_among
from airparade.engine.team cimport (
    BAD_WEIGHTS, MOST_TRIALS, MOVES_AT_ONCE, NOT_UNIFORM, POLICY_FAILED, UNIFORM, UNIFORM_SAFE,
    CompiledPolicy, Decide, Insight, Observe, Player, Team, decide, decide_by_weight, find_chances,
    has_value, seat_player, weigh_views,
)
from airparade.engine.threads cimport is_time_to_poll, run_shares
from airparade.engine.tower.position cimport Tower

import copy
import copyreg
import functools
import importlib
import itertools
import os
import sys
import threading
from collections import Counter
from types import MappingProxyType

import numpy as np

from airparade.core.answers import chances_of, check_finite, float_array
from airparade.core.bot_names import bot
from airparade.core.seats import Seat
from airparade.engine.kernels import cpu
from airparade.errors import (
    MAX_SEED, AirParadeError, DamagedData, IllegalAction, InvalidOption, InvalidPosition,
    NoHandFits, NotInGame, TooComplex, flag, real_number, unknown, whole_number,
)
from airparade.games import SPEC_OF, changed_options, resolve
from airparade.games.history import History
from airparade.games.notation import EngineAction
from airparade.stopping import Stop, current_stop, raise_if_stopped
from airparade.storage.pickles import (
    Pickled, fields_of, packed as packed_array, reduced, stored_as_named, unpacked, versioned,
)
from airparade.storage.state_bytes import StoredTable, read_bytes, to_bytes

cnp.import_array()

include "core/arguments.pxi"
include "core/stopping.pxi"
include "core/arrays.pxi"
include "core/guard.pxi"
include "core/rng.pxi"
include "core/history.pxi"
include "core/game.pxi"
include "core/position.pxi"
include "core/state.pxi"
include "core/view.pxi"
include "core/past.pxi"
include "core/state_facts.pxi"
include "core/states.pxi"
include "core/bytes.pxi"
include "core/bot.pxi"
include "core/weighing_bot.pxi"
include "core/agent.pxi"
include "core/array_policy.pxi"
include "core/seating.pxi"
include "core/playouts.pxi"
include "core/compiled_driver.pxi"
include "core/python_driver.pxi"
include "core/array_driver.pxi"
include "core/lineup.pxi"
include "core/memories.pxi"
include "core/partners.pxi"
include "core/batch.pxi"
include "core/sampling.pxi"
