# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False
# A block of a Batch's games in lanes. To the rules of lanes.pxd it adds what an observation shows:
# what hints have told, the discards and the last move.

from airparade.engine.bits cimport u8
from airparade.engine.lanes cimport (
    BIT_FOR, LOW_BITS, Lanes, down, each, equal, less, look_up, only_if, times, where,
)
from airparade.engine.parade.cards cimport NAMED
from airparade.engine.parade.encode cimport Shape
from airparade.engine.parade.encode_lanes cimport (
    Counters, Stream, bit_at, first_rank_hint, first_suit_hint, is_among, one_hot, put, put_card,
    put_knowledge, put_last_move, put_level, wrapped,
)
from airparade.engine.parade.lanes cimport (
    Parades, clear_tables, end_of_games, play_or_discard, settle_top_cards, take_card,
)
from airparade.engine.rules cimport (
    MAX_ACTIONS, MAX_PARADE_SEATS, NO_ACTION, REGAINED_HINT, SCORED, Rules,
)

ctypedef int BlockLayout
cdef enum:
    KNOWN_RANKS = 8    # where they start in a hand's row, after its known suits
    MOST_COPIES = 3


cdef extern from *:
    """
    static const uint8_t ap_cards_below_rank[16] = {0, 0, 3, 5, 7, 9};
    """
    const u8* CARDS_BELOW_RANK "ap_cards_below_rank"       # in a plain suit


cdef struct Block:
    Parades games
    Lanes known[MAX_PARADE_SEATS][16]      # seated like the codes
    Lanes discards[8]                      # the bytes of a card set
    Counters counters                      # only its player and its last move are kept
    Lanes allowed[MAX_ACTIONS]             # 1 where an action is legal


cdef inline Lanes suit_bits(Lanes code) noexcept nogil:
    return look_up(BIT_FOR, down(code & each(0x38), 3))


cdef inline Lanes rank_bits(Lanes code) noexcept nogil:
    return look_up(BIT_FOR, code & each(7))


cdef inline Lanes shares_a_bit(Lanes one, Lanes other) noexcept nogil:
    return ~equal(one & other, each(0))


cdef inline void clear_block(const Rules* rules, Shape shape, Block* block,
                             Lanes fresh) noexcept nogil:
    """All of a new game but its cards and its first player."""
    cdef Lanes* known
    cdef int seat, slot, byte
    clear_tables(rules, shape, &block.games, fresh)
    for seat in range(shape.players):
        known = block.known[seat]
        for slot in range(shape.hand_size):
            known[slot] = where(fresh, each(LOW_BITS[shape.suits]), known[slot])
            known[KNOWN_RANKS + slot] = where(
                fresh, each(LOW_BITS[shape.ranks]), known[KNOWN_RANKS + slot])
    for byte in range((shape.cards + 7) >> 3):
        block.discards[byte] &= ~fresh
    block.counters.last_action = where(fresh, each(NO_ACTION), block.counters.last_action)


cdef inline Lanes learn(Lanes* known, Lanes bits, Lanes hinted) noexcept nogil:
    """One slot hears of a suit or a rank, given as a bit. Returns where it is touched."""
    cdef Lanes touched = shares_a_bit(bits, hinted)
    known[0] = where(touched, hinted | each(NAMED), known[0] & ~hinted)
    return touched


cdef inline Lanes give_hints(const Rules* rules, Shape shape, Block* block,
                             Lanes action) noexcept nogil:
    """Returns the slots that are touched."""
    cdef Lanes suit, rank, code, touched
    cdef Lanes slots = each(0)
    cdef Lanes* known
    cdef int ahead, target, first, slot
    for ahead in range(1, shape.players):
        target = rules.seat_at[block.games.mover + ahead]
        known = block.known[target]
        first = first_suit_hint(shape, ahead)
        suit = is_among(action, first, shape.suits) & one_hot(action - each(first))
        first = first_rank_hint(shape, ahead)
        rank = is_among(action, first, shape.ranks) & one_hot(action - each(first))
        for slot in range(shape.hand_size):
            code = block.games.codes[target][slot]
            touched = learn(&known[slot], suit_bits(code), suit)
            touched |= learn(&known[KNOWN_RANKS + slot], rank_bits(code), rank)
            slots |= touched & each(1 << slot)
    return slots


cdef inline void add_discards(Shape shape, Block* block, Lanes lost, Lanes code) noexcept nogil:
    """A card set takes an identity's lowest free copy."""
    cdef Lanes byte, held
    cdef int at, _copy
    cdef Lanes suits_below = only_if(code, down(code & each(0x38), 3) - each(1))
    cdef Lanes place = (times(suits_below, shape.cards // shape.suits)
                        + look_up(CARDS_BELOW_RANK, code & each(7)))
    for _copy in range(MOST_COPIES - 1):
        byte = down(place & each(0x38), 3)
        held = each(0)
        for at in range((shape.cards + 7) >> 3):
            held |= block.discards[at] & equal(byte, each(at))
        place -= shares_a_bit(held, bit_at(place))
    byte = down(place & each(0x38), 3)
    for at in range((shape.cards + 7) >> 3):
        block.discards[at] |= lost & bit_at(place) & equal(byte, each(at))


cdef inline void forget_cards(Shape shape, Block* block, Lanes moved, Lanes slot) noexcept nogil:
    """Call it before the draw."""
    cdef Lanes* known = block.known[block.games.mover]
    cdef Lanes draws = moved & ~equal(block.games.deck_size, each(0))
    take_card(shape, known, moved, slot)
    take_card(shape, known + KNOWN_RANKS, moved, slot)
    known[shape.hand_size - 1] |= draws & each(LOW_BITS[shape.suits])
    known[KNOWN_RANKS + shape.hand_size - 1] |= draws & each(LOW_BITS[shape.ranks])


cdef inline Lanes move(const Rules* rules, Shape shape, Block* block, Lanes action,
                       Lanes playing) noexcept nogil:
    """Make legal moves in the lanes that are playing. Returns where the game has ended."""
    cdef Parades* games = &block.games
    cdef Counters* last = &block.counters
    cdef Lanes moved = playing & less(action, each(first_suit_hint(shape, 1)))
    cdef Lanes played = moved & ~less(action, each(shape.hand_size))
    cdef Lanes slot = action - (played & each(shape.hand_size))
    cdef Lanes code = each(0)
    cdef int at
    for at in range(shape.hand_size):
        code |= moved & equal(slot, each(at)) & games.codes[games.mover][at]
    games.turns_left += playing & equal(games.deck_size, each(0))
    games.hints += playing & ~moved
    cdef Lanes score = games.score
    cdef Lanes hints = games.hints
    last.last_shown = code | give_hints(rules, shape, block, action)
    forget_cards(shape, block, moved, slot)
    play_or_discard(rules, shape, games, moved, played, slot)
    cdef Lanes scored = ~equal(games.score, score)
    add_discards(shape, block, moved & ~scored, code)
    last.last_action = action
    last.last_outcome = scored & each(SCORED) | ~equal(games.hints, hints) & each(REGAINED_HINT)
    last.player = wrapped(last.player + each(1), shape.players)
    games.mover = rules.seat_at[games.mover + 1]
    cdef Lanes ended = playing & ~equal(end_of_games(rules, games), each(0))
    settle_top_cards(shape, games, moved & ~ended)
    return ended


cdef inline void find_allowed(const Rules* rules, Shape shape, Block* block) noexcept nogil:
    cdef const Parades* games = &block.games
    cdef Lanes may_hint = ~equal(games.hints, each(0)) & each(1)
    cdef Lanes may_discard = each(1)
    cdef Lanes suits, ranks, code
    cdef Lanes* allowed
    cdef int ahead, at
    if not rules.discard_at_max_hints:
        may_discard &= ~equal(games.hints, each(shape.hints))
    for at in range(shape.hand_size):
        block.allowed[at] = may_discard
        block.allowed[shape.hand_size + at] = each(1)
    for ahead in range(1, shape.players):
        suits = ranks = each(0xFF * rules.empty_hints)
        for at in range(shape.hand_size):
            code = games.codes[rules.seat_at[games.mover + ahead]][at]
            suits |= suit_bits(code)
            ranks |= rank_bits(code)
        allowed = &block.allowed[first_suit_hint(shape, ahead)]
        for at in range(shape.suits):
            allowed[at] = only_if(suits & each(1 << at), may_hint)
        allowed = &block.allowed[first_rank_hint(shape, ahead)]
        for at in range(shape.ranks):
            allowed[at] = only_if(ranks & each(1 << at), may_hint)


cdef inline void encode(const Rules* rules, Shape shape, const Block* block,
                        Lanes* columns) noexcept nogil:
    """The movers' packed observations, a vector for each byte."""
    cdef const Parades* games = &block.games
    cdef Lanes short_hands = each(0)
    cdef Stream stream
    cdef int ahead, seat, at
    stream.pending = each(0)
    stream.at = columns
    stream.filled = 0
    for ahead in range(1, shape.players):
        seat = rules.seat_at[games.mover + ahead]
        short_hands |= equal(games.codes[seat][shape.hand_size - 1], each(0)) & each(1 << ahead)
        for at in range(shape.hand_size):
            put_card(&stream, games.codes[seat][at], shape.suits, shape.ranks)
    put(&stream, short_hands, shape.players)
    put_level(&stream, games.deck_size, shape.cards - shape.players * shape.hand_size)
    for at in range(shape.suits):
        put(&stream, look_up(BIT_FOR, (games.playable[at] - each(1)) & each(7)), shape.ranks)
    put_level(&stream, games.hints, shape.hints)
    put_level(&stream, games.booms, shape.booms)
    for at in range((shape.cards + 7) >> 3):
        put(&stream, block.discards[at], min(shape.cards - 8 * at, 8))
    put_last_move(shape, &block.counters, block.counters.player, &stream)
    for ahead in range(shape.players):
        put_knowledge(&stream, &block.known[rules.seat_at[games.mover + ahead]][0], shape.hand_size,
                      shape.suits, shape.ranks)
    stream.at[0] = stream.pending
