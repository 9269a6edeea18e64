from libc.stdint cimport uint16_t

from airparade._core cimport WeighingBot
from airparade.bots.learned.network cimport Network
from airparade.bots.learned.question cimport Encoding
from airparade.engine.layer_table cimport Head
from airparade.engine.team cimport Insight


cdef struct Brain:
    Encoding encoding
    Network policy, value
    # The policy in small integers, which only `expert`'s conventions have. Else they are NULL.
    const Head* policy_head
    const uint16_t* policy_table


cdef class Learned(WeighingBot):
    cdef Brain brain
    cdef Insight insight
    cdef Learned graded    # itself at the temperature by which a search reads it
    cdef readonly object weights
    cdef str checksum      # of the weights, once it has been asked for
    cdef list arrays       # what `brain` points into
    cdef int players       # that the weights are for; 0 for any number

    cdef int load(self, object weights) except -1
    cdef int play_in_integers(self) except -1
    cdef Network network_of(self, object rounded) except *
    cdef void* keep(self, object array, object dtype) except NULL
