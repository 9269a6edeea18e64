"""Checking what a user's Python code answers: a policy's chances, and a network's arrays."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from airparade.errors import AirParadeError, quoted

if TYPE_CHECKING:
    from airparade._core import View

_SHAPE = "{{action: chance}}, or an array with an entry for each of the game's {} actions"


def chances_of(policy: Any, view: View) -> dict[int, float]:
    """The legal actions' chances by `policy.probabilities(view)`, once all are checked."""
    answer = policy.probabilities(view)
    actions = view.game.num_actions
    source = f"probabilities() of seat {view.seat}"
    if isinstance(answer, Mapping):
        chances = answer
    else:
        array = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
        if array.dtype.kind not in "fiub":
            raise TypeError(f"{source} must give {_SHAPE.format(actions)}, not {quoted(answer)}")
        if array.shape != (actions,):
            raise AirParadeError(
                f"{source} must give {_SHAPE.format(actions)}, not one of shape {array.shape}"
            )
        chances = dict(enumerate(array.tolist()))
    for key, chance in chances.items():
        if not isinstance(key, numbers.Integral) or not 0 <= int(key) < actions:
            raise AirParadeError(f"{source} names {quoted(key)}, which is no action id")
        if type(chance) is not float and not hasattr(chance, "__float__"):
            raise TypeError(f"{source} gives action {key} {quoted(chance)}, which is no number")
        if not 0 <= chance <= 1 + 1e-6:
            advice = "; are these log-probabilities?" if chance < 0 else ""
            raise AirParadeError(
                f"{source} gives action {key} the chance {chance}, not one from 0 to 1{advice}"
            )
    legal = {action: float(chances.get(action, 0)) for action in view.legal_actions()}
    if not any(legal.values()):
        raise AirParadeError(f"{source} gives no legal action a chance")
    return legal


def float_array(answer: Any, what: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """What a network has returned, as a NumPy array of this shape."""
    array = np.asarray(answer.detach().cpu() if hasattr(answer, "detach") else answer)
    if array.dtype.kind != "f":
        raise AirParadeError(f"row 0 of {what} has dtype {array.dtype}; they must be floats")
    if array.shape != shape:
        row = min(len(array), shape[0]) if array.ndim and array.shape[1:] == shape[1:] else 0
        raise AirParadeError(f"{what} must have shape {shape}, not {array.shape}, from row {row}")
    return array


def check_finite(array: NDArray[Any], what: str) -> None:
    if not np.isfinite(array).all():
        raise AirParadeError(
            f"row {np.argwhere(~np.isfinite(array))[0, 0]} of {what} has NaN or inf"
        )
