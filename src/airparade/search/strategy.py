"""A search's settings, and what its two strategies have in common."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from airparade._core import Rng, View
    from airparade.search.estimate import Estimate

MAX_ROLLOUTS = 10_000_000
USUAL_MARGIN = 0.03
FEWEST_HANDS = 48  # with fewer, a search is sure of the wrong cards


class Settings(NamedTuple):
    """The options of a `search`, which its docstring describes."""

    rollouts: int | None
    seconds: float | None
    hands: int | None
    threads: int
    margin: float | None
    floor: float
    value: Callable[..., Any] | None
    depth: int | None

    @property
    def time_limit(self) -> float:
        return math.inf if self.seconds is None else self.seconds

    def margin_or(self, usual: float) -> float:
        return usual if self.margin is None else self.margin

    def budget(self, usual: int) -> int:
        """The most rollouts for a move."""
        return self.rollouts or (usual if self.seconds is None else MAX_ROLLOUTS)


class Strategy(Protocol):
    """Says which moves race, in which worlds. It keeps the partners' answers from move to move."""

    settings: Settings

    def choose(self, view: View, rng: Rng) -> int: ...

    def evaluate(self, view: View, rng: Rng, equal: bool) -> list[Estimate]: ...


def usual_first(view: View, usual: int, margin: float) -> dict[int, float]:
    """The handicaps under a blueprint that gives no chances."""
    return {usual: 0.0} | {action: margin for action in view.legal_actions() if action != usual}
