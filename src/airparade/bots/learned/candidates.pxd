# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The moves that the network chooses among, each with `expert`'s opinion as its prior logit.

from airparade.bots.common cimport OUT_OF_THE_QUESTION, Choice
from airparade.bots.expert.conventions cimport as_believed, may_raise_alarm
from airparade.bots.expert.hints cimport Target, Weighed, aim_at, weigh_hints
from airparade.bots.expert.scene cimport Scene, own_losses, ranks_of
from airparade.bots.expert.strategy cimport (
    UNSURE, best_discard, best_play, discard_worths, keep_best, pick, play_worths, thinks_of_hints,
    token_price,
)
from airparade.bots.learned.features cimport Reading, SeenHand
from airparade.bots.learned.lane_rows cimport add_lanes, row_1, row_2, row_3, row_4
from airparade.bots.learned.layout cimport (
    A_BET, A_DISCARD, A_RANK_HINT, A_SUIT_HINT, A_SURE_PLAY, CardRows, HintRows, layout,
)
from airparade.bots.learned.question cimport Choices, Cursor, place_of
from airparade.bots.learned.sums cimport CardSums, HintSums, MoveSums, sums, touch_term
from airparade.bots.learned.terms cimport (
    FINE_ODDS, KEPT, PLAYABLE, WORTHS, Terms, clamped_terms, keep_terms, odds_terms, status_terms,
    terms_of, worth_terms,
)
from airparade.engine.bits cimport low_bits, u64
from airparade.engine.layer_table cimport LANE_STRIDE, PADDING, InLanes
from airparade.engine.slots cimport (
    LANE_NUMBERS, Ints, Reals, among, contains, count, each, each_real, equal, index_of, is_zero,
    lane_of, lanes_in, lanes_of, look_up, lowest_bits, one_if, real_lane_of, real_less, real_lesser,
    real_where, share_of_one, to_reals, where,
)
from airparade.native cimport Rules, booms, deck_size, discard, inverted_cards, play, pop_lowest


cdef extern from *:
    const float EXPERTS_CHOICE "2.5f"      # its prior
    const float PRIOR_PER_POINT "3.f"      # by which another move's worth falls short
    const float LOWEST_PRIOR "(-11.f)"     # below which a move is no candidate
    const float LEAST_ODDS "0.3f"          # of a bet, before the end
    const float MISS "3.5f"                # the points that a lost bet is taken to cost
    const float LAST_MISS "8.f"            # with the last boom

cdef enum Endgame:
    LAST_CARDS = 4     # in the deck, from which on any bet is a candidate, at half the cost


ctypedef int Room
cdef enum:
    MOST_WEIGHED = 10  # two groups of hints for each partner


# Every legal move, as `expert` sees it.
cdef struct Opinions:
    int choice
    float best             # the worth that the priors are measured from
    float token_price
    Reals losses, discards, plays      # by slot
    int groups
    Weighed hints[MOST_WEIGHED]


# Moves in lanes, with their features.
cdef struct Moves:
    Ints actions
    Reals worths, priors
    u64 candidates         # the lanes
    Cursor first, features


cdef inline Reals bet_worths(const Reading* reading) noexcept nogil:
    """Bolder than `expert`'s, so that training gets to try bets."""
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef Reals chance = to_reals(reading.playable) * share_of_one(reading.own.terms.size)
    cdef float miss = MISS if booms(rules, scene.view) > 1 else LAST_MISS
    if deck_size(rules, scene.view) <= LAST_CARDS:
        miss /= 2
        return chance - (each_real(1) - chance) * miss
    return real_where(real_less(chance, each_real(LEAST_ODDS)), each_real(OUT_OF_THE_QUESTION),
                      chance - (each_real(1) - chance) * miss)


cdef inline Ints sure_plays(const Reading* reading) noexcept nogil:
    return equal(reading.own.terms.belief, each(PLAYABLE))


cdef inline Choice weigh_every_hint(const Scene* scene, Opinions* opinions) noexcept nogil:
    cdef Choice best = Choice(-1, UNSURE, OUT_OF_THE_QUESTION)
    cdef Target target
    cdef int ahead
    opinions.groups = 0
    if not scene.tokens:
        return best
    for ahead in range(1, scene.board.rules.players):
        aim_at(scene, ahead, &target)
        while target.hints:
            weigh_hints(scene, &target, &opinions.hints[opinions.groups])
            keep_best(&opinions.hints[opinions.groups], &best)
            opinions.groups += 1
    best.worth -= opinions.token_price
    return best


cdef inline void ask_expert(const Reading* reading, Opinions* opinions) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef Reals plays = play_worths(scene)
    cdef Choice playing = best_play(scene, plays)
    cdef Choice discarding = best_discard(scene)
    opinions.losses = own_losses(scene)
    opinions.discards = discard_worths(scene, discarding, opinions.losses)
    opinions.plays = real_where(sure_plays(reading), plays, bet_worths(reading))
    opinions.token_price = token_price(scene, discarding)
    cdef Choice hinting = weigh_every_hint(scene, opinions)
    if not thinks_of_hints(scene, playing):
        hinting.action = -1
    opinions.choice = pick(scene, playing, discarding, hinting)
    cdef float best = discarding.worth
    if opinions.choice == hinting.action:
        best = hinting.worth
    elif opinions.choice != discarding.action:
        best = real_lane_of(opinions.plays, max(opinions.choice - play(rules, 0), 0))
    opinions.best = max(best, -MISS)


cdef inline bint find_priors(const Opinions* opinions, Ints actions, Reals worths, u64 legal,
                             Moves* moves) noexcept nogil:
    """Start on some moves. False if none is a candidate."""
    cdef Reals priors = PRIOR_PER_POINT * real_lesser(worths - opinions.best, each_real(0))
    priors = real_where(equal(actions, each(opinions.choice)), each_real(EXPERTS_CHOICE), priors)
    moves.actions = actions
    moves.worths = worths
    moves.priors = priors
    moves.candidates = legal & ~lanes_in(real_less(priors, each_real(LOWEST_PRIOR)))
    moves.first = moves.features
    return moves.candidates != 0


cdef inline void note(Moves* moves, Ints rows) noexcept nogil:
    add_lanes(&moves.features, LANE_STRIDE, rows)


cdef inline void note_where(Moves* moves, Ints mask, Ints rows) noexcept nogil:
    """For a feature that the candidates seldom have."""
    if lanes_in(mask) & moves.candidates:
        note(moves, where(mask, rows, each(place_of(&sums().nothing))))


cdef inline void note_any_move(const Reading* reading, const Opinions* opinions, Ints kinds,
                               Moves* moves) noexcept nogil:
    cdef MoveSums* rows = &sums().move[0]
    cdef Ints start = kinds * <int>sizeof(MoveSums)
    cdef Ints is_experts = one_if(equal(moves.actions, each(opinions.choice)))
    cdef Ints worth = worth_terms(moves.worths)
    cdef int next_chop = reading.partners[0].chop_class
    note(moves, start + row_3(rows.tokens_expert_worth, reading.tokens, is_experts, worth))
    note(moves, start + row_2(rows.pace_deck, reading.pace, reading.deck))
    note(moves, start + row_2(rows.status_next_chop, reading.own.status, next_chop))


# The terms that a slot's play and its discard have in common, beyond those of the Reading.
cdef struct CardTerms:
    Ints playable, useless, last_copy, opening, in_sight, loss
    bint is_alarm


cdef inline void read_card_terms(const Reading* reading, const Opinions* opinions,
                                 CardTerms* terms) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef Ints size = reading.own.terms.size
    cdef Ints opening = count(among(reading.own.could, scene.opening & scene.board.playable))
    cdef Ints in_sight = count(among(reading.own.could, scene.in_sight & scene.board.needed))
    terms.playable = odds_terms(reading.playable, size, FINE_ODDS)
    terms.useless = odds_terms(reading.useless, size, FINE_ODDS)
    terms.last_copy = odds_terms(reading.last_copies, size, FINE_ODDS)
    terms.opening = odds_terms(opening, size, FINE_ODDS)
    terms.in_sight = odds_terms(in_sight, size, FINE_ODDS)
    terms.loss = clamped_terms(each_real(4) * opinions.losses, WORTHS)
    terms.is_alarm = may_raise_alarm(&scene.board, scene.view, &scene.hands[scene.mover])


cdef inline void note_card_moves(const Reading* reading, const CardTerms* terms, bint are_plays,
                                 Moves* moves) noexcept nogil:
    cdef CardRows* rows = &layout().card[are_plays]
    cdef CardSums* pairs = &sums().card[are_plays]
    cdef Ints hinted = one_if(lanes_of(reading.hinted))
    note(moves, row_2(rows.slot_keep, LANE_NUMBERS, reading.own.keep))
    note(moves, row_2(rows.public_private, reading.public_beliefs, reading.own.terms.belief))
    note(moves, row_2(rows.rank_width, reading.known_ranks, reading.own.terms.width))
    note(moves, row_2(rows.playable_lives, terms.playable, reading.lives))
    note(moves, row_2(pairs.useless_last_copy, terms.useless, terms.last_copy))
    note(moves, row_2(pairs.opening_in_sight, terms.opening, terms.in_sight))
    note(moves, row_1(rows.loss, terms.loss))
    note(moves, row_3(rows.last_move_slot_hinted, reading.last_move, LANE_NUMBERS, hinted))
    if terms.is_alarm:
        note(moves, row_1(rows.alarm_next_chop, reading.partners[0].chop_class))


cdef inline void note_hinted_slot(const Reading* reading, const Weighed* weighed, int slot,
                                  Moves* moves) noexcept nogil:
    cdef const SeenHand* before = &reading.partners[weighed.ahead - 1]
    cdef HintRows* rows = &layout().partner[weighed.ahead - 1].hint
    cdef HintSums* pairs = &sums().hint[weighed.ahead - 1]
    cdef int kind = lane_of(before.classes, slot)
    cdef int rank = lane_of(ranks_of(before.seen.codes), slot)
    cdef int old_belief = lane_of(before.hand.terms.belief, slot)
    cdef bint is_fresh = lane_of(before.hand.keep, slot) != KEPT
    cdef Ints own_bit = each(1 << slot)
    cdef Ints touch = contains(weighed.hints.touched, own_bit) & touch_term(rank, is_fresh)
    cdef Ints keep = keep_terms(own_bit, weighed.heard.kept)
    cdef Terms after = terms_of(
        &reading.sets, weighed.heard.could[slot], weighed.outlook.sizes[slot])
    note(moves, row_4(pairs.class_before_after_keep, kind, old_belief, after.belief, keep))
    note(moves, row_3(pairs.class_touch_width, kind, touch, after.width))
    note_where(moves, contains(weighed.outlook.misread, own_bit),
               row_2(rows.misread_class_belief, kind, after.belief))


cdef inline void note_hints(const Reading* reading, const Weighed* weighed,
                            Moves* moves) noexcept nogil:
    cdef const SeenHand* before = &reading.partners[weighed.ahead - 1]
    cdef HintRows* rows = &layout().partner[weighed.ahead - 1].hint
    cdef Ints of_rank = one_if(weighed.hints.of_rank)
    cdef Ints kept = weighed.heard.kept
    cdef int slot
    for slot in range(weighed.slots):
        note_hinted_slot(reading, weighed, slot, moves)
    cdef Ints status = status_terms(
        weighed.outlook.playable, weighed.outlook.useless, kept, weighed.slots)
    cdef Ints chop = index_of(lowest_bits(~kept))
    cdef Ints focus = where(
        is_zero(weighed.heard.focus), each(weighed.slots), index_of(weighed.heard.focus))
    note(moves, row_2(rows.status_chop, status, look_up(before.classes, chop)))
    note(moves, row_2(rows.status_before_after, before.hand.status, status))
    note(moves, row_2(rows.kind_touched, of_rank, weighed.hints.touched))
    note(moves, row_2(rows.kind_focus, of_rank, look_up(before.classes, focus)))
    note(moves, row_1(rows.gain, worth_terms(weighed.gain)))


cdef inline void add_candidates(const Moves* moves, Choices* found, InLanes* inputs) noexcept nogil:
    cdef u64 lanes = moves.candidates
    cdef int start = moves.first.at - &inputs.rows[0]
    cdef int size = (moves.features.at - moves.first.at) // LANE_STRIDE
    cdef int lane
    while lanes:
        lane = pop_lowest(&lanes)
        inputs.starts[found.count] = start + lane
        inputs.sizes[found.count] = size
        found.actions[found.count] = lane_of(moves.actions, lane)
        found.priors[found.count] = real_lane_of(moves.priors, lane)
        found.own_outputs[found.count] = found.count * PADDING
        found.shared_outputs[found.count] = found.count * PADDING + 1  # padding, which is always 0
        found.count += 1


cdef inline void find_candidates(const Reading* reading, Choices* found,
                                 InLanes* inputs) noexcept nogil:
    """The candidates, and the rows that each adds to those of the view."""
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef u64 own_slots = low_bits(scene.own.slots)
    cdef const Weighed* weighed
    cdef Opinions opinions
    cdef CardTerms terms
    cdef Moves moves
    cdef Ints kinds
    cdef int first, at
    ask_expert(reading, &opinions)
    read_card_terms(reading, &opinions, &terms)
    found.count = 0
    moves.features = Cursor(&inputs.rows[0])

    first = discard(rules, 0)
    if find_priors(&opinions, LANE_NUMBERS + first, opinions.discards,
                   scene.legal >> first & own_slots, &moves):
        note_card_moves(reading, &terms, False, &moves)
        note_any_move(reading, &opinions, each(A_DISCARD), &moves)
        add_candidates(&moves, found, inputs)

    first = play(rules, 0)
    if find_priors(&opinions, LANE_NUMBERS + first, opinions.plays,
                   scene.legal >> first & own_slots, &moves):
        kinds = where(sure_plays(reading), each(A_SURE_PLAY), each(A_BET))
        note_card_moves(reading, &terms, True, &moves)
        note_any_move(reading, &opinions, kinds, &moves)
        add_candidates(&moves, found, inputs)

    for at in range(opinions.groups):
        weighed = &opinions.hints[at]
        if find_priors(&opinions, weighed.hints.actions, weighed.worth - opinions.token_price,
                       low_bits(weighed.count), &moves):
            kinds = where(weighed.hints.of_rank, each(A_RANK_HINT), each(A_SUIT_HINT))
            note_hints(reading, weighed, &moves)
            note_any_move(reading, &opinions, kinds, &moves)
            add_candidates(&moves, found, inputs)

    if inverted_cards(rules):
        for at in range(found.count):
            found.actions[at] = as_believed(rules, &scene.own, found.actions[at])
