"""The mind of an ArrayPolicy: one call of the network for a turn of all the games."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from airparade._objects.arrays cimport byte_rows, data_of
from airparade.engine.bits cimport bit, has, pop_lowest, popcount, u8, u64, unpack_word
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.rng cimport rng_fraction
from airparade.engine.rules cimport MAX_SEATS, NO_ACTION, Rules
from airparade.engine.sets cimport ActionMask
from airparade.policy._minds cimport Mind, Worlds, mover_in, turn_of

import numpy as np

from airparade.errors import AirParadeError


cdef object refusal(Py_ssize_t row, const double* chances, int actions):
    cdef int action
    where = f"row {row} of the network's probabilities"
    for action in range(actions):
        if chances[action] < 0:
            return AirParadeError(f"{where} is negative at action {action}; are these logits?")
        if not chances[action] < INFINITY:
            return AirParadeError(f"{where} has NaN or inf at action {action}")
    return AirParadeError(f"{where} gives no legal action any weight")


cdef double legal_weight(const double* chances, int actions, ActionMask legal) noexcept nogil:
    """Zero if any entry, legal or not, is no weight."""
    cdef double total = 0
    cdef int action
    cdef int sound = True
    for action in range(actions):
        sound &= (chances[action] >= 0) & (chances[action] < INFINITY)
    while legal:
        total += chances[pop_lowest(&legal)]
    return total if sound and total < INFINITY else 0


cdef int likeliest(const double* chances, ActionMask legal) noexcept nogil:
    cdef int action
    cdef int best = pop_lowest(&legal)
    while legal:
        action = pop_lowest(&legal)
        best = action if chances[action] > chances[best] else best
    return best


cdef int drawn(const double* chances, ActionMask legal, double point) noexcept nogil:
    """The action at `point` along the legal weights. One without weight is never drawn."""
    cdef int action
    cdef int chosen = -1
    while legal and point >= 0:
        action = pop_lowest(&legal)
        point -= chances[action]
        chosen = action if chances[action] > 0 else chosen
    return chosen


@cython.final
cdef class NetworkMind(Mind):
    """`memory` is float32 [game, own seat, hidden], as it was before the network saw this turn."""

    cdef int hidden
    cdef bint greedy
    # This turn's call, until a move is made: a row for each seat that was asked.
    cdef bint has_thought
    cdef Py_ssize_t rows
    cdef object games, seats_asked, legal, chances, totals, next_hidden

    def __cinit__(self, policy, seats):
        self.hidden = policy.hidden
        self.greedy = policy.greedy

    cdef int start(self, Worlds worlds) except -1:
        if self.hidden:
            self.memory = np.zeros((worlds.size, popcount(self.seats), self.hidden), np.float32)
        return 0

    cdef int reread(self) except -1:
        self.has_thought = False
        return 0

    cdef int list_rows(self, Worlds worlds) except -1:
        if self.games is None:
            room = worlds.size * (popcount(self.seats) if self.hidden else 1)
            self.games = np.empty(room, np.int32)
            self.seats_asked = np.empty(room, np.uint8)
            self.legal = np.empty(room, np.uint64)
            self.totals = np.empty(room)
        cdef int32_t* games = <int32_t*>data_of(self.games)
        cdef u8* seats = <u8*>data_of(self.seats_asked)
        cdef ActionMask* legal = <ActionMask*>data_of(self.legal)
        cdef Py_ssize_t index
        cdef Py_ssize_t row = 0
        cdef int mover
        cdef u64 asked
        for index in range(worlds.size):
            mover = mover_in(worlds, index)
            asked = self.seats if self.hidden and mover < MAX_SEATS else self.seats & bit(mover)
            while asked:
                games[row] = index
                seats[row] = pop_lowest(&asked)
                legal[row] = 0
                if seats[row] == mover:
                    legal[row] = worlds.rules.call.legal_mask(worlds.rules, turn_of(worlds, index))
                row += 1
        self.rows = row
        return 0

    cdef int think(self, Worlds worlds) except -1:
        if self.has_thought:
            return 0
        self.list_rows(worlds)
        cdef const Rules* rules = worlds.rules
        cdef int actions = rules.num_actions
        cdef Py_ssize_t row
        cdef Py_ssize_t rows = self.rows
        if rows == 0:
            return 0
        obs = byte_rows(rows, rules.observation_size)
        mask = byte_rows(rows, actions)
        cdef const ActionMask* legal = <ActionMask*>data_of(self.legal)
        kernels_of(rules).observe_rows(rules, worlds.positions, <int32_t*>data_of(self.games),
                                       <u8*>data_of(self.seats_asked), rows, <u8*>data_of(obs))
        for row in range(rows):
            unpack_word(legal[row], actions, <u8*>data_of(mask) + row * actions)
        hidden = None
        if self.hidden:
            hidden = self.memory[self.games[:rows:popcount(self.seats)]].reshape(rows, self.hidden)
        chances, self.next_hidden = self.policy._think(obs, mask.view(np.bool_), hidden)
        self.chances = np.array(chances, np.float64, order="C")
        if self.chances.shape != (rows, actions):
            raise AirParadeError("the network has changed the shape of its mask")
        cdef double* totals = <double*>data_of(self.totals)
        for row in range(rows):
            if legal[row]:
                totals[row] = legal_weight(self.row_of(row, actions), actions, legal[row])
                if totals[row] == 0:
                    raise refusal(row, self.row_of(row, actions), actions)
        self.has_thought = True
        return 0

    cdef inline const double* row_of(self, Py_ssize_t row, int actions) noexcept:
        return <double*>data_of(self.chances) + row * actions

    cdef int choose(self, Worlds worlds, Py_ssize_t start, Py_ssize_t stop) except -1:
        self.think(worlds)
        cdef const int32_t* games = <int32_t*>data_of(self.games)
        cdef const ActionMask* legal = <ActionMask*>data_of(self.legal)
        cdef const double* totals = <double*>data_of(self.totals)
        cdef const double* chances
        cdef Py_ssize_t row
        for row in range(self.rows):
            if legal[row]:
                chances = self.row_of(row, worlds.rules.num_actions)
                if self.greedy:
                    worlds.actions[games[row]] = likeliest(chances, legal[row])
                else:
                    point = totals[row] * rng_fraction(&worlds.streams[games[row]])
                    worlds.actions[games[row]] = drawn(chances, legal[row], point)
        return 0

    cdef int weigh(self, Worlds worlds, int action, int trials, double* out) except -1:
        self.think(worlds)
        cdef const int32_t* games = <int32_t*>data_of(self.games)
        cdef const ActionMask* legal = <ActionMask*>data_of(self.legal)
        cdef const double* totals = <double*>data_of(self.totals)
        cdef const double* chances
        cdef Py_ssize_t row
        for row in range(self.rows):
            if has(legal[row], action):
                chances = self.row_of(row, worlds.rules.num_actions)
                out[games[row]] = (likeliest(chances, legal[row]) == action if self.greedy
                                   else chances[action] / totals[row])
        return 0

    cdef int before_move(self, Worlds worlds) except -1:
        cdef Py_ssize_t seats = popcount(self.seats)
        if self.hidden:
            self.think(worlds)
        if self.hidden and self.rows:
            games = self.games[:self.rows:seats]
            actions = np.frombuffer((<char*>worlds.actions)[:worlds.size], np.uint8)
            moving = actions[games] != NO_ACTION
            self.memory[games[moving]] = self.next_hidden.reshape(-1, seats, self.hidden)[moving]
        self.has_thought = False
        return 0
