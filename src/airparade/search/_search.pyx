"""The compiled parts of the searches."""

cimport cython
from libc.math cimport INFINITY, NAN, sqrt
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from airparade._core cimport Rng, checked_int, data_of, integers
from airparade.engine.bits cimport bit, has, low_bits, lowest_index, pop_lowest, popcount, u64, u8
from airparade.engine.rng cimport rng_pick
from airparade.engine.rules cimport MAX_ACTIONS, NO_ACTION
from airparade.engine.sets cimport ActionMask
from airparade.engine.threads cimport seconds_now

import numpy as np

from airparade.search.estimate import Estimate

include "race.pxi"
include "tree.pxi"
