# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The legal moves, making one, and taking it back.

from airparade.engine.bits cimport (
    BYTE_TOPS, all_if, byte_at, equal_bytes, gather_bytes, low_bits, lowest_index, popcount, select,
    u8, unlikely, with_byte, without_byte,
)
from airparade.engine.parade.cards cimport (
    RANKS, SUITS, deck_play, first_hint, is_inverted, one_copy, play_action,
)
from airparade.engine.parade.position cimport (
    Hand, Parade, code_at, deck_size, find_hintable, hand_length, hints_after, settle_top_card,
    take_top_card,
)
from airparade.engine.parade.variants cimport (
    cycle_hand, cycled_slot, has_fallen_short, learn_by_table, move_card, reached_slots,
    variant_moves,
)
from airparade.engine.rules cimport (
    CYCLED, FELL_SHORT, HINT_SUIT, NOBODY, NO_CARD, OUT_OF_BOOMS, OUT_OF_TURNS, PERFECT, PLAYING,
    REGAINED_HINT, SCORED, STUCK, Action, Move, ParadeUndo, Rules,
)
from airparade.engine.sets cimport ActionMask, CardSet, SlotBytes


cdef inline ActionMask plain_moves(const Rules* rules, const Parade* pos) noexcept nogil:
    # The mover's hand is always full: whoever could not draw has had their last turn.
    return (rules.actions_at_max_hints
            | (rules.discard_actions & all_if(pos.hints < rules.max_hints))
            | (pos.hintable & all_if(pos.hints > 0)))


cdef inline ActionMask moves_while_playing(const Rules* rules, const Parade* pos) noexcept nogil:
    if unlikely(rules.nonstandard):
        return variant_moves(rules, pos, plain_moves(rules, pos))
    return plain_moves(rules, pos)


cdef inline void draw(const Rules* rules, Parade* pos, Hand* hand) noexcept nogil:
    if deck_size(rules, pos):
        hand.codes |= take_top_card(rules, pos) << (8 * (rules.hand_size - 1))
        hand.known[SUITS] |= rules.newest_unknown[SUITS]
        hand.known[RANKS] |= rules.newest_unknown[RANKS]


cdef inline int take_card(Hand* hand, size_t slot) noexcept nogil:
    cdef int code = byte_at(hand.codes, slot)
    cdef SlotBytes older = low_bits(8 * slot)
    hand.codes = without_byte(hand.codes, older)
    hand.known[SUITS] = without_byte(hand.known[SUITS], older)
    hand.known[RANKS] = without_byte(hand.known[RANKS], older)
    return code


cdef inline void lay_down(const Rules* rules, Parade* pos, int code, int played) noexcept nogil:
    if unlikely(rules.inverted != 0):
        played ^= is_inverted(rules, code)
    # Flags of 0 or 1 stand in for branches, which random play would mispredict.
    cdef int scored = played & ((pos.playable & rules.copies[code]) != 0)
    cdef int earns_hint = (played ^ 1) | (scored & rules.returns_hint[code])
    cdef int regains_hint = earns_hint & (pos.hints < rules.max_hints)

    pos.played |= rules.top_copy[code] & all_if(scored)
    pos.playable ^= rules.copies_and_next[code] & all_if(scored)
    pos.discards |= one_copy(rules, ~pos.discards, code) & ~all_if(scored)
    pos.booms -= played - scored
    pos.hints += regains_hint
    pos.last_shown = code
    pos.last_outcome = scored * SCORED | regains_hint * REGAINED_HINT


cdef inline void play_or_discard(const Rules* rules, Parade* pos, Hand* hand,
                                 size_t number) noexcept nogil:
    cdef int played = number >= <size_t>play_action(rules, 0)
    lay_down(rules, pos, take_card(hand, number - (play_action(rules, 0) & all_if(played))), played)
    draw(rules, pos, hand)


cdef inline SlotBytes matching_slots(SlotBytes codes, const Action* action) noexcept nogil:
    """1 in the byte of each slot that a hint touches."""
    return equal_bytes(codes & action.field, action.pattern)


cdef inline void learn(Hand* hand, const Action* action, SlotBytes matching) noexcept nogil:
    """Matching slots keep only the hinted value; the others lose it."""
    cdef SlotBytes* known = &hand.known[action.kind - HINT_SUIT]
    cdef SlotBytes touched = matching * 0xFF
    known[0] = (known[0] & ~action.flag & ~touched) | ((action.flag | BYTE_TOPS) & touched)


cdef inline void hint(Parade* pos, Hand* target, const Action* action) noexcept nogil:
    cdef SlotBytes matching = matching_slots(target.codes, action)
    learn(target, action, matching)
    pos.hints -= 1
    pos.last_shown = gather_bytes(matching)
    pos.last_outcome = 0


cdef inline void unusual_hint(const Rules* rules, Parade* pos, size_t number) noexcept nogil:
    cdef Hand* target = &pos.hands[rules.target_of[pos.turn.player][number]]
    cdef SlotBytes matching = reached_slots(rules, target.codes, &rules.reach[number])
    learn_by_table(rules, target, number, matching)
    pos.hints -= 1 << rules.half_hints
    pos.barred_kind = rules.actions[number].kind * rules.alternating
    pos.last_shown = gather_bytes(matching)
    pos.last_outcome = cycle_hand(pos, pos.turn.player) if rules.card_cycle else 0


cdef inline bint is_stuck(const Rules* rules, const Parade* pos) noexcept nogil:
    """Whether every pile's next card is discarded, or with a seat whose turns are over."""
    cdef CardSet within_reach = pos.playable & ~pos.discards
    cdef int seats, slot, seat
    for seats in range(pos.turns_left, rules.players):
        seat = rules.seat_at[pos.turn.player + seats]
        for slot in range(rules.hand_size):
            within_reach ^= one_copy(rules, within_reach, code_at(pos, seat, slot))
    return within_reach == 0


cdef inline int end_of_game(const Rules* rules, const Parade* pos) noexcept nogil:
    if unlikely(pos.booms == 0):
        return OUT_OF_BOOMS
    if unlikely(pos.playable == 0):
        return PERFECT
    if unlikely(pos.turns_left == 0):
        return OUT_OF_TURNS
    if unlikely(rules.ends_early):
        if rules.all_or_nothing:
            return FELL_SHORT if has_fallen_short(rules, pos) else PLAYING
        if is_stuck(rules, pos):
            return STUCK
    return PLAYING


cdef inline bint end_may_be_hidden(const Rules* rules, const Parade* pos) noexcept nogil:
    """In the last round, being stuck depends on the cards of seats whose turns are over. A sample
    for such a seat keeps its view's verdict, whatever cards it drew."""
    return rules.end_when_stuck and pos.turns_left < rules.players


cdef inline void end_turn(const Rules* rules, Parade* pos, size_t mover, int number) noexcept nogil:
    pos.last_action = number
    pos.hintable = hints_after(rules, pos.hintable, &pos.hands[mover])
    pos.turn.player = rules.seat_at[mover + 1]
    pos.turn.end = end_of_game(rules, pos)


cdef inline void apply_card(const Rules* rules, Parade* pos, size_t number) noexcept nogil:
    cdef size_t mover = pos.turn.player
    pos.turns_left -= pos.drawn == rules.last_round_from
    play_or_discard(rules, pos, &pos.hands[mover], number)
    end_turn(rules, pos, mover, number)
    settle_top_card(rules, pos)


cdef inline void apply_plain_hint(const Rules* rules, Parade* pos, size_t number) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    cdef size_t mover = pos.turn.player
    pos.turns_left -= deck_size(rules, pos) == 0
    # The turn's end reads nothing that a hint changes, and the next move waits for it alone.
    end_turn(rules, pos, mover, number)
    hint(pos, &pos.hands[rules.target_of[mover][number]], action)


cdef inline void apply_unusual(const Rules* rules, Parade* pos, size_t number) noexcept nogil:
    """A hint, or a move with the deck's last card."""
    pos.turns_left -= pos.drawn == rules.last_round_from
    if rules.actions[number].ahead:
        unusual_hint(rules, pos, number)
    else:
        lay_down(rules, pos, take_top_card(rules, pos), number == <size_t>deck_play(rules))
    end_turn(rules, pos, pos.turn.player, number)


cdef inline void apply_hint(const Rules* rules, Parade* pos, size_t number) noexcept nogil:
    if unlikely(rules.nonstandard):
        apply_unusual(rules, pos, number)
    else:
        apply_plain_hint(rules, pos, number)


cdef inline void apply(const Rules* rules, Parade* pos, int number) noexcept nogil:
    if number < first_hint(rules):
        apply_card(rules, pos, number)
    else:
        apply_hint(rules, pos, number)


cdef inline void apply_nth(const Rules* rules, Parade* pos, ActionMask moves,
                           size_t n) noexcept nogil:
    """Make move number n of a plain game's set, in which the plays and discards have no gap.

    Counting tells a card from a hint sooner than selecting would, and that branch is a coin toss.
    """
    if n < <size_t>popcount(moves & ~rules.hint_actions):
        apply_card(rules, pos, lowest_index(moves) + n)
    else:
        apply_plain_hint(rules, pos, select(moves, n))


cdef inline void apply_and_record(const Rules* rules, Parade* pos, int number,
                                  Move* move) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    cdef int seat = rules.target_of[pos.turn.player][number]
    cdef ParadeUndo* before = &move.before.parade
    move.action = number
    move.player = pos.turn.player
    before.hints = pos.hints
    before.booms = pos.booms
    before.turns_left = pos.turns_left
    before.drawn = pos.drawn
    before.last_action = pos.last_action
    before.last_shown = pos.last_shown
    before.last_outcome = pos.last_outcome
    before.barred_kind = pos.barred_kind
    before.known[SUITS] = pos.hands[seat].known[SUITS]
    before.known[RANKS] = pos.hands[seat].known[RANKS]
    before.discards = pos.discards
    apply(rules, pos, number)
    move.outcome = pos.last_outcome
    if action.ahead:
        move.target = seat
        move.card = NO_CARD
        move.touched = pos.last_shown
    else:
        move.target = NOBODY
        move.card = rules.identity[pos.last_shown]
        move.touched = 0


cdef inline bint can_undo(const Rules* rules, const Parade* pos, const Move* move) noexcept nogil:
    cdef const ParadeUndo* before = &move.before.parade
    if (pos.last_action != move.action or before.last_shown >= 64
            or rules.seat_at[move.player + 1] != pos.turn.player):
        return False
    if rules.actions[move.action].ahead:
        return (move.target == rules.target_of[move.player][move.action]
                and before.drawn == pos.drawn
                and cycled_slot(move.outcome) < hand_length(pos, move.player))
    return (move.target == NOBODY and move.card == rules.identity[pos.last_shown]
            and pos.drawn == before.drawn + (before.drawn < rules.card_count))


cdef inline void undo(const Rules* rules, Parade* pos, const Move* move) noexcept nogil:
    cdef Hand* hand = &pos.hands[move.player if move.target == NOBODY else move.target]
    cdef int newest = rules.hand_size - 1
    cdef int slot = rules.actions[move.action].slot
    cdef u8 code
    cdef const ParadeUndo* before = &move.before.parade
    pos.hints = before.hints
    pos.booms = before.booms
    pos.turns_left = before.turns_left
    pos.drawn = before.drawn
    pos.last_action = before.last_action
    pos.last_shown = before.last_shown
    pos.last_outcome = before.last_outcome
    pos.barred_kind = before.barred_kind
    if move.target == NOBODY:
        code = rules.code[move.card]
        if deck_size(rules, pos):
            pos.deck[pos.drawn] = byte_at(hand.codes, newest) if slot <= newest else code
        if slot <= newest:     # else it was played from the deck
            hand.codes = with_byte(hand.codes & low_bits(8 * newest), slot, code)
        if move.outcome & SCORED:
            pos.played ^= rules.top_copy[code]
            pos.playable ^= rules.copies_and_next[code]
    elif move.outcome >= CYCLED:
        move_card(&pos.hands[move.player], hand_length(pos, move.player) - 1,
                  cycled_slot(move.outcome))
    hand.known[SUITS] = before.known[SUITS]
    hand.known[RANKS] = before.known[RANKS]
    pos.discards = before.discards
    pos.turn.player = move.player
    pos.turn.end = PLAYING
    find_hintable(rules, pos)
