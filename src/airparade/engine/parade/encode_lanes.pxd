# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from airparade.engine.bits cimport lowest_index, u8
from airparade.engine.lanes cimport (
    BIT_FOR, LANES, LOW_BITS, Lanes, down, each, equal, gather, less, look_up, only_if, scatter,
    times, up, where,
)
from airparade.engine.parade.cards cimport NAMED
from airparade.engine.parade.encode cimport Shape, has_usual_shape, shape_of, usual_shape
from airparade.engine.parade.position cimport Hand, Parade
from airparade.engine.rules cimport MAX_PARADE_SEATS, NO_ACTION, Rules

# encode.pxd for many positions of a plain game at once. A stream here takes up to 8 bits at a time.


cdef enum RowSizes:
    MOST_BYTES = 368   # the longest observation of a plain game, and room to read past it


cdef struct Stream:
    Lanes pending
    Lanes* at
    int filled


# Sixteen bytes of a Parade from its start, and from its discards.
cdef struct Counters:
    Lanes player, end, viewer, hints, booms, turns_left, drawn, settled
    Lanes last_action, last_shown, last_outcome
    Lanes unused[5]


cdef struct Cards:
    Lanes discards[8]
    Lanes played[8]


cdef inline void start_byte(Stream* stream, Lanes bits) noexcept nogil:
    stream.at[0] = stream.pending
    stream.at += 1
    stream.pending = bits


cdef inline void put(Stream* stream, Lanes bits, int width) noexcept nogil:
    cdef int filled = stream.filled
    cdef int room = 8 - filled
    cdef Lanes fitting
    stream.filled = (filled + width) & 7
    if width < room:
        stream.pending |= up(bits, filled)
        return
    fitting = bits & each(LOW_BITS[room])
    stream.pending |= up(fitting, filled)
    start_byte(stream, down(bits ^ fitting, room))


cdef inline void put_level(Stream* stream, Lanes level, int width) noexcept nogil:
    cdef Lanes part
    cdef int byte
    for byte in range((width + 7) >> 3):
        part = where(less(level, each(8)), level, each(8))
        put(stream, look_up(LOW_BITS, part), min(width - 8 * byte, 8))
        level -= part


cdef inline Lanes one_hot(Lanes index) noexcept nogil:
    return look_up(BIT_FOR, (index + each(1)) & each(15))


cdef inline Lanes has_bit(Lanes bits, int index) noexcept nogil:
    return ~equal(bits & each(1 << index), each(0))


cdef inline void put_identities(Stream* stream, Lanes suits, Lanes ranks, int suit_count,
                                int rank_count) noexcept nogil:
    cdef int suit
    for suit in range(suit_count):
        put(stream, only_if(suits & each(1 << suit), ranks), rank_count)


cdef inline Lanes bit_at(Lanes place) noexcept nogil:
    """Within its byte."""
    return look_up(LOW_BITS, place & each(7)) + each(1)


cdef inline void put_card(Stream* stream, Lanes code, int suits, int ranks) noexcept nogil:
    """It has one bit at most, so each byte only asks whether that bit falls into it."""
    cdef Lanes suit = down(code & each(0x38), 3)
    cdef Lanes place = times(suit, ranks) + (code & each(7)) + each(stream.filled - ranks - 1)
    cdef Lanes bit = only_if(code, bit_at(place))
    cdef Lanes byte = place & each(0x38)
    cdef int whole_bytes = (suits * ranks) >> 3
    cdef int at
    stream.pending |= bit & equal(byte, each(0))
    for at in range(whole_bytes):
        start_byte(stream, bit & equal(byte, each(8 * (at + 1))))
    stream.filled += (suits * ranks) & 7
    if stream.filled >= 8:
        start_byte(stream, bit & equal(byte, each(8 * (whole_bytes + 1))))
    stream.filled &= 7


cdef inline void put_board(const Rules* rules, Shape shape, const Counters* counters,
                           const Cards* cards, Stream* stream) noexcept nogil:
    cdef int suit, rank, place
    cdef int count = shape.cards
    cdef Lanes height
    put_level(stream, each(count) - counters.drawn, count - shape.players * shape.hand_size)
    for suit in range(shape.suits):
        height = each(0)
        for rank in range(1, shape.ranks + 1):
            place = lowest_index(rules.top_copy[(suit + 1) << 3 | rank])
            height -= has_bit(cards.played[place >> 3], place & 7)
        put(stream, look_up(BIT_FOR, height), shape.ranks)
    put_level(stream, counters.hints, shape.hints)
    put_level(stream, counters.booms, shape.booms)
    for place in range((count + 7) >> 3):
        put(stream, cards.discards[place], min(count - 8 * place, 8))


cdef inline Lanes wrapped(Lanes seat, int players) noexcept nogil:
    """For a number below twice the players."""
    return seat - (each(players) & ~less(seat, each(players)))


cdef inline Lanes is_among(Lanes action, int first, int count) noexcept nogil:
    return less(action, each(first + count)) & ~less(action, each(first))


cdef inline int first_suit_hint(Shape shape, int ahead) noexcept nogil:
    return 2 * shape.hand_size + (ahead - 1) * shape.suits


cdef inline int first_rank_hint(Shape shape, int ahead) noexcept nogil:
    return first_suit_hint(shape, shape.players) + (ahead - 1) * shape.ranks


cdef inline void put_last_move(Shape shape, const Counters* counters, Lanes viewer,
                               Stream* stream) noexcept nogil:
    cdef int seats, first
    cdef int players = shape.players
    cdef int slots = shape.hand_size
    cdef Lanes here
    cdef Lanes action = counters.last_action
    cdef Lanes ahead = each(0)
    cdef Lanes suit = each(0)
    cdef Lanes rank = each(0)
    cdef Lanes mover = wrapped(counters.player + each(players - 1) - viewer, players)
    cdef Lanes moved = ~equal(action, each(NO_ACTION))
    cdef Lanes discarded = is_among(action, 0, slots)
    cdef Lanes played = is_among(action, slots, slots)
    cdef Lanes hinted = moved & ~less(action, each(first_suit_hint(shape, 1)))
    for seats in range(1, players):
        first = first_suit_hint(shape, seats)
        here = is_among(action, first, shape.suits)
        ahead = ahead | (here & each(seats))
        suit = suit | (here & one_hot(action - each(first)))
        first = first_rank_hint(shape, seats)
        here = is_among(action, first, shape.ranks)
        ahead = ahead | (here & each(seats))
        rank = rank | (here & one_hot(action - each(first)))

    put(stream, moved & one_hot(mover), players)
    put(stream, (played & each(1)) | (discarded & each(2)) | (~equal(suit, each(0)) & each(4))
        | (~equal(rank, each(0)) & each(8)), 4)
    put(stream, hinted & one_hot(wrapped(mover + ahead, players)), players)
    put(stream, suit, shape.suits)
    put(stream, rank, shape.ranks)
    put(stream, hinted & counters.last_shown, slots)
    put(stream, (played | discarded) & one_hot(action - (played & each(slots))), slots)
    put_card(stream, (played | discarded) & counters.last_shown, shape.suits, shape.ranks)
    put(stream, played & counters.last_outcome, 2)


cdef inline void put_knowledge(Stream* stream, const Lanes* known, int slots, int suit_count,
                               int rank_count) noexcept nogil:
    cdef Lanes suits, ranks
    cdef int slot
    for slot in range(slots):
        suits = known[slot] & ~each(NAMED)
        ranks = known[8 + slot] & ~each(NAMED)
        put_identities(stream, suits, ranks, suit_count, rank_count)
        put(stream, suits & ~equal(suits, known[slot]), suit_count)
        put(stream, ranks & ~equal(ranks, known[8 + slot]), rank_count)


cdef inline void put_all(const Rules* rules, Shape shape, const Parade** games, Lanes viewer,
                         Lanes* columns) noexcept nogil:
    cdef Lanes known[MAX_PARADE_SEATS][16]
    cdef Lanes codes[16]
    cdef const Hand* hands[LANES]
    cdef Counters counters
    cdef Cards cards
    cdef Stream stream
    cdef Lanes seat
    cdef Lanes short_hands = each(0)
    cdef int seats, slot
    cdef int suits = shape.suits
    cdef int ranks = shape.ranks
    cdef int slots = shape.hand_size
    cdef size_t lane
    stream.pending = each(0)
    stream.at = columns
    stream.filled = 0
    gather(<const u8**>games, 0, <Lanes*>&counters)
    gather(<const u8**>games, <const u8*>&games[0].discards - <const u8*>games[0], <Lanes*>&cards)
    for seats in range(shape.players):
        seat = wrapped(viewer + each(seats), shape.players)
        for lane in range(<size_t>LANES):
            hands[lane] = &games[lane].hands[(<u8*>&seat)[lane]]
        gather(<const u8**>hands, sizeof(hands[0].codes), known[seats])
        short_hands |= equal(known[seats][slots - 1], each(0)) & each(1 << seats)
        if seats:
            gather(<const u8**>hands, 0, codes)
            for slot in range(slots):
                put_card(&stream, codes[slot], suits, ranks)
    put(&stream, short_hands, shape.players)
    put_board(rules, shape, &counters, &cards, &stream)
    put_last_move(shape, &counters, viewer, &stream)
    for seats in range(shape.players):
        put_knowledge(&stream, known[seats], slots, suits, ranks)
    stream.at[0] = stream.pending


cdef inline void encode(const Rules* rules, const Parade** games, Lanes viewer, u8* out,
                        size_t stride) noexcept nogil:
    """A packed row for each lane, `stride` apart. A row must have 16 bytes or more."""
    cdef Lanes columns[MOST_BYTES]
    cdef size_t block, at
    cdef size_t length = (rules.observation_size + 7) >> 3
    if rules.players == 2 and has_usual_shape(rules):  # what nearly all learners play
        put_all(rules, usual_shape(2, 5), games, viewer, columns)
    else:
        put_all(rules, shape_of(rules), games, viewer, columns)
    for block in range((length + 15) >> 4):
        at = min(16 * block, length - 16)  # the last block overlaps, and so stays in its row
        scatter(columns + at, out + at, stride)
