# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The arithmetic of networks. Every sum is taken in one order, whatever the width of a vector and
# however many rows are asked at once, so all builds with fused multiply-add agree to the bit.

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint16_t
from libc.string cimport memcpy

from airparade.engine.bits cimport pop_lowest
from airparade.engine.layer_table cimport MAX_INPUTS, PADDING, PANEL, RELU, TANH, Activation, Dense
from airparade.engine.rules cimport MAX_ACTIONS
from airparade.engine.sets cimport ActionMask


cdef extern from "airparade_floats.h" nogil:
    # Cython takes these for numbers, and so leaves their operators to the C compiler.
    ctypedef double Floats "ap_vector"
    ctypedef long long Shorts "ap_short_vector"
    enum:
        FLOATS "AP_FLOATS"
        BLOCK_VECTORS "AP_BLOCK_VECTORS"
    Floats splat "ap_splat"(float value)
    Floats multiply_add "ap_multiply_add"(Floats one, Floats other, Floats total)
    Floats if_positive "ap_if_positive"(Floats test, Floats values)
    void transpose_rows "ap_transpose_rows"(const float* rows, size_t columns, float* out,
                                            size_t stride)


ctypedef int BlockSize
cdef enum:
    BLOCK_ROWS = 6
    ROW_VECTORS = 8    # that one pass over a list of rows adds up
    MOST_VECTORS = 16  # in an embedding, for the narrowest vectors


cdef inline Floats* vectors(const float* numbers) noexcept nogil:
    return <Floats*>numbers


cdef inline float exponential(float power) noexcept nogil:
    """To 3e-7, for a power up to 80. It has no branch and no table, so it runs in vectors."""
    cdef float rounder = 12582912      # adding it leaves a whole number in the lowest bits
    cdef float log2_e = 1.44269504
    cdef float ln2_high = 0.693359375
    cdef float ln2_low = -2.12194440e-4
    cdef float lowest = -80
    cdef float one = 1
    cdef float scale
    cdef unsigned int bits
    power = lowest if power < lowest else power
    cdef float rounded = power * log2_e + rounder
    memcpy(&bits, &rounded, sizeof(bits))
    bits = (bits + 127) << 23
    memcpy(&scale, &bits, sizeof(bits))
    rounded -= rounder
    cdef float rest = power - rounded * ln2_high - rounded * ln2_low
    cdef float series = <float>(1.0 / 120) + rest * <float>(1.0 / 720)
    series = <float>(1.0 / 6) + rest * (<float>(1.0 / 24) + rest * series)
    return scale * (one + rest * (one + rest * (<float>0.5 + rest * series)))


cdef inline void apply_tanh(float* values, size_t count) noexcept nogil:
    cdef float highest = 40
    cdef float one = 1
    cdef float doubled
    cdef size_t at
    for at in range(count):
        doubled = values[at] + values[at]
        values[at] = one - (one + one) / (exponential(highest if doubled > highest else doubled)
                                          + one)


cdef inline void softmax_weights(const float* logits, int count, ActionMask legal,
                                 double* weights) noexcept nogil:
    """exp(logit - the highest legal one) for `count` logits, which have room for their padding."""
    cdef float powers[MAX_ACTIONS]
    cdef float highest = -INFINITY
    cdef float power
    cdef float zero = 0
    cdef int at
    while legal:
        highest = max(highest, logits[pop_lowest(&legal)])
    for at in range((count + PADDING - 1) & -PADDING):
        power = logits[at] - highest
        powers[at] = exponential(zero if power > zero else power)
    for at in range(count):
        weights[at] = powers[at]


# A first layer over bits: a sum of rows of a table.

cdef inline void add_some_columns(const float* table, size_t width, const int32_t* rows, int count,
                                  const float* start, bint relu, int columns,
                                  float* out) noexcept nogil:
    cdef Floats sums[ROW_VECTORS]
    cdef int at, column
    for column in range(columns):
        sums[column] = vectors(start)[column]
    for at in range(count):
        for column in range(columns):
            sums[column] += vectors(table + rows[at] * width)[column]
    for column in range(columns):
        vectors(out)[column] = if_positive(sums[column], sums[column]) if relu else sums[column]


cdef inline void add_rows(const float* table, int width, const int32_t* rows, int count,
                          const float* start, Activation activation, float* out) noexcept nogil:
    cdef bint relu = activation == RELU
    cdef int at = 0
    while at + ROW_VECTORS * FLOATS <= width:
        add_some_columns(table + at, width, rows, count, start + at, relu, ROW_VECTORS, out + at)
        at += ROW_VECTORS * FLOATS
    while at < width:
        add_some_columns(table + at, width, rows, count, start + at, relu, PADDING // FLOATS,
                         out + at)
        at += PADDING
    if activation == TANH:
        apply_tanh(out, width)


# Later layers: a product, in blocks that stay in registers.

cdef inline void multiply_block(const Dense* layer, const float* weights, size_t panel_width,
                                const float* bias, const float* inputs, int rows, int columns,
                                float* out) noexcept nogil:
    """`rows` by `columns` vectors of the result. Both must be constants."""
    cdef Floats sums[BLOCK_ROWS][BLOCK_VECTORS]
    cdef Floats factor
    cdef size_t width = layer.inputs
    cdef size_t at
    cdef int row, column
    for row in range(rows):
        for column in range(columns):
            sums[row][column] = vectors(bias)[column]
    for at in range(width):
        for row in range(rows):
            factor = splat(inputs[row * width + at])
            for column in range(columns):
                sums[row][column] = multiply_add(
                    factor, vectors(weights + at * panel_width)[column], sums[row][column])
    for row in range(rows):
        for column in range(columns):
            factor = sums[row][column]
            vectors(out + row * layer.outputs)[column] = (
                if_positive(factor, factor) if layer.activation == RELU else factor)


cdef inline void multiply_columns(const Dense* layer, const float* weights, size_t panel_width,
                                  const float* bias, const float* inputs, int rows, int columns,
                                  float* out) noexcept nogil:
    while rows >= BLOCK_ROWS:
        multiply_block(layer, weights, panel_width, bias, inputs, BLOCK_ROWS, columns, out)
        inputs += BLOCK_ROWS * layer.inputs
        out += BLOCK_ROWS * layer.outputs
        rows -= BLOCK_ROWS
    if rows == 5:
        multiply_block(layer, weights, panel_width, bias, inputs, 5, columns, out)
    elif rows == 4:
        multiply_block(layer, weights, panel_width, bias, inputs, 4, columns, out)
    elif rows == 3:
        multiply_block(layer, weights, panel_width, bias, inputs, 3, columns, out)
    elif rows == 2:
        multiply_block(layer, weights, panel_width, bias, inputs, 2, columns, out)
    elif rows == 1:
        multiply_block(layer, weights, panel_width, bias, inputs, 1, columns, out)


cdef inline void multiply_panel(const Dense* layer, int first, int width, const float* inputs,
                                int rows, float* out) noexcept nogil:
    cdef const float* weights = layer.weights + <size_t>first * layer.inputs
    cdef const float* bias = layer.bias + first
    cdef int at = 0
    out += first
    while at + BLOCK_VECTORS * FLOATS <= width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, rows, BLOCK_VECTORS,
                         out + at)
        at += BLOCK_VECTORS * FLOATS
    if at + 2 * FLOATS <= width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, rows, 2, out + at)
        at += 2 * FLOATS
    if at < width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, rows, 1, out + at)


cdef inline void multiply_one_row(const Dense* layer, const float* inputs,
                                  float* out) noexcept nogil:
    """Its time goes into reading the weights, so it skips the inputs that ReLU has zeroed."""
    cdef uint16_t active[MAX_INPUTS]
    cdef const float* weights
    cdef int at, first, width, column
    cdef int count = 0
    for at in range(layer.inputs):
        active[count] = at
        count += inputs[at] != 0
    first = 0
    while first < layer.outputs:
        width = min(layer.outputs - first, <int>PANEL)
        weights = layer.weights + <size_t>first * layer.inputs
        if width == PANEL:
            scale_rows(weights, active, count, inputs, layer.bias + first, PANEL, out + first)
        elif width == 3 * PADDING:
            scale_rows(weights, active, count, inputs, layer.bias + first, 3 * PADDING, out + first)
        elif width == 2 * PADDING:
            scale_rows(weights, active, count, inputs, layer.bias + first, 2 * PADDING, out + first)
        else:
            scale_rows(weights, active, count, inputs, layer.bias + first, PADDING, out + first)
        first += width
    if layer.activation == RELU:
        for column in range(layer.outputs // FLOATS):
            vectors(out)[column] = if_positive(vectors(out)[column], vectors(out)[column])


cdef inline void scale_rows(const float* weights, const uint16_t* rows, int count,
                            const float* factors, const float* bias, int width,
                            float* out) noexcept nogil:
    cdef Floats sums[MOST_VECTORS]
    cdef Floats factor
    cdef int at, column
    for column in range(width // FLOATS):
        sums[column] = vectors(bias)[column]
    for at in range(count):
        factor = splat(factors[rows[at]])
        for column in range(width // FLOATS):
            sums[column] = multiply_add(
                factor, vectors(weights + rows[at] * width)[column], sums[column])
    for column in range(width // FLOATS):
        vectors(out)[column] = sums[column]


cdef inline void dense(const Dense* layer, const float* inputs, int rows,
                       float* out) noexcept nogil:
    cdef int first = 0
    if rows == 1:
        multiply_one_row(layer, inputs, out)
    else:
        while first < layer.outputs:
            multiply_panel(layer, first, min(layer.outputs - first, <int>PANEL), inputs, rows, out)
            first += PANEL
    if layer.activation == TANH:
        apply_tanh(out, <size_t>rows * layer.outputs)
