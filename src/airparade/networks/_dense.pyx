"""Network: a user's feed-forward network over the observation, as a compiled policy."""

cimport cython
cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.math cimport NAN
from libc.stdint cimport int16_t, int32_t
from libc.string cimport memcmp, memcpy, memset

from airparade._core cimport (
    EITHER_GAME, Bot, Game, aligned_copy, byte_rows, data_of, evaluate_states, written_array,
)
from airparade.engine.bits cimport has, low_bits, pop_lowest, u64, u8
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.layer_table cimport LINEAR, MAX_INPUTS, RELU, TANH, Activation, Dense, Layers
from airparade.engine.rules cimport MAX_ACTIONS, Rules, Turn
from airparade.engine.sets cimport ActionMask
from airparade.engine.team cimport CompiledPolicy, Insight, known_score

import numpy as np

from airparade.engine.kernels import cpu
from airparade.errors import AirParadeError, InvalidOption, flag
from airparade.networks import weights
from airparade.storage.archive import checksum, write_arrays
from airparade.storage.atomic import atomic_write
from airparade.storage.pickles import fields_of, packed, reduced, unpacked, versioned

cnp.import_array()

cdef const Layers* arithmetic = <const Layers*>PyCapsule_GetPointer(
    cpu.layer_table, "airparade.layers")
cdef u64 GATHER_BYTES = 0x0102040810204080     # moves each byte's lowest bit into the top byte

ctypedef int WorkspaceSize
cdef enum:
    WORKSPACE_FLOATS = 12288   # three rows of the widest layer
    CACHE_LINE = 64
    MAX_LAYERS = 16
    ROWS_AT_ONCE = 48

include "first_layer.pxi"


cdef struct Net:
    FirstLayer first
    Dense later[MAX_LAYERS]
    int later_count
    int outputs
    int stride         # between two rows of the result
    int most_rows      # that a Workspace has room for
    bint greedy


# Layers write into its two halves in turn.
cdef struct Workspace:
    float floats[2 * WORKSPACE_FLOATS + CACHE_LINE]
    SharedSum shared


cdef inline float* first_half(Workspace* room) noexcept nogil:
    return <float*>((<size_t>&room.floats[0] + CACHE_LINE - 1) & -<size_t>CACHE_LINE)


cdef inline const float* later_layers(const Net* net, Workspace* room, int rows) noexcept nogil:
    """From the first layer's rows in the first half. Returns the last layer's."""
    cdef float* inputs = first_half(room)
    cdef float* outputs = inputs + WORKSPACE_FLOATS
    cdef int layer
    for layer in range(net.later_count):
        arithmetic.dense(&net.later[layer], inputs, rows, outputs)
        inputs, outputs = outputs, inputs
    return inputs


cdef const float* answer(const Rules* rules, const Net* net, const void** views, int count,
                         Workspace* room) noexcept nogil:
    cdef u8 observation[PACKED_BYTES]
    cdef int row
    for row in range(count):
        kernels_of(rules).pack_observation(
            rules, views[row], (<const Turn*>views[row]).player, observation)
        first_layer(&net.first, &room.shared, observation, first_half(room) + row * net.first.width)
    return later_layers(net, room, count)


cdef double estimate(const Rules* rules, const void* pos, const void* memory,
                     const void* parameters) noexcept nogil:
    cdef const Net* net = <const Net*>parameters
    cdef Workspace room
    room.shared.is_known = False
    return known_score(rules, pos) + answer(rules, net, &pos, 1, &room)[rules.num_actions]


cdef inline int best_of(const float* logits, ActionMask legal) noexcept nogil:
    cdef int best = pop_lowest(&legal)
    cdef int action
    while legal:
        action = pop_lowest(&legal)
        if logits[action] > logits[best]:
            best = action
    return best


cdef inline void write_weights(const Rules* rules, const Net* net, const float* logits,
                               ActionMask legal, double* shares) noexcept nogil:
    if not net.greedy:
        arithmetic.softmax_weights(logits, rules.num_actions, legal, shares)
    elif legal:
        memset(shares, 0, rules.num_actions * sizeof(double))
        shares[best_of(logits, legal)] = 1


cdef int weigh(const Rules* rules, const void** views, const void** memories, int count,
               double* chances, const void* parameters) noexcept nogil:
    cdef const Net* net = <const Net*>parameters
    cdef Workspace room
    cdef const float* logits
    cdef int rows, row
    room.shared.is_known = False
    while count:
        rows = min(count, net.most_rows)
        logits = answer(rules, net, views, rows, &room)
        for row in range(rows):
            write_weights(rules, net, logits, rules.call.legal_mask(rules, views[row]), chances)
            logits += net.stride
            chances += rules.num_actions
        views += rows
        count -= rows
    return 0


cdef inline void write_chances(const Rules* rules, const Net* net, const float* logits,
                               ActionMask legal, float* chances) noexcept nogil:
    """The illegal actions' are left as they are."""
    cdef double shares[MAX_ACTIONS]
    cdef double total = 0
    cdef ActionMask left = legal
    cdef int action
    write_weights(rules, net, logits, legal, shares)
    while left:
        total += shares[pop_lowest(&left)]
    cdef double scale = 1 / total
    while legal:
        action = pop_lowest(&legal)
        chances[action] = shares[action] * scale


cdef void evaluate(const Rules* rules, const char* positions, size_t stride, size_t count,
                   float* chances, float* values, const void* parameters) noexcept nogil:
    cdef const Net* net = <const Net*>parameters
    cdef Workspace room
    cdef const void* going[ROWS_AT_ONCE]
    cdef size_t numbers[ROWS_AT_ONCE]
    cdef const float* logits
    cdef int rows, row
    cdef size_t at = 0
    room.shared.is_known = False
    memset(chances, 0, count * rules.num_actions * sizeof(float))
    memset(values, 0, count * sizeof(float))
    while at < count:
        rows = 0
        while at < count and rows < net.most_rows:
            going[rows] = positions + at * stride
            numbers[rows] = at
            rows += not (<const Turn*>going[rows]).end
            at += 1
        logits = answer(rules, net, going, rows, &room)
        for row in range(rows):
            write_chances(rules, net, logits, rules.call.legal_mask(rules, going[row]),
                          chances + numbers[row] * rules.num_actions)
            values[numbers[row]] = NAN
            if net.outputs > rules.num_actions:
                values[numbers[row]] = logits[rules.num_actions]
            logits += net.stride


cdef inline bint pack_bits(const u8* bits, int count, u8* out) noexcept nogil:
    """False if an entry is neither 0 nor 1."""
    cdef u64 eight
    cdef u64 seen = 0
    cdef int at
    for at in range((count + 7) // 8):
        eight = 0
        if 8 * at + 8 <= count:
            memcpy(&eight, bits + 8 * at, 8)
        else:
            memcpy(&eight, bits + 8 * at, count % 8)
        seen |= eight
        out[at] = eight * GATHER_BYTES >> 56
    return not seen & ~<u64>0x0101010101010101


cdef bint write_logits(const Net* net, const u8* bits, int inputs, Py_ssize_t count, int outputs,
                       float* out) noexcept nogil:
    cdef Workspace room
    cdef u8 observation[PACKED_BYTES]
    cdef const float* logits
    cdef int rows, row
    room.shared.is_known = False
    while count:
        rows = min(count, <Py_ssize_t>net.most_rows)
        for row in range(rows):
            if not pack_bits(bits, inputs, observation):
                return False
            first_layer(&net.first, &room.shared, observation,
                        first_half(&room) + row * net.first.width)
            bits += inputs
        logits = later_layers(net, &room, rows)
        for row in range(rows):
            memcpy(out, logits + row * net.stride, outputs * sizeof(float))
            out += outputs
        count -= rows
    return True


@cython.final
cdef class Network(Bot):
    """A feed-forward network over the observation, which runs in the core without the GIL.

    `layers` is a list of (weights [inputs, outputs], bias [outputs]), with the `activation`, "relu"
    or "tanh", between them. With an output for each action it is a policy: it draws from the
    softmax over the legal actions, or if `greedy` takes the best. One output more is its value: the
    points that are still to come. With one output in all, it is a `value` for `search`.

    With a `precision` of "int16", the first layer adds whole numbers: faster, and less exact.
    `inputs` and `outputs` count those, and its `name` is "network".
    """

    cdef Net net
    cdef Insight insight
    cdef list arrays   # what `net` points into
    cdef readonly tuple layers
    cdef readonly str activation, precision
    cdef readonly int inputs, outputs

    def __cinit__(self, layers, activation="relu", greedy=False, precision="float32"):
        cdef Net* net = &self.net
        cdef Dense* dense
        self.layers = weights.checked_layers(layers)
        self.activation = weights.checked_activation(activation)
        self.precision = weights.checked_precision(precision)
        net.greedy = flag("greedy", greedy)
        self.inputs = len(self.layers[0].weights)
        self.outputs = net.outputs = len(self.layers[-1].bias)
        self.arrays = []
        cdef Activation between = RELU if self.activation == "relu" else TANH
        self.set_first_layer(between if len(self.layers) > 1 else LINEAR)
        net.stride = widest = net.first.width
        for given in self.layers[1:]:
            layer = weights.padded(given, net.stride)
            dense = &net.later[net.later_count]
            net.later_count += 1
            dense.weights = <const float*>self.keep(weights.in_panels(layer.weights))
            dense.bias = <const float*>self.keep(layer.bias)
            dense.inputs, dense.outputs = layer.weights.shape
            dense.activation = LINEAR if given is self.layers[-1] else between
            net.stride = dense.outputs
            widest = max(widest, dense.outputs)
        net.most_rows = min(WORKSPACE_FLOATS // widest, ROWS_AT_ONCE)
        self.define("network", EITHER_GAME, CompiledPolicy(NULL, NULL, NULL, net, 0, False))
        self.player.weigh = weigh
        self.insight = Insight(NULL, estimate, evaluate, net, self.outputs)
        self.player.insight = &self.insight

    def __init__(self, layers, activation="relu", greedy=False, precision="float32"):
        pass

    cdef int set_first_layer(self, Activation activation) except -1:
        cdef FirstLayer* first = &self.net.first
        given = weights.first_layer(self.layers[0], self.precision)
        first.fields = <const Field*>data_of(given.layout.fields)
        first.field_count = len(given.layout.fields)
        first.card_fields = given.layout.card_fields
        first.card_bits = given.layout.card_bits
        first.entries = <const u64*>data_of(given.layout.entries)
        first.start = self.keep(given.start)
        if self.precision == "int16":
            first.units = <const float*>self.keep(given.units)
        first.inputs = self.inputs
        first.width = len(given.start)
        first.activation = activation
        self.arrays += [given.layout, new_table(first, given)]
        return 0

    cdef const void* keep(self, object array) except NULL:
        self.arrays.append(aligned_copy(array, array.dtype))
        return data_of(self.arrays[-1])

    @property
    def greedy(self):
        """Whether it takes the legal action with the highest logit."""
        return self.net.greedy

    @staticmethod
    def from_torch(sequential, greedy=False, precision="float32"):
        """From a torch.nn.Sequential of Linear layers with one kind of activation between them."""
        return Network(*weights.from_sequential(sequential), greedy, precision)

    @staticmethod
    def load(path, greedy=None, precision=None):
        """From a file that `save` has written. Reading it runs no code."""
        layers, activation, saved_greedy, saved_precision = weights.read_network(path)
        return Network(layers, activation, saved_greedy if greedy is None else greedy,
                       saved_precision if precision is None else precision)

    def save(self, path):
        """Write an .npz file, which the commands take as a bot."""
        arrays = weights.as_arrays(self.layers, self.activation, self.greedy, self.precision)
        with atomic_write(path, binary=True) as file:
            write_arrays(file, weights.FORMAT, weights.VERSION, arrays)

    def evaluate(self, states, out=None):
        """(chances, values) for the movers of some States, from their own observations.

        The chances are float32 [n, action], over the legal actions. The values are float32 [n], or
        None without that output. Both are 0 where a game is over. `out` is a pair too.
        """
        chances, values = evaluate_states(self, states, out)
        return chances, values if self.outputs > chances.shape[1] else None

    def logits(self, obs, out=None):
        """float32 [n, outputs], from observations: uint8 or bool [n, inputs], of 0s and 1s."""
        cdef cnp.ndarray bits = cnp.PyArray_FROM_OF(obs, cnp.NPY_ARRAY_IN_ARRAY)
        if cnp.PyArray_TYPE(bits) != cnp.NPY_UINT8 and cnp.PyArray_TYPE(bits) != cnp.NPY_BOOL:
            raise TypeError(f"obs must be uint8 or bool, not {bits.dtype}")
        if cnp.PyArray_NDIM(bits) != 2 or cnp.PyArray_DIM(bits, 1) != self.inputs:
            raise AirParadeError(f"obs must have shape (n, {self.inputs}), not {np.shape(bits)}")
        cdef Py_ssize_t count = cnp.PyArray_DIM(bits, 0)
        if out is not None and bits.view(np.uint8).max(initial=0) > 1:     # before it is written
            raise AirParadeError("obs must hold only 0 and 1")
        out = written_array(out, "out", cnp.NPY_FLOAT32, (count, self.outputs))
        cdef const u8* source = <const u8*>data_of(bits)
        cdef float* target = <float*>data_of(out)
        cdef bint only_bits
        with nogil:
            only_bits = write_logits(&self.net, source, self.inputs, count, self.outputs, target)
        if not only_bits:
            raise AirParadeError("obs must hold only 0 and 1")
        return out

    cdef bint knows(self, Game game) except -1:
        return (self.inputs == game.rules.observation_size
                and self.outputs - game.rules.num_actions in (0, 1))

    cdef int check_game(self, Game game) except -1:
        if not self.knows(game):
            raise InvalidOption(
                f"this game needs a network with {game.rules.observation_size} inputs and "
                f"{game.rules.num_actions} outputs, not {self.inputs} and {self.outputs}; "
                "one output more would be its value")
        return 0

    def declared_options(self):
        """Its `activation`, whether it is `greedy`, a hash of its weights, and any `precision`."""
        stored = checksum([array for layer in self.layers for array in layer])
        options = {"activation": self.activation, "greedy": self.greedy, "weights": stored}
        if self.precision != "float32":
            options["precision"] = self.precision
        return options

    def with_chances(self):
        return None if self.net.greedy else self

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        layers = [tuple(map(packed, layer)) for layer in self.layers]
        fields = {"layers": layers, "activation": self.activation, "greedy": self.greedy,
                  "precision": self.precision}
        return reduced("Network", versioned(fields, weights.VERSION))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "Network", weights.VERSION)
        layers = [tuple(map(unpacked, layer)) for layer in fields["layers"]]
        return Network(layers, fields["activation"], fields["greedy"],
                       fields.get("precision", "float32"))

    def __repr__(self):
        sizes = [self.inputs] + [len(layer.bias) for layer in self.layers]
        precision = "" if self.precision == "float32" else f", {self.precision}"
        return f"<Network {'-'.join(map(str, sizes))}, {self.activation}{precision}>"
