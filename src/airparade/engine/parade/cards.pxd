# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Cards, sets of cards, and the ids of actions.
#
# A card's *code* is one byte, (suit + 1) << 3 | rank; 0 is an empty or hidden slot. Its rank is
# its place on its pile, so a reversed suit differs only in its names and its hints.
# A *card set* has one bit for each physical card, in sorted order. Copies are not told apart:
# discards fill an identity's bits from the low end and the pile takes its top bit. So a set
# holds counts only, and cannot leak which copy went where.
# What hints have said of a slot is two bytes. Each stands for a set of cards, and a hint narrows
# one of them. In a plain game they have a bit for each suit, and for each rank.

from airparade.engine.bits cimport low_bits, lowest_bit, pop_lowest, u64, unlikely
from airparade.engine.rules cimport MAX_SUITS, Rules
from airparade.engine.sets cimport CardSet, IdentitySet


ctypedef int Knowledge
cdef enum:
    SUITS = 0          # index of a hand's two masks
    RANKS = 1
    NAMED = 0x80       # in a slot's mask: a hint said so, rather than ruling out the rest
    KNOWN_BITS = 0x7F
    EVERY_SUIT = (1 << MAX_SUITS) - 1


cdef inline int suit_of(int code) noexcept nogil:
    return (code >> 3) - 1


cdef inline int rank_of(int code) noexcept nogil:
    """From 1."""
    return code & 7


cdef inline CardSet one_copy(const Rules* rules, CardSet cards, int code) noexcept nogil:
    """One of the set's copies of this card, or nothing."""
    return lowest_bit(cards & rules.copies[code])


cdef inline CardSet cards_of(const Rules* rules, IdentitySet identities) noexcept nogil:
    cdef CardSet cards = 0
    cdef u64 rest = identities & low_bits(rules.identities)
    while rest:
        cards |= rules.copies[rules.code[pop_lowest(&rest)]]
    return cards


cdef inline IdentitySet identities_of(const Rules* rules, CardSet cards) noexcept nogil:
    cdef IdentitySet identities = 0
    cdef int suit
    if unlikely(rules.nonstandard):
        while cards:
            identities |= rules.identity_bit[rules.sorted_deck[pop_lowest(&cards)]]
        return identities
    for suit in range(rules.suits):
        identities |= rules.ranks_in[cards & rules.cards_of_suits[1]] << (suit * rules.ranks)
        cards >>= rules.cards_in_suit
    return identities


cdef inline int discard_action(const Rules* rules, int slot) noexcept nogil:
    return slot


cdef inline int play_action(const Rules* rules, int slot) noexcept nogil:
    return rules.hand_size + slot


cdef inline int first_hint(const Rules* rules) noexcept nogil:
    return play_action(rules, rules.hand_size)


cdef inline int hint_action(const Rules* rules, int seats, int kind, int value) noexcept nogil:
    """The id of a hint of SUITS or RANKS, to the player `seats` after the mover."""
    if kind == SUITS:
        return first_hint(rules) + (seats - 1) * rules.suit_hints + value
    return (first_hint(rules) + (rules.players - 1) * rules.suit_hints
            + (seats - 1) * rules.rank_hints + value)


cdef inline int deck_play(const Rules* rules) noexcept nogil:
    """With deck_plays, the action after the hints."""
    return hint_action(rules, rules.players, RANKS, 0)


cdef inline int deck_discard(const Rules* rules) noexcept nogil:
    """With deck_plays and an inverted suit, the last action."""
    return deck_play(rules) + 1


cdef inline int count_actions(const Rules* rules) noexcept nogil:
    if not rules.deck_plays:
        return deck_play(rules)
    if not rules.inverted:
        return deck_discard(rules)
    return deck_discard(rules) + 1


cdef inline bint is_inverted(const Rules* rules, int code) noexcept nogil:
    return (rules.inverted & rules.copies[code]) != 0


cdef inline int action_to_pile(const Rules* rules, int slot, int code) noexcept nogil:
    """The action that sends a known card to its pile. The slot after the last is the deck."""
    return card_action(rules, slot, not is_inverted(rules, code))


cdef inline int action_to_discards(const Rules* rules, int slot, int code) noexcept nogil:
    return card_action(rules, slot, is_inverted(rules, code))


cdef inline int card_action(const Rules* rules, int slot, bint plays) noexcept nogil:
    if slot == rules.hand_size:
        return deck_play(rules) if plays else deck_discard(rules)
    return play_action(rules, slot) if plays else discard_action(rules, slot)
