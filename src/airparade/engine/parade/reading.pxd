# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Air Parade's table as card codes and card sets, for bots that are built for speed.

from airparade.engine.bits cimport BYTE_TOPS, gather_bytes, lowest_index, popcount, unlikely
from airparade.engine.parade.moves cimport matching_slots
from airparade.engine.parade.position cimport Hand, Parade, slot_cards
from airparade.engine.parade.variants cimport reached_slots
from airparade.engine.rules cimport HINT_SUIT, Move, Rules
from airparade.engine.sets cimport CardSet, SlotSet


cdef inline int seat_after(const Rules* rules, int seat, int ahead) noexcept nogil:
    return rules.seat_at[seat + ahead]


cdef inline CardSet cards_like(const Rules* rules, int code) noexcept nogil:
    """Every copy of a card."""
    return rules.copies[code]


cdef inline CardSet cards_after(const Rules* rules, int code) noexcept nogil:
    """Every copy of the card that follows it on its pile."""
    return rules.copies_and_next[code] ^ rules.copies[code]


cdef inline int lowest_code(const Rules* rules, CardSet cards) noexcept nogil:
    return rules.sorted_deck[lowest_index(cards)]


cdef inline int count_identities(const Rules* rules, CardSet all_copies) noexcept nogil:
    return popcount(all_copies & rules.top_copies)


cdef inline CardSet playable_cards(const Parade* pos) noexcept nogil:
    return pos.playable


cdef inline CardSet inverted_cards(const Rules* rules) noexcept nogil:
    return rules.inverted


cdef inline CardSet possible_cards(const Rules* rules, const Parade* pos, int seat,
                                   int slot) noexcept nogil:
    """The cards that fit every hint about a slot."""
    return slot_cards(rules, &pos.hands[seat], slot)


cdef inline CardSet cards_touched(const Rules* rules, int hint) noexcept nogil:
    return rules.reach[hint].cards


cdef inline SlotSet slots_touched(const Rules* rules, const Parade* pos, int seat,
                                  int hint) noexcept nogil:
    if unlikely(rules.nonstandard):
        return gather_bytes(reached_slots(rules, pos.hands[seat].codes, &rules.reach[hint]))
    return gather_bytes(matching_slots(pos.hands[seat].codes, &rules.actions[hint]))


cdef inline SlotSet slots_named(const Parade* pos, int seat, int kind) noexcept nogil:
    """The slots that a hint of this kind, HINT_SUIT or HINT_RANK, has touched."""
    return gather_bytes((pos.hands[seat].known[kind - HINT_SUIT] & BYTE_TOPS) >> 7)


cdef inline SlotSet slots_named_before(const Move* hint, int kind) noexcept nogil:
    """The same for a hint's target, before the hint."""
    return gather_bytes((hint.before.parade.known[kind - HINT_SUIT] & BYTE_TOPS) >> 7)


cdef inline CardSet possible_cards_before(const Rules* rules, const Move* hint,
                                          int slot) noexcept nogil:
    """`possible_cards` for a hint's target, before the hint."""
    cdef Hand hand
    hand.known[0] = hint.before.parade.known[0]
    hand.known[1] = hint.before.parade.known[1]
    return slot_cards(rules, &hand, slot)


cdef inline CardSet cards_of_rank(const Rules* rules, int rank) noexcept nogil:
    return rules.cards_of_ranks[1 << (rank - 1)]
