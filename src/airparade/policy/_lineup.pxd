cimport cython

from airparade._objects.rng cimport Rng
from airparade._objects.base cimport PositionBase
from airparade.engine.bits cimport u64
from airparade.engine.policy cimport Team
from airparade.policy._crowd cimport Crowd, Seats


@cython.final
cdef class Lineup(Seats):
    cdef readonly tuple players

    cdef int seat(self, u64 seats) except -1
    cdef const Team* whole_team(self) except NULL
    cdef Crowd crowd_at(self, PositionBase state, Rng rng, bint keep_history)
    cdef Crowd play_from(self, PositionBase state, Rng rng, bint keep_history)


cdef object roll_out(PositionBase state, object policy, Rng rng)
cdef object played_out(PositionBase state, object policy, Rng rng)
