cimport cython

from airparade._objects.chain cimport Node
from airparade._objects.ruleset cimport Ruleset
from airparade._objects.base cimport PositionBase
from airparade.engine.abi cimport ap_position
from airparade.engine.rules cimport MAX_SLOTS
from airparade.engine.sets cimport IdentitySet


# A view and its own slots' masks, as the engine's samplers and counts take them.
cdef struct Narrowed:
    const void* seen
    const IdentitySet* masks   # NULL, or `own`
    IdentitySet own[MAX_SLOTS]
    ap_position copy           # where `seen` points, if other seats' cards are narrowed too


@cython.final
@cython.no_gc
cdef class View(PositionBase):
    cdef int own_slots(self) except -1
    cdef int narrow(self, object masks, Narrowed* out) except -1


cdef View view_at(Ruleset game, const void* pos, Node last, int seat)
