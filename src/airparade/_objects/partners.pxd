cimport cython
from libc.stdint cimport int32_t

from airparade._objects.ruleset cimport Ruleset
from airparade.engine.bits cimport u8
from airparade.engine.kernels.table cimport Steps
from airparade.engine.policy cimport Team
from airparade.engine.rng cimport Random


@cython.final
cdef class Partners:
    cdef Ruleset game
    cdef object lineup
    cdef readonly tuple policies
    cdef readonly int seat
    cdef Team team             # without the learner's seat
    cdef dict own              # the arrays that these point into, with a row for each game
    cdef char* memories
    cdef Random* streams
    cdef int32_t* paid
    cdef int32_t* turns
    cdef u8* moves
    cdef u8* last_observations
    cdef size_t longest, packed_size
    cdef int failure
    cdef bint has_failed, never_moves

    cdef void* allot(self, str name, object dtype, tuple shape) except NULL
    cdef bint play_on(self, void* pos, size_t index) noexcept nogil
    cdef bint make_move(self, void* pos, size_t index, int action) noexcept nogil
    cdef void deal(self, void* positions, const Steps* steps, size_t index) noexcept nogil
    cdef void start(self, void* positions, const Steps* steps, size_t index) noexcept nogil
    cdef void keep_last_observation(self, const void* pos, const Steps* steps,
                                    size_t index) noexcept nogil
    cdef void step(self, void* positions, const Steps* steps, size_t index) noexcept nogil
    cdef int raise_failure(self) except -1
    cdef tuple histories(self)
    cdef list stored(self)
    cdef int restore(self, void* positions, const Steps* steps, list arrays) except -1
