"""Observations as floats with V0 beliefs, and the games of the JaxMARL stand-in."""

cimport cython
cimport numpy as cnp
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from airparade._core cimport Game, data_of, written_array
from airparade.engine.bits cimport prefetch, u64, u8, unpack_word
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade, code_at, score, settle_deck
from airparade.engine.rules cimport (
    MAX_CARDS, MAX_IDENTITIES, MAX_PARADE_SEATS, NO_ACTION, PARADE, Rules,
)

from airparade.errors import InvalidOption

ctypedef int ObservationSize
cdef enum:
    MOST_BITS = 8 * STREAM_BYTES
    MOST_MOVES = 255       # which a byte can count
    LONGEST_ROW = 1 + MAX_CARDS + MOST_MOVES


# Where the sections that V0 needs begin.
cdef struct Sections:
    int piles, discards, knowledge


cdef Sections sections_of(Game game) except *:
    if game.rules.kind != PARADE or game.rules.nonstandard:
        raise InvalidOption("these layouts are for plain games of Hanabi and Air Parade")
    layout = game.observation_layout
    return Sections(layout["piles"].start, layout["discards"].start, layout["knowledge"].start)


cdef inline void count_unplayed(const Rules* rules, Sections at, const u8* bits,
                                u8* counts) noexcept nogil:
    """Each identity's copies that are neither on a pile nor discarded."""
    cdef const u8* discards = bits + at.discards + rules.card_count
    cdef bint is_played = False
    cdef int identity, left, _copy
    for identity in range(rules.identities - 1, -1, -1):
        if identity % rules.ranks == rules.ranks - 1:
            is_played = False
        is_played |= bits[at.piles + identity] != 0
        left = rules.copies_of[identity] - is_played
        for _copy in range(rules.copies_of[identity]):
            discards -= 1
            left -= discards[0]
        counts[identity] = max(left, 0)


cdef inline void weigh_slot(size_t kinds, const u8* possible, const u8* counts,
                            float* shares) noexcept nogil:
    cdef size_t index
    cdef int copies = 0
    for index in range(kinds):
        copies += possible[index] * counts[index]
    cdef float total = max(copies, 1)
    for index in range(kinds):
        shares[index] = <float>(possible[index] * counts[index]) / total


cdef inline void with_v0(const Rules* rules, Sections at, const u8* bits, const u8* counts,
                         float* out) noexcept nogil:
    cdef size_t size = rules.observation_size
    cdef size_t slot_width = rules.identities + rules.suits + rules.ranks
    cdef size_t index, slot
    # The next row is asked for in parts, between the divisions.
    cdef size_t ahead = size * sizeof(float) // (rules.players * rules.hand_size)
    for index in range(size):
        out[index] = bits[index]
    for slot in range(<size_t>(rules.players * rules.hand_size)):
        prefetch(<size_t>(out + size) + slot * ahead, ahead)
        index = at.knowledge + slot * slot_width
        weigh_slot(rules.identities, bits + index, counts, out + index)


def write_v0(Game game not None, const u8[:, ::1] obs not None, float[:, :] out not None):
    cdef Sections at = sections_of(game)
    cdef const Rules* rules = &game.rules
    cdef u8 counts[MAX_IDENTITIES]
    cdef Py_ssize_t row
    if not (obs.shape[1] == out.shape[1] == rules.observation_size and len(obs) == len(out)):
        raise ValueError("the arrays do not fit the game")
    if len(out) and out.strides[1] != sizeof(float):
        raise ValueError("out's rows must be contiguous")
    with nogil:
        for row in range(obs.shape[0]):
            count_unplayed(rules, at, &obs[row, 0], counts)
            with_v0(rules, at, &obs[row, 0], counts, &out[row, 0])


# A game of the stand-in is a row of bytes: its number of moves, its deck, and its moves. It is
# replayed under the rules at each step, so no bytes can do harm.

cdef inline void deal_row(const Rules* rules, u64 seed, u8* row, size_t width) noexcept nogil:
    cdef Parade pos
    cdef int at
    rules.call.new_game(rules, &pos, seed)
    settle_deck(rules, &pos)
    memset(row, 0, width)
    for at in range(rules.card_count):
        if at < pos.drawn:
            row[1 + at] = rules.identity[code_at(&pos, at // rules.hand_size, at % rules.hand_size)]
        else:
            row[1 + at] = rules.identity[pos.deck[at]]


cdef inline bint replay_row(const Rules* rules, const u8* row, size_t width,
                            Parade* pos) noexcept nogil:
    """False if the row is no game. Even then `pos` is a position."""
    cdef const u8* deck = row + 1
    cdef u8 copies[256]
    cdef int at
    cdef bint is_whole = <size_t>(1 + rules.card_count + row[0]) <= width
    memset(copies, 0, sizeof(copies))
    for at in range(rules.card_count):
        copies[deck[at]] += 1
    for at in range(rules.identities):
        is_whole &= copies[at] == rules.copies_of[at]
    kernels_of(rules).deal(rules, pos, 0, deck, rules.card_count * is_whole, 0)
    if not is_whole:
        return False
    for at in range(row[0]):
        if not rules.call.apply(rules, pos, deck[rules.card_count + at]):
            return False
    return True


cdef inline bint add_move(const Rules* rules, u8* row, Parade* pos, int action) noexcept nogil:
    """False if it is illegal. That is written down too, so that the episode stays ended."""
    if pos.turn.end:
        return False
    cdef bint is_legal = rules.call.apply(rules, pos, action)
    row[1 + rules.card_count + row[0]] = action if is_legal else NO_ACTION
    row[0] += 1
    return is_legal


cdef void* room_in(object array, int dtype, tuple shape) except NULL:
    if array is None:
        raise TypeError("out must hold arrays")
    return data_of(written_array(array, "out", dtype, shape))


@cython.final
cdef class Rows:
    """Steps many such rows. `width` is a row's length."""

    cdef Game game
    cdef Sections sections
    cdef readonly Py_ssize_t width

    def __cinit__(self, Game game not None):
        self.sections = sections_of(game)
        self.game = game
        self.width = 1 + game.rules.card_count + game.spec.longest_game(game)
        if game.spec.longest_game(game) > MOST_MOVES:
            raise InvalidOption("this game can last too long for the stand-in")

    def __reduce__(self):
        return Rows, (self.game,)

    cdef void observe(self, const Parade* pos, float** obs, size_t index) noexcept nogil:
        cdef const Rules* rules = &self.game.rules
        cdef u8 bits[MOST_BITS]
        cdef u8 counts[MAX_IDENTITIES]
        cdef int seat
        for seat in range(rules.players):
            rules.call.observation(rules, pos, seat, bits)
            if seat == 0:
                count_unplayed(rules, self.sections, bits, counts)
            with_v0(rules, self.sections, bits, counts, obs[seat] + index * rules.observation_size)

    def step(self, const u8[:, ::1] given not None, const int32_t[::1] actions,
             const u64[::1] seeds, out):
        """Fills `out`: rows, legal actions, rewards, done, scores, and each seat's observations.

        A row that is no game, or an illegal action, ends its game. With `seeds`, a game that ends
        is dealt anew. Without `actions`, no move is made.
        """
        cdef const Rules* rules = &self.game.rules
        cdef Py_ssize_t count = len(given)
        if (given.shape[1] != self.width or (actions is not None and len(actions) != count)
                or (seeds is not None and len(seeds) != count)):
            raise ValueError("this state has the wrong shape")
        cdef tuple arrays = tuple(out)
        rows_out, legal_out, rewards_out, done_out, scores_out, *obs_out = arrays
        cdef u8* rows = <u8*>room_in(rows_out, cnp.NPY_UINT8, (count, self.width))
        cdef u8* legal = <u8*>room_in(legal_out, cnp.NPY_UINT8, (count, rules.num_actions))
        cdef float* rewards = <float*>room_in(rewards_out, cnp.NPY_FLOAT32, (count, 1))
        cdef u8* done = <u8*>room_in(done_out, cnp.NPY_UINT8, (count, 1))
        cdef int32_t* scores = <int32_t*>room_in(scores_out, cnp.NPY_INT32, (count, 1))
        cdef float* obs[MAX_PARADE_SEATS]
        cdef int seat
        for seat in range(rules.players):
            obs[seat] = <float*>room_in(
                obs_out[seat], cnp.NPY_FLOAT32, (count, rules.observation_size))
        cdef u8 row[LONGEST_ROW]
        cdef Parade pos
        cdef Py_ssize_t index
        cdef bint is_game
        cdef int before
        with nogil:
            for index in range(count):
                memcpy(row, &given[index, 0], self.width)
                is_game = replay_row(rules, row, self.width, &pos)
                before = score(rules, &pos)
                if is_game and actions is not None:
                    is_game = add_move(rules, row, &pos, actions[index])
                rewards[index] = score(rules, &pos) - before
                done[index] = pos.turn.end != 0 or not is_game
                if done[index] and seeds is not None:
                    deal_row(rules, seeds[index], row, self.width)
                    is_game = replay_row(rules, row, self.width, &pos)
                memcpy(rows + index * self.width, row, self.width)
                scores[index] = score(rules, &pos)
                unpack_word(rules.call.legal_mask(rules, &pos) if is_game else 0,
                            rules.num_actions, legal + index * rules.num_actions)
                self.observe(&pos, obs, index)
