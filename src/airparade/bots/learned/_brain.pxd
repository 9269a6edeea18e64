from libc.stdint cimport int16_t

from airparade._core cimport WeighingBot
from airparade.bots.expert.weights cimport Weights
from airparade.engine.layer_table cimport Head
from airparade.engine.team cimport Insight


cdef struct RoundedNetwork:
    const Head* head
    const int16_t* table
    float unit


cdef struct Brain:
    Weights expert
    RoundedNetwork policy, value


cdef class Learned(WeighingBot):
    cdef Brain brain
    cdef Insight insight
    cdef Learned graded    # itself at the temperature by which a search reads it
    cdef readonly object weights
    cdef tuple arrays      # what `brain` points into
    cdef int players       # that the weights are for; 0 without any

    cdef int load(self, object weights) except -1
