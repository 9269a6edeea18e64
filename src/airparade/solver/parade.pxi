# Air Parade with all cards known: try every goal above the best score so far, in rounds.
#
# Each round has four times the budget of the last, so an easy goal is never kept waiting by a
# hard one. Failures are remembered by 56-bit keys, so a proof is as good as that hash.


cdef enum Effort:
    FIRST_BUDGET = 400
    LONGEST_TRY = 50000        # positions between two looks at the clock
    SHORT_TRY = 1600           # of a search for a way, before it starts again in another order
    MOST_FAILURES = 1 << 23


@cython.final
cdef class Solver:
    cdef object game           # keeps the rules alive
    cdef Parade start
    cdef Descent search
    cdef Heights heights
    cdef double deadline
    cdef long long budget
    cdef dict open_goals       # by score: the heights of the goals that are not refuted yet
    cdef int score
    cdef bytes actions
    cdef u8 holders[MAX_CODES]         # of the last head start that reached the goal
    cdef u64 narrowed_tries
    cdef readonly bint lacks_room      # whether the pool has refuted a perfect score
    cdef readonly object head_start    # the cards in the deck, if one has refuted a perfect score

    def __cinit__(self, state, double deadline):
        load_state(state, &self.start)
        self.game = state.game
        self.deadline = deadline
        self.open_goals = {}
        cdef const Rules* rules = rules_of(self.game)
        settle_deck(rules, &self.start)
        self.search.rules = rules
        memset(self.search.goal.holders, ANY_SEAT, MAX_CODES)
        find_schedule(rules, &self.start, &self.search.schedule)
        find_heights(rules, &self.start, &self.heights)

    def __dealloc__(self):
        free(self.search.pools)
        free(self.search.failures)

    cdef int set_budget(self, long long budget) except -1:
        cdef size_t size = 1024
        self.budget = budget
        while size < MOST_FAILURES and <long long>size < 2 * budget:
            size *= 2
        if size - 1 > self.search.last_failure:
            free(self.search.failures)
            self.search.failures = <u64*>calloc(size, sizeof(u64))
            self.search.last_failure = size - 1
            if self.search.failures == NULL:
                self.search.last_failure = 0
                raise MemoryError
        return 0

    cdef list goals_within_reach(self, int points):
        cdef const Rules* rules = self.search.rules
        cdef Goal* goal = &self.search.goal
        cdef bint has_goal = first_goal(rules, &self.heights, points, goal)
        goals = []
        while has_goal:
            if within_reach(rules, &self.search.schedule, goal, &self.start):
                goals.append([goal.heights[suit] for suit in range(rules.suits)])
            has_goal = next_goal(rules, &self.heights, goal)
        return goals

    cdef list goals_of(self, int points):
        if points not in self.open_goals:
            self.open_goals[points] = []
            if points == self.search.rules.max_score or not self.search.rules.all_or_nothing:
                self.open_goals[points] = self.goals_within_reach(points)
        return self.open_goals[points]

    cdef int attempt(self, int moves, long long left, int skipping_to=0, u64 salt=0) except -1:
        """A long search goes in short tries, each of which skips what the earlier ones refuted."""
        cdef int found = GAVE_UP
        cdef long long longest = SHORT_TRY if moves == SENSIBLE else LONGEST_TRY
        self.search.moves = moves
        self.search.salt = scramble(self.search.goal.cards << 2 | moves) ^ salt
        while found == GAVE_UP and left > 0 and perf_counter() < self.deadline:
            self.search.budget = min(left, longest)
            left -= self.search.budget
            with nogil:
                if skipping_to:
                    found = from_head_start(&self.search, &self.start, skipping_to, self.holders)
                else:
                    found = descend(&self.search, &self.start, 0)
            check_stop()
            if found == GAVE_UP and moves == SENSIBLE:
                self.search.variety = scramble(self.search.variety)
        if found == REACHED and moves != RELAXED and self.search.score > self.score:
            self.score = self.search.score
            self.actions = self.search.path[:self.search.length]
        return found

    cdef int aim_at_the_head_start(self) except -1:
        """Look for a real game that hands the late cards to the same seats."""
        self.narrowed_tries += 1
        memcpy(self.search.goal.holders, self.holders, MAX_CODES)
        try:
            return self.attempt(SENSIBLE, self.budget // 4, 0, scramble(self.narrowed_tries))
        finally:
            memset(self.search.goal.holders, ANY_SEAT, MAX_CODES)

    cdef int try_head_starts(self) except -1:
        """The deepest ones are the quickest to search."""
        cdef const Rules* rules = self.search.rules
        cdef int drawn, found
        for drawn in range(rules.card_count, self.start.drawn, -1):
            found = self.attempt(RELAXED, self.budget, drawn)
            if found == REFUTED and self.search.goal.score == rules.max_score:
                self.head_start = rules.card_count - drawn
            if found != REACHED:
                return found
            if self.aim_at_the_head_start() == REACHED:
                return REACHED
        return GAVE_UP

    cdef bint pool_refutes(self) except -1:
        """From now on the searches use that bound too. The easy deals never need its memory."""
        if self.search.pools == NULL:
            self.search.pools = <u64*>calloc(POOLS_KEPT, sizeof(u64))
            if self.search.pools == NULL:
                raise MemoryError
        return pool_falls_short(&self.search, &self.start)

    cdef int try_bounds(self) except -1:
        if self.pool_refutes():
            self.lacks_room |= self.search.goal.score == self.search.rules.max_score
            return REFUTED
        cdef int found = self.try_head_starts()
        if found == GAVE_UP and self.attempt(RELAXED, self.budget) == REFUTED:
            return REFUTED
        return found

    cdef int set_goal(self, list heights) except -1:
        for suit, height in enumerate(heights):
            self.search.goal.heights[suit] = height
        complete_goal(self.search.rules, &self.search.goal)
        return 0

    cdef int try_goal(self, list heights) except -1:
        self.set_goal(heights)
        cdef int sensible = self.attempt(SENSIBLE, self.budget)
        if sensible == REACHED:
            return REACHED
        # Where hands may shrink or the deck be played, being rid of junk is not always a gain.
        cdef bint can_relax = not (self.search.rules.all_or_nothing or self.search.rules.deck_plays)
        cdef int found = self.try_bounds() if can_relax else GAVE_UP
        if found == GAVE_UP and sensible == REFUTED:
            return self.attempt(EVERY_MOVE, self.budget)
        return found

    cdef int upper_bound(self) except -1:
        cdef int points = self.search.rules.max_score
        while points > self.score and not self.goals_of(points):
            points -= 1
        return points

    cdef int play_round(self) except -1:
        cdef int points = self.upper_bound()
        cdef int gave_up = 0
        # Lower goals are many, so few of them may use up a budget before it rises.
        while points > self.score and gave_up < 12:
            goals = self.goals_of(points)
            for heights in list(goals):
                found = self.try_goal(heights)
                if found == REACHED or perf_counter() >= self.deadline:
                    return 0
                if found == REFUTED:
                    goals.remove(heights)
                else:
                    gave_up += 1
            points -= 1
        return 0

    def counts_rule_out_perfection(self):
        """Whether `within_reach` alone does."""
        return not self.goals_within_reach(self.search.rules.max_score)

    def a_bound_refutes(self, heights):
        """For tests of soundness, since a search that finds a way never asks the bounds."""
        if len(heights) != self.search.rules.suits or not all(
                self.heights.low[suit] <= it <= self.heights.high[suit]
                for suit, it in enumerate(heights)):
            raise ValueError("these heights are no goal")
        self.set_goal(list(heights))
        self.set_budget(4 * FIRST_BUDGET)
        if self.pool_refutes():
            return True
        for drawn in range(self.start.drawn + 1, self.search.rules.card_count + 1):
            if self.attempt(RELAXED, self.budget, drawn) == REFUTED:
                return True
        return False

    def improve(self, int score, actions):
        """The best (score, actions, upper bound), given some way to finish the game."""
        self.score = score
        self.actions = bytes(actions)
        cdef long long budget = FIRST_BUDGET
        while self.upper_bound() > self.score and perf_counter() < self.deadline:
            self.set_budget(budget)
            self.play_round()
            budget = min(4 * budget, <long long>1 << 40)
            self.search.variety = scramble(budget)
        return self.score, tuple(self.actions), self.upper_bound()
