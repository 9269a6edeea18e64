"""What the searches share: a belief about the partners, which a seat keeps from turn to turn."""

from __future__ import annotations

import contextlib
import copy
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from airparade._core import Agent
from airparade.belief.belief import Belief
from airparade.errors import NoHandFits
from airparade.search.joint import JointBelief, Roles
from airparade.storage.pickles import Pickled

if TYPE_CHECKING:
    from airparade._core import Game, Lineup, Rng, View

_Self = TypeVar("_Self", bound="Searcher")
MAX_ROLLOUTS = 10_000_000
_FEWEST_HANDS = 200
_GROWTH, _SLOW_GROWTH = 64, 16  # by how much a Belief may grow, over compiled and other policies


class Budget(NamedTuple):
    """The rollouts for one move, and the most candidates in a belief."""

    rollouts: int
    hands: int


class Settings(NamedTuple):
    """The options of a `search`, which its docstring describes."""

    rollouts: int | None
    seconds: float | None
    hands: int | None
    threads: int
    margin: float
    floor: float
    value: Callable[..., Any] | None
    depth: int | None

    @property
    def time_limit(self) -> float:
        return math.inf if self.seconds is None else self.seconds

    def budget(self, usual: int) -> int:
        """The most rollouts for a move."""
        return self.rollouts or (usual if self.seconds is None else MAX_ROLLOUTS)


def usual_budget(game: Game) -> Budget:
    return Budget(game.spec.defaults.rollouts_at_one_seat, game.spec.defaults.hands_at_one_seat)


class Searcher(Pickled, Agent):
    """The base of the searches. A copy that has a seat keeps its belief through the game."""

    _UNSTORED: ClassVar[tuple[str, ...]] = ("_is_seated", "_belief")
    _roles = Roles()
    _is_seated = False
    _belief: Belief | None = None

    def start(self, view: View) -> None:
        self._is_seated = True

    def act(self, view: View, rng: Rng) -> int:
        return int(self(view, rng))

    def copy(self: _Self) -> _Self:
        """It shares the blueprint, and builds a belief of its own."""
        twin = copy.copy(self)
        twin._is_seated = self._is_seated
        return twin

    def _belief_at(self, view: View, lineup: Lineup, hands: int, floor: float, seed: int) -> Belief:
        """It trusts the blueprint wholly, until no hand explains a partner; then it takes `floor`.

        `hands` is the most that it tries. It starts with fewer, and grows as it must.
        """

        def afresh(growth: int, floor: float) -> Belief:
            size = max(min(hands, _FEWEST_HANDS), hands // growth)
            return JointBelief(
                self._roles, view, lineup.players, floor=floor, max_hands=size, seed=seed
            )

        belief = None
        with contextlib.suppress(NoHandFits):
            if self._belief is None:
                belief = afresh(_GROWTH if lineup.compiled else _SLOW_GROWTH, 0)
            else:
                self._belief.update(view)
                belief = self._belief
        if belief is None:
            belief = afresh(_GROWTH, floor)
        if self._is_seated:
            self._belief = belief
        return belief
