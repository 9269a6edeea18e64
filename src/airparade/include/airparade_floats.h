/* A vector of floats, as wide as the instruction set allows. Private: engine/layers.pxd is its only
 * user. Arithmetic operators are the compiler's own. */
#ifndef AIRPARADE_FLOATS_H
#define AIRPARADE_FLOATS_H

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
/* Unsigned, so that a sum may wrap round on its way. */
typedef uint16_t ap_short_vector __attribute__((vector_size(4 * AP_FLOATS), aligned(2), may_alias));

#define ap_splat(value) ((float)(value) - (ap_vector){0})
/* A NaN counts as positive, and so is not lost. */
#define ap_if_positive(test, values) \
    ((ap_vector)(~(ap_vector_mask)((test) <= 0) & (ap_vector_mask)(values)))

#endif
