# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Bit tricks, each behind a name.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

ctypedef uint8_t u8
ctypedef uint32_t u32
ctypedef uint64_t u64


cdef extern from "airparade_bits.h" nogil:
    const u64 EACH_BYTE "AP_EACH_BYTE"
    const u64 BYTE_TOPS "AP_BYTE_TOPS"
    const double EXACT_IN_A_DOUBLE "9007199254740992.0"
    int popcount "ap_popcount"(u64 set)
    int lowest_index "ap_lowest_index"(u64 set)
    int select "ap_select"(u64 set, u64 n)
    bint unlikely "ap_unlikely"(bint condition)
    const size_t CACHE_LINE "AP_CACHE_LINE"
    void prefetch "ap_prefetch"(size_t address, size_t bytes)
    u64 multiply_wide "ap_multiply_wide"(u64 a, u64 b, u64* low)
    void pick_bytes "ap_pick_bytes"(const u8* source, u64 picked, u8* out)
    void unpack_bits "ap_unpack_bits"(const u8* bits, size_t count, u8* out)
    void unpack_beyond "ap_unpack_beyond"(u64 bits, size_t count, u8* out)
    void unpack_word "ap_unpack_word"(u64 bits, size_t count, u8* out)


cdef inline u64 bit(int index) noexcept nogil:
    return (<u64>1) << index


cdef inline bint has(u64 members, int index) noexcept nogil:
    return (members >> index) & 1


cdef inline u64 low_bits(int count) noexcept nogil:
    """The lowest `count` bits, for a count below 64."""
    return bit(count) - 1


cdef inline u64 lowest_bit(u64 members) noexcept nogil:
    return members & (0 - members)


cdef inline int pop_lowest(u64* members) noexcept nogil:
    cdef int index = lowest_index(members[0])
    members[0] &= members[0] - 1
    return index


cdef inline u64 all_if(int flag) noexcept nogil:
    """All ones for 1 and zero for 0: ANDing with it is an `if` that cannot be mispredicted."""
    return 0 - <u64>flag


cdef inline int byte_at(u64 word, int index) noexcept nogil:
    return <u8>(word >> (8 * index))


cdef inline u64 without_byte(u64 word, u64 below) noexcept nogil:
    """Drop the byte just above the mask `below`; the higher ones move down."""
    return (word & below) | ((word >> 8) & ~below)


cdef inline u64 with_byte(u64 word, int index, u64 value) noexcept nogil:
    """Insert a byte; the higher ones move up."""
    cdef u64 below = low_bits(8 * index)
    return (word & below) | (value << (8 * index)) | ((word & ~below) << 8)


cdef inline u64 equal_bytes(u64 a, u64 b) noexcept nogil:
    """1 in each byte that is the same in both. Bytes below 128 never carry into the next."""
    return (~((a ^ b) + ~BYTE_TOPS) & BYTE_TOPS) >> 7


cdef inline u64 bytes_below(u64 word, int limit) noexcept nogil:
    """1 in each byte that is less. Bytes below 128 never borrow from the next."""
    return (~((word | BYTE_TOPS) - EACH_BYTE * limit) & BYTE_TOPS) >> 7


cdef inline int gather_bytes(u64 flags) noexcept nogil:
    """Bit i from byte i, for bytes of 0 or 1. The product lines them up in its top byte."""
    return <int>((flags * <u64>0x0102040810204080ULL) >> 56)


cdef inline u64 scramble(u64 word) noexcept nogil:
    """SplitMix64's finaliser: one-to-one, and every input bit reaches every output bit."""
    word += <u64>0x9E3779B97F4A7C15ULL
    word = (word ^ (word >> 30)) * <u64>0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * <u64>0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline u64 folded_product(u64 a, u64 b) noexcept nogil:
    cdef u64 low = 0
    cdef u64 high = multiply_wide(a, b, &low)
    return high ^ low


cdef inline u64 hash_word(u64 key, u64 word) noexcept nogil:
    return folded_product(key ^ word ^ <u64>0x2D358DCCAA6C78A5ULL, <u64>0x8BB84B93962EACC9ULL)


cdef inline u64 hash_bytes(u64 key, const void* start, int count) noexcept nogil:
    cdef u64 word = 0
    cdef int at
    for at in range(count // 8):
        memcpy(&word, <const u8*>start + 8 * at, 8)
        key = hash_word(key, word)
    word = 0
    for at in range(count & ~7, count):
        word = word << 8 | (<const u8*>start)[at]
    return hash_word(key, word)
