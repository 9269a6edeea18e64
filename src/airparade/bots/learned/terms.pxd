# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The terms that the features are products of. Each is a small number, below its count here.

from airparade.bots.common cimport Board, clamp
from airparade.bots.expert.conventions cimport HandBelief, coming_cards
from airparade.bots.expert.scene cimport Scene, SeenCards, ranks_of
from airparade.engine.bits cimport low_bits, lowest_index, u64
from airparade.engine.slots cimport (
    LANE_BITS, Cards, Ints, Reals, all_in, any_in, are_apart, both, by_slot, contains, count,
    count_bits, each, each_real,
    each_set, equal, from_bytes, is_empty, is_zero, lane_of, lanes_in, less, lesser, look_up,
    lowest_bits, none_in, one_if, real_less, real_where, share_of_one, to_reals, truncated, where,
)
from airparade.native cimport CardSet, Rules, SlotSet, cards_of_rank

ctypedef int TermCount
cdef enum:
    CLASSES = 17       # of a card that the mover sees
    NO_CLASS = 17      # in place of the class of a chop or a focus that does not exist
    BELIEFS = 9
    KEEPS = 4
    WIDTHS = 4
    STATUSES = 12
    DECKS = 11
    PACES = 12
    TOKENS = 9
    LIVES = 4
    ODDS = 6
    FINE_ODDS = 12
    WORTHS = 16
    HEIGHTS = 6        # a pile's; also a rank, with 0 for one that is not known
    SLOT_SETS = 64

ctypedef int CardClass
cdef enum:
    USELESS_CARD
    CLAIMED_CARD
    FIRST_NEEDED       # then three for each distance: ordinary, a last copy, with a twin in sight

ctypedef int Keep
cdef enum:
    KEPT
    CHOP
    SECOND_CHOP
    NOT_KEPT

ctypedef int Belief    # about a card: the first of these that holds
cdef enum:
    PLAYABLE
    COMING
    USELESS
    LAST_COPY
    PLAYABLE_OR_USELESS
    NEEDED_LATER
    NOT_NEXT
    LIKELY_NEXT
    MAYBE_NEXT


cdef extern from *:
    """
    static const unsigned char ap_deck_terms[] __attribute__((unused)) = {
        0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7,
        8, 8, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 10};
    static const unsigned char ap_pace_terms[] __attribute__((unused)) = {
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 10, 11};
    """
    const unsigned char DECK_TERMS "ap_deck_terms"[34]     # finer near the end
    const unsigned char PACE_TERMS "ap_pace_terms"[15]     # from a pace of -2
    const u64 WIDTH_TERMS "0x0303020202010000"     # a byte for each number of identities


# The sets that a belief is held against, in every lane.
cdef struct Yardsticks:
    Cards unplayable, not_coming, next, needed, not_needed, not_last, lower_copies


# A set of cards in each lane, for a slot or for a hint.
cdef struct Terms:
    Ints size, belief, width


# A hand, slot by slot and as a whole.
cdef struct HandTerms:
    Cards could
    Terms terms
    Ints keep
    int status
    int chop           # its slot; the number of slots if every card is kept


cdef inline int deck_term(int cards) noexcept nogil:
    return DECK_TERMS[min(cards, 33)]


cdef inline int pace_term(int pace) noexcept nogil:
    return PACE_TERMS[clamp(pace + 2, 0, 14)]


cdef inline Ints odds_terms(Ints some, Ints size, int terms) noexcept nogil:
    """The first term for none of `size` cards, the last for all, and even steps between."""
    cdef Reals odds = to_reals(some) * share_of_one(size)
    cdef Ints is_possible = ~is_zero(some)
    cdef float steps = terms - <float>2.001
    return truncated(odds * steps) + one_if(is_possible) + one_if(is_possible & equal(some, size))


cdef inline Ints clamped_terms(Reals numbers, int terms) noexcept nogil:
    cdef Reals zero = each_real(0)
    return lesser(truncated(real_where(real_less(numbers, zero), zero, numbers)), each(terms - 1))


cdef inline Ints worth_terms(Reals worths) noexcept nogil:
    """Steps of half a point, with the middle term from 0 on."""
    return clamped_terms(worths + worths + each_real(WORTHS // 2), WORTHS)


cdef inline void find_yardsticks(const Board* board, Yardsticks* sets) noexcept nogil:
    sets.unplayable = each_set(~board.playable)
    sets.not_coming = each_set(~coming_cards(board))
    sets.next = each_set(board.next)
    sets.needed = each_set(board.needed)
    sets.not_needed = each_set(~board.needed)
    sets.not_last = each_set(~board.last_copies)
    sets.lower_copies = each_set(~board.rules.top_copies)


cdef inline Ints belief_terms(const Yardsticks* sets, Cards cards, Ints size) noexcept nogil:
    cdef Ints next_cards = count(both(cards, sets.next))
    cdef Ints not_next = is_zero(next_cards)
    cdef Cards needed = both(cards, sets.needed)
    cdef Ints belief = each(LIKELY_NEXT) + one_if(less(2 * next_cards, size))
    belief = where(not_next, each(NOT_NEXT) - one_if(are_apart(cards, sets.not_needed)), belief)
    belief = where(are_apart(needed, sets.unplayable), each(PLAYABLE_OR_USELESS), belief)
    belief = where(are_apart(cards, sets.not_last), each(LAST_COPY), belief)
    belief = where(is_empty(needed), each(USELESS), belief)
    belief = where(are_apart(cards, sets.not_coming), each(COMING), belief)
    return where(are_apart(cards, sets.unplayable), each(PLAYABLE), belief)


cdef inline Ints width_terms(const Yardsticks* sets, Cards cards) noexcept nogil:
    """By how many identities a card could be. A lower copy carries into its identity's top one."""
    cdef Cards lower = sets.lower_copies
    cdef Ints low = (cards.low & lower.low) + lower.low
    cdef Ints carry = (lower.low & (cards.low | ~low)) >> 31
    cdef Ints high = (cards.high & lower.high) + lower.high + carry
    cdef Ints identities = count_bits((cards.low | low) & ~lower.low,
                                      (cards.high | high) & ~lower.high)
    return look_up(from_bytes(WIDTH_TERMS), lesser(identities, each(7)))


cdef inline Terms terms_of(const Yardsticks* sets, Cards cards, Ints size) noexcept nogil:
    cdef Terms terms
    terms.size = size
    terms.belief = belief_terms(sets, cards, size)
    terms.width = width_terms(sets, cards)
    return terms


cdef inline Ints keep_terms(Ints slot_bits, Ints kept) noexcept nogil:
    cdef Ints chop = lowest_bits(~kept)
    cdef Ints keep = where(contains(kept, slot_bits), each(KEPT), each(NOT_KEPT))
    keep = where(equal(slot_bits, lowest_bits(~kept ^ chop)), each(SECOND_CHOP), keep)
    return where(equal(slot_bits, chop), each(CHOP), keep)


cdef inline Ints status_terms(Ints playable, Ints useless, Ints kept, int slots) noexcept nogil:
    """By whether a hand knows of no play, one or more; of a useless card; and keeps every card."""
    cdef Ints plays = one_if(~is_zero(playable)) + one_if(~is_zero(playable & (playable - 1)))
    cdef Ints is_locked = contains(kept, each(low_bits(slots)))
    return 4 * plays + 2 * one_if(~is_zero(useless)) + one_if(is_locked)


cdef inline void read_terms(const Yardsticks* sets, const HandBelief* hand,
                            HandTerms* found) noexcept nogil:
    cdef Cards could = by_slot(&hand.could[0])
    cdef SlotSet playable = lanes_in(are_apart(could, sets.unplayable)) & low_bits(hand.slots)
    cdef SlotSet useless = lanes_in(are_apart(could, sets.needed)) & low_bits(hand.slots)
    found.could = could
    found.terms = terms_of(sets, could, count(could))
    found.keep = keep_terms(LANE_BITS, each(hand.kept))
    found.status = lane_of(
        status_terms(each(playable), each(useless), each(hand.kept), hand.slots), 0)
    found.chop = lowest_index(~hand.kept)


cdef inline Ints classes_of(const Scene* scene, Ints heights, CardSet twinned,
                            const SeenCards* seen) noexcept nogil:
    """Useless; claimed; or by how far it is from playable, and how many copies there are.

    `heights` has a lane for each suit, from the second on, as codes number them."""
    cdef const Board* board = &scene.board
    cdef Ints gap = ranks_of(seen.codes) - look_up(heights, seen.codes >> 3) - 1
    cdef Ints distance = where(
        none_in(seen.cards, board.next), 1 + lesser(gap, each(3)), one_if(less(each(0), gap)))
    cdef Ints scarcity = where(
        none_in(seen.cards, board.last_copies), 2 * one_if(any_in(seen.cards, twinned)), each(1))
    cdef Ints kind = each(FIRST_NEEDED) + 3 * distance + scarcity
    kind = where(none_in(seen.cards, board.claimed), kind, each(CLAIMED_CARD))
    return where(none_in(seen.cards, board.needed), each(USELESS_CARD), kind)


cdef inline Ints known_ranks(const Rules* rules, Cards cards) noexcept nogil:
    """0 where they have several."""
    cdef Ints known = each(0)
    cdef int rank
    for rank in range(1, rules.ranks + 1):
        known = where(all_in(cards, cards_of_rank(rules, rank)), each(rank), known)
    return known
