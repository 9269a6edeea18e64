# ArrayDriver: an ArrayPolicy, whose function is called once for a turn of all the games.

cdef int BEFORE = 0
cdef int AFTER = 1


cdef double checked_total(Py_ssize_t row, const double* weights, int actions,
                          ActionMask legal) except -1:
    """The legal actions' weight. Every entry must be a weight, legal or not."""
    cdef double total = legal_weight(weights, legal)
    cdef bint sound = total > 0
    cdef int action
    for action in range(actions):
        sound &= (weights[action] >= 0) & (weights[action] < INFINITY)
    if sound:
        return total
    where = f"row {row} of the network's probabilities"
    for action in range(actions):
        if weights[action] < 0:
            raise AirParadeError(f"{where} is negative at action {action}; are these logits?")
        if not weights[action] < INFINITY:
            raise AirParadeError(f"{where} has NaN or inf at action {action}")
    raise AirParadeError(f"{where} gives no legal action any weight")


@cython.final
cdef class ArrayDriver(Driver):
    """`memory` is float32 [game, BEFORE or AFTER, own seat, hidden]: the network's state before it
    sees this turn, and after. The second is NaN until it has been asked."""

    cdef int hidden
    cdef bint greedy
    # The last call. It has a row for each seat that was asked.
    cdef Py_ssize_t rows
    cdef int32_t[::1] game_of
    cdef u8[::1] seat_of
    cdef u64[::1] legal        # 0 for a seat that is not to move
    cdef double[::1] totals
    cdef double[:, ::1] weights

    def __cinit__(self, policy, u64 seats, Game game not None):
        self.hidden = policy.hidden
        self.greedy = policy.greedy
        self.wants_batches = True
        self.needs_history = policy.views
        self.remembers = self.hidden > 0
        self.private_bytes = 2 * sizeof(float) * self.hidden * popcount(seats)
        self.rows = -1

    cdef int start(self, Playouts games) except -1:
        if self.hidden:
            self.memory = np.empty((games.size, 2, popcount(self.seats), self.hidden), np.float32)
        return self.restart(games, slice(None))

    cdef int restart(self, Playouts games, object rows) except -1:
        if self.hidden:
            self.memory[rows, BEFORE] = 0
            self.memory[rows, AFTER] = NAN
        return 0

    cdef int make_room(self, Playouts games) except -1:
        room = games.size * (popcount(self.seats) if self.hidden else 1)
        self.game_of = np.empty(room, np.int32)
        self.seat_of = np.empty(room, np.uint8)
        self.legal = np.empty(room, np.uint64)
        self.totals = np.empty(room)
        return 0

    cdef int list_rows(self, Playouts games, bint for_chances) except -1:
        """A network with `hidden` sees every turn at each of its seats; any other only its own."""
        cdef Py_ssize_t index
        cdef int mover, seat
        cdef u64 asked
        cdef const u8* is_behind = NULL
        if self.hidden:
            unasked = np.isnan(self.memory[:, AFTER, 0, 0])
            is_behind = <u8*>data_of(unasked)
        if self.rows < 0:
            self.make_room(games)
        self.rows = 0
        for index in range(games.size):
            mover = mover_in(games, index)
            if mover == MAX_SEATS or not (for_chances or games.actions[index] != NO_ACTION):
                continue
            asked = self.seats & bit(mover) if for_chances else 0
            if self.hidden and (asked or is_behind[index]):
                asked = self.seats
            while asked:
                seat = pop_lowest(&asked)
                self.game_of[self.rows] = index
                self.seat_of[self.rows] = seat
                self.legal[self.rows] = legal_in(games, index) if seat == mover else 0
                self.rows += 1
        return 0

    cdef object inputs(self, Playouts games):
        cdef const Rules* rules = games.rules
        cdef Py_ssize_t row
        if self.needs_history:
            return [view_at(games.game, position_in(games, self.game_of[row]),
                            games.histories[self.game_of[row]], self.seat_of[row])
                    for row in range(self.rows)]
        obs = byte_rows(self.rows, rules.observation_size)
        kernels_of(rules).observe_rows(rules, games.positions, &self.game_of[0], &self.seat_of[0],
                                       self.rows, <u8*>data_of(obs))
        return obs

    cdef object games_asked(self):
        """With `hidden`, each game that has rows."""
        return np.asarray(self.game_of)[:self.rows:popcount(self.seats)]

    cdef int call_network(self, Playouts games, bint for_chances) except -1:
        cdef int actions = games.rules.num_actions
        cdef Py_ssize_t row
        self.list_rows(games, for_chances)
        if self.rows == 0:
            return 0
        mask = byte_rows(self.rows, actions)
        for row in range(self.rows):
            unpack_word(self.legal[row], actions, <u8*>data_of(mask) + row * actions)
        hidden = None
        if self.hidden:
            hidden = self.memory[self.games_asked(), BEFORE].reshape(self.rows, self.hidden)
        weights, after = self.policy._answer(self.inputs(games), mask.view(np.bool_), hidden)
        if weights.shape != (self.rows, actions):
            raise AirParadeError("the network has changed the shape of its mask")
        self.weights = np.array(weights, np.float64, order="C")
        for row in range(self.rows):
            if self.legal[row]:
                self.totals[row] = checked_total(
                    row, &self.weights[row, 0], actions, self.legal[row])
        if self.hidden:
            by_game = after.reshape(-1, popcount(self.seats), self.hidden)
            self.memory[self.games_asked(), AFTER] = by_game
        return 0

    cdef int choose(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Py_ssize_t row, index
        self.call_network(games, True)
        for row in range(self.rows):
            if not self.legal[row]:
                continue
            index = self.game_of[row]
            if self.greedy:
                games.actions[index] = heaviest(&self.weights[row, 0], self.legal[row])
            else:
                games.actions[index] = drawn(
                    &self.weights[row, 0], self.legal[row], self.totals[row], &games.streams[index])
        return 0

    cdef int weigh(self, Playouts games, const Question* asked) except -1:
        cdef Py_ssize_t row
        cdef double all_on_one[MAX_ACTIONS]
        self.call_network(games, True)
        for row in range(self.rows):
            if not self.legal[row]:
                continue
            if self.greedy:
                memset(all_on_one, 0, sizeof(all_on_one))
                all_on_one[heaviest(&self.weights[row, 0], self.legal[row])] = 1
                answer(asked, games, self.game_of[row], all_on_one, 1)
            else:
                answer(asked, games, self.game_of[row], &self.weights[row, 0], self.totals[row])
        return 0

    cdef int before_move(self, Playouts games) except -1:
        if self.hidden:
            self.call_network(games, False)
            moving = np.flatnonzero(games.action_array != NO_ACTION)
            self.memory[moving, BEFORE] = self.memory[moving, AFTER]
            self.memory[moving, AFTER] = NAN
        return 0
