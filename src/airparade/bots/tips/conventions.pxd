# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# How `tips` reads a hint, and what it then believes of a card. All sets are card sets.

from airparade.bots.common cimport narrowed, untouchable_cards
from airparade.native cimport (
    HINT_RANK, HINT_SUIT, MAX_SLOTS, UNUSUAL, CardSet, Parade, Rules, SlotSet, action_value, all_if,
    cards_held, cards_touched, lowest_index, playable_cards, popcount, rank_hints,
    slots_named, suit_hints, switches,
)


cdef enum Focus:
    NO_FOCUS = MAX_SLOTS


cdef inline int focus_of(SlotSet told_before, SlotSet touched) noexcept nogil:
    """The slot that a hint singles out, or NO_FOCUS. Cards told the same before don't count."""
    cdef int several = (touched & (touched - 1)) != 0
    touched &= ~(told_before & all_if(several))
    several = (touched & (touched - 1)) != 0
    return lowest_index(touched & ~all_if(several) | 1 << NO_FOCUS)


cdef inline int focus_in_variant(const Rules* rules, const Parade* view, int seat, int hint,
                                 SlotSet told_before, SlotSet touched) noexcept nogil:
    """`focus_of`, with ways to reach the cards that a variant's hints cannot single out.

    The view may be from before the hint or after it.
    """
    cdef int slots = cards_held(rules, view, seat)
    cdef int slot = slots - 1 - action_value(rules, hint)
    cdef CardSet hinted = cards_touched(rules, hint)
    cdef CardSet playable = playable_cards(view)
    cdef SlotSet clear
    cdef SlotSet fresh = touched & ~told_before
    if not hinted:     # a blind hint points by its value: the first at the newest card
        return NO_FOCUS if slot < 0 else slot
    if touched and not hinted & playable and playable & untouchable_cards(rules):
        # It points past its oldest card, at the next one that no hint has touched.
        clear = ((1 << slots) - 1) & ~(
            touched | slots_named(view, seat, HINT_SUIT) | slots_named(view, seat, HINT_RANK))
        return lowest_index((clear & -(touched & -touched) or clear) | 1 << NO_FOCUS)
    if fresh and not (suit_hints(rules) and rank_hints(rules)):
        while fresh & (fresh - 1):     # with one kind of hint, the newest card is meant
            fresh &= fresh - 1
        return lowest_index(fresh)
    return focus_of(told_before, touched)


cdef inline int focus_for(const Rules* rules, const Parade* view, int seat, int hint,
                          SlotSet told_before, SlotSet touched) noexcept nogil:
    if switches(rules) & UNUSUAL:
        return focus_in_variant(rules, view, seat, hint, told_before, touched)
    return focus_of(told_before, touched)


cdef inline CardSet believed(CardSet fits, CardSet asked, CardSet playable) noexcept nogil:
    """What a card is taken for. `asked` is what was playable when a hint said "play it"."""
    fits = narrowed(fits, asked)
    return fits & (playable | all_if((fits & asked & playable) == 0))
