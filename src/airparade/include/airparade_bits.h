/* The instructions that Cython cannot name. Private: engine/bits.pxd is their only user.
 * Each has a portable form with the same result; the compiler's target picks one. */
#ifndef AIRPARADE_BITS_H
#define AIRPARADE_BITS_H

#include <stdint.h>
#include <string.h>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "airparade needs a little-endian machine"
#endif
#if !defined(__GNUC__)
#error "airparade needs GCC or Clang"
#endif
#if defined(__SSSE3__)
#include <immintrin.h>
#endif

#define AP_EACH_BYTE UINT64_C(0x0101010101010101)
#define AP_BYTE_TOPS UINT64_C(0x8080808080808080)
#define AP_BIT_PER_BYTE UINT64_C(0x8040201008040201)

#define ap_popcount(x) __builtin_popcountll(x)
#define ap_lowest_index(x) __builtin_ctzll(x)
#define ap_unlikely(x) __builtin_expect(!!(x), 0)

#define AP_CACHE_LINE 64
/* Intel's processors wait for each line that a long run of stores meets, unless it was asked for. */
#define AP_WRITE_AHEAD 2048

/* Ask for the cache lines of `bytes` bytes, which need not exist. */
static inline void ap_prefetch(uintptr_t address, size_t bytes) {
    for (size_t at = 0; at < bytes; at += AP_CACHE_LINE) __builtin_prefetch((const void *)(address + at));
}

/* The high word of a * b; the low word goes to *low. */
static inline uint64_t ap_multiply_wide(uint64_t a, uint64_t b, uint64_t *low) {
#if defined(__x86_64__) && !defined(__clang__)
    /* GCC passes 128-bit values through the stack when registers are short. */
    uint64_t high, rest;
    __asm__("mulq %3" : "=a"(rest), "=d"(high) : "%0"(a), "rm"(b) : "cc");
    *low = rest;
    return high;
#else
    __uint128_t product = (__uint128_t)a * b;
    *low = (uint64_t)product;
    return (uint64_t)(product >> 64);
#endif
}

/* Byte i is 1 if bit i of `byte` is set, else 0. */
static inline uint64_t ap_spread_byte(uint64_t byte) {
#if defined(__BMI2__)
    return _pdep_u64(byte, AP_EACH_BYTE);
#else
    uint64_t kept = (byte * AP_EACH_BYTE) & AP_BIT_PER_BYTE;
    return ((kept + ~AP_BYTE_TOPS) & AP_BYTE_TOPS) >> 7;
#endif
}

/* The index of set bit number n, counted from 0 and from the low end. */
static inline int ap_select(uint64_t set, uint64_t n) {
#if defined(__BMI2__)
    return __builtin_ctzll(_pdep_u64(UINT64_C(1) << n, set));
#else
    /* Vigna's broadword select: running totals find the byte, then the bit inside it. */
    uint64_t totals = set - ((set >> 1) & UINT64_C(0x5555555555555555));
    totals = (totals & UINT64_C(0x3333333333333333)) + ((totals >> 2) & UINT64_C(0x3333333333333333));
    totals = ((totals + (totals >> 4)) & UINT64_C(0x0F0F0F0F0F0F0F0F)) * AP_EACH_BYTE;
    int shift = __builtin_ctzll((totals + (127 - n) * AP_EACH_BYTE) & AP_BYTE_TOPS) - 7;
    n -= ((totals << 8) >> shift) & 0xFF;
    totals = ap_spread_byte((set >> shift) & 0xFF) * AP_EACH_BYTE;
    return shift + (__builtin_ctzll((totals + (127 - n) * AP_EACH_BYTE) & AP_BYTE_TOPS) >> 3);
#endif
}

/* Copy the bytes of `from` that `set` picks, in order. It may zero up to 7 bytes after them. */
static inline void ap_pick_bytes(const uint8_t *from, uint64_t set, uint8_t *out) {
#if defined(__BMI2__)
    uint64_t word;
    for (; set; set >>= 8, from += 8) {
        memcpy(&word, from, 8);
        word = _pext_u64(word, ap_spread_byte(set & 0xFF) * 0xFF);
        memcpy(out, &word, 8);
        out += ap_popcount(set & 0xFF);
    }
#else
    for (; set; set &= set - 1) *out++ = from[ap_lowest_index(set)];
#endif
}

/* ap_unpack_block writes the low AP_BLOCK bits of a word as bytes of 0 or 1. */
#if defined(__AVX2__)
#define AP_BLOCK 32
static inline void ap_unpack_block(uint32_t bits, uint8_t *out) {
    const __m256i source_byte = _mm256_setr_epi64x(0, AP_EACH_BYTE, 2 * AP_EACH_BYTE, 3 * AP_EACH_BYTE);
    __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), source_byte);
    bytes = _mm256_and_si256(bytes, _mm256_set1_epi64x((long long)AP_BIT_PER_BYTE));
    _mm256_storeu_si256((__m256i *)out, _mm256_min_epu8(bytes, _mm256_set1_epi8(1)));
}
#elif defined(__SSSE3__)
#define AP_BLOCK 16
static inline void ap_unpack_block(uint32_t bits, uint8_t *out) {
    __m128i bytes = _mm_shuffle_epi8(_mm_cvtsi32_si128((int)bits), _mm_set_epi64x(AP_EACH_BYTE, 0));
    bytes = _mm_and_si128(bytes, _mm_set1_epi64x((long long)AP_BIT_PER_BYTE));
    _mm_storeu_si128((__m128i *)out, _mm_min_epu8(bytes, _mm_set1_epi8(1)));
}
#else
#define AP_BLOCK 8
static inline void ap_unpack_block(uint32_t bits, uint8_t *out) {
    uint64_t bytes = ap_spread_byte(bits & 0xFF);
    memcpy(out, &bytes, 8);
}
#endif

/* The bits from `at` on. There must be 8 readable bytes from the one that holds it. */
static inline uint32_t ap_bits_from(const uint8_t *bits, size_t at) {
    uint64_t word;
    memcpy(&word, bits + (at >> 3), 8);
    return (uint32_t)(word >> (at & 7));
}

#if defined(__AVX2__)
/* Where each of 32 bytes finds its bit. */
typedef struct { __m256i byte, bit; } ap_sources;

/* For the 32 bits from bit `skew` on, which is below 8. */
static inline ap_sources ap_sources_from(size_t skew) {
    static const uint64_t bytes[5] = {0, AP_EACH_BYTE, 2 * AP_EACH_BYTE, 3 * AP_EACH_BYTE, 4 * AP_EACH_BYTE};
    static const uint64_t bits[5] = {AP_BIT_PER_BYTE, AP_BIT_PER_BYTE, AP_BIT_PER_BYTE, AP_BIT_PER_BYTE, AP_BIT_PER_BYTE};
    ap_sources sources;
    sources.byte = _mm256_loadu_si256((const __m256i *)((const uint8_t *)bytes + skew));
    sources.bit = _mm256_loadu_si256((const __m256i *)((const uint8_t *)bits + skew));
    return sources;
}

/* It reads 8 bytes. */
static inline void ap_unpack_skewed(const uint8_t *bits, ap_sources sources, uint8_t *out) {
    long long word;
    memcpy(&word, bits, 8);
    __m256i bytes = _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi64x(word), sources.byte), sources.bit);
    _mm256_storeu_si256((__m256i *)out, _mm256_min_epu8(bytes, _mm256_set1_epi8(1)));
}

/* For a count of 32 or more. All stores but the first and the last two are aligned. */
static inline __attribute__((always_inline)) void ap_unpack_aligned(const uint8_t *bits, size_t count, uint8_t *out) {
    size_t first = -(uintptr_t)out % 32, last = count - 32, blocks = (count - 31) / 32;
    size_t next = first + 32 * blocks < last ? first + 32 * blocks : last;
    ap_sources sources = ap_sources_from(first % 8); /* the compiler would load them anew after each store */
    ap_unpack_skewed(bits, ap_sources_from(0), out);
#pragma GCC unroll 20
    for (size_t block = 0; block < blocks; block++) {
        if (block % 2 == 0) __builtin_prefetch((void *)((uintptr_t)out + first + 32 * block + AP_WRITE_AHEAD));
        ap_unpack_skewed(bits + first / 8 + 4 * block, sources, out + first + 32 * block);
    }
    ap_unpack_skewed(bits + next / 8, ap_sources_from(next % 8), out + next);
    ap_unpack_skewed(bits + last / 8, ap_sources_from(last % 8), out + last);
}
#endif

/* Write exactly `count` bits as bytes of 0 or 1. `bits` needs 8 readable bytes past its last bit.
 * The last block overlaps the one before it, so that nothing is written past the end. */
static inline void ap_unpack_bits(const uint8_t *bits, size_t count, uint8_t *out) {
#ifdef __AVX512BW__ /* a mask register spreads the bits, with no shuffle */
    const __m512i ones = _mm512_set1_epi8(1);
    uint64_t word;
    for (; count >= 64; count -= 64, bits += 8, out += 64) {
        memcpy(&word, bits, 8);
        ap_prefetch((uintptr_t)out + AP_WRITE_AHEAD, AP_CACHE_LINE);
        _mm512_storeu_si512(out, _mm512_maskz_mov_epi8(word, ones));
    }
    memcpy(&word, bits, 8);
    _mm512_mask_storeu_epi8(out, (UINT64_C(1) << count) - 1, _mm512_maskz_mov_epi8(word, ones));
#else
    size_t block;
    uint32_t word;
#if defined(__AVX2__)
    if (count >= 32) {
        ap_unpack_aligned(bits, count, out);
        return;
    }
#endif
#pragma GCC unroll 4
    for (block = 0; block < count / AP_BLOCK; block++) {
        memcpy(&word, bits + block * (AP_BLOCK / 8), 4);
        if (block * AP_BLOCK % AP_CACHE_LINE == 0)
            ap_prefetch((uintptr_t)out + block * AP_BLOCK + AP_WRITE_AHEAD, AP_CACHE_LINE);
        ap_unpack_block(word, out + block * AP_BLOCK);
    }
    if (count >= AP_BLOCK)
        ap_unpack_block(ap_bits_from(bits, count - AP_BLOCK), out + count - AP_BLOCK);
    else
        for (block = 0; block < count; block++) out[block] = ap_bits_from(bits, block) & 1;
#endif
}

/* The low `count` bits of a word, and then up to 64 bytes in all of no use. */
static inline void ap_unpack_beyond(uint64_t bits, size_t count, uint8_t *out) {
    for (size_t at = 0; at < count; at += AP_BLOCK) ap_unpack_block((uint32_t)(bits >> at), out + at);
}

/* Exactly the low `count` bits of a word. */
static inline void ap_unpack_word(uint64_t bits, size_t count, uint8_t *out) {
    uint64_t bytes;
    size_t at;
    if (count < 8) {
        for (at = 0; at < count; at++) out[at] = (bits >> at) & 1;
        return;
    }
    for (at = 0; at + 8 < count; at += 8) {
        bytes = ap_spread_byte((bits >> at) & 0xFF);
        memcpy(out + at, &bytes, 8);
    }
    bytes = ap_spread_byte((bits >> (count - 8)) & 0xFF);
    memcpy(out + count - 8, &bytes, 8);
}

#endif
