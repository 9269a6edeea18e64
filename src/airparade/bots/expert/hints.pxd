# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from airparade.bots.expert.conventions cimport Context, Reading, Table, context_of, hear, surely_in
from airparade.bots.expert.weights cimport Weights
from airparade.native cimport (
    EMPTY_HINTS, MAX_SLOTS, CardSet, Parade, Rules, cards_after, cards_like, code_at, hint_rank,
    hint_suit, lowest_index, popcount, rank_of, ranks, slots_touched, suit_of, suits, switches,
)

# Choosing a hint: each is judged by what its target would then play, throw away and know.


cdef extern from *:
    """
    #define AP_SHARES_4(n) 1.f / (n), 1.f / (n + 1), 1.f / (n + 2), 1.f / (n + 3)
    #define AP_SHARES(n) AP_SHARES_4(n), AP_SHARES_4(n + 4), AP_SHARES_4(n + 8), AP_SHARES_4(n + 12)
    static const float ap_shares[] = {0, AP_SHARES(1), AP_SHARES(17), AP_SHARES(33), AP_SHARES(49)};
    """
    const float* ONE_OVER "ap_shares"


# What the mover sees besides the table.
cdef struct Sight:
    CardSet soon           # one step from playable
    CardSet held           # by a partner
    CardSet twinned        # twice by the partners, or by one and surely by the mover
    CardSet promised       # about to be played by another seat than the one in question
    float deck_share
    bint last_token


# A partner's card, and what it is worth that they play, keep or know it.
cdef struct Stake:
    CardSet card, knowing
    float of_play, of_knowing, of_keeping, loss


cdef struct Choice:
    int action
    bint is_safe       # a sure play, or the discard of a useless card
    float worth


cdef inline float odds(CardSet cards, CardSet wanted) noexcept nogil:
    return popcount(cards & wanted) * ONE_OVER[popcount(cards)]


cdef inline float loss_of(const Table* table, const Sight* sight, int code) noexcept nogil:
    cdef const Weights* weights = table.weights
    cdef CardSet card = cards_like(table.rules, code)
    cdef int above = ranks(table.rules) - rank_of(code)
    cdef float last = weights.last_copy + weights.last_copy_rank * above
    cdef float twin = (weights.twin + weights.twin_rank * above * (rank_of(code) > 1)
                       + weights.twin_playable * ((card & table.playable) != 0)
                       + weights.twin_soon * ((card & sight.soon) != 0)
                       + weights.twin_early * sight.deck_share)
    return (last * ((card & table.last_copies) != 0)
            + twin * ((card & table.needed & ~table.last_copies & ~sight.twinned) != 0))


cdef inline void find_stakes(const Table* table, const Sight* sight, const Parade* view, int seat,
                             int slots, Stake* stakes) noexcept nogil:
    cdef const Weights* weights = table.weights
    cdef Stake* stake
    cdef int slot, code
    cdef CardSet card
    for slot in range(slots):
        stake = &stakes[slot]
        code = code_at(view, seat, slot)
        card = stake.card = cards_like(table.rules, code)
        stake.loss = loss_of(table, sight, code)
        stake.of_play = (weights.low_rank * (3 - rank_of(code)) + weights.opens_next
                         * ((cards_after(table.rules, code) & sight.held) != 0))
        stake.of_keeping = weights.touches_last_copy * ((card & table.last_copies) != 0)
        if not card & table.needed or card & sight.promised:
            stake.knowing = ~table.needed
            stake.of_knowing = weights.suspects_useless
            stake.of_keeping = -weights.touches_useless
        elif card & table.playable:
            stake.knowing = table.playable
            stake.of_knowing = weights.knows_playable
        else:
            stake.knowing = card
            stake.of_knowing = (weights.knows_soon if card & sight.soon else weights.knows_needed)
            stake.of_knowing += weights.knows_last_copy * ((card & table.last_copies) != 0)
            stake.of_keeping -= weights.touches_far * (not card & (sight.soon | table.last_copies))
    stakes[slots].loss = stakes[slots + 1].loss = 0


cdef inline float prospect_of(const Table* table, const Sight* sight, const Reading* hand,
                              const Stake* stakes, bint spent) noexcept nogil:
    cdef const Weights* weights = table.weights
    cdef CardSet cards, card
    cdef CardSet taken = sight.promised
    cdef int slot
    cdef int coming = 0
    cdef int useless = 0
    cdef int misread = 0
    cdef bint plays = False
    cdef float worth = 0
    for slot in range(hand.slots):
        cards = hand.could[slot]
        coming |= surely_in(cards, table.next | table.claimed) << slot
        useless |= surely_in(cards, ~table.needed) << slot
        misread += not cards & stakes[slot].card
        worth += (stakes[slot].of_knowing * odds(cards, stakes[slot].knowing)
                  + stakes[slot].of_keeping * ((hand.kept & ~useless) >> slot & 1))
    worth -= weights.misread * misread
    while coming:
        slot = lowest_index(coming)
        coming = coming & (coming - 1)
        card = stakes[slot].card
        if not card & (table.next | table.claimed):
            worth -= weights.misplay
        elif card & taken:
            worth -= weights.duplicate
        elif surely_in(hand.could[slot], table.playable):
            worth += stakes[slot].of_play + (weights.further_play if plays else weights.first_play)
            plays = True
            taken = taken | card
        else:
            worth += stakes[slot].of_play + weights.queued_play
            taken |= card
    cdef int spare = ~hand.kept & ~useless
    cdef int chop = lowest_index(spare)
    cdef int second = lowest_index(spare & (spare - 1))
    cdef float later = weights.loss_without_tokens * spent
    if plays:
        worth -= (weights.loss_later + later) * stakes[chop].loss * (useless == 0)
    elif useless:
        worth -= (weights.loss_after_useless + later) * stakes[chop].loss
    else:
        worth -= stakes[chop].loss + (weights.loss_second + later) * stakes[second].loss
        worth -= weights.locked * (chop == hand.slots)
    return worth + weights.knows_useless * (useless != 0)


cdef inline void weigh_hints(const Table* table, const Sight* sight, const Parade* view, int seat,
                             int ahead, const Reading* hand, float share,
                             Choice* best) noexcept nogil:
    cdef const Rules* rules = table.rules
    cdef Stake stakes[MAX_SLOTS + 2]
    cdef Context context = context_of(table, hand)
    cdef Reading heard
    cdef int index, slot, hint, code
    cdef int values = 0
    find_stakes(table, sight, view, seat, hand.slots, stakes)
    cdef float worth
    cdef float before = prospect_of(table, sight, hand, stakes, False)
    for slot in range(hand.slots):
        code = code_at(view, seat, slot)
        values |= 1 << suit_of(code) | 1 << (suits(rules) + rank_of(code) - 1)
    if switches(rules) & EMPTY_HINTS:
        values = (1 << (suits(rules) + ranks(rules))) - 1
    while values:
        index = lowest_index(values)
        values = values & (values - 1)
        hint = (hint_suit(rules, ahead, index) if index < suits(rules)
                else hint_rank(rules, ahead, index - suits(rules)))
        heard = hand[0]
        slot = hear(table, &context, hint, slots_touched(rules, view, seat, hint), &heard)
        if slot >= 0 and not heard.could[slot] & stakes[slot].card:
            worth = -table.weights.misread - table.weights.misplay
        else:
            worth = prospect_of(table, sight, &heard, stakes, sight.last_token) - before
            worth *= share if worth > 0 else 1
        if worth > best.worth:
            best.action = hint
            best.worth = worth
