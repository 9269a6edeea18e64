# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# `tips`: choosing a move. It uses `airparade.native` alone, as an outside bot would.

from airparade.bots.common cimport (
    OUT_OF_THE_QUESTION, Choice, Notes, boom_is_free, cycle_note, discard_as_believed, drop_note,
    is_last_round, may_discard, odds, pace, play_as_believed, read_board, surely_in,
)
from airparade.bots.tips.conventions cimport NO_FOCUS, focus_for
from airparade.bots.tips.hints cimport best_hint
from airparade.bots.tips.scene cimport (
    ASKED_TO_PLAY, FORCED_HINT, FORCED_PLAY, GOOD_BET, INFORMS, LAST_CHANCE, NEVER, SAFEST_DISCARD,
    SHOWS_A_PLAY, SURE_PLAY, USELESS_CARD, HandBelief, Scene, belief, discard_order, discard_risk,
    is_useless_in_order, read_hand, slot_in_order,
)
from airparade.bots.tips.weights cimport Weights
from airparade.native cimport (
    CYCLED, NOBODY, CardSet, CompiledPolicy, Move, Parade, Random, Rules, action_kind, action_slot,
    booms, cards_held, deck_size, hints_left, legal_mask, lowest_code, lowest_index, playable_cards,
    player, rank_of, slots_named_before,
)


cdef enum Worth:
    SURE_PLAY_WORTH = 10   # less the card's rank


cdef inline Choice sure_play(const Scene* scene, const HandBelief* own) noexcept nogil:
    """The lowest of the cards that are taken to be playable."""
    cdef Choice best = Choice(-1, SURE_PLAY, 0)
    cdef CardSet cards
    cdef int slot, rank
    for slot in range(own.slots):
        cards = belief(scene, own, slot)
        if cards and surely_in(cards, scene.board.playable):
            rank = rank_of(lowest_code(scene.board.rules, cards))
            if SURE_PLAY_WORTH - rank > best.worth:
                best.action = play_as_believed(scene.board.rules, slot, cards)
                best.worth = <int>SURE_PLAY_WORTH - rank
                best.reason = SURE_PLAY if cards == own.fits[slot] else ASKED_TO_PLAY
    return best


cdef inline Choice best_bet(const Scene* scene, const HandBelief* own) noexcept nogil:
    cdef Choice best = Choice(-1, GOOD_BET, -1)
    cdef CardSet cards
    cdef float chance
    cdef int slot
    for slot in range(own.slots):
        cards = belief(scene, own, slot)
        chance = odds(cards, scene.board.playable)
        if chance >= best.worth:
            best.action = play_as_believed(scene.board.rules, slot, cards)
            best.worth = chance
    return best


cdef inline bint bets(Choice bet, int lives, float least, float least_later) noexcept nogil:
    return lives > 1 and bet.worth > 0 and bet.worth >= (least if lives > 2 else least_later)


cdef inline Choice safest_discard(const Scene* scene, const HandBelief* own) noexcept nogil:
    cdef int slot
    cdef int order = NEVER
    for slot in range(own.slots):
        order = min(order, discard_order(scene, belief(scene, own, slot), slot,
                                         own.named >> slot & 1))
    slot = slot_in_order(order)
    cdef CardSet cards = belief(scene, own, slot) if own.slots else 0
    return Choice(discard_as_believed(scene.board.rules, slot, cards),
                  USELESS_CARD if is_useless_in_order(order) else SAFEST_DISCARD, 0)


cdef inline float hint_price(const Scene* scene, const Parade* view, bint useless) noexcept nogil:
    """What a hint must be worth to beat a discard. Discards get dear as the deck runs out."""
    cdef const Weights* weights = scene.weights
    cdef const Rules* rules = scene.board.rules
    cdef float haste = max(weights.haste_from - pace(rules, view, scene.board.needed), 0)
    return max(weights.hint_price + weights.scarce_hint_price / hints_left(rules, view, 0)
               + weights.price_with_useless * useless - weights.haste * haste
               - weights.stall * (deck_size(rules, view) < rules.players), weights.least_price)


cdef inline void look_around(const Parade* view, Scene* scene) noexcept nogil:
    read_board(scene.board.rules, view, &scene.board)
    scene.soon = scene.board.needed & (scene.board.playable | scene.board.playable << 2)
    scene.in_sight = 0


cdef inline Choice choose_move(const Rules* rules, const Parade* view, const Notes* notes,
                               const Weights* weights) noexcept nogil:
    cdef Scene scene
    cdef HandBelief own
    scene.board.rules = rules
    scene.weights = weights
    scene.board.playable = playable_cards(view)
    read_hand(&scene, view, notes, player(rules, view), &own)
    cdef Choice playing = sure_play(&scene, &own)
    if playing.action >= 0:
        return playing

    look_around(view, &scene)
    cdef bint stuck = not (may_discard(rules, view) and own.slots)
    cdef bint last_turn = is_last_round(rules, view)
    cdef Choice discarding = safest_discard(&scene, &own)
    cdef Choice hint = Choice(-1, INFORMS, OUT_OF_THE_QUESTION)
    cdef float price = 0
    if hints_left(rules, view, 0):
        price = hint_price(&scene, view, discarding.reason == USELESS_CARD)
        hint = best_hint(&scene, view, notes, stuck, price, NULL)
    playing = best_bet(&scene, &own)
    if (last_turn and playing.worth > 0 and boom_is_free(rules, view)
            and hint.reason != SHOWS_A_PLAY):
        playing.reason = LAST_CHANCE
        return playing
    cdef int lives = booms(rules, view)
    if bets(playing, lives, weights.bold_odds, weights.bold_odds_later):
        return playing
    cdef bint worth_it = hint.action >= 0 and hint.worth > price
    if worth_it and hint.reason != INFORMS:
        return hint
    if bets(playing, lives, weights.good_odds, weights.good_odds_later):
        return playing
    if worth_it:
        return hint
    if not stuck:
        return discarding
    hint.reason = FORCED_HINT
    playing.reason = FORCED_PLAY
    if hint.action < 0 and not own.slots:
        hint.action = lowest_index(legal_mask(rules, view))
    return hint if hint.action >= 0 else playing


cdef inline void value_moves(const Rules* rules, const void* seen, const void* memory,
                             const void* parameters, double* values) noexcept nogil:
    """A hint's worth above its price, a play's odds against a miss, and a discard's risk."""
    cdef const Parade* view = <const Parade*>seen
    cdef Scene scene
    cdef HandBelief own
    cdef CardSet cards
    cdef float chance, price
    cdef int slot, action
    scene.board.rules = rules
    scene.weights = <const Weights*>parameters
    look_around(view, &scene)
    read_hand(&scene, view, <const Notes*>memory, player(rules, view), &own)
    if hints_left(rules, view, 0):
        price = hint_price(&scene, view, safest_discard(&scene, &own).reason == USELESS_CARD)
        best_hint(&scene, view, <const Notes*>memory, True, price, values)
        for action in range(rules.num_actions):
            values[action] -= price
    for slot in range(own.slots):
        cards = belief(&scene, &own, slot)
        chance = odds(cards, scene.board.playable)
        action = play_as_believed(rules, slot, cards)
        values[action] = chance - (1 - chance) * scene.weights.misleading
        action = discard_as_believed(rules, slot, cards)
        values[action] = 0
        if cards & scene.board.needed:
            values[action] = -discard_risk(&scene, cards, slot, own.named >> slot & 1)


cdef inline int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                       const void* parameters) noexcept nogil:
    return choose_move(rules, <const Parade*>view, <const Notes*>memory,
                       <const Weights*>parameters).action


cdef inline int observe(const Rules* rules, const Move* move, const void* view, void* memory,
                        const void* parameters) noexcept nogil:
    cdef Notes* notes = <Notes*>memory
    if move.target == NOBODY:
        drop_note(notes, move.player, action_slot(rules, move.action))
        return 0
    cdef const Parade* seen = <const Parade*>view
    cdef int focus = focus_for(rules, seen, move.target, move.action,
                               slots_named_before(move, action_kind(rules, move.action)),
                               move.touched)
    if focus != NO_FOCUS:
        notes.of[move.target][focus] = playable_cards(seen)
    if move.outcome >= CYCLED:
        cycle_note(notes, move.player, move.outcome // CYCLED - 1,
                   cards_held(rules, seen, move.player) - 1)
    return 0


cdef inline CompiledPolicy tips(const Weights* weights) noexcept nogil:
    return CompiledPolicy(decide, observe, NULL, weights, sizeof(Notes), True)
