# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Observations are built as packed bits, then unpacked to bytes with vector instructions.

from libc.string cimport memcpy

from airparade.engine.bits cimport low_bits, u8, u64


cdef enum StreamSizes:
    STREAM_BYTES = 776     # the longest observation has 6,080 bits
    MOST_AT_ONCE = 56


cdef struct Stream:
    u8* at
    u64 pending
    size_t filled


cdef inline Stream stream_into(u8* packed) noexcept nogil:
    cdef Stream stream
    stream.at = packed
    stream.pending = 0
    stream.filled = 0
    return stream


cdef inline void put(Stream* stream, u64 bits, size_t width) noexcept nogil:
    """Append up to MOST_AT_ONCE bits. Storing a whole word every time needs no branch."""
    cdef u64 pending = stream.pending | (bits << stream.filled)
    cdef size_t filled = stream.filled + width
    memcpy(stream.at, &pending, 8)
    stream.at += filled >> 3
    stream.pending = pending >> (filled & MOST_AT_ONCE)
    stream.filled = filled & 7


cdef inline void put_wide(Stream* stream, u64 bits, size_t width) noexcept nogil:
    if width > MOST_AT_ONCE:
        put(stream, bits & low_bits(32), 32)
        put(stream, bits >> 32, width - 32)
    else:
        put(stream, bits, width)


cdef inline void put_level(Stream* stream, int level, int width) noexcept nogil:
    """A thermometer: `level` ones, then zeros."""
    cdef int part
    while width > MOST_AT_ONCE:
        part = min(level, <int>MOST_AT_ONCE)
        put(stream, low_bits(part), MOST_AT_ONCE)
        level -= part
        width -= MOST_AT_ONCE
    put(stream, low_bits(level), width)
