# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What holds of every position and view that the rules can reach.

from libc.string cimport memset

from airparade.engine.bits cimport bit, has, popcount, u8
from airparade.engine.rules cimport MAX_IDENTITIES, NOBODY, NO_CARD, PLAYING, Rules
from airparade.engine.sets cimport CardSet
from airparade.engine.tower.moves cimport seats_that_stay_up
from airparade.engine.tower.position cimport Tower, types_allowed


cdef inline bint cards_are_ok(const Rules* rules, const Tower* pos) noexcept nogil:
    """Every card is in one place, and fits the hints about it."""
    cdef u8 copies[MAX_IDENTITIES]
    cdef CardSet placed = 0
    cdef int place, card, kind
    memset(copies, 0, sizeof(copies))
    for place in range(rules.card_count):
        card = pos.card_at[place]
        if card >= rules.card_count or has(placed, card):
            return False
        placed |= bit(card)
        kind = pos.type_of[card]
        if kind == NO_CARD and pos.turn.viewer != NOBODY:
            continue
        if kind >= rules.identities or not has(types_allowed(rules, pos, card), kind):
            return False
        copies[kind] += 1
        if copies[kind] > rules.copies_of[kind]:
            return False
    return True


cdef inline bint seat_is_ok(const Rules* rules, const Tower* pos, int seat) noexcept nogil:
    cdef int place, side, card
    for place in range(3 * seat, 3 * seat + 3):
        card = pos.card_at[place]
        if not has(pos.ever_held[seat], card):
            return False
        for side in range(2):
            if has(pos.fresh[side], place) == has(pos.ever_held[rules.neighbour[seat][side]], card):
                return False
    return (pos.hints[seat] <= rules.max_hints
            and has(pos.can_hint, 3 * seat) == (pos.hints[seat] > 0))


cdef inline bint is_ok(const Rules* rules, const Tower* pos) noexcept nogil:
    cdef int seat
    if pos.turn.player >= rules.players or pos.up & ~rules.all_seats:
        return False
    if pos.rejections > rules.max_rejections or not cards_are_ok(rules, pos):
        return False
    for seat in range(rules.players):
        if not seat_is_ok(rules, pos, seat):
            return False
    if pos.offered != NO_CARD and not (
            pos.offered < 3 * rules.players and pos.offer_side < 2
            and rules.neighbour[pos.offered // 3][pos.offer_side] == pos.turn.player):
        return False
    return (pos.up == seats_that_stay_up(rules, pos)
            and (pos.turn.end != PLAYING) == (pos.passes >= popcount(pos.up))
            and (pos.turn.end != PLAYING or has(pos.up, 3 * pos.turn.player)))
