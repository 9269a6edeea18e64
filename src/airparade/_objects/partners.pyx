"""Partners: the compiled policies that play a Batch's other seats inside its step."""

cimport cython
from cpython.exc cimport PyErr_Occurred
from libc.string cimport memcpy, memset

from airparade._objects.args cimport checked_int
from airparade._objects.arrays cimport aligned_rows, data_of
from airparade.engine.bitstream cimport STREAM_BYTES
from airparade.engine.kernels.loops cimport names_of
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.parade.position cimport Parade
from airparade.engine.parade.renaming cimport rename_suits
from airparade.engine.policy cimport MOVES_AT_ONCE, POLICY_FAILED
from airparade.engine.rng cimport rng_new
from airparade.engine.rules cimport Move, Rules, Turn

import numpy as np

from airparade.errors import AirParadeError, DamagedData, InvalidOption

cdef int MOST_REDEALS = 1000
MOST_MOVES = 1 << 32       # that all the games might come to; only those that are made take memory


@cython.final
cdef class Partners:
    """`policy` is one for all the other seats, or a list with one for each seat."""

    def __cinit__(self, Ruleset game not None, policy, seat, Py_ssize_t size):
        cdef const Rules* rules = &game.rules
        self.game = game
        self.seat = checked_int("seat", seat, 0, rules.players - 1)
        seats = list(policy) if isinstance(policy, (list, tuple)) else [policy] * rules.players
        if len(seats) == rules.players:
            seats[self.seat] = "random"    # it is never asked
        self.lineup = game._lineup(seats)
        if not self.lineup.compiled:
            raise InvalidOption(
                "a Batch's partners must be compiled, as the bots and Network are; "
                "the Gymnasium VectorEnv takes any policy")
        self.policies = self.lineup.players
        self.team = (<const Team*><size_t>self.lineup._team_address()[0])[0]
        self.team.player[self.seat] = NULL
        self.longest = game._spec.longest_game(game)
        if <object>self.longest * size > MOST_MOVES:
            raise InvalidOption(f"with partners, a Batch of this game may have "
                                f"{MOST_MOVES // self.longest:,} games at most")
        self.packed_size = (rules.observation_size + 7) // 8
        self.own = {"memories": aligned_rows(size, self.team.memory_size)}
        self.memories = <char*>data_of(self.own["memories"])
        self.streams = <Random*>self.allot("streams", np.uint64, (size,))
        self.paid = <int32_t*>self.allot("paid", np.int32, (size,))
        self.turns = <int32_t*>self.allot("turns", np.int32, (size,))
        self.moves = <u8*>self.allot("moves", np.uint8, (size, self.longest))
        self.last_observations = <u8*>self.allot("last", np.uint8, (size, self.packed_size))

    cdef void* allot(self, str name, object dtype, tuple shape) except NULL:
        self.own[name] = np.zeros(shape, dtype)
        return data_of(self.own[name])

    cdef bint play_on(self, void* pos, size_t index) noexcept nogil:
        """Up to the learner's turn, or to the end."""
        cdef Move made[MOVES_AT_ONCE]
        cdef u8* moves = self.moves + index * self.longest
        cdef int turn
        cdef int count = MOVES_AT_ONCE
        while count == MOVES_AT_ONCE:
            count = kernels_of(self.team.rules).play_moves(
                &self.team, self.memories + index * self.team.memory_size, pos,
                &self.streams[index], MOVES_AT_ONCE, made, &self.failure)
            for turn in range(count):
                moves[self.turns[index]] = made[turn].action
                self.turns[index] += 1
        if count < 0:
            self.has_failed = True
        return count >= 0

    cdef bint make_move(self, void* pos, size_t index, int action) noexcept nogil:
        cdef Move made
        cdef char* memory = self.memories + index * self.team.memory_size
        if self.team.rules.call.advance(&self.team, memory, pos, action, &made) < 0:
            self.failure = POLICY_FAILED
            self.has_failed = True
            return False
        self.moves[index * self.longest + self.turns[index]] = action
        self.turns[index] += 1
        return True

    cdef void deal(self, void* positions, const Steps* steps, size_t index) noexcept nogil:
        kernels_of(self.team.rules).start_game(self.team.rules, positions, steps, index)
        memset(self.memories + index * self.team.memory_size, 0, self.team.memory_size)
        self.streams[index] = rng_new(steps.seeds[index])
        self.paid[index] = 0
        self.turns[index] = 0

    cdef void start(self, void* positions, const Steps* steps, size_t index) noexcept nogil:
        """A deal that the partners end before the learner's first turn is passed over."""
        cdef char* pos = <char*>positions + index * self.team.rules.position_size
        cdef int _deal
        for _deal in range(MOST_REDEALS):
            self.deal(positions, steps, index)
            if self.has_failed or not self.play_on(pos, index) or not (<Turn*>pos).end:
                return
            steps.seeds[index] += steps.size
        self.never_moves = True
        self.has_failed = True

    cdef void keep_last_observation(self, const void* pos, const Steps* steps,
                                    size_t index) noexcept nogil:
        cdef const Rules* rules = self.team.rules
        cdef u8 packed[STREAM_BYTES]
        cdef Parade renamed
        if steps.suit_names:
            rename_suits(rules, <const Parade*>pos, names_of(rules, steps, index, self.seat),
                         &renamed)
            pos = &renamed
        kernels_of(rules).pack_observation(rules, pos, self.seat, packed)
        memcpy(self.last_observations + index * self.packed_size, packed, self.packed_size)

    cdef void step(self, void* positions, const Steps* steps, size_t index) noexcept nogil:
        cdef const Rules* rules = self.team.rules
        cdef char* pos = <char*>positions + index * rules.position_size
        if self.has_failed or not self.make_move(pos, index, steps.actions[index]):
            return
        if not self.play_on(pos, index):
            return
        cdef int earned = kernels_of(rules).earned(rules, pos)
        steps.rewards[index] = earned - self.paid[index]
        self.paid[index] = earned
        steps.done[index] = (<Turn*>pos).end != 0
        steps.final_scores[index] = -1
        if (<Turn*>pos).end:
            steps.final_scores[index] = earned
            self.keep_last_observation(pos, steps, index)
            steps.seeds[index] += steps.size
            self.start(positions, steps, index)

    cdef int raise_failure(self) except -1:
        cdef bint never_moves = self.never_moves
        self.has_failed = False
        self.never_moves = False
        if PyErr_Occurred():
            return -1
        if never_moves:
            raise AirParadeError(f"these partners end every game before seat {self.seat} moves")
        raise AirParadeError("a partner has failed, or chosen an illegal action; call reset()")

    cdef tuple histories(self):
        """Each game's first row, and all their actions as [row, game], ending in the last row."""
        turns = self.own["turns"]
        first_rows = (turns.max() - turns).astype(np.int64)
        columns = (np.arange(turns.max())[:, None] - first_rows).clip(0)
        return first_rows, self.own["moves"][np.arange(len(turns)), columns]

    cdef list stored(self):
        own = self.own
        moves = own["moves"][:, :own["turns"].max()]
        return [own["streams"], own["paid"], own["turns"], moves, own["last"]]

    cdef int restore(self, void* positions, const Steps* steps, list arrays) except -1:
        streams, paid, turns, moves, last = arrays
        cdef char* pos
        cdef size_t index
        for index in range(steps.size):
            pos = <char*>positions + index * self.team.rules.position_size
            self.deal(positions, steps, index)
            for action in moves[index, :turns[index]].tolist():
                self.make_move(pos, index, action)
            if self.has_failed or (<Turn*>pos).end or (<Turn*>pos).player != self.seat:
                raise DamagedData("this Batch's moves do not fit its deals")
        self.own["streams"][:] = streams
        self.own["paid"][:] = paid
        self.own["last"][:] = last
        return 0
