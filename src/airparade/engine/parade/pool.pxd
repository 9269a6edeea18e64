# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The *pool* is all the hands taken as one, from which any card may leave before each draw. What
# it cannot do, no real hands can. Sets here have a bit for each code.

from airparade.engine.bits cimport bit, hash_word, popcount, scramble, u64


cdef struct Pool:
    u64 wanted         # the cards that are still to be played
    u64 held           # those of them that are in a hand
    int drawn


cdef inline u64 pool_key(Pool pool) noexcept nogil:
    return scramble(hash_word(scramble(pool.wanted + pool.drawn), pool.held))


cdef inline u64 playable_in(Pool pool) noexcept nogil:
    return pool.held & ~(pool.wanted << 1)


cdef inline int plays_in_hand(Pool pool) noexcept nogil:
    """The cards that can be played one after another, with no further draw."""
    return popcount(pool.held & ~(pool.held + playable_in(pool)))


cdef inline Pool without(Pool pool, int code) noexcept nogil:
    """The card is played if it can be."""
    pool.wanted &= ~(playable_in(pool) & bit(code))
    pool.held &= ~bit(code)
    return pool
