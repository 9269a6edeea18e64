# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The function tables of Tower.

from airparade.engine.tower.position cimport Tower

ctypedef Tower Game

include "entries.pxi"
