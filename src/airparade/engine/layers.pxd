# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The arithmetic of networks. Every sum is taken in one order, whatever the width of a vector and
# however many rows are asked at once, so all builds with fused multiply-add agree to the bit.

from libc.math cimport INFINITY
from libc.stdint cimport INT16_MIN, int16_t, int32_t, uint16_t, uint32_t
from libc.string cimport memcpy

from airparade.engine.bits cimport pop_lowest
from airparade.engine.layer_table cimport (
    MAX_INPUTS, PADDING, PANEL, RELU, SHORT_PADDING, TANH, Activation, Dense,
)
from airparade.engine.rules cimport MAX_ACTIONS
from airparade.engine.sets cimport ActionMask


cdef extern from "airparade_floats.h" nogil:
    # Cython takes these for numbers, and so leaves their operators to the C compiler.
    ctypedef double Floats "ap_vector"
    ctypedef long long Shorts "ap_short_vector"
    ctypedef uint32_t FloatBits "ap_float_bits"
    enum:
        FLOATS "AP_FLOATS"
        BLOCK_VECTORS "AP_BLOCK_VECTORS"
    Floats splat "ap_splat"(float value)
    Floats multiply_add "ap_multiply_add"(Floats one, Floats other, Floats total)
    Floats if_positive "ap_if_positive"(Floats test, Floats values)
    Floats unless_equal "ap_unless_equal"(Floats one, Floats other, Floats values)
    Floats where_flagged "ap_where_flagged"(const unsigned char* flags, Floats yes, Floats no)
    Floats at_least "ap_at_least"(Floats least, Floats values)
    Floats power_of_two "ap_power_of_two"(Floats rounded)
    void transpose_rows "ap_transpose_rows"(const float* rows, size_t columns, float* out,
                                            size_t stride)


cdef extern from *:
    """
    static const float ap_taylor_terms[] __attribute__((unused)) = {
        1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1};
    """
    const float TAYLOR_TERMS "ap_taylor_terms"[]      # of the exponential, from the last


ctypedef int BlockSize
cdef enum:
    BLOCK_ROWS = 6
    SIDE_BY_SIDE = 8   # vectors of exponentials
    SERIES = 7         # its terms
    ROW_VECTORS = 8    # that one pass over a list of rows adds up
    MOST_VECTORS = 16  # in an embedding, for the narrowest vectors


cdef inline Floats* vectors(const float* numbers) noexcept nogil:
    return <Floats*>numbers


cdef inline void exponentials(Floats* powers, int count) noexcept nogil:
    """In place and to 3e-7, for powers of up to 80, in up to SIDE_BY_SIDE vectors.

    Each step is taken for all of them before the next, so that none waits for its last one."""
    cdef Floats rounder = splat(12582912)  # adding it leaves a whole number in the lowest bits
    cdef Floats log2_e = splat(1.44269504)
    cdef Floats ln2_high = splat(0.693359375)
    cdef Floats ln2_low = splat(-2.12194440e-4)
    cdef Floats rounded[SIDE_BY_SIDE]
    cdef Floats series[SIDE_BY_SIDE]
    cdef Floats whole
    cdef int at, term
    for at in range(count):
        powers[at] = at_least(splat(-80), powers[at])
        rounded[at] = powers[at] * log2_e + rounder
    for at in range(count):
        whole = rounded[at] - rounder
        powers[at] = powers[at] - whole * ln2_high - whole * ln2_low
        series[at] = splat(TAYLOR_TERMS[0])
    for term in range(1, SERIES):
        for at in range(count):
            series[at] = splat(TAYLOR_TERMS[term]) + powers[at] * series[at]
    for at in range(count):
        powers[at] = power_of_two(rounded[at]) * series[at]


cdef inline void apply_tanh(float* values, size_t count) noexcept nogil:
    """For a multiple of PADDING."""
    cdef float powers[PADDING]
    cdef float highest = 40
    cdef float one = 1
    cdef float doubled
    cdef size_t _part, at
    for _part in range(count // PADDING):
        for at in range(PADDING):
            doubled = values[at] + values[at]
            powers[at] = highest if doubled > highest else doubled
        exponentials(vectors(powers), PADDING // FLOATS)
        for at in range(PADDING):
            values[at] = one - (one + one) / (powers[at] + one)
        values += PADDING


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
        powers[at] = zero if power > zero else power
    for at in range((count + PADDING - 1) // PADDING):
        exponentials(vectors(&powers[at * PADDING]), PADDING // FLOATS)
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


cdef inline void add_some_shorts(const int16_t* table, size_t width, const int32_t* rows, int count,
                                 const int16_t* start, int columns, int16_t* out) noexcept nogil:
    cdef Shorts sums[ROW_VECTORS]
    cdef int at, column
    for column in range(columns):
        sums[column] = (<const Shorts*>start)[column]
    for at in range(count):
        for column in range(columns):
            sums[column] += (<const Shorts*>(table + rows[at] * width))[column]
    for column in range(columns):
        (<Shorts*>out)[column] = sums[column]


cdef inline void add_short_rows(const int16_t* table, int width, const int32_t* rows, int count,
                                const int16_t* start, int16_t* out) noexcept nogil:
    cdef int at = 0
    while at + ROW_VECTORS * 2 * FLOATS <= width:
        add_some_shorts(table + at, width, rows, count, start + at, ROW_VECTORS, out + at)
        at += ROW_VECTORS * 2 * FLOATS
    while at + PANEL <= width:
        add_some_shorts(table + at, width, rows, count, start + at, PANEL // (2 * FLOATS), out + at)
        at += PANEL
    while at < width:
        add_some_shorts(table + at, width, rows, count, start + at, SHORT_PADDING // (2 * FLOATS),
                        out + at)
        at += SHORT_PADDING


cdef inline void widen(const int16_t* sums, const float* units, int width, Activation activation,
                       float* out) noexcept nogil:
    cdef int16_t least = 0 if activation == RELU else INT16_MIN
    cdef int at
    for at in range(width & -SHORT_PADDING):
        out[at] = max(sums[at], least) * units[at]
    if activation == TANH:
        apply_tanh(out, width)


# Later layers: a product, in blocks that stay in registers.

# The inputs that are not zero in every row. ReLU zeroes half of one row's, and rows that are alike,
# as a belief's are, share most of those.
cdef struct Active:
    const uint16_t* inputs     # NULL for all
    int count


cdef inline void multiply_block(const Dense* layer, const float* weights, size_t panel_width,
                                const float* bias, const float* inputs, Active active, int rows,
                                int columns, float* out) noexcept nogil:
    """`rows` by `columns` vectors of the result. Both must be constants."""
    cdef Floats sums[BLOCK_ROWS * BLOCK_VECTORS]
    cdef Floats factor
    cdef size_t width = layer.inputs
    cdef size_t at
    cdef int row, column, number, place
    for row in range(rows):
        for column in range(columns):
            sums[row * columns + column] = vectors(bias)[column]
    for number in range(active.count):
        at = active.inputs[number] if active.inputs else number
        for row in range(rows):
            factor = splat(inputs[row * width + at])
            for column in range(columns):
                place = row * columns + column
                sums[place] = multiply_add(
                    factor, vectors(weights + at * panel_width)[column], sums[place])
    for row in range(rows):
        for column in range(columns):
            factor = sums[row * columns + column]
            vectors(out + row * layer.outputs)[column] = (
                if_positive(factor, factor) if layer.activation == RELU else factor)


cdef inline void multiply_columns(const Dense* layer, const float* weights, size_t panel_width,
                                  const float* bias, const float* inputs, Active active, int rows,
                                  int columns, float* out) noexcept nogil:
    while rows >= BLOCK_ROWS:
        multiply_block(layer, weights, panel_width, bias, inputs, active, BLOCK_ROWS, columns, out)
        inputs += BLOCK_ROWS * layer.inputs
        out += BLOCK_ROWS * layer.outputs
        rows -= BLOCK_ROWS
    if rows == 5:
        multiply_block(layer, weights, panel_width, bias, inputs, active, 5, columns, out)
    elif rows == 4:
        multiply_block(layer, weights, panel_width, bias, inputs, active, 4, columns, out)
    elif rows == 3:
        multiply_block(layer, weights, panel_width, bias, inputs, active, 3, columns, out)
    elif rows == 2:
        multiply_block(layer, weights, panel_width, bias, inputs, active, 2, columns, out)
    elif rows == 1:
        multiply_block(layer, weights, panel_width, bias, inputs, active, 1, columns, out)


cdef inline void multiply_panel(const Dense* layer, int first, int width, const float* inputs,
                                Active active, int rows, float* out) noexcept nogil:
    cdef const float* weights = layer.weights + <size_t>first * layer.inputs
    cdef const float* bias = layer.bias + first
    cdef int at = 0
    out += first
    # One row needs more sums side by side, or each would wait for the last.
    while rows == 1 and at + 4 * BLOCK_VECTORS * FLOATS <= min(width, <int>PANEL):
        multiply_block(layer, weights + at, width, bias + at, inputs, active, 1, 4 * BLOCK_VECTORS,
                       out + at)
        at += 4 * BLOCK_VECTORS * FLOATS
    while at + BLOCK_VECTORS * FLOATS <= width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, active, rows, BLOCK_VECTORS,
                         out + at)
        at += BLOCK_VECTORS * FLOATS
    if at + 2 * FLOATS <= width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, active, rows, 2, out + at)
        at += 2 * FLOATS
    if at < width:
        multiply_columns(layer, weights + at, width, bias + at, inputs, active, rows, 1, out + at)


cdef inline int list_active(const float* inputs, int width, int rows,
                            uint16_t* active) noexcept nogil:
    cdef uint32_t found[PADDING]
    cdef const FloatBits* bits = <const FloatBits*>inputs
    cdef int row, at
    cdef int first = 0
    cdef int count = 0
    while first < width:
        for at in range(PADDING):
            found[at] = 0
        for row in range(rows):
            for at in range(PADDING):
                found[at] |= bits[row * width + first + at]
        for at in range(PADDING):
            active[count] = first + at
            count += found[at] != 0
        first += PADDING
    return count


cdef inline void dense(const Dense* layer, const float* inputs, int rows,
                       float* out) noexcept nogil:
    cdef uint16_t listed[MAX_INPUTS]
    cdef Active active = Active(&listed[0], list_active(inputs, layer.inputs, rows, listed))
    cdef int first = 0
    while first < layer.outputs:
        multiply_panel(
            layer, first, min(layer.outputs - first, <int>PANEL), inputs, active, rows, out)
        first += PANEL
    if layer.activation == TANH:
        apply_tanh(out, <size_t>rows * layer.outputs)
