/* A vector of floats, as wide as the instruction set allows. Private: only the layers in engine/
 * use it. Arithmetic operators are the compiler's own. */
#ifndef AIRPARADE_FLOATS_H
#define AIRPARADE_FLOATS_H

#include <stddef.h>
#include <stdint.h>

/* AP_BLOCK_VECTORS times six rows of sums must stay in registers. */
#if defined(__AVX512F__)
#include <immintrin.h>
#define AP_FLOATS 16
#define AP_BLOCK_VECTORS 4
#define ap_multiply_add(a, b, c) ((ap_vector)_mm512_fmadd_ps((__m512)(a), (__m512)(b), (__m512)(c)))
#elif defined(__AVX2__) && defined(__FMA__)
#include <immintrin.h>
#define AP_FLOATS 8
#define AP_BLOCK_VECTORS 2
#define ap_multiply_add(a, b, c) ((ap_vector)_mm256_fmadd_ps((__m256)(a), (__m256)(b), (__m256)(c)))
#elif defined(__aarch64__)
#include <arm_neon.h>
#define AP_FLOATS 4
#define AP_BLOCK_VECTORS 4
#define ap_multiply_add(a, b, c) ((ap_vector)vfmaq_f32((float32x4_t)(c), (float32x4_t)(a), (float32x4_t)(b)))
#else
#if defined(__SSSE3__)
#include <immintrin.h>
#endif
#define AP_FLOATS 4
#define AP_BLOCK_VECTORS 2
#define ap_multiply_add(a, b, c) ((a) * (b) + (c))
#endif

typedef float ap_vector __attribute__((vector_size(4 * AP_FLOATS), aligned(4), may_alias));
typedef int32_t ap_vector_mask __attribute__((vector_size(4 * AP_FLOATS)));
typedef uint32_t ap_vector_bits __attribute__((vector_size(4 * AP_FLOATS)));
typedef uint32_t ap_float_bits __attribute__((may_alias));
/* Unsigned, so that a sum may wrap round on its way. */
typedef uint16_t ap_short_vector __attribute__((vector_size(4 * AP_FLOATS), aligned(2), may_alias));

#define ap_splat(value) ((float)(value) - (ap_vector){0})
/* A NaN counts as positive, and so is not lost. */
#define ap_if_positive(test, values) \
    ((ap_vector)(~(ap_vector_mask)((test) <= 0) & (ap_vector_mask)(values)))

/* 2 to the whole number that lies in each one's lowest bits. */
#define ap_power_of_two(rounded) ((ap_vector)(((ap_vector_bits)(rounded) + 127) << 23))
#define ap_unless_equal(a, b, values) ((ap_vector)(~(ap_vector_mask)((a) == (b)) & (ap_vector_mask)(values)))

/* A NaN in `values` is kept. */
static inline ap_vector ap_at_least(ap_vector least, ap_vector values) {
#if defined(__AVX512F__)
    return (ap_vector)_mm512_max_ps((__m512)least, (__m512)values);
#elif AP_FLOATS == 8
    return (ap_vector)_mm256_max_ps((__m256)least, (__m256)values);
#else
    ap_vector_mask is_less = values < least;
    return (ap_vector)((is_less & (ap_vector_mask)least) | (~is_less & (ap_vector_mask)values));
#endif
}

/* `yes` where a byte of `flags` is not 0. */
static inline ap_vector ap_where_flagged(const uint8_t *flags, ap_vector yes, ap_vector no) {
    ap_vector_mask is_zero;
#if defined(__AVX512F__)
    is_zero = (ap_vector_mask)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)flags)) == 0;
#elif AP_FLOATS == 8
    is_zero = (ap_vector_mask)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)flags)) == 0;
#else
    is_zero = (ap_vector_mask){flags[0], flags[1], flags[2], flags[3]} == 0;
#endif
    return (ap_vector)((is_zero & (ap_vector_mask)no) | (~is_zero & (ap_vector_mask)yes));
}

#define ap_each_short(value) ((ap_short_vector){0} + (uint16_t)(value))
#define ap_each_two_shorts(value) ((ap_short_vector)((ap_vector_mask){0} + (int32_t)(value)))

/* Each short holds two unsigned bytes, and two signed weights. Their products are added up, and to
 * `total`, and both sums stop at the limits of an int16. */
static inline ap_short_vector ap_add_pair_products(ap_short_vector total, ap_short_vector bytes, ap_short_vector weights) {
#if defined(__AVX512BW__)
    return (ap_short_vector)_mm512_adds_epi16((__m512i)total, _mm512_maddubs_epi16((__m512i)bytes, (__m512i)weights));
#elif AP_FLOATS == 8
    return (ap_short_vector)_mm256_adds_epi16((__m256i)total, _mm256_maddubs_epi16((__m256i)bytes, (__m256i)weights));
#elif defined(__SSSE3__)
    return (ap_short_vector)_mm_adds_epi16((__m128i)total, _mm_maddubs_epi16((__m128i)bytes, (__m128i)weights));
#elif defined(__aarch64__)
    int16x8_t low = (int16x8_t)(bytes & 0xFF) * ((int16x8_t)(weights << 8) >> 8);
    int16x8_t high = (int16x8_t)(bytes >> 8) * ((int16x8_t)weights >> 8);
    return (ap_short_vector)vqaddq_s16((int16x8_t)total, vqaddq_s16(low, high));
#else
    for (int at = 0; at < 2 * AP_FLOATS; at++) {
        int pair = (bytes[at] & 0xFF) * (int8_t)weights[at] + (bytes[at] >> 8) * (int8_t)(weights[at] >> 8);
        int sum = (int16_t)total[at] + (pair > INT16_MAX ? INT16_MAX : pair < INT16_MIN ? INT16_MIN : pair);
        total[at] = sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
    }
    return total;
#endif
}

/* out[column * out_stride + row] = in[row * columns + column], for 16 rows. It may read 15 floats
 * more, and write up to the next multiple of 16 columns. */
static inline void ap_transpose_rows(const float *in, size_t columns, float *out, size_t out_stride) {
#if defined(__AVX512F__)
    const __m512i low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    const __m512i high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
    for (size_t first = 0; first < columns; first += 16) {
        __m512 rows[16], next[16];
        for (int row = 0; row < 16; row++) rows[row] = _mm512_loadu_ps(in + row * columns + first);
        for (int round = 0; round < 4; round++) {
            for (int row = 0; row < 8; row++) {
                next[2 * row] = _mm512_permutex2var_ps(rows[row], low, rows[row + 8]);
                next[2 * row + 1] = _mm512_permutex2var_ps(rows[row], high, rows[row + 8]);
            }
            for (int row = 0; row < 16; row++) rows[row] = next[row];
        }
        for (int row = 0; row < 16; row++) _mm512_storeu_ps(out + (first + row) * out_stride, rows[row]);
    }
#elif AP_FLOATS == 8 /* rows 0 to 3 go in the low halves, and 4 to 7 in the high ones */
    for (size_t first = 0; first < columns; first += 4) {
        for (size_t top = 0; top < 16; top += 8) {
            const float *corner = in + top * columns + first;
            float *to = out + first * out_stride + top;
            __m256 rows[4];
            for (int row = 0; row < 4; row++)
                rows[row] = _mm256_loadu2_m128(corner + (row + 4) * columns, corner + row * columns);
            __m256 left_01 = _mm256_unpacklo_ps(rows[0], rows[1]), right_01 = _mm256_unpackhi_ps(rows[0], rows[1]);
            __m256 left_23 = _mm256_unpacklo_ps(rows[2], rows[3]), right_23 = _mm256_unpackhi_ps(rows[2], rows[3]);
            _mm256_storeu_ps(to, _mm256_shuffle_ps(left_01, left_23, 0x44));
            _mm256_storeu_ps(to + out_stride, _mm256_shuffle_ps(left_01, left_23, 0xEE));
            _mm256_storeu_ps(to + 2 * out_stride, _mm256_shuffle_ps(right_01, right_23, 0x44));
            _mm256_storeu_ps(to + 3 * out_stride, _mm256_shuffle_ps(right_01, right_23, 0xEE));
        }
    }
#else
    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < 16; row++) out[column * out_stride + row] = in[row * columns + column];
#endif
}

#endif
