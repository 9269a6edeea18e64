# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What one seat knows.

from libc.string cimport memcpy

from airparade.engine.bits cimport bit, has, pop_lowest, u8
from airparade.engine.rules cimport NO_CARD, Rules
from airparade.engine.sets cimport CardSet, IdentitySet
from airparade.engine.tower.position cimport Tower, seen_by, types_allowed


cdef inline void view(const Rules* rules, const Tower* pos, int seat, Tower* out) noexcept nogil:
    cdef CardSet hidden = rules.all_cards & ~seen_by(rules, pos, seat)
    out[0] = pos[0]
    out.turn.viewer = seat
    while hidden:
        out.type_of[pop_lowest(&hidden)] = NO_CARD


cdef inline IdentitySet types_possible(const Rules* rules, const Tower* seen,
                                       int card) noexcept nogil:
    cdef IdentitySet allowed = types_allowed(rules, seen, card)
    return allowed if seen.type_of[card] == NO_CARD else allowed & bit(seen.type_of[card])


cdef inline void unseen_by_both(const Rules* rules, const Tower* seen, int seat,
                                u8* copies) noexcept nogil:
    """copies[type], less the cards that both the viewer and `seat` have seen."""
    cdef CardSet known = seen_by(rules, seen, seen.turn.viewer) & seen_by(rules, seen, seat)
    memcpy(copies, rules.copies_of, rules.identities)
    while known:
        copies[seen.type_of[pop_lowest(&known)]] -= 1


cdef inline void overlay(const Rules* rules, const Tower* seen, int seat, int slot,
                         u8* copies) noexcept nogil:
    cdef int kind
    cdef int card = seen.card_at[3 * seat + slot]
    cdef bint known = seen.type_of[card] != NO_CARD and has(seen_by(rules, seen, seat), card)
    unseen_by_both(rules, seen, seat, copies)
    for kind in range(rules.identities):
        if known:
            copies[kind] = kind == seen.type_of[card]
        elif not has(types_allowed(rules, seen, card), kind):
            copies[kind] = 0
