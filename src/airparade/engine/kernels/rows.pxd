# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Loops that read or move many positions, a row for each. `seats` has a seat for each row.

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from airparade.engine.abi cimport AP_SAMPLED
from airparade.engine.bits cimport EACH_BYTE, has, u8, u64, unpack_bits, unpack_word
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.games cimport (
    Position, apply, card, deck_overlay, legal_mask, pack_observation, sample, slot_mask, view,
)
from airparade.engine.rng cimport Random
from airparade.engine.rules cimport EVERYONE, MAX_ACTIONS, NO_ACTION, Rules


cdef inline void observe_rows(const Rules* rules, const Position* games, const int32_t* which,
                              const u8* seats, size_t count, u8* out) noexcept nogil:
    """Row i is of games[which[i]], or of games[i] if `which` is NULL."""
    # Each row is unpacked one game late, when its overlapping stores have reached the cache.
    cdef u8 packed[2][STREAM_BYTES]
    cdef size_t row
    cdef size_t width = rules.observation_size
    for row in range(count + 1):
        if row < count:
            pack_observation(
                rules, &games[<size_t>which[row] if which else row], seats[row], packed[row & 1])
        if row:
            unpack_bits(packed[~row & 1], width, out + (row - 1) * width)


cdef inline void mask_rows(const Rules* rules, const Position* games, size_t count,
                           u8* out) noexcept nogil:
    cdef size_t row
    cdef size_t width = rules.num_actions
    for row in range(count):
        unpack_word(legal_mask(rules, &games[row]), width, out + row * width)


cdef inline int64_t check_rows(const Rules* rules, const Position* games, const int64_t* given,
                               const u8* where, size_t count, u8* actions) noexcept nogil:
    """Copy the actions, with none for a game that is over or left out. The first illegal, or -1."""
    cdef size_t row
    for row in range(count):
        if games[row].turn.end or (where and not where[row]):
            actions[row] = NO_ACTION
        elif <u64>given[row] < MAX_ACTIONS and has(legal_mask(rules, &games[row]), given[row]):
            actions[row] = given[row]
        else:
            return row
    return -1


cdef inline void apply_rows(const Rules* rules, Position* games, const u8* actions,
                            size_t count) noexcept nogil:
    cdef size_t row
    for row in range(count):
        if actions[row] != NO_ACTION:
            apply(rules, &games[row], actions[row])


cdef inline void hand_rows(const Rules* rules, const Position* games, size_t count,
                           u8* out) noexcept nogil:
    cdef size_t row
    cdef int seat, slot
    for row in range(count):
        for seat in range(rules.players):
            for slot in range(rules.hand_size):
                out[slot] = <u8>card(rules, &games[row], seat, slot)
            out += rules.hand_size


cdef inline int resample_rows(const Rules* rules, const Position* games, const u8* seats,
                              size_t count, Random* rng, Position* out) noexcept nogil:
    cdef Position seen
    cdef size_t row
    cdef int result
    for row in range(count):
        view(rules, &games[row], seats[row], &seen)
        result = sample(rules, &seen, rng, NULL, &out[row])
        if result != AP_SAMPLED:
            return result
    return AP_SAMPLED


cdef inline int sum_of_32(const u8* counts) noexcept nogil:
    """For a sum below 256. The product adds a word's bytes up in its top one."""
    cdef u64 words[4]
    memcpy(words, counts, 32)
    return (words[0] + words[1] + words[2] + words[3]) * EACH_BYTE >> 56


cdef inline void v0_rows(const Rules* rules, const Position* games, const u8* seats, size_t count,
                         bint public_counts, float* out) noexcept nogil:
    """out[row, slot, identity]: the unseen copies that fit the slot's hints, as shares."""
    cdef Position seen
    cdef u8 unseen[32]
    cdef u8 fitting[32]
    cdef float shares[32]
    cdef const float* end = out + count * rules.hand_size * rules.identities
    cdef size_t row
    cdef int slot, identity, known
    cdef int kinds = rules.identities
    cdef float share
    memset(unseen, 0, sizeof(unseen))
    for row in range(count):
        view(rules, &games[row], <int>EVERYONE if public_counts else seats[row], &seen)
        deck_overlay(rules, &seen, unseen)
        for slot in range(rules.hand_size):
            known = card(rules, &seen, seats[row], slot)
            unpack_word(slot_mask(rules, &seen, seats[row], slot) if known < 0 else 0, 32, fitting)
            for identity in range(32):
                fitting[identity] = <u8>-fitting[identity] & unseen[identity]
            share = <float>1 / max(sum_of_32(fitting), 1)
            for identity in range(32):
                shares[identity] = fitting[identity] * share
            if end - out >= 32:    # a constant size is faster, and later rows overwrite the excess
                memcpy(out, shares, sizeof(shares))
            else:
                memcpy(out, shares, kinds * sizeof(float))
            if known >= 0:
                out[known] = 1
            out += kinds
