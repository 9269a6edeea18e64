# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Where each card is, and where trades could still take it. Seat sets here have one bit a seat.

from airparade.engine.bits cimport has, u32
from airparade.engine.rules cimport Rules
from airparade.engine.tower.position cimport Tower


cdef enum Distance:
    FAR = 100


cdef struct Whereabouts:
    int seat
    u32 reach          # empty for a card in the pocket


cdef inline Whereabouts moved(const Rules* rules, const Tower* pos, int card,
                              int seat) noexcept nogil:
    """A card's whereabouts if it lay at `seat`: it goes on through seats that never held it."""
    cdef Whereabouts found = Whereabouts(seat, <u32>1 << seat)
    cdef int side, other
    if has(pos.up, 3 * seat):
        for side in range(2):
            other = rules.neighbour[seat][side]
            while other != seat and has(pos.up, 3 * other) and not has(pos.ever_held[other], card):
                found.reach |= <u32>1 << other
                other = rules.neighbour[other][side]
    return found


cdef inline void find_whereabouts(const Rules* rules, const Tower* pos,
                                  Whereabouts* cards) noexcept nogil:
    """Fill in `cards`, by card number."""
    cdef int place
    for place in range(3 * rules.players):
        cards[pos.card_at[place]] = moved(rules, pos, pos.card_at[place], place // 3)
    for place in range(3 * rules.players, rules.card_count):
        cards[place] = Whereabouts(0, 0)


cdef inline int distance(const Rules* rules, Whereabouts one, Whereabouts other) noexcept nogil:
    """The seats between two cards, or FAR if they can never meet."""
    cdef int steps = max(one.seat - other.seat, other.seat - one.seat)
    if not one.reach & other.reach:
        return FAR
    return min(steps, rules.players - steps) if rules.ring else steps
