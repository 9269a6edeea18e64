# CompiledDriver: all the compiled seats of a table, in loops without the GIL.

# Random games between which Ctrl-C is heard. The lanes run half empty at the end of each lot.
cdef size_t PARADES_AT_ONCE = 1 << 17
cdef size_t TOWERS_AT_ONCE = 1 << 10
cdef Py_ssize_t ROWS_BETWEEN_POLLS = 16

cdef enum LogSizes:
    LOGGED_AT_ONCE = 32    # moves of a game, for which a log makes room


# The views of one call of a policy's weigh, and the games that they are of.
cdef struct Batched:
    int count
    Py_ssize_t games[AP_MAX_VIEWS]
    const void* views[AP_MAX_VIEWS]
    const void* memories[AP_MAX_VIEWS]
    ap_position room[AP_MAX_VIEWS]
    double weights[AP_MAX_VIEWS * MAX_ACTIONS]
    double totals[AP_MAX_VIEWS]


cdef long long play_game(const Team* team, char* memory, void* pos, Random* rng, long long most,
                         u8* log) except -1 nogil:
    """Make up to `most` moves, and count them. Unless it is NULL, `log` gets their actions."""
    cdef Move moves[MOVES_AT_ONCE]
    cdef long long total = 0
    # A move in Tower may sample dozens of tangled deals.
    cdef long long at_once = MOVES_AT_ONCE if team.rules.kind == PARADE else 1
    cdef int made = at_once
    cdef int refused = 0
    cdef int turn
    if team.uniform and most >= TO_THE_END and log == NULL:
        return team.rules.call.play_out(team, memory, pos, rng)
    while made == at_once:
        made = kernels_of(team.rules).play_moves(
            team, memory, pos, rng, min(most - total, at_once), moves, &refused)
        if made < 0:
            refuse_choice(pos, refused)
        if log:
            for turn in range(made):
                log[total + turn] = moves[turn].action
        total += made
        if made == at_once:
            poll_stop()
    return total


cdef inline long long play_row(CompiledDriver driver, char* memory, Playouts games,
                               Py_ssize_t index) except -1 nogil:
    """Make a game's action if it has one, and play on. It counts the team's own moves."""
    cdef const Team* team = &driver.team
    cdef Turn* pos = position_in(games, index)
    cdef bint has_action = games.actions[index] != NO_ACTION
    cdef u8* log = NULL
    cdef long long made = 0
    if games.past is not None:
        log = games.past.end_of(index)
        log[0] = games.actions[index]
        log += has_action
    if has_action and team.rules.call.advance(
            team, memory, pos, games.actions[index], &games.moves[index]) < 0:
        refuse_choice(pos, POLICY_FAILED)
    games.actions[index] = NO_ACTION
    if has(driver.seats, mover_in(games, index)):
        made = play_game(team, memory, pos, &games.streams[index], driver.most_moves, log)
    games.turns[index] += has_action + made
    if log:
        games.past.extend(index, has_action + made)
    return made


cdef int play_rows(object context, Py_ssize_t start, Py_ssize_t stop) except -1:
    cdef Playouts games = context
    cdef CompiledDriver driver = games.drivers[0]
    cdef char* memory = <char*>data_of(driver.memory)
    cdef long long made
    cdef Py_ssize_t index
    with nogil:
        for index in range(start, stop):
            if games.actions[index] == NO_ACTION and not has(driver.seats, mover_in(games, index)):
                continue
            made = play_row(driver, memory + index * driver.team.memory_size, games, index)
            if made == driver.most_moves:
                driver.has_more_moves = True
            if made > 1 or index % ROWS_BETWEEN_POLLS == 0:
                poll_stop()
    return 0


cdef int estimate_rows(object context, Py_ssize_t start, Py_ssize_t stop) except -1:
    cdef CompiledDriver driver
    cdef Playouts games
    driver, games = context
    cdef const Team* team = &driver.team
    cdef const char* memory = <char*>data_of(driver.memory)
    cdef Py_ssize_t index
    cdef int seat
    with nogil:
        for index in range(start, stop):
            seat = mover_in(games, index)
            if has(driver.seats, seat) and has_value(team.rules, team.player[seat]):
                driver.estimates[index] = team.rules.call.estimate(
                    team, memory + index * team.memory_size, position_in(games, index))
                poll_stop()
    return 0


cdef int play_in_lanes(const Team* team, Run* run) except -1 nogil:
    """The games of a team that plays at random, which the engine plays many to an instruction."""
    cdef ap_position scratch
    cdef size_t count = run.count
    while count:
        run.count = min(count, PARADES_AT_ONCE if team.rules.kind == PARADE else TOWERS_AT_ONCE)
        kernels_of(team.rules).play_random_games(
            team.rules, &scratch, run, team.uniform == UNIFORM_SAFE)
        count -= run.count
        skip_games(team.rules, run, run.count)
        poll_stop()
    return 0


cdef inline void skip_games(const Rules* rules, Run* run, size_t count) noexcept nogil:
    run.first += count * run.stride
    run.scores += count
    run.turns += count
    run.endings += count
    if run.starts:
        run.starts = <const char*>run.starts + count * rules.position_size
        run.streams += count


cdef int play_deals(const Team* team, Run* run) except -1:
    """The games of a simulation, each dealt only when its turn comes."""
    cdef const Rules* rules = team.rules
    cdef bytearray room = bytearray(team.memory_size)
    cdef char* memory = room
    cdef ap_position pos
    cdef Random rng
    cdef u64 seed = seed_of_game(run.seed, run.first)
    cdef size_t index
    with nogil:
        if team.uniform:
            return play_in_lanes(team, run)
        for index in range(run.count):
            rules.call.new_game(rules, &pos, seed)
            rng = rng_new(seed)
            memset(memory, 0, team.memory_size)
            run.turns[index] = play_game(team, memory, &pos, &rng, TO_THE_END, NULL)
            poll_stop()
            run.scores[index] = kernels_of(rules).tally(rules, &pos, run.seat_totals)
            run.endings[index] = (<Turn*>&pos).end
            seed += run.stride
    return 0


cdef inline u64 seats_of(const Team* team, const Player* player) noexcept nogil:
    cdef u64 seats = 0
    cdef int seat
    for seat in range(team.rules.players):
        if team.player[seat] == player:
            seats |= bit(seat)
    return seats


cdef Py_ssize_t weigh_batch(const Team* team, char* memory, Playouts games, u64 seats,
                            Py_ssize_t start, Py_ssize_t stop, Batched* batch) except -1 nogil:
    """Ask the one policy at these seats about the next games in which it is to move. Returns the
    game at which the batch was full."""
    cdef const Rules* rules = team.rules
    cdef Py_ssize_t index = start
    cdef int seat, failure
    batch.count = 0
    while index < stop and batch.count < AP_MAX_VIEWS:
        seat = mover_in(games, index)
        if has(seats, seat):
            rules.call.view(rules, position_in(games, index), seat, &batch.room[batch.count])
            batch.games[batch.count] = index
            batch.views[batch.count] = &batch.room[batch.count]
            batch.memories[batch.count] = memory + index * team.memory_size + team.memory_at[seat]
            batch.count += 1
        index += 1
    if batch.count:
        failure = weigh_views(rules, team.player[lowest_index(seats)], batch.views, batch.memories,
                              batch.count, batch.weights, batch.totals)
        if failure:
            refuse_choice(batch.views[0], failure)
    poll_stop()
    return index


@cython.final
cdef class CompiledDriver(Driver):
    """`policy` has every seat's, and keeps alive what `team` points to. `memory` is bytes."""

    cdef Team team
    cdef object batch_array    # room for the views of one call of a policy's weigh
    cdef long long most_moves  # of a game, in one pass over all
    cdef bint has_more_moves
    cdef double* estimates     # of the pass that is under way

    def __cinit__(self, tuple policy not None, u64 seats, Game game not None):
        cdef Team* team = &self.team
        cdef Bot bot
        cdef int seat, index
        team.rules = &game.rules
        kinds = set()
        for seat in range(game.rules.players):
            if not has(seats, seat):
                kinds.add(NOT_UNIFORM)
                continue
            bot = policy[seat]
            seat_player(team, seat, &bot.player)
            kinds.add(bot.uniform)
            self.wants_batches |= bot.player.policy.decide == NULL
        team.uniform = kinds.pop() if len(kinds) == 1 else NOT_UNIFORM
        for index in range(team.observers):
            if team.observer[index].viewer != EVERYONE:
                self.private_bytes += max(team.observer[index].policy.memory_size, <size_t>1)
        self.remembers = team.observers > 0

    cdef Batched* batch(self) except NULL:
        if self.batch_array is None:
            self.batch_array = byte_rows(1, sizeof(Batched))
        return <Batched*>data_of(self.batch_array)

    cdef int start(self, Playouts games) except -1:
        self.memory = np.zeros((games.size, self.team.memory_size), np.uint8)
        return 0

    cdef int choose(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef const Team* team = &self.team
        cdef char* memory = <char*>data_of(self.memory)
        cdef Batched* batch = self.batch() if self.wants_batches else NULL
        cdef const Player* player
        cdef u64 seats
        cdef u64 left = self.seats
        with nogil:
            while left:
                player = team.player[lowest_index(left)]
                seats = seats_of(team, player)
                left ^= seats
                if player.policy.decide:
                    decide_each(team, memory, games, seats, start, stop)
                else:
                    draw_in_batches(team, memory, games, seats, start, stop, batch)
        return 0

    cdef int weigh(self, Playouts games, const Question* asked) except -1:
        cdef const Team* team = &self.team
        cdef char* memory = <char*>data_of(self.memory)
        cdef Batched* batch = self.batch()
        cdef const Player* player
        cdef u64 seats
        cdef u64 left = self.seats
        with nogil:
            while left:
                player = team.player[lowest_index(left)]
                seats = seats_of(team, player)
                left ^= seats
                if player.weigh:
                    weigh_in_batches(team, memory, games, seats, batch, asked)
                else:
                    weigh_each(team, memory, games, seats, asked)
        return 0

    cdef int observe(self, Playouts games, Py_ssize_t start, Py_ssize_t stop) except -1:
        cdef const Team* team = &self.team
        cdef char* memory = <char*>data_of(self.memory)
        cdef Py_ssize_t index
        if not team.observers:
            return 0
        with nogil:
            for index in range(start, stop):
                if games.actions[index] == NO_ACTION:
                    continue
                if kernels_of(team.rules).show_move(
                        team, memory + index * team.memory_size, position_in(games, index),
                        &games.moves[index]) < 0:
                    refuse_choice(NULL, POLICY_FAILED)
                poll_stop()
        return 0

    cdef int estimate(self, Playouts games, double* scores) except -1:
        self.estimates = scores
        return in_shares(estimate_rows, (self, games), games.size, games.threads)

    cdef bint recall_alone(self, Playouts games, list histories) except -1:
        cdef const Team* team = &self.team
        cdef Py_ssize_t index, stop
        self.start(games)
        cdef char* memory = <char*>data_of(self.memory)
        if not self.remembers:
            return True
        index = 0
        while index < games.size:
            stop = index + 1       # samples of one view share their history
            while stop < games.size and histories[stop] is histories[index]:
                stop += 1
            if self.private_bytes:
                recall_games(team, memory + index * team.memory_size, position_in(games, index),
                             stop - index, histories[index])
            else:
                recall_games(team, memory + index * team.memory_size, position_in(games, index),
                             1, histories[index])
                if stop > index + 1:
                    self.memory[index + 1:stop] = self.memory[index]
            index = stop
        return True

    cdef bint play_alone(self, Playouts games, long long most) except -1:
        if self.wants_batches and games.threads == 1:
            return False
        while True:
            self.most_moves = most
            self.has_more_moves = False
            if games.past is not None:
                self.most_moves = min(most, LOGGED_AT_ONCE)
                games.past.reserve(games.block, 1 + self.most_moves)
            in_shares(play_rows, games, games.size, games.threads)
            if games.past is not None:
                games.past.find_longest()
            most -= self.most_moves
            if not (most and self.has_more_moves):
                return True

    cdef object roll_out_alone(self, Playouts games):
        cdef Run run
        if not (self.team.uniform and games.alive.all()):
            return None
        games.make_moves(0, games.size)
        scores = np.empty(games.size, np.int32)
        memset(&run, 0, sizeof(run))
        run.count = games.size
        run.starts = games.positions
        run.streams = games.streams
        run.scores = <int32_t*>data_of(scores)
        run.turns = games.turns
        run.endings = games.actions    # only as room: nobody reads them
        with nogil:
            play_in_lanes(&self.team, &run)
        return scores


cdef int decide_each(const Team* team, char* memory, Playouts games, u64 seats, Py_ssize_t start,
                     Py_ssize_t stop) except -1 nogil:
    cdef Py_ssize_t index
    cdef int action
    for index in range(start, stop):
        if has(seats, mover_in(games, index)):
            action = team.rules.call.choose(team, memory + index * team.memory_size,
                                            position_in(games, index), &games.streams[index])
            if not is_among(legal_in(games, index), action):
                refuse_choice(position_in(games, index), action)
            games.actions[index] = action
        poll_stop()
    return 0


cdef int draw_in_batches(const Team* team, char* memory, Playouts games, u64 seats,
                         Py_ssize_t start, Py_ssize_t stop, Batched* batch) except -1 nogil:
    cdef Py_ssize_t index
    cdef int row
    while start < stop:
        start = weigh_batch(team, memory, games, seats, start, stop, batch)
        for row in range(batch.count):
            index = batch.games[row]
            games.actions[index] = drawn(
                batch.weights + row * team.rules.num_actions, legal_in(games, index),
                batch.totals[row], &games.streams[index])
    return 0


cdef int weigh_each(const Team* team, char* memory, Playouts games, u64 seats,
                    const Question* asked) except -1 nogil:
    cdef const Rules* rules = team.rules
    cdef ActionMask wanted = bit(asked.first) if asked.width == 1 else EVERY_ACTION
    cdef double chances[MAX_ACTIONS]
    cdef ap_position seen
    cdef Py_ssize_t index
    cdef int seat
    cdef int refused = 0
    for index in range(games.size):
        seat = mover_in(games, index)
        if has(seats, seat):
            rules.call.view(rules, position_in(games, index), seat, &seen)
            if find_chances(rules, team.player[seat], &seen,
                            memory + index * team.memory_size + team.memory_at[seat],
                            &games.streams[index], wanted, asked.trials, chances, &refused) < 0:
                refuse_choice(&seen, refused)
            answer(asked, games, index, chances, 1)
        poll_stop()
    return 0


cdef int weigh_in_batches(const Team* team, char* memory, Playouts games, u64 seats, Batched* batch,
                          const Question* asked) except -1 nogil:
    cdef Py_ssize_t start = 0
    cdef int row
    while start < games.size:
        start = weigh_batch(team, memory, games, seats, start, games.size, batch)
        for row in range(batch.count):
            answer(asked, games, batch.games[row], batch.weights + row * team.rules.num_actions,
                   batch.totals[row])
    return 0
