# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# The Hanabi Learning Environment's canonical observation. layout.py names its sections.

from airparade.engine.bits cimport BYTE_TOPS, all_if, bit, u64
from airparade.engine.bitstream cimport Stream, put, put_level, put_wide
from airparade.engine.parade.cards cimport RANK_BITS, RANKS, SUIT_BITS, SUITS
from airparade.engine.parade.position cimport Hand, Parade, code_at, deck_size, hand_length, pile
from airparade.engine.rules cimport HINT_RANK, NO_CARD, PLAY, Action, Rules


cdef inline void put_hands(const Rules* rules, const Parade* pos, int viewer,
                           Stream* stream) noexcept nogil:
    cdef int seats, slot, seat
    cdef u64 short_hands = 0
    for seats in range(1, rules.players):
        seat = rules.seat_at[viewer + seats]
        for slot in range(rules.hand_size):
            put(stream, rules.identity_bit[code_at(pos, seat, slot)], rules.identities)
    if pos.turns_left < rules.players:
        for seats in range(rules.players):
            if hand_length(pos, rules.seat_at[viewer + seats]) < rules.hand_size:
                short_hands |= bit(seats)
    put(stream, short_hands, rules.players)


cdef inline void put_board(const Rules* rules, const Parade* pos, Stream* stream) noexcept nogil:
    cdef u64 tops = 0
    cdef int suit
    put_level(stream, deck_size(rules, pos), rules.cards - rules.players * rules.hand_size)
    for suit in range(rules.suits):
        tops |= (bit(pile(rules, pos, suit)) >> 1) << (suit * rules.ranks)
    put(stream, tops, rules.identities)
    put_level(stream, pos.hints, rules.hints)
    put_level(stream, pos.booms, rules.booms)
    put_wide(stream, pos.discards, rules.cards)


cdef inline void put_last_move(const Rules* rules, const Parade* pos, int viewer,
                               Stream* stream) noexcept nogil:
    cdef const Action* action = &rules.actions[pos.last_action & 63]
    cdef int players = rules.players
    cdef int mover = rules.seat_at[pos.turn.player + players - 1 - viewer]
    cdef u64 moved = all_if(pos.last_action != NO_CARD)
    cdef u64 hinted = moved & all_if(action.towards != 0)
    cdef u64 took_card = moved & ~hinted
    # HLE puts play before discard, the reverse of its own action ids.
    cdef int kind = action.kind ^ (action.kind <= PLAY)
    cdef u64 outcome = pos.last_outcome & all_if(action.kind == PLAY)
    cdef int value = action.value + rules.suits * (action.kind == HINT_RANK)

    put(stream, (bit(mover) | bit(players + kind)) & moved, players + 4)
    put(stream, hinted & (bit(rules.seat_at[mover + action.towards]) | bit(players + value)
                          | <u64>pos.last_shown << (players + rules.suits + rules.ranks)),
        players + rules.suits + rules.ranks + rules.hand_size)
    put(stream, took_card & (
            bit(action.slot) | <u64>rules.identity_bit[pos.last_shown] << rules.hand_size
            | outcome << (rules.hand_size + rules.identities)),
        rules.hand_size + rules.identities + 2)


cdef inline void put_knowledge(const Rules* rules, const Hand* hand, Stream* stream) noexcept nogil:
    cdef u64 suits = hand.known[SUITS], ranks = hand.known[RANKS]
    cdef u64 named_suits = suits & named_slots(suits), named_ranks = ranks & named_slots(ranks)
    cdef int identities = rules.identities, after_suits = rules.identities + rules.suits
    cdef int width = after_suits + rules.ranks
    cdef int _slot
    for _slot in range(rules.hand_size):
        put(stream, rules.first_identities[suits & SUIT_BITS] * (ranks & RANK_BITS)
            | (named_suits & 0xFF) << identities | (named_ranks & 0xFF) << after_suits, width)
        suits, ranks = suits >> 8, ranks >> 8
        named_suits, named_ranks = named_suits >> 8, named_ranks >> 8


cdef inline u64 named_slots(u64 known) noexcept nogil:
    """The low seven bits of each byte whose NAMED bit is set."""
    cdef u64 named = known & BYTE_TOPS
    return named - (named >> 7)


cdef inline void encode(const Rules* rules, const Parade* pos, int viewer,
                        Stream* stream) noexcept nogil:
    cdef int seats
    put_hands(rules, pos, viewer, stream)
    put_board(rules, pos, stream)
    put_last_move(rules, pos, viewer, stream)
    for seats in range(rules.players):
        put_knowledge(rules, &pos.hands[rules.seat_at[viewer + seats]], stream)
