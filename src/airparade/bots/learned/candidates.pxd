# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The moves that the network chooses among, each with `expert`'s opinion as its prior logit.

from airparade.bots.common cimport OUT_OF_THE_QUESTION, Choice, clamp, odds, surely_in
from airparade.bots.expert.conventions cimport as_believed, may_raise_alarm
from airparade.bots.expert.hints cimport Heard, Target, aim_at, hint_worth
from airparade.bots.expert.scene cimport Scene, expected_loss
from airparade.bots.expert.strategy cimport (
    UNSURE, best_discard, best_play, discard_worth, pick, play_worth, thinks_of_hints, token_price,
)
from airparade.bots.learned.features cimport Reading, SeenHand
from airparade.bots.learned.layout cimport (
    A_BET, A_DISCARD, A_RANK_HINT, A_SUIT_HINT, A_SURE_PLAY, CardRows, HintRows, MoveKind, MoveRows,
    layout,
)
from airparade.bots.learned.question cimport Choices, Cursor, add, add_if, end_input
from airparade.bots.learned.terms cimport (
    FINE_ODDS, KEPT, WORTHS, HandTerms, known_rank, odds_term, read_terms, worth_term,
)
from airparade.engine.layer_table cimport PADDING, Sparse
from airparade.native cimport (
    DISCARD, HINT_RANK, MAX_ACTIONS, PLAY, ActionMask, CardSet, Rules, action_kind, action_slot,
    action_towards, booms, cards_like, deck_size, discard, inverted_cards, play, pop_lowest,
    rank_of,
)


cdef extern from *:
    const float EXPERTS_CHOICE "2.5f"      # its prior
    const float PRIOR_PER_POINT "3.f"      # by which another move's worth falls short
    const float LOWEST_PRIOR "(-11.f)"     # below which a move is no candidate
    const float LEAST_ODDS "0.3f"          # of a bet, before the end
    const float MISS "3.5f"                # the points that a lost bet is taken to cost
    const float LAST_MISS "8.f"            # with the last boom

cdef enum Endgame:
    LAST_CARDS = 4     # in the deck, from which on any bet is a candidate, at half the cost


# Every legal move, as `expert` sees it.
cdef struct Opinions:
    int choice
    float worths[MAX_ACTIONS]
    Heard heard[MAX_ACTIONS]


cdef inline float bet_worth(const Scene* scene, int slot) noexcept nogil:
    """Bolder than `expert`'s, so that training gets to try bets."""
    cdef const Rules* rules = scene.board.rules
    cdef float chance = odds(scene.own.could[slot], scene.board.playable)
    cdef float miss = MISS if booms(rules, scene.view) > 1 else LAST_MISS
    if deck_size(rules, scene.view) <= LAST_CARDS:
        return chance - (1 - chance) * miss / 2
    if chance < LEAST_ODDS:
        return OUT_OF_THE_QUESTION
    return chance - (1 - chance) * miss


cdef inline void ask_expert(const Scene* scene, Opinions* opinions) noexcept nogil:
    cdef const Rules* rules = scene.board.rules
    cdef Choice playing = best_play(scene)
    cdef Choice discarding = best_discard(scene)
    cdef Choice hinting = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    cdef Target target
    cdef float worth, price
    cdef int slot, ahead, hint
    for slot in range(scene.own.slots):
        if surely_in(scene.own.could[slot], scene.board.playable):
            opinions.worths[play(rules, slot)] = play_worth(scene, slot)
        else:
            opinions.worths[play(rules, slot)] = bet_worth(scene, slot)
        opinions.worths[discard(rules, slot)] = discard_worth(scene, discarding, slot)
    if scene.tokens:
        price = token_price(scene, discarding)
        for ahead in range(1, rules.players):
            aim_at(scene, ahead, &target)
            while target.hints:
                hint = pop_lowest(&target.hints)
                worth = hint_worth(scene, &target, hint, &opinions.heard[hint])
                opinions.worths[hint] = worth - price
                hinting.action = hint if worth > hinting.worth else hinting.action
                hinting.worth = max(worth, hinting.worth)
        hinting.worth -= price
    if not thinks_of_hints(scene, playing):
        hinting.action = -1
    opinions.choice = pick(scene, playing, discarding, hinting)


cdef inline void add_any_move(const Reading* reading, MoveKind kind, bint is_experts, float worth,
                              Cursor* features) noexcept nogil:
    cdef MoveRows* rows = &layout().move[kind]
    cdef const SeenHand* next_hand = &reading.partners[0]
    add(features, &rows.tokens_expert[reading.tokens][is_experts])
    add(features, &rows.pace[reading.pace])
    add(features, &rows.deck[reading.deck])
    add(features, &rows.worth[worth_term(worth)])
    add(features, &rows.status[reading.own.status])
    add(features, &rows.next_chop[next_hand.classes[next_hand.terms.chop]])


cdef inline void add_card_move(const Reading* reading, bint is_play, int slot,
                               Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const SeenHand* next_hand = &reading.partners[0]
    cdef CardRows* rows = &layout().card[is_play]
    cdef CardSet cards = scene.own.could[slot]
    cdef int playable = odds_term(cards, reading.sets.playable, FINE_ODDS)
    cdef float loss = expected_loss(scene, cards)
    add(features, &rows.slot_keep[slot][reading.own.keep[slot]])
    add(features, &rows.public_private[reading.public_belief[slot]][reading.own.belief[slot]])
    add(features, &rows.rank_width[known_rank(scene.board.rules, cards)][reading.own.width[slot]])
    add(features, &rows.playable_lives[playable][reading.lives])
    add(features, &rows.useless[odds_term(cards, ~reading.sets.needed, FINE_ODDS)])
    add(features, &rows.last_copy[odds_term(cards, reading.sets.last_copies, FINE_ODDS)])
    add(features, &rows.opening[odds_term(cards, scene.opening, FINE_ODDS)])
    add(features, &rows.in_sight[odds_term(cards, scene.in_sight & scene.board.needed, FINE_ODDS)])
    add(features, &rows.loss[clamp(<int>(4 * loss), 0, WORTHS - 1)])
    add(features, &rows.last_move_slot_hinted[reading.last_move][slot][reading.hinted >> slot & 1])
    add_if(features, may_raise_alarm(&scene.board, scene.view, &scene.hands[scene.mover]),
           &rows.alarm_next_chop[next_hand.classes[next_hand.terms.chop]])


cdef inline void add_hint(const Reading* reading, int hint, const Heard* heard,
                          Cursor* features) noexcept nogil:
    cdef const Rules* rules = reading.scene.board.rules
    cdef int ahead = action_towards(rules, hint)
    cdef const SeenHand* before = &reading.partners[ahead - 1]
    cdef HintRows* rows = &layout().partner[ahead - 1].hint
    cdef bint of_rank = action_kind(rules, hint) == HINT_RANK
    cdef HandTerms after
    cdef int slot, kind, belief, rank
    cdef bint touched, misread
    read_terms(&reading.sets, &heard.hand, &after)
    for slot in range(heard.hand.slots):
        kind = before.classes[slot]
        belief = after.belief[slot]
        rank = rank_of(before.codes[slot])
        touched = heard.touched >> slot & 1
        misread = not heard.hand.could[slot] & cards_like(rules, before.codes[slot])
        add(features, &rows.class_belief_keep[kind][belief][after.keep[slot]])
        add(features, &rows.class_width_touched[kind][after.width[slot]][touched])
        add_if(features, belief != before.terms.belief[slot],
               &rows.class_before_after[kind][before.terms.belief[slot]][belief])
        add_if(features, touched,
               &rows.class_rank_fresh[kind][rank][before.terms.keep[slot] != KEPT])
        add_if(features, misread, &rows.misread_class_belief[kind][belief])
    add(features, &rows.status_chop[after.status][before.classes[after.chop]])
    add(features, &rows.status_before_after[before.terms.status][after.status])
    add(features, &rows.kind_touched[of_rank][heard.touched])
    add(features, &rows.kind_focus[of_rank][
        before.classes[heard.hand.slots if heard.focus < 0 else heard.focus]])
    add(features, &rows.gain[worth_term(heard.gain)])


cdef inline void list_candidates(const Reading* reading, const Opinions* opinions,
                                 Choices* found) noexcept nogil:
    cdef ActionMask legal = reading.scene.legal
    cdef float best = max(opinions.worths[opinions.choice], -MISS)
    cdef float prior
    cdef int action
    cdef int count = 0
    while legal:
        action = pop_lowest(&legal)
        prior = PRIOR_PER_POINT * min(opinions.worths[action] - best, 0)
        prior = EXPERTS_CHOICE if action == opinions.choice else prior
        found.actions[count] = action
        found.priors[count] = prior
        count += prior >= LOWEST_PRIOR
    found.count = count


cdef inline void add_candidates(const Reading* reading, const Opinions* opinions,
                                Choices* found, Sparse* inputs) noexcept nogil:
    """An input for each, after `add_view`."""
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef Cursor features = Cursor(&inputs.rows[inputs.shared])
    cdef MoveKind kind
    cdef int at, action, slot
    for at in range(found.count):
        action = found.actions[at]
        slot = action_slot(rules, action)
        if action_kind(rules, action) == DISCARD:
            kind = A_DISCARD
            add_card_move(reading, False, slot, &features)
        elif action_kind(rules, action) == PLAY:
            kind = A_SURE_PLAY if surely_in(scene.own.could[slot], scene.board.playable) else A_BET
            add_card_move(reading, True, slot, &features)
        else:
            kind = A_RANK_HINT if action_kind(rules, action) == HINT_RANK else A_SUIT_HINT
            add_hint(reading, action, &opinions.heard[action], &features)
        add_any_move(reading, kind, action == opinions.choice, opinions.worths[action], &features)
        end_input(inputs, &features)
        found.own_outputs[at] = at * PADDING
        found.shared_outputs[at] = at * PADDING + 1    # padding, which is always 0


cdef inline void find_candidates(const Reading* reading, Choices* found,
                                 Sparse* inputs) noexcept nogil:
    """The candidates, and their inputs after those that `add_view` has started."""
    cdef const Scene* scene = &reading.scene
    cdef Opinions opinions
    cdef int at
    ask_expert(scene, &opinions)
    list_candidates(reading, &opinions, found)
    add_candidates(reading, &opinions, found, inputs)
    if inverted_cards(scene.board.rules):
        for at in range(found.count):
            found.actions[at] = as_believed(scene.board.rules, &scene.own, found.actions[at])
