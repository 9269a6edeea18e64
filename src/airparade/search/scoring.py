"""The one way to score actions: roll each of them out in the same worlds."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Bot, Lineup
from airparade.core.answers import check_finite, float_array
from airparade.errors import AirParadeError
from airparade.networks._dense import Network
from airparade.search._search import Race

if TYPE_CHECKING:
    from airparade._core import Rng, States

Scores = NDArray[np.float64]
Worlds = Callable[[int], "States"]  # gives so many more
# Squared points. Final scores differ by whole points, and values by about a third of one.
_DOUBT_OF_SCORES = 1.0
_DOUBT_OF_VALUES = 0.1


def for_rollouts(lineup: Lineup) -> Lineup:
    """With each compiled bot in its quick form."""
    quick = {it: it.for_rollouts() for it in lineup.players if isinstance(it, Bot)}
    if all(form is it for it, form in quick.items()):
        return lineup
    return Lineup(lineup.game, [quick[it] if isinstance(it, Bot) else it for it in lineup.players])


class Evaluator(NamedTuple):
    """`lineup` plays to the end, or for `depth` moves. Then `value` gives the points still to come,
    or else the mover's own value network does, if it has one."""

    lineup: Lineup
    depth: int | None = None
    value: Callable[..., Any] | None = None
    threads: int = 1

    def scores(self, worlds: States, actions: list[int], rng: Rng) -> Scores:
        """[world, action]. All of a world's moves meet the same cards and the same generator."""
        games = self.lineup.playouts(worlds, rng.next())
        games = games.take(np.arange(len(worlds)).repeat(len(actions)))
        games.threads = self.threads
        scores = games.roll_out(np.array(actions * len(worlds)), self.depth)
        if self.value is not None:
            scores = self._valued(games.states())
        check_finite(scores, "value's result")
        return scores.reshape(len(worlds), len(actions))

    def race(
        self,
        handicaps: dict[int, float],
        worlds: Worlds,
        rng: Rng,
        rollouts: int,
        seconds: float = math.inf,
        equal: bool = False,
    ) -> Race:
        doubt = _DOUBT_OF_SCORES if self.depth is None else _DOUBT_OF_VALUES
        race = Race(handicaps, rollouts, seconds, doubt, equal)
        count, running = race.next_round()
        while count:
            race.add_round(self.scores(worlds(count), running, rng))
            count, running = race.next_round()
        return race

    def _valued(self, ends: States) -> Scores:
        scores = ends.score.astype(np.float64)
        going = ~ends.done
        if going.any():
            to_come = self._to_come(ends.observations()[going])
            scores[going] = to_come + (0 if ends.game.spec.score_is_hidden else scores[going])
        return scores

    def _to_come(self, obs: NDArray[np.uint8]) -> NDArray[Any]:
        assert self.value is not None
        if not isinstance(self.value, Network):
            return float_array(self.value(obs), "value's result", (len(obs),))
        if self.value.inputs != obs.shape[1]:
            raise AirParadeError(
                f"this game's value needs {obs.shape[1]} inputs, not {self.value.inputs}"
            )
        return self.value.logits(obs)[:, 0]
