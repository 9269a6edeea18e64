# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# Choosing a hint: each is judged by what its target would then play, keep and know.

from airparade.bots.slots cimport Notes
from airparade.bots.tips.outlook cimport (
    INFORMS, NEVER, PROTECTS, SHOWS_A_PLAY, Choice, Outlook, Scene, belief, find_outlook,
)
from airparade.bots.tips.quads cimport (
    Floats, Ints, as_floats, as_ints, differ, four, least, masked, one_over,
)
from airparade.bots.tips.reading cimport NO_FOCUS, believed, focus_for, surely_in
from airparade.bots.tips.weights cimport RISK_NAMED, RISK_NEEDED, RISK_NEWER, Weights
from airparade.native cimport (
    EMPTY_HINTS, HINT_RANK, HINT_SUIT, MAX_SLOTS, CardSet, Parade, Rules, all_if,
    barred_kind, cards_after, cards_like, cards_touched, hint_rank, hint_suit, lowest_index, player,
    popcount, rank_hints, rank_of, ranks, seat_after, slots_named, slots_touched, suit_hints,
    switches, turns_left,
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
cdef struct Hearings:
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
            + weights.opens_next * ((cards_after(scene.rules, code) & scene.in_sight) != 0))


cdef inline float loss_of(const Scene* scene, int code) noexcept nogil:
    cdef const Weights* weights = scene.weights
    cdef CardSet card = cards_like(scene.rules, code)
    if card & scene.last_copies:
        return (weights.loses_last_copy
                + weights.loses_each_rank * (ranks(scene.rules) - rank_of(code)))
    if card & scene.playable & ~scene.promised:
        return weights.loses_playable
    return weights.loses_needed if card & scene.needed else 0


cdef inline void find_stakes(const Scene* scene, const Outlook* outlook,
                             Stake* stakes) noexcept nogil:
    cdef const Weights* weights = scene.weights
    cdef int slot
    cdef CardSet card
    stakes[0].loss = 0     # read even for an empty hand
    for slot in range(outlook.slots):
        card = stakes[slot].card = cards_like(scene.rules, outlook.codes[slot])
        stakes[slot].loss = loss_of(scene, outlook.codes[slot])
        stakes[slot].of_odds = weights.playable_odds * (
            (card & scene.playable & ~scene.promised) != 0)
        stakes[slot].of_name = (weights.narrowed * ((card & scene.needed) != 0)
                                + weights.narrowed_soon * ((card & scene.soon) != 0))


cdef inline void count_kinds(const Scene* scene, CardSet cards, CardSet card, Counts* counts,
                             int column) noexcept nogil:
    counts.cards[column] = popcount(cards)
    counts.true_card[column] = popcount(cards & card)
    counts.playable[column] = popcount(cards & scene.playable)
    counts.last_copies[column] = popcount(cards & scene.last_copies)
    counts.needed[column] = popcount(cards & scene.needed)


cdef inline void hear(const Scene* scene, const Outlook* outlook, int slot, CardSet card,
                      const Hearings* hearings, Counts* counts) noexcept nogil:
    """What the holder would take one card for, after each hint."""
    cdef CardSet fits
    cdef int column
    if not outlook.asked[slot]:
        for column in range(hearings.count):
            fits = hearings.hinted[column] ^ all_if(not hearings.hinted[column] & card)
            count_kinds(scene, outlook.fits[slot] & fits, card, counts, column)
        return
    for column in range(hearings.count):
        fits = hearings.hinted[column] ^ all_if(not hearings.hinted[column] & card)
        count_kinds(scene, believed(outlook.fits[slot] & fits, outlook.asked[slot], scene.playable),
                    card, counts, column)


cdef inline void weigh_slot(const Counts* counts, Stake stake, int slot, int named,
                            Hearings* hearings) noexcept nogil:
    """Add one card to what the holder would play, throw away and know."""
    cdef Floats share, risk
    cdef Ints unsure, order
    cdef int four_at, at
    cdef int member = 1 << slot
    cdef int never = NEVER
    cdef float newer = RISK_NEWER * slot
    cdef float steps = 1024
    for four_at in range((hearings.count + 3) >> 2):
        at = 4 * four_at
        share = one_over(four(counts.cards + at)[0])
        unsure = differ(four(counts.playable + at)[0], four(counts.cards + at)[0])
        four(hearings.sure + at)[0] |= ~unsure & member
        (<Floats*>(hearings.knowledge + at))[0] += masked(
            unsure, stake.of_odds * (as_floats(four(counts.playable + at)[0]) * share)
            + stake.of_name * (as_floats(four(counts.true_card + at)[0]) * share))
        # This is discard_order, for four at once.
        risk = (as_floats(four(counts.last_copies + at)[0]) * share
                + RISK_NEEDED * (as_floats(four(counts.needed + at)[0]) * share)
                + RISK_NAMED * as_floats((four(hearings.touched + at)[0] | named) >> slot & 1)
                + newer)
        order = ((as_ints(risk * steps) << 3) + 8) & differ(four(counts.needed + at)[0], 0)
        four(hearings.discard + at)[0] = least(
            four(hearings.discard + at)[0], (order + slot) | (~unsure & never))


cdef inline void weigh_hand(const Scene* scene, const Outlook* outlook, const Stake* stakes,
                            Hearings* hearings) noexcept nogil:
    cdef Counts counts[MAX_SLOTS]
    cdef CardSet fits
    cdef int slot, column
    for slot in range(outlook.slots):
        for column in range(hearings.count, (hearings.count + 3) & ~3):
            count_kinds(scene, 0, 0, &counts[slot], column)
        hear(scene, outlook, slot, stakes[slot].card, hearings, &counts[slot])
    for column in range(1, hearings.count):
        slot = hearings.focus[column]
        if slot != NO_FOCUS:
            fits = hearings.hinted[column] ^ all_if(not hearings.touched[column] >> slot & 1)
            count_kinds(scene, believed(outlook.fits[slot] & fits, scene.playable, scene.playable),
                        stakes[slot].card, &counts[slot], column)
    for column in range(COLUMNS):
        hearings.sure[column] = 0
        hearings.discard[column] = NEVER
        hearings.knowledge[column] = 0
    for slot in range(outlook.slots):
        weigh_slot(&counts[slot], stakes[slot], slot, outlook.named, hearings)


cdef inline Prospect prospect_of(const Scene* scene, const Outlook* outlook, const Stake* stakes,
                                 const Hearings* hearings, int column) noexcept nogil:
    """What the holder would play or throw away next, and how much they know besides."""
    cdef const Weights* weights = scene.weights
    cdef Prospect prospect = Prospect(0, 0, hearings.knowledge[column])
    cdef CardSet card
    cdef CardSet taken = scene.promised
    cdef int slot
    cdef int sure = hearings.sure[column]
    cdef int discard = hearings.discard[column]
    while sure:
        slot = lowest_index(sure)
        sure = sure & (sure - 1)
        card = stakes[slot].card
        if not card & scene.playable:
            prospect.plays -= weights.misleading
        elif card & taken:
            prospect.plays -= weights.duplicate
        else:
            prospect.plays += play_worth(scene, outlook.codes[slot], taken == scene.promised)
            taken |= card
    prospect.knowledge += weights.knows_useless * (discard < 8)
    prospect.losses = stakes[discard & 7].loss * (taken == scene.promised)
    return prospect


cdef inline float best_case(const Scene* scene, const Outlook* outlook,
                            const Stake* stakes) noexcept nogil:
    """What the hand would be worth if its holder knew it all. No hint can do better."""
    cdef float worth = scene.weights.knows_useless
    cdef int slot
    for slot in range(outlook.slots):
        if stakes[slot].card & scene.playable & ~scene.promised:
            worth += play_worth(scene, outlook.codes[slot], True)
        else:
            worth += stakes[slot].of_name
    return worth


cdef inline bint settles_a_card(const Scene* scene, const Outlook* outlook,
                                CardSet hinted) noexcept nogil:
    """Whether an empty hint shows some card to be playable or useless."""
    cdef int slot
    cdef int settles = 0
    cdef CardSet fits
    for slot in range(outlook.slots):
        fits = outlook.fits[slot] & ~hinted
        settles |= (fits != outlook.fits[slot]) & (
            surely_in(fits, scene.playable) | surely_in(fits, ~scene.needed))
    return settles


cdef inline void list_hints(const Scene* scene, const Parade* view, int seats,
                            const Outlook* outlook, Hearings* hearings) noexcept nogil:
    cdef const Rules* rules = scene.rules
    cdef int target = seat_after(rules, player(rules, view), seats)
    cdef int kind, first, count, number, touched, told_before, column
    for column in range(COLUMNS):
        hearings.touched[column] = 0
    column = 1
    hearings.hinted[0] = 0
    for kind in range(HINT_SUIT, HINT_RANK + 1):
        first = hint_suit(rules, seats, 0) if kind == HINT_SUIT else hint_rank(rules, seats, 0)
        count = suit_hints(rules) if kind == HINT_SUIT else rank_hints(rules)
        told_before = slots_named(view, target, kind)
        for number in range(first, first + count * (kind != barred_kind(rules, view))):
            touched = hearings.touched[column] = slots_touched(rules, view, target, number)
            hearings.action[column] = number
            hearings.hinted[column] = cards_touched(rules, number)
            hearings.focus[column] = focus_for(rules, view, target, number, told_before, touched)
            if switches(rules) & EMPTY_HINTS and not touched:
                touched = settles_a_card(scene, outlook, hearings.hinted[column])
            column += (touched != 0) | (hearings.hinted[column] == 0)
    hearings.count = column


cdef inline void weigh_hints(const Scene* scene, const Parade* view, int seats,
                             const Outlook* outlook, float handicap, Choice* best) noexcept nogil:
    cdef const Weights* weights = scene.weights
    cdef Stake stakes[MAX_SLOTS]
    cdef Hearings hearings
    cdef float worth
    cdef float urgency = 1
    cdef float gain = 1
    cdef int slot, column, touched
    cdef int needed_slots = 0
    find_stakes(scene, outlook, stakes)
    for _between in range(1, seats):
        urgency *= weights.later_seat
        gain *= weights.later_gain
    cdef float most = best_case(scene, outlook, stakes)
    cdef float greatest_loss = 0
    for slot in range(outlook.slots):
        greatest_loss = max(greatest_loss, stakes[slot].loss)
    if handicap == 0 and most + urgency * greatest_loss <= best.worth:
        return
    list_hints(scene, view, seats, outlook, &hearings)
    weigh_hand(scene, outlook, stakes, &hearings)
    cdef Prospect after
    cdef Prospect before = prospect_of(scene, outlook, stakes, &hearings, 0)
    if most + urgency * before.losses - before.knowledge - before.plays <= best.worth:
        return
    for slot in range(outlook.slots):
        needed_slots |= ((belief(scene, outlook, slot) & scene.needed) != 0) << slot
    for column in range(1, hearings.count):
        touched = hearings.touched[column]
        worth = -weights.misleading / 2 if (touched != 0) & (touched & needed_slots == 0) else 0
        after = prospect_of(scene, outlook, stakes, &hearings, column)
        worth += (gain * (after.plays - before.plays) + urgency * (before.losses - after.losses)
                  + after.knowledge - before.knowledge - handicap)
        if worth > best.worth:
            best.action = hearings.action[column]
            best.worth = worth
            best.reason = (SHOWS_A_PLAY if after.plays > before.plays
                           else PROTECTS if after.losses < before.losses else INFORMS)


cdef inline Choice best_hint(Scene* scene, const Parade* view, const Notes* notes, bint forced,
                             float price) noexcept nogil:
    cdef const Rules* rules = scene.rules
    cdef Outlook outlooks[6]
    cdef bint has_play[6]
    cdef Choice best = Choice(-1, INFORMS, -1000 if forced else price)
    cdef CardSet promised[6]
    cdef CardSet card
    cdef CardSet all_promised = 0
    cdef int seats, slot
    for seats in range(1, rules.players):
        find_outlook(scene, view, notes, seat_after(rules, player(rules, view), seats),
                     &outlooks[seats])
        has_play[seats] = False
        promised[seats] = 0
        for slot in range(outlooks[seats].slots):
            card = cards_like(rules, outlooks[seats].codes[slot])
            scene.in_sight |= card
            if surely_in(belief(scene, &outlooks[seats], slot), scene.playable):
                has_play[seats] = True
                promised[seats] |= card
        all_promised |= promised[seats]
    for seats in range(1, rules.players):
        scene.promised = all_promised & ~promised[seats]
        if not has_play[seats] and seats < turns_left(rules, view):
            weigh_hints(scene, view, seats, &outlooks[seats], 0, &best)
        elif forced:
            weigh_hints(scene, view, seats, &outlooks[seats], scene.weights.misleading / 2, &best)
    return best
