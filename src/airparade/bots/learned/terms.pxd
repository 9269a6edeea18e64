# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The terms that the features are products of. Each is a small number, below its count here.

from airparade.bots.common cimport Board, clamp, odds, surely_in
from airparade.bots.expert.conventions cimport HandBelief, coming_cards
from airparade.bots.expert.scene cimport Scene
from airparade.engine.bits cimport bit
from airparade.native cimport (
    MAX_SLOTS, CardSet, Rules, SlotSet, cards_like, cards_of_rank, lowest_code, lowest_index,
    popcount, rank_of, suit_of,
)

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


cdef extern from *:
    """
    static const unsigned char ap_deck_terms[] __attribute__((unused)) = {
        0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 7, 7, 7, 7, 7,
        8, 8, 8, 8, 8, 8, 8, 9, 9, 9, 9, 9, 9, 9, 10};
    static const unsigned char ap_pace_terms[] __attribute__((unused)) = {
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 10, 10, 11};
    static const unsigned char ap_width_terms[] __attribute__((unused)) = {0, 0, 1, 2, 2, 2, 3};
    """
    const unsigned char DECK_TERMS "ap_deck_terms"[34]     # finer near the end
    const unsigned char PACE_TERMS "ap_pace_terms"[15]     # from a pace of -2
    const unsigned char WIDTH_TERMS "ap_width_terms"[7]


# The sets that a belief is held against.
cdef struct Yardsticks:
    CardSet playable, coming, next, needed, last_copies, lower_copies, top_copies


# A hand, slot by slot and as a whole.
cdef struct HandTerms:
    int belief[MAX_SLOTS]
    int keep[MAX_SLOTS]
    int width[MAX_SLOTS]
    int status
    int chop           # its slot; the number of slots if every card is kept


cdef inline int deck_term(int cards) noexcept nogil:
    return DECK_TERMS[min(cards, 33)]


cdef inline int pace_term(int pace) noexcept nogil:
    return PACE_TERMS[clamp(pace + 2, 0, 14)]


cdef inline int odds_term(CardSet cards, CardSet wanted, int terms) noexcept nogil:
    """The first term for none, the last for all, and even steps between."""
    return (<int>(odds(cards, wanted) * (terms - <float>2.001)) + ((cards & wanted) != 0)
            + (surely_in(cards, wanted) & (cards != 0)))


cdef inline int worth_term(float worth) noexcept nogil:
    """Steps of half a point, with the middle term from 0 on."""
    return clamp(<int>(2 * max(worth, <float>-WORTHS) + WORTHS // 2), 0, WORTHS - 1)


cdef inline Yardsticks yardsticks_of(const Board* board) noexcept nogil:
    cdef CardSet tops = board.rules.top_copies
    return Yardsticks(board.playable, coming_cards(board), board.next, board.needed,
                      board.last_copies, ~tops, tops)


cdef inline int belief_term(const Yardsticks* sets, CardSet cards) noexcept nogil:
    """The first of these that holds, or else the term after them."""
    cdef int holding = (
        surely_in(cards, sets.playable)
        | surely_in(cards, sets.coming) << 1
        | surely_in(cards, ~sets.needed) << 2
        | surely_in(cards, sets.last_copies) << 3
        | surely_in(cards, sets.playable | ~sets.needed) << 4
        | surely_in(cards, sets.needed & ~sets.next) << 5
        | surely_in(cards, ~sets.next) << 6
        | (2 * popcount(cards & sets.next) >= popcount(cards)) << 7)
    return lowest_index(holding | 1 << (BELIEFS - 1))


cdef inline int width_term(const Yardsticks* sets, CardSet cards) noexcept nogil:
    """By how many identities a card could be. A lower copy carries into its identity's top one."""
    cdef CardSet carried = (cards & sets.lower_copies) + sets.lower_copies
    return WIDTH_TERMS[min(popcount((cards | carried) & sets.top_copies), 6)]


cdef inline void read_terms(const Yardsticks* sets, const HandBelief* hand,
                            HandTerms* terms) noexcept nogil:
    cdef SlotSet spare = ~hand.kept
    cdef int slot
    cdef int plays = 0
    cdef bint has_useless = False
    cdef int keeps[MAX_SLOTS + 2]
    terms.chop = lowest_index(spare)
    for slot in range(MAX_SLOTS):
        keeps[slot] = NOT_KEPT * (spare >> slot & 1)
    keeps[terms.chop] = CHOP
    keeps[lowest_index(spare & (spare - 1))] = SECOND_CHOP
    for slot in range(hand.slots):
        terms.belief[slot] = belief_term(sets, hand.could[slot])
        terms.width[slot] = width_term(sets, hand.could[slot])
        terms.keep[slot] = keeps[slot]
        plays += surely_in(hand.could[slot], sets.playable)
        has_useless |= surely_in(hand.could[slot], ~sets.needed)
    terms.status = 4 * min(plays, 2) + 2 * has_useless + (terms.chop == hand.slots)


cdef inline int class_of(const Scene* scene, const int* heights, CardSet twinned,
                         int code) noexcept nogil:
    """Useless; claimed; or by how far it is from playable, and how many copies there are."""
    cdef const Board* board = &scene.board
    cdef CardSet card = cards_like(board.rules, code)
    cdef int gap = rank_of(code) - heights[suit_of(code)] - 1
    cdef int distance = 1 + min(gap, 3) if not card & board.next else gap > 0
    cdef int scarcity = ((card & board.last_copies) != 0) + 2 * (
        (card & twinned & ~board.last_copies) != 0)
    cdef int needed_class = CLAIMED_CARD if card & board.claimed else (
        FIRST_NEEDED + 3 * distance + scarcity)
    return needed_class * ((card & board.needed) != 0)


cdef inline int known_rank(const Rules* rules, CardSet cards) noexcept nogil:
    """0 if they have several."""
    cdef int rank = max(rank_of(lowest_code(rules, cards | bit(rules.card_count - 1))), 1)
    return rank * surely_in(cards, cards_of_rank(rules, rank))
