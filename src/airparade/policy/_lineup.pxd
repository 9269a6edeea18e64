cimport cython

from airparade._objects.base cimport PositionBase
from airparade._objects.rng cimport Rng
from airparade._objects.ruleset cimport Ruleset
from airparade._objects.view cimport View
from airparade.engine.bits cimport u64
from airparade.engine.policy cimport Team
from airparade.policy._playouts cimport Playouts


@cython.final
cdef class Lineup:
    cdef readonly Ruleset game
    cdef u64 seats
    cdef list drivers      # without memory: each Playouts gets fresh ones
    cdef const Team* team  # if every seat that plays is compiled; else NULL
    cdef readonly tuple players
    cdef readonly bint compiled, batched
    cdef readonly size_t private_bytes

    cdef const Team* full_team(self) except NULL


cdef Playouts at_view(object player, View view, Rng rng)
cdef object roll_out(PositionBase state, object policy, Rng rng)
cdef object played_out(PositionBase state, object policy, Rng rng)
