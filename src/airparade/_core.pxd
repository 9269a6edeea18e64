cimport cython

from airparade._objects.ruleset cimport Ruleset
from airparade._objects.base cimport PositionBase
from airparade.engine.bits cimport u8, u64


@cython.final
cdef class Game(Ruleset):
    cdef State deal(self, u64 seed, const u8* front, int given, object first)


@cython.final
@cython.no_gc
cdef class State(PositionBase):
    cdef int push_with_draw(self, int action, object card) except -1
    cpdef State clone(self)


cdef State blank_state(Ruleset ruleset)
