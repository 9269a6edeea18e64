# Batch: many games stepped at once, for learners.

MAX_SIZE = 1 << 20
# Games are observed soon after they move, while their positions are still in the cache.
cdef size_t BLOCK = 64
cdef int SHORTEST_ROW = 16     # bytes that lanes can write
cdef int FEWEST_FOR_LANES = 8
cdef const BatchKernels* lanes = <const BatchKernels*>PyCapsule_GetPointer(
    cpu.batch_table, "airparade.batch")


cdef enum BatchWork:   # what comes before the games are observed
    DEALING
    STEPPING
    NOTHING


cdef struct Round:
    const Rules* rules
    void* positions
    char* blocks       # of lanes, or NULL
    const Steps* steps
    size_t shares
    BatchWork kind


cdef void run_share(void* context, size_t share) noexcept nogil:
    cdef const Round* work = <const Round*>context
    cdef const Kernels* kernels = kernels_of(work.rules)
    cdef size_t stop
    cdef size_t start = work.steps.size * share // work.shares
    cdef size_t end = work.steps.size * (share + 1) // work.shares
    while start < end:
        stop = min(start + BLOCK, end)
        if work.kind == STEPPING:
            kernels.step_games(work.rules, work.positions, work.steps, start, stop)
        elif work.kind == DEALING:
            start_games(work, start, stop)
        kernels.observe_games(work.rules, work.positions, work.steps, start, stop)
        start = stop


cdef void start_games(const Round* work, size_t start, size_t stop) noexcept nogil:
    cdef size_t index
    for index in range(start, stop):
        kernels_of(work.rules).start_game(work.rules, work.positions, work.steps, index)


cdef inline size_t blocks_for(size_t games) noexcept nogil:
    return (games + lanes.lanes - 1) // lanes.lanes


cdef void run_share_in_lanes(void* context, size_t share) noexcept nogil:
    cdef const Round* work = <const Round*>context
    cdef size_t blocks = blocks_for(work.steps.size)
    cdef size_t number
    cdef char* block
    for number in range(blocks * share // work.shares, blocks * (share + 1) // work.shares):
        block = work.blocks + number * lanes.block_size
        if work.kind == STEPPING:
            lanes.step(work.rules, block, work.steps, number * lanes.lanes)
        else:
            lanes.replay(work.rules, block, work.steps, number * lanes.lanes, NULL, work.steps.step)
        lanes.observe(work.rules, block, work.steps, number * lanes.lanes)


cdef Py_ssize_t check_in_lanes(const Rules* rules, const char* blocks, const Steps* steps,
                               const int64_t* given) noexcept nogil:
    cdef Py_ssize_t illegal
    cdef size_t number
    for number in range(blocks_for(steps.size)):
        illegal = lanes.check(
            rules, blocks + number * lanes.block_size, steps, number * lanes.lanes, given)
        if illegal >= 0:
            return illegal
    return -1


cdef bint suits_lanes(const Rules* rules, Py_ssize_t size) except -1:
    return (cpu.LANES and size >= FEWEST_FOR_LANES and rules.kind == PARADE
            and not rules.nonstandard and rules.num_actions >= SHORTEST_ROW
            and rules.observation_size >= 8 * SHORTEST_ROW)


cdef Py_ssize_t copy_legal_actions(const Rules* rules, const Steps* steps,
                                   const int64_t* given) noexcept nogil:
    """The index of the first illegal action, or -1. They are copied in the true suits."""
    cdef size_t index
    cdef u64 action
    for index in range(steps.size):
        action = <u64>given[index]
        if action >= MAX_ACTIONS or not has(steps.legal[index], action):
            return index
        steps.actions[index] = action
    if steps.suit_names:
        for index in range(steps.size):
            steps.actions[index] = true_action(
                rules, steps.actions[index], names_of(rules, steps, index, steps.players[index]))
    return -1


cdef Lineup partners_lineup(Game game, object policy, int seat):
    seats = list(policy) if isinstance(policy, (list, tuple)) else [policy] * game.players
    if len(seats) == game.players:
        seats[seat] = "random"     # it is never asked
    return Lineup(game, seats, ~(1 << seat))


@cython.final
cdef class Batch:
    """`size` games of `game` that move together. A game that ends is dealt anew in the same step.

    Slot i plays the games `game_seed(seed, i)`, `game_seed(seed, i + size)` and so on, on any
    number of `threads`. It returns new arrays, unless you pass your own to be filled.

    With `packed`, an observation is `np.packbits(obs, bitorder="little")`. With `shuffle_suits`,
    each seat of each game has its own names for the suits, in all that it is given and gives.

    With `partners`, those policies play every seat but `seat`, and each step returns at that
    seat's next turn. Its reward is all that was scored since the last one.
    """

    cdef readonly Game game
    cdef readonly Py_ssize_t size
    cdef readonly int threads
    cdef readonly bint packed, shuffle_suits
    cdef Steps steps
    cdef Partners partners
    cdef int seat
    cdef u8* last_observations     # packed; with partners only
    # A plain game is kept in `blocks` of lanes, and its `positions` catch up when they are read.
    cdef char* blocks
    cdef char* positions
    cdef int64_t caught_up_at
    cdef u64 seed
    cdef bint started
    cdef Guard guard
    cdef dict own      # the arrays that `steps` points into
    # Row s % len(trail) has the actions of step s, back to the oldest game's deal. With the
    # seeds, that is each game's whole history.
    cdef object trail
    cdef int64_t trail_lasts_until

    def __cinit__(self, Game game not None, size, seed=0, threads=1, *, shuffle_suits=False,
                  packed=False, partners=None, seat=0):
        self.game = game
        self.size = self.steps.size = checked_int("size", size, 1, MAX_SIZE)
        self.threads = min(checked_int("threads", threads, 1, MAX_THREADS), self.size)
        self.seed = read_seed(seed)
        self.packed = self.steps.packed = checked_flag("packed", packed)
        self.shuffle_suits = checked_flag("shuffle_suits", shuffle_suits)
        if shuffle_suits:
            game.suit_permutation(range(game.rules.suits))
        self.guard = Guard("Batch")
        self.own = {}
        self.own["positions"] = aligned_rows(self.size, game.rules.position_size)
        self.positions = <char*>data_of(self.own["positions"])
        self.steps.seeds = <u64*>self.allot("seeds", np.uint64, ())
        self.steps.legal = <ActionMask*>self.allot("legal", np.uint64, ())
        self.steps.players = <int32_t*>self.allot("players", np.int32, ())
        self.steps.final_scores = <int32_t*>self.allot("final_scores", np.int32, ())
        self.steps.dealt_at = <int64_t*>self.allot("dealt_at", np.int64, ())
        self.steps.last_dealt_at = <int64_t*>self.allot("last_dealt_at", np.int64, ())
        if shuffle_suits:
            self.steps.suit_names = <u8*>self.allot(
                "suit_names", np.uint8, (game.rules.players, game.rules.suits))
        if partners is not None:
            self.seat = checked_int("seat", seat, 0, game.rules.players - 1)
            self.last_observations = <u8*>self.allot(
                "last", np.uint8, ((game.rules.observation_size + 7) // 8,))
            self.seat_partners(partners_lineup(game, partners, self.seat), None)
        elif seat != 0:
            raise InvalidOption("seat needs partners; without them, a Batch plays every seat")
        elif not shuffle_suits and suits_lanes(&game.rules, self.size):
            self.own["blocks"] = aligned_rows(blocks_for(self.size), lanes.block_size)
            self.blocks = <char*>data_of(self.own["blocks"])
        self.trail = np.zeros((64, self.size), np.uint8)

    cdef void* allot(self, str name, object dtype, tuple row) except NULL:
        array = self.own[name] = np.zeros((self.size, *row), dtype)
        return data_of(array)

    cdef int seat_partners(self, Lineup lineup, object saved) except -1:
        self.partners = Partners(lineup, self.own["seeds"], saved, self.threads)
        self.own["seeds"] = self.partners.seeds
        self.own["positions"] = self.partners.games.block
        self.steps.seeds = <u64*>data_of(self.partners.seeds)
        self.positions = self.partners.games.positions
        return 0

    cdef tuple observed(self, object obs, object mask):
        cdef const Rules* rules = &self.game.rules
        cdef int width = rules.observation_size
        if self.packed:
            width = (width + 7) // 8
        obs = written_array(obs, "obs", cnp.NPY_UINT8, (self.size, width))
        mask = written_array(mask, "mask", cnp.NPY_BOOL, (self.size, rules.num_actions))
        self.steps.observations = <u8*>data_of(obs)
        self.steps.masks = <u8*>data_of(mask)
        return obs, mask

    cdef int run(self, BatchWork kind) except -1:
        cdef Round work = Round(
            &self.game.rules, self.positions, self.blocks, &self.steps, self.threads, kind)
        if self.partners is not None and kind != NOTHING:
            self.started = False   # unless the partners get through without failing
            self.play_with_partners(kind)
            self.started = True
            work.kind = NOTHING
        with nogil:
            if self.blocks:
                work.shares = min(work.shares, blocks_for(self.size))
                run_shares(run_share_in_lanes, &work, work.shares)
            else:
                run_shares(run_share, &work, work.shares)
        return 0

    cdef int play_with_partners(self, BatchWork kind) except -1:
        cdef Py_ssize_t index
        dealt = new_array(cnp.NPY_BOOL, (self.size,))
        cdef u8* is_dealt = <u8*>data_of(dealt)
        memset(is_dealt, 1, self.size)
        if kind == STEPPING:
            self.partners.play_on(self.steps.rewards, is_dealt)
            memcpy(self.steps.done, is_dealt, self.size)
            for index in range(self.size):
                self.steps.final_scores[index] = -1
                if is_dealt[index]:
                    self.steps.final_scores[index] = self.partners.paid[index]
                    self.keep_last_observation(index)
                    self.steps.seeds[index] += self.size
        self.partners.deal(dealt, self.size)
        return self.name_suits(is_dealt)

    cdef int name_suits(self, const u8* chosen) except -1:
        cdef Py_ssize_t index
        if not self.shuffle_suits:
            return 0
        for index in range(self.size):
            if chosen == NULL or chosen[index]:
                draw_names(&self.game.rules, self.steps.seeds[index],
                           names_of(&self.game.rules, &self.steps, index, 0))
        return 0

    cdef int keep_last_observation(self, Py_ssize_t index) except -1:
        cdef const Rules* rules = &self.game.rules
        cdef const void* pos = self.positions + index * rules.position_size
        cdef size_t width = (rules.observation_size + 7) // 8
        cdef u8 bits[STREAM_BYTES]
        cdef Parade renamed
        if self.shuffle_suits:
            rename_suits(
                rules, <const Parade*>pos, names_of(rules, &self.steps, index, self.seat), &renamed)
            pos = &renamed
        kernels_of(rules).pack_observation(rules, pos, self.seat, bits)
        memcpy(self.last_observations + index * width, bits, width)
        return 0

    cdef int catch_up(self) except -1:
        """Make in `positions` the moves that the lanes have made."""
        cdef const Rules* rules = &self.game.rules
        cdef Py_ssize_t index
        cdef char* pos
        if self.blocks == NULL:
            return 0
        for index in range(self.size):
            pos = self.positions + index * rules.position_size
            if self.steps.dealt_at[index] > self.caught_up_at:
                self.replay(index, self.steps.seeds[index], self.steps.dealt_at[index], pos)
            else:
                self.replay_since(index, self.caught_up_at, pos)
        self.caught_up_at = self.steps.step
        return 0

    cdef int check_started(self) except -1:
        if not self.started:
            raise AirParadeError("call reset() before the first step")

    cdef object trail_since(self, int64_t step):
        return self.trail.take(np.arange(step, self.steps.step), axis=0, mode="wrap")

    cdef int64_t oldest_deal(self) except -1:
        """Of the games in progress, and of those that the last step ended."""
        own = self.own
        return np.where(own["final_scores"] >= 0, own["last_dealt_at"], own["dealt_at"]).min()

    cdef int make_room_in_trail(self) except -1:
        cdef int64_t oldest = self.oldest_deal()
        cdef int64_t rows = len(self.trail)
        if self.steps.step - oldest > rows // 2:
            rows *= 2
            longer = np.zeros((rows, self.size), np.uint8)
            longer[np.arange(oldest, self.steps.step) % rows] = self.trail_since(oldest)
            self.trail = longer
        self.trail_lasts_until = oldest + rows

    def reset(self, seed=None, *, obs=None, mask=None):
        """Deal every slot its next game, or with a seed its first. Returns (obs, mask)."""
        cdef u64 number = self.seed if seed is None else read_seed(seed)
        cdef bint afresh
        cdef Py_ssize_t index
        with self.guard:
            self.guard.begin_change()
            outputs = self.observed(obs, mask)
            check_apart(outputs, ("obs", "mask"))
            afresh = seed is not None or not self.started
            with nogil:
                for index in range(self.size):
                    if afresh:
                        self.steps.seeds[index] = seed_of_game(number, index)
                    else:
                        self.steps.seeds[index] += self.size
                    self.steps.final_scores[index] = -1
                    self.steps.dealt_at[index] = self.steps.step
            self.caught_up_at = -1
            self.started = True
            self.run(DEALING)
        return outputs

    def step(self, actions, *, obs=None, mask=None, reward=None, done=None):
        """Make one move in each game. Returns (obs, mask, reward, done).

        `obs` (uint8) and `mask` (bool) are for the seat that moves next. `reward` (float32) is
        the change in score. Where `done` is set, `obs` is already of the next game.
        """
        given = integers(actions, "actions", self.size)
        cdef const int64_t* numbers = <const int64_t*>data_of(given)
        cdef Py_ssize_t illegal
        with self.guard:
            self.guard.begin_change()
            self.check_started()
            obs, mask = self.observed(obs, mask)
            reward = written_array(reward, "reward", cnp.NPY_FLOAT32, (self.size,))
            done = written_array(done, "done", cnp.NPY_BOOL, (self.size,))
            check_apart((obs, mask, reward, done), ("obs", "mask", "reward", "done"))
            self.steps.rewards = <float*>data_of(reward)
            self.steps.done = <u8*>data_of(done)
            if self.partners is None and self.steps.step >= self.trail_lasts_until:
                self.make_room_in_trail()
            self.steps.actions = (<u8*>data_of(self.trail)
                                  + self.steps.step % len(self.trail) * self.size)
            if self.partners is not None:
                self.steps.actions = self.partners.games.actions
            if self.blocks:
                illegal = check_in_lanes(&self.game.rules, self.blocks, &self.steps, numbers)
            else:
                illegal = copy_legal_actions(&self.game.rules, &self.steps, numbers)
            if illegal >= 0:
                raise self.refusal(illegal, int(np.asarray(actions)[illegal]))
            self.steps.step += 1
            self.run(STEPPING)
        return obs, mask, reward, done

    cdef object refusal(self, Py_ssize_t index, object action):
        cdef const Rules* rules = &self.game.rules
        cdef PositionBase state = blank_state(self.game)
        self.catch_up()
        copy_position(rules, state.pos, self.positions + index * rules.position_size)
        reason = self.game.notation.illegal(state, action)
        return IllegalAction(f"index {index}: {reason}; no game has moved")

    def states(self):
        """A copy of the games in progress as States, in the true suits."""
        with self.guard:
            self.check_started()
            if self.partners is not None:
                return self.partners.states()
            self.catch_up()
            return states_in(self.own["positions"].copy(), self.past())

    cdef Past past(self):
        cdef int64_t longest = self.steps.step - self.own["dealt_at"].min()
        cdef Past past = past_of_deals(self.game, self.own["seeds"].copy(), longest)
        cdef const u8* trail = <u8*>data_of(self.trail)
        cdef Py_ssize_t rows = len(self.trail)
        cdef Py_ssize_t index, turn, row
        past.longest = longest
        for index in range(self.size):
            past.lengths[index] = self.steps.step - self.steps.dealt_at[index]
            row = self.steps.dealt_at[index] % rows
            for turn in range(past.lengths[index]):
                past.actions[index * longest + turn] = trail[row * self.size + index]
                row = 0 if row + 1 == rows else row + 1
        return past

    cdef object snapshot(self, str name):
        with self.guard:
            return self.own[name].copy()

    @property
    def players(self):
        """The seat to move in each game."""
        return self.snapshot("players")

    @property
    def final_scores(self):
        """The score of each game that the last step ended, and -1 for the others."""
        return self.snapshot("final_scores")

    @property
    def seeds(self):
        """The seed that dealt each game in progress."""
        return self.snapshot("seeds")

    @property
    def permutations(self):
        """With `shuffle_suits`, uint8 [n, seat, suit]: each seat's name for each true suit."""
        return self.snapshot("suit_names") if self.shuffle_suits else None

    @property
    def final_observations(self):
        """[n, observation]: the `obs` that each game which the last step ended would have given,
        had it not been dealt anew. The other rows are zeros."""
        cdef const Rules* rules = &self.game.rules
        cdef ap_position pos
        cdef Parade renamed
        cdef u8 names[MAX_PARADE_SEATS * MAX_SUITS]
        cdef Py_ssize_t index
        cdef int seat
        cdef u64 seed
        if self.partners is not None:
            return self.last_of_partners()
        result = np.zeros((self.size, rules.observation_size), np.uint8)
        with self.guard:
            if self.started:
                for index in range(self.size):
                    if self.steps.final_scores[index] < 0:
                        continue
                    seed = self.steps.seeds[index] - self.size
                    self.replay(index, seed, self.steps.last_dealt_at[index], &pos)
                    seat = (<Turn*>&pos).player
                    if self.shuffle_suits:
                        draw_names(rules, seed, names)
                        rename_suits(rules, <Parade*>&pos, names + seat * rules.suits, &renamed)
                        copy_position(rules, &pos, &renamed)
                    rules.call.observation(
                        rules, &pos, seat, <u8*>data_of(result) + index * rules.observation_size)
        return np.packbits(result, axis=1, bitorder="little") if self.packed else result

    cdef object last_of_partners(self):
        with self.guard:
            rows = self.own["last"] * (self.own["final_scores"] >= 0)[:, None]
        if self.packed:
            return rows
        return np.unpackbits(rows, 1, self.game.rules.observation_size, bitorder="little")

    cdef int replay(self, Py_ssize_t index, u64 seed, int64_t dealt_at, void* pos) except -1:
        self.game.rules.call.new_game(&self.game.rules, pos, seed)
        return self.replay_since(index, dealt_at, pos)

    cdef int replay_since(self, Py_ssize_t index, int64_t first_step, void* pos) except -1:
        cdef const Rules* rules = &self.game.rules
        cdef const u8* actions = <u8*>data_of(self.trail) + index
        cdef int64_t step
        cdef int64_t rows = cnp.PyArray_DIM(<cnp.ndarray>self.trail, 0)
        for step in range(first_step, self.steps.step):
            if not rules.call.apply(rules, pos, actions[step % rows * self.size]):
                raise DamagedData("this Batch's moves do not fit its deals")
        return 0

    cdef int restore(self, list arrays) except -1:
        cdef const Rules* rules = &self.game.rules
        cdef size_t number
        cdef char* block
        self.own["seeds"][:] = arrays[0]
        self.own["final_scores"][:] = arrays[1]
        if self.partners is None:
            self.restore_positions(arrays[2], arrays[3], arrays[4])
        else:
            self.seat_partners(self.partners.lineup, arrays[2:-1])
            self.own["last"][:] = arrays[-1]
            self.name_suits(NULL)
            waiting = self.partners.positions()
            if waiting.done.any() or (waiting.player != self.seat).any():
                raise DamagedData("this Batch's moves do not fit its deals")
        self.started = True
        _room = self.observed(None, None)      # alive until the games are observed
        if self.blocks == NULL:
            kernels_of(rules).observe_games(rules, self.positions, &self.steps, 0, self.size)
            return 0
        for number in range(blocks_for(self.size)):
            block = self.blocks + number * lanes.block_size
            lanes.replay(
                rules, block, &self.steps, number * lanes.lanes, <u8*>data_of(self.trail), 0)
            lanes.observe(rules, block, &self.steps, number * lanes.lanes)
        return 0

    cdef int restore_positions(self, object dealt_at, object last_dealt_at, object trail) except -1:
        cdef const Rules* rules = &self.game.rules
        cdef Py_ssize_t index
        cdef void* pos
        self.own["dealt_at"][:] = dealt_at.clip(0, len(trail))
        self.own["last_dealt_at"][:] = last_dealt_at.clip(0, len(trail))
        self.steps.step = len(trail)
        self.caught_up_at = len(trail)
        self.trail = np.zeros((2 * len(trail) + 64, self.size), np.uint8)
        self.trail[:len(trail)] = trail
        for index in range(self.size):
            pos = self.positions + index * rules.position_size
            kernels_of(rules).start_game(rules, self.positions, &self.steps, index)
            self.replay(index, self.steps.seeds[index], self.steps.dealt_at[index], pos)
            if (<Turn*>pos).end:
                raise DamagedData("this Batch holds a game that is over")
        return 0

    cdef list stored_games(self):
        own = self.own
        arrays = [own["seeds"], own["final_scores"]]
        if self.partners is not None:
            return [*arrays, *self.partners.save(), own["last"]]
        oldest = self.oldest_deal()
        return arrays + [own["dealt_at"] - oldest, own["last_dealt_at"] - oldest,
                         self.trail_since(oldest)]

    def __reduce__(self):
        games = None
        with self.guard:
            if self.started:
                games = [packed_array(array) for array in self.stored_games()]
        options = {"shuffle_suits": self.shuffle_suits, "packed": self.packed}
        if self.partners is not None:
            options |= {"partners": self.partners.lineup.players, "seat": self.seat}
        arguments = (self.game, self.size, self.seed, self.threads)
        fields = {"arguments": arguments, "options": options, "games": games}
        return reduced("Batch", versioned(fields, 1 if self.partners is None else 2))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "Batch", 2)
        cdef Batch batch = Batch(*fields["arguments"], **fields["options"])
        if fields["games"] is not None:
            batch.restore([unpacked(array) for array in fields["games"]])
        return batch

    def __len__(self):
        return self.size

    def __repr__(self):
        return f"<Batch of {self.size} games of {self.game!r}>"
