from airparade._core cimport Bot
from airparade.engine.bits cimport u8
from airparade.engine.layer_table cimport Activation, Dense
from airparade.engine.rules cimport Rules

ctypedef int NetworkSize
cdef enum:
    MAX_LAYERS = 16


# weights.py's FirstLayer, and the layers after it.
cdef struct Net:
    const float* table
    const float* bias
    const u8* usual
    int input_bytes, group_bits, width
    Activation activation
    Dense later[MAX_LAYERS]
    int later_count
    int stride         # between two rows of the result
    int most_rows      # that a Workspace has room for
    bint greedy


cdef class Network(Bot):
    cdef Net net
    cdef list arrays   # what `net` points into
    cdef readonly tuple layers
    cdef readonly str activation
    cdef readonly int inputs, outputs

    cdef const void* keep(self, object array) except NULL


cdef float first_output(const Rules* rules, const Net* net, const void* pos) noexcept nogil
