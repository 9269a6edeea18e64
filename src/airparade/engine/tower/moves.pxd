# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The legal moves, making one, and taking it back.

from airparade.engine.bits cimport all_if, bit, has, low_bits, lowest_index, popcount, u64
from airparade.engine.rules cimport (
    ACCEPT, ALL_PASSED, HINT_TYPE, NOBODY, NO_CARD, OFFER, PASS, PLAYING, PUT_DOWN, REJECT, Action,
    Move, Rules, TowerUndo,
)
from airparade.engine.sets cimport ActionMask, IdentitySet, PlaceSet, SeatSet, SlotSet
from airparade.engine.tower.position cimport (
    DOWN_ACTION, FIRST_ACCEPT, FIRST_HINT, FIRST_OFFER, PASS_ACTION, REJECT_ACTION, Tower,
    neighbour_in, offer_action, type_at,
)


cdef inline SlotSet slots_of(PlaceSet places, int seat) noexcept nogil:
    return (places >> (3 * seat)) & 7


cdef inline SeatSet seats_with_any(const Rules* rules, PlaceSet places) noexcept nogil:
    return (places | places >> 1 | places >> 2) & rules.all_seats


cdef inline ActionMask moves_towards(const Rules* rules, const Tower* pos, int side) noexcept nogil:
    cdef int seat = pos.turn.player
    cdef int neighbour = rules.neighbour[seat][side]
    cdef u64 offers = (slots_of(pos.fresh[side] & ~pos.barred[side], seat)
                       & all_if(slots_of(pos.fresh[1 - side], neighbour) != 0))
    cdef ActionMask hints = rules.hints_towards[side] & all_if(has(pos.can_hint, 3 * seat))
    return (offers << offer_action(side, 0) | hints) & all_if(has(pos.up, 3 * neighbour))


cdef inline ActionMask answers(const Rules* rules, const Tower* pos) noexcept nogil:
    return ((<u64>(pos.rejections < rules.max_rejections) << REJECT_ACTION)
            | slots_of(pos.fresh[1 - pos.offer_side], pos.turn.player) << FIRST_ACCEPT)


cdef inline ActionMask moves_while_playing(const Rules* rules, const Tower* pos) noexcept nogil:
    if pos.offered != NO_CARD:
        return answers(rules, pos)
    return (bit(PASS_ACTION) | bit(DOWN_ACTION)
            | moves_towards(rules, pos, 0) | moves_towards(rules, pos, 1))


cdef inline void find_fresh(const Rules* rules, Tower* pos, int place) noexcept nogil:
    cdef int side
    cdef u64 has_held
    for side in range(2):
        has_held = has(pos.ever_held[rules.neighbour[place // 3][side]], pos.card_at[place])
        pos.fresh[side] = (pos.fresh[side] | bit(place)) ^ (has_held << place)


cdef inline void swap_cards(const Rules* rules, Tower* pos, int one, int other,
                            bint forwards) noexcept nogil:
    """Trade two places' cards. Backwards, each seat forgets the card that it hands back."""
    cdef int first = pos.card_at[one]
    cdef int second = pos.card_at[other]
    pos.card_at[one], pos.card_at[other] = second, first
    pos.ever_held[one // 3] ^= bit(second if forwards else first)
    pos.ever_held[other // 3] ^= bit(first if forwards else second)
    find_fresh(rules, pos, one)
    find_fresh(rules, pos, other)


cdef inline void lift_bars(Tower* pos) noexcept nogil:
    pos.barred[0] = pos.barred[1] = 0


cdef inline void hint(const Rules* rules, Tower* pos, const Action* action) noexcept nogil:
    cdef int seat = pos.turn.player
    cdef int first = 3 * rules.neighbour[seat][action.side]
    cdef IdentitySet named = bit(action.value)
    cdef IdentitySet every_type = low_bits(rules.identities)
    cdef int slot
    for slot in range(3):
        pos.ruled_out[pos.card_at[first + slot]] |= (
            named ^ (every_type & all_if(type_at(pos, first + slot) == action.value)))
    pos.hints[seat] -= 1
    pos.can_hint ^= <u64>(pos.hints[seat] == 0) << (3 * seat)
    lift_bars(pos)


cdef inline SeatSet seats_that_stay_up(const Rules* rules, const Tower* pos) noexcept nogil:
    cdef SeatSet busy_left = pos.can_hint | seats_with_any(rules, pos.fresh[0])
    cdef SeatSet busy_right = pos.can_hint | seats_with_any(rules, pos.fresh[1])
    cdef SeatSet up = pos.up
    cdef SeatSet before = 0
    while up != before:
        before = up
        up &= (neighbour_in(rules, up, 0) & busy_left) | (neighbour_in(rules, up, 1) & busy_right)
    return up


cdef inline void end_turn(const Rules* rules, Tower* pos, int seat) noexcept nogil:
    cdef SeatSet up = seats_that_stay_up(rules, pos)
    cdef SeatSet later = up & ~low_bits(3 * seat + 1)
    pos.up = up
    pos.turn.player = seat
    if up:
        pos.turn.player = <unsigned int>lowest_index(later | (up & all_if(later == 0))) // 3
    if pos.passes >= popcount(up):
        pos.turn.end = ALL_PASSED


cdef inline void offer(const Rules* rules, Tower* pos, const Action* action) noexcept nogil:
    pos.offered = 3 * pos.turn.player + action.slot
    pos.offer_side = action.side
    pos.turn.player = rules.neighbour[pos.turn.player][action.side]


cdef inline void answer(const Rules* rules, Tower* pos, const Action* action) noexcept nogil:
    cdef int offered = pos.offered
    if action.kind == REJECT:
        pos.barred[pos.offer_side] |= bit(offered)
        pos.rejections += rules.limits_rejections
    else:
        swap_cards(rules, pos, offered, 3 * pos.turn.player + action.slot, True)
        lift_bars(pos)
    pos.offered = NO_CARD
    pos.offer_side = 0


cdef inline void apply(const Rules* rules, Tower* pos, int number) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    cdef int seat = pos.turn.player
    pos.passes = (pos.passes + 1) * (number == PASS_ACTION)
    if pos.offered != NO_CARD:
        seat = pos.offered // 3
        answer(rules, pos, action)
    elif number >= FIRST_HINT:
        hint(rules, pos, action)
    elif number >= FIRST_OFFER:
        offer(rules, pos, action)
        return
    else:
        pos.up ^= <u64>(number == DOWN_ACTION) << (3 * seat)
    end_turn(rules, pos, seat)


cdef inline void apply_and_record(const Rules* rules, Tower* pos, int number,
                                  Move* move) noexcept nogil:
    cdef const Action* action = &rules.actions[number]
    cdef int slot, place
    cdef TowerUndo* before = &move.before.tower
    move.action = number
    move.player = pos.turn.player
    move.card = NO_CARD
    move.touched = move.outcome = 0
    before.passes = pos.passes
    before.offered = pos.offered
    before.offer_side = pos.offer_side
    before.barred[0] = pos.barred[0]
    before.barred[1] = pos.barred[1]
    before.up = pos.up
    if action.kind == PASS or action.kind == PUT_DOWN:
        move.target = NOBODY
    elif action.kind == OFFER or action.kind == HINT_TYPE:
        move.target = rules.neighbour[move.player][action.side]
    else:
        move.target = pos.offered // 3
    if action.kind == HINT_TYPE:
        for slot in range(3):
            place = 3 * move.target + slot
            move.touched |= (type_at(pos, place) == action.value) << slot
            before.ruled_out[slot] = pos.ruled_out[pos.card_at[place]]
    apply(rules, pos, number)


cdef inline bint can_undo(const Rules* rules, const Tower* pos, const Move* move) noexcept nogil:
    cdef const TowerUndo* before = &move.before.tower
    cdef int kind = rules.actions[move.action].kind
    if kind == ACCEPT or kind == REJECT:
        return before.offered < 3 * rules.players and before.offer_side < 2
    return before.offered == NO_CARD and (kind != HINT_TYPE or move.target < rules.players)


cdef inline void undo(const Rules* rules, Tower* pos, const Move* move) noexcept nogil:
    cdef const Action* action = &rules.actions[move.action]
    cdef int slot
    cdef const TowerUndo* before = &move.before.tower
    pos.passes = before.passes
    pos.offered = before.offered
    pos.offer_side = before.offer_side
    pos.barred[0] = before.barred[0]
    pos.barred[1] = before.barred[1]
    pos.up = before.up
    pos.turn.player = move.player
    pos.turn.end = PLAYING
    if action.kind == ACCEPT:
        swap_cards(rules, pos, pos.offered, 3 * move.player + action.slot, False)
    elif action.kind == REJECT:
        pos.rejections -= rules.limits_rejections
    elif action.kind == HINT_TYPE:
        pos.hints[move.player] += 1
        pos.can_hint |= bit(3 * move.player)
        for slot in range(3):
            pos.ruled_out[pos.card_at[3 * move.target + slot]] = before.ruled_out[slot]
