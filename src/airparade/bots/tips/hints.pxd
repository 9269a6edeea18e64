# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Choosing a hint: each is judged by what its target would then play, keep and know.

from airparade.bots.common cimport OUT_OF_THE_QUESTION, Choice, Notes, seems_inverted, surely_in
from airparade.bots.tips.conventions cimport NO_FOCUS, believed, focus_for
from airparade.bots.tips.quads cimport (
    Floats, Ints, as_floats, as_ints, differ, four, least, masked, one_over,
)
from airparade.bots.tips.scene cimport (
    INFORMS, NEVER, PROTECTS, RISK_STEPS, SHOWS_A_PLAY, SLOT_BITS, HandBelief, Scene, belief,
    is_useless_in_order, read_hand, slot_in_order,
)
from airparade.bots.tips.weights cimport RISK_NAMED, RISK_NEEDED, RISK_NEWER, Weights
from airparade.native cimport (
    EMPTY_HINTS, HINT_RANK, HINT_SUIT, MAX_PARADE_SEATS, MAX_SLOTS, CardSet, Parade, Rules, all_if,
    barred_kind, cards_after, cards_like, cards_touched, hint_rank, hint_suit, inverted_cards,
    lowest_index, player, popcount, rank_hints, rank_of, ranks, seat_after, slots_named,
    slots_touched, suit_hints, switches, turns_left,
)


# A partner's card, what its discard would cost, and the worth of their knowing more about it.
cdef struct Stake:
    CardSet card
    float loss, of_odds, of_name


cdef enum Sizes:
    COLUMNS = 12       # a hand as it is, and after each of its hints


# How many of the cards that a slot may be are of each kind, after each hint.
cdef struct Counts:
    int cards[COLUMNS]
    int playable[COLUMNS]
    int true_card[COLUMNS]
    int last_copies[COLUMNS]
    int needed[COLUMNS]


# A hand's hints side by side, so that four are weighed in one instruction.
cdef struct HintOutcomes:
    int count
    int action[COLUMNS]
    CardSet hinted[COLUMNS]
    int touched[COLUMNS]
    int focus[COLUMNS]
    int sure[COLUMNS]          # the slots that the holder would then play
    int discard[COLUMNS]
    float knowledge[COLUMNS]


cdef struct Prospect:
    float plays, losses, knowledge


cdef inline float play_worth(const Scene* scene, int code, bint first) noexcept nogil:
    cdef const Weights* weights = scene.weights
    return ((1 if first else weights.further_play) + weights.low_rank * (3 - rank_of(code))
            + weights.opens_next * ((cards_after(scene.board.rules, code) & scene.in_sight) != 0))


cdef inline float loss_of(const Scene* scene, int code) noexcept nogil:
    cdef const Weights* weights = scene.weights
    cdef CardSet card = cards_like(scene.board.rules, code)
    if card & scene.board.last_copies:
        return (weights.loses_last_copy
                + weights.loses_each_rank * (ranks(scene.board.rules) - rank_of(code)))
    if card & scene.board.playable & ~scene.promised:
        return weights.loses_playable
    return weights.loses_needed if card & scene.board.needed else 0


cdef inline void find_stakes(const Scene* scene, const HandBelief* hand,
                             Stake* stakes) noexcept nogil:
    cdef const Weights* weights = scene.weights
    cdef int slot
    cdef CardSet card
    stakes[0].loss = 0     # read even for an empty hand
    stakes[0].card = 0
    for slot in range(hand.slots):
        card = stakes[slot].card = cards_like(scene.board.rules, hand.codes[slot])
        stakes[slot].loss = loss_of(scene, hand.codes[slot])
        stakes[slot].of_odds = weights.playable_odds * (
            (card & scene.board.playable & ~scene.promised) != 0)
        stakes[slot].of_name = (weights.narrowed * ((card & scene.board.needed) != 0)
                                + weights.narrowed_soon * ((card & scene.soon) != 0))


cdef inline void count_kinds(const Scene* scene, CardSet cards, CardSet card, Counts* counts,
                             int column) noexcept nogil:
    counts.cards[column] = popcount(cards)
    counts.true_card[column] = popcount(cards & card)
    counts.playable[column] = popcount(cards & scene.board.playable)
    counts.last_copies[column] = popcount(cards & scene.board.last_copies)
    counts.needed[column] = popcount(cards & scene.board.needed)


cdef inline void hear(const Scene* scene, const HandBelief* hand, int slot, CardSet card,
                      const HintOutcomes* outcomes, Counts* counts) noexcept nogil:
    """What the holder would take one card for, after each hint."""
    cdef CardSet fits
    cdef int column
    if not hand.asked[slot]:
        for column in range(outcomes.count):
            fits = outcomes.hinted[column] ^ all_if(not outcomes.hinted[column] & card)
            count_kinds(scene, hand.fits[slot] & fits, card, counts, column)
        return
    for column in range(outcomes.count):
        fits = outcomes.hinted[column] ^ all_if(not outcomes.hinted[column] & card)
        count_kinds(scene, believed(hand.fits[slot] & fits, hand.asked[slot], scene.board.playable),
                    card, counts, column)


cdef inline void weigh_slot(const Counts* counts, Stake stake, int slot, int named,
                            HintOutcomes* outcomes) noexcept nogil:
    """Add one card to what the holder would play, throw away and know."""
    cdef Floats share, risk
    cdef Ints unsure, order
    cdef int four_at, at
    cdef int member = 1 << slot
    cdef int never = NEVER
    cdef int slot_bits = SLOT_BITS
    cdef float newer = RISK_NEWER * slot
    cdef float steps = <int>RISK_STEPS
    for four_at in range((outcomes.count + 3) >> 2):
        at = 4 * four_at
        share = one_over(four(counts.cards + at)[0])
        unsure = differ(four(counts.playable + at)[0], four(counts.cards + at)[0])
        four(outcomes.sure + at)[0] |= ~unsure & member
        (<Floats*>(outcomes.knowledge + at))[0] += masked(
            unsure, stake.of_odds * (as_floats(four(counts.playable + at)[0]) * share)
            + stake.of_name * (as_floats(four(counts.true_card + at)[0]) * share))
        # This is discard_order, for four at once.
        risk = (as_floats(four(counts.last_copies + at)[0]) * share
                + RISK_NEEDED * (as_floats(four(counts.needed + at)[0]) * share)
                + RISK_NAMED * as_floats((four(outcomes.touched + at)[0] | named) >> slot & 1)
                + newer)
        order = ((as_ints(risk * steps) + 1) << slot_bits) & differ(four(counts.needed + at)[0], 0)
        four(outcomes.discard + at)[0] = least(
            four(outcomes.discard + at)[0], (order + slot) | (~unsure & never))


cdef inline void weigh_hand(const Scene* scene, const HandBelief* hand, const Stake* stakes,
                            HintOutcomes* outcomes) noexcept nogil:
    cdef Counts counts[MAX_SLOTS]
    cdef CardSet fits
    cdef int slot, column
    for slot in range(hand.slots):
        for column in range(outcomes.count, (outcomes.count + 3) & ~3):
            count_kinds(scene, 0, 0, &counts[slot], column)
        hear(scene, hand, slot, stakes[slot].card, outcomes, &counts[slot])
    for column in range(1, outcomes.count):
        slot = outcomes.focus[column]
        if slot != NO_FOCUS:
            fits = outcomes.hinted[column] ^ all_if(not outcomes.touched[column] >> slot & 1)
            count_kinds(scene, believed(hand.fits[slot] & fits, scene.board.playable,
                                        scene.board.playable),
                        stakes[slot].card, &counts[slot], column)
    for column in range(<int>COLUMNS):
        outcomes.sure[column] = 0
        outcomes.discard[column] = NEVER
        outcomes.knowledge[column] = 0
    for slot in range(hand.slots):
        weigh_slot(&counts[slot], stakes[slot], slot, hand.named, outcomes)


cdef inline bint would_backfire(const Scene* scene, const HandBelief* hand, int slot, CardSet card,
                                const HintOutcomes* outcomes, int column) noexcept nogil:
    """Whether, after a hint, the holder would be wrong about whether a card is inverted."""
    cdef const Rules* rules = scene.board.rules
    if not inverted_cards(rules) or not hand.slots:
        return False
    cdef CardSet fits = outcomes.hinted[column] ^ all_if(not outcomes.hinted[column] & card)
    cdef CardSet asked = hand.asked[slot]
    if column and outcomes.focus[column] == slot:
        asked = scene.board.playable
    fits = believed(hand.fits[slot] & fits, asked, scene.board.playable)
    return seems_inverted(rules, fits) != seems_inverted(rules, card)


cdef inline Prospect prospect_of(const Scene* scene, const HandBelief* hand, const Stake* stakes,
                                 const HintOutcomes* outcomes, int column) noexcept nogil:
    """What the holder would play or throw away next, and how much they know besides."""
    cdef const Weights* weights = scene.weights
    cdef Prospect prospect = Prospect(0, 0, outcomes.knowledge[column])
    cdef CardSet card
    cdef CardSet taken = scene.promised
    cdef int slot
    cdef int sure = outcomes.sure[column]
    cdef int discard = outcomes.discard[column]
    while sure:
        slot = lowest_index(sure)
        sure = sure & (sure - 1)
        card = stakes[slot].card
        if not card & scene.board.playable:
            prospect.plays -= weights.misleading
        elif would_backfire(scene, hand, slot, card, outcomes, column):
            prospect.plays -= stakes[slot].loss
        elif card & taken:
            prospect.plays -= weights.duplicate
        else:
            prospect.plays += play_worth(scene, hand.codes[slot], taken == scene.promised)
            taken |= card
    prospect.knowledge += weights.knows_useless * is_useless_in_order(discard)
    slot = slot_in_order(discard)
    cdef float loss = stakes[slot].loss
    if would_backfire(scene, hand, slot, stakes[slot].card, outcomes, column):
        loss = 0 if stakes[slot].card & scene.board.playable else loss + weights.misleading
    prospect.losses = loss * (taken == scene.promised)
    return prospect


cdef inline float best_case(const Scene* scene, const HandBelief* hand,
                            const Stake* stakes) noexcept nogil:
    """What the hand would be worth if its holder knew it all. No hint can do better."""
    cdef float worth = scene.weights.knows_useless
    cdef int slot
    for slot in range(hand.slots):
        if stakes[slot].card & scene.board.playable & ~scene.promised:
            worth += play_worth(scene, hand.codes[slot], True)
        else:
            worth += stakes[slot].of_name
    return worth


cdef inline bint settles_a_card(const Scene* scene, const HandBelief* hand,
                                CardSet hinted) noexcept nogil:
    """Whether an empty hint shows some card to be playable or useless."""
    cdef int slot
    cdef int settles = 0
    cdef CardSet fits
    for slot in range(hand.slots):
        fits = hand.fits[slot] & ~hinted
        settles |= (fits != hand.fits[slot]) & (
            surely_in(fits, scene.board.playable) | surely_in(fits, ~scene.board.needed))
    return settles


cdef inline void list_hints(const Scene* scene, const Parade* view, int seats,
                            const HandBelief* hand, HintOutcomes* outcomes) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef int target = seat_after(rules, player(rules, view), seats)
    cdef int kind, first, count, number, touched, told_before, column
    for column in range(<int>COLUMNS):
        outcomes.touched[column] = 0
    column = 1
    outcomes.hinted[0] = 0
    for kind in range(HINT_SUIT, HINT_RANK + 1):
        first = hint_suit(rules, seats, 0) if kind == HINT_SUIT else hint_rank(rules, seats, 0)
        count = suit_hints(rules) if kind == HINT_SUIT else rank_hints(rules)
        told_before = slots_named(view, target, kind)
        if kind == barred_kind(rules, view):
            continue
        for number in range(first, first + count):
            touched = outcomes.touched[column] = slots_touched(rules, view, target, number)
            outcomes.action[column] = number
            outcomes.hinted[column] = cards_touched(rules, number)
            outcomes.focus[column] = focus_for(rules, view, target, number, told_before, touched)
            if switches(rules) & EMPTY_HINTS and not touched:
                touched = settles_a_card(scene, hand, outcomes.hinted[column])
            column += (touched != 0) | (outcomes.hinted[column] == 0)
    outcomes.count = column


cdef inline void weigh_hints(const Scene* scene, const Parade* view, int seats,
                             const HandBelief* hand, float handicap, Choice* best,
                             double* worths) noexcept nogil:
    """Improve on `best`. Unless it is NULL, worths[action] gets the worth of each useful hint."""
    cdef const Weights* weights = scene.weights
    cdef Stake stakes[MAX_SLOTS]
    cdef HintOutcomes outcomes
    cdef float worth
    cdef float urgency = 1
    cdef float gain = 1
    cdef int slot, column, touched
    cdef int needed_slots = 0
    find_stakes(scene, hand, stakes)
    for _between in range(1, seats):
        urgency *= weights.later_seat
        gain *= weights.later_gain
    cdef float most = best_case(scene, hand, stakes)
    cdef float greatest_loss = 0
    for slot in range(hand.slots):
        greatest_loss = max(greatest_loss, stakes[slot].loss)
    if inverted_cards(scene.board.rules):
        greatest_loss += weights.misleading
    if not worths and handicap == 0 and most + urgency * greatest_loss <= best.worth:
        return
    list_hints(scene, view, seats, hand, &outcomes)
    weigh_hand(scene, hand, stakes, &outcomes)
    cdef Prospect after
    cdef Prospect before = prospect_of(scene, hand, stakes, &outcomes, 0)
    most = most + urgency * before.losses - before.knowledge - before.plays
    if not worths and most <= best.worth:
        return
    for slot in range(hand.slots):
        needed_slots |= ((belief(scene, hand, slot) & scene.board.needed) != 0) << slot
    for column in range(1, outcomes.count):
        touched = outcomes.touched[column]
        worth = -weights.misleading / 2 if (touched != 0) & (touched & needed_slots == 0) else 0
        after = prospect_of(scene, hand, stakes, &outcomes, column)
        worth += (gain * (after.plays - before.plays) + urgency * (before.losses - after.losses)
                  + after.knowledge - before.knowledge - handicap)
        if worths:
            worths[outcomes.action[column]] = worth
        if worth > best.worth:
            best.action = outcomes.action[column]
            best.worth = worth
            best.reason = (SHOWS_A_PLAY if after.plays > before.plays
                           else PROTECTS if after.losses < before.losses else INFORMS)


cdef inline Choice best_hint(Scene* scene, const Parade* view, const Notes* notes, bint forced,
                             float price, double* worths) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef HandBelief hands[MAX_PARADE_SEATS]
    cdef bint has_play[MAX_PARADE_SEATS]
    cdef Choice best = Choice(-1, INFORMS, OUT_OF_THE_QUESTION if forced else price)
    cdef CardSet promised[MAX_PARADE_SEATS]
    cdef CardSet card
    cdef CardSet all_promised = 0
    cdef int seats, slot
    for seats in range(1, rules.players):
        read_hand(scene, view, notes, seat_after(rules, player(rules, view), seats),
                  &hands[seats])
        has_play[seats] = False
        promised[seats] = 0
        for slot in range(hands[seats].slots):
            card = cards_like(rules, hands[seats].codes[slot])
            scene.in_sight |= card
            if surely_in(belief(scene, &hands[seats], slot), scene.board.playable):
                has_play[seats] = True
                promised[seats] |= card
        all_promised |= promised[seats]
    for seats in range(1, rules.players):
        scene.promised = all_promised & ~promised[seats]
        if not has_play[seats] and seats < turns_left(rules, view):
            weigh_hints(scene, view, seats, &hands[seats], 0, &best, worths)
        elif forced:
            weigh_hints(scene, view, seats, &hands[seats], scene.weights.misleading / 2, &best,
                        worths)
    return best
