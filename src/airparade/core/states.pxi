# States: many positions that stay as they are, for search.

MAX_STATES = 1 << 22
cdef Py_ssize_t MOST_UNSEEN_STEPS = 8
cdef Py_ssize_t ROWS_AT_ONCE = 4096    # between which Ctrl-C is heard


cdef Py_ssize_t states_count(object count) except -1:
    return checked_int("the number of positions", count, 0, MAX_STATES)


cdef States states_in(object block, Past past):
    cdef States states = States.__new__(States)
    states.game = past.game
    states.rules = &past.game.rules
    states.past = past
    states.block = block
    states.positions = <char*>data_of(block)
    states.size = past.size
    return states


cdef States new_states(Past past):
    """Its positions are left to the caller to fill in."""
    return states_in(byte_rows(past.size, past.game.rules.position_size), past)


cdef object guard_of(States states):
    if states.block is None:
        raise TypeError("a States cannot be built by hand: use States.new or States.of")
    return states.guard


cdef object floats(object out, int usual, tuple shape):
    """An output of `usual` floats to write into, and beside it the `out` to give back."""
    cdef int other = cnp.NPY_FLOAT32 + cnp.NPY_FLOAT64 - usual
    if cnp.PyArray_Check(out) and cnp.PyArray_TYPE(out) == other:
        return written_array(None, "out", usual, shape), written_array(out, "out", other, shape)
    out = written_array(out, "out", usual, shape)
    return out, out


cdef bint are_the_same(tuple policies, tuple others) except -1:
    if len(policies) != len(others):
        return False
    for one, other in zip(policies, others):
        if one is not other and not (type(one) is type(other) is str and one == other):
            return False
    return True


cdef enum OrderSizes:
    MOST_ORDERED = 6


@cython.final
cdef class States:
    """Many positions of one `game`, each with its history. A finished one stays as it is.

    Get them from `States.new`, `States.of`, a view, a belief or a batch. Where a method takes
    `seat`, that is None for each mover, one seat for all, or an array with a seat for each.
    """

    cdef readonly Game game
    cdef const Rules* rules
    cdef Py_ssize_t size
    cdef object block          # owns the positions
    cdef char* positions
    cdef Past past
    cdef long long version     # rises with every change
    cdef Guard guard
    # The compiled seats' memories after the last `play` or `choose`, for the next such call.
    cdef object kept_policy, kept_lineup, kept_games
    cdef list unseen_steps     # the actions since, which those memories have yet to see

    def __cinit__(self):
        self.guard = Guard("States")
        self.unseen_steps = []

    def __init__(self, *args, **kwargs):
        guard_of(self)

    @staticmethod
    def new(Game game not None, seeds):
        """`states[i]` is `game.new(seeds[i])`."""
        if not hasattr(seeds, "__len__"):
            raise TypeError(f"seeds must be a sequence, not {type(seeds).__name__}")
        cdef Py_ssize_t index
        cdef Py_ssize_t size = states_count(len(seeds))
        listed = seeds.tolist() if isinstance(seeds, np.ndarray) else list(seeds)
        cdef States states = new_states(past_of_deals(game, np.empty(size, np.uint64), 0))
        cdef u64* numbers = <u64*>data_of(states.past.roots.seeds)
        for index in range(size):
            numbers[index] = read_seed(listed[index])
            game.rules.call.new_game(&game.rules, states.at(index), numbers[index])
            poll_stop()
        return states

    @staticmethod
    def of(states):
        """Copies of State objects, all of one game."""
        cdef list listed = list(states)
        if not listed:
            raise AirParadeError("States.of needs at least one State")
        if not isinstance(listed[0], PositionBase):
            raise TypeError(f"item 0 must be a State, not {type(listed[0]).__name__}")
        cdef Game game = listed[0].game
        cdef list nodes = [None] * states_count(len(listed))
        cdef States many = new_states(past_after(game, nodes, 1))
        cdef PositionBase state
        for index in range(many.size):
            state = state_of(game, listed[index], f"item {index}")
            copy_position(many.rules, many.at(index), state.pos)
            nodes[index] = state.last
            poll_stop()
        return many

    cdef void* at(self, Py_ssize_t index) noexcept nogil:
        return self.positions + index * self.rules.position_size

    cdef Py_ssize_t rows_from(self, Py_ssize_t start) noexcept nogil:
        return min(self.size - start, ROWS_AT_ONCE)

    cdef PositionBase state_at(self, Py_ssize_t index):
        cdef PositionBase state = blank_state(self.game)
        state.last = self.past.history(index)
        copy_position(self.rules, state.pos, self.at(index))
        return state

    cdef object seats_of(self, object seat):
        """A uint8 array with a seat for each position."""
        if seat is None:
            return self.block[:, 0].copy()     # a position starts with its mover
        if np.ndim(seat) == 0:
            return np.full(self.size, checked_int("seat", seat, 0, self.rules.players - 1),
                           np.uint8)
        seats = integers(seat, "seat", self.size).copy()
        outside = (seats < 0) | (seats >= self.rules.players)
        if outside.any():
            row = outside.argmax()
            checked_int(f"the seat of row {row}", seats[row], 0, self.rules.players - 1)
        return seats.astype(np.uint8)

    def in_every_order(self):
        """Each position of Air Parade, repeated for every order of its few cards to come."""
        cdef Py_ssize_t row, at
        cdef Parade* pos
        cdef u8 cards[MOST_ORDERED]
        cdef int left = checked_int("deck_size", self[0].deck_size, 0, MOST_ORDERED)
        orders = list(itertools.permutations(range(left)))
        cdef bytes flat = bytes(itertools.chain(*orders))
        cdef States every = self.take(np.arange(self.size).repeat(len(orders)))
        for row in range(every.size):
            pos = <Parade*>every.at(row)
            if self.rules.card_count - pos.drawn != left:
                raise AirParadeError("these positions have decks of different sizes")
            pos.settled = self.rules.card_count
            pos.shuffler.state = 0
            for at in range(left):
                cards[at] = pos.deck[pos.drawn + at]
            for at in range(left):
                pos.deck[pos.drawn + at] = cards[flat[row % len(orders) * left + at]]
        return every

    def take(self, indices):
        """A new States with the positions at these indices, repeats allowed, or under a mask."""
        chosen = np.asarray(indices)
        if chosen.dtype == bool and chosen.shape == (self.size,):
            chosen = np.flatnonzero(chosen)
        given = chosen
        chosen = integers(given, "indices", -1).copy()
        states_count(len(chosen))
        outside = (chosen < -self.size) | (chosen >= self.size)
        if outside.any():
            raise AirParadeError(f"there is no position {given[outside][0]} among {self.size}")
        chosen[chosen < 0] += self.size
        with guard_of(self):
            return states_in(self.block.take(chosen, axis=0), self.past.take(chosen))

    @property
    def player(self):
        """The seat to move in each position."""
        with guard_of(self):
            return self.seats_of(None).astype(np.int32)

    @property
    def done(self):
        """Whether each game is over."""
        with guard_of(self):
            return self.block[:, 1] != PLAYING

    @property
    def score(self):
        """Each game's score, if it stopped now."""
        cdef Py_ssize_t index
        with guard_of(self):
            result = np.empty(self.size, np.int32)
            for index in range(self.size):
                (<int32_t*>data_of(result))[index] = self.rules.call.score(
                    self.rules, self.at(index))
        return result

    @property
    def scores(self):
        """Tower's points, as an array [n, seat]."""
        cdef Py_ssize_t index
        with guard_of(self):
            if not self.game.spec.seats_score_apart:
                raise NotInGame(f"scores has no meaning in {self.game.spec.name}")
            result = np.zeros((self.size, self.rules.players), np.longlong)
            for index in range(self.size):
                kernels_of(self.rules).tally(
                    self.rules, self.at(index),
                    <long long*>data_of(result) + index * self.rules.players)
        return result.astype(np.int32)

    @property
    def hands(self):
        """The identities, as a uint8 array [n, seat, slot], with 255 for no card."""
        cdef u8* cards
        with guard_of(self):
            result = np.empty((self.size, self.rules.players, self.rules.hand_size), np.uint8)
            cards = <u8*>data_of(result)
            with nogil:
                kernels_of(self.rules).hand_rows(self.rules, self.positions, self.size, cards)
        return result

    def keys(self, *, deck_order=True, knowledge=True, out=None):
        """Each position's `key`, as uint64."""
        cdef Py_ssize_t index
        cdef u64* keys
        cdef bint with_order = checked_flag("deck_order", deck_order)
        cdef bint with_knowledge = checked_flag("knowledge", knowledge)
        with guard_of(self):
            out = written_array(out, "out", cnp.NPY_UINT64, (self.size,))
            keys = <u64*>data_of(out)
            with nogil:
                for index in range(self.size):
                    keys[index] = self.rules.call.loose_key(
                        self.rules, self.at(index), with_order, with_knowledge)
                    poll_stop()
        return out

    def legal_masks(self, out=None):
        """A bool array [n, action], all false where the game is over."""
        cdef u8* flags
        with guard_of(self):
            out = written_array(out, "out", cnp.NPY_BOOL, (self.size, self.rules.num_actions))
            flags = <u8*>data_of(out)
            with nogil:
                kernels_of(self.rules).mask_rows(self.rules, self.positions, self.size, flags)
        return out

    def observations(self, seat=None, out=None):
        """What a seat knows, as a uint8 array [n, observation]."""
        cdef Py_ssize_t start = 0
        cdef u8* bits
        cdef const u8* viewers
        with guard_of(self):
            seats = self.seats_of(seat)
            out = written_array(
                out, "out", cnp.NPY_UINT8, (self.size, self.rules.observation_size))
            bits = <u8*>data_of(out)
            viewers = <u8*>data_of(seats)
            with nogil:
                while start < self.size:
                    kernels_of(self.rules).observe_rows(
                        self.rules, self.at(start), NULL, viewers + start, self.rows_from(start),
                        bits + start * self.rules.observation_size)
                    start += ROWS_AT_ONCE
                    poll_stop()
        return out

    def v0(self, seat=None, out=None, *, public=False):
        """A seat's V0 belief, as float32 [n, slot, identity]; an empty slot is all zeros.

        It is the copies that the seat has not seen, masked by each slot's hints and normalised.
        With `public`, the copies are those that not every seat has seen, as in JaxMARL.
        """
        cdef bint by_all = checked_flag("public", public)
        cdef Py_ssize_t start = 0
        cdef float* shares
        cdef const u8* viewers
        with guard_of(self):
            seats = self.seats_of(seat)
            result, out = floats(
                out, cnp.NPY_FLOAT32, (self.size, self.rules.hand_size, self.rules.identities))
            shares = <float*>data_of(result)
            viewers = <u8*>data_of(seats)
            with nogil:
                while start < self.size:
                    kernels_of(self.rules).v0_rows(
                        self.rules, self.at(start), viewers + start, self.rows_from(start), by_all,
                        shares + start * self.rules.hand_size * self.rules.identities)
                    start += ROWS_AT_ONCE
                    poll_stop()
        if result is not out:
            out[...] = result
        return out

    def marginals(self, seat=None, out=None):
        """Each `view.marginals()`, as float64 [n, slot, identity]; an empty slot is all zeros."""
        cdef States twin = self.__copy__()
        cdef const Rules* rules = self.rules
        cdef Py_ssize_t index, at
        cdef Py_ssize_t width = rules.hand_size * rules.identities
        cdef ap_position seen
        cdef double hands
        seats = twin.seats_of(seat)
        shape = (self.size, rules.hand_size, rules.identities)
        out = floats(out, cnp.NPY_FLOAT64, shape)[1]
        result = np.zeros(shape)
        cdef double* row = <double*>data_of(result)
        cdef const u8* viewers = <u8*>data_of(seats)
        with nogil:
            for index in range(twin.size):
                rules.call.view(rules, twin.at(index), viewers[index], &seen)
                hands = rules.call.count_hands(rules, &seen, NULL, row)
                for at in range(width):
                    row[at] /= hands
                row += width
                poll_stop()
                if not 0 < hands < EXACT_IN_A_DOUBLE:
                    with gil:
                        result[index] = twin.state_at(index).view(viewers[index]).marginals()
        out[...] = result
        return out

    def resample(self, Rng rng not None, seat=None):
        """A new States in which all that the seat cannot see is drawn anew, exactly uniform."""
        cdef Random stream = rng.stream
        cdef Py_ssize_t index
        cdef States fresh
        cdef const u8* viewers
        cdef int result = AP_SAMPLED
        with guard_of(self):
            seats = self.seats_of(seat)
            viewers = <u8*>data_of(seats)
            fresh = new_states(self.past.apart())
            with nogil:
                for index in range(self.size):
                    result = kernels_of(self.rules).resample_rows(
                        self.rules, self.at(index), viewers + index, 1, &stream, fresh.at(index))
                    if result != AP_SAMPLED:
                        break
                    poll_stop()
        check_sampled(result)
        rng.stream = stream
        return fresh

    cdef object draws_of(self, object draw, const u8* actions):
        """A uint8 array with the card that each game is to draw, or NO_CARD."""
        cdef Py_ssize_t row
        cdef PositionBase state = blank_state(self.game)
        if isinstance(draw, str) or np.ndim(draw) == 0:
            draw = [draw] * self.size
        elif len(draw) != self.size:
            raise AirParadeError(f"draw must have shape ({self.size},), not {np.shape(draw)}")
        cards = np.full(self.size, NO_CARD, np.uint8)
        for row in range(self.size):
            poll_stop()
            if actions[row] != NO_ACTION and draw[row] not in (None, -1, NO_CARD):
                copy_position(self.rules, state.pos, self.at(row))
                try:
                    state.apply(actions[row], draw=draw[row])
                except AirParadeError as error:
                    raise type(error)(f"row {row}: {error}; no game has moved") from None
                cards[row] = self.game.notation.read_card(draw[row])
        return cards

    def apply(self, actions, draw=None):
        """Make a move in each game, in place. A finished game takes any action.

        `draw` has a card for each game to draw, with None, -1 or 255 where the deck decides.
        """
        self.move(actions, draw, None)

    cdef move(self, object actions, object draw, object where):
        cdef const Kernels* kernels
        cdef const u8* moving = NULL
        cdef u8* checked
        cdef int64_t row
        given = integers(actions, "actions", self.size)
        if where is not None:
            where = flags(where, "where", self.size)
            moving = <u8*>data_of(where)
        with guard_of(self):
            kernels = kernels_of(self.rules)
            step = byte_rows(self.size, 1)
            checked = <u8*>data_of(step)
            row = kernels.check_rows(
                self.rules, self.positions, <int64_t*>data_of(given), moving, self.size, checked)
            if row >= 0:
                reason = self.game.notation.illegal(self.state_at(row), int(given[row]))
                raise IllegalAction(f"row {row}: {reason}; no game has moved")
            cards = None if draw is None else self.draws_of(draw, checked)
            self.guard.begin_change()
            self.past.reserve(self.block, 1)
            self.version += 1
            if cards is not None or len(self.unseen_steps) == MOST_UNSEEN_STEPS:
                self.kept_games = None
            if self.kept_games is not None:
                self.unseen_steps.append(step)
            if cards is not None:
                self.past.log_draws(cards)
                for row in np.flatnonzero(cards != NO_CARD):
                    put_on_top(self.rules, <Parade*>self.at(row), cards[row])
            self.past.log(checked, 0, self.size)
            with nogil:
                kernels.apply_rows(self.rules, self.positions, checked, self.size)

    def rollout(self, policy, Rng rng not None):
        """The scores of copies that a policy, or one for each seat, has played to the end."""
        cdef Random stream = rng.stream
        guard_of(self)
        scores = Lineup(self.game, policy).playouts(self, rng_next(&stream)).roll_out()
        rng.stream = stream
        return scores

    cdef tuple take_playouts(self, object policy, u64 seed):
        """(lineup, playouts, past) of copies of the games, with the kept memories if they serve."""
        given = tuple(policy) if isinstance(policy, (list, tuple)) else (policy,)
        with guard_of(self):
            lineup = self.kept_lineup
            games = self.kept_games
            steps = self.unseen_steps
            past = self.version
            same = games is not None and are_the_same(given, self.kept_policy)
            self.kept_games = None     # so that a failure, or another thread, starts afresh
            self.unseen_steps = []
        if not same:
            lineup = Lineup(self.game, policy)
            return lineup, lineup.playouts(self, seed, keep_history=True), past
        for step in steps:
            games.advance(step.ravel())
        games.reseed(seed)
        return lineup, games, past

    cdef int keep_playouts(self, object policy, object lineup, object games, object past) except -1:
        """A policy in Python is not kept: it may be changed before the next call."""
        with self.guard:
            if lineup.compiled and self.version == past:
                self.kept_policy = tuple(policy) if isinstance(policy, (list, tuple)) else (policy,)
                self.kept_lineup = lineup
                self.kept_games = games
        return 0

    def choose(self, policy, Rng rng not None, out=None):
        """Each mover's action, as int64, without making it; -1 where the game is over."""
        cdef Random stream = rng.stream
        guard_of(self)
        out = written_array(out, "out", cnp.NPY_INT64, (self.size,))
        lineup, games, past = self.take_playouts(policy, rng_next(&stream))
        actions = games.choose()
        if not lineup.private_bytes:   # else the choice may have been written into a memory
            self.keep_playouts(policy, lineup, games, past)
        out[...] = actions
        out[actions == NO_ACTION] = -1
        rng.stream = stream
        return out

    def probabilities(self, policy, out=None):
        """Each mover's chances, as float64 [n, action]; all 0 where the game is over.

        If a policy draws at random and gives no chances, they are estimated from 1,000 tries.
        """
        guard_of(self)
        out = floats(out, cnp.NPY_FLOAT64, (self.size, self.rules.num_actions))[1]
        lineup, games, past = self.take_playouts(policy, 0)
        games.reseed(0, stride=0)
        out[...] = games.probabilities()
        if not lineup.private_bytes:
            self.keep_playouts(policy, lineup, games, past)
        return out

    def play(self, policy, Rng rng not None, moves=None):
        """Let a policy make so many moves in each game, in place; by default, all that are left."""
        cdef Random stream = rng.stream
        guard_of(self)
        lineup, games, _ = self.take_playouts(policy, rng_next(&stream))
        games.play(moves)
        cdef States after = games.states()
        with self.guard:
            self.guard.begin_change()
            self.block[...] = after.block
            self.past = after.past
            self.version += 1
            self.kept_games = None
        self.keep_playouts(policy, lineup, games, self.version)
        rng.stream = stream

    def __len__(self):
        return self.size

    def __iter__(self):
        return map(self.__getitem__, range(self.size))

    def __getitem__(self, index):
        if isinstance(index, slice):
            return self.take(np.arange(self.size)[index])
        poll_stop()    # `list(states)` runs no Python code, which would hear Ctrl-C
        with guard_of(self):
            return self.state_at(range(self.size)[index])

    def __copy__(self):
        with guard_of(self):
            return states_in(self.block.copy(), self.past.copy())

    def __deepcopy__(self, memo):
        return self.__copy__()

    def __reduce__(self):
        states = [state.to_bytes() for state in self.__copy__()]
        return reduced("States", versioned({"game": self.game, "states": states}))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "States")
        cdef Game game = fields["game"]
        found = [game.from_bytes(data) for data in fields["states"]]
        return States.of(found) if found else States.new(game, [])

    def __repr__(self):
        return f"<{self.size:,} States of {self.game!r}>"
