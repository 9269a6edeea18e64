"""`trader`: a Tower bot that trades and hints for what they do, and sends no coded signals.

It samples the cards that it cannot see, and asks how much nearer each trade brings the copies
of the two types. The samples are seeded by the view, so a view always gets the same move.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from airparade._core cimport View, WeighingBot
from airparade.engine.abi cimport AP_SAMPLED
from airparade.engine.bits cimport bit, has, lowest_index, pop_lowest, popcount, u32, u8
from airparade.engine.chances cimport heaviest
from airparade.engine.facts cimport rejections_left
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport (
    ACCEPT, MAX_ACTIONS, MAX_CARDS, MAX_TYPES, NO_CARD, OFFER, PASS, PUT_DOWN, REJECT, TOWER,
    Action, Rules,
)
from airparade.engine.sets cimport ActionMask, CardSet
from airparade.engine.team cimport CompiledPolicy
from airparade.engine.tower.belief cimport Hidden, draw_types, find_hidden
from airparade.engine.tower.position cimport Tower, seen_by, type_at, types_allowed
from airparade.engine.tower.reach cimport Whereabouts, distance, find_whereabouts, moved

from airparade.bots.tuned import tuned_weights

cdef dict TUNED = tuned_weights(__package__, "trader.json")


# In points. trader.json has the values, from `airparade tune`.
cdef struct Weights:
    float third_can_come
    float pair_can_go
    float two_can_meet
    float three_can_meet
    float least_to_offer
    float least_to_accept
    float seeing_a_card
    float trust
    float hints_a_pair
    float hints_a_match
    float hint_first
    float pair
    float pair_step
    float third_step
    float three_step
    float three_in_middle
    float hints_my_card
    float hints_a_trade
    float hints_a_miss
    float blind_offer
    float blind_answer
    float seeing_theirs
    float seeing_answer
    float freedom
    float same_type
    # Where rejections are limited
    float last_rejection       # the price of using it
    float forced_offer         # more for an offer that must be accepted
    float forced_seeing        # more for each card of it that its holder has not seen
    float forced_blind         # in place of blind_answer


cdef struct Mind:
    Weights weights
    int samples


cdef enum Limits:
    SAMPLES = 48
    SAMPLES_IN_ROLLOUTS = 6    # which cost a sixth, and score about 0.2 less
    REMEMBERED = 128       # gains of one card
    TWIN_STRIDE = 75       # above any card's number, and odd so that the pairs spread out
    FREEDOM_COUNTED = 5    # seats where a triple could form; in a long line more add nothing

cdef dict REASONS = {
    "pass": "I see no trade or hint that would help.",
    "offer": "This trade should bring matching cards closer together.",
    "reject": "Whatever I handed back, I would expect us to lose by it.",
    "accept": "Of the cards that I could hand back, this one should gain us the most.",
    "hint": "This hint tells them the most about what to keep and what to trade.",
}


cdef inline float fading(float each_step, int steps) noexcept nogil:
    cdef float share = 1
    each_step = min(max(each_step, 0), 1)
    while steps > 0:
        share *= each_step
        steps -= 1
    return share


cdef inline float promise(const Rules* rules, const Weights* weights, Whereabouts a, Whereabouts b,
                          Whereabouts c) noexcept nogil:
    """The points that a type's three copies have, and a share of those they could get."""
    cdef int ab = distance(rules, a, b)
    cdef int ac = distance(rules, a, c)
    cdef int bc = distance(rules, b, c)
    cdef int nearest = min(ab, ac, bc)
    cdef int farthest = max(ab, ac, bc)
    cdef u32 meeting = a.reach & b.reach & c.reach
    cdef u32 middle = ~0 if rules.ring else (1 << (rules.players - 1)) - 2
    if farthest == 0:
        return 4 + has(middle, a.seat)
    if nearest == 0:
        if not meeting:
            return weights.pair
        return weights.pair + fading(weights.third_step, farthest - 1) * (
            (weights.third_can_come if has(meeting, c.seat if bc == 0 else a.seat)
             else weights.pair_can_go)
            + weights.three_in_middle * (meeting & middle != 0))
    return ((weights.two_can_meet * fading(weights.pair_step, nearest - 1)
             if nearest < rules.players else 0)
            + (weights.three_can_meet * fading(weights.three_step, farthest - 2) if meeting else 0)
            + weights.freedom * min(popcount(meeting), <int>FREEDOM_COUNTED))


# The expected gain of each trade: by side, own slot and the neighbour's slot.
cdef struct Gains:
    float of[2][3][3]


# A card that may be traded. Its gain rests only on which two cards are its twins, and many samples
# agree on those.
cdef struct Journey:
    int card
    Whereabouts after
    uint16_t twins[REMEMBERED]     # both in one number; 0 in an empty entry
    float gains[REMEMBERED]


cdef struct Trades:
    Whereabouts cards[MAX_CARDS]
    bint is_open[2]
    Journey given[2][3]
    Journey taken[2][3]


cdef inline void plan_journey(const Rules* rules, const Tower* view, int place, int seat,
                              Journey* journey) noexcept nogil:
    journey.card = view.card_at[place]
    journey.after = moved(rules, view, journey.card, seat)
    memset(journey.twins, 0, sizeof(journey.twins))


cdef inline void plan_trades(const Rules* rules, const Tower* view, Trades* trades) noexcept nogil:
    cdef int seat = view.turn.player
    cdef int side, other, slot
    find_whereabouts(rules, view, trades.cards)
    for side in range(2):
        other = rules.neighbour[seat][side]
        trades.is_open[side] = has(view.up, 3 * other)
        if view.offered != NO_CARD and side == view.offer_side:    # an answer looks one way
            trades.is_open[side] = False
        if not trades.is_open[side]:
            continue
        for slot in range(3):
            plan_journey(rules, view, 3 * seat + slot, other, &trades.given[side][slot])
            plan_journey(rules, view, 3 * other + slot, seat, &trades.taken[side][slot])


cdef inline float gain_of(const Rules* rules, const Weights* weights, const Whereabouts* cards,
                          CardSet copies, Journey* journey) noexcept nogil:
    cdef CardSet twins = copies ^ bit(journey.card)
    cdef int one = pop_lowest(&twins)
    cdef int other = lowest_index(twins)
    cdef unsigned int both = one * TWIN_STRIDE + other
    cdef int entry = both % <unsigned int>REMEMBERED
    if journey.twins[entry] != both:
        journey.twins[entry] = both
        journey.gains[entry] = (
            promise(rules, weights, journey.after, cards[one], cards[other])
            - promise(rules, weights, cards[journey.card], cards[one], cards[other]))
    return journey.gains[entry]


cdef inline void find_gains(const Rules* rules, const Weights* weights, const u8* type_of,
                            Trades* trades, Gains* gains) noexcept nogil:
    cdef CardSet copies[MAX_TYPES]
    cdef float given[3]
    cdef float taken[3]
    cdef Journey* ours
    cdef Journey* theirs
    cdef int card, side, slot, their_slot
    memset(copies, 0, sizeof(copies))
    for card in range(rules.card_count):
        copies[type_of[card]] |= bit(card)
    for side in range(2):
        if not trades.is_open[side]:
            continue
        ours = trades.given[side]
        theirs = trades.taken[side]
        for slot in range(3):
            given[slot] = gain_of(
                rules, weights, trades.cards, copies[type_of[ours[slot].card]], &ours[slot])
            taken[slot] = gain_of(
                rules, weights, trades.cards, copies[type_of[theirs[slot].card]], &theirs[slot])
        for slot in range(3):
            for their_slot in range(3):
                gains.of[side][slot][their_slot] = given[slot] + taken[their_slot]
                if type_of[ours[slot].card] == type_of[theirs[their_slot].card]:
                    gains.of[side][slot][their_slot] = weights.same_type


cdef inline float plausibility(const Weights* weights, const Tower* view,
                               const Gains* gains) noexcept nogil:
    """An offer is likelier in a deal where it gains something."""
    cdef float total = 0
    cdef int slot
    if view.offered == NO_CARD:
        return 1
    for slot in range(3):
        total += gains.of[1 - view.offer_side][slot][view.offered % 3]
    return 1 + weights.trust * max(total, 0)


cdef void expect_gains(const Rules* rules, const Mind* mind, const Tower* view,
                       Gains* mean) noexcept nogil:
    cdef const Weights* weights = &mind.weights
    cdef Random rng = rng_new(rules.call.key(rules, view))
    cdef Trades trades
    cdef Hidden hidden
    cdef u8 sorted_copies[MAX_CARDS]
    cdef Gains gains
    cdef float weight
    cdef float total = 0
    cdef int _sample, at
    memset(mean, 0, sizeof(Gains))
    memset(&gains, 0, sizeof(Gains))
    if not find_hidden(rules, view, NULL, &hidden):
        return
    plan_trades(rules, view, &trades)
    memcpy(sorted_copies, hidden.copies, MAX_CARDS)
    for _sample in range(mind.samples):
        memcpy(hidden.copies, sorted_copies, MAX_CARDS)
        if draw_types(&hidden, &rng) != AP_SAMPLED:
            break
        find_gains(rules, weights, hidden.type_of, &trades, &gains)
        weight = plausibility(weights, view, &gains)
        total += weight
        for at in range(18):
            (<float*>mean)[at] += weight * (<float*>&gains)[at]
    for at in range(18):
        (<float*>mean)[at] /= max(total, 1)


cdef inline bint is_known(const Rules* rules, const Tower* view, int place) noexcept nogil:
    """Whether a card's holder knows its type."""
    cdef int card = view.card_at[place]
    return (has(seen_by(rules, view, place // 3), card)
            or popcount(types_allowed(rules, view, card)) == 1)


cdef float worth_of_offer(const Rules* rules, const Weights* weights, const Tower* view,
                          const Gains* gains, int side, int slot) noexcept nogil:
    """They will hand back the best card that they know, or else any that they don't."""
    cdef int other = rules.neighbour[view.turn.player][side]
    cdef float best = -100
    cdef float blind = 0
    cdef int theirs
    cdef int unknown = 0
    for theirs in range(3):
        if not has(view.fresh[1 - side], 3 * other + theirs):
            continue
        if is_known(rules, view, 3 * other + theirs):
            best = max(best, gains.of[side][slot][theirs])
        else:
            blind += gains.of[side][slot][theirs] + weights.seeing_theirs
            unknown += 1
    cdef bint is_forced = rejections_left(rules, view) == 0
    cdef float seeing = weights.seeing_a_card + weights.blind_offer * view.hints[other]
    if unknown:
        best = max(best, (weights.forced_blind if is_forced else weights.blind_answer)
                   * blind / unknown)
    if is_forced:
        best += weights.forced_offer
        seeing += weights.forced_seeing
    if is_known(rules, view, 3 * view.turn.player + slot):
        return best
    return best + seeing


cdef float worth_of_hint(const Rules* rules, const Weights* weights, const Tower* view,
                         const Gains* gains, int side, int kind) noexcept nogil:
    cdef int other = rules.neighbour[view.turn.player][side]
    cdef int place
    cdef int matches = 0
    cdef int news = 0
    cdef int unknown = 0
    cdef int elsewhere = 0
    for place in range(3 * rules.players):
        if place // 3 == other:
            unknown += not is_known(rules, view, place)
            matches += type_at(view, place) == kind
            news += type_at(view, place) == kind and not is_known(rules, view, place)
        else:
            elsewhere += type_at(view, place) == kind
    if not news:
        return weights.hints_a_miss
    cdef float trade = -2
    cdef int mine
    cdef int own = 0
    for mine in range(3):
        own |= type_at(view, 3 * view.turn.player + mine) == kind
        for place in range(3):
            if type_at(view, 3 * other + place) == kind:
                trade = max(trade, gains.of[side][mine][place])
    return (weights.hint_first + weights.hints_a_pair * (matches - 1)
            + weights.hints_a_match * (elsewhere > 0)
            + weights.seeing_a_card * unknown + weights.hints_a_trade * trade
            + weights.hints_my_card * own)


cdef void value_moves(const Rules* rules, const void* seen, const void* memory,
                      const void* parameters, double* values) noexcept nogil:
    cdef const Tower* view = <const Tower*>seen
    cdef const Mind* mind = <const Mind*>parameters
    cdef ActionMask legal = rules.call.legal_mask(rules, view)
    cdef int action
    cdef Gains gains
    expect_gains(rules, mind, view, &gains)
    while legal:
        action = pop_lowest(&legal)
        values[action] = worth_of(rules, &mind.weights, view, &gains, action)


cdef float worth_of(const Rules* rules, const Weights* weights, const Tower* view,
                    const Gains* gains, int action) noexcept nogil:
    cdef const Action* move = &rules.actions[action]
    cdef bint is_unknown
    if move.kind == PASS:
        return weights.least_to_offer
    if move.kind == PUT_DOWN:      # it gives up what trades may still bring
        return weights.least_to_offer - 1
    if move.kind == REJECT and rules.limits_rejections:
        return weights.least_to_accept - weights.last_rejection / rejections_left(rules, view)
    if move.kind == REJECT:
        return weights.least_to_accept
    if move.kind == OFFER:
        return worth_of_offer(rules, weights, view, gains, move.side, move.slot)
    if move.kind == ACCEPT:
        is_unknown = not is_known(rules, view, 3 * view.turn.player + move.slot)
        return (gains.of[1 - view.offer_side][move.slot][view.offered % 3]
                + weights.seeing_answer * is_unknown)
    return worth_of_hint(rules, weights, view, gains, move.side, move.value)


cdef int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                const void* parameters) noexcept nogil:
    cdef double values[MAX_ACTIONS]
    value_moves(rules, view, memory, parameters, values)
    return heaviest(values, rules.call.legal_mask(rules, view))


cdef class Trader(WeighingBot):
    """`trader`: a Tower bot that people can play beside.

    Its options are its `parameters`, and `temperature`.
    """

    cdef Mind mind

    def __cinit__(self):
        self.mind.weights = TUNED
        self.mind.samples = SAMPLES
        self.define("trader", TOWER, CompiledPolicy(decide, NULL, NULL, &self.mind, 0, False))
        self.tempered.value_moves = value_moves

    def __init__(self, temperature=0, **parameters):
        self.mind.weights = self.with_changes(parameters)
        self.set_temperature(temperature)

    @property
    def parameters(self):
        """Its weights by name, in points."""
        return self.mind.weights

    def for_rollouts(self):
        cdef Trader twin = Trader(self.temperature, **self.parameters)
        twin.mind.samples = SAMPLES_IN_ROLLOUTS
        return twin

    def explain(self, View view not None):
        """The move that it makes here, and one sentence that says why."""
        self.memory_for(view)
        action = decide(view.rules, view.pos, NULL, NULL, &self.mind)
        return action, REASONS[view.game.notation.actions[action].kind]
