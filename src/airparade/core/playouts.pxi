# Playouts: many games with their seats' memories. Driver: how it asks one kind of policy.

cdef int MAX_TRIALS = 1 << 20


# For each game, the chances of `width` actions from `first` on.
cdef struct Question:
    int first, width
    int trials         # how often a random policy that gives no chances is asked
    double* chances    # [game, width]


cdef enum Horizon:
    TO_THE_END = 1 << 30   # more moves than any game has


cdef class Driver:
    """Asks one policy about its `seats`, in all the games of one Playouts."""

    cdef Game game
    cdef object policy
    cdef u64 seats             # a bit for each seat that it plays
    cdef object memory         # an array with a row for each game, or None
    cdef bint remembers        # it must be shown the moves of a game that it takes over
    cdef bint needs_history    # it hands out View objects
    cdef bint wants_batches    # it is best asked about all the games at once
    cdef size_t private_bytes  # about what it remembers of one game, besides public facts

    def __cinit__(self, policy, u64 seats, Game game not None):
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

    cdef int restart(self, Playouts games, object rows) except -1:
        """These games have been dealt anew."""
        if self.memory is not None and self.memory.size:
            self.memory[rows] = 0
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

    cdef int estimate(self, Playouts games, double* scores) except -1:
        """Write the final score that it expects where it is to move, if it has a value network."""
        return 0

    # The fast paths of a driver that has the games to itself. Each says whether it was taken.

    cdef bint recall_alone(self, Playouts games, list histories) except -1:
        return False

    cdef bint play_alone(self, Playouts games, long long most) except -1:
        """Make the games' `actions`, and then up to `most` moves of the policy."""
        return False

    cdef object roll_out_alone(self, Playouts games):
        """Make the games' `actions`, and play to the end. The final scores, or None."""
        return None


cdef Playouts new_playouts(Game game, list drivers, object block, list histories,
                           object streams, object memories):
    """It takes `block` and `streams` over. Without `memories`, `histories` rebuild them."""
    cdef Playouts games = Playouts.__new__(Playouts)
    cdef Py_ssize_t size = len(block)
    cdef Driver driver
    games.game = game
    games.rules = &game.rules
    games.size = size
    games.threads = 1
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
    if any([driver.needs_history for driver in games.drivers]):
        games.histories = histories.copy()
    return games


cdef inline Turn* position_in(Playouts games, Py_ssize_t index) noexcept nogil:
    return <Turn*>(games.positions + index * games.rules.position_size)


cdef inline int mover_in(Playouts games, Py_ssize_t index) noexcept nogil:
    """MAX_SEATS, which no driver plays, if the game is over or left alone."""
    cdef const Turn* turn = position_in(games, index)
    return turn.player if games.active[index] and not turn.end else <int>MAX_SEATS


cdef inline ActionMask legal_in(Playouts games, Py_ssize_t index) noexcept nogil:
    return games.rules.call.legal_mask(games.rules, position_in(games, index))


cdef inline void answer(const Question* asked, Playouts games, Py_ssize_t index,
                        const double* weights, double total) noexcept nogil:
    """One game's chances, from a weight for each action and the total of the legal ones."""
    write_shares(weights + asked.first, legal_in(games, index) >> asked.first, total, asked.width,
                 asked.chances + index * asked.width)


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

    cdef Game game
    cdef const Rules* rules
    cdef Py_ssize_t size
    cdef list drivers
    cdef list histories    # each game's newest Node, if a driver needs them; else None
    cdef Past past         # or None, if the moves are not kept
    cdef public Py_ssize_t threads
    cdef Rng rng           # what a Python policy is handed; it is loaded with the game's stream
    # Each pointer has an entry for each game, and each array owns the one below it.
    cdef object block
    cdef char* positions
    cdef object stream_array
    cdef Random* streams
    cdef readonly object alive
    cdef u8* active        # 0 for a game that is left alone
    cdef object action_array
    cdef u8* actions       # NO_ACTION for a game that makes no move this turn
    cdef object move_array
    cdef Move* moves       # what those actions did
    cdef object turn_array
    cdef int32_t* turns    # the moves made here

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
        if self.past is not None:
            self.past.reserve(self.block, 1)
            self.past.log(self.actions, start, stop)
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
        if moves is not None:
            most = checked_int("moves", moves, 0, 1 << 40)
        memset(self.actions, NO_ACTION, self.size)
        self.play_after_actions(most)

    cdef int play_after_actions(self, long long most) except -1:
        cdef long long made
        cdef Py_ssize_t first
        cdef Driver driver = only_driver(self)
        if driver is not None and driver.play_alone(self, most):
            return 0
        if (self.action_array != NO_ACTION).any():
            self.make_moves(0, self.size)
            self.show_moves(0, self.size)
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
        return 0

    def roll_out(self, first=None, depth=None):
        """Make the `first` actions and play on. Returns the scores at the end, or those that are
        expected after `depth` moves. Without a depth, these games are of no use afterwards."""
        cdef Driver driver = only_driver(self)
        cdef Py_ssize_t index
        self.set_actions(np.full(self.size, NO_ACTION) if first is None else first)
        if depth is None and driver is not None:
            found = driver.roll_out_alone(self)
            if found is not None:
                return found.astype(np.float64)
        self.play_after_actions(
            TO_THE_END if depth is None else checked_int("depth", depth, 0, TO_THE_END))
        scores = np.empty(self.size)
        cdef double* expected = <double*>data_of(scores)
        for index in range(self.size):
            expected[index] = self.rules.call.score(self.rules, position_in(self, index))
        for driver in self.drivers:
            driver.estimate(self, expected)
        return scores

    def reseed(self, seed, stride=1):
        """From now on game i draws from `Rng(seed + i * stride)`."""
        cdef u64 first = read_seed(seed)
        cdef u64 step = read_seed(stride)
        cdef Py_ssize_t index
        for index in range(self.size):
            self.streams[index] = rng_new(first + index * step)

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
                            self.stream_array[chosen], memories)

    def states(self):
        """The games as States, which share these positions."""
        if self.past is None:
            return states_in(self.block, past_after(self.game, [None], self.size))
        return states_in(self.block, self.past.copy())

    def moves_made(self):
        """The moves that it has made in each game."""
        return self.turn_array

    def endings(self):
        """Each game's Ending."""
        cdef Py_ssize_t index
        return np.array([position_in(self, index).end for index in range(self.size)], np.uint8)


cdef Playouts joined_playouts(list parts):
    """One after another. They are all of one line-up."""
    cdef Playouts part = parts[0]
    histories = []
    if part.histories is not None:
        histories = [node for part in parts for node in part.histories]
    memories = [None if own[0] is None else np.concatenate(own)
                for own in zip(*[part.memories() for part in parts])]
    block = np.concatenate([part.block for part in parts])
    streams = np.concatenate([part.stream_array for part in parts])
    return new_playouts(part.game, part.drivers, block, histories, streams, memories)
