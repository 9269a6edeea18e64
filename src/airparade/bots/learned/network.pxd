# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A network of `learned`: a sum of rows of a table, ReLU, a hidden layer, ReLU, and a last layer.

from libc.stdint cimport int16_t

from airparade.bots.learned.question cimport Choices
from airparade.engine.layer_table cimport EMBEDDING, HIDDEN, PADDING, RELU, Dense, Layers, Sparse
from airparade.engine.rules cimport MAX_ACTIONS

ctypedef int NetworkSize
cdef enum:
    WIDEST = 1024      # layer of a network that has one input at a time


cdef struct Network:
    const int16_t* table
    const int16_t* zeros
    const float* units     # of each column of the table
    int rows
    Dense hidden, last


# Each as [input, unit].
cdef struct Activations:
    float embedded[MAX_ACTIONS * EMBEDDING]
    float hidden[MAX_ACTIONS * HIDDEN]
    float outputs[MAX_ACTIONS * PADDING]


cdef inline void answer(const Layers* layers, const Network* network, const Sparse* inputs,
                        Activations* found) noexcept nogil:
    cdef int16_t shared[WIDEST]
    cdef int16_t sums[WIDEST]
    cdef const int16_t* before = network.zeros
    cdef int width = network.hidden.inputs
    cdef int start = inputs.shared
    cdef int one
    if start:
        layers.add_short_rows(network.table, width, &inputs.rows[0], start, before, shared)
        before = &shared[0]
    for one in range(inputs.count):
        layers.add_short_rows(
            network.table, width, &inputs.rows[start], inputs.ends[one] - start, before, sums)
        layers.widen(sums, network.units, width, RELU, &found.embedded[one * width])
        start = inputs.ends[one]
    layers.dense(&network.hidden, found.embedded, inputs.count, found.hidden)
    layers.dense(&network.last, found.hidden, inputs.count, found.outputs)


cdef inline void sum_logits(const Choices* choices, const Activations* found,
                            float* logits) noexcept nogil:
    cdef int at
    for at in range(choices.count):
        logits[at] = (choices.priors[at] + found.outputs[choices.own_outputs[at]]
                      + found.outputs[choices.shared_outputs[at]])
