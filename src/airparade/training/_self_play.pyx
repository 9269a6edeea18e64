"""Advantage actor-critic for `learned`: games of self-play, their gradients, and steps of Adam."""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport copysignf, fabsf, logf, pow, sqrt
from libc.stdint cimport uint16_t
from libc.string cimport memcpy, memset

from airparade._core cimport Game, aligned_copy, aligned_rows, checked_int, data_of, read_seed
from airparade.bots.expert.weights cimport Weights
from airparade.bots.learned.candidates cimport Candidates, find_candidates
from airparade.bots.learned.features cimport Memory, Reading, add_view, observe, read_view
from airparade.bots.learned.layout cimport rows_for
from airparade.bots.learned.truth cimport add_deck_order, add_truth
from airparade.engine.bits cimport u64, u8
from airparade.engine.chances cimport drawn, legal_weight
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.layer_table cimport (
    EMBEDDING, HEAD_ROWS, HIDDEN, Activations, Adam, Gradient, Head, Layers, Sparse,
)
from airparade.engine.parade.position cimport settle_deck
from airparade.engine.rng cimport rng_fraction
from airparade.engine.rules cimport PARADE
from airparade.engine.sets cimport EVERY_ACTION
from airparade.engine.threads cimport run_shares
from airparade.native cimport (
    EVERYONE, MAX_ACTIONS, OUT_OF_BOOMS, ActionMask, Move, Parade, Random, Rules, best_score,
    rng_new, score, seed_of_game, view,
)

import numpy as np

from airparade.bots.tuned import tuned_weights
from airparade.engine.kernels import cpu

cdef const Layers* layers = <const Layers*>PyCapsule_GetPointer(cpu.layer_table, "airparade.layers")
cdef dict EXPERT = tuned_weights("airparade.bots.expert", "weights.json")

cdef double LAMBDA = 0.7           # of the returns
cdef float FIRST_DECAY = 0.9
cdef float SECOND_DECAY = 0.999
cdef float EPSILON = 1e-5
cdef float LEAST_SLOPE = 1e-3      # a smaller one is raised to it or dropped, by a fair lot

ctypedef int Role
cdef enum:
    POLICY
    VALUE
    NETWORKS

ctypedef int Form      # of the value network
cdef enum:
    BLIND
    SEEING     # the deck's order
    FORMS


# One move of a game, with all that its gradient needs.
cdef struct Step:
    Candidates candidates
    int chosen
    float chances[MAX_ACTIONS]
    float values[FORMS]
    Sparse inputs[NETWORKS]
    Activations activations[NETWORKS]


# One thread's own.
cdef struct Worker:
    Gradient gradients[NETWORKS]
    Step* steps
    long long points


cdef struct Lesson:
    const Rules* rules
    Weights expert
    int rows                       # of a network, with its Head
    float* weights[NETWORKS]
    float* first_moments[NETWORKS]
    float* second_moments[NETWORKS]
    Adam adam[NETWORKS]
    float entropy_bonus, least_slope
    u64 first_seed
    size_t games, threads
    Worker* workers


cdef inline void answer(const Lesson* lesson, Role role, Step* step, float* out) noexcept nogil:
    cdef const float* weights = lesson.weights[role]
    layers.forward(<const Head*>weights, weights + HEAD_ROWS * EMBEDDING, &step.inputs[role],
                   &step.activations[role], out)


cdef inline int take_step(const Lesson* lesson, const Parade* pos, const Memory* memory,
                          Random* rng, Step* step) noexcept nogil:
    """Judge the position, and draw a move. Returns its action."""
    cdef const Rules* rules = lesson.rules
    cdef Sparse* for_policy = &step.inputs[POLICY]
    cdef Sparse* for_value = &step.inputs[VALUE]
    cdef Parade seen
    cdef Reading reading
    cdef float logits[MAX_ACTIONS]
    cdef double weights[MAX_ACTIONS]
    cdef int at
    view(rules, pos, pos.turn.player, &seen)
    read_view(rules, &seen, memory, &lesson.expert, &reading)
    add_view(&reading, for_policy)
    for_value.count = 0
    for_value.shared = for_policy.shared
    memcpy(for_value.rows, for_policy.rows, for_policy.shared * sizeof(uint16_t))
    add_truth(&reading, pos, for_value)
    add_deck_order(&reading, pos, for_value)
    answer(lesson, VALUE, step, step.values)
    for at in range(FORMS):
        step.values[at] += best_score(rules, pos)

    find_candidates(&reading, &step.candidates, for_policy)
    memset(logits, 0, sizeof(logits))
    answer(lesson, POLICY, step, logits)
    cdef int count = step.candidates.count
    cdef ActionMask every = EVERY_ACTION >> (MAX_ACTIONS - count)
    for at in range(count):
        logits[at] += step.candidates.priors[at]
    layers.softmax_weights(logits, count, every, weights)
    cdef double total = legal_weight(weights, every)
    for at in range(count):
        step.chances[at] = weights[at] / total
    step.chosen = max(drawn(weights, every, total, rng), 0)
    return step.candidates.actions[step.chosen]


cdef inline void policy_slopes(const Lesson* lesson, const Step* step, float advantage,
                               Random* rng, float* slopes) noexcept nogil:
    """By each logit, of advantage * log(the chance of the move made) + bonus * entropy.

    They must add up to nothing, or all logits would drift together without end."""
    cdef float logs[MAX_ACTIONS]
    cdef float entropy = 0
    cdef float others = 0
    cdef bint is_kept
    cdef float slope
    cdef int at
    for at in range(step.candidates.count):
        logs[at] = logf(max(step.chances[at], <float>1e-20))
        entropy -= step.chances[at] * logs[at]
    for at in range(step.candidates.count):
        if at == step.chosen:
            continue
        slope = -step.chances[at] * (advantage + lesson.entropy_bonus * (logs[at] + entropy))
        if fabsf(slope) < lesson.least_slope:
            is_kept = rng_fraction(rng) * lesson.least_slope < fabsf(slope)
            slope = copysignf(lesson.least_slope, slope) if is_kept else 0
        slopes[at] = slope
        others += slope
    slopes[step.chosen] = -others


cdef inline void learn_from(const Lesson* lesson, Worker* worker, int moves, double outcome,
                            Random* rng) noexcept nogil:
    cdef const Step* step
    cdef float slopes[MAX_ACTIONS]
    cdef double target = outcome
    cdef int turn, form
    for turn in range(moves - 1, -1, -1):
        step = &worker.steps[turn]
        policy_slopes(lesson, step, target - step.values[SEEING], rng, slopes)
        layers.backward(<const Head*>lesson.weights[POLICY], &step.inputs[POLICY],
                        &step.activations[POLICY], slopes, &worker.gradients[POLICY])
        for form in range(FORMS):
            slopes[form] = target - step.values[form]
        layers.backward(<const Head*>lesson.weights[VALUE], &step.inputs[VALUE],
                        &step.activations[VALUE], slopes, &worker.gradients[VALUE])
        target = LAMBDA * target + (1 - LAMBDA) * step.values[SEEING]


cdef inline double outcome_of(const Rules* rules, const Parade* pos) noexcept nogil:
    """Losing every point to the last boom counts as half, or the bot would never dare a bet."""
    if pos.turn.end == OUT_OF_BOOMS and not rules.keep_score_on_boom:
        return rules.max_score // 2
    return score(rules, pos)


cdef int play_and_learn(const Lesson* lesson, Worker* worker, u64 seed,
                        double* outcome) noexcept nogil:
    """One game. Returns its number of moves."""
    cdef const Rules* rules = lesson.rules
    cdef Random rng = rng_new(seed)
    cdef Parade pos, public_view
    cdef Memory memory
    cdef Move move
    cdef int action
    cdef int moves = 0
    rules.call.new_game(rules, &pos, seed)
    settle_deck(rules, &pos)
    memset(&memory, 0, sizeof(memory))
    while not pos.turn.end:
        action = take_step(lesson, &pos, &memory, &rng, &worker.steps[moves])
        kernels_of(rules).apply_and_record(rules, &pos, action, &move)
        view(rules, &pos, EVERYONE, &public_view)
        observe(rules, &move, &public_view, &memory, NULL)
        moves += 1
    outcome[0] = outcome_of(rules, &pos)
    learn_from(lesson, worker, moves, outcome[0], &rng)
    worker.points += score(rules, &pos)
    return moves


cdef void play_share(void* context, size_t share) noexcept nogil:
    cdef const Lesson* lesson = <const Lesson*>context
    cdef Worker* worker = &lesson.workers[share]
    cdef const Head* head
    cdef double outcome = 0
    cdef size_t game = share
    cdef int role, row, column
    for role in range(NETWORKS):
        head = <const Head*>lesson.weights[role]
        for row in range(EMBEDDING):
            for column in range(HIDDEN):
                worker.gradients[role].transposed[column][row] = head.weights[row][column]
    while game < lesson.games:
        play_and_learn(lesson, worker, lesson.first_seed + game, &outcome)
        game += lesson.threads


cdef inline bint collect_row(const Lesson* lesson, Role role, int row, float* slope) noexcept nogil:
    """Move the threads' sums for a row into `slope`. False if no game has touched it."""
    cdef Gradient* gradient
    cdef float* values
    cdef bint touched = False
    cdef size_t thread
    cdef int at
    memset(slope, 0, EMBEDDING * sizeof(float))
    for thread in range(lesson.threads):
        gradient = &lesson.workers[thread].gradients[role]
        if row >= HEAD_ROWS:
            if not gradient.touched[row - HEAD_ROWS]:
                continue
            gradient.touched[row - HEAD_ROWS] = False
        touched = True
        values = gradient.values + row * EMBEDDING
        for at in range(EMBEDDING):
            slope[at] += values[at]
        memset(values, 0, EMBEDDING * sizeof(float))
    return touched


cdef void update_share(void* context, size_t share) noexcept nogil:
    cdef const Lesson* lesson = <const Lesson*>context
    cdef float slope[EMBEDDING]
    cdef size_t at
    cdef int role, row
    cdef int start = lesson.rows * share // lesson.threads
    cdef int stop = lesson.rows * (share + 1) // lesson.threads
    for role in range(NETWORKS):
        for row in range(start, stop):
            if collect_row(lesson, role, row, slope):
                at = row * EMBEDDING
                layers.ascend(&lesson.adam[role], lesson.weights[role] + at,
                              lesson.first_moments[role] + at, lesson.second_moments[role] + at,
                              slope)


@cython.final
cdef class Trainer:
    """`weights` and `moments` start as zeros, as [network, row, 64] and [2, network, row, 64]. A
    network's first rows are its later layers. It is for one thread, and starts its own."""

    cdef Game game
    cdef Lesson lesson
    cdef object all_weights, all_moments
    cdef list owned        # what the workers point into
    cdef public u64 steps, games

    def __cinit__(self, Game game not None, threads):
        cdef Lesson* lesson = &self.lesson
        cdef size_t thread
        cdef int role
        if game.rules.kind != PARADE:
            raise ValueError("only Air Parade and Hanabi can be trained")
        self.game = game
        self.owned = []
        lesson.rules = &game.rules
        lesson.expert = EXPERT
        lesson.least_slope = LEAST_SLOPE
        lesson.threads = checked_int("threads", threads, 1, 1024)
        lesson.rows = HEAD_ROWS + rows_for(game.rules.players)
        self.all_weights = aligned_copy(np.zeros((NETWORKS, lesson.rows, EMBEDDING)), np.float32)
        self.all_moments = aligned_copy(np.zeros((2, *self.all_weights.shape)), np.float32)
        for role in range(NETWORKS):
            lesson.weights[role] = <float*>data_of(self.all_weights[role])
            lesson.first_moments[role] = <float*>data_of(self.all_moments[0, role])
            lesson.second_moments[role] = <float*>data_of(self.all_moments[1, role])
        lesson.workers = <Worker*>self.allot(lesson.threads * sizeof(Worker))
        for thread in range(lesson.threads):
            lesson.workers[thread].steps = <Step*>self.allot(
                game.spec.longest_game(game) * sizeof(Step))
            for role in range(NETWORKS):
                lesson.workers[thread].gradients[role].values = <float*>self.allot(
                    lesson.rows * EMBEDDING * sizeof(float))
                lesson.workers[thread].gradients[role].touched = <u8*>self.allot(lesson.rows)

    cdef void* allot(self, size_t size) except NULL:
        self.owned.append(aligned_rows(1, size))
        return data_of(self.owned[-1])

    @property
    def weights(self):
        return self.all_weights[:]

    @property
    def moments(self):
        return self.all_moments[:]

    def step(self, seed, games, float policy_rate, float value_rate, float entropy_bonus):
        """Play the seed's next games, and make a step of Adam. Returns their mean score."""
        cdef Lesson* lesson = &self.lesson
        cdef long long points = 0
        cdef size_t thread
        lesson.games = checked_int("games", games, 1, 1 << 20)
        lesson.first_seed = seed_of_game(read_seed(seed), self.games)
        lesson.entropy_bonus = entropy_bonus
        self.steps += 1
        cdef double correction = (sqrt(1 - pow(SECOND_DECAY, self.steps))
                                  / (1 - pow(FIRST_DECAY, self.steps)))
        lesson.adam[POLICY] = Adam(policy_rate * correction, FIRST_DECAY, SECOND_DECAY, EPSILON)
        lesson.adam[VALUE] = Adam(value_rate * correction, FIRST_DECAY, SECOND_DECAY, EPSILON)
        with nogil:
            run_shares(play_share, lesson, lesson.threads)
            run_shares(update_share, lesson, lesson.threads)
        self.games += lesson.games
        for thread in range(lesson.threads):
            points += lesson.workers[thread].points
            lesson.workers[thread].points = 0
        return points / <double>lesson.games

    def trace(self, seed, float entropy_bonus):
        """For checking the gradients: one game's (outcome, steps, whole gradient), and no step."""
        cdef Lesson lesson = self.lesson
        cdef Worker* worker = &lesson.workers[0]
        cdef float[:, :, ::1] gradient = np.zeros(self.all_weights.shape, np.float32)
        cdef double outcome = 0
        cdef int role, row, turn
        lesson.games = 0
        lesson.least_slope = 0
        lesson.entropy_bonus = entropy_bonus
        play_share(&lesson, 0)
        moves = play_and_learn(&lesson, worker, read_seed(seed), &outcome)
        worker.points = 0
        for role in range(NETWORKS):
            for row in range(lesson.rows):
                collect_row(&lesson, role, row, &gradient[role, row, 0])
        steps = [described(&worker.steps[turn]) for turn in range(moves)]
        return outcome, steps, np.asarray(gradient)


cdef list inputs_of(const Sparse* inputs):
    """Each input's rows."""
    cdef int at, one
    ends = [inputs.shared] + [inputs.ends[one] for one in range(inputs.count)]
    rows = [inputs.rows[at] for at in range(ends[-1])]
    return [rows[:inputs.shared] + rows[start:stop] for start, stop in zip(ends, ends[1:])]


cdef dict described(const Step* step):
    cdef int at
    return {
        "policy": inputs_of(&step.inputs[POLICY]),
        "value": inputs_of(&step.inputs[VALUE]),
        "actions": [step.candidates.actions[at] for at in range(step.candidates.count)],
        "priors": [step.candidates.priors[at] for at in range(step.candidates.count)],
        "chosen": step.chosen,
    }
