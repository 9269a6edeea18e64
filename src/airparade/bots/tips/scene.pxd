# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# How `tips` sees the table, and each hand as its holder sees it. All sets are card sets.

from airparade.bots.common cimport Board, Notes, odds
from airparade.bots.tips.conventions cimport believed
from airparade.bots.tips.weights cimport RISK_NAMED, RISK_NEEDED, RISK_NEWER, Weights
from airparade.native cimport (
    HINT_RANK, HINT_SUIT, MAX_SLOTS, CardSet, Parade, SlotSet, cards_held, code_at, player,
    possible_cards, slots_named, unseen_by_both,
)


cdef enum DiscardOrder:
    SLOT_BITS = 3
    RISK_STEPS = 1024
    NEVER = 1 << 30    # a discard_order above all others

cdef enum Reason:
    SURE_PLAY
    ASKED_TO_PLAY
    LAST_CHANCE
    GOOD_BET
    FORCED_PLAY
    SHOWS_A_PLAY
    PROTECTS
    INFORMS
    FORCED_HINT
    USELESS_CARD
    SAFEST_DISCARD


# The table as the mover sees it.
cdef struct Scene:
    Board board
    const Weights* weights
    CardSet soon           # one step from playable
    CardSet in_sight       # held by a partner
    CardSet promised       # playable, and its holder knows


# One hand as its holder sees it, as far as the mover can tell.
cdef struct HandBelief:
    int slots
    SlotSet named
    int codes[MAX_SLOTS]
    CardSet fits[MAX_SLOTS]
    CardSet asked[MAX_SLOTS]


cdef inline void read_hand(const Scene* scene, const Parade* view, const Notes* notes, int seat,
                           HandBelief* hand) noexcept nogil:
    cdef CardSet pool = unseen_by_both(scene.board.rules, view, player(scene.board.rules, view),
                                       seat)
    cdef int slot
    hand.slots = cards_held(scene.board.rules, view, seat)
    hand.named = slots_named(view, seat, HINT_SUIT) | slots_named(view, seat, HINT_RANK)
    for slot in range(hand.slots):
        hand.codes[slot] = code_at(view, seat, slot)
        hand.fits[slot] = pool & possible_cards(scene.board.rules, view, seat, slot)
        hand.asked[slot] = notes.of[seat][slot]


cdef inline CardSet belief(const Scene* scene, const HandBelief* hand, int slot) noexcept nogil:
    return believed(hand.fits[slot], hand.asked[slot], scene.board.playable)


cdef inline float discard_risk(const Scene* scene, CardSet cards, int slot,
                               int named) noexcept nogil:
    return (odds(cards, scene.board.last_copies) + RISK_NEEDED * odds(cards, scene.board.needed)
            + RISK_NAMED * named + RISK_NEWER * slot)


cdef inline int discard_order(const Scene* scene, CardSet cards, int slot,
                              int named) noexcept nogil:
    """A step of risk above the slot's bits, so that the least is the card to discard."""
    cdef int steps = <int>(RISK_STEPS * discard_risk(scene, cards, slot, named))
    cdef bint may_be_needed = (cards & scene.board.needed) != 0
    return ((1 + steps) << SLOT_BITS) * may_be_needed + slot


cdef inline int slot_in_order(int order) noexcept nogil:
    return order & ((1 << SLOT_BITS) - 1)


cdef inline bint is_useless_in_order(int order) noexcept nogil:
    return order < (1 << SLOT_BITS)
