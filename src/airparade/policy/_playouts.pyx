"""Playouts: many games with their seats' memories. Driver: how it asks one kind of policy."""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from airparade._objects.args cimport checked_int, read_seed
from airparade._objects.arrays cimport byte_rows, data_of, integers
from airparade._objects.chain cimport Node, new_node
from airparade._objects.past cimport known_past
from airparade._objects.states cimport states_in
from airparade._threads cimport check_stop, poll_stop
from airparade.engine.kernels.table cimport Kernels, kernels_of
from airparade.engine.policy cimport MOST_TRIALS
from airparade.engine.rng cimport rng_new
from airparade.engine.rules cimport NO_ACTION, PLAYING
from airparade.engine.sets cimport is_among

import numpy as np

from airparade.errors import AirParadeError

cdef int MAX_TRIALS = 1 << 20
cdef int FEWEST_TRIALS = 24
cdef int TRIALS_IN_ALL = 50_000


def trials_for(Py_ssize_t views):
    """How often to ask a random policy about each of so many views. The errors of many cancel."""
    return min(max(TRIALS_IN_ALL // max(views, 1), FEWEST_TRIALS), <int>MOST_TRIALS)


cdef class Driver:
    """Asks one policy about its `seats`, in all the games of one Playouts."""

    def __cinit__(self, policy, u64 seats, Ruleset game not None):
        self.policy = policy
        self.seats = seats
        self.game = game

    cdef Driver fresh(self):
        """A driver of the same policy and seats, for other games."""
        return type(self)(self.policy, self.seats, self.game)

    cdef int start(self, Playouts games) except -1:
        """Set `memory` for games that have just begun."""
        return 0

    cdef int adopt(self, object memory) except -1:
        """Go on from a copy of another driver's `memory`."""
        self.memory = None if memory is None else memory.copy()
        return 0

    cdef int games_replaced(self) except -1:
        """Some games are new, and their rows of `memory` with them."""
        return 0

    cdef int choose(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        """Write a legal action for each of these games in which one of its seats is to move."""
        raise NotImplementedError

    cdef int weigh(self, Playouts games, const Question* asked) except -1:
        """Likewise `answer` for each game in which one of its seats is to move."""
        raise NotImplementedError

    cdef int before_move(self, Playouts games) except -1:
        """The games are about to make their `actions`."""
        return 0

    cdef int observe(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        """These games have made their `moves`."""
        return 0

    # The fast paths of a driver that has the games to itself. Each says whether it was taken.

    cdef bint recall_alone(self, Playouts games, list histories) except -1:
        return False

    cdef bint play_alone(self, Playouts games, long long most) except -1:
        return False

    cdef object roll_out_alone(self, Playouts games):
        """The final scores, or None."""
        return None


cdef Playouts new_playouts(Ruleset game, list drivers, object block, list histories,
                           object streams, object memories, bint keep_history):
    """It takes `block` and `streams` over. Without `memories`, `histories` rebuild them."""
    cdef Playouts games = Playouts.__new__(Playouts)
    cdef Py_ssize_t size = len(block)
    cdef Driver driver
    games.game = game
    games.rules = &game.rules
    games.size = size
    games.rng = Rng.__new__(Rng)
    games.block = block
    games.positions = <char*>data_of(block)
    games.stream_array = streams
    games.streams = <Random*>data_of(streams)
    games.alive = np.ones(size, np.bool_)
    games.active = <u8*>data_of(games.alive)
    games.action_array = np.empty(size, np.uint8)
    games.actions = <u8*>data_of(games.action_array)
    games.move_array = byte_rows(size, sizeof(Move))
    games.moves = <Move*>data_of(games.move_array)
    games.turn_array = np.zeros(size, np.int32)
    games.turns = <int32_t*>data_of(games.turn_array)
    games.drivers = [driver.fresh() for driver in drivers]
    if memories is None:
        games.recall(histories)
    else:
        for driver, memory in zip(games.drivers, memories, strict=True):
            driver.adopt(memory)
    for driver in drivers:
        keep_history |= driver.needs_history
    games.histories = histories.copy() if keep_history else None
    return games


cdef inline Driver only_driver(Playouts games):
    """None if there are several."""
    return games.drivers[0] if len(games.drivers) == 1 else None


cdef inline Py_ssize_t length_of(Node history) noexcept:
    return 0 if history is None else history.turn


@cython.final
cdef class Playouts:
    """Games that a Lineup plays on, each with its own generator. It is for one thread.

    Its calls leave a game alone once `alive` is false for it.
    """

    cdef int recall(self, list histories) except -1:
        """Rebuild the memories: take every game back to its start, and show its moves again."""
        cdef Py_ssize_t index, turn
        cdef Driver driver = only_driver(self)
        if driver is not None and driver.recall_alone(self, histories):
            return 0
        if not any([driver.remembers for driver in self.drivers]):
            histories = []
        now = self.block.copy() if histories else None
        script = self.rewind(histories)
        if any([driver.needs_history for driver in self.drivers]):
            self.histories = [None] * self.size
        for driver in self.drivers:
            driver.start(self)
        for turn in range(len(script)):
            memcpy(self.actions, <u8*>data_of(script) + turn * self.size, self.size)
            self.make_moves(0, self.size)
            # The real games went on, even if these cards would have left them stuck.
            if turn < len(script) - 1:
                for index in range(self.size):
                    position_in(self, index).end = PLAYING
            else:
                self.block[...] = now
            self.show_moves(0, self.size)
            check_stop()
        memset(self.turns, 0, self.size * sizeof(int32_t))
        return 0

    cdef object rewind(self, list histories):
        """Undo the histories. Returns their actions as [turn, game], all ending in the last row."""
        cdef Py_ssize_t index, turn
        cdef Node node
        cdef Py_ssize_t longest = max([length_of(node) for node in histories], default=0)
        script = np.full((longest, self.size), NO_ACTION, np.uint8)
        cdef u8* actions = <u8*>data_of(script)
        for index, node in enumerate(histories):
            turn = longest
            while node is not None:
                turn -= 1
                kernels_of(self.rules).undo(self.rules, position_in(self, index), &node.move)
                actions[turn * self.size + index] = node.move.action
                node = node.parent
            poll_stop()
        return script

    cdef int make_moves(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        """Make the legal `actions`. Call `show_moves` next."""
        cdef const Kernels* kernels = kernels_of(self.rules)
        cdef Py_ssize_t index
        cdef Node node
        cdef Driver driver
        for driver in self.drivers:
            driver.before_move(self)
        for index in range(start, stop):
            if self.actions[index] == NO_ACTION:
                continue
            kernels.apply_and_record(
                self.rules, position_in(self, index), self.actions[index], &self.moves[index])
            self.turns[index] += 1
            if self.histories is not None:
                node = new_node(self.histories[index])
                node.move = self.moves[index]
                self.histories[index] = node
        return 0

    cdef int show_moves(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Driver driver
        for driver in self.drivers:
            driver.observe(self, start, stop)
        return 0

    cdef bint choose_in(self, Py_ssize_t start, Py_ssize_t stop) except -1:
        """Fill `actions`. Returns whether any of these games has a move to make."""
        cdef Driver driver
        cdef Py_ssize_t index
        memset(self.actions + start, NO_ACTION, stop - start)
        for driver in self.drivers:
            driver.choose(self, start, stop)
        for index in range(start, stop):
            if self.actions[index] != NO_ACTION:
                return True
        return False

    def choose(self):
        """Each mover's action; 255 where there is none."""
        self.choose_in(0, self.size)
        return self.action_array.copy()

    cdef object weigh(self, int first, int width, int trials):
        cdef Driver driver
        chances = np.zeros((self.size, width))
        cdef Question asked = Question(first, width, trials, <double*>data_of(chances))
        for driver in self.drivers:
            driver.weigh(self, &asked)
        return chances

    def probabilities(self):
        """Each mover's chances, as [game, action]; zeros where there is no mover."""
        chances = self.weigh(0, self.rules.num_actions, MOST_TRIALS)
        totals = chances.sum(axis=1, keepdims=True)
        return np.divide(chances, totals, out=chances, where=totals > 0)

    def chances(self, action, trials):
        """The chance that each mover chooses this action."""
        cdef int number = checked_int("action", action, 0, self.rules.num_actions - 1)
        return self.weigh(number, 1, checked_int("trials", trials, 1, MAX_TRIALS))[:, 0]

    cdef int set_actions(self, object actions) except -1:
        given = integers(actions, "actions", self.size)
        cdef const int64_t* numbers = <int64_t*>data_of(given)
        cdef Py_ssize_t index
        for index in range(self.size):
            self.actions[index] = NO_ACTION
            if numbers[index] == NO_ACTION or mover_in(self, index) == MAX_SEATS:
                continue
            if not is_among(legal_in(self, index), numbers[index]):
                raise AirParadeError(f"row {index}: action {numbers[index]} is illegal")
            self.actions[index] = numbers[index]
        return 0

    def advance(self, actions):
        """Make a move in each game, or none for 255."""
        self.set_actions(actions)
        self.make_moves(0, self.size)
        self.show_moves(0, self.size)

    def repeat(self, action):
        """Make one move of the real game's history in every game. None of them ends by it."""
        cdef Py_ssize_t index
        self.set_actions(np.full(self.size, action))
        self.make_moves(0, self.size)
        for index in range(self.size):
            position_in(self, index).end = PLAYING
        self.show_moves(0, self.size)

    def play(self, moves=None):
        """Play each game for so many moves, to its end, or up to a seat that has no policy."""
        cdef long long most = TO_THE_END
        cdef long long made
        cdef Py_ssize_t first
        cdef Driver driver = only_driver(self)
        if moves is not None:
            most = checked_int("moves", moves, 0, 1 << 40)
        if driver is not None and driver.play_alone(self, most):
            return
        # A network wants all the games at once. A Python policy gets them one after another.
        cdef Py_ssize_t width = 1
        if any([driver.wants_batches for driver in self.drivers]):
            width = max(self.size, 1)
        for first in range(0, self.size, width):
            made = 0
            while made < most and self.choose_in(first, first + width):
                self.make_moves(first, first + width)
                self.show_moves(first, first + width)
                made += 1
                check_stop()

    def roll_out(self):
        """The scores at the end, by the fastest path. These games are of no use after it."""
        cdef Driver driver = only_driver(self)
        scores = None if driver is None else driver.roll_out_alone(self)
        if scores is not None:
            return scores
        self.play()
        return self.states().score

    def reseed(self, seed, stride=1):
        """From now on game i draws from `Rng(seed + i * stride)`."""
        cdef u64 first = read_seed(seed)
        cdef u64 step = read_seed(stride)
        cdef Py_ssize_t index
        for index in range(self.size):
            self.streams[index] = rng_new(first + index * step)

    def generators(self):
        """The state of each game's generator. The array is its own."""
        return self.stream_array

    def memories(self):
        """An array for each driver, with a row for each game. They are the drivers' own."""
        return [(<Driver>driver).memory for driver in self.drivers]

    def take(self, indices):
        """Copies of the games at these indices, with their memories and generators."""
        chosen = integers(indices, "indices", -1)
        histories = []
        if self.histories is not None:
            histories = [self.histories[index] for index in chosen.tolist()]
        memories = [None if memory is None else memory[chosen] for memory in self.memories()]
        return new_playouts(self.game, self.drivers, self.block[chosen], histories,
                            self.stream_array[chosen], memories, self.histories is not None)

    def replace(self, indices, Playouts others not None, seeds):
        """Put other games of the same Lineup at these indices. Each draws from `Rng(seed)`."""
        cdef Driver driver
        chosen = integers(indices, "indices", others.size)
        self.game.check_same(others.game)
        self.stream_array[chosen] = [rng_new(seed).state for seed in seeds]
        self.block[chosen] = others.block
        self.alive[chosen] = True
        self.turn_array[chosen] = 0
        if self.histories is not None:
            for index, history in zip(chosen.tolist(), others.histories, strict=True):
                self.histories[index] = history
        for driver, memory in zip(self.drivers, others.memories(), strict=True):
            if memory is not None:
                driver.memory[chosen] = memory
            driver.games_replaced()

    def states(self):
        """The games as States, which share these positions."""
        histories = [None] * self.size if self.histories is None else self.histories.copy()
        return states_in(self.game, self.block, known_past(histories))

    def moves_made(self):
        """The moves that it has made in each game."""
        return self.turn_array

    def endings(self):
        """Each game's Ending."""
        cdef Py_ssize_t index
        return np.array([position_in(self, index).end for index in range(self.size)], np.uint8)
