# PythonDriver: a function or an Agent, asked game by game.

cdef size_t BYTES_OF_AN_AGENT = 2000     # a guess, for deciding how many to keep
cdef int PROBES = 64       # repeated questions, by which a generator of its own is noticed


cdef inline object view_in(Playouts games, Py_ssize_t index, int seat):
    return view_at(games.game, position_in(games, index), games.histories[index], seat)


cdef object copy_of(object agent):
    twin = agent.copy()
    if not isinstance(twin, Agent):
        raise TypeError(f"{type(agent).__name__}.copy must return an Agent, not {twin!r}")
    return twin


@cython.final
cdef class PythonDriver(Driver):
    """An Agent's `memory` is its copies, as [game, seat]. A function has none."""

    cdef list agents       # `memory` in one row, which is quicker to index
    cdef bint observes

    def __cinit__(self, policy, u64 seats, Game game not None):
        self.needs_history = True
        if isinstance(policy, Agent):
            self.remembers = True
            self.observes = type(policy).observe is not Agent.observe
            self.private_bytes = BYTES_OF_AN_AGENT * popcount(seats)

    cdef int keep(self, list agents, Py_ssize_t games, int players) except -1:
        self.agents = agents
        self.memory = np.fromiter(agents, object, len(agents)).reshape(games, players)
        return 0

    cdef int start(self, Playouts games) except -1:
        if self.remembers:
            self.keep([None] * (games.size * games.rules.players), games.size, games.rules.players)
        return self.restart(games, range(games.size))

    cdef int restart(self, Playouts games, object rows) except -1:
        cdef Py_ssize_t index
        cdef int seat
        if not self.remembers:
            return 0
        cdef bint starts = type(self.policy).start is not Agent.start
        for index in rows:
            for seat in range(games.rules.players):
                if has(self.seats, seat):
                    agent = self.agents[index * games.rules.players + seat] = copy_of(self.policy)
                    if starts:
                        agent.start(view_in(games, index, seat))
            poll_stop()
        return self.keep(self.agents, games.size, games.rules.players)

    cdef int adopt(self, object memory) except -1:
        if memory is None:
            return 0
        agents = [None if agent is None else copy_of(agent) for agent in memory.flat]
        return self.keep(agents, memory.shape[0], memory.shape[1])

    cdef inline object seated(self, Playouts games, Py_ssize_t index, int seat):
        if self.agents is None:
            return self.policy
        return self.agents[index * games.rules.players + seat]

    cdef int ask(self, Playouts games, Py_ssize_t index, int seat) except -1:
        cdef PositionBase state
        policy = self.seated(games, index, seat)
        view = view_in(games, index, seat)
        games.rng.stream = games.streams[index]
        chosen = policy(view, games.rng) if self.agents is None else policy.act(view, games.rng)
        games.streams[index] = games.rng.stream
        cdef long long action = small_integer(chosen)
        if is_among(legal_in(games, index), action):
            return action
        state = blank_state(games.game)
        copy_position(games.rules, state.pos, position_in(games, index))
        try:
            return state.check_legal(chosen)
        except (TypeError, ValueError) as error:
            raise type(error)(f"the policy of seat {seat}: {error}") from None

    cdef int choose(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Py_ssize_t index
        for index in range(start, stop):
            if has(self.seats, mover_in(games, index)):
                games.actions[index] = self.ask(games, index, mover_in(games, index))
            poll_stop()
        return 0

    cdef int weigh(self, Playouts games, const Question* asked) except -1:
        cdef Py_ssize_t index
        cdef int action
        cdef double row[MAX_ACTIONS]
        cdef list own = [index for index in range(games.size)
                         if has(self.seats, mover_in(games, index))]
        if not hasattr(self.policy, "probabilities"):
            return self.weigh_by_trials(games, own, asked)
        for index in own:
            seat = mover_in(games, index)
            given = chances_of(self.seated(games, index, seat), view_in(games, index, seat))
            for action in range(games.rules.num_actions):
                row[action] = given.get(action, 0)
            answer(asked, games, index, row, 1)
            check_stop()
        return 0

    cdef int weigh_by_trials(self, Playouts games, list own, const Question* asked) except -1:
        """A policy that seems certain is asked once about each game, and a random one often."""
        cdef Py_ssize_t index
        cdef int trials, _trial
        cdef double row[MAX_ACTIONS]
        cdef bint has_own_generator = asked.trials > 1 and self.has_own_generator(games, own)
        for index in own:
            seat = mover_in(games, index)
            before = games.streams[index].state
            memset(row, 0, sizeof(row))
            row[self.ask(games, index, seat)] = 1
            trials = 1
            if has_own_generator or games.streams[index].state != before:
                trials = asked.trials
            for _trial in range(trials - 1):
                row[self.ask(games, index, seat)] += 1
                check_stop()
            answer(asked, games, index, row, trials)
            check_stop()
        return 0

    cdef bint has_own_generator(self, Playouts games, list own) except -1:
        """Whether it gives two answers to one question, though it is handed the same `rng`."""
        cdef Py_ssize_t index
        answers = {}
        if not own:
            return False
        for probe in range(PROBES):
            index = own[probe // 2 * len(own) // (PROBES // 2)]
            before = games.streams[index].state
            action = self.ask(games, index, mover_in(games, index))
            games.streams[index].state = before
            if answers.setdefault(index, action) != action:
                return True
            check_stop()
        return False

    cdef int observe(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef Py_ssize_t index
        cdef int seat
        if not self.observes:
            return 0
        for index in range(start, stop):
            if games.actions[index] == NO_ACTION:
                continue
            move = move_object(games.game, &games.moves[index])
            for seat in range(games.rules.players):
                if has(self.seats, seat):
                    self.seated(games, index, seat).observe(move, view_in(games, index, seat))
        return 0
