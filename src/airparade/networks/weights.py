"""A user's layers: checked, taken from PyTorch or a file, and laid out for the core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade.errors import DamagedData, InvalidOption, flag, quoted
from airparade.networks.fields import Layout, layout_for
from airparade.storage.archive import Source, check_format, name_of, read_arrays

FORMAT = "airparade network"
VERSION = 2
ACTIVATIONS = ("relu", "tanh")
PRECISIONS = ("float32", "int16")
MAX_LAYERS = 16
MAX_INPUTS = 8192
MAX_WIDTH = 4096
MAX_WEIGHTS = 16_000_000
PADDING = 16  # these three are those of layer_table.pxd
SHORT_PADDING = 32
PANEL = 64
_LARGEST_SHORT = 32767
_LEAST_UNIT = 1e-30
_OTHERS = "other networks can play as an ArrayPolicy"
_TEST_ROWS = 32
_TOLERANCE = 2e-3  # of the largest output; a GPU may multiply with 10 bits
_HALF_TOLERANCE = 5e-2

Floats = NDArray[np.float32]


class Layer(NamedTuple):
    weights: Floats  # [inputs, outputs]
    bias: Floats


class FirstLayer(NamedTuple):
    """Its output is `units` times the sum of `start` and some rows, which `layout` describes."""

    layout: Layout
    weights: NDArray[Any]
    start: NDArray[Any]
    units: Floats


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


def checked_precision(name: Any) -> str:
    if not isinstance(name, str) or name.lower() not in PRECISIONS:
        raise InvalidOption(f"precision must be 'float32' or 'int16', not {quoted(name)}")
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
    # This comes first, since hooks work out the weights as it runs.
    inputs, wanted = _answers_of(sequential)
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


def as_arrays(
    layers: Sequence[Layer], activation: str, greedy: bool, precision: str
) -> dict[str, Any]:
    arrays: dict[str, Any] = {"activation": activation, "greedy": greedy, "precision": precision}
    for number, layer in enumerate(layers):
        arrays[f"weights_{number}"] = layer.weights
        arrays[f"bias_{number}"] = layer.bias
    return arrays


def read_network(source: Source) -> tuple[tuple[Layer, ...], str, bool, str]:
    arrays = read_arrays(source)
    check_format(arrays, source, FORMAT, VERSION)
    try:
        count = sum(name.startswith("weights_") for name in arrays)
        pairs = [(arrays[f"weights_{number}"], arrays[f"bias_{number}"]) for number in range(count)]
        activation = checked_activation(str(arrays["activation"]))
        precision = "float32" if arrays["version"] == 1 else str(arrays["precision"])
        greedy = flag("greedy", arrays["greedy"][()])
        return checked_layers(pairs), activation, greedy, checked_precision(precision)
    except KeyError as error:
        raise DamagedData(f"{name_of(source)} is damaged: it lacks {error}") from None
    except (ValueError, TypeError) as error:
        raise DamagedData(f"{name_of(source)} is damaged: {error}") from None


def padded(layer: Layer, inputs: int, multiple: int = PADDING) -> Layer:
    """With so many inputs, and outputs up to a multiple."""
    given, outputs = layer.weights.shape
    weights = np.zeros((inputs, outputs + -outputs % multiple), np.float32)
    bias = np.zeros(weights.shape[1], np.float32)
    weights[:given, :outputs] = layer.weights
    bias[:outputs] = layer.bias
    return Layer(weights, bias)


def in_panels(weights: Floats) -> Floats:
    firsts = range(0, weights.shape[1], PANEL)
    return np.concatenate([weights[:, first : first + PANEL].ravel() for first in firsts])


def first_layer(layer: Layer, precision: str) -> FirstLayer:
    inputs = len(layer.weights)
    weights, bias = padded(layer, inputs, PADDING if precision == "float32" else SHORT_PADDING)
    layout = layout_for(inputs, len(bias) * np.dtype(precision).itemsize)
    start = bias + weights[layout.usual].sum(axis=0, dtype=np.float64)
    if precision == "float32":
        return FirstLayer(layout, weights, start.astype(np.float32), np.ones_like(bias))
    # Whatever the inputs, a column's sum must fit, with half a unit of rounding for each term.
    total = weights.sum(axis=0, dtype=np.float64)
    reach = (np.abs(weights).sum(axis=0, dtype=np.float64) + np.abs(total + 2 * bias)) / 2
    units = np.maximum(reach / (_LARGEST_SHORT - inputs // 2 - 2), _LEAST_UNIT).astype(np.float32)
    rounded = np.rint(weights / units).astype(np.int16)
    return FirstLayer(layout, rounded, np.rint(start / units).astype(np.int16), units)
