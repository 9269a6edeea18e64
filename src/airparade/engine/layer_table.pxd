# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The layers of networks, as a function table. layers.pxd is compiled into one for each
# instruction set.

from libc.stdint cimport int8_t, int16_t, int32_t, uint16_t

from airparade.engine.rules cimport MAX_ACTIONS
from airparade.engine.sets cimport ActionMask

ctypedef int LayerSize
cdef enum:
    PADDING = 16       # a layer's outputs are a multiple of this
    SHORT_PADDING = 32     # and in int16 of this
    PANEL = 64         # columns of a layer's weights that lie together
    EMBEDDING = 64     # the width of a sparse network's rows
    HIDDEN = 32        # and of its second layer
    PAIRS = 32         # of entries in a row
    BYTE_SHIFT = 3     # from a sum of rows to a byte
    ZERO_BYTE = 128    # in a row of bytes
    MAX_FEATURES = 3072
    MAX_INPUTS = 8192
    LANE_STRIDE = 8    # from one of an input's rows to the next, in InLanes

cdef enum Activation:
    LINEAR
    RELU
    TANH


# `weights` is [panel, input, column]; the last panel may be narrower.
cdef struct Dense:
    const float* weights
    const float* bias
    int inputs, outputs
    Activation activation


# Several inputs of a sparse network, as rows of its table. Each has the `shared` first rows, and
# then its own up to its entry in `ends`.
cdef struct Sparse:
    int count, shared
    int ends[MAX_ACTIONS]
    int32_t rows[MAX_FEATURES]


# The inputs' own rows as vectors write them: up to eight inputs side by side.
cdef struct InLanes:
    int starts[MAX_ACTIONS]
    int sizes[MAX_ACTIONS]
    int32_t rows[MAX_FEATURES]


# What follows a sparse network's sum of rows: ReLU, a layer, ReLU, and one number.
# The layer takes the sums as bytes, in pairs of an input and the one EMBEDDING / 2 after it.
cdef struct Head:
    int8_t weights[PAIRS][HIDDEN][2]
    int16_t bias[HIDDEN]
    int16_t last_weights[HIDDEN]
    float unit, last_bias      # of the output


cdef struct Layers:
    void (*add_rows)(const float*, int, const int32_t*, int, const float*, Activation,
                     float*) noexcept nogil
    void (*add_short_rows)(const int16_t*, int, const int32_t*, int, const int16_t*,
                           int16_t*) noexcept nogil
    void (*widen)(const int16_t*, const float*, int, Activation, float*) noexcept nogil
    void (*dense)(const Dense*, const float*, int, float*) noexcept nogil
    void (*softmax_weights)(const float*, int, ActionMask, double*) noexcept nogil
    void (*forward_in_integers)(const Head*, const uint16_t*, const Sparse* shared,
                                const InLanes* own, int count, float*) noexcept nogil
