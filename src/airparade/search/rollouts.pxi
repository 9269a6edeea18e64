# Rollouts: the belief and the rollouts of one searched move, without the GIL.

cdef double GOLDEN_RATIO = 0.6180339887498949      # its multiples spread evenly over 0 to 1
cdef int TO_THE_END = 1 << 30

cdef enum Trouble:
    NO_TROUBLE
    NO_WORLD
    BAD_POLICY
    BAD_VALUE


cdef struct Round:
    const Team* team
    const void* view
    const Move* moves
    int turns
    const Belief* belief       # or NULL, for worlds that only fit the view
    const char* memory         # of every world; or NULL, if each has its own
    int depth
    const Net* value           # or NULL
    bint adds_score            # to the value's points to come
    bint evenly                # spread its worlds over the belief
    u64 seed, running
    double offset
    const int* actions
    size_t first, worlds, threads
    char* room                 # two memories for each thread
    double* scores             # [world, move]
    Trouble trouble
    int refused


cdef inline double value_of(const Round* lap, const char* memory, const void* pos) noexcept nogil:
    cdef const Rules* rules = lap.team.rules
    cdef const Turn* turn = <const Turn*>pos
    if lap.value and not turn.end:
        return first_output(rules, lap.value, pos) + lap.adds_score * rules.call.score(rules, pos)
    if lap.team.player[turn.player].insight:
        return rules.call.estimate(lap.team, memory, pos)
    return rules.call.score(rules, pos)


cdef inline double roll_out(Round* lap, char* memory, void* pos, Random rng,
                            int action) noexcept nogil:
    cdef const Team* team = lap.team
    cdef Move moves[MOVES_AT_ONCE]
    cdef int left = lap.depth
    cdef int made = team.rules.call.advance(team, memory, pos, action, moves)
    cdef int refused = POLICY_FAILED
    while made >= 0 and left and not (<Turn*>pos).end:
        made = kernels_of(team.rules).play_moves(
            team, memory, pos, &rng, min(left, <int>MOVES_AT_ONCE), moves, &refused)
        left -= made
    if made < 0:
        lap.refused = refused
        lap.trouble = BAD_POLICY
        return 0
    return value_of(lap, memory, pos)


cdef inline bint draw_world(const Round* lap, size_t number, Random* rng,
                            void* world) noexcept nogil:
    cdef const Rules* rules = lap.team.rules
    cdef double share = rng_fraction(rng)
    if lap.belief == NULL:
        return rules.call.sample(rules, lap.view, rng, NULL, world) == AP_SAMPLED
    if lap.evenly:
        share = fmod(lap.offset + number * GOLDEN_RATIO, 1)
    return world_at(rules, lap.belief, share, rng_next(rng), world)


cdef void run_share(void* context, size_t share) noexcept nogil:
    """Every move in each of its worlds meets the same cards and the same generator."""
    cdef Round* lap = <Round*>context
    cdef const Team* team = lap.team
    cdef char* recalled = lap.room + 2 * share * team.memory_size
    cdef char* memory = recalled + team.memory_size
    cdef const char* start = lap.memory if lap.memory else recalled
    cdef ap_position world, pos
    cdef Random rng
    cdef u64 moves
    cdef int move
    cdef size_t number = share
    while number < lap.worlds and not lap.trouble:
        rng = rng_new(lap.seed + lap.first + number)
        if not draw_world(lap, lap.first + number, &rng, &world):
            lap.trouble = NO_WORLD
            return
        if start == recalled and team.rules.call.recall(
                team, recalled, &world, lap.moves, lap.turns) < 0:
            lap.trouble = BAD_POLICY
            return
        moves = lap.running
        while moves:
            move = pop_lowest(&moves)
            copy_position(team.rules, &pos, &world)
            memcpy(memory, start, team.memory_size)
            lap.scores[number * MAX_ACTIONS + move] = roll_out(
                lap, memory, &pos, rng, lap.actions[move])
            if not isfinite(lap.scores[number * MAX_ACTIONS + move]):
                lap.trouble = BAD_VALUE
        number += lap.threads


cdef int run_race(Round* lap, Race race, size_t threads, size_t at_once) except -1 nogil:
    cdef size_t number
    cdef size_t planned = race.plan_round()
    lap.actions = race.actions
    while planned:
        lap.running = race.running
        lap.first = race.worlds
        lap.worlds = min(planned, at_once)
        lap.threads = min(threads, lap.worlds)
        run_shares(run_share, lap, lap.threads)
        if lap.trouble:
            return 0
        for number in range(lap.worlds):
            race.add_world(lap.scores + number * MAX_ACTIONS)
        planned -= lap.worlds
        if planned == 0:
            race.end_round()
            planned = race.plan_round()
        poll_stop()
    return 0


@cython.final
cdef class Rollouts:
    """`blueprint` rolls out, and `reading` gives the partners' chances. With no `hands` the
    partners are not read. It caches their answers from move to move, and is for one thread."""

    cdef Lineup blueprint, reading
    cdef Network value
    cdef int hands
    cdef double floor
    cdef size_t threads
    cdef object belief, room, scores

    def __cinit__(self, Lineup blueprint not None, Lineup reading not None, Network value,
                  hands, double floor, threads):
        blueprint.game.check_same(reading.game)
        self.blueprint = blueprint
        self.reading = reading
        self.value = value
        if value is not None and value.inputs != blueprint.game.rules.observation_size:
            raise AirParadeError(f"this game's value needs {blueprint.game.observation_size} "
                                 f"inputs, not {value.inputs}")
        self.hands = checked_int("hands", hands, 0, MOST_HANDS)
        self.floor = floor
        self.threads = min(checked_int("threads", threads, 1, 1 << 20), LONGEST_ROUND)
        self.belief = aligned_rows(1, belief_size(reading.full_team(), self.hands))
        self.room = aligned_rows(2 * self.threads + 1, blueprint.full_team().memory_size)
        self.scores = byte_rows(LONGEST_ROUND, MAX_ACTIONS * sizeof(double))

    @property
    def has_value(self):
        """Whether a rollout can stop early."""
        cdef int seat
        return self.value is not None or all([
            self.blueprint.team.player[seat].insight != NULL
            for seat in range(self.blueprint.game.rules.players)])

    cdef int believe(self, Round* lap) except -1:
        cdef Inference work
        cdef int found
        work.team = self.reading.team
        work.belief = <Belief*>data_of(self.belief)
        work.moves = lap.moves
        work.turns = lap.turns
        work.floor = self.floor
        work.seed = 0 if lap.evenly and lap.team.rules.kind == PARADE else lap.seed
        work.threads = self.threads
        with nogil:
            found = infer(&work, self.hands, lap.view)
        if found < 0:
            refuse_choice(lap.view, POLICY_FAILED)
        if found:      # else the partners were misread, and only the view counts
            lap.belief = work.belief
        return 0

    cdef int share_memory(self, Round* lap, Random* rng) except -1:
        cdef char* memory = lap.room + 2 * self.threads * lap.team.memory_size
        cdef ap_position world
        if not draw_world(lap, 0, rng, &world):
            lap.trouble = NO_WORLD
        elif lap.team.rules.call.recall(lap.team, memory, &world, lap.moves, lap.turns) < 0:
            lap.trouble = BAD_POLICY
        lap.memory = memory
        return 0

    def run(self, Race race not None, View view not None, Rng rng not None, depth):
        """Each rollout makes `depth` moves after the first; with None, it plays to the end."""
        check_turn(view)
        self.blueprint.game.check_same(view.game)
        cdef bytes history = moves_up_to(view.last)
        cdef Round lap
        memset(&lap, 0, sizeof(lap))
        lap.team = self.blueprint.team
        lap.view = view.pos
        lap.moves = <const Move*><char*>history
        lap.turns = len(history) // sizeof(Move)
        lap.depth = TO_THE_END if depth is None else checked_int("depth", depth, 0, TO_THE_END)
        if self.value is not None:
            lap.value = &self.value.net
        lap.adds_score = not view.game.spec.score_is_hidden
        lap.evenly = not race.equal
        lap.seed = rng_next(&rng.stream)
        lap.offset = rng_fraction(&rng.stream)
        lap.room = <char*>data_of(self.room)
        lap.scores = <double*>data_of(self.scores)
        lap.refused = POLICY_FAILED
        if self.hands:
            self.believe(&lap)
        if has_shared_memory(lap.team):
            self.share_memory(&lap, &rng.stream)
        # A rollout in Tower takes a millisecond, and Ctrl-C is heard only between lots.
        cdef size_t at_once = LONGEST_ROUND if view.rules.kind == PARADE else 4 * self.threads
        with nogil:
            run_race(&lap, race, self.threads, at_once)
        if lap.trouble == NO_WORLD:
            view.sample(rng)       # it raises with the cause
            raise NoHandFits("no world could be drawn for this view")
        if lap.trouble == BAD_POLICY:
            refuse_choice(view.pos, lap.refused)
        if lap.trouble == BAD_VALUE:
            raise AirParadeError("value's result has NaN or inf")
