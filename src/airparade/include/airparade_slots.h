/* Eight lanes of 32 bits, for the slots of a hand or the hints to one. Private: engine/slots.pxd is
 * its only user. Arithmetic operators are the compiler's own. A mask has all ones or 0 in each lane. */
#ifndef AIRPARADE_SLOTS_H
#define AIRPARADE_SLOTS_H

#include <stdint.h>

#if defined(__SSSE3__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#pragma GCC diagnostic ignored "-Wpsabi" /* no such vector crosses from one module to another */
#define AP_SLOTS_FUNCTION static inline __attribute__((always_inline))

/* Unsigned, so that sums may wrap round. Comparisons and conversions take them as signed. */
typedef uint32_t ap_ints __attribute__((vector_size(32)));
typedef int32_t ap_signed_ints __attribute__((vector_size(32)));
typedef float ap_reals __attribute__((vector_size(32)));

#define AP_LANE_NUMBERS ((ap_ints){0, 1, 2, 3, 4, 5, 6, 7})
#define AP_LANE_BITS ((ap_ints){1, 2, 4, 8, 16, 32, 64, 128})
#define ap_ints_of(value) ((ap_ints){0} + (uint32_t)(value))
#define ap_reals_of(value) ((float)(value) - (ap_reals){0})
#define ap_lane(lanes, index) ((lanes)[index])
#define ap_to_reals(ints) __builtin_convertvector((ap_signed_ints)(ints), ap_reals)
#define ap_truncated(reals) ((ap_ints)__builtin_convertvector(reals, ap_signed_ints))
#define ap_bits_of_reals(reals) ((ap_ints)(reals))
#define ap_reals_of_bits(ints) ((ap_reals)(ints))

#if defined(__AVX2__)

#define ap_ints_equal(a, b) ((ap_ints)((a) == (b)))
#define ap_ints_less(a, b) ((ap_ints)((ap_signed_ints)(a) < (ap_signed_ints)(b)))
#define ap_reals_less(a, b) ((ap_ints)((a) < (b)))
#define ap_ints_where(mask, yes, no) ((ap_ints)_mm256_blendv_ps((__m256)(no), (__m256)(yes), (__m256)(mask)))
#define ap_ints_min(a, b) ((ap_ints)_mm256_min_epi32((__m256i)(a), (__m256i)(b)))
#define ap_ints_in(mask) _mm256_movemask_ps((__m256)(mask))
#define ap_ints_look_up(table, index) ((ap_ints)_mm256_permutevar8x32_epi32((__m256i)(table), (__m256i)(index)))
#define ap_ints_from_bytes(word) ((ap_ints)_mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)(word))))

AP_SLOTS_FUNCTION __m256i ap_bits_in_bytes(ap_ints set) {
    const __m256i in_nibble = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    return _mm256_add_epi8(_mm256_shuffle_epi8(in_nibble, (__m256i)(set & 0x0F0F0F0F)),
                           _mm256_shuffle_epi8(in_nibble, (__m256i)(set >> 4 & 0x0F0F0F0F)));
}

AP_SLOTS_FUNCTION ap_ints ap_count_bits(ap_ints low, ap_ints high) {
    __m256i bytes = _mm256_add_epi8(ap_bits_in_bytes(low), ap_bits_in_bytes(high));
    return (ap_ints)_mm256_madd_epi16(_mm256_maddubs_epi16(bytes, _mm256_set1_epi8(1)), _mm256_set1_epi16(1));
}

/* The low or the high halves of six words. */
AP_SLOTS_FUNCTION ap_ints ap_halves_of(const uint64_t *words, int high) {
    __m256 even = (__m256)_mm256_set_epi64x(words[5], words[4], words[1], words[0]);
    __m256 odd = (__m256)_mm256_set_epi64x(0, 0, words[3], words[2]);
    return (ap_ints)(high ? _mm256_shuffle_ps(even, odd, 0xDD) : _mm256_shuffle_ps(even, odd, 0x88));
}

#else /* in halves, since GCC would compare so wide a vector a lane at a time */

typedef int32_t ap_four_ints __attribute__((vector_size(16)));
typedef float ap_four_reals __attribute__((vector_size(16)));
typedef union { ap_ints whole; ap_four_ints half[2]; ap_four_reals real[2]; } ap_halves;

#define AP_BY_HALVES(name, part, operator)                               \
    AP_SLOTS_FUNCTION ap_ints name(ap_ints one, ap_ints other) {         \
        ap_halves a = {one}, b = {other}, result;                        \
        result.half[0] = a.part[0] operator b.part[0];                   \
        result.half[1] = a.part[1] operator b.part[1];                   \
        return result.whole;                                             \
    }
AP_BY_HALVES(ap_ints_equal, half, ==)
AP_BY_HALVES(ap_ints_less, half, <)
AP_BY_HALVES(ap_bits_less, real, <)
#define ap_reals_less(a, b) ap_bits_less((ap_ints)(a), (ap_ints)(b))

AP_SLOTS_FUNCTION ap_ints ap_ints_where(ap_ints mask, ap_ints yes, ap_ints no) { return (mask & yes) | (~mask & no); }
AP_SLOTS_FUNCTION ap_ints ap_ints_min(ap_ints a, ap_ints b) { return ap_ints_where(ap_ints_less(a, b), a, b); }

AP_SLOTS_FUNCTION int ap_ints_in(ap_ints mask) {
    ap_halves bits = {mask};
#if defined(__SSSE3__)
    return _mm_movemask_ps(bits.real[0]) | _mm_movemask_ps(bits.real[1]) << 4;
#else
    bits.whole &= AP_LANE_BITS;
    ap_four_ints both = bits.half[0] | bits.half[1];
    return both[0] | both[1] | both[2] | both[3];
#endif
}

AP_SLOTS_FUNCTION ap_ints ap_ints_look_up(ap_ints table, ap_ints index) {
    index &= 7;
    return (ap_ints){table[index[0]], table[index[1]], table[index[2]], table[index[3]],
                     table[index[4]], table[index[5]], table[index[6]], table[index[7]]};
}

AP_SLOTS_FUNCTION ap_ints ap_ints_from_bytes(uint64_t word) {
    return (ap_ints){word, word >> 8, word >> 16, word >> 24, word >> 32, word >> 40, word >> 48, word >> 56} & 0xFF;
}

AP_SLOTS_FUNCTION ap_four_ints ap_count_four(ap_four_ints low, ap_four_ints high) {
#if defined(__SSSE3__)
    const __m128i in_nibble = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
    const ap_four_ints nibbles[4] = {low, low >> 4, high, high >> 4};
    __m128i bytes = _mm_setzero_si128();
    for (int at = 0; at < 4; at++)
        bytes = _mm_add_epi8(bytes, _mm_shuffle_epi8(in_nibble, (__m128i)(nibbles[at] & 0x0F0F0F0F)));
    return (ap_four_ints)_mm_madd_epi16(_mm_maddubs_epi16(bytes, _mm_set1_epi8(1)), _mm_set1_epi16(1));
#elif defined(__aarch64__)
    return (ap_four_ints)vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)low) + vcntq_u8((uint8x16_t)high)));
#else
    for (int at = 0; at < 4; at++) low[at] = __builtin_popcount(low[at]) + __builtin_popcount(high[at]);
    return low;
#endif
}

AP_SLOTS_FUNCTION ap_ints ap_count_bits(ap_ints low, ap_ints high) {
    ap_halves a = {low}, b = {high}, counts;
    counts.half[0] = ap_count_four(a.half[0], b.half[0]);
    counts.half[1] = ap_count_four(a.half[1], b.half[1]);
    return counts.whole;
}

AP_SLOTS_FUNCTION ap_ints ap_halves_of(const uint64_t *words, int high) {
    int by = 32 * high;
    return (ap_ints){words[0] >> by, words[1] >> by, words[2] >> by, words[3] >> by, words[4] >> by, words[5] >> by};
}

#endif
#endif
