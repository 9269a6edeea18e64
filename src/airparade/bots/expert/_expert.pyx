"""`expert`: choosing a move. Every kind of move gets a worth in points, and the best is made."""

from airparade.bots.expert.conventions cimport (
    Agreed, Reading, Table, chop_of, find_queue, may_raise_alarm, narrowed, observe, read_hand,
    read_table, slots_in, surely_in,
)
from airparade.bots.expert.hints cimport ONE_OVER, Choice, Sight, loss_of, odds, weigh_hints
from airparade.bots.expert.weights cimport Weights
from airparade.bots.slots cimport boom_is_free, may_discard, pace
from airparade.engine.policy cimport NOT_UNIFORM
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    CardSet, CompiledPolicy, Parade, Random, Rules, all_if, booms, cards_after, cards_like,
    cards_of_rank, code_at, deck_size, discard, hints_left, lowest_code, lowest_index, play, player,
    popcount, rank_of, ranks, seat_after, turns_left, unseen_by_both,
)
from airparade.policy._bot cimport Bot

from airparade.bots.tunable import recipe, tuned_weights, with_changes

cdef dict TUNED = tuned_weights(__package__, "weights.json")


cdef struct Scene:
    Table table
    Sight sight
    Reading hands[6]
    Reading own            # with what the mover alone can tell
    CardSet promised[6]
    CardSet opening        # playable, and a partner holds the card after it
    int mover, pace


cdef inline void look_around(const Parade* view, const Agreed* agreed, Scene* scene) noexcept nogil:
    cdef Table* table = &scene.table
    cdef const Rules* rules = table.rules
    cdef Sight* sight = &scene.sight
    cdef CardSet card
    cdef CardSet rest = table.playable
    cdef CardSet unseen = unseen_by_both(rules, view, scene.mover, scene.mover)
    cdef int seat, slot, code
    for seat in range(rules.players):
        read_hand(table, view, agreed, seat, NULL, &scene.hands[seat])
    find_queue(table, scene.hands)
    sight.held = sight.twinned = sight.soon = scene.opening = 0
    for seat in range(rules.players):
        scene.promised[seat] = 0
        for slot in range(scene.hands[seat].slots if seat != scene.mover else 0):
            card = cards_like(rules, code_at(view, seat, slot))
            sight.twinned |= sight.held & card
            sight.held |= card
            scene.promised[seat] |= card & all_if(
                surely_in(scene.hands[seat].could[slot], table.next | table.claimed))
    while rest:
        code = lowest_code(rules, rest)
        rest ^= cards_like(rules, code)
        sight.soon |= cards_after(rules, code)
        scene.opening |= cards_like(rules,
                                    code) & all_if((cards_after(rules, code) & sight.held) != 0)
    scene.own = scene.hands[scene.mover]
    for slot in range(scene.own.slots):
        card = scene.own.could[slot] = narrowed(scene.own.could[slot], unseen)
        rest = cards_like(rules, lowest_code(rules, card))
        rest &= all_if(surely_in(card, rest))
        sight.twinned |= rest & sight.held
        scene.promised[scene.mover] |= rest & (table.next | table.claimed)
    sight.deck_share = deck_size(rules, view) * ONE_OVER[rules.card_count]
    sight.last_token = hints_left(rules, view, 0) == 1
    scene.pace = pace(rules, view, table.needed)


cdef inline float expected_loss(const Scene* scene, CardSet cards) noexcept nogil:
    cdef const Table* table = &scene.table
    cdef const Weights* weights = table.weights
    cdef CardSet twins = table.needed & ~table.last_copies & ~scene.sight.held
    cdef int rank
    cdef int top = ranks(table.rules)
    cdef float loss = (weights.twin_playable * popcount(cards & twins & table.playable)
                       + weights.twin_soon * popcount(cards & twins & scene.sight.soon))
    cdef CardSet some
    if not cards & table.needed:
        return 0
    for rank in range(1, top + 1):
        some = cards & cards_of_rank(table.rules, rank)
        loss += (popcount(some & table.last_copies)
                 * (weights.last_copy + weights.last_copy_rank * (top - rank))
                 + popcount(some & twins)
                 * (weights.twin + weights.twin_rank * (top - rank) * (rank > 1)))
    return loss * ONE_OVER[popcount(cards)]


cdef inline Choice best_play(const Scene* scene, const Parade* view) noexcept nogil:
    """A sure play or a bet."""
    cdef const Table* table = &scene.table
    cdef const Rules* rules = table.rules
    cdef const Weights* weights = table.weights
    cdef Choice best = Choice(play(rules, scene.own.slots - 1), 0, -500)
    cdef CardSet cards
    cdef CardSet promised = 0
    cdef float worth, chance
    cdef float miss = weights.boom if booms(rules, view) > 2 else weights.last_boom
    cdef int slot, seat
    cdef bint last_turn = deck_size(rules, view) == 0
    miss *= 1 - weights.boom_late * (1 - scene.sight.deck_share)
    for seat in range(rules.players):
        promised |= scene.promised[seat] & all_if(seat != scene.mover)
    for slot in range(scene.own.slots):
        cards = scene.own.could[slot]
        if not cards & table.playable:
            continue
        chance = odds(cards, table.playable)
        if surely_in(cards, table.playable):
            worth = (weights.play + weights.play_late * (scene.pace < 2) + 10 * last_turn
                     + weights.play_low * (3 - rank_of(lowest_code(rules, cards)))
                     + weights.play_opens * odds(cards, scene.opening)
                     + weights.play_last_copy * odds(cards, table.last_copies)
                     - weights.play_held * odds(cards, scene.sight.held)
                     - weights.play_promised * odds(cards, promised))
            if hints_left(rules, view, 0) == 0:
                worth += weights.play_top * odds(cards, cards_of_rank(rules, ranks(rules)))
        elif last_turn and boom_is_free(rules, view):
            worth = chance
        elif booms(rules, view) > 1 and chance > 0.5:
            worth = (weights.bet * chance - (1 - chance) * (
                miss + weights.bet_loss * expected_loss(scene, cards & ~table.playable)))
        else:
            worth = chance - 100
        if worth >= best.worth:
            best = Choice(play(rules, slot), surely_in(cards, table.playable), worth)
    return best


cdef inline Choice best_discard(const Scene* scene, const Parade* view) noexcept nogil:
    cdef const Table* table = &scene.table
    cdef const Weights* weights = table.weights
    cdef int slot = chop_of(&scene.own)
    cdef int useless = slots_in(&scene.own, ~table.needed)
    cdef int other
    cdef float loss = 0
    cdef float hurry = 0
    if useless:
        slot = lowest_index(useless)
    elif slot == scene.own.slots:
        loss = 1000
        for other in range(scene.own.slots):
            hurry = expected_loss(scene, scene.own.could[other])
            if hurry < loss:
                slot = other
                loss = hurry
    hurry = (0 if scene.pace > 5 else weights.pace_5 if scene.pace > 3
             else (&weights.pace_0)[max(scene.pace, 0)])
    if not scene.sight.held & table.playable:
        hurry *= weights.pace_idle
    return Choice(discard(table.rules, slot), useless != 0, -weights.own_loss * loss - hurry)


cdef inline float token_price(const Scene* scene, int tokens, bint has_useless) noexcept nogil:
    cdef const Weights* weights = scene.table.weights
    cdef float price = (weights.token_8 if tokens > 6 else weights.token_6 if tokens > 4
                        else (&weights.token_1)[tokens - 1])
    return (price - weights.token_late * (1 - scene.sight.deck_share)
            + weights.token_with_useless * has_useless)


cdef inline Choice best_hint(Scene* scene, const Parade* view) noexcept nogil:
    cdef const Rules* rules = scene.table.rules
    cdef Choice best = Choice(-1, 0, -1000)
    cdef float share = 1
    cdef int ahead, seat, other
    for ahead in range(1, rules.players):
        seat = seat_after(rules, scene.mover, ahead)
        scene.sight.promised = 0
        for other in range(rules.players):
            scene.sight.promised |= scene.promised[other] & all_if(other != seat)
        weigh_hints(&scene.table, &scene.sight, view, seat, ahead, &scene.hands[seat],
                    share * (ahead < turns_left(rules, view)), &best)
        share *= scene.table.weights.later_seat
    return best


cdef inline float danger_to_next(const Scene* scene, const Parade* view) noexcept nogil:
    """What the next seat would lose if it is a last copy that they are about to discard."""
    cdef const Table* table = &scene.table
    cdef int seat = seat_after(table.rules, scene.mover, 1)
    cdef const Reading* hand = &scene.hands[seat]
    if chop_of(hand) == hand.slots or slots_in(hand, table.playable) | slots_in(hand,
                                                                                ~table.needed):
        return 0
    cdef int code = code_at(view, seat, chop_of(hand))
    return loss_of(table, &scene.sight, code) * ((cards_like(table.rules, code)
                                                  & table.last_copies) != 0)


cdef inline bint is_busy(const Scene* scene) noexcept nogil:
    """Whether the next seat has a play, or a safe discard and no play to be told of."""
    cdef const Table* table = &scene.table
    cdef const Reading* hand = &scene.hands[seat_after(table.rules, scene.mover, 1)]
    if scene.sight.held & table.playable:
        return slots_in(hand, table.playable) != 0
    return slots_in(hand, ~table.needed) != 0


cdef int decide(const Rules* rules, const void* seen, void* memory, Random* rng,
                const void* parameters) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef const Weights* weights = <const Weights*>parameters
    cdef Scene scene
    cdef int tokens = hints_left(rules, view, 0)
    scene.mover = player(rules, view)
    read_table(rules, weights, view, &scene.table)
    look_around(view, <const Agreed*>memory, &scene)
    cdef Choice other
    cdef Choice best = best_play(&scene, view)
    cdef bint is_sure = best.is_safe
    cdef Choice discarding = best_discard(&scene, view)
    if may_raise_alarm(&scene.table, view, &scene.hands[scene.mover]):
        if (deck_size(rules, view) and may_discard(rules, view)
                and danger_to_next(&scene, view) > max(weights.alarm - discarding.worth, 0)):
            return discarding.action
        return best.action
    if may_discard(rules, view) and discarding.worth > best.worth:
        best = discarding
    if tokens and not (is_sure and is_busy(&scene)):
        other = best_hint(&scene, view)
        other.worth -= token_price(&scene, tokens, discarding.is_safe)
        if other.action >= 0 and other.worth > best.worth:
            best = other
    return best.action


cdef class Expert(Bot):
    """`expert`: the strongest bot for two players. Its options are its `parameters`."""

    cdef Weights weights

    def __cinit__(self):
        self.name = "expert"
        self.game_kind = PARADE
        self.uniform = NOT_UNIFORM
        self.weights = TUNED
        self.plain_only = True
        self.policy = CompiledPolicy(decide, observe, NULL, &self.weights, sizeof(Agreed), True)

    def __init__(self, **parameters):
        self.weights = with_changes(TUNED, parameters, self.name)

    @property
    def parameters(self):
        """Its weights by name, in points."""
        return self.weights

    def __reduce__(self):
        return recipe(self) if type(self) is Expert else Bot.__reduce__(self)
