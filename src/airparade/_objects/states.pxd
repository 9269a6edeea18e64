cimport cython

from airparade._objects.base cimport PositionBase
from airparade._objects.guard cimport Guard
from airparade._objects.past cimport Past
from airparade._objects.ruleset cimport Ruleset
from airparade.engine.bits cimport u8, u64
from airparade.engine.rules cimport Rules


@cython.final
cdef class States:
    cdef readonly Ruleset game
    cdef const Rules* rules
    cdef Py_ssize_t size
    cdef object block          # owns the positions
    cdef char* positions
    cdef Past past
    cdef bint past_is_open     # it is this object's alone, and takes further steps
    cdef Guard guard
    # The compiled seats' memories after the last `play` or `choose`, for the next such call.
    cdef object kept_policy, kept_lineup, kept_games
    cdef list unseen_steps     # the actions since, which those memories have yet to see

    cdef void* at(self, Py_ssize_t index) noexcept nogil
    cdef Py_ssize_t rows_from(self, Py_ssize_t start) noexcept nogil
    cdef PositionBase state_at(self, Py_ssize_t index)
    cdef object seats_of(self, object seat)
    cdef object draws_of(self, object draw, const u8* actions)
    cdef Past shared_past(self)
    cdef tuple take_playouts(self, object policy, u64 seed)
    cdef int keep_playouts(self, object policy, object lineup, object games, Past past) except -1


cdef States new_states(Ruleset game, Py_ssize_t size, Past past)
cdef States states_in(Ruleset game, object block, Past past)
cdef Py_ssize_t states_count(object count) except -1
