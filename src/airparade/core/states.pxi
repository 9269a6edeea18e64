# States: many positions that stay as they are, for search.

MAX_STATES = 1 << 22
cdef Py_ssize_t ROWS_AT_ONCE = 4096    # between which Ctrl-C is heard
cdef Py_ssize_t EVALUATED_AT_ONCE = 384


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


def checked_floats(out, tuple shape):
    """`out`, which may be float32 too, or else a new float64 array."""
    return floats(out, cnp.NPY_FLOAT64, shape)[1]


cdef States joined_states(list parts):
    cdef States part = parts[0]
    cdef Game game = part.game
    for part in parts:
        game.check_same(part.game)
    states_count(sum([part.size for part in parts]))
    block = np.concatenate([part.block for part in parts])
    cdef States joined = states_in(block, joined_past([part.past for part in parts], block))
    joined.remembered = all_joined(parts)
    return joined


cdef tuple evaluate_states(Bot bot, object given, object out):
    """(chances, values), by a bot that has an `evaluate`."""
    if not isinstance(given, States):
        raise TypeError(f"evaluate needs States, not {type(given).__name__}; see States.of")
    cdef States states = given
    cdef const Insight* insight = bot.player.insight
    cdef Py_ssize_t start = 0
    guard_of(states)
    bot.check_game(states.game)
    if out is None:
        out = None, None
    if not isinstance(out, (tuple, list)) or len(out) != 2:
        raise TypeError("out must be a pair of arrays, (chances, values)")
    chances = written_array(
        out[0], "out[0]", cnp.NPY_FLOAT32, (states.size, states.rules.num_actions))
    values = written_array(out[1], "out[1]", cnp.NPY_FLOAT32, (states.size,))
    cdef float* shares = <float*>data_of(chances)
    cdef float* expected = <float*>data_of(values)
    with states.guard, nogil:
        while start < states.size:
            insight.evaluate(
                states.rules, <char*>states.at(start), states.rules.position_size,
                min(states.size - start, EVALUATED_AT_ONCE),
                shares + start * states.rules.num_actions, expected + start, insight.parameters)
            start += EVALUATED_AT_ONCE
            poll_stop()
    return chances, values


cdef enum OrderSizes:
    MOST_ORDERED = 6


@cython.final
cdef class States:
    """Many positions of one `game`, each with its history. A finished one stays as it is.

    Get them from `States.new`, `States.of`, a view, a belief or a batch. Where a method takes
    `seat`, that is None for each mover, one seat for all, or an array with a seat for each.

    It keeps the memories of the last eight policies that were asked about it, and hands them on
    to what is taken from it or joined with it. So a policy is shown each move once.
    """

    cdef readonly Game game
    cdef const Rules* rules
    cdef Py_ssize_t size
    cdef object block          # owns the positions
    cdef char* positions
    cdef Past past
    cdef long long version     # rises with every change
    cdef Guard guard
    cdef tuple remembered      # of Memories, the last used first

    def __cinit__(self):
        self.guard = Guard("States")
        self.remembered = ()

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
        """Copies of State objects, or of the rows of several States, all of one game."""
        cdef list listed = [states] if isinstance(states, States) else list(states)
        if any([isinstance(item, States) for item in listed]):
            return joined_states([item.__copy__() if isinstance(item, States) else States.of([item])
                                  for item in listed])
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

    cpdef object seats_of(self, object seat):
        """A uint8 array with the seat that a `seat` argument names in each position."""
        guard_of(self)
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
        cdef Memories memories
        cdef States taken
        cdef Py_ssize_t at
        chosen = np.asarray(indices)
        if chosen.dtype == bool and chosen.shape == (self.size,):
            chosen = np.flatnonzero(chosen)
        given = chosen
        chosen = integers(given, "indices", -1).copy()
        states_count(len(chosen))
        cdef int64_t* rows = <int64_t*>data_of(chosen)
        for at in range(len(chosen)):
            if not -self.size <= rows[at] < self.size:
                raise AirParadeError(f"there is no position {given[at]} among {self.size}")
            if rows[at] < 0:
                rows[at] += self.size
        with guard_of(self):
            taken = states_in(self.block.take(chosen, axis=0), self.past.take(chosen))
            taken.remembered = tuple([memories.take(chosen) for memories in self.remembered])
        return taken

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

    @property
    def turn(self):
        """The moves that each game has made."""
        with guard_of(self):
            return self.past.turns()

    @property
    def hints(self):
        """The hint tokens left; floats where they come back in halves."""
        tokens = fact_rows(self, "hints", PARADE, hints_of, ())
        return tokens / 2 if self.rules.half_hints else tokens

    @property
    def booms(self):
        """The boom tokens left."""
        return fact_rows(self, "booms", PARADE, booms_of, ())

    @property
    def piles(self):
        """The piles' heights, as [n, suit]."""
        guard_of(self)
        return fact_rows(self, "piles", PARADE, pile_of, (self.game.rules.suits,))

    @property
    def discarded(self):
        """The copies of each card among the discards, as [n, identity]."""
        guard_of(self)
        return fact_rows(self, "discarded", PARADE, discarded_of, (len(self.game.cards),))

    @property
    def deck_size(self):
        """The cards left to draw."""
        return fact_rows(self, "deck_size", PARADE, deck_size_of, ())

    @property
    def turns_left(self):
        """The turns left in the last round; -1 before it."""
        return fact_rows(self, "turns_left", PARADE, turns_left_of, ())

    @property
    def best_score(self):
        """The best score that the discards and the draws left still allow."""
        return fact_rows(self, "best_score", PARADE, best_score_of, ())

    @property
    def hints_left(self):
        """The hints that each seat may still give, as [n, seat]."""
        guard_of(self)
        return fact_rows(self, "hints_left", EITHER_GAME, hints_left_of, (self.game.players,))

    @property
    def up(self):
        """Whether each of Tower's seats is still up, as [n, seat]."""
        guard_of(self)
        return fact_rows(self, "up", TOWER, is_up_of, (self.game.players,)) != 0

    @property
    def passes(self):
        """Tower's current run of passes."""
        return fact_rows(self, "passes", TOWER, passes_of, ())

    @property
    def offer(self):
        """The (seat, slot) of the offer that Tower's mover must answer, as [n, 2]; or -1s."""
        return fact_rows(self, "offer", TOWER, offer_of, (2,))

    @property
    def rejections_left(self):
        """The offers that may still be rejected; None if there is no limit."""
        made = fact_rows(self, "rejections_left", TOWER, rejections_of, ())
        limit = self.game.options["rejections"]
        return None if limit is None else limit - made

    def keys(self, *, seat=None, deck_order=True, knowledge=True, out=None):
        """Each position's `key`, as uint64. With `seat`, they are the keys of its views."""
        cdef Py_ssize_t index
        cdef u64* keys
        cdef ap_position seen
        cdef const void* table
        cdef const u8* viewers = NULL
        cdef bint with_order = checked_flag("deck_order", deck_order)
        cdef bint with_knowledge = checked_flag("knowledge", knowledge)
        with guard_of(self):
            if seat is not None:
                seats = self.seats_of(seat)
                viewers = <u8*>data_of(seats)
            out = written_array(out, "out", cnp.NPY_UINT64, (self.size,))
            keys = <u64*>data_of(out)
            with nogil:
                for index in range(self.size):
                    table = self.at(index)
                    if viewers:
                        self.rules.call.view(self.rules, table, viewers[index], &seen)
                        table = &seen
                    keys[index] = self.rules.call.loose_key(
                        self.rules, table, with_order, with_knowledge)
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
        out = checked_floats(out, shape)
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

    def apply(self, actions, draw=None, *, where=None):
        """Make a move in each game, in place. A finished game takes any action, and so does one
        for which the mask `where` is false; they stay as they are.

        `draw` has a card for each game to draw, with None, -1 or 255 where the deck decides.
        """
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
            if self.remembered:
                self.remembered = after_steps(self.remembered, step, cards)
            if cards is not None:
                self.past.log_draws(cards)
                put_draws_on_top(self.rules, self.positions, cards)
            self.past.log(checked, 0, self.size)
            with nogil:
                kernels.apply_rows(self.rules, self.positions, checked, self.size)

    def rollout(self, policy, Rng rng not None):
        """The scores of copies that a policy, or one for each seat, has played to the end."""
        cdef Random stream = rng.stream
        guard_of(self)
        cdef Visit visit = Visit(self, policy, rng_next(&stream))
        cdef Playouts games = visit.games
        games.past = None
        if visit.remembers():
            games = games.take(np.arange(self.size))
        scores = games.roll_out().astype(np.int32)
        visit.leave()
        rng.stream = stream
        return scores

    def choose(self, policy, Rng rng not None, out=None):
        """Each mover's action, as int64, without making it; -1 where the game is over."""
        cdef Random stream = rng.stream
        guard_of(self)
        out = written_array(out, "out", cnp.NPY_INT64, (self.size,))
        cdef Visit visit = Visit(self, policy, rng_next(&stream))
        actions = visit.for_asking().choose()
        visit.leave()
        out[...] = actions
        out[actions == NO_ACTION] = -1
        rng.stream = stream
        return out

    def probabilities(self, policy, out=None):
        """Each mover's chances, as float64 [n, action]; all 0 where the game is over.

        If a policy draws at random and gives no chances, they are estimated from 1,000 tries.
        """
        guard_of(self)
        out = checked_floats(out, (self.size, self.rules.num_actions))
        cdef Visit visit = Visit(self, policy, 0)
        visit.games.reseed(0, stride=0)
        out[...] = visit.for_asking().probabilities()
        visit.leave()
        return out

    def hidden(self, policy, out=None):
        """The state of an ArrayPolicy with `hidden`, as float32 [n, seat, hidden]. It is what the
        policy will be handed for the current turn."""
        guard_of(self)
        if not (isinstance(policy, ArrayPolicy) and policy.hidden):
            raise TypeError(f"hidden needs an ArrayPolicy that has hidden, not {policy!r}")
        out = floats(out, cnp.NPY_FLOAT32, (self.size, self.rules.players, policy.hidden))[1]
        cdef Visit visit = Visit(self, policy, 0)
        (memory,) = visit.games.memories()
        out[...] = memory[:, BEFORE]
        visit.leave()
        return out

    def play(self, policy, Rng rng not None, moves=None):
        """Let a policy make so many moves in each game, in place; by default, all that are left."""
        cdef Random stream = rng.stream
        cdef Memories memories
        guard_of(self)
        cdef Visit visit = Visit(self, policy, rng_next(&stream))
        cdef Past past = visit.games.past
        before = past.length_array.copy()
        visit.games.play(moves)
        with self.guard:
            self.guard.begin_change()
            others = [memories for memories in self.remembered
                      if not are_the_same(memories.policies, visit.policies)]
            if self.version != visit.version:
                others = []
            self.remembered = after_steps(others, past.since(before), None) if others else ()
            self.block[...] = visit.games.block
            self.past = past
            self.version += 1
            visit.version = self.version
        visit.leave()
        rng.stream = stream

    def _position_rows(self):
        with guard_of(self):
            return self.block.copy()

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
        cdef States twin
        with guard_of(self):
            twin = states_in(self.block.copy(), self.past.copy())
            twin.remembered = self.remembered
        return twin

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
