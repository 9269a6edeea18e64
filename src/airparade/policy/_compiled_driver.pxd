cimport cython

from airparade.engine.abi cimport AP_MAX_VIEWS, ap_position
from airparade.engine.kernels.table cimport Run
from airparade.engine.policy cimport Team
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport MAX_ACTIONS
from airparade.policy._playouts cimport Driver


# The views of one call of a policy's weigh, and the games that they are of.
cdef struct Batched:
    int count
    Py_ssize_t games[AP_MAX_VIEWS]
    const void* views[AP_MAX_VIEWS]
    const void* memories[AP_MAX_VIEWS]
    ap_position room[AP_MAX_VIEWS]
    double weights[AP_MAX_VIEWS * MAX_ACTIONS]
    double totals[AP_MAX_VIEWS]


@cython.final
cdef class CompiledDriver(Driver):
    cdef Team team
    cdef object batch_array    # room for the views of one call of a policy's weigh

    cdef Batched* batch(self) except NULL


cdef long long play_game(const Team* team, char* memory, void* pos, Random* rng, long long most,
                         list histories, Py_ssize_t index) except -1 nogil
cdef int play_deals(const Team* team, Run* run) except -1
