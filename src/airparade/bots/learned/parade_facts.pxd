# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The inputs for learning Air Parade from nothing: facts and exact chances, and no strategy. Stored
# weights rest on the order of these rows: see VERSION in weights.py.

from airparade.bots.common cimport Board, clamp, pace, read_board, surely_in, throws_away
from airparade.bots.expert.conventions cimport cycled, highest_index, without_slot
from airparade.bots.learned.question cimport (
    ORIGIN, TO_JUDGE, TO_MOVE, Choices, Cursor, Purpose, Question, Row, add, add_choice, add_if,
    copy_rows, end_only_input,
)
from airparade.engine.bits cimport has, u64
from airparade.engine.parade.cards cimport hint_action
from airparade.engine.parade.variants cimport cycled_slot
from airparade.engine.parade.view cimport view as make_view
from airparade.engine.rules cimport NO_ACTION
from airparade.native cimport (
    CYCLED, HINT_SUIT, MAX_ACTIONS, MAX_PARADE_SEATS, MAX_SLOTS, NOBODY, SCORED, ActionMask,
    CardSet, Move, Parade, Rules, SlotSet, action_kind, action_slot, action_towards, action_value,
    booms, cards_after, cards_held, cards_like, cards_of_rank, cards_played, cards_touched, code_at,
    count_identities, deck_size, hints_left, inverted_cards, legal_mask, lowest_code, pile,
    pop_lowest, popcount, possible_cards, rank_of, seat_after, slots_named, slots_touched,
    turns_left, unseen_by_both,
)

ctypedef int Count
cdef enum:
    KINDS = 2          # of hint, suit and rank; or of move with a card, discard and play
    VALUES = 6         # of a hint of one kind
    RANKS = 6          # from 1; also the height of a pile
    TOKENS = 10
    LIVES = 4
    FEW_CARDS = 6      # in the deck. Up to here each number has its row, and then every third.
    DECKS = 22
    PACES = 10
    SCORES = 31
    LOSSES = 8
    NO_SLOT = 6        # in place of the newest slot of a hint that touches none

ctypedef int Chance
cdef enum:
    IMPOSSIBLE
    UNDER_AN_EIGHTH
    UNDER_A_QUARTER
    UNDER_A_HALF
    UNDER_THREE_QUARTERS
    LIKELY
    CERTAIN
    CHANCES


cdef struct TableRows:
    Row always
    Row tokens[TOKENS]
    Row half_token
    Row lives[LIVES]
    Row deck[DECKS]
    Row turns_left[MAX_PARADE_SEATS + 1]
    Row pace[PACES]
    Row lowest_pile[RANKS]


cdef struct LastMoveRows:
    Row newest_touched[KINDS][MAX_SLOTS + 1]
    Row touched[KINDS][MAX_SLOTS]
    Row value[KINDS][VALUES]
    Row target[MAX_PARADE_SEATS]
    Row slot[KINDS][MAX_SLOTS + 1]
    Row boomed


# What hints and counting tell a card's holder.
cdef struct KnownRows:
    Row playable[CHANCES]
    Row useless[CHANCES]
    Row last_copy[CHANCES]
    Row inverted[CHANCES]
    Row surely_soon
    Row named[KINDS]
    Row rank[RANKS]
    Row newest_of_a_hint[KINDS]
    Row in_last_hint


# What a card is.
cdef struct CardRows:
    Row playable, useless, last_copy, soon, twinned, inverted
    Row rank[RANKS]


cdef struct PartnerSlotRows:
    KnownRows known
    CardRows card
    Row hint_proves_playable[KINDS]
    Row hinted_with[KINDS][MAX_SLOTS]      # a newer slot


# What only the value network gets.
cdef struct TruthRows:
    CardRows own[MAX_SLOTS]
    Row score[SCORES]
    Row lost[LOSSES]


# The partners come last, so that a smaller table has fewer rows.
cdef struct ParadeRows:
    TableRows table
    LastMoveRows last_move
    KnownRows own[MAX_SLOTS]
    TruthRows truth
    PartnerSlotRows partner[MAX_PARADE_SEATS - 1][MAX_SLOTS]


cdef struct HintOutputs:
    Row value[KINDS][VALUES]
    Row newest_touched[KINDS][MAX_SLOTS + 1]


cdef struct ParadeOutputs:
    Row slot[KINDS][MAX_SLOTS + 1]     # the slot after a hand's last is the deck
    Row any_slot[KINDS]
    HintOutputs partner[MAX_PARADE_SEATS - 1]


# The memory, which all seats share: the slots that earlier hints touched.
cdef struct Touches:
    SlotSet newest_of_a_hint[MAX_PARADE_SEATS][KINDS]
    SlotSet in_last_hint[MAX_PARADE_SEATS]


cdef struct Sight:
    Board board
    const Parade* view
    const Touches* touches
    int mover
    CardSet soon           # one step from playable
    CardSet in_sight       # held by a partner
    CardSet twinned        # held twice by the partners


cdef inline ParadeRows* layout() noexcept nogil:
    return <ParadeRows*>&ORIGIN[0]


cdef inline int rows_for(int players) noexcept nogil:
    return sizeof(ParadeRows) - (MAX_PARADE_SEATS - players) * MAX_SLOTS * sizeof(PartnerSlotRows)


cdef inline int outputs_for(int players) noexcept nogil:
    return sizeof(ParadeOutputs) - (MAX_PARADE_SEATS - players) * sizeof(HintOutputs)


cdef inline int newest_of(SlotSet touched) noexcept nogil:
    return highest_index(touched) if touched else NO_SLOT


cdef inline SlotSet after_move(const Rules* rules, const Move* move, const Parade* view,
                               SlotSet slots) noexcept nogil:
    """Where these cards of the mover's lie now."""
    if move.target == NOBODY:
        return without_slot(slots, action_slot(rules, move.action))
    if move.outcome >= CYCLED:
        return cycled(slots, cycled_slot(move.outcome), cards_held(rules, view, move.player) - 1)
    return slots


cdef inline int observe(const Rules* rules, const Move* move, const void* seen, void* memory,
                        const void* parameters) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef Touches* touches = <Touches*>memory
    cdef SlotSet* newest = &touches.newest_of_a_hint[move.player][0]
    cdef int kind
    for kind in range(KINDS):
        newest[kind] = after_move(rules, move, view, newest[kind])
    touches.in_last_hint[move.player] = after_move(
        rules, move, view, touches.in_last_hint[move.player])
    if move.target == NOBODY:
        return 0
    touches.in_last_hint[move.target] = move.touched
    if move.touched:
        kind = action_kind(rules, move.action) - HINT_SUIT
        touches.newest_of_a_hint[move.target][kind] |= 1 << newest_of(move.touched)
    return 0


cdef inline Chance chance_of(CardSet cards, CardSet wanted) noexcept nogil:
    cdef int total = popcount(cards)
    cdef int some = popcount(cards & wanted)
    return ((some > 0) + (8 * some >= total) + (4 * some >= total) + (2 * some >= total)
            + (4 * some >= 3 * total) + (some == total))


cdef inline int coarse(int count, int rows) noexcept nogil:
    if count > FEW_CARDS:
        count = FEW_CARDS + (count - FEW_CARDS) // 3
    return clamp(count, 0, rows - 1)


cdef inline void look(const Rules* rules, const Parade* view, const Touches* touches,
                      Sight* sight) noexcept nogil:
    cdef CardSet card
    cdef u64 playable = view.playable & rules.top_copies
    cdef int ahead, slot
    read_board(rules, view, &sight.board)
    sight.view = view
    sight.touches = touches
    sight.mover = view.turn.player
    sight.soon = 0
    while playable:
        sight.soon |= cards_after(rules, rules.sorted_deck[pop_lowest(&playable)])
    sight.soon &= sight.board.needed
    sight.in_sight = 0
    sight.twinned = 0
    for ahead in range(1, rules.players):
        for slot in range(rules.hand_size):
            card = cards_like(rules, code_at(view, seat_after(rules, sight.mover, ahead), slot))
            sight.twinned |= sight.in_sight & card
            sight.in_sight |= card


cdef inline void add_table(const Sight* sight, Cursor* features) noexcept nogil:
    cdef const Rules* rules = sight.board.rules
    cdef const Parade* view = sight.view
    cdef TableRows* rows = &layout().table
    cdef int suit
    cdef int lowest_pile = rules.ranks
    for suit in range(rules.suits):
        lowest_pile = min(lowest_pile, pile(rules, view, suit))
    add(features, &rows.always)
    add(features, &rows.tokens[min(hints_left(rules, view, 0), TOKENS - 1)])
    add_if(features, rules.half_hints & view.hints, &rows.half_token)
    add(features, &rows.lives[min(booms(rules, view), LIVES - 1)])
    add(features, &rows.deck[coarse(deck_size(rules, view), DECKS)])
    add_if(features, deck_size(rules, view) == 0, &rows.turns_left[turns_left(rules, view)])
    add(features, &rows.pace[coarse(pace(rules, view, sight.board.needed) + 1, PACES)])
    add(features, &rows.lowest_pile[lowest_pile])


cdef inline void add_last_move(const Rules* rules, const Parade* view,
                               Cursor* features) noexcept nogil:
    cdef LastMoveRows* rows = &layout().last_move
    cdef int action = view.last_action
    cdef u64 touched = view.last_shown
    cdef bint was_for_pile
    if action == NO_ACTION:
        return
    cdef int kind = action_kind(rules, action) - HINT_SUIT
    if kind < 0:
        was_for_pile = not throws_away(rules, action, view.last_shown)
        add(features, &rows.slot[was_for_pile][action_slot(rules, action)])
        add_if(features, was_for_pile and not view.last_outcome & SCORED, &rows.boomed)
        return
    add(features, &rows.newest_touched[kind][newest_of(touched)])
    add(features, &rows.value[kind][action_value(rules, action)])
    add_if(features, rules.players > 2, &rows.target[action_towards(rules, action)])
    while touched:
        add(features, &rows.touched[kind][pop_lowest(&touched)])


cdef inline void add_known(const Sight* sight, int seat, int slot, CardSet cards, KnownRows* rows,
                           Cursor* features) noexcept nogil:
    """The usual chances have no row, which makes the list short."""
    if not cards:      # only a supposed position can be so
        return
    cdef const Board* board = &sight.board
    cdef const Rules* rules = board.rules
    cdef Chance playable = chance_of(cards, board.playable)
    cdef Chance useless = chance_of(cards, ~board.needed)
    cdef Chance last_copy = chance_of(cards, board.last_copies)
    cdef int rank = rank_of(lowest_code(rules, cards))
    cdef int kind
    add_if(features, playable != UNDER_A_HALF, &rows.playable[playable])
    add_if(features, useless >= UNDER_A_HALF, &rows.useless[useless])
    add_if(features, last_copy > UNDER_A_HALF, &rows.last_copy[last_copy])
    if inverted_cards(rules):
        add(features, &rows.inverted[chance_of(cards, inverted_cards(rules))])
    add_if(features, surely_in(cards, sight.soon), &rows.surely_soon)
    add_if(features, surely_in(cards, cards_of_rank(rules, rank)), &rows.rank[rank])
    for kind in range(KINDS):
        add_if(features, has(slots_named(sight.view, seat, HINT_SUIT + kind), slot),
               &rows.named[kind])
        add_if(features, has(sight.touches.newest_of_a_hint[seat][kind], slot),
               &rows.newest_of_a_hint[kind])
    add_if(features, has(sight.touches.in_last_hint[seat], slot), &rows.in_last_hint)


cdef inline void add_card(const Sight* sight, int code, CardSet twinned, CardRows* rows,
                          Cursor* features) noexcept nogil:
    cdef const Board* board = &sight.board
    cdef CardSet card = cards_like(board.rules, code)
    add_if(features, (card & board.playable) != 0, &rows.playable)
    add_if(features, (card & board.needed) == 0, &rows.useless)
    add_if(features, (card & board.last_copies) != 0, &rows.last_copy)
    add_if(features, (card & sight.soon) != 0, &rows.soon)
    add_if(features, (card & twinned & board.needed) != 0, &rows.twinned)
    add_if(features, (card & inverted_cards(board.rules)) != 0, &rows.inverted)
    add(features, &rows.rank[rank_of(code)])


cdef inline void add_own_hand(const Sight* sight, Cursor* features) noexcept nogil:
    cdef const Rules* rules = sight.board.rules
    cdef CardSet unseen = unseen_by_both(rules, sight.view, sight.mover, sight.mover)
    cdef CardSet cards
    cdef int slot
    for slot in range(cards_held(rules, sight.view, sight.mover)):
        cards = unseen & possible_cards(rules, sight.view, sight.mover, slot)
        add_known(sight, sight.mover, slot, cards, &layout().own[slot], features)


cdef inline void add_hints(const Sight* sight, int ahead, int kind, const CardSet* could,
                           SlotSet* touched_by, Cursor* features) noexcept nogil:
    """What the hints of one kind would do to a hand. It writes touched_by[hint]."""
    cdef const Rules* rules = sight.board.rules
    cdef PartnerSlotRows* rows = &layout().partner[ahead - 1][0]
    cdef int seat = seat_after(rules, sight.mover, ahead)
    cdef int first = hint_action(rules, ahead, kind, 0)
    cdef int values = rules.rank_hints if kind else rules.suit_hints
    cdef u64 touched
    cdef u64 proven = 0
    cdef u64 pairs = 0     # a byte for each slot, with the newer ones that share a hint with it
    cdef int hint, slot, pair
    for hint in range(first, first + values):
        touched = slots_touched(rules, sight.view, seat, hint)
        touched_by[hint] = touched
        while touched:
            slot = pop_lowest(&touched)
            proven |= surely_in(could[slot] & cards_touched(rules, hint),
                                sight.board.playable) << slot
            pairs |= touched << (8 * slot)
    while proven:
        add(features, &rows[pop_lowest(&proven)].hint_proves_playable[kind])
    while pairs:
        pair = pop_lowest(&pairs)
        add(features, &rows[pair // 8].hinted_with[kind][pair % 8])


cdef inline void add_partner(const Sight* sight, int ahead, SlotSet* touched_by,
                             Cursor* features) noexcept nogil:
    cdef const Rules* rules = sight.board.rules
    cdef PartnerSlotRows* rows = &layout().partner[ahead - 1][0]
    cdef int seat = seat_after(rules, sight.mover, ahead)
    cdef CardSet unseen = unseen_by_both(rules, sight.view, sight.mover, seat)
    cdef CardSet could[MAX_SLOTS]
    cdef int slot, kind
    for slot in range(cards_held(rules, sight.view, seat)):
        could[slot] = unseen & possible_cards(rules, sight.view, seat, slot)
        add_known(sight, seat, slot, could[slot], &rows[slot].known, features)
        add_card(sight, code_at(sight.view, seat, slot), sight.twinned, &rows[slot].card, features)
    for kind in range(KINDS):
        add_hints(sight, ahead, kind, could, touched_by, features)


cdef inline void list_choices(const Rules* rules, const Parade* view, const SlotSet* touched_by,
                              Choices* choices) noexcept nogil:
    cdef ParadeOutputs* outputs = <ParadeOutputs*>&ORIGIN[0]
    cdef HintOutputs* hints
    cdef ActionMask legal = legal_mask(rules, view)
    cdef int action, kind
    choices.count = 0
    while legal:
        action = pop_lowest(&legal)
        kind = action_kind(rules, action)
        if kind < HINT_SUIT:
            add_choice(choices, action, &outputs.slot[kind][action_slot(rules, action)],
                       &outputs.any_slot[kind])
            continue
        kind -= HINT_SUIT
        hints = &outputs.partner[action_towards(rules, action) - 1]
        add_choice(choices, action, &hints.value[kind][action_value(rules, action)],
                   &hints.newest_touched[kind][newest_of(touched_by[action])])


cdef inline void add_truth(const Sight* sight, const Parade* pos, Cursor* features) noexcept nogil:
    cdef const Rules* rules = sight.board.rules
    cdef TruthRows* rows = &layout().truth
    cdef int played = cards_played(rules, pos)
    cdef int lost = rules.max_score - played - count_identities(rules, sight.board.needed)
    cdef int slot
    add(features, &rows.score[played])
    add(features, &rows.lost[min(lost, LOSSES - 1)])
    for slot in range(cards_held(rules, pos, sight.mover)):
        add_card(sight, code_at(pos, sight.mover, slot), sight.in_sight, &rows.own[slot], features)


cdef inline void read(const Rules* rules, const void* table, const void* memory, Purpose purpose,
                      Question* question) noexcept nogil:
    cdef const Parade* pos = <const Parade*>table
    cdef const Parade* view = pos
    cdef Parade seen
    cdef Sight sight
    cdef SlotSet touched_by[MAX_ACTIONS]
    cdef Cursor features = Cursor(&question.for_policy.rows[0])
    cdef int ahead
    if purpose != TO_MOVE:
        make_view(rules, pos, pos.turn.player, &seen)
        view = &seen
    look(rules, view, <const Touches*>memory, &sight)
    add_table(&sight, &features)
    add_last_move(rules, view, &features)
    add_own_hand(&sight, &features)
    for ahead in range(1, rules.players):
        add_partner(&sight, ahead, touched_by, &features)
    end_only_input(&question.for_policy, &features)
    if purpose != TO_JUDGE:
        list_choices(rules, view, touched_by, &question.choices)
    if purpose != TO_MOVE:
        features = copy_rows(&question.for_policy, question.for_policy.ends[0], &question.for_value)
        add_truth(&sight, pos, &features)
        end_only_input(&question.for_value, &features)
        question.anchor = cards_played(rules, pos)
