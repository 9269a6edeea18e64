# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# How `tips` sees the table, and each hand as its holder sees it. All sets are card sets.

from airparade.bots.slots cimport Notes
from airparade.bots.tips.reading cimport believed
from airparade.bots.tips.weights cimport RISK_NAMED, RISK_NEEDED, RISK_NEWER, Weights
from airparade.native cimport (
    HINT_RANK, HINT_SUIT, MAX_SLOTS, CardSet, Parade, Rules, SlotSet, cards_held, code_at, player,
    popcount, possible_cards, slots_named, unseen_by_both,
)


cdef enum DiscardOrder:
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
    const Rules* rules
    const Weights* weights
    CardSet playable, needed, last_copies
    CardSet soon           # one step from playable
    CardSet in_sight       # held by a partner
    CardSet promised       # playable, and its holder knows


# One hand as its holder sees it, as far as the mover can tell.
cdef struct Outlook:
    int slots
    SlotSet named
    int codes[MAX_SLOTS]
    CardSet fits[MAX_SLOTS]
    CardSet asked[MAX_SLOTS]


cdef struct Choice:
    int action, reason
    float worth


cdef inline void find_outlook(const Scene* scene, const Parade* view, const Notes* notes, int seat,
                              Outlook* outlook) noexcept nogil:
    cdef CardSet pool = unseen_by_both(scene.rules, view, player(scene.rules, view), seat)
    cdef int slot
    outlook.slots = cards_held(scene.rules, view, seat)
    outlook.named = slots_named(view, seat, HINT_SUIT) | slots_named(view, seat, HINT_RANK)
    for slot in range(outlook.slots):
        outlook.codes[slot] = code_at(view, seat, slot)
        outlook.fits[slot] = pool & possible_cards(scene.rules, view, seat, slot)
        outlook.asked[slot] = notes.of[seat][slot]


cdef inline CardSet belief(const Scene* scene, const Outlook* outlook, int slot) noexcept nogil:
    return believed(outlook.fits[slot], outlook.asked[slot], scene.playable)


cdef inline float odds(CardSet cards, CardSet wanted) noexcept nogil:
    return popcount(cards & wanted) * (<float>1 / <float>max(popcount(cards), 1))


cdef inline int discard_order(const Scene* scene, CardSet cards, int slot,
                              int named) noexcept nogil:
    """8 * risk + slot, so that the least is the card to discard. A useless card's risk is 0."""
    cdef float risk = (odds(cards, scene.last_copies) + RISK_NEEDED * odds(cards, scene.needed)
                       + RISK_NAMED * named + RISK_NEWER * slot)
    return (8 + 8 * <int>(1024 * risk)) * ((cards & scene.needed) != 0) + slot
