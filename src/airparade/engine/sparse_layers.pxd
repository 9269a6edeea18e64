# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A network of one output, for many inputs that share most of their rows. It works in integers, and
# so gives the same answers in every build.

from libc.stdint cimport int16_t, int32_t, uint16_t, uint32_t

from airparade.engine.layer_table cimport (
    BYTE_SHIFT, HIDDEN, LANE_STRIDE, PAIRS, ZERO_BYTE, Head, InLanes, Sparse,
)
from airparade.engine.layers cimport FLOATS, MOST_VECTORS, Shorts
from airparade.engine.rules cimport MAX_ACTIONS


cdef extern from "airparade_floats.h" nogil:
    Shorts each_short "ap_each_short"(uint16_t value)
    Shorts each_two_shorts "ap_each_two_shorts"(uint32_t value)
    Shorts add_pair_products "ap_add_pair_products"(Shorts total, Shorts bytes, Shorts weights)


# Sums of rows. A short of a row holds a pair of bytes, so adding it whole is right for the low ones
# once the high ones, which are also added up alone, are taken off.
cdef struct Sums:
    Shorts pairs[MOST_VECTORS]
    Shorts high[MOST_VECTORS]


cdef inline void add_bytes(Sums* sums, const uint16_t* table, const int32_t* rows, int count,
                           size_t stride) noexcept nogil:
    cdef const Shorts* row
    cdef int at, column
    for at in range(count):
        row = <const Shorts*>(table + <size_t><unsigned int>rows[at * stride] * PAIRS)
        for column in range(PAIRS // (2 * FLOATS)):
            sums.pairs[column] += row[column]
            sums.high[column] += row[column] >> 8


cdef inline uint16_t as_byte(int16_t total) noexcept nogil:
    cdef int16_t zero = 0
    cdef int16_t largest = 255
    cdef int16_t scaled = total >> BYTE_SHIFT
    scaled = max(scaled, zero)
    return min(scaled, largest)


cdef inline void activate(const Sums* sums, int rows, uint32_t* pairs) noexcept nogil:
    """Each pair of bytes is written twice, since 32 bits are the quickest to spread over lanes."""
    cdef int rounding = 1 << (BYTE_SHIFT - 1)
    cdef Shorts offset = each_short(rows * ZERO_BYTE - rounding)
    cdef int16_t low[PAIRS]
    cdef int16_t high[PAIRS]
    cdef uint16_t pair
    cdef int at
    for at in range(PAIRS // (2 * FLOATS)):
        (<Shorts*>&low[0])[at] = sums.pairs[at] - (sums.high[at] << 8) - offset
        (<Shorts*>&high[0])[at] = sums.high[at] - offset
    for at in range(PAIRS):
        pair = as_byte(low[at]) | as_byte(high[at]) << 8
        (<uint16_t*>pairs)[2 * at] = pair
        (<uint16_t*>pairs)[2 * at + 1] = pair


cdef inline float apply_head(const Head* head, const uint32_t* pairs) noexcept nogil:
    cdef Shorts sums[MOST_VECTORS]
    cdef int16_t hidden[HIDDEN]
    cdef int16_t zero = 0
    cdef int16_t active
    cdef Shorts pair
    cdef int at, column
    cdef int32_t total = 0
    for column in range(HIDDEN // (2 * FLOATS)):
        sums[column] = (<const Shorts*>&head.bias[0])[column]
    for at in range(PAIRS):
        pair = each_two_shorts(pairs[at])
        for column in range(HIDDEN // (2 * FLOATS)):
            sums[column] = add_pair_products(
                sums[column], pair, (<const Shorts*>&head.weights[at][0][0])[column])
    for column in range(HIDDEN // (2 * FLOATS)):
        (<Shorts*>&hidden[0])[column] = sums[column]
    for at in range(HIDDEN):
        active = max(hidden[at], zero)
        total += active * head.last_weights[at]
    return total * head.unit + head.last_bias


cdef inline void forward_in_integers(const Head* head, const uint16_t* table, const Sparse* common,
                                     const InLanes* own, int count, float* out) noexcept nogil:
    cdef uint32_t pairs[MAX_ACTIONS][PAIRS]
    cdef Sums shared, sums
    cdef int one, column
    for column in range(PAIRS // (2 * FLOATS)):
        shared.pairs[column] = shared.high[column] = each_short(0)
    add_bytes(&shared, table, &common.rows[0], common.shared, 1)
    for one in range(count):
        for column in range(PAIRS // (2 * FLOATS)):
            sums.pairs[column] = shared.pairs[column]
            sums.high[column] = shared.high[column]
        add_bytes(&sums, table, &own.rows[own.starts[one]], own.sizes[one], LANE_STRIDE)
        activate(&sums, common.shared + own.sizes[one], pairs[one])
    for one in range(count):
        out[one] = apply_head(head, pairs[one])
