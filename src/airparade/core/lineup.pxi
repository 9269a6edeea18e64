# Lineup: who sits where.


cdef inline bint is_compiled(object player) except -1:
    # A Python subclass may have its own __call__.
    return isinstance(player, Bot) and type(player).__call__ is Bot.__call__


cdef list drivers_of(Game game, tuple players, u64 seats):
    """One driver for all the compiled seats among these, and one for each other policy."""
    cdef int seat
    seats_by_policy = {}
    for seat, player in enumerate(players):
        if has(seats, seat):
            key = None if is_compiled(player) else id(player)
            seats_by_policy[key] = seats_by_policy.get(key, 0) | bit(seat)
    drivers = []
    for key, own_seats in seats_by_policy.items():
        player = players[lowest_index(own_seats)]
        if key is None:
            drivers.append(CompiledDriver(players, own_seats, game))
        elif isinstance(player, ArrayPolicy):
            drivers.append(ArrayDriver(player, own_seats, game))
        else:
            drivers.append(PythonDriver(player, own_seats, game))
    return drivers


@cython.final
cdef class Lineup:
    """A policy, or a list with one for each seat, checked and seated at a game.

    `game` is that game, and `players` has each seat's policy. If all are `compiled`, they play
    without the GIL, and native code can roll out with them. `batched` says that one is asked about
    many games at once, and `private_bytes` is about the memory of one game. `seats` may leave some
    out: it has a bit for each that plays.
    """

    def __cinit__(self, Game game not None, policy, seats=-1):
        cdef Driver driver
        self.game = game
        self.seats = seats & low_bits(game.rules.players)
        self.players = tuple(seat_policies(game, policy))
        for player in self.players:
            if isinstance(player, Bot):
                (<Bot>player).check_game(game)
        self.drivers = drivers_of(game, self.players, self.seats)
        for driver in self.drivers:
            self.batched |= driver.wants_batches
            self.private_bytes += driver.private_bytes
        self.compiled = len(self.drivers) == 1 and isinstance(self.drivers[0], CompiledDriver)
        if self.compiled:
            self.team = &(<CompiledDriver>self.drivers[0]).team

    @property
    def uniform(self):
        """Whether all seats play `random`, or all `random-safe`."""
        return self.compiled and self.team.uniform != NOT_UNIFORM

    @property
    def has_value(self):
        """Whether every seat has a value network, by which a rollout can stop early."""
        cdef Bot player
        if not (self.compiled and self.seats == low_bits(len(self.players))):
            return False
        return all([has_value(self.team.rules, &player.player) for player in self.players])

    def playouts(self, States states not None, seed, stride=1, memories=None, keep_history=False):
        """Copies of the states, in which game i draws from `Rng(seed + i * stride)`."""
        cdef States own = states.__copy__()
        cdef bint needs_history = False
        cdef Driver driver
        self.game.check_same(own.game)
        streams = np.empty(own.size, np.uint64)
        for driver in self.drivers:
            needs_history |= driver.needs_history or (driver.remembers and memories is None)
        histories = own.past.histories() if needs_history else []
        games = new_playouts(self.game, self.drivers, own.block, histories, streams, memories)
        if keep_history:
            games.past = own.past
        games.reseed(seed, stride)
        return games

    def choose(self, View view not None, Rng rng not None):
        """The mover's action."""
        check_turn(view)
        self.game.check_same(view.game)
        cdef Playouts one = at_view(self.players[view.seat], view, rng)
        action = int(one.choose()[0])
        rng.stream = one.streams[0]
        return action

    def probabilities(self, View view not None):
        """The mover's chance for each action."""
        check_turn(view)
        self.game.check_same(view.game)
        return at_view(self.players[view.seat], view, Rng(0)).probabilities()[0]

    cdef const Team* full_team(self) except NULL:
        for seat, player in enumerate(self.players):
            if not (has(self.seats, seat) and is_compiled(player)):
                raise InvalidOption(f"native code needs a compiled policy at seat {seat}")
        return self.team

    def play_deals(self, seed, first, stride, count, out=(None, None, None)):
        """The scores, turns, endings and each seat's total points in games of a simulation."""
        cdef const Team* team = self.full_team()
        cdef Run run
        memset(&run, 0, sizeof(run))
        run.seed = read_seed(seed)
        run.first = read_seed(first)
        run.stride = read_seed(stride)
        run.count = checked_int("count", count, 0, 1 << 30)
        scores = written_array(out[0], "scores", cnp.NPY_INT32, (run.count,))
        turns = written_array(out[1], "turns", cnp.NPY_INT32, (run.count,))
        endings = written_array(out[2], "endings", cnp.NPY_UINT8, (run.count,))
        run.scores = <int32_t*>data_of(scores)
        run.turns = <int32_t*>data_of(turns)
        run.endings = <u8*>data_of(endings)
        play_deals(team, &run)
        return scores, turns, endings, [run.seat_totals[seat] for seat in range(team.rules.players)]

    def _native(self, abi):
        return native_capsule(self.full_team(), "airparade.Lineup", abi)

    def team_bytes(self):
        """Its native Team, which stays valid while the game and the players live."""
        return (<const char*>self.full_team())[:sizeof(Team)]

    @property
    def memory_size(self):
        """The bytes that compiled players remember of one game."""
        return self.full_team().memory_size

    def __reduce__(self):
        return reduced("Lineup", self.game, self.players, self.seats)


cdef Playouts at_state(list drivers, PositionBase state, Rng rng):
    block = byte_rows(1, state.rules.position_size)
    copy_position(state.rules, data_of(block), state.pos)
    streams = np.array([rng.stream.state], np.uint64)
    cdef Playouts one = new_playouts(state.own_game, drivers, block, [state.last], streams, None)
    one.rng = rng      # a policy may draw from it under another name too
    return one


cdef Playouts at_view(object player, View view, Rng rng):
    """One game in which only the view's seat has a policy, so that any sample will do."""
    cdef PositionBase world = view.sample(Rng(0))
    players = (player,) * view.rules.players
    return at_state(drivers_of(view.own_game, players, bit(view.seat)), world, rng)


# A search calls rollout with one bot again and again, so the last line-up is kept.
cdef tuple last_named = (None, None)


cdef Lineup lineup_at(PositionBase state, object policy):
    global last_named
    cdef Lineup lineup
    position_of(state)
    name, lineup = last_named
    if lineup is None or name is not policy or lineup.game is not state.own_game:
        lineup = Lineup(state.own_game, policy)
        if type(policy) is str or (lineup.compiled and isinstance(policy, Bot)):
            last_named = policy, lineup
    return lineup


cdef int finish(PositionBase state, object policy, Rng rng, void* end, State logged) except -1:
    """Play a state to its `end`. Unless it is None, the copy `logged` makes the moves too."""
    cdef Lineup lineup = lineup_at(state, policy)
    if lineup.team == NULL:
        return finish_in_playouts(state, lineup, rng, end, logged)
    # A Playouts of one game would cost more than a random game.
    cdef const Team* team = lineup.team
    cdef Random stream = rng.stream
    cdef bytearray room
    cdef char* memory = <char*>&stream     # never read, if the team remembers nothing
    cdef u8 log[LOGGED_AT_ONCE]
    cdef int turn
    cdef int made = LOGGED_AT_ONCE
    copy_position(team.rules, end, state.pos)
    if team.memory_size or team.observers:
        room = bytearray(team.memory_size)
        memory = room
        recall_games(team, memory, end, 1, state.last)
    if logged is None:
        with nogil:
            play_game(team, memory, end, &stream, TO_THE_END, NULL)
    while logged is not None and made == LOGGED_AT_ONCE:
        with nogil:
            made = play_game(team, memory, end, &stream, LOGGED_AT_ONCE, log)
        for turn in range(made):
            push(logged, log[turn])
    rng.stream = stream
    return 0


cdef int finish_in_playouts(PositionBase state, Lineup lineup, Rng rng, void* end,
                            State logged) except -1:
    cdef Random stream = rng.stream
    cdef Playouts one
    try:
        one = at_state(lineup.drivers, state, rng)
        if logged is not None:
            one.past = past_after(state.own_game, [state.last], 1)
        one.play()
    finally:
        rng.stream = stream
    copy_position(one.rules, end, one.positions)
    if logged is not None:
        copy_position(one.rules, logged.pos, end)
        logged.last = one.past.history(0)
    rng.stream = one.streams[0]
    return 0
