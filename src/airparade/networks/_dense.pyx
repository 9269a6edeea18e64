"""Network: a user's feed-forward network over the observation, as a compiled policy."""

cimport cython
cimport numpy as cnp
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from airparade._core cimport EITHER_GAME, Game, aligned_copy, data_of, written_array
from airparade.engine.bits cimport pop_lowest, u64
from airparade.engine.kernels.table cimport kernels_of
from airparade.engine.layer_table cimport LINEAR, RELU, TANH, Layers
from airparade.engine.rules cimport Turn
from airparade.engine.sets cimport ActionMask
from airparade.engine.team cimport CompiledPolicy

import numpy as np

from airparade.engine.kernels import cpu
from airparade.errors import AirParadeError, InvalidOption, flag
from airparade.networks import weights
from airparade.storage.archive import checksum, write_arrays
from airparade.storage.atomic import atomic_write
from airparade.storage.pickles import fields_of, packed, reduced, unpacked, versioned

cnp.import_array()

cdef const Layers* arithmetic = <const Layers*>PyCapsule_GetPointer(
    cpu.vectors.layer_table, "airparade.layers")
cdef u64 GATHER_BYTES = 0x0102040810204080     # moves each byte's lowest bit into the top byte

ctypedef int WorkspaceSize
cdef enum:
    WORKSPACE_FLOATS = 12288   # three rows of the widest layer
    CACHE_LINE = 64
    PACKED_BYTES = 1024        # for MAX_INPUTS
    MOST_GROUPS = 2 * PACKED_BYTES


# Layers write into its two halves in turn.
cdef struct Workspace:
    float floats[2 * WORKSPACE_FLOATS + CACHE_LINE]


cdef inline float* first_half(Workspace* room) noexcept nogil:
    return <float*>((<size_t>&room.floats[0] + CACHE_LINE - 1) & -<size_t>CACHE_LINE)


cdef inline void first_layer(const Net* net, const u8* observation, float* out) noexcept nogil:
    cdef int32_t rows[MOST_GROUPS + 1]
    cdef const u8* usual = net.usual
    cdef size_t length = net.input_bytes
    cdef size_t at, changed
    cdef size_t count = 0
    if net.group_bits == 8:
        for at in range(length):
            changed = observation[at] ^ usual[at]
            rows[count] = 256 * at + changed
            count += changed != 0
    else:
        for at in range(2 * length):
            changed = (observation[at // 2] ^ usual[at // 2]) >> 4 * (at % 2) & 15
            rows[count] = 16 * at + changed
            count += changed != 0
    arithmetic.add_rows(net.table, net.width, rows, count, net.bias, net.activation, out)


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
        first_layer(net, observation, first_half(room) + row * net.width)
    return later_layers(net, room, count)


cdef float first_output(const Rules* rules, const Net* net, const void* pos) noexcept nogil:
    """For the mover's observation."""
    cdef Workspace room
    return answer(rules, net, &pos, 1, &room)[0]


cdef inline int best_of(const float* logits, ActionMask legal) noexcept nogil:
    cdef int best = pop_lowest(&legal)
    cdef int action
    while legal:
        action = pop_lowest(&legal)
        if logits[action] > logits[best]:
            best = action
    return best


cdef int weigh(const Rules* rules, const void** views, const void** memories, int count,
               double* chances, const void* parameters) noexcept nogil:
    cdef const Net* net = <const Net*>parameters
    cdef Workspace room
    cdef const float* logits
    cdef ActionMask legal
    cdef int rows, row
    while count:
        rows = min(count, net.most_rows)
        logits = answer(rules, net, views, rows, &room)
        for row in range(rows):
            legal = rules.call.legal_mask(rules, views[row])
            if not net.greedy:
                arithmetic.softmax_weights(logits, rules.num_actions, legal, chances)
            elif legal:
                chances[best_of(logits, legal)] = 1
            logits += net.stride
            chances += rules.num_actions
        views += rows
        count -= rows
    return 0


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
    while count:
        rows = min(count, <Py_ssize_t>net.most_rows)
        for row in range(rows):
            if not pack_bits(bits, inputs, observation):
                return False
            first_layer(net, observation, first_half(&room) + row * net.width)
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
    softmax over the legal actions, or if `greedy` takes the best. With one output it is a `value`
    for `search`. `inputs` and `outputs` count those, and its `name` is "network".
    """

    def __cinit__(self, layers, activation="relu", greedy=False):
        cdef Net* net = &self.net
        cdef Dense* dense
        self.layers = weights.checked_layers(layers)
        self.activation = weights.checked_activation(activation)
        self.inputs = len(self.layers[0].weights)
        self.outputs = len(self.layers[-1].bias)
        self.arrays = []
        cdef Activation between = RELU if self.activation == "relu" else TANH
        first = weights.as_tables(self.layers[0])
        net.table = <const float*>self.keep(first.table)
        net.bias = <const float*>self.keep(first.bias)
        net.usual = <const u8*>self.keep(first.usual)
        net.input_bytes = len(first.usual)
        net.group_bits = 8 * net.input_bytes // len(first.table)
        net.width = net.stride = widest = len(first.bias)
        net.activation = between if len(self.layers) > 1 else LINEAR
        for given in self.layers[1:]:
            layer = weights.padded(given, weights.PADDING)
            dense = &net.later[net.later_count]
            net.later_count += 1
            dense.weights = <const float*>self.keep(weights.in_panels(layer.weights))
            dense.bias = <const float*>self.keep(layer.bias)
            dense.inputs, dense.outputs = layer.weights.shape
            dense.activation = LINEAR if given is self.layers[-1] else between
            net.stride = dense.outputs
            widest = max(widest, dense.outputs)
        net.most_rows = WORKSPACE_FLOATS // widest
        net.greedy = flag("greedy", greedy)
        self.define("network", EITHER_GAME, CompiledPolicy(NULL, NULL, NULL, net, 0, False))
        self.player.weigh = weigh

    def __init__(self, layers, activation="relu", greedy=False):
        pass

    cdef const void* keep(self, object array) except NULL:
        self.arrays.append(aligned_copy(array, array.dtype))
        return data_of(self.arrays[-1])

    @property
    def greedy(self):
        """Whether it takes the legal action with the highest logit."""
        return self.net.greedy

    @staticmethod
    def from_torch(sequential, greedy=False):
        """From a torch.nn.Sequential of Linear layers with one kind of activation between them."""
        return Network(*weights.from_sequential(sequential), greedy)

    @staticmethod
    def load(path, greedy=None):
        """From a file that `save` has written. Reading it runs no code."""
        layers, activation, saved_greedy = weights.read_network(path)
        return Network(layers, activation, saved_greedy if greedy is None else greedy)

    def save(self, path):
        """Write an .npz file, which the commands take as a bot."""
        arrays = weights.as_arrays(self.layers, self.activation, self.greedy)
        with atomic_write(path, binary=True) as file:
            write_arrays(file, weights.FORMAT, weights.VERSION, arrays)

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
                and self.outputs == game.rules.num_actions)

    cdef int check_game(self, Game game) except -1:
        if not self.knows(game):
            raise InvalidOption(
                f"this game needs a network with {game.rules.observation_size} inputs and "
                f"{game.rules.num_actions} outputs, not {self.inputs} and {self.outputs}")
        return 0

    def declared_options(self):
        """Its `activation`, whether it is `greedy`, and a hash of its weights."""
        stored = checksum([array for layer in self.layers for array in layer])
        return {"activation": self.activation, "greedy": self.greedy, "weights": stored}

    def with_chances(self):
        return None if self.net.greedy else self

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self

    def __reduce__(self):
        layers = [tuple(map(packed, layer)) for layer in self.layers]
        fields = {"layers": layers, "activation": self.activation, "greedy": self.greedy}
        return reduced("Network", versioned(fields))

    @staticmethod
    def __restore__(stored):
        fields = fields_of(stored, "Network")
        layers = [tuple(map(unpacked, layer)) for layer in fields["layers"]]
        return Network(layers, fields["activation"], fields["greedy"])

    def __repr__(self):
        sizes = [self.inputs] + [len(layer.bias) for layer in self.layers]
        return f"<Network {'-'.join(map(str, sizes))}, {self.activation}>"
