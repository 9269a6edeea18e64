# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Games of self-play, and the slopes of advantage actor-critic by the networks' outputs."""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport copysignf, fabsf, logf
from libc.stdint cimport int32_t
from libc.string cimport memcpy, memset

from airparade._core cimport Game, aligned_copy, aligned_rows, data_of, read_seed
from airparade.bots.learned._brain cimport Brain, Learned
from airparade.bots.learned.network cimport Activations, Network, answer, sum_logits
from airparade.bots.learned.question cimport TO_LEARN, Choices, Question
from airparade.engine.abi cimport ap_position
from airparade.engine.bits cimport u8, u64
from airparade.engine.chances cimport drawn, legal_weight
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.layer_table cimport LINEAR, MAX_FEATURES, PADDING, Layers, Sparse
from airparade.engine.rng cimport rng_fraction
from airparade.engine.rules cimport PARADE, Turn
from airparade.engine.sets cimport EVERY_ACTION
from airparade.native cimport (
    EVERYONE, MAX_ACTIONS, ActionMask, Move, Parade, Random, Rules, cards_played, rng_new,
)

import numpy as np

from airparade.engine.kernels import cpu

cdef const Layers* layers = <const Layers*>PyCapsule_GetPointer(cpu.layer_table, "airparade.layers")

include "tape.pxi"

cdef enum Sizes:
    MOVES_IN_A_PIECE = 128     # a longer game is learned from in pieces
    MEMORY_WORDS = 128


cdef struct Lesson:
    float trace_decay      # the λ of the returns
    float discount
    float entropy_bonus
    float forfeit          # the share that is counted of the points that a game's ending takes away
    float least_slope      # of the policy: a smaller one is raised to it or dropped, by a fair lot
    float least_error      # the same for the value


# One move of a game, with all that its gradient needs.
cdef struct Step:
    Question question
    Activations policy, value
    float chances[MAX_ACTIONS]
    int chosen
    int points             # before the move


cdef inline float thinned(float slope, float least, Random* rng) noexcept nogil:
    """The same on average. Most small slopes become 0, and then cost no work."""
    if fabsf(slope) >= least:
        return slope
    if rng_fraction(rng) * least < fabsf(slope):
        return copysignf(least, slope)
    return 0


cdef inline void add_slope(const Choices* choices, int at, float slope,
                           float* slopes) noexcept nogil:
    slopes[choices.own_outputs[at]] += slope
    slopes[choices.shared_outputs[at]] += slope


cdef inline void policy_slopes(const Lesson* lesson, const Step* step, float advantage,
                               Random* rng, float* slopes) noexcept nogil:
    """By each output, of advantage * log(the chance of the move made) + bonus * entropy.

    They must add up to nothing, or all logits would drift together without end."""
    cdef const Choices* choices = &step.question.choices
    cdef float logs[MAX_ACTIONS]
    cdef float entropy = 0
    cdef float others = 0
    cdef float slope
    cdef int at
    for at in range(choices.count):
        logs[at] = logf(max(step.chances[at], <float>1e-20))
        entropy -= step.chances[at] * logs[at]
    for at in range(choices.count):
        if at == step.chosen:
            continue
        slope = -step.chances[at] * (advantage + lesson.entropy_bonus * (logs[at] + entropy))
        slope = thinned(slope, lesson.least_slope, rng)
        add_slope(choices, at, slope, slopes)
        others += slope
    add_slope(choices, step.chosen, -others, slopes)


cdef inline int draw_choice(Step* step, Random* rng) noexcept nogil:
    cdef int count = step.question.choices.count
    cdef ActionMask every = EVERY_ACTION >> (MAX_ACTIONS - count)
    cdef float logits[MAX_ACTIONS]
    cdef double weights[MAX_ACTIONS]
    cdef int at
    memset(logits, 0, sizeof(logits))
    sum_logits(&step.question.choices, &step.policy, logits)
    layers.softmax_weights(logits, count, every, weights)
    cdef double total = legal_weight(weights, every)
    cdef double share = 1 / total
    for at in range(count):
        step.chances[at] = weights[at] * share
    return max(drawn(weights, every, total, rng), 0)


cdef inline float value_of(const Step* step, int input) noexcept nogil:
    return step.question.anchor + step.value.outputs[input * PADDING]


cdef inline float baseline_of(const Step* step) noexcept nogil:
    return value_of(step, step.question.for_value.count - 1)


@cython.final
cdef class SelfPlay:
    """One thread's games. After `begin`, each `fill` leaves more on the two tapes."""

    cdef readonly Tape policy, value
    cdef Game game
    cdef Learned bot
    cdef Lesson lesson
    cdef object room       # of the steps
    cdef Step* steps
    cdef int unlearned     # the steps that are not on the tapes yet
    cdef float target      # the return of the last of those
    cdef u64 next_seed, games_left
    cdef bint is_playing
    cdef ap_position pos
    cdef u64 memory[MEMORY_WORDS]
    cdef Random rng
    cdef list traced

    def __cinit__(self, Game game not None, Learned bot not None):
        bot.check_game(game)
        assert bot.brain.encoding.memory_size <= sizeof(self.memory)
        self.game = game
        self.room = aligned_rows(MOVES_IN_A_PIECE + 1, sizeof(Step))
        self.steps = <Step*>data_of(self.room)
        self.policy = Tape(bot, False)
        self.value = Tape(bot, True)

    def begin(self, Learned bot not None, first_seed, unsigned int games, Lesson lesson,
              list traced=None):
        """`traced` gets a description of each move, for checking the gradients."""
        bot.check_game(self.game)
        if not (self.policy.suits(&bot.brain.policy) and self.value.suits(&bot.brain.value)):
            raise ValueError("this bot's networks have another shape")
        self.next_seed = read_seed(first_seed)
        self.bot = bot
        self.lesson = lesson
        self.games_left = games
        self.traced = traced
        self.unlearned = 0
        self.is_playing = False

    def fill(self):
        """Play until a tape is full. False if the games are over."""
        cdef bint goes_on = True
        with nogil:
            while goes_on and not self.policy.is_full() and not self.value.is_full():
                if self.unlearned:
                    self.learn_from_last_step()
                elif self.is_playing:
                    self.play_piece()
                elif self.games_left:
                    self.deal()
                else:
                    goes_on = False
        return goes_on

    cdef void deal(self) noexcept nogil:
        cdef const Rules* rules = &self.game.rules
        rules.call.new_game(rules, &self.pos, self.next_seed)
        kernels_of(rules).settle(rules, &self.pos)
        memset(self.memory, 0, sizeof(self.memory))
        self.rng = rng_new(self.next_seed)
        self.next_seed += 1
        self.games_left -= 1
        self.is_playing = True

    cdef int points(self) noexcept nogil:
        """The score, without what an ending takes away."""
        cdef const Rules* rules = &self.game.rules
        if rules.kind == PARADE:
            return cards_played(rules, <const Parade*>&self.pos)
        return rules.call.score(rules, &self.pos)

    cdef void judge(self, Step* step) noexcept nogil:
        cdef const Brain* brain = &self.bot.brain
        brain.encoding.read(&self.game.rules, &self.pos, self.memory, TO_LEARN, &step.question)
        answer(layers, &brain.value, &step.question.for_value, &step.value)
        step.points = self.points()

    cdef void move(self, Step* step) noexcept nogil:
        cdef const Rules* rules = &self.game.rules
        cdef const Brain* brain = &self.bot.brain
        cdef ap_position public_view
        cdef Move made
        answer(layers, &brain.policy, &step.question.for_policy, &step.policy)
        step.chosen = draw_choice(step, &self.rng)
        kernels_of(rules).apply_and_record(
            rules, &self.pos, step.question.choices.actions[step.chosen], &made)
        if brain.encoding.observe:
            rules.call.view(rules, &self.pos, EVERYONE, &public_view)
            brain.encoding.observe(rules, &made, &public_view, self.memory, NULL)
        if self.traced is not None:
            with gil:
                self.traced.append(described(step))

    cdef void play_piece(self) noexcept nogil:
        cdef const Rules* rules = &self.game.rules
        cdef Step* step
        cdef int points
        while not (<const Turn*>&self.pos).end:
            step = &self.steps[self.unlearned]
            self.judge(step)
            if self.unlearned == MOVES_IN_A_PIECE:
                self.target = self.discounted(baseline_of(step), step.points)
                return
            self.move(step)
            self.unlearned += 1
        points = self.points()
        self.target = points - self.lesson.forfeit * (points - rules.call.score(rules, &self.pos))
        self.is_playing = False

    cdef float discounted(self, float final_score, int points) noexcept nogil:
        return points + self.lesson.discount * (final_score - points)

    cdef void learn_from_last_step(self) noexcept nogil:
        cdef const Lesson* lesson = &self.lesson
        cdef const Step* step = &self.steps[self.unlearned - 1]
        cdef const Sparse* for_policy = &step.question.for_policy
        cdef const Sparse* for_value = &step.question.for_value
        cdef float baseline = baseline_of(step)
        cdef float slopes[MAX_ACTIONS * PADDING]
        cdef int one
        memset(slopes, 0, for_policy.count * self.bot.brain.policy.last.outputs * sizeof(float))
        policy_slopes(lesson, step, self.target - baseline, &self.rng, slopes)
        self.policy.add(for_policy, &step.policy, slopes)
        memset(slopes, 0, for_value.count * PADDING * sizeof(float))
        for one in range(for_value.count):
            slopes[one * PADDING] = thinned(
                self.target - value_of(step, one), lesson.least_error, &self.rng)
        self.value.add(for_value, &step.value, slopes)
        self.target = self.discounted(
            baseline + lesson.trace_decay * (self.target - baseline), step.points)
        self.unlearned -= 1


cdef list inputs_of(const Sparse* inputs):
    """Each input's rows."""
    cdef int at, one
    ends = [inputs.shared] + [inputs.ends[one] for one in range(inputs.count)]
    rows = [inputs.rows[at] for at in range(ends[inputs.count])]
    return [rows[:inputs.shared] + rows[start:stop] for start, stop in zip(ends, ends[1:])]


cdef dict described(const Step* step):
    cdef const Choices* choices = &step.question.choices
    cdef int at
    return {
        "choices": [(choices.actions[at], choices.priors[at], choices.own_outputs[at],
                     choices.shared_outputs[at]) for at in range(choices.count)],
        "policy": inputs_of(&step.question.for_policy),
        "value": inputs_of(&step.question.for_value),
        "anchor": step.question.anchor,
        "points": step.points,
        "chosen": step.chosen,
    }
