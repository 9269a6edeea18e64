"""ArrayPolicy: a policy that is asked about many observations in one call."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from airparade._objects.pickles import Pickled, stored_as_named
from airparade.errors import AirParadeError, flag, whole_number
from airparade.policy._bot import check_turn

if TYPE_CHECKING:
    from airparade._objects.rng import Rng
    from airparade._objects.view import View

MAX_HIDDEN = 1 << 16


class ArrayPolicy(Pickled):
    """A policy from `fn(obs, mask) -> probabilities`, such as a NumPy, PyTorch or JAX network.

    `obs` is uint8 [n, observation] and `mask` bool [n, action]. The result is floats [n, action],
    which are normalised over the legal actions. With `greedy`, the likeliest one is played.

    With `hidden`, it is `fn(obs, mask, hidden) -> probabilities, hidden`, and is called for each
    of its seats at every turn. `hidden` is float32 [n, hidden] and starts at zero. A seat that is
    not to move has an all-false mask, and its probabilities are ignored.

    With `views`, it gets a list of View objects in place of `obs`.
    """

    _STORED = stored_as_named("fn", "greedy", "hidden", "views")
    views = False

    def __init__(
        self, fn: Callable[..., Any], greedy: bool = False, hidden: int = 0, *, views: bool = False
    ) -> None:
        if not callable(fn):
            raise TypeError(f"fn must be callable, not {type(fn).__name__}")
        self.fn = fn
        self.greedy = flag("greedy", greedy)
        self.views = flag("views", views)
        self.hidden = whole_number("hidden", hidden or 0, 0, MAX_HIDDEN)

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        return view.game._lineup(self)._ask(view, rng)

    def declared_options(self) -> dict[str, object]:
        """Its function and its options."""
        return {name: getattr(self, name) for name in self._STORED}

    def _answer(
        self, obs: Any, mask: NDArray[np.bool_], hidden: NDArray[np.float32] | None
    ) -> tuple[NDArray[Any], NDArray[Any] | None]:
        if hidden is None:
            return float_array(self.fn(obs, mask), "the network's probabilities", mask.shape), None
        answer = self.fn(obs, mask, hidden)
        if not isinstance(answer, tuple | list) or len(answer) != 2:
            raise TypeError("a network with hidden must return (probabilities, hidden)")
        after = float_array(answer[1], "the network's hidden", hidden.shape)
        after = after.copy()  # the network may fill the same buffer again before the move is made
        check_finite(after, "the network's hidden")
        return float_array(answer[0], "the network's probabilities", mask.shape), after

    def __repr__(self) -> str:
        return f"<ArrayPolicy of {self.fn!r}>"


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
