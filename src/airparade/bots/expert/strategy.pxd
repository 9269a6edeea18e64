# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# `expert`: choosing a move. Every kind of move gets a worth in points, and the best is made.

from airparade.bots.common cimport (
    OUT_OF_THE_QUESTION, Board, Choice, boom_is_free, is_last_round, odds, surely_in,
)
from airparade.bots.expert.conventions cimport (
    Agreed, HandBelief, as_believed, chop_of, may_raise_alarm, slots_in,
)
from airparade.bots.expert.hints cimport Target, Weighed, aim_at, weigh_hints
from airparade.bots.expert.scene cimport (
    Scene, SeenCards, expected_losses, look_around, losses_of, own_losses, promised_by_others,
    see_hand,
)
from airparade.bots.expert.weights cimport Weights
from airparade.engine.bits cimport has, pop_lowest, u64
from airparade.engine.slots cimport (
    LANE_NUMBERS, Cards, Ints, Reals, by_slot, count, count_in, each, each_real, each_set, equal,
    lane_of, lanes_in, lanes_of, none_in, real_lane_of, real_less, real_lesser, real_where,
    share_of_one, worth_if,
)
from airparade.native cimport (
    CardSet, Parade, Random, Rules, SlotSet, booms, cards_like, cards_of_rank, code_at, discard,
    inverted_cards, lowest_code, lowest_index, play, rank_of, ranks, seat_after,
)


cdef enum Reason:
    UNSURE
    SURE           # a sure play, or the discard of a useless card

cdef extern from *:
    const float LAST_TURN_PLAY "10.f"      # more, for a sure play that cannot wait
    const float WILD_BET "-100.f"          # a play that is made only if nothing else is legal
    const float HOPELESS_PLAY "-500.f"


cdef inline bint bets_are_free(const Scene* scene) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    return is_last_round(rules, scene.view) and boom_is_free(rules, scene.view)


cdef inline float sure_play_worth(const Scene* scene, CardSet cards) noexcept nogil:
    cdef const Board* board = &scene.board
    cdef const Weights* weights = scene.weights
    cdef bint last_turn = is_last_round(board.rules, scene.view)
    cdef float worth = (
        weights.play + weights.play_late * (scene.pace < 2) + LAST_TURN_PLAY * last_turn
        + weights.play_low * (3 - rank_of(lowest_code(board.rules, cards)))
        + weights.play_opens * odds(cards, scene.opening)
        + weights.play_last_copy * odds(cards, board.last_copies)
        - weights.play_held * odds(cards, scene.in_sight)
        - weights.play_promised * odds(cards, promised_by_others(scene, scene.mover)))
    if scene.tokens == 0:
        worth += weights.play_top * odds(cards, cards_of_rank(board.rules, ranks(board.rules)))
    return worth


cdef inline float likely_play_worth(const Scene* scene, CardSet cards) noexcept nogil:
    """Of a sure play, or of a bet that is worth a thought."""
    cdef const Rules* rules = scene.board.rules
    cdef const Weights* weights = scene.weights
    if surely_in(cards, scene.board.playable):
        return sure_play_worth(scene, cards)
    cdef float chance = odds(cards, scene.board.playable)
    cdef int lives = booms(rules, scene.view)
    if bets_are_free(scene):
        return chance
    if lives <= 1:
        return chance + WILD_BET
    cdef float miss = weights.boom if lives > 2 else weights.last_boom
    miss *= 1 - weights.boom_late * (1 - scene.deck_share)
    cdef Reals loss = expected_losses(scene, each_set(cards & ~scene.board.playable))
    miss += weights.bet_loss * real_lane_of(loss, 0)
    return weights.bet * chance - (1 - chance) * miss


cdef inline Reals play_worths(const Scene* scene) noexcept nogil:
    cdef Cards cards = by_slot(&scene.own.could[0])
    cdef Reals chance = count_in(cards, scene.board.playable) * share_of_one(count(cards))
    cdef Reals worths = real_where(
        none_in(cards, scene.board.playable), each_real(HOPELESS_PLAY), chance + WILD_BET)
    cdef float least_chance = 0 if bets_are_free(scene) else 0.5
    cdef u64 likely = lanes_in(real_less(each_real(least_chance), chance))
    cdef float worth
    cdef int slot
    while likely:
        slot = pop_lowest(&likely)
        worth = likely_play_worth(scene, scene.own.could[slot])
        worths = real_where(lanes_of(1 << slot), each_real(worth), worths)
    return worths


cdef inline Choice best_play(const Scene* scene, Reals worths) noexcept nogil:
    """`worths` are the `play_worths`."""
    cdef float highest = HOPELESS_PLAY
    cdef int best = scene.own.slots - 1
    cdef int slot
    for slot in range(scene.own.slots):
        best = slot if real_lane_of(worths, slot) >= highest else best
        highest = max(highest, real_lane_of(worths, slot))
    cdef bint is_sure = highest > HOPELESS_PLAY and surely_in(
        scene.own.could[best], scene.board.playable)
    return Choice(play(scene.board.rules, best), SURE if is_sure else UNSURE, highest)


cdef inline float hurry_at(const Weights* weights, int pace) noexcept nogil:
    if pace > 5:
        return 0
    if pace > 3:
        return weights.pace_5
    if pace == 3:
        return weights.pace_3
    if pace == 2:
        return weights.pace_2
    if pace == 1:
        return weights.pace_1
    return weights.pace_0


cdef inline float discard_price(const Scene* scene) noexcept nogil:
    """What any discard costs, by using up the deck."""
    cdef float hurry = hurry_at(scene.weights, scene.pace)
    if not scene.in_sight & scene.board.playable:
        hurry *= scene.weights.pace_idle
    return hurry


cdef inline float risk_of_last_boom(const Scene* scene, int slot) noexcept nogil:
    """In points, by the discard of a card that may be inverted or not."""
    cdef const Rules* rules = scene.board.rules
    if not inverted_cards(rules) or booms(rules, scene.view) > 1:
        return 0
    cdef float inverted = odds(scene.own.could[slot], inverted_cards(rules))
    return scene.weights.last_boom * min(inverted, 1 - inverted)


cdef inline Choice least_explosive_discard(const Scene* scene) noexcept nogil:
    cdef Choice best = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    cdef Reals losses = own_losses(scene)
    cdef float worth
    cdef int slot
    for slot in range(scene.own.slots):
        worth = -risk_of_last_boom(scene, slot) - discard_price(scene)
        if slot != chop_of(&scene.own):
            worth -= real_lane_of(losses, slot)
        if slot == 0 or worth > best.worth:
            best = Choice(discard(scene.board.rules, slot), UNSURE, worth)
    return best


cdef inline Choice best_discard(const Scene* scene) noexcept nogil:
    """A useless card; else the chop; else, if all are kept, the one that costs least."""
    cdef SlotSet useless = slots_in(&scene.own, ~scene.board.needed)
    cdef int slot = chop_of(&scene.own)
    cdef int other
    cdef Reals losses
    cdef float loss = 0
    if useless:
        slot = lowest_index(useless)
    elif slot == scene.own.slots:
        loss = -OUT_OF_THE_QUESTION
        losses = own_losses(scene)
        for other in range(scene.own.slots):
            if real_lane_of(losses, other) < loss:
                slot = other
                loss = real_lane_of(losses, other)
    if slot < scene.own.slots and risk_of_last_boom(scene, slot):
        return least_explosive_discard(scene)
    return Choice(discard(scene.board.rules, slot), SURE if useless else UNSURE,
                  -scene.weights.own_loss * loss - discard_price(scene))


cdef inline Reals discard_worths(const Scene* scene, Choice best, Reals losses) noexcept nogil:
    """Every slot's, beside the `best` discard. `losses` are the `own_losses`."""
    cdef const Rules* rules = scene.board.rules
    cdef int slot
    if inverted_cards(rules):
        for slot in range(scene.own.slots):
            losses += worth_if(lanes_of(1 << slot), risk_of_last_boom(scene, slot))
    cdef Reals worths = real_lesser(each_real(best.worth), -losses - discard_price(scene))
    cdef Ints is_best = equal(LANE_NUMBERS, each(best.action - discard(rules, 0)))
    return real_where(is_best, each_real(best.worth), worths)


cdef inline float token_worth(const Weights* weights, int tokens) noexcept nogil:
    if tokens > 6:
        return weights.token_8
    if tokens > 4:
        return weights.token_6
    if tokens == 4:
        return weights.token_4
    if tokens == 3:
        return weights.token_3
    if tokens == 2:
        return weights.token_2
    return weights.token_1


cdef inline float token_price(const Scene* scene, Choice discarding) noexcept nogil:
    cdef const Weights* weights = scene.weights
    return (token_worth(weights, scene.tokens) - weights.token_late * (1 - scene.deck_share)
            + weights.token_with_useless * (discarding.reason == SURE))


cdef inline void keep_best(const Weighed* weighed, Choice* best) noexcept nogil:
    cdef float worth
    cdef int lane
    for lane in range(weighed.count):
        worth = real_lane_of(weighed.worth, lane)
        best.action = lane_of(weighed.hints.actions, lane) if worth > best.worth else best.action
        best.worth = max(worth, best.worth)


cdef inline Choice best_hint(const Scene* scene, double* worths) noexcept nogil:
    """Before its token's price. Unless it is NULL, worths[action] gets every hint's worth."""
    cdef Choice best = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    cdef Target target
    cdef Weighed weighed
    cdef int ahead, lane
    for ahead in range(1, scene.board.rules.players):
        aim_at(scene, ahead, &target)
        while target.hints:
            weigh_hints(scene, &target, &weighed)
            keep_best(&weighed, &best)
            if worths == NULL:
                continue
            for lane in range(weighed.count):
                worths[lane_of(weighed.hints.actions, lane)] = real_lane_of(weighed.worth, lane)
    return best


cdef inline float danger_to_next(const Scene* scene) noexcept nogil:
    """What the next seat would lose if it is a last copy that they are about to discard."""
    cdef const Board* board = &scene.board
    cdef int seat = seat_after(board.rules, scene.mover, 1)
    cdef const HandBelief* hand = &scene.hands[seat]
    if chop_of(hand) == hand.slots:
        return 0
    if slots_in(hand, board.playable) | slots_in(hand, ~board.needed):
        return 0
    cdef int code = code_at(scene.view, seat, chop_of(hand))
    if not cards_like(board.rules, code) & board.last_copies:
        return 0
    cdef SeenCards seen
    see_hand(board.rules, scene.view, seat, &seen)
    return real_lane_of(losses_of(scene, &seen), chop_of(hand))


cdef inline bint is_busy(const Scene* scene) noexcept nogil:
    """Whether the next seat has a play, or a safe discard and no play to be told of."""
    cdef const Board* board = &scene.board
    cdef const HandBelief* hand = &scene.hands[seat_after(board.rules, scene.mover, 1)]
    if scene.in_sight & board.playable:
        return slots_in(hand, board.playable) != 0
    return slots_in(hand, ~board.needed) != 0


cdef inline bint thinks_of_hints(const Scene* scene, Choice playing) noexcept nogil:
    return scene.tokens > 0 and not (playing.reason == SURE and is_busy(scene))


cdef inline int pick(const Scene* scene, Choice playing, Choice discarding,
                     Choice hinting) noexcept nogil:
    """Among the best moves of each kind. `hinting` has its token's price taken off."""
    cdef const Rules* rules = scene.board.rules
    cdef Choice best = playing
    cdef bint can_discard = has(scene.legal, discarding.action)
    if may_raise_alarm(&scene.board, scene.view, &scene.hands[scene.mover]):
        if (can_discard and not is_last_round(rules, scene.view)
                and danger_to_next(scene) > max(scene.weights.alarm - discarding.worth, 0)):
            return discarding.action
        return playing.action
    if can_discard and discarding.worth > best.worth:
        best = discarding
    if hinting.action >= 0 and hinting.worth > best.worth:
        best = hinting
    return best.action


cdef inline int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                       const void* parameters) noexcept nogil:
    cdef Scene scene
    look_around(rules, <const Parade*>view, <const Agreed*>memory, <const Weights*>parameters,
                &scene)
    cdef Choice playing = best_play(&scene, play_worths(&scene))
    cdef Choice discarding = best_discard(&scene)
    cdef Choice hinting = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    if thinks_of_hints(&scene, playing):
        hinting = best_hint(&scene, NULL)
        hinting.worth -= token_price(&scene, discarding)
    return as_believed(rules, &scene.own, pick(&scene, playing, discarding, hinting))


cdef inline void value_moves(const Rules* rules, const void* view, const void* memory,
                             const void* parameters, double* values) noexcept nogil:
    cdef Scene scene
    cdef int slot, action
    look_around(rules, <const Parade*>view, <const Agreed*>memory, <const Weights*>parameters,
                &scene)
    cdef Choice discarding = best_discard(&scene)
    if scene.tokens:
        best_hint(&scene, values)
    cdef float price = token_price(&scene, discarding)
    for action in range(rules.num_actions):
        values[action] = values[action] - price if has(scene.legal, action) else HOPELESS_PLAY
    cdef Reals discards = discard_worths(&scene, discarding, own_losses(&scene))
    cdef Reals plays = play_worths(&scene)
    for slot in range(scene.own.slots):
        action = as_believed(rules, &scene.own, play(rules, slot))
        values[action] = real_lane_of(plays, slot)
        action = as_believed(rules, &scene.own, discard(rules, slot))
        values[action] = real_lane_of(discards, slot)
