# cython: language_level=3, cdivision=True, boundscheck=False, wraparound=False

from libc.stdint cimport int32_t
from libc.string cimport memcpy

cimport airparade.engine.kernels.loops as loops
cimport airparade.engine.kernels.rows as rows
from airparade.engine.bits cimport u8, unpack_beyond, unpack_bits, unpack_word
from airparade.engine.kernels.table cimport Kernels, Steps
from airparade.engine.lanes cimport LANES, Lanes, bytes_of
from airparade.engine.parade.encode_lanes cimport MOST_BYTES, encode
from airparade.engine.parade.moves cimport plain_moves
from airparade.engine.parade.position cimport Parade
from airparade.engine.parade.renaming cimport rename_suits
from airparade.engine.rules cimport PARADE, Rules
from airparade.engine.sets cimport ActionMask

# The observations of a Batch and of States, in lanes.


cdef inline bint pays(const Rules* rules, size_t count) noexcept nogil:
    return 2 * count >= <size_t>LANES and not rules.nonstandard and rules.observation_size >= 128


cdef inline void write_rows(const Rules* rules, const Parade** games, Lanes* viewers, size_t count,
                            bint packed, u8* out) noexcept nogil:
    """For the first `count` lanes."""
    cdef u8 spare[LANES * MOST_BYTES]
    cdef size_t lane
    cdef size_t width = rules.observation_size
    cdef size_t length = (width + 7) >> 3
    for lane in range(count, <size_t>LANES):
        games[lane] = games[0]
        bytes_of(viewers)[lane] = 0
    if packed and count == <size_t>LANES:
        encode(rules, games, viewers[0], out, length)
        return
    encode(rules, games, viewers[0], spare, length)
    if packed:
        memcpy(out, spare, count * length)
        return
    for lane in range(count):
        unpack_bits(spare + lane * length, width, out + lane * width)


cdef inline void observe_rows(const Rules* rules, const void* positions, const int32_t* which,
                              const u8* seats, size_t count, u8* out) noexcept nogil:
    cdef const Parade* games[LANES]
    cdef Lanes viewers
    cdef size_t lane, part
    cdef size_t row = 0
    while pays(rules, count - row):
        part = min(count - row, <size_t>LANES)
        for lane in range(part):
            games[lane] = <const Parade*>positions + (
                <size_t>which[row + lane] if which else row + lane)
        memcpy(&viewers, seats + row, part)
        write_rows(rules, games, &viewers, part, False, out + row * rules.observation_size)
        row += part
    rows.observe_rows(rules, <const Parade*>positions + (0 if which else row),
                      which + row if which else which, seats + row, count - row,
                      out + row * rules.observation_size)


cdef inline void observe_games(const Rules* rules, void* positions, const Steps* given,
                               size_t start, size_t stop) noexcept nogil:
    cdef Steps steps = given[0]
    cdef const Parade* games[LANES]
    cdef Parade renamed[LANES]
    cdef const Parade* pos
    cdef Lanes viewers
    cdef ActionMask legal
    cdef size_t lane, part, index
    cdef size_t actions = rules.num_actions
    cdef size_t width = rules.observation_size
    cdef size_t block = stop - start
    while pays(rules, stop - start):
        part = min(stop - start, <size_t>LANES)
        for lane in range(part):
            index = start + lane
            pos = <const Parade*>positions + index
            loops.prefetch_position(pos + block)
            if steps.suit_names:
                rename_suits(rules, pos, loops.names_of(rules, given, index, pos.turn.player),
                             &renamed[lane])
                pos = &renamed[lane]
            games[lane] = pos
            bytes_of(&viewers)[lane] = pos.turn.player
            steps.legal[index] = legal = plain_moves(rules, pos)
            steps.players[index] = <int32_t>pos.turn.player
            if (stop - index) * actions >= 64:     # later rows overwrite the excess
                unpack_beyond(legal, actions, steps.masks + index * actions)
            else:
                unpack_word(legal, actions, steps.masks + index * actions)
        write_rows(rules, games, &viewers, part, steps.packed,
                   steps.observations + start * ((width + 7) >> 3 if steps.packed else width))
        start += part
    if start < stop:
        loops.observe_games(rules, <Parade*>positions, given, start, stop)


cdef inline void observe_in_lanes(Kernels* by_kind) noexcept nogil:
    by_kind[PARADE].observe_rows = observe_rows
    by_kind[PARADE].observe_games = observe_games
