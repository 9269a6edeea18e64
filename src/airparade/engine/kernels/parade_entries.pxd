# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The function tables of Air Parade.

from airparade.engine.parade.position cimport Parade

ctypedef Parade Game

include "entries.pxi"
