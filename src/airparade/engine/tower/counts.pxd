# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Counts the deals that fit a view, in doubles. games/tower/deals.py takes over past the limit.

from libc.string cimport memset

from airparade.engine.bits cimport bit, has, lowest_index, pop_lowest, popcount, u8, u64
from airparade.engine.rules cimport EVERYONE, MAX_IDENTITIES, MAX_SEATS, NO_CARD, Rules
from airparade.engine.sets cimport IdentitySet
from airparade.engine.tower.position cimport Tower, type_at
from airparade.engine.tower.view cimport types_possible, unseen_by_both


cdef enum CountLimits:
    MOST_LIMITED = 8   # cards that may be several types, but not all


cdef inline double count_limited(const Rules* rules, const IdentitySet* allowed, int cards,
                                 const u8* copies) noexcept nogil:
    """Hand the copies out one by one. ways[s] has served just the cards of the set s."""
    cdef double ways[1 << MOST_LIMITED]
    cdef u64 takers, free
    cdef int kind, card, served, _copy
    memset(ways, 0, sizeof(double) << cards)
    ways[0] = 1
    for kind in range(rules.identities):
        takers = 0
        for card in range(cards):
            takers |= <u64>has(allowed[card], kind) << card
        for _copy in range(copies[kind]):
            for served in range((1 << cards) - 1, -1, -1):
                free = takers & ~served
                while free:
                    ways[served | 1 << pop_lowest(&free)] += ways[served]
    return ways[(1 << cards) - 1]


cdef inline double count_deals(const Rules* rules, const Tower* view,
                               const IdentitySet* allowed) noexcept nogil:
    """`allowed` is by place. -1 if too many cards are limited."""
    cdef u8 copies[MAX_IDENTITIES]
    cdef IdentitySet limited[MOST_LIMITED]
    cdef IdentitySet present = 0
    cdef double ways = 1
    cdef int place, kind
    cdef int count = 0
    cdef int free = 0
    cdef int left = 0
    unseen_by_both(rules, view, view.turn.viewer, copies)
    for place in range(3 * rules.players):
        if allowed[place] == 0:
            return 0
        if popcount(allowed[place]) == 1 and type_at(view, place) == NO_CARD:
            kind = lowest_index(allowed[place])
            if copies[kind] == 0:
                return 0
            ways *= copies[kind]
            copies[kind] -= 1
    for kind in range(rules.identities):
        present |= <IdentitySet>(copies[kind] > 0) << kind
        left += copies[kind]
    for place in range(3 * rules.players):
        if popcount(allowed[place]) > 1 and not present & ~allowed[place]:
            free += 1
        elif popcount(allowed[place]) > 1:
            if count == MOST_LIMITED:
                return -1
            limited[count] = allowed[place]
            count += 1
    for place in range(free):
        ways *= left - count - place
    return ways * count_limited(rules, limited, count, copies)


cdef inline double count_hands(const Rules* rules, const Tower* view, const IdentitySet* masks,
                               double* by_identity) noexcept nogil:
    cdef IdentitySet allowed[3 * MAX_SEATS]
    cdef IdentitySet own
    cdef int place, slot, kind
    cdef int first = 3 * view.turn.viewer
    if view.turn.viewer == EVERYONE:
        return 0
    for place in range(3 * rules.players):
        allowed[place] = types_possible(rules, view, view.card_at[place])
    if masks:
        for slot in range(3):
            allowed[first + slot] &= masks[slot]
    cdef double deals = count_deals(rules, view, allowed)
    if by_identity and deals > 0:
        for slot in range(3):
            own = allowed[first + slot]
            for kind in range(rules.identities):
                allowed[first + slot] = own & bit(kind)
                by_identity[slot * rules.identities + kind] = count_deals(rules, view, allowed)
            allowed[first + slot] = own
    return deals
