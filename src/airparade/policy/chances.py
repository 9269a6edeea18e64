"""Reading what a Python policy says of its own chances."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from airparade.errors import AirParadeError, quoted

if TYPE_CHECKING:
    from airparade._objects.view import View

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
