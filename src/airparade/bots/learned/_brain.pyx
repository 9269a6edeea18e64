"""`learned`: the bot, over weights that weights.py has read."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.string cimport memcpy

from airparade._core cimport Bot, Game, View, aligned_copy, checked_int, data_of
from airparade.bots.common cimport Board, read_board
from airparade.bots.expert.conventions cimport HandBelief, read_hand
from airparade.bots.learned.candidates cimport Candidates, find_candidates
from airparade.bots.learned.features cimport Memory, Reading, add_view, observe, read_view
from airparade.bots.learned.layout cimport rows_for
from airparade.bots.learned.truth cimport add_truth
from airparade.engine.layer_table cimport EMBEDDING, HEAD_ROWS, Layers, Sparse
from airparade.engine.parade.view cimport view as make_view
from airparade.engine.rules cimport PARADE
from airparade.native cimport (
    MAX_ACTIONS, MAX_PARADE_SEATS, CardSet, CompiledPolicy, Parade, Random, Rules, best_score,
)

import functools

import numpy as np

from airparade.bots.learned import weights as files
from airparade.bots.tuned import tuned_weights
from airparade.engine.kernels import cpu
from airparade.errors import DamagedData, InvalidOption
from airparade.storage.pickles import fields_of, reduced, versioned

cdef const Layers* layers = <const Layers*>PyCapsule_GetPointer(cpu.layer_table, "airparade.layers")
cdef dict EXPERT = tuned_weights("airparade.bots.expert", "weights.json")
cdef double READING_TEMPERATURE = 0.5
cdef double NO_CANDIDATE = -30     # the value of such a move, below the best candidate's


cdef inline void find_logits(const Rules* rules, const Parade* view, const Memory* memory,
                             const Brain* brain, Candidates* found, float* logits) noexcept nogil:
    cdef Reading reading
    cdef Sparse inputs
    cdef int at
    read_view(rules, view, memory, &brain.expert, &reading)
    add_view(&reading, &inputs)
    find_candidates(&reading, found, &inputs)
    layers.forward_rounded(
        brain.policy.head, brain.policy.table, brain.policy.unit, &inputs, logits)
    for at in range(found.count):
        logits[at] += found.priors[at]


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
    cdef Candidates found
    cdef float logits[MAX_ACTIONS]
    find_logits(rules, <const Parade*>view, <const Memory*>memory, <const Brain*>brain, &found,
                logits)
    return found.actions[highest_of(logits, found.count)]


cdef void value_moves(const Rules* rules, const void* view, const void* memory, const void* brain,
                      double* values) noexcept nogil:
    cdef Candidates found
    cdef float logits[MAX_ACTIONS]
    cdef int at
    find_logits(rules, <const Parade*>view, <const Memory*>memory, <const Brain*>brain, &found,
                logits)
    cdef double lowest = logits[highest_of(logits, found.count)] + NO_CANDIDATE
    for at in range(rules.num_actions):
        values[at] = lowest
    for at in range(found.count):
        values[found.actions[at]] = logits[at]


cdef double expected_score(const Rules* rules, const void* position, const void* memory,
                           const void* parameters) noexcept nogil:
    """Of a game in progress, by the value network that is blind to the deck's order."""
    cdef const Brain* brain = <const Brain*>parameters
    cdef const Parade* pos = <const Parade*>position
    cdef Parade seen
    cdef Reading reading
    cdef Sparse inputs
    cdef float offset = 0
    make_view(rules, pos, pos.turn.player, &seen)
    read_view(rules, &seen, <const Memory*>memory, &brain.expert, &reading)
    add_view(&reading, &inputs)
    add_truth(&reading, pos, &inputs)
    layers.forward_rounded(brain.value.head, brain.value.table, brain.value.unit, &inputs, &offset)
    return best_score(rules, pos) + offset


cdef void suspect(const Rules* rules, const void* seen, const void* memory,
                  CardSet* out) noexcept nogil:
    cdef const Parade* view = <const Parade*>seen
    cdef Board board
    cdef HandBelief hand
    read_board(rules, view, &board)
    read_hand(&board, view, &(<const Memory*>memory).agreed, view.turn.viewer, NULL, &hand)
    memcpy(out, hand.could, hand.slots * sizeof(CardSet))


cdef RoundedNetwork rounded_network(head, table, float unit) noexcept:
    return RoundedNetwork(<const Head*>data_of(head), <const int16_t*>data_of(table), unit)


def resized(weights, int players):
    """For another number of players. Each further partner is read as the last one was."""
    cdef int rows = rows_for(players)
    cdef int of_a_partner = rows - rows_for(players - 1)
    networks = {}
    for name in files.NETWORKS:
        network = getattr(weights, name)
        further = np.tile(network.rows[-of_a_partner:], (players, 1))
        networks[name] = network._replace(rows=np.concatenate([network.rows, further])[:rows])
    return weights._replace(table=weights.table | {"players": players}, **networks)


@functools.cache
def _shipped(name, players, temperature):
    return Learned(resized(files.shipped(name), players), temperature)


cdef class Learned(WeighingBot):
    """`learned`: it reads hints as `expert` does, and chooses its moves by a small network.

    `weights` is a file that `train` has written. Without it, the bot takes the shipped weights
    nearest to the table that it is seated at. Its `values` are the network's logits.
    """

    def __cinit__(self):
        self.brain.expert = EXPERT
        self.define("learned", PARADE,
                    CompiledPolicy(decide, observe, NULL, &self.brain, sizeof(Memory), True))
        self.tempered.value_moves = value_moves
        self.tempered.goes_by_values = True
        self.insight = Insight(suspect, expected_score, NULL, &self.brain, 0)
        self.player.insight = &self.insight

    def __init__(self, weights=None, temperature=0):
        self.set_temperature(temperature)
        if weights is not None:
            self.load(weights if type(weights) is files.Weights else files.Weights.load(weights))

    cdef int load(self, object weights) except -1:
        if self.weights is not None:
            raise TypeError("this bot has its weights already")
        cdef int players = checked_int("players", weights.table["players"], 2, MAX_PARADE_SEATS)
        arrays = []
        for network in weights.policy, weights.value:
            if (network.head.shape != (HEAD_ROWS, EMBEDDING)
                    or network.rows.shape != (rows_for(players), EMBEDDING)):
                raise DamagedData(f"these weights have the wrong shape for {players} players")
            arrays += [aligned_copy(network.head, np.float32), aligned_copy(network.rows, np.int16)]
        self.arrays = tuple(arrays)
        self.brain.policy = rounded_network(arrays[0], arrays[1], weights.policy.unit)
        self.brain.value = rounded_network(arrays[2], arrays[3], weights.value.unit)
        self.players = players
        self.weights = weights
        return 0

    cdef bint knows(self, Game game) except -1:
        return Bot.knows(self, game) and self.players == game.rules.players

    cdef int check_game(self, Game game) except -1:
        if Bot.knows(self, game) and self.players != game.rules.players:
            raise InvalidOption(
                f"these weights are for {self.players} players, not {game.players}; to train "
                "them on for this table, give their file to `airparade train` as its --start")
        return Bot.check_game(self, game)

    def plays(self, Game game not None):
        """Whether it has weights for that game."""
        return Bot.knows(self, game) if self.weights is None else self.knows(game)

    def at_seat(self, seat):
        """With the shipped weights for that table, if it was given none."""
        return self._for_game(seat.game)

    def _for_game(self, game):
        if self.weights is None and self.plays(game):
            return _shipped(files.nearest_shipped(game), game.players, self.temperature)
        return self

    def declared_options(self):
        """Its `temperature`, and a hash of its weights."""
        weights = None if self.weights is None else self.weights.checksum()
        return {"temperature": self.temperature, "weights": weights}

    def with_chances(self):
        if self.temperature:
            return self
        if self.graded is None:
            self.graded = Learned(self.weights, READING_TEMPERATURE)
        return self.graded

    def values(self, View view not None):
        """The logit of each action, as float64; NaN where it is illegal."""
        return WeighingBot.values(self._for_game(view.game), view)

    def __reduce__(self):
        data = None if self.weights is None or self.weights.is_shipped else self.weights.to_bytes()
        return reduced("Learned", versioned({"weights": data, "temperature": self.temperature}))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "Learned")
        data = fields["weights"]
        return Learned(data and files.Weights.from_bytes(data), fields["temperature"])
