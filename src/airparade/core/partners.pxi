# Partners: games in which a line-up plays every seat but a learner's.

cdef int MOST_REDEALS = 1000


@cython.final
cdef class Partners:
    """A game for each of `seeds`, which is its own array. A game that is over stays as it is.

    `saved` is what `save` has given. Without it, call `deal` first.
    """

    cdef readonly Lineup lineup
    cdef readonly object seeds
    cdef Playouts games
    cdef object paid_array
    cdef int32_t* paid     # what each game has given in rewards

    def __cinit__(self, Lineup lineup not None, seeds, saved=None, threads=1):
        cdef States states = States.new(lineup.game, seeds)
        self.lineup = lineup
        self.seeds = states.past.roots.seeds
        self.paid_array = np.zeros(states.size, np.int32)
        self.paid = <int32_t*>data_of(self.paid_array)
        if saved is not None:
            generators, self.paid_array[:], turns, moves = saved
            replay_logs(states, turns, moves)
        self.games = lineup.playouts(states, 0, keep_history=True)
        self.games.threads = checked_int("threads", threads, 1, MAX_THREADS)
        self.games.block = aligned_copy(self.games.block, np.uint8)
        self.games.positions = <char*>data_of(self.games.block)
        if saved is not None:
            self.games.stream_array[:] = generators

    def save(self):
        """Arrays of the generators, the rewards so far, the numbers of moves, and the moves."""
        cdef Past past = self.games.past
        turns = past.length_array.copy()
        moves = past.action_array[:, :turns.max(initial=0)]
        moves = moves * (np.arange(moves.shape[1]) < turns[:, None])
        return [self.games.stream_array.copy(), self.paid_array.copy(), turns, moves]

    def deal(self, chosen, u64 stride):
        """Deal the games under a mask by their `seeds`, and play up to the learner's turn.

        A deal that the partners end before that is passed over, for the seed `stride` further on.
        """
        cdef Playouts games = self.games
        cdef Driver driver
        cdef Py_ssize_t at, row
        cdef u64* seeds = <u64*>data_of(self.seeds)
        rows = flags(chosen, "chosen", games.size).nonzero()[0]
        for _ in range(MOST_REDEALS):
            if not len(rows):
                return
            self.deal_anew(rows)
            for driver in games.drivers:
                driver.restart(games, rows)
            games.play()
            ended = []
            for at in range(len(rows)):
                row = (<Py_ssize_t*>data_of(rows))[at]
                if position_in(games, row).end:
                    seeds[row] += stride
                    ended.append(row)
            rows = np.array(ended, np.intp)
        raise AirParadeError("these partners end every game before the learner moves")

    cdef int deal_anew(self, object rows) except -1:
        cdef Playouts games = self.games
        cdef const u64* seeds = <u64*>data_of(self.seeds)
        cdef Py_ssize_t at, row
        for at in range(len(rows)):
            row = (<Py_ssize_t*>data_of(rows))[at]
            games.rules.call.new_game(games.rules, position_in(games, row), seeds[row])
            games.streams[row] = rng_new(seeds[row])
            games.past.lengths[row] = 0
            self.paid[row] = 0
            if games.histories is not None:
                games.histories[row] = None
        return 0

    def step(self, actions):
        """Make the learner's moves, or none for 255, and play on. Returns (rewards, done)."""
        rewards = np.empty(self.games.size, np.float32)
        done = np.empty(self.games.size, np.bool_)
        self.games.set_actions(actions)
        self.play_on(<float*>data_of(rewards), <u8*>data_of(done))
        return rewards, done

    cdef int play_on(self, float* rewards, u8* done) except -1:
        """`step`, with the legal moves in the games' `actions`."""
        cdef Playouts games = self.games
        cdef Py_ssize_t row
        cdef int earned
        games.play_after_actions(TO_THE_END)
        for row in range(games.size):
            earned = kernels_of(games.rules).earned(games.rules, position_in(games, row))
            rewards[row] = earned - self.paid[row]
            done[row] = position_in(games, row).end != PLAYING
            self.paid[row] = earned
        return 0

    def positions(self):
        """States that share these positions, and have no history."""
        return states_in(self.games.block, past_after(self.lineup.game, [None], self.games.size))

    def states(self):
        """A copy of the games."""
        cdef Past past = self.games.past.copy()
        past.roots = roots_at_deals(self.seeds.copy())
        return states_in(self.games.block.copy(), past)


cdef int replay_logs(States states, object turns, object moves) except -1:
    for turn in range(turns.max(initial=0)):
        try:
            states.apply(moves[:, turn], where=turn < turns)
        except IllegalAction:
            raise DamagedData("these moves do not fit their deals") from None
    return 0
