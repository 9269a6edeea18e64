# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The worth of a hint: what its target would then play, throw away and know. The hints to one
# partner are weighed side by side, in lanes.

from libc.stdint cimport uint32_t

from airparade.bots.common cimport Board
from airparade.bots.expert.conventions cimport (
    Context, HandBelief, Heard, Hints, coming_cards, context_of, hear,
)
from airparade.bots.expert.scene cimport (
    Scene, SeenCards, losses_of, promised_by_others, ranks_of, see_hand,
)
from airparade.bots.expert.weights cimport Weights
from airparade.engine.bits cimport u64
from airparade.engine.slots cimport (
    LANE_NUMBERS, Cards, Ints, Reals, all_in, all_where, among, any_in, bits_of, both, cards_where,
    contains, count, each, each_real, each_set, from_bytes, index_of, are_apart, is_zero, joined,
    lane_of, lanes_in, less, look_up, lowest_bits, none_in, one_if, only, real_lane_of, real_less,
    real_where, reals_of, share_of_one, to_reals, worth_if,
)
from airparade.native cimport (
    MAX_SLOTS, ActionMask, CardSet, Rules, cards_touched, hint_rank, hint_suit, inverted_cards,
    pop_lowest, rank_hints, seat_after, suit_hints, turns_left,
)

cdef extern from *:
    const float BOOM_BY_DISCARD "4.f"  # the points that it is taken to cost, unless it is the last

ctypedef int Lane
cdef enum:
    NO_HINT = 7        # the last lane is left without one, to show the hand as it is


# A partner's cards by slot, and what it is worth that they play, keep or know each.
cdef struct Stakes:
    SeenCards seen
    Cards knowing
    Reals of_play, of_knowing, of_keeping, loss


# A partner, with all that the hints to them have in common.
cdef struct Target:
    int ahead
    ActionMask hints       # the legal ones that are not weighed yet
    const HandBelief* hand
    Context context
    Stakes stakes
    CardSet promised       # about to be played by another seat
    float share            # of a gain, which is less for a later seat


# The slots of a hand after each hint, by what their holder then believes.
cdef struct Outlook:
    Ints coming, playable, useless
    Ints misread           # the card is none of those that they think possible
    Ints sizes[MAX_SLOTS]  # how many those are


cdef struct Weighed:
    int ahead, slots, count
    Hints hints
    Heard heard
    Outlook outlook
    Reals gain             # whichever seat it goes to
    Reals worth            # before the price of its token


cdef inline Cards slot_set(const Cards* cards, int slot) noexcept nogil:
    """One slot's, in every lane."""
    return joined(each(lane_of(cards.low, slot)), each(lane_of(cards.high, slot)))


cdef inline Reals at_slots(Reals by_slot, Ints slot_bits) noexcept nogil:
    return reals_of(look_up(bits_of(by_slot), index_of(slot_bits)))


cdef inline void find_stakes(const Scene* scene, CardSet promised, Stakes* stakes) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef Cards cards = stakes.seen.cards
    cdef Ints useless = none_in(cards, board.needed & ~promised)
    cdef Ints playable = any_in(cards, board.playable)
    cdef Ints soon = any_in(cards, scene.soon)
    cdef Ints last_copy = any_in(cards, board.last_copies)
    stakes.loss = losses_of(scene, &stakes.seen)
    stakes.of_play = (weights.low_rank * to_reals(3 - ranks_of(stakes.seen.codes))
                      + worth_if(any_in(cards, scene.opening), weights.opens_next))

    cdef Reals of_knowing = real_where(
        soon, each_real(weights.knows_soon), each_real(weights.knows_needed))
    of_knowing += worth_if(last_copy, weights.knows_last_copy)
    of_knowing = real_where(playable, each_real(weights.knows_playable), of_knowing)
    stakes.of_knowing = real_where(useless, each_real(weights.suspects_useless), of_knowing)
    cdef Cards knowing = cards_where(playable, each_set(board.playable), cards)
    stakes.knowing = cards_where(useless, each_set(~board.needed), knowing)

    cdef Reals of_keeping = (worth_if(last_copy, weights.touches_last_copy)
                             - worth_if(~(playable | soon | last_copy), weights.touches_far))
    stakes.of_keeping = real_where(useless, each_real(-weights.touches_useless), of_keeping)


cdef inline void aim_at(const Scene* scene, int ahead, Target* target) noexcept nogil:
    """The partner so many seats after the mover."""
    cdef const Rules* rules = scene.board.rules
    cdef ActionMask every_suit = (<ActionMask>1 << suit_hints(rules)) - 1
    cdef ActionMask every_rank = (<ActionMask>1 << rank_hints(rules)) - 1
    cdef int seat = seat_after(rules, scene.mover, ahead)
    cdef int _between
    target.ahead = ahead
    target.hints = scene.legal & (
        every_suit << hint_suit(rules, ahead, 0) | every_rank << hint_rank(rules, ahead, 0))
    target.hand = &scene.hands[seat]
    target.context = context_of(&scene.board, target.hand, scene.view.hints)
    target.promised = promised_by_others(scene, seat)
    target.share = ahead < turns_left(rules, scene.view)
    for _between in range(1, ahead):
        target.share *= scene.weights.later_seat
    see_hand(rules, scene.view, seat, &target.stakes.seen)
    find_stakes(scene, target.promised, &target.stakes)


cdef inline int take_hints(const Rules* rules, Target* target, Hints* hints) noexcept nogil:
    """Move as many as fit from the target into lanes, and count them."""
    cdef uint32_t* low = <uint32_t*>&hints.cards.low
    cdef uint32_t* high = <uint32_t*>&hints.cards.high
    cdef u64 actions = 0
    cdef int action, slot
    cdef int taken = 0
    hints.cards = each_set(0)
    while target.hints and taken < NO_HINT:
        action = pop_lowest(&target.hints)
        actions |= <u64>action << (8 * taken)
        low[taken] = cards_touched(rules, action)
        high[taken] = cards_touched(rules, action) >> 32
        taken += 1
    hints.actions = from_bytes(actions)
    hints.given = less(LANE_NUMBERS, each(taken))
    hints.of_rank = ~less(hints.actions, each(hint_rank(rules, target.ahead, 0)))
    hints.touched = each(0)
    for slot in range(target.hand.slots):
        hints.touched |= (
            ~are_apart(hints.cards, slot_set(&target.stakes.seen.cards, slot)) & 1 << slot)
    return taken


cdef inline Reals worth_of_knowledge(const Scene* scene, const Target* target, const Heard* heard,
                                     Outlook* outlook) noexcept nogil:
    cdef Board board = scene.board     # a copy, which no store can be taken to change
    cdef const Stakes* stakes = &target.stakes
    cdef Ints misreadings = each(0)
    cdef Reals worth = each_real(0)
    cdef Ints useless, misread, keeps
    cdef Reals odds
    cdef Cards cards
    cdef int slot
    outlook.coming = outlook.playable = outlook.useless = outlook.misread = each(0)
    for slot in range(target.hand.slots):
        cards = heard.could[slot]
        useless = none_in(cards, board.needed)
        misread = are_apart(cards, slot_set(&stakes.seen.cards, slot))
        outlook.coming |= all_in(cards, coming_cards(&board)) & 1 << slot
        outlook.playable |= all_in(cards, board.playable) & 1 << slot
        outlook.useless |= useless & 1 << slot
        outlook.misread |= misread & 1 << slot
        misreadings += one_if(misread)
        odds = to_reals(count(both(cards, slot_set(&stakes.knowing, slot))))
        outlook.sizes[slot] = count(cards)
        odds *= share_of_one(outlook.sizes[slot])
        keeps = contains(heard.kept, each(1 << slot)) & ~useless
        worth += (real_lane_of(stakes.of_knowing, slot) * odds
                  + worth_if(keeps, real_lane_of(stakes.of_keeping, slot)))
    return worth - scene.weights.misread * to_reals(misreadings)


cdef inline Ints seem_inverted(const Rules* rules, Cards cards) noexcept nogil:
    return less(count(cards), 2 * count(among(cards, inverted_cards(rules))))


cdef inline Ints mistaken_slots(const Rules* rules, const Target* target,
                                const Heard* heard) noexcept nogil:
    """Those whose holder is wrong about whether they are inverted."""
    cdef Ints mistaken = each(0)
    cdef Ints is_inverted
    cdef int slot
    for slot in range(target.hand.slots):
        is_inverted = any_in(slot_set(&target.stakes.seen.cards, slot), inverted_cards(rules))
        mistaken |= (seem_inverted(rules, heard.could[slot]) ^ is_inverted) & 1 << slot
    return mistaken


cdef inline Reals cost_of_mistakes(const Scene* scene, const Target* target, const Outlook* outlook,
                                   Ints mistaken, Ints chop) noexcept nogil:
    """A mistaken play throws its card away, and a mistaken discard booms."""
    cdef const Weights* weights = scene.weights
    cdef float boom = BOOM_BY_DISCARD if scene.view.booms > 1 else weights.last_boom
    cdef int unplayable = lanes_in(none_in(target.stakes.seen.cards, scene.board.playable))
    cdef Ints is_idle = is_zero(outlook.coming & ~mistaken | outlook.useless)
    cdef Reals by_chop = real_where(is_idle, each_real(boom), each_real(boom * weights.loss_later))
    return (worth_if(~is_zero(mistaken & outlook.coming), weights.misplay)
            + worth_if(~is_zero(mistaken & outlook.useless), 2 * weights.misplay)
            + only(contains(mistaken & unplayable, chop), by_chop))


cdef inline Ints add_plays(const Scene* scene, const Target* target, Ints coming, Ints playable,
                           Reals* worth) noexcept nogil:
    """Add the worth of the slots that they would play. Returns where one is good to play now."""
    cdef const Weights* weights = scene.weights
    cdef Cards taken = each_set(target.promised)
    cdef Ints has_a_play = each(0)
    cdef Ints is_played, is_wrong, is_duplicate, is_good, is_now
    cdef Cards card
    cdef Reals gain
    cdef int slot
    for slot in range(target.hand.slots):
        card = slot_set(&target.stakes.seen.cards, slot)
        is_played = contains(coming, each(1 << slot))
        is_now = contains(playable, each(1 << slot))
        is_wrong = none_in(card, coming_cards(&scene.board))
        is_duplicate = ~are_apart(card, taken)
        gain = real_where(
            has_a_play, each_real(weights.further_play), each_real(weights.first_play))
        gain = real_where(is_now, gain, each_real(weights.queued_play))
        gain += real_lane_of(target.stakes.of_play, slot)
        gain = real_where(is_duplicate, each_real(-weights.duplicate), gain)
        gain = real_where(is_wrong, each_real(-weights.misplay), gain)
        worth[0] += only(is_played, gain)
        is_good = is_played & ~is_wrong & ~is_duplicate
        has_a_play |= is_good & is_now
        taken = joined(taken.low | card.low & is_good, taken.high | card.high & is_good)
    return has_a_play


cdef inline Reals prospects_of(const Scene* scene, const Target* target,
                               Weighed* weighed) noexcept nogil:
    """Of the hand after each hint."""
    cdef const Rules* rules = scene.board.rules
    cdef const Weights* weights = scene.weights
    cdef Outlook* outlook = &weighed.outlook
    cdef Reals worth = worth_of_knowledge(scene, target, &weighed.heard, outlook)
    cdef Ints spare = ~weighed.heard.kept & ~outlook.useless
    cdef Ints chop = lowest_bits(spare)
    cdef Ints mistaken = each(0)
    if inverted_cards(rules):
        mistaken = mistaken_slots(rules, target, &weighed.heard)
        worth -= cost_of_mistakes(scene, target, outlook, mistaken, chop)
    cdef Ints has_a_play = add_plays(
        scene, target, outlook.coming & ~mistaken, outlook.playable, &worth)

    cdef Ints has_useless = ~is_zero(outlook.useless)
    cdef Reals chop_loss = at_slots(target.stakes.loss, chop)
    cdef Reals second_loss = at_slots(target.stakes.loss, lowest_bits(spare ^ chop))
    cdef Ints spends_last_token = weighed.hints.given & all_where(scene.tokens == 1)
    cdef Reals later = worth_if(spends_last_token, weights.loss_without_tokens)
    cdef Reals loss = chop_loss + (weights.loss_second + later) * second_loss
    loss = real_where(has_useless, (weights.loss_after_useless + later) * chop_loss, loss)
    cdef Reals after_a_play = only(~has_useless, (weights.loss_later + later) * chop_loss)
    worth -= real_where(has_a_play, after_a_play, loss)
    cdef Ints is_locked = contains(chop, each(1 << target.hand.slots))
    worth -= worth_if(is_locked & ~has_a_play & ~has_useless, weights.locked)
    return worth + worth_if(has_useless, weights.knows_useless)


cdef inline void weigh_hints(const Scene* scene, Target* target, Weighed* weighed) noexcept nogil:
    """The next seven of the target's hints."""
    cdef const Weights* weights = scene.weights
    weighed.ahead = target.ahead
    weighed.slots = target.hand.slots
    weighed.count = take_hints(scene.board.rules, target, &weighed.hints)
    hear(&scene.board, &target.context, target.hand, &weighed.hints, &weighed.heard)
    cdef Reals prospects = prospects_of(scene, target, weighed)
    cdef Ints is_true = is_zero(weighed.outlook.misread & weighed.heard.focus)
    cdef Reals gain = prospects - real_lane_of(prospects, NO_HINT)
    weighed.gain = real_where(is_true, gain, each_real(-weights.misread - weights.misplay))
    weighed.worth = real_where(
        is_true & real_less(each_real(0), gain), gain * target.share, weighed.gain)
