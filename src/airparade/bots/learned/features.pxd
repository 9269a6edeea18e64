# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The features of a view. They rest on the view and the public memory, and on nothing else.

cimport airparade.bots.expert.conventions as conventions
from airparade.bots.common cimport Board, surely_in, throws_away
from airparade.bots.expert.conventions cimport Agreed, HandBelief, cycled, without_slot
from airparade.bots.expert.scene cimport Scene, look_around
from airparade.bots.expert.weights cimport Weights
from airparade.bots.learned.layout cimport (
    DISCARDED, FEW, HINTED_MOVER, HINTED_OTHER, MISPLAYED, NEXT_RANKS, NO_MOVE, PLAYED, SOME,
    OwnRows, SeenRows, TableRows, layout,
)
from airparade.bots.learned.question cimport Cursor, add, add_if, end_shared
from airparade.bots.learned.terms cimport (
    KEPT, LIVES, NO_CLASS, ODDS, SLOT_SETS, TOKENS, HandTerms, Yardsticks, belief_term, class_of,
    deck_term, known_rank, odds_term, pace_term, read_terms, yardsticks_of,
)
from airparade.engine.bits cimport low_bits
from airparade.engine.layer_table cimport Sparse
from airparade.engine.parade.cards cimport identities_of
from airparade.engine.parade.variants cimport cycled_slot
from airparade.engine.rules cimport MAX_SUITS, NO_ACTION
from airparade.native cimport (
    CYCLED, DISCARD, HINT_RANK, MAX_PARADE_SEATS, MAX_SLOTS, NOBODY, PLAY, SCORED, CardSet,
    IdentitySet, Move, Parade, Rules, SlotSet, action_kind, action_slot, action_towards, booms,
    cards_held, cards_like, cards_of_rank, cards_played, code_at, count_identities, deck_size,
    named, pile, popcount, rank_of, seat_after, turns_left,
)


# The memory, which all seats share.
cdef struct Memory:
    Agreed agreed
    SlotSet hinted[MAX_PARADE_SEATS]   # by the last hint that each seat was given


cdef struct SeenHand:
    HandTerms terms
    int codes[MAX_SLOTS]
    int classes[MAX_SLOTS + 1]     # NO_CLASS follows the last card


cdef struct Reading:
    Scene scene
    Yardsticks sets
    int heights[MAX_SUITS]
    int tokens, lives, deck, pace, last_move
    SlotSet hinted         # the mover's
    HandTerms own          # with what the mover alone can tell
    int public_belief[MAX_SLOTS]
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


cdef inline void read_seen_hand(const Reading* reading, const Parade* pos, int seat,
                                CardSet twinned, SeenHand* seen) noexcept nogil:
    cdef const HandBelief* hand = &reading.scene.hands[seat]
    cdef int slot
    read_terms(&reading.sets, hand, &seen.terms)
    for slot in range(hand.slots):
        seen.codes[slot] = code_at(pos, seat, slot)
        seen.classes[slot] = class_of(
            &reading.scene, &reading.heights[0], twinned, seen.codes[slot])
    seen.classes[hand.slots] = NO_CLASS


cdef inline void read_view(const Rules* rules, const Parade* view, const Memory* memory,
                           const Weights* weights, Reading* reading) noexcept nogil:
    cdef Scene* scene = &reading.scene
    cdef int suit, slot, ahead
    look_around(rules, view, &memory.agreed, weights, scene)
    reading.sets = yardsticks_of(&scene.board)
    for suit in range(rules.suits):
        reading.heights[suit] = pile(rules, view, suit)
    reading.tokens = min(scene.tokens, TOKENS - 1)
    reading.lives = min(booms(rules, view), LIVES - 1)
    reading.deck = deck_term(deck_size(rules, view))
    reading.pace = pace_term(scene.pace)
    reading.last_move = last_move_term(rules, view)
    reading.hinted = memory.hinted[scene.mover]
    read_terms(&reading.sets, &scene.own, &reading.own)
    for slot in range(scene.own.slots):
        reading.public_belief[slot] = belief_term(
            &reading.sets, scene.hands[scene.mover].could[slot])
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
        height = reading.heights[suit]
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
    return 2 * class_of(scene, &reading.heights[0], 0, scene.view.last_shown) + was_oldest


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
    cdef const Scene* scene = &reading.scene
    cdef OwnRows* rows = &layout().own
    cdef bint just_hinted = reading.last_move in (HINTED_MOVER, HINTED_MOVER + 1)
    cdef CardSet cards
    cdef int slot, belief, keep, playable, useless, last_copy, soon, rank
    for slot in range(scene.own.slots):
        cards = scene.own.could[slot]
        belief = reading.own.belief[slot]
        keep = reading.own.keep[slot]
        playable = odds_term(cards, reading.sets.playable, ODDS)
        useless = odds_term(cards, ~reading.sets.needed, ODDS)
        last_copy = odds_term(cards, reading.sets.last_copies, ODDS)
        soon = odds_term(cards, scene.soon, ODDS)
        rank = known_rank(scene.board.rules, cards)
        add(features, &rows.slot_belief_keep[slot][belief][keep])
        add(features, &rows.playable_useless_keep[playable][useless][keep])
        add(features, &rows.last_copy_keep_soon[last_copy][keep][soon])
        add(features, &rows.rank_belief_width[rank][belief][reading.own.width[slot]])
        add_if(features, belief != reading.public_belief[slot],
               &rows.public_private[reading.public_belief[slot]][belief])
        add_if(features, reading.hinted >> slot & 1,
               &rows.hinted_belief_slot[just_hinted][belief][slot])


cdef inline void add_seen_hand(const Reading* reading, int seat, const SeenHand* seen,
                               SeenRows* rows, Cursor* features) noexcept nogil:
    cdef const Scene* scene = &reading.scene
    cdef const HandBelief* hand = &scene.hands[seat]
    cdef int status = seen.terms.status
    cdef int chop = seen.classes[seen.terms.chop]
    cdef int unknown_plays = 0
    cdef int slot, kind, belief, keep, told
    cdef CardSet card
    for slot in range(hand.slots):
        card = cards_like(scene.board.rules, seen.codes[slot])
        kind = seen.classes[slot]
        belief = seen.terms.belief[slot]
        keep = seen.terms.keep[slot]
        told = named(scene.board.rules, scene.view, seat, slot)
        add(features, &rows.class_belief_keep[kind][belief][keep])
        add(features, &rows.slot_class_kept[slot][kind][keep == KEPT])
        add(features, &rows.rank_class_keep[rank_of(seen.codes[slot])][kind][keep])
        add(features, &rows.class_width_named[kind][seen.terms.width[slot]][told])
        add_if(features, not card & hand.could[slot], &rows.misread_class_belief[kind][belief])
        unknown_plays += ((card & reading.sets.next) != 0) & (
            not surely_in(hand.could[slot], reading.sets.coming))
    add(features, &rows.status_tokens[status][reading.tokens])
    add(features, &rows.status_chop[status][chop])
    add(features, &rows.chop_tokens[chop][reading.tokens])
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
