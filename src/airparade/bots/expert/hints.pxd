# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The worth of a hint: what its target would then play, throw away and know.

from airparade.bots.common cimport Board, odds, seems_inverted, surely_in
from airparade.bots.expert.conventions cimport Context, HandBelief, coming_cards, context_of, hear
from airparade.bots.expert.scene cimport Scene, loss_of, promised_by_others
from airparade.bots.expert.weights cimport Weights
from airparade.native cimport (
    MAX_SLOTS, ActionMask, CardSet, Rules, SlotSet, cards_after, cards_like, code_at, hint_rank,
    hint_suit, inverted_cards, lowest_index, rank_hints, rank_of, seat_after, slots_touched,
    suit_hints, turns_left,
)

cdef extern from *:
    const float BOOM_BY_DISCARD "4.f"  # the points that it is taken to cost, unless it is the last


# A partner's card, and what it is worth that they play, keep or know it.
cdef struct Stake:
    CardSet card, knowing
    float of_play, of_knowing, of_keeping, loss


# A partner, with all that the hints to them have in common.
cdef struct Target:
    int seat
    ActionMask hints       # the legal ones
    const HandBelief* hand
    Context context
    Stake stakes[MAX_SLOTS + 2]    # two empty ones follow, for a hand without a chop
    CardSet promised       # about to be played by another seat
    float share            # of a gain, which is less for a later seat
    float before           # the prospect of their hand without a hint


cdef inline void find_stakes(const Scene* scene, Target* target) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef Stake* stake
    cdef int slot, code
    cdef CardSet card
    cdef bint is_last_copy
    for slot in range(target.hand.slots):
        stake = &target.stakes[slot]
        code = code_at(scene.view, target.seat, slot)
        card = cards_like(board.rules, code)
        is_last_copy = (card & board.last_copies) != 0
        stake.card = card
        stake.loss = loss_of(scene, code)
        stake.of_play = (weights.low_rank * (3 - rank_of(code)) + weights.opens_next
                         * ((cards_after(board.rules, code) & scene.in_sight) != 0))
        stake.of_keeping = weights.touches_last_copy * is_last_copy
        if not card & board.needed or card & target.promised:
            stake.knowing = ~board.needed
            stake.of_knowing = weights.suspects_useless
            stake.of_keeping = -weights.touches_useless
        elif card & board.playable:
            stake.knowing = board.playable
            stake.of_knowing = weights.knows_playable
        else:
            stake.knowing = card
            stake.of_knowing = weights.knows_soon if card & scene.soon else weights.knows_needed
            stake.of_knowing += weights.knows_last_copy * is_last_copy
            stake.of_keeping -= weights.touches_far * (not card & (scene.soon | board.last_copies))
    target.stakes[target.hand.slots].loss = 0
    target.stakes[target.hand.slots + 1].loss = 0


cdef inline SlotSet mistaken_slots(const Rules* rules, const Target* target,
                                   const HandBelief* hand) noexcept nogil:
    """Those whose holder is wrong about whether they are inverted."""
    cdef SlotSet mistaken = 0
    cdef bint is_inverted
    cdef int slot
    for slot in range(hand.slots):
        is_inverted = seems_inverted(rules, target.stakes[slot].card)
        if seems_inverted(rules, hand.could[slot]) != is_inverted:
            mistaken |= 1 << slot
    return mistaken


cdef inline float cost_of_mistakes(const Scene* scene, const Target* target, SlotSet mistaken,
                                   SlotSet coming, SlotSet useless, int chop) noexcept nogil:
    """A mistaken play throws its card away, and a mistaken discard booms."""
    cdef const Weights* weights = scene.weights
    cdef float boom = BOOM_BY_DISCARD if scene.view.booms > 1 else weights.last_boom
    cdef float cost = 0
    if mistaken & coming:
        cost += weights.misplay
    if mistaken & useless:
        cost += 2 * weights.misplay
    if mistaken >> chop & 1 and not target.stakes[chop].card & scene.board.playable:
        cost += boom * (weights.loss_later if coming & ~mistaken or useless else 1)
    return cost


cdef inline float prospect_of(const Scene* scene, const Target* target, const HandBelief* hand,
                              bint tokens_spent) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef const Stake* stakes = &target.stakes[0]
    cdef CardSet cards, card
    cdef CardSet taken = target.promised
    cdef SlotSet coming = 0
    cdef SlotSet useless = 0
    cdef int slot
    cdef int misread = 0
    cdef bint plays = False
    cdef float worth = 0
    for slot in range(hand.slots):
        cards = hand.could[slot]
        coming |= surely_in(cards, coming_cards(board)) << slot
        useless |= surely_in(cards, ~board.needed) << slot
        misread += not cards & stakes[slot].card
        worth += (stakes[slot].of_knowing * odds(cards, stakes[slot].knowing)
                  + stakes[slot].of_keeping * ((hand.kept & ~useless) >> slot & 1))
    worth -= weights.misread * misread
    cdef SlotSet spare = ~hand.kept & ~useless
    cdef int chop = lowest_index(spare)
    cdef SlotSet mistaken
    if inverted_cards(board.rules):
        mistaken = mistaken_slots(board.rules, target, hand)
        worth -= cost_of_mistakes(scene, target, mistaken, coming, useless, chop)
        coming &= ~mistaken
    while coming:
        slot = lowest_index(coming)
        coming &= coming - 1
        card = stakes[slot].card
        if not card & coming_cards(board):
            worth -= weights.misplay
        elif card & taken:
            worth -= weights.duplicate
        elif surely_in(hand.could[slot], board.playable):
            worth += stakes[slot].of_play + (weights.further_play if plays else weights.first_play)
            plays = True
            taken |= card
        else:
            worth += stakes[slot].of_play + weights.queued_play
            taken |= card
    cdef int second_chop = lowest_index(spare & (spare - 1))
    cdef float later = weights.loss_without_tokens * tokens_spent
    if plays:
        worth -= (weights.loss_later + later) * stakes[chop].loss * (useless == 0)
    elif useless:
        worth -= (weights.loss_after_useless + later) * stakes[chop].loss
    else:
        worth -= stakes[chop].loss + (weights.loss_second + later) * stakes[second_chop].loss
        worth -= weights.locked * (chop == hand.slots)
    return worth + weights.knows_useless * (useless != 0)


cdef inline void aim_at(const Scene* scene, int ahead, Target* target) noexcept nogil:
    """The partner so many seats after the mover."""
    cdef const Rules* rules = scene.board.rules
    cdef ActionMask every_suit = (<ActionMask>1 << suit_hints(rules)) - 1
    cdef ActionMask every_rank = (<ActionMask>1 << rank_hints(rules)) - 1
    cdef int _between
    target.seat = seat_after(rules, scene.mover, ahead)
    target.hints = scene.legal & (
        every_suit << hint_suit(rules, ahead, 0) | every_rank << hint_rank(rules, ahead, 0))
    target.hand = &scene.hands[target.seat]
    target.context = context_of(&scene.board, target.hand, scene.view.hints)
    target.promised = promised_by_others(scene, target.seat)
    target.share = ahead < turns_left(rules, scene.view)
    for _between in range(1, ahead):
        target.share *= scene.weights.later_seat
    find_stakes(scene, target)
    target.before = prospect_of(scene, target, target.hand, False)


# What a hint does to its target's belief.
cdef struct Heard:
    HandBelief hand
    SlotSet touched
    int focus      # the slot that it is about, or -1
    float gain     # whichever seat it goes to


cdef inline float hint_worth(const Scene* scene, const Target* target, int hint,
                             Heard* heard) noexcept nogil:
    """Before the price of its token."""
    heard.hand = target.hand[0]
    heard.touched = slots_touched(scene.board.rules, scene.view, target.seat, hint)
    heard.focus = hear(&scene.board, &target.context, hint, heard.touched, &heard.hand)
    if heard.focus >= 0 and not heard.hand.could[heard.focus] & target.stakes[heard.focus].card:
        heard.gain = -scene.weights.misread - scene.weights.misplay
        return heard.gain
    heard.gain = prospect_of(scene, target, &heard.hand, scene.tokens == 1) - target.before
    return max(heard.gain, 0) * target.share + min(heard.gain, 0)
