# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# HLE's canonical observation. games/parade/notation.py names its sections.

from airparade.engine.bits cimport all_if, bit, has, low_bits, u8, u64
from airparade.engine.bitstream cimport Stream, put, put_level, put_wide
from airparade.engine.parade.cards cimport RANKS, SUITS, hint_action, is_inverted
from airparade.engine.parade.position cimport (
    Hand, Parade, code_at, hand_length, named, pile, slot_cards, slot_identities,
)
from airparade.engine.rules cimport DISCARD, HINT_RANK, NO_ACTION, PLAY, Action, Rules
from airparade.engine.sets cimport CardSet


# The sizes that lay the sections out. As constants, they fix every shift at compile time.
cdef struct Shape:
    int players, hand_size, suits, ranks, identities, cards, hints, booms
    bint nonstandard


cdef inline void put_hands(const Rules* rules, Shape shape, const Parade* pos, int viewer,
                           Stream* stream) noexcept nogil:
    cdef int seats, slot, seat
    cdef u64 short_hands = 0
    for seats in range(1, shape.players):
        seat = rules.seat_at[viewer + seats]
        for slot in range(shape.hand_size):
            put(stream, rules.identity_bit[code_at(pos, seat, slot)], shape.identities)
    if pos.drawn == shape.cards:
        for seats in range(shape.players):
            if hand_length(pos, rules.seat_at[viewer + seats]) < shape.hand_size:
                short_hands |= bit(seats)
    put(stream, short_hands, shape.players)


cdef inline void put_board(const Rules* rules, Shape shape, const Parade* pos,
                           Stream* stream) noexcept nogil:
    cdef u64 tops = 0
    cdef int suit
    put_level(stream, shape.cards - pos.drawn, shape.cards - shape.players * shape.hand_size)
    for suit in range(shape.suits):
        tops |= (bit(pile(rules, pos, suit)) >> 1) << (suit * shape.ranks)
    put(stream, tops, shape.identities)
    put_level(stream, pos.hints, shape.hints)
    put_level(stream, pos.booms, shape.booms)
    put_wide(stream, pos.discards, shape.cards)


cdef inline void put_last_move(const Rules* rules, Shape shape, const Parade* pos, int viewer,
                               Stream* stream) noexcept nogil:
    cdef const Action* action = &rules.actions[pos.last_action & 63]
    cdef int players = shape.players
    cdef int mover = rules.seat_at[pos.turn.player + players - 1 - viewer]
    cdef u64 moved = all_if(pos.last_action != NO_ACTION)
    cdef u64 hinted = moved & all_if(action.ahead != 0)
    cdef u64 took_card = moved & ~hinted
    cdef int effect = action.kind
    if shape.nonstandard and took_card and is_inverted(rules, pos.last_shown):
        effect = DISCARD if effect == PLAY else PLAY
    # HLE puts play before discard, the reverse of its own action ids.
    cdef int kind = effect ^ (effect <= PLAY)
    cdef u64 outcome = pos.last_outcome & all_if(effect == PLAY)
    cdef int value = action.value + shape.suits * (action.kind == HINT_RANK)

    put(stream, (bit(mover) | bit(players + kind)) & moved, players + 4)
    put(stream, hinted & (bit(rules.seat_at[mover + action.ahead]) | bit(players + value)
                          | <u64>pos.last_shown << (players + shape.suits + shape.ranks)),
        players + shape.suits + shape.ranks + shape.hand_size)
    put(stream, took_card & (
            (bit(action.slot) & low_bits(shape.hand_size))
            | <u64>rules.identity_bit[pos.last_shown] << shape.hand_size
            | outcome << (shape.hand_size + shape.identities)),
        shape.hand_size + shape.identities + 2)


cdef inline u64 hints_sure_to_touch(const Rules* rules, const Hand* hand, int slot,
                                    int kind) noexcept nogil:
    """None until a hint of the kind has touched the card."""
    cdef CardSet possible = slot_cards(rules, hand, slot)
    cdef int value
    cdef int first = hint_action(rules, 1, kind, 0)
    cdef u64 sure = 0
    if has(named(hand, slot), kind):
        for value in range(rules.suit_hints if kind == SUITS else rules.rank_hints):
            sure |= <u64>((possible & ~rules.reach[first + value].cards) == 0) << value
    return sure


cdef inline void put_knowledge(const Rules* rules, Shape shape, const Hand* hand,
                               Stream* stream) noexcept nogil:
    cdef const u8* suits = <const u8*>&hand.known[SUITS]
    cdef const u8* ranks = <const u8*>&hand.known[RANKS]
    cdef int slot
    cdef u64 known
    for slot in range(shape.hand_size):
        if shape.nonstandard:
            known = (slot_identities(rules, hand, slot)
                     | hints_sure_to_touch(rules, hand, slot, SUITS) << shape.identities
                     | hints_sure_to_touch(rules, hand, slot, RANKS)
                     << (shape.identities + shape.suits))
        else:
            known = rules.encoded[SUITS][suits[slot]] & rules.encoded[RANKS][ranks[slot]]
        put(stream, known, shape.identities + shape.suits + shape.ranks)


cdef inline void put_all(const Rules* rules, Shape shape, const Parade* pos, int viewer,
                         Stream stream) noexcept nogil:
    cdef int seats
    put_hands(rules, shape, pos, viewer, &stream)
    put_board(rules, shape, pos, &stream)
    put_last_move(rules, shape, pos, viewer, &stream)
    for seats in range(shape.players):
        put_knowledge(rules, shape, &pos.hands[rules.seat_at[viewer + seats]], &stream)


cdef inline Shape usual_shape(int players, int hand_size) noexcept nogil:
    return Shape(players, hand_size, 5, 5, 25, 50, 8, 3, False)


cdef inline bint has_usual_shape(const Rules* rules) noexcept nogil:
    return (rules.identities == 25 and rules.max_hints == 8 and rules.max_booms == 3
            and rules.hand_size == (5 if rules.players < 4 else 4) and not rules.nonstandard)


cdef inline Shape shape_of(const Rules* rules) noexcept nogil:
    return Shape(rules.players, rules.hand_size, rules.suits, rules.ranks, rules.identities,
                 rules.card_count, rules.max_hints, rules.max_booms, rules.nonstandard)


cdef inline void encode(const Rules* rules, const Parade* pos, int viewer,
                        Stream* stream) noexcept nogil:
    cdef bint usual = has_usual_shape(rules)
    if usual and rules.players == 2:
        put_all(rules, usual_shape(2, 5), pos, viewer, stream[0])
    elif usual and rules.players == 3:
        put_all(rules, usual_shape(3, 5), pos, viewer, stream[0])
    elif usual and rules.players == 4:
        put_all(rules, usual_shape(4, 4), pos, viewer, stream[0])
    elif usual and rules.players == 5:
        put_all(rules, usual_shape(5, 4), pos, viewer, stream[0])
    else:
        put_all(rules, shape_of(rules), pos, viewer, stream[0])
