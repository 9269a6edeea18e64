"""A user's layers: checked, taken from PyTorch or a file, and laid out for the core."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Rng, States, load
from airparade.errors import DamagedData, InvalidOption, flag, quoted
from airparade.storage.archive import Source, check_format, name_of, read_arrays

FORMAT = "airparade network"
VERSION = 1
ACTIVATIONS = ("relu", "tanh")
MAX_LAYERS = 16
MAX_INPUTS = 8192
MAX_WIDTH = 4096
MAX_WEIGHTS = 16_000_000
LARGEST_TABLE = 64_000_000  # bytes; above it, the first layer has a table for each half byte
PADDING = 16  # these two are those of layer_table.pxd
PANEL = 64
_OTHERS = "other networks can play as an ArrayPolicy"
_USUAL_TABLES = [(name, players) for name in ("hanabi", "air-parade") for players in (2, 3, 4, 5)]
_TEST_ROWS = 32
_TOLERANCE = 2e-3  # of the largest output; a GPU may multiply with 10 bits
_HALF_TOLERANCE = 5e-2
_SAMPLE_GAMES = 101
_SAMPLE_MOVES = 12

Floats = NDArray[np.float32]


class Layer(NamedTuple):
    weights: Floats  # [inputs, outputs]
    bias: Floats


class FirstLayer(NamedTuple):
    """The sum of `bias` and a row of `table` for each group of bits that differs from `usual`."""

    table: Floats  # [group, the group's bits, outputs]
    bias: Floats
    usual: NDArray[np.uint8]  # packed


def checked_layers(given: Any) -> tuple[Layer, ...]:
    """Read-only copies in float32."""
    if not isinstance(given, Sequence) or isinstance(given, str | bytes):
        raise TypeError(
            f"layers must be a list of (weights, bias), not {type(given).__name__}; "
            "see also Network.from_torch and Network.load"
        )
    if not 1 <= len(given) <= MAX_LAYERS:
        raise InvalidOption(f"a Network has 1 to {MAX_LAYERS} layers, not {len(given)}; {_OTHERS}")
    layers: list[Layer] = []
    room = MAX_WEIGHTS
    for number, pair in enumerate(given):
        layer = _checked_layer(f"layer {number}", pair, room)
        if layers and len(layer.weights) != len(layers[-1].bias):
            raise InvalidOption(
                f"layer {number} takes {len(layer.weights)} inputs, but the one before it gives "
                f"{len(layers[-1].bias)}; weights are [inputs, outputs]"
            )
        room -= layer.weights.size
        layers.append(layer)
    return tuple(layers)


def _checked_layer(name: str, pair: Any, room: int) -> Layer:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise TypeError(f"{name} must be a pair, (weights, bias)")
    weights, bias = map(np.asarray, pair)
    if weights.dtype.kind not in "fiu" or bias.dtype.kind not in "fiu":
        raise TypeError(f"{name} must hold real numbers, not {weights.dtype} and {bias.dtype}")
    if weights.ndim != 2 or bias.shape != weights.shape[1:] or not weights.size:
        raise InvalidOption(
            f"{name} needs weights [inputs, outputs] and a bias [outputs], "
            f"not {weights.shape} and {bias.shape}"
        )
    if len(weights) > MAX_INPUTS or len(bias) > MAX_WIDTH or weights.size > room:
        raise InvalidOption(
            f"{name} is too large: a Network has at most {MAX_INPUTS:,} inputs, {MAX_WIDTH:,} "
            f"outputs to a layer and {MAX_WEIGHTS:,} weights; {_OTHERS}"
        )
    with np.errstate(over="ignore"):
        layer = Layer(weights.astype(np.float32, order="C"), bias.astype(np.float32))
    for array in layer:
        if not np.isfinite(array).all():
            raise InvalidOption(f"{name} has NaN, inf, or a number too large for float32")
        array.flags.writeable = False
    return layer


def checked_activation(name: Any) -> str:
    if not isinstance(name, str) or name.lower() not in ACTIVATIONS:
        raise InvalidOption(f"activation must be 'relu' or 'tanh', not {quoted(name)}; {_OTHERS}")
    return name.lower()


def from_sequential(sequential: Any) -> tuple[list[tuple[Any, Any]], str]:
    """The layers and the activation of a torch.nn.Sequential."""
    if _torch_name(sequential) != "Sequential":
        raise TypeError(
            f"expected a torch.nn.Sequential, not {type(sequential).__name__}; {_OTHERS}"
        )
    modules = list(sequential)
    activation = _torch_name(modules[1]) if len(modules) > 1 else "ReLU"
    for place, module in enumerate(modules):
        if place % 2 == 0:
            fits = _torch_name(module) == "Linear"
        else:
            is_last = place == len(modules) - 1
            fits = _torch_name(module) == activation in ("ReLU", "Tanh") and not is_last
        if not fits:
            raise InvalidOption(
                f"cannot run module {place}, a {type(module).__name__}: a Network is Linear layers "
                f"with either ReLU or Tanh between them; {_OTHERS}"
            )
    inputs, wanted = _answers_of(sequential)  # first, since hooks work out the weights as it runs
    layers = [_linear_layer(linear) for linear in modules[::2]]
    _check_answers(layers, activation, inputs, wanted)
    return layers, activation.lower()


def _torch_name(module: Any) -> str:
    """That of the nearest of PyTorch's own layers. `_check_answers` tests what a subclass does."""
    kinds = (
        kind for kind in type(module).__mro__ if kind.__module__.startswith("torch.nn.modules.")
    )
    return next((kind.__name__ for kind in kinds), "")


def _linear_layer(linear: Any) -> tuple[Any, Any]:
    weights = linear.weight.detach().cpu().float().numpy().T
    if linear.bias is None:
        return weights, np.zeros(weights.shape[1])
    return weights, linear.bias.detach().cpu().float().numpy()


def _answers_of(sequential: Any) -> tuple[NDArray[Any], Any]:
    """Rows of bits, from sparse to dense, and the model's outputs for them in evaluation mode."""
    first = sequential[0]
    shares = np.linspace(0, 1, _TEST_ROWS)[:, None]
    inputs = np.random.default_rng(0).random((_TEST_ROWS, first.in_features)) < shares
    modes = [(module, module.training) for module in sequential.modules()]
    try:
        return inputs, sequential.eval()(next(first.parameters()).new_tensor(inputs)).detach()
    finally:
        for module, was_training in modes:
            module.training = was_training


def _check_answers(
    layers: list[tuple[Any, Any]], activation: str, inputs: NDArray[Any], wanted: Any
) -> None:
    found = inputs @ layers[0][0].astype(np.float64) + layers[0][1]
    for weights, bias in layers[1:]:
        found = (np.maximum(found, 0) if activation == "ReLU" else np.tanh(found)) @ weights + bias
    tolerance = _TOLERANCE if wanted.element_size() >= 4 else _HALF_TOLERANCE
    wanted = wanted.cpu().double().numpy()
    if wanted.shape != found.shape or abs(found - wanted).max() > tolerance * abs(wanted).max():
        raise InvalidOption(
            "this model's output is not what its layers' weights give, so a hook or a subclass "
            f"changes it; {_OTHERS}"
        )


def as_arrays(layers: Sequence[Layer], activation: str, greedy: bool) -> dict[str, Any]:
    arrays: dict[str, Any] = {"activation": activation, "greedy": greedy}
    for number, layer in enumerate(layers):
        arrays[f"weights_{number}"] = layer.weights
        arrays[f"bias_{number}"] = layer.bias
    return arrays


def read_network(source: Source) -> tuple[tuple[Layer, ...], str, bool]:
    arrays = read_arrays(source)
    check_format(arrays, source, FORMAT, VERSION)
    try:
        count = sum(name.startswith("weights_") for name in arrays)
        pairs = [(arrays[f"weights_{number}"], arrays[f"bias_{number}"]) for number in range(count)]
        activation = checked_activation(str(arrays["activation"]))
        return checked_layers(pairs), activation, flag("greedy", arrays["greedy"][()])
    except KeyError as error:
        raise DamagedData(f"{name_of(source)} is damaged: it lacks {error}") from None
    except (ValueError, TypeError) as error:
        raise DamagedData(f"{name_of(source)} is damaged: {error}") from None


def padded(layer: Layer, inputs_multiple: int) -> Layer:
    inputs, outputs = layer.weights.shape
    more_outputs = (0, -outputs % PADDING)
    weights = np.pad(layer.weights, [(0, -inputs % inputs_multiple), more_outputs])
    return Layer(weights, np.pad(layer.bias, more_outputs))


def in_panels(weights: Floats) -> Floats:
    firsts = range(0, weights.shape[1], PANEL)
    return np.concatenate([weights[:, first : first + PANEL].ravel() for first in firsts])


def as_tables(layer: Layer) -> FirstLayer:
    usual = usual_bits(len(layer.weights))
    weights, bias = padded(layer, 8)
    usual = np.pad(usual, (0, len(weights) - len(usual)))
    bias = (bias + weights[usual].sum(axis=0, dtype=np.float64)).astype(np.float32)
    weights[usual] *= -1
    bits = 8 if weights.nbytes * 256 // 8 <= LARGEST_TABLE else 4
    groups = weights.reshape(-1, bits, len(bias))
    table = np.zeros((len(groups), 1 << bits, len(bias)), np.float32)
    for bit in range(bits):
        without = 1 << bit
        np.add(table[:, :without], groups[:, bit, None], out=table[:, without : 2 * without])
    return FirstLayer(table, bias, np.packbits(usual, bitorder="little"))


@functools.cache
def usual_bits(inputs: int) -> NDArray[np.bool_]:
    """Each byte's commonest value, if a usual table has such observations. It only saves time."""
    for name, players in _USUAL_TABLES:
        game = load(name, players=players)
        if game.observation_size == inputs:
            states = States.new(game, range(_SAMPLE_GAMES))
            states.play("random-safe", Rng(0), _SAMPLE_MOVES)
            columns = np.packbits(states.observations(), axis=1).T
            commonest = np.array([np.bincount(column).argmax() for column in columns], np.uint8)
            return np.unpackbits(commonest, count=inputs).astype(np.bool_)
    return np.zeros(inputs, np.bool_)
