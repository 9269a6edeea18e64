"""Crowd: many games, each with the memories of its seats. Beliefs, searches and simulations are
written on it once, whatever kinds of policy play."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset

from airparade._objects.args cimport checked_int
from airparade._objects.arrays cimport byte_rows, data_of, integers
from airparade._objects.chain cimport Node, new_node
from airparade._objects.past cimport known_past
from airparade._objects.rng cimport Rng
from airparade._objects.states cimport states_in
from airparade.engine.bits cimport has, u8, u64
from airparade.engine.kernels.table cimport Kernels, Run, kernels_of
from airparade.engine.policy cimport UNIFORM_SAFE, Team
from airparade.engine.rng cimport Random, rng_new
from airparade.engine.rules cimport MAX_SEATS, NO_ACTION, PLAYING, Move, Turn
from airparade.policy._bot cimport refuse_choice
from airparade.policy._minds cimport Mind, Worlds, mover_in, turn_of

import numpy as np

from airparade.errors import AirParadeError

cdef Py_ssize_t GAMES_AT_ONCE = 64, RANDOM_GAMES_AT_ONCE = 4096    # between which Ctrl-C is heard


cdef class Seats:
    pass


cdef Crowd new_crowd(Seats seats, object block, list nodes, object streams, object memories,
                     bint keep_history):
    """It takes `block` and `streams` over. Without `memories`, they are rebuilt from `nodes`."""
    cdef Crowd crowd = Crowd.__new__(Crowd)
    cdef Py_ssize_t size = len(block)
    cdef Mind mind
    crowd.seats = seats
    crowd.game = seats.game
    crowd.rules = &seats.game.rules
    crowd.size = size
    crowd.block = block
    crowd.positions = <char*>data_of(block)
    crowd.stream_array = streams
    crowd.streams = <Random*>data_of(streams)
    crowd.alive = np.ones(size, np.bool_)
    crowd.turn_array = np.zeros(size, np.int32)
    crowd.action_array = np.empty(size, np.uint8)
    crowd.move_array = byte_rows(size, sizeof(Move))
    crowd.active = <u8*>data_of(crowd.alive)
    crowd.actions = <u8*>data_of(crowd.action_array)
    crowd.moves = <Move*>data_of(crowd.move_array)
    crowd.rng = Rng(0)
    crowd.minds = [kind(policy, where) for kind, policy, where in seats.plan]
    if memories is None:
        crowd.recall(nodes)
    else:
        for mind, memory in zip(crowd.minds, memories, strict=True):
            if memory is not None:
                mind.adopt(memory)
    crowd.nodes = nodes.copy() if keep_history or seats.needs_views else None
    return crowd


cdef bint all_the_same(list nodes) except -1:
    for node in nodes:
        if node is not nodes[0]:
            return False
    return True


@cython.final
cdef class Crowd(Worlds):
    """Its calls leave a game alone once `alive` is false for it. It is for one thread."""

    cdef int recall(self, list nodes) except -1:
        """Take every game back to its start, and show it to the minds as it went on."""
        cdef Py_ssize_t index, turn
        cdef Py_ssize_t longest = 0
        cdef Node node
        cdef Mind mind
        if self.size > 1 and self.seats.remembers_public_facts and all_the_same(nodes):
            first = new_crowd(
                self.seats, self.block[:1].copy(), nodes[:1], self.stream_array[:1], None, False)
            for mind, memory in zip(self.minds, first.memories()):
                mind.memory = None if memory is None else memory.repeat(self.size, axis=0)
            return 0
        for node in nodes if self.seats.remembers else ():
            longest = max(longest, 0 if node is None else node.turn)
        now = self.block.copy() if longest else None
        script = np.full((longest, self.size), NO_ACTION, np.uint8)
        cdef u8* actions = <u8*>data_of(script)
        for index in range(self.size if longest else 0):
            node = nodes[index]
            while node is not None:
                kernels_of(self.rules).undo(self.rules, turn_of(self, index), &node.move)
                # The games end together, so that the last step can give back their true ends.
                turn = longest - (<Node>nodes[index]).turn + node.turn - 1
                actions[turn * self.size + index] = node.move.action
                node = node.parent
        self.nodes = [None] * self.size if self.seats.needs_views else None
        for mind in self.minds:
            mind.start(self)
        for turn in range(longest):
            memcpy(self.actions, actions + turn * self.size, self.size)
            self.ends = NULL if turn < longest - 1 else <char*>data_of(now)
            self.step(0, self.size, True)
        if longest:
            self.block[...] = now
            self.turn_array[...] = 0
            self.ends = NULL
        return 0

    cdef int step(self, Py_ssize_t start, Py_ssize_t stop, bint replaying) except -1:
        """Make the legal `actions`, and let the minds see them."""
        cdef const Kernels* kernels = kernels_of(self.rules)
        cdef int32_t* turns = <int32_t*>data_of(self.turn_array)
        cdef Py_ssize_t index
        cdef Node node
        cdef Mind mind
        for mind in self.minds:
            mind.before_move(self)
        for index in range(start, stop):
            if self.actions[index] == NO_ACTION:
                continue
            kernels.apply_and_record(
                self.rules, turn_of(self, index), self.actions[index], &self.moves[index])
            turns[index] += 1
            if replaying:
                # The real game went on, even if these cards would have left it stuck.
                turn_of(self, index).end = PLAYING if self.ends == NULL else (
                    <Turn*>(self.ends + index * self.rules.position_size)).end
            if self.nodes is not None:
                node = new_node(self.nodes[index])
                node.move = self.moves[index]
                self.nodes[index] = node
        for mind in self.minds:
            mind.after_move(self, start, stop)
        return 0

    cdef int choose_in(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        """Whether any of these games has a move to make."""
        cdef Mind mind
        cdef Py_ssize_t index
        memset(self.actions + start, NO_ACTION, stop - start)
        for mind in self.minds:
            mind.choose(self, start, stop)
        for index in range(start, stop):
            if self.actions[index] != NO_ACTION:
                return True
        return False

    def memories(self):
        """An array for each mind, with a row for each game. They are the minds' own."""
        return [(<Mind>mind).memory for mind in self.minds]

    def take(self, indices):
        """Copies of the games at these indices, with their memories and generators."""
        chosen = integers(indices, "indices", -1)
        nodes = [] if self.nodes is None else [self.nodes[index] for index in chosen.tolist()]
        memories = [None if memory is None else memory[chosen] for memory in self.memories()]
        return new_crowd(self.seats, self.block[chosen], nodes, self.stream_array[chosen],
                         memories, self.nodes is not None)

    def replace(self, indices, Crowd fresh not None, seeds):
        """Put the games of another crowd, which is then of no use, at these indices. Each draws
        from `Rng(seed)`."""
        cdef Mind mind
        chosen = integers(indices, "indices", fresh.size)
        if fresh.seats is not self.seats or (self.nodes is None) != (fresh.nodes is None):
            raise ValueError("these crowds are of different lineups")
        self.stream_array[chosen] = [rng_new(seed).state for seed in seeds]
        self.block[chosen] = fresh.block
        self.alive[chosen] = True
        self.turn_array[chosen] = 0
        for index, node in zip(chosen.tolist(), fresh.nodes or ()):
            self.nodes[index] = node
        for mind, memory in zip(self.minds, fresh.memories()):
            if memory is not None:
                mind.memory[chosen] = memory
            mind.reread()

    def choose(self):
        """Each mover's action; 255 where there is none."""
        self.choose_in(0, self.size)
        return self.action_array.copy()

    def chances(self, action, trials):
        """The chance that each mover chooses this action."""
        cdef int number = checked_int("action", action, 0, self.rules.num_actions - 1)
        result = np.zeros(self.size)
        for mind in self.minds:
            (<Mind>mind).weigh(self, number, checked_int("trials", trials, 1, 1 << 20),
                               <double*>data_of(result))
        return result

    cdef int set_actions(self, object actions) except -1:
        given = integers(actions, "actions", self.size)
        cdef const int64_t* numbers = <int64_t*>data_of(given)
        cdef Py_ssize_t index
        for index in range(self.size):
            self.actions[index] = NO_ACTION
            if numbers[index] != NO_ACTION and mover_in(self, index) < MAX_SEATS:
                if <u64>numbers[index] >= 64 or not has(
                        self.rules.call.legal_mask(self.rules, turn_of(self, index)),
                        numbers[index]):
                    raise AirParadeError(f"row {index}: action {numbers[index]} is illegal")
                self.actions[index] = numbers[index]
        return 0

    def advance(self, actions):
        """Make a move in each game, or none for 255."""
        self.set_actions(actions)
        self.step(0, self.size, False)

    def repeat(self, action):
        """Make one move of the real game's history in every game."""
        self.set_actions(np.full(self.size, action))
        self.step(0, self.size, True)

    cdef int play_compiled(self) except -1:
        cdef const Team* team = &self.seats.compiled_seats.team
        cdef char* memory = <char*>data_of((<Mind>self.minds[0]).memory)
        cdef int32_t* turns = <int32_t*>data_of(self.turn_array)
        cdef Py_ssize_t first
        cdef Py_ssize_t index = 0
        cdef int moves = 0
        cdef int refused = 0
        for first in range(0, self.size, GAMES_AT_ONCE):
            with nogil:
                for index in range(first, min(first + GAMES_AT_ONCE, self.size)):
                    moves = self.rules.call.play_out(
                        team, memory + index * team.memory_size, turn_of(self, index),
                        &self.streams[index], &refused) if self.active[index] else 0
                    if moves < 0:
                        break
                    turns[index] += moves
            if moves < 0:
                refuse_choice(turn_of(self, index), refused)
            PyErr_CheckSignals()
        return 0

    def play(self, moves=None, stop=None):
        """Play each game to the end, or for so many moves, or until `stop()` is true."""
        cdef long long most = 1 << 40 if moves is None else checked_int("moves", moves, 0, 1 << 40)
        cdef long long made
        cdef Py_ssize_t first
        cdef Py_ssize_t width = 1
        if self.seats.compiled and self.nodes is None and moves is None:
            self.play_compiled()
            return
        # A network wants all the games at once. A Python policy gets them one after another.
        if self.seats.batched or self.seats.compiled:
            width = max(self.size, 1)
        for first in range(0, self.size, width):
            made = 0
            while made < most and self.choose_in(first, first + width):
                self.step(first, first + width, False)
                made += 1
                PyErr_CheckSignals()
                if stop is not None and stop():
                    return

    def rolled_out(self):
        """The scores of the games played to the end. The crowd is of no use after it."""
        cdef const Team* team = &self.seats.compiled_seats.team
        cdef Run run
        cdef Py_ssize_t first
        if not (self.seats.compiled and team.uniform and self.alive.all()):
            self.play()
            return self.scores()
        scores = np.empty(self.size, np.int32)
        memset(&run, 0, sizeof(run))
        run.turns = <int32_t*>data_of(self.turn_array)
        run.endings = self.actions
        for first in range(0, self.size, RANDOM_GAMES_AT_ONCE):
            run.count = min(RANDOM_GAMES_AT_ONCE, self.size - first)
            run.starts = turn_of(self, first)
            run.streams = &self.streams[first]
            run.scores = <int32_t*>data_of(scores) + first
            with nogil:
                kernels_of(self.rules).play_random_games(
                    self.rules, NULL, &run, team.uniform == UNIFORM_SAFE)
            PyErr_CheckSignals()
        return scores

    def states(self):
        """The games as States, which share this crowd's positions."""
        nodes = [None] * self.size if self.nodes is None else self.nodes.copy()
        return states_in(self.game, self.block, known_past(nodes))

    def scores(self):
        return self.states().score

    def turns(self):
        """The moves that it has made in each game."""
        return self.turn_array

    def endings(self):
        return self.block[:, 1].copy()
