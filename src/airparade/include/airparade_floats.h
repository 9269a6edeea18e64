/* A vector of floats, as wide as the instruction set allows. Private: engine/layers.pxd is its only
 * user. Arithmetic operators are the compiler's own. */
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
#define AP_FLOATS 4
#define AP_BLOCK_VECTORS 2
#define ap_multiply_add(a, b, c) ((a) * (b) + (c))
#endif

typedef float ap_vector __attribute__((vector_size(4 * AP_FLOATS), aligned(4), may_alias));
typedef int32_t ap_vector_mask __attribute__((vector_size(4 * AP_FLOATS)));
typedef uint32_t ap_float_bits __attribute__((may_alias));
/* Unsigned, so that a sum may wrap round on its way. */
typedef uint16_t ap_short_vector __attribute__((vector_size(4 * AP_FLOATS), aligned(2), may_alias));

#define ap_splat(value) ((float)(value) - (ap_vector){0})
/* A NaN counts as positive, and so is not lost. */
#define ap_if_positive(test, values) \
    ((ap_vector)(~(ap_vector_mask)((test) <= 0) & (ap_vector_mask)(values)))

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
#else
    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < 16; row++) out[column * out_stride + row] = in[row * columns + column];
#endif
}

#endif
