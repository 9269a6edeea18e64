# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The features of a view. They rest on the view and the public memory, and on nothing else.

cimport airparade.bots.expert.conventions as conventions
from airparade.bots.common cimport Board, throws_away
from airparade.bots.expert.conventions cimport (
    Agreed, HandBelief, coming_cards, cycled, without_slot,
)
from airparade.bots.expert.scene cimport Scene, SeenCards, look_around, ranks_of, see_hand
from airparade.bots.expert.weights cimport Weights
from airparade.bots.learned.lane_rows cimport add_lanes, add_lanes_in, row_2, row_3
from airparade.bots.learned.layout cimport (
    DISCARDED, FEW, HINTED_MOVER, HINTED_OTHER, MISPLAYED, NEXT_RANKS, NO_MOVE, PLAYED, SOME,
    OwnRows, SeenRows, TableRows, layout,
)
from airparade.bots.learned.question cimport Cursor, add, end_shared
from airparade.bots.learned.terms cimport (
    KEPT, LIVES, NO_CLASS, ODDS, SLOT_SETS, TOKENS, HandTerms, Yardsticks, belief_terms, classes_of,
    deck_term, find_yardsticks, known_ranks, odds_terms, pace_term, read_terms,
)
from airparade.engine.bits cimport byte_at, low_bits, u64
from airparade.engine.layer_table cimport Sparse
from airparade.engine.parade.cards cimport RANKS, SUITS, identities_of
from airparade.engine.parade.variants cimport cycled_slot
from airparade.engine.rules cimport NO_ACTION
from airparade.engine.slots cimport (
    LANE_NUMBERS, Cards, Ints, all_in, among, any_in, are_apart, by_slot, count, each, each_set,
    equal, from_bytes, lane_of, lanes_in, less, one_if, where,
)
from airparade.native cimport (
    CYCLED, DISCARD, HINT_RANK, MAX_PARADE_SEATS, NOBODY, PLAY, SCORED, CardSet, IdentitySet, Move,
    Parade, Rules, SlotSet, action_kind, action_slot, action_towards, booms, cards_held, cards_like,
    cards_of_rank, cards_played, count_identities, deck_size, pile, popcount, seat_after,
    turns_left,
)


# The memory, which all seats share.
cdef struct Memory:
    Agreed agreed
    SlotSet hinted[MAX_PARADE_SEATS]   # by the last hint that each seat was given


cdef struct SeenHand:
    HandTerms hand
    SeenCards seen
    Ints classes           # NO_CLASS follows the last card
    int chop_class


cdef struct Reading:
    Scene scene
    Yardsticks sets
    u64 heights            # a byte for each suit, from the second on
    int tokens, lives, deck, pace, last_move
    SlotSet hinted         # the mover's
    HandTerms own          # with what the mover alone can tell
    Ints playable, useless, last_copies    # how many of the cards that each own slot could be
    Ints known_ranks, public_beliefs
    SeenHand partners[MAX_PARADE_SEATS - 1]


cdef inline int observe(const Rules* rules, const Move* move, const void* view, void* memory,
                        const void* parameters) noexcept nogil:
    cdef Memory* own = <Memory*>memory
    if move.target == NOBODY:
        own.hinted[move.player] = without_slot(
            own.hinted[move.player], action_slot(rules, move.action))
    else:
        own.hinted[move.target] = move.touched
    if move.outcome >= CYCLED:
        own.hinted[move.player] = cycled(own.hinted[move.player], cycled_slot(move.outcome),
                                         cards_held(rules, <const Parade*>view, move.player) - 1)
    return conventions.observe(rules, move, view, &own.agreed, NULL)


cdef inline int last_move_term(const Rules* rules, const Parade* view) noexcept nogil:
    if view.last_action == NO_ACTION:
        return NO_MOVE
    cdef int kind = action_kind(rules, view.last_action)
    if kind in (DISCARD, PLAY):
        if throws_away(rules, view.last_action, view.last_shown):
            return DISCARDED
        return PLAYED if view.last_outcome & SCORED else MISPLAYED
    cdef bint to_mover = action_towards(rules, view.last_action) == 1
    return (HINTED_MOVER if to_mover else HINTED_OTHER) + (kind == HINT_RANK)


cdef inline int height_of(const Reading* reading, int suit) noexcept nogil:
    return byte_at(reading.heights, suit + 1)


cdef inline int class_of(const Reading* reading, CardSet twinned, int code) noexcept nogil:
    cdef SeenCards seen
    seen.codes = each(code)
    seen.cards = each_set(cards_like(reading.scene.board.rules, code))
    return lane_of(classes_of(&reading.scene, from_bytes(reading.heights), twinned, &seen), 0)


cdef inline void read_seen_hand(const Reading* reading, const Parade* pos, int seat,
                                CardSet twinned, SeenHand* found) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const HandBelief* hand = &scene.hands[seat]
    read_terms(&reading.sets, hand, &found.hand)
    see_hand(scene.board.rules, pos, seat, &found.seen)
    cdef Ints classes = classes_of(scene, from_bytes(reading.heights), twinned, &found.seen)
    found.classes = where(less(LANE_NUMBERS, each(hand.slots)), classes, each(NO_CLASS))
    found.chop_class = lane_of(found.classes, found.hand.chop)


cdef inline void read_own_hand(Reading* reading) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const Board* board = &scene.board
    cdef Cards public_cards = by_slot(&scene.hands[scene.mover].could[0])
    reading.public_beliefs = belief_terms(&reading.sets, public_cards, count(public_cards))
    read_terms(&reading.sets, &scene.own, &reading.own)
    reading.playable = count(among(reading.own.could, board.playable))
    reading.useless = count(among(reading.own.could, ~board.needed))
    reading.last_copies = count(among(reading.own.could, board.last_copies))
    reading.known_ranks = known_ranks(board.rules, reading.own.could)


cdef inline void read_view(const Rules* rules, const Parade* view, const Memory* memory,
                           const Weights* weights, Reading* reading) noexcept nogil:
    cdef Scene* scene = &reading.scene
    cdef u64 heights = 0
    cdef int suit, ahead
    look_around(rules, view, &memory.agreed, weights, scene)
    find_yardsticks(&scene.board, &reading.sets)
    for suit in range(rules.suits):
        heights |= <u64>pile(rules, view, suit) << (8 * (suit + 1))
    reading.heights = heights
    reading.tokens = min(scene.tokens, TOKENS - 1)
    reading.lives = min(booms(rules, view), LIVES - 1)
    reading.deck = deck_term(deck_size(rules, view))
    reading.pace = pace_term(scene.pace)
    reading.last_move = last_move_term(rules, view)
    reading.hinted = memory.hinted[scene.mover]
    read_own_hand(reading)
    for ahead in range(1, rules.players):
        read_seen_hand(reading, view, seat_after(rules, scene.mover, ahead), scene.twinned,
                       &reading.partners[ahead - 1])


cdef inline void add_suits(const Reading* reading, Cursor* features) noexcept nogil:
    cdef const Board* board = &reading.scene.board
    cdef const Rules* rules = board.rules
    cdef TableRows* rows = &layout().table
    cdef IdentitySet in_sight = identities_of(rules, reading.scene.in_sight & board.needed)
    cdef CardSet tops
    cdef int suit, height, needed, claimed, ranks_in_sight
    for suit in range(rules.suits):
        tops = rules.cards_of_suits[1 << suit] & rules.top_copies
        height = height_of(reading, suit)
        needed = popcount(tops & board.needed)
        claimed = min(popcount(tops & board.claimed), FEW - 1)
        ranks_in_sight = (in_sight >> (suit * rules.ranks) & low_bits(rules.ranks)) >> height
        add(features, &rows.height_needed_deck[height][needed][reading.deck])
        add(features, &rows.height_in_sight_claimed[height][ranks_in_sight % NEXT_RANKS][claimed])


cdef inline int last_shown_term(const Reading* reading) noexcept nogil:
    """The slots that a hint touched; or the class of the card that left, with its slot."""
    cdef const Scene* scene = &reading.scene
    if reading.last_move == NO_MOVE or reading.last_move >= HINTED_MOVER:
        return scene.view.last_shown % SLOT_SETS
    cdef bint was_oldest = action_slot(scene.board.rules, scene.view.last_action) == 0
    return 2 * class_of(reading, 0, scene.view.last_shown) + was_oldest


cdef inline void add_table(const Reading* reading, Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const Rules* rules = scene.board.rules
    cdef TableRows* rows = &layout().table
    cdef int reachable = cards_played(rules, scene.view) + count_identities(
        rules, scene.board.needed)
    cdef int lost = min(rules.max_score - reachable, FEW - 1)
    cdef int last_copies = count_identities(
        rules, scene.board.last_copies & ~cards_of_rank(rules, rules.ranks))
    add(features, &rows.tokens_lives[reading.tokens][reading.lives])
    add(features, &rows.deck_turns[reading.deck][turns_left(rules, scene.view)])
    add(features, &rows.pace_deck[reading.pace][reading.deck])
    add(features, &rows.pace_tokens[reading.pace][reading.tokens])
    add(features, &rows.deck_tokens[reading.deck][reading.tokens])
    add(features, &rows.deck_lives[reading.deck][reading.lives])
    add(features, &rows.lost_last_copies[lost][min(last_copies, SOME - 1)])
    add(features, &rows.last_move_tokens[reading.last_move][reading.tokens])
    add(features, &rows.last_move_shown[reading.last_move][last_shown_term(reading)])
    add(features, &rows.status_tokens[reading.own.status][reading.tokens])
    add_suits(reading, features)


cdef inline void add_own_hand(const Reading* reading, Cursor* features) noexcept nogil:
    cdef OwnRows* rows = &layout().own
    cdef int slots = reading.scene.own.slots
    cdef bint just_hinted = reading.last_move in (HINTED_MOVER, HINTED_MOVER + 1)
    cdef Ints size = reading.own.terms.size
    cdef Ints belief = reading.own.terms.belief
    cdef Ints keep = reading.own.keep
    cdef Ints playable = odds_terms(reading.playable, size, ODDS)
    cdef Ints useless = odds_terms(reading.useless, size, ODDS)
    cdef Ints last_copy = odds_terms(reading.last_copies, size, ODDS)
    cdef Ints soon = odds_terms(count(among(reading.own.could, reading.scene.soon)), size, ODDS)
    add_lanes(features, slots, row_3(rows.slot_belief_keep, LANE_NUMBERS, belief, keep))
    add_lanes(features, slots, row_3(rows.playable_useless_keep, playable, useless, keep))
    add_lanes(features, slots, row_3(rows.last_copy_keep_soon, last_copy, keep, soon))
    add_lanes(features, slots,
              row_3(rows.rank_belief_width, reading.known_ranks, belief, reading.own.terms.width))
    add_lanes_in(features, slots, ~lanes_in(equal(belief, reading.public_beliefs)),
                 row_2(rows.public_private, reading.public_beliefs, belief))
    add_lanes_in(features, slots, reading.hinted,
                 row_3(rows.hinted_belief_slot, just_hinted, belief, LANE_NUMBERS))


cdef inline void add_seen_hand(const Reading* reading, int seat, const SeenHand* found,
                               SeenRows* rows, Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const u64* known = &scene.view.hands[seat].known[0]
    cdef int slots = scene.hands[seat].slots
    cdef Ints kind = found.classes
    cdef Ints belief = found.hand.terms.belief
    cdef Ints keep = found.hand.keep
    cdef Ints named = (from_bytes(known[SUITS]) >> 7) + 2 * (from_bytes(known[RANKS]) >> 7)
    add_lanes(features, slots, row_3(rows.class_belief_keep, kind, belief, keep))
    add_lanes(features, slots,
              row_3(rows.slot_class_kept, LANE_NUMBERS, kind, one_if(equal(keep, each(KEPT)))))
    add_lanes(features, slots, row_3(rows.rank_class_keep, ranks_of(found.seen.codes), kind, keep))
    add_lanes(features, slots, row_3(rows.class_width_named, kind, found.hand.terms.width, named))
    cdef SlotSet misread = lanes_in(are_apart(found.hand.could, found.seen.cards))
    if misread & low_bits(slots):
        add_lanes_in(features, slots, misread, row_2(rows.misread_class_belief, kind, belief))

    cdef int status = found.hand.status
    cdef int unknown_plays = popcount(lanes_in(
        any_in(found.seen.cards, scene.board.next)
        & ~all_in(found.hand.could, coming_cards(&scene.board))))
    add(features, &rows.status_tokens[status][reading.tokens])
    add(features, &rows.status_chop[status][found.chop_class])
    add(features, &rows.chop_tokens[found.chop_class][reading.tokens])
    add(features, &rows.unknown_plays_pace[min(unknown_plays, FEW - 1)][reading.pace])
    add(features, &rows.status_own_status[status][reading.own.status])


cdef inline void add_view(const Reading* reading, Sparse* inputs) noexcept nogil:
    """Start `inputs` with the rows that all of them share."""
    cdef const Rules* rules = reading.scene.board.rules
    cdef Cursor features = Cursor(&inputs.rows[0])
    cdef int ahead
    add_table(reading, &features)
    add_own_hand(reading, &features)
    for ahead in range(1, rules.players):
        add_seen_hand(reading, seat_after(rules, reading.scene.mover, ahead),
                      &reading.partners[ahead - 1], &layout().partner[ahead - 1].hand, &features)
    end_shared(inputs, &features)
