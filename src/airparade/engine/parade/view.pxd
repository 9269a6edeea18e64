# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# What one seat knows, and the questions that bots ask of the table. All sets are card sets.

from libc.string cimport memset

from airparade.engine.bits cimport bit, byte_at, low_bits, lowest_bit, popcount, u8
from airparade.engine.parade.cards cimport one_copy
from airparade.engine.parade.position cimport Parade, deck_size, score, slot_cards
from airparade.engine.rules cimport EVERYONE, MAX_PARADE_SEATS, Rules
from airparade.engine.sets cimport CardSet, SlotBytes


cdef inline void view(const Rules* rules, const Parade* pos, int seat, Parade* out) noexcept nogil:
    cdef int other
    out[0] = pos[0]
    out.turn.viewer = seat
    if seat == EVERYONE:
        for other in range(MAX_PARADE_SEATS):
            out.hands[other].codes = 0
    else:
        out.hands[seat].codes = 0
    memset(out.deck, 0, sizeof(out.deck))
    out.settled = rules.card_count
    out.shuffler.state = 0
    if seat != out.turn.player:
        out.hintable = 0       # it would tell the viewer's suits and ranks


cdef inline CardSet in_play(const Rules* rules, const Parade* pos) noexcept nogil:
    """The cards in the hands and the deck."""
    return rules.all_cards & ~(pos.discards | pos.played)


cdef inline CardSet without_hand(const Rules* rules, CardSet cards, SlotBytes hand) noexcept nogil:
    cdef int slot
    for slot in range(rules.hand_size):
        cards ^= one_copy(rules, cards, byte_at(hand, slot))
    return cards


cdef inline CardSet unseen_by_both(const Rules* rules, const Parade* pos, int one,
                                   int other) noexcept nogil:
    """The cards in play, less the hands that both seats see."""
    cdef CardSet cards = in_play(rules, pos)
    cdef int seat
    for seat in range(rules.players):
        if seat != one and seat != other:
            cards = without_hand(rules, cards, pos.hands[seat].codes)
    return cards


cdef inline CardSet unseen(const Rules* rules, const Parade* pos, int seat) noexcept nogil:
    return unseen_by_both(rules, pos, seat, seat)


cdef inline void count_copies(const Rules* rules, CardSet cards, u8* copies) noexcept nogil:
    cdef int identity
    for identity in range(rules.identities):
        copies[identity] = popcount(cards & rules.copies[rules.code[identity]])


cdef inline void overlay(const Rules* rules, const Parade* seen, int seat, int slot,
                         u8* copies) noexcept nogil:
    count_copies(rules, unseen_by_both(rules, seen, seen.turn.viewer, seat)
                 & slot_cards(rules, &seen.hands[seat], slot), copies)


cdef inline CardSet all_copies(const Rules* rules, CardSet tops) noexcept nogil:
    """Widen each identity's top copy to all of its copies."""
    cdef CardSet lower = ~rules.top_copies
    tops |= (tops >> 1) & lower
    return tops | ((tops >> 1) & lower)


cdef inline CardSet needed_cards(const Rules* rules, const Parade* pos) noexcept nogil:
    """Every copy of the identities that are not played, and not cut off by discards."""
    # Discards reach an identity's top bit only when all of its copies are gone.
    cdef CardSet lost = all_copies(rules, pos.discards & rules.top_copies)
    cdef CardSet cards = rules.all_cards & ~all_copies(rules, pos.played)
    cdef CardSet whole_suit
    cdef int suit
    if lost:
        for suit in range(rules.suits):
            whole_suit = rules.cards_of_suits[bit(suit)]
            cards &= ~whole_suit | (lowest_bit(lost & whole_suit) - 1)
    return cards


cdef inline CardSet last_copy_cards(const Rules* rules, const Parade* pos,
                                    CardSet wanted) noexcept nogil:
    """Those of the needed identities that have one copy left."""
    cdef CardSet spare = ~pos.discards & ~rules.top_copies & low_bits(rules.card_count)
    return wanted & all_copies(rules, rules.top_copies & ~(spare << 1))


cdef inline int best_score(const Rules* rules, const Parade* pos) noexcept nogil:
    """The highest score that the discards and the draws left still allow."""
    if pos.turn.end:
        return score(rules, pos)
    if rules.all_or_nothing:
        return rules.max_score
    return popcount(pos.played) + min(popcount(needed_cards(rules, pos) & rules.top_copies),
                                      deck_size(rules, pos) + pos.turns_left)
