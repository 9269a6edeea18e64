/* A vector with a byte for each of many games. Private: engine/lanes.pxd is its only user.
 * Arithmetic and bitwise operators are the compiler's own. A mask has 0xFF or 0 in each lane. */
#ifndef AIRPARADE_LANES_H
#define AIRPARADE_LANES_H

#include <stdint.h>
#include <string.h>

#if defined(__SSSE3__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#ifndef AP_LANES /* a test may ask for a width that the processor lacks */
#if defined(__AVX512BW__)
#define AP_LANES 64
#elif defined(__AVX2__)
#define AP_LANES 32
#else
#define AP_LANES 16
#endif
#endif

typedef uint8_t ap_lanes __attribute__((vector_size(AP_LANES)));
typedef int8_t ap_signed_lanes __attribute__((vector_size(AP_LANES)));

#define ap_each(value) ((ap_lanes){0} + (uint8_t)(value))
#define ap_equal(a, b) ((ap_lanes)((a) == (b)))
#define ap_less(a, b) ((ap_lanes)((ap_signed_lanes)(a) < (ap_signed_lanes)(b)))
#define ap_where(mask, yes, no) (((mask) & (yes)) | (~(mask) & (no)))

/* ap_lanes_in: a bit for each lane of a mask. ap_look_up: table[index], for 16 entries. */
#if AP_LANES == 64 && defined(__AVX512BW__)
#define ap_lanes_in(mask) ((uint64_t)_mm512_movepi8_mask((__m512i)(mask)))
#define ap_look_up(table, index) \
    ((ap_lanes)_mm512_shuffle_epi8(_mm512_broadcast_i32x4(_mm_loadu_si128((const __m128i *)(table))), (__m512i)(index)))
#elif AP_LANES == 32 && defined(__AVX2__)
#define ap_lanes_in(mask) ((uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(mask)))
#define ap_look_up(table, index) \
    ((ap_lanes)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table))), (__m256i)(index)))
#elif AP_LANES == 16 && defined(__SSSE3__)
#define ap_lanes_in(mask) ((uint64_t)_mm_movemask_epi8((__m128i)(mask)))
#define ap_look_up(table, index) ((ap_lanes)_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)(table)), (__m128i)(index)))
#elif AP_LANES == 16 && defined(__aarch64__)
static inline uint64_t ap_lanes_in(ap_lanes mask) {
    const ap_lanes places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t bits = (uint8x16_t)(mask & places);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}
#define ap_look_up(table, index) ((ap_lanes)vqtbl1q_u8(vld1q_u8(table), (uint8x16_t)(index)))
#else
static inline uint64_t ap_lanes_in(ap_lanes mask) {
    uint64_t bits = 0;
    for (int lane = 0; lane < AP_LANES; lane++) bits |= (uint64_t)(mask[lane] >> 7) << lane;
    return bits;
}
static inline ap_lanes ap_look_up(const uint8_t *table, ap_lanes index) {
    for (int lane = 0; lane < AP_LANES; lane++) index[lane] = table[index[lane]];
    return index;
}
#endif

/* `bits` in the lanes where `flag`, which is below 128, is not 0. */
#if AP_LANES == 32 && defined(__AVX2__)
#define ap_only_if(flag, bits) ((ap_lanes)_mm256_sign_epi8((__m256i)(bits), (__m256i)(flag)))
#else
#define ap_only_if(flag, bits) ((bits) & (ap_lanes)((flag) != 0))
#endif

/* Shifts by which no bit leaves its byte. Processors shift pairs of bytes faster than single ones. */
typedef uint16_t ap_shorts __attribute__((vector_size(AP_LANES)));
#define ap_up(lanes, count) ((ap_lanes)((ap_shorts)(lanes) << (count)))
#define ap_down(lanes, count) ((ap_lanes)((ap_shorts)(lanes) >> (count)))
#define ap_times(lanes, factor) ((ap_lanes)((ap_shorts)(lanes) * (uint16_t)(factor)))

/* ---- From 16 bytes of each game to 16 vectors, and back. ----
 * Vectors interleave within parts of 16 lanes, so each part is transposed on its own. */

#if AP_LANES == 64 && defined(__AVX512BW__)
#define ap_zip_low(a, b) ((ap_lanes)_mm512_unpacklo_epi8((__m512i)(a), (__m512i)(b)))
#define ap_zip_high(a, b) ((ap_lanes)_mm512_unpackhi_epi8((__m512i)(a), (__m512i)(b)))
#elif AP_LANES == 32 && defined(__AVX2__)
#define ap_zip_low(a, b) ((ap_lanes)_mm256_unpacklo_epi8((__m256i)(a), (__m256i)(b)))
#define ap_zip_high(a, b) ((ap_lanes)_mm256_unpackhi_epi8((__m256i)(a), (__m256i)(b)))
#elif AP_LANES == 16 && defined(__SSSE3__)
#define ap_zip_low(a, b) ((ap_lanes)_mm_unpacklo_epi8((__m128i)(a), (__m128i)(b)))
#define ap_zip_high(a, b) ((ap_lanes)_mm_unpackhi_epi8((__m128i)(a), (__m128i)(b)))
#elif AP_LANES == 16 && defined(__aarch64__)
#define ap_zip_low(a, b) ((ap_lanes)vzip1q_u8((uint8x16_t)(a), (uint8x16_t)(b)))
#define ap_zip_high(a, b) ((ap_lanes)vzip2q_u8((uint8x16_t)(a), (uint8x16_t)(b)))
#else
static inline ap_lanes ap_zip(ap_lanes a, ap_lanes b, int from) {
    ap_lanes both = {0};
    for (int lane = 0; lane < AP_LANES; lane++)
        both[lane] = (lane & 1 ? b : a)[(lane & ~15) + from + (lane & 15) / 2];
    return both;
}
#define ap_zip_low(a, b) ap_zip(a, b, 0)
#define ap_zip_high(a, b) ap_zip(a, b, 8)
#endif

/* Interleave `count` columns, 4 or 8, that lie `step` apart, so that each game's bytes are together. */
static inline __attribute__((always_inline)) void ap_interleave(const ap_lanes *columns, int step, int count,
                                                                ap_lanes *rows) {
    ap_lanes next[8];
#pragma GCC unroll 8
    for (int row = 0; row < count; row++) rows[row] = columns[row * step];
#pragma GCC unroll 3
    for (int together = 1; together < count; together *= 2) {
#pragma GCC unroll 4
        for (int row = 0; row < count / 2; row++) {
            next[2 * row] = ap_zip_low(rows[row], rows[row + count / 2]);
            next[2 * row + 1] = ap_zip_high(rows[row], rows[row + count / 2]);
        }
#pragma GCC unroll 8
        for (int row = 0; row < count; row++) rows[row] = next[row];
    }
}

/* The even and the odd columns go apart until the last round, since AVX2 has only 16 registers. */
static inline __attribute__((always_inline)) void ap_transpose(const ap_lanes *columns, ap_lanes *rows) {
    ap_lanes even[8], odd[8];
    ap_interleave(columns, 2, 8, even);
    ap_interleave(columns + 1, 2, 8, odd);
#pragma GCC unroll 8
    for (int pair = 0; pair < 8; pair++) {
        rows[2 * pair] = ap_zip_low(even[pair], odd[pair]);
        rows[2 * pair + 1] = ap_zip_high(even[pair], odd[pair]);
    }
}

/* columns[i][lane] = sources[lane][offset + i] */
static inline void ap_gather(const uint8_t *const *sources, size_t offset, ap_lanes *columns) {
    ap_lanes rows[16];
#pragma GCC unroll 16
    for (int row = 0; row < 16; row++) {
#if AP_LANES == 32 && defined(__AVX2__)
        rows[row] = (ap_lanes)_mm256_inserti128_si256(
            _mm256_castsi128_si256(_mm_loadu_si128((const __m128i *)(sources[row] + offset))),
            _mm_loadu_si128((const __m128i *)(sources[row + 16] + offset)), 1);
#else
        for (int part = 0; part < AP_LANES; part += 16)
            memcpy((uint8_t *)&rows[row] + part, sources[row + part] + offset, 16);
#endif
    }
    ap_transpose(rows, columns);
}

/* out[lane * stride + i] = columns[i][lane] */
static inline void ap_scatter(const ap_lanes *columns, uint8_t *out, size_t stride) {
    ap_lanes rows[16];
    ap_transpose(columns, rows);
#pragma GCC unroll 16
    for (int row = 0; row < 16; row++, out += stride) {
#if AP_LANES == 64 && defined(__AVX512BW__)
        _mm_storeu_si128((__m128i *)out, _mm512_castsi512_si128((__m512i)rows[row]));
        _mm_storeu_si128((__m128i *)(out + 16 * stride), _mm512_extracti32x4_epi32((__m512i)rows[row], 1));
        _mm_storeu_si128((__m128i *)(out + 32 * stride), _mm512_extracti32x4_epi32((__m512i)rows[row], 2));
        _mm_storeu_si128((__m128i *)(out + 48 * stride), _mm512_extracti32x4_epi32((__m512i)rows[row], 3));
#elif AP_LANES == 32 && defined(__AVX2__)
        _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128((__m256i)rows[row]));
        _mm_storeu_si128((__m128i *)(out + 16 * stride), _mm256_extracti128_si256((__m256i)rows[row], 1));
#else
        for (int part = 0; part < AP_LANES; part += 16)
            memcpy(out + part * stride, (uint8_t *)&rows[row] + part, 16);
#endif
    }
}

/* The same for four columns. */
static inline void ap_scatter_four(const ap_lanes *columns, uint8_t *out, size_t stride) {
    ap_lanes rows[4];
    ap_interleave(columns, 1, 4, rows);
#pragma GCC unroll 64
    for (int lane = 0; lane < AP_LANES; lane++)
        memcpy(out + lane * stride, (uint8_t *)&rows[lane % 16 / 4] + lane / 16 * 16 + lane % 4 * 4, 4);
}

/* The same for AP_LANES columns. Each row takes one store. */
static inline void ap_scatter_square(const ap_lanes *columns, uint8_t *out, size_t stride) {
#if AP_LANES == 64 && defined(__AVX512BW__)
    ap_lanes rows[64];
    for (int part = 0; part < 64; part += 16) ap_transpose(columns + part, rows + part);
    for (int row = 0; row < 16; row++, out += stride) {
        const __m512i *parts = (const __m512i *)rows + row;
        __m512i low_01 = _mm512_shuffle_i64x2(parts[0], parts[16], 0x44);
        __m512i high_01 = _mm512_shuffle_i64x2(parts[0], parts[16], 0xEE);
        __m512i low_23 = _mm512_shuffle_i64x2(parts[32], parts[48], 0x44);
        __m512i high_23 = _mm512_shuffle_i64x2(parts[32], parts[48], 0xEE);
        _mm512_storeu_si512(out, _mm512_shuffle_i64x2(low_01, low_23, 0x88));
        _mm512_storeu_si512(out + 16 * stride, _mm512_shuffle_i64x2(low_01, low_23, 0xDD));
        _mm512_storeu_si512(out + 32 * stride, _mm512_shuffle_i64x2(high_01, high_23, 0x88));
        _mm512_storeu_si512(out + 48 * stride, _mm512_shuffle_i64x2(high_01, high_23, 0xDD));
    }
#elif AP_LANES == 32 && defined(__AVX2__)
    ap_lanes first[16], second[16];
    ap_transpose(columns, first);
    ap_transpose(columns + 16, second);
#pragma GCC unroll 16
    for (int row = 0; row < 16; row++, out += stride) {
        __m256i left = (__m256i)first[row], right = (__m256i)second[row];
        _mm256_storeu_si256((__m256i *)out, _mm256_permute2x128_si256(left, right, 0x20));
        _mm256_storeu_si256((__m256i *)(out + 16 * stride), _mm256_permute2x128_si256(left, right, 0x31));
    }
#else
    for (int part = 0; part < AP_LANES; part += 16) ap_scatter(columns + part, out + part, stride);
#endif
}

/* ---- The same vector as 64-bit words, for the generators. ---- */

typedef uint64_t ap_words __attribute__((vector_size(AP_LANES)));

/* The product of the low halves of each pair of words. */
#if AP_LANES == 64 && defined(__AVX512BW__)
#define ap_half_product(a, b) ((ap_words)_mm512_mul_epu32((__m512i)(a), (__m512i)(b)))
#elif AP_LANES == 32 && defined(__AVX2__)
#define ap_half_product(a, b) ((ap_words)_mm256_mul_epu32((__m256i)(a), (__m256i)(b)))
#elif AP_LANES == 16 && defined(__SSSE3__)
#define ap_half_product(a, b) ((ap_words)_mm_mul_epu32((__m128i)(a), (__m128i)(b)))
#elif AP_LANES == 16 && defined(__aarch64__)
#define ap_half_product(a, b) ((ap_words)vmull_u32(vmovn_u64((uint64x2_t)(a)), vmovn_u64((uint64x2_t)(b))))
#else
#define ap_half_product(a, b) (((a) & 0xFFFFFFFF) * ((b) & 0xFFFFFFFF))
#endif

/* Step a wyrand generator in each lane, and draw below that lane's bound, which is at most 64.
 * Lane i has word i / 8 of streams[i % 8].
 *
 * The digit nearly always follows from the top 16 bits of the generator's word, which cost far less
 * than all 64. *doubt marks the lanes where a carry from below, or a rejection, could change it. */
static inline ap_lanes ap_draw_below(ap_words *streams, ap_lanes bounds, ap_lanes *doubt) {
    ap_shorts digits = {0}, doubts = {0};
#pragma GCC unroll 2
    for (int odd = 0; odd < 2; odd++) {
        ap_words highs = {0}, lows = {0};
#pragma GCC unroll 4
        for (int place = 0; place < 4; place++) {
            ap_words a = streams[2 * place + odd] += UINT64_C(0xA0761D6478BD642F);
            ap_words b = a ^ UINT64_C(0xE7037ED1A0B428DB);
            ap_words middle = ap_half_product(a >> 32, b) + ap_half_product(a, b >> 32) + (ap_half_product(a, b) >> 32);
            /* This falls short of the product's high word by less than 3 << 32. */
            ap_words high = ap_half_product(a >> 32, b >> 32);
            highs |= ((high ^ middle << 32) >> 48) << 16 * place;
            lows |= ((high >> 32) & 0xFFFF) << 16 * place;
        }
        ap_shorts word = (ap_shorts)highs, bound = (ap_shorts)bounds >> 8 * odd & 0xFF;
        ap_shorts rest = word * bound;
        ap_shorts digit = ((word >> 8) * bound + ((word & 0xFF) * bound >> 8)) >> 8;
        ap_shorts unsure = (ap_shorts)((ap_shorts)(rest + bound) <= bound) | (ap_shorts)(((ap_shorts)lows | 3) == 0xFFFF);
        digits |= digit << 8 * odd;
        doubts |= (unsure & 0xFF) << 8 * odd;
    }
    *doubt = (ap_lanes)doubts;
    return (ap_lanes)digits;
}

#endif
