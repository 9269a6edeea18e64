"""`learned`: the bot, over weights that weights.py has read."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int16_t

cimport airparade.bots.learned.parade_facts as parade_facts
cimport airparade.bots.learned.tower_facts as tower_facts
from airparade._core cimport EITHER_GAME, Bot, Game, View, aligned_copy, checked_int, data_of
from airparade.bots.convention_table cimport Conventions, best_conventions
from airparade.bots.learned.layout cimport Layout, rows_for
from airparade.bots.learned.network cimport WIDEST, Activations, answer, sum_logits
from airparade.bots.learned.question cimport TO_JUDGE, TO_MOVE, TO_MOVE_IN_INTEGERS, Question
from airparade.bots.learned.sums cimport Parts, sums_for
from airparade.engine.layer_table cimport (
    EMBEDDING, HIDDEN, LINEAR, PADDING, RELU, SHORT_PADDING, Dense, Layers,
)
from airparade.engine.rules cimport PARADE, TOWER
from airparade.native cimport MAX_ACTIONS, MAX_PARADE_SEATS, CompiledPolicy, Random, Rules

import functools

import numpy as np

from airparade.bots.learned import weights as files
from airparade.bots.learned.explaining import reason_for
from airparade.bots.learned.integers import in_integers
from airparade.engine.kernels import cpu
from airparade.errors import DamagedData, InvalidOption
from airparade.networks.weights import Layer, in_panels, padded
from airparade.storage.pickles import fields_of, reduced, versioned

cdef const Layers* layers = <const Layers*>PyCapsule_GetPointer(cpu.layer_table, "airparade.layers")
cdef const Conventions* conventions = best_conventions()
cdef double READING_TEMPERATURE = 0.5
cdef double NO_CANDIDATE = -30     # the value of such a move, below the best candidate's


cdef inline void find_logits(const Rules* rules, const void* view, const void* memory,
                             const Brain* brain, Question* question, float* logits) noexcept nogil:
    cdef Activations found
    cdef int at
    if brain.policy_head == NULL:
        brain.encoding.read(rules, view, memory, TO_MOVE, question)
        answer(layers, &brain.policy, &question.for_policy, &found)
        sum_logits(&question.choices, &found, logits)
        return
    brain.encoding.read(rules, view, memory, TO_MOVE_IN_INTEGERS, question)
    layers.forward_in_integers(brain.policy_head, brain.policy_table, &question.for_policy,
                               &question.in_lanes, question.choices.count, logits)
    for at in range(question.choices.count):
        logits[at] += question.choices.priors[at]


cdef inline int highest_of(const float* logits, int count) noexcept nogil:
    cdef int at
    cdef int best = 0
    cdef float highest = logits[0]
    for at in range(1, count):
        best = at if logits[at] > highest else best
        highest = max(highest, logits[at])
    return best


cdef int decide(const Rules* rules, const void* view, void* memory, Random* rng,
                const void* brain) noexcept nogil:
    cdef Question question
    cdef float logits[MAX_ACTIONS]
    find_logits(rules, view, memory, <const Brain*>brain, &question, logits)
    return question.choices.actions[highest_of(logits, question.choices.count)]


cdef void value_moves(const Rules* rules, const void* view, const void* memory, const void* brain,
                      double* values) noexcept nogil:
    cdef Question question
    cdef float logits[MAX_ACTIONS]
    cdef int at
    find_logits(rules, view, memory, <const Brain*>brain, &question, logits)
    cdef double lowest = logits[highest_of(logits, question.choices.count)] + NO_CANDIDATE
    for at in range(rules.num_actions):
        values[at] = lowest
    for at in range(question.choices.count):
        values[question.choices.actions[at]] = logits[at]


cdef double expected_score(const Rules* rules, const void* position, const void* memory,
                           const void* parameters) noexcept nogil:
    """Of a game in progress, by the value network that is blind to the deck's order."""
    cdef const Brain* brain = <const Brain*>parameters
    cdef Question question
    cdef Activations found
    brain.encoding.read(rules, position, memory, TO_JUDGE, &question)
    answer(layers, &brain.value, &question.for_value, &found)
    return question.anchor + found.outputs[0]


def sizes_of(str inputs, int players):
    """The rows of the policy's table and of the value's, and the policy's outputs."""
    if inputs == files.TOWER_FACTS:
        return (sizeof(tower_facts.PolicyRows), sizeof(tower_facts.ValueRows),
                sizeof(tower_facts.TowerOutputs))
    if inputs == files.PARADE_FACTS:
        rows = parade_facts.rows_for(players)
        return rows, rows, parade_facts.outputs_for(players)
    return rows_for(players), rows_for(players), 1


def resized(weights, int players):
    """For another number of players. Each further partner is read as the last one was."""
    rows, value_rows, outputs = sizes_of(weights.inputs, players)
    fewer_rows, _, fewer_outputs = sizes_of(weights.inputs, players - 1)
    policy = weights.policy.extended(rows, rows - fewer_rows, outputs, outputs - fewer_outputs)
    value = weights.value.extended(value_rows, rows - fewer_rows, 1, 0)
    return weights._replace(table=weights.table | {"players": players}, policy=policy, value=value)


cdef int check_shapes(object weights) except -1:
    players = weights.table["players"]
    if weights.inputs != files.TOWER_FACTS:
        checked_int("players", players, 2, MAX_PARADE_SEATS)
    rows, value_rows, outputs = sizes_of(weights.inputs, min(max(players, 2), MAX_PARADE_SEATS))
    for network, wanted in (weights.policy, (rows, outputs)), (weights.value, (value_rows, 1)):
        if weights.inputs == files.CONVENTIONS:
            fits = network.width == EMBEDDING and network.hidden == HIDDEN
        else:
            fits = (network.width in range(SHORT_PADDING, WIDEST + 1, SHORT_PADDING)
                    and network.hidden in range(PADDING, WIDEST + 1, PADDING))
        if not fits or (len(network.rows), network.outputs) != wanted:
            raise DamagedData(f"these weights have the wrong shape for {players} players")
    return 0


@functools.cache
def _shipped(name, players, temperature):
    return Learned(resized(files.shipped(name), players), temperature)


cdef class Learned(WeighingBot):
    """`learned`: a small network chooses its moves.

    `weights` is a file that `train` has written. Without it, the bot takes the shipped weights
    nearest to the table that it is seated at. Its `values` are the network's logits.
    """

    def __cinit__(self):
        self.define("learned", EITHER_GAME,
                    CompiledPolicy(decide, NULL, NULL, &self.brain, 0, True))
        self.tempered.value_moves = value_moves
        self.tempered.goes_by_values = True

    def __init__(self, weights=None, temperature=0):
        if weights is not None:
            self.load(weights if type(weights) is files.Weights else files.Weights.load(weights))
            self.play_in_integers()
        self.set_temperature(temperature)

    @staticmethod
    def in_training(weights):
        """With its layers in floats, which is how their gradients are taken."""
        cdef Learned bot = Learned()
        bot.load(weights)
        return bot

    cdef int play_in_integers(self) except -1:
        if self.weights.inputs == files.CONVENTIONS:
            size = sums_for(self.players) * sizeof(Parts)
            parts = np.frombuffer((<const char*>conventions.parts)[:size], np.int32).reshape(-1, 2)
            head, table = in_integers(self.weights.policy, sizeof(Layout), parts)
            self.brain.policy_head = <const Head*>self.keep(head, np.uint8)
            self.brain.policy_table = <const uint16_t*>self.keep(table, np.uint8)
        return 0

    cdef int load(self, object weights) except -1:
        cdef Brain* brain = &self.brain
        cdef int game_kind = PARADE
        if self.weights is not None:
            raise TypeError("this bot has its weights already")
        check_shapes(weights)
        self.arrays = []
        brain.policy = self.network_of(weights.policy)
        brain.value = self.network_of(weights.value)
        self.insight = Insight(NULL, expected_score, NULL, brain, 0)
        if weights.inputs == files.CONVENTIONS:
            brain.encoding = conventions.encoding
            self.insight.suspect = conventions.suspect
        elif weights.inputs == files.PARADE_FACTS:
            brain.encoding = Encoding(
                parade_facts.read, parade_facts.observe, sizeof(parade_facts.Touches))
        else:
            brain.encoding = Encoding(tower_facts.read, NULL, 0)
            game_kind = TOWER
        self.define("learned", game_kind, CompiledPolicy(
            decide, brain.encoding.observe, NULL, brain, brain.encoding.memory_size, True))
        self.player.insight = &self.insight
        self.players = weights.table["players"] if game_kind == PARADE else 0
        self.weights = weights
        return 0

    cdef Network network_of(self, object rounded) except *:
        cdef Network network
        cdef Dense* layer = &network.hidden
        network.table = <const int16_t*>self.keep(rounded.rows, np.int16)
        network.zeros = <const int16_t*>self.keep(np.zeros(rounded.width), np.int16)
        network.units = <const float*>self.keep(np.full(rounded.width, rounded.unit), np.float32)
        network.rows = len(rounded.rows)
        for matrix in rounded.layers():
            matrix, bias = padded(Layer(matrix[:-1], matrix[-1]), len(matrix) - 1, PADDING)
            layer.weights = <const float*>self.keep(in_panels(matrix), np.float32)
            layer.bias = <const float*>self.keep(bias, np.float32)
            layer.inputs, layer.outputs = matrix.shape
            layer = &network.last
        network.hidden.activation = RELU
        network.last.activation = LINEAR
        return network

    cdef void* keep(self, object array, object dtype) except NULL:
        self.arrays.append(aligned_copy(array, dtype))
        return data_of(self.arrays[-1])

    cdef bint knows(self, Game game) except -1:
        if self.weights is None:
            return False
        return Bot.knows(self, game) and self.players in (0, game.rules.players)

    cdef int check_game(self, Game game) except -1:
        if self.knows(game):
            return 0
        if self.weights is None:
            raise InvalidOption("'learned' has no weights until it is seated at a table")
        if self.game_kind != game.rules.kind:
            raise InvalidOption(f"these weights are for the other game, not for {game.name}")
        raise InvalidOption(
            f"these weights are for {self.players} players, not {game.players}; to train "
            "them on for this table, give their file to `airparade train` as its --start")

    def plays(self, Game game not None):
        """Whether it has weights for that game."""
        return self.weights is None or self.knows(game)

    def at_seat(self, seat):
        """With the shipped weights for that table, if it was given none."""
        return self._for_game(seat.game)

    def _for_game(self, game):
        if self.weights is None:
            return _shipped(files.nearest_shipped(game), game.players, self.temperature)
        return self

    def declared_options(self):
        """Its `temperature`, and a hash of its weights."""
        if self.checksum is None and self.weights is not None:
            self.checksum = self.weights.checksum()
        return {"temperature": self.temperature, "weights": self.checksum}

    def with_chances(self):
        if self.temperature:
            return self
        if self.graded is None:
            self.graded = Learned(self.weights, READING_TEMPERATURE)
        return self.graded

    def values(self, View view not None):
        """The logit of each action, as float64; NaN where it is illegal."""
        return WeighingBot.values(self._for_game(view.game), view)

    def explain(self, View view not None):
        """The move that it makes here at a temperature of 0, and how sure its network is."""
        cdef Learned seated = self._for_game(view.game)
        logits = seated.values(view)
        cdef bytearray memory = seated.memory_for(view)
        action = decide(view.rules, view.pos, <char*>memory, NULL, &seated.brain)
        return action, reason_for(view, action, logits, seated.weights.inputs == files.CONVENTIONS)

    def __reduce__(self):
        data = None if self.weights is None or self.weights.is_shipped else self.weights.to_bytes()
        return reduced("Learned", versioned({"weights": data, "temperature": self.temperature}))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "Learned")
        data = fields["weights"]
        return Learned(data and files.Weights.from_bytes(data), fields["temperature"])
