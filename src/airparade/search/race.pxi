# Moves that are rolled out on the same worlds, until all but the best fall behind.

cdef int FEWEST_WORLDS = 8
cdef int LONGEST_FIRST_ROUND = 24
cdef int LONGEST_ROUND = 256
cdef int ROUNDS_IN_A_BUDGET = 32   # of the first one's size
cdef double DROP_AT = 2.2
cdef double CAUTION = 3


@cython.final
cdef class Race:
    """`handicaps` is {action: the points that it must make up}, with the blueprint's move first.

    The rule: all moves that still run meet the same worlds, in rounds that grow. The first round
    takes a 32nd of the budget, within 8 to 24 worlds. After each, a move is dropped if it is 2.2
    standard errors behind the leader, handicaps counted. The leader takes the place of the
    blueprint's move only if it has met 8 worlds, and leads by 3 times its squared standard error:
    most moves are worse than the blueprint's, so a noisy lead is most likely luck. A few worlds may
    all agree by chance, so each error counts one more, whose squared gap is `doubt`.

    A move with an infinite handicap is a guest: it runs in the first round, outside the budget, and
    cannot win. With `equal`, no move is dropped. `seconds` are those that are left.
    """

    cdef double doubt
    cdef int first_round
    cdef bint equal
    cdef long long budget, spent, worlds
    cdef double started, deadline, lowest, highest
    cdef int count
    cdef u64 running, guests       # sets of the moves' numbers
    cdef int actions[MAX_ACTIONS]
    cdef double handicaps[MAX_ACTIONS]
    cdef long long met[MAX_ACTIONS]
    cdef double totals[MAX_ACTIONS]
    cdef double squares[MAX_ACTIONS]
    # [a][b] for b < a: the sums of a's score less b's, and of its square, where both ran
    cdef double gaps[MAX_ACTIONS][MAX_ACTIONS]
    cdef double squared_gaps[MAX_ACTIONS][MAX_ACTIONS]

    def __cinit__(self, dict handicaps not None, long long budget, double seconds, double doubt,
                  bint equal):
        self.doubt = doubt
        self.budget = budget
        self.equal = equal
        self.deadline = seconds_now() + seconds
        self.lowest = INFINITY
        self.highest = -INFINITY
        self.count = checked_int("moves", len(handicaps), 1, MAX_ACTIONS)
        for move, (action, handicap) in enumerate(handicaps.items()):
            self.actions[move] = checked_int("action", action, 0, MAX_ACTIONS - 1)
            self.handicaps[move] = handicap
            self.running |= bit(move)
            if move and handicap == INFINITY:
                self.guests |= bit(move)
        self.first_round = FEWEST_WORLDS
        if seconds == INFINITY:
            share = budget // (ROUNDS_IN_A_BUDGET * popcount(self.running & ~self.guests))
            self.first_round = min(max(share, FEWEST_WORLDS), LONGEST_FIRST_ROUND)

    cdef int plan_round(self) noexcept nogil:
        """The worlds of the next round; 0 when the race is over."""
        cdef long long runners = popcount(self.running & ~self.guests)
        cdef long long first = self.first_round
        cdef double now = seconds_now()
        cdef double worlds = min(max(self.worlds // 2, first), <long long>LONGEST_ROUND)
        if self.equal:
            runners = self.count
        worlds = min(worlds, <double>((self.budget - self.spent) // runners))
        if self.worlds == 0:
            self.started = now
            return <int>max(worlds, 1) if self.deadline == INFINITY else 1
        if runners == 1 and not self.equal:
            return 0
        if self.worlds < first:
            worlds = min(worlds, <double>(first - self.worlds))
        if self.deadline < INFINITY:
            worlds = min(worlds, (self.deadline - now) / runners
                         * self.spent / max(now - self.started, 1e-9))
        return <int>max(worlds, 0)

    cdef void add_world(self, const double* scores) noexcept nogil:
        """`scores` has an entry for each move; only those that run are read."""
        cdef u64 others
        cdef u64 moves = self.running
        cdef double gap
        cdef int move, other
        self.worlds += 1
        self.spent += popcount(moves if self.equal else moves & ~self.guests)
        while moves:
            move = pop_lowest(&moves)
            self.lowest = min(self.lowest, scores[move])
            self.highest = max(self.highest, scores[move])
            self.met[move] += 1
            self.totals[move] += scores[move]
            self.squares[move] += scores[move] * scores[move]
            others = self.running & low_bits(move)
            while others:
                other = pop_lowest(&others)
                gap = scores[move] - scores[other]
                self.gaps[move][other] += gap
                self.squared_gaps[move][other] += gap * gap

    cdef void end_round(self) noexcept nogil:
        if self.equal or self.worlds < self.first_round:
            return
        self.running &= ~self.guests
        cdef int leader = self.leader()
        cdef u64 moves = self.running ^ bit(leader)
        cdef double behind
        cdef int move
        while moves:
            move = pop_lowest(&moves)
            behind = self.gap(leader, move) + self.handicaps[move] - self.handicaps[leader]
            if move == 0:
                behind -= self.margin_of_doubt(leader)
            if behind > DROP_AT * self.gap_error(leader, move, self.doubt):
                self.running ^= bit(move)

    cdef int leader(self) noexcept nogil:
        cdef u64 moves = self.running & ~self.guests
        cdef int best = lowest_index(moves)
        cdef int move
        while moves:
            move = pop_lowest(&moves)
            if self.gap(move, best) > self.handicaps[move] - self.handicaps[best]:
                best = move
        return best

    cdef double gap(self, int one, int other) noexcept nogil:
        """The mean of one move's score less another's, on the worlds that both met."""
        cdef double total = self.gaps[one][other] if other < one else -self.gaps[other][one]
        return total / max(min(self.met[one], self.met[other]), 1)

    cdef double gap_error(self, int one, int other, double doubt) noexcept nogil:
        cdef double worlds = min(self.met[one], self.met[other])
        cdef double mean = self.gap(one, other)
        cdef double squares = self.squared_gaps[max(one, other)][min(one, other)]
        return sqrt(max(squares - worlds * mean * mean, 0) + doubt) / worlds

    cdef double margin_of_doubt(self, int move) noexcept nogil:
        return CAUTION * self.gap_error(move, 0, self.doubt) ** 2

    cdef int winner(self) noexcept nogil:
        if self.worlds < FEWEST_WORLDS:
            return 0
        cdef int leader = self.leader()
        if leader == 0 or not has(self.running, 0):
            return leader
        cdef double lead = self.gap(leader, 0) - self.handicaps[leader] + self.handicaps[0]
        return leader if lead > self.margin_of_doubt(leader) else 0

    def next_round(self):
        """The number of its worlds, and the actions that run in it."""
        cdef int move
        actions = [self.actions[move] for move in range(self.count) if has(self.running, move)]
        return self.plan_round(), actions

    def add_round(self, const double[:, :] scores not None):
        """scores[world, action of the round]"""
        cdef double by_move[MAX_ACTIONS]
        cdef u64 moves
        cdef Py_ssize_t world, column
        if scores.shape[1] != popcount(self.running):
            raise ValueError("a round needs a score for each action that runs")
        for world in range(scores.shape[0]):
            moves = self.running
            for column in range(scores.shape[1]):
                by_move[pop_lowest(&moves)] = scores[world, column]
            self.add_world(by_move)
        self.end_round()

    def chosen(self):
        return self.actions[self.winner()]

    def estimates(self):
        """The chosen move's first, and then the rest from the best down."""
        cdef int leader = self.leader()
        cdef double worlds = self.worlds
        cdef double score, error, spread
        cdef int move
        found = []
        for move in range(self.count):
            # A dropped move's gap comes from few worlds, and can reach past every score there was.
            score = self.totals[leader] / worlds + self.gap(move, leader)
            score = min(max(score, self.lowest), self.highest)
            error = self.gap_error(move, 0, 0) if self.met[move] > 1 else NAN
            if self.equal:
                spread = max(self.squares[move] - self.totals[move] ** 2 / worlds, 0)
                error = sqrt(spread / (worlds - 1) / worlds) if worlds > 1 else NAN
            found.append(Estimate(self.actions[move], score, error, self.met[move]))
        chosen = found.pop(self.winner())
        return [chosen, *sorted(found, key=lambda estimate: -estimate.score)]
