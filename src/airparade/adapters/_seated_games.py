"""Games in which partners play up to a learner's turn, and which stay as they are once over."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._objects.batch import MAX_SIZE, Batch
from airparade._objects.partners import MOST_MOVES
from airparade._objects.states import States
from airparade.policy._bot import NativePolicy
from airparade.policy._lineup import Lineup

NO_MOVE = 255


class Saved(NamedTuple):
    """The partners' memories follow from the histories."""

    states: States
    generators: NDArray[np.uint64]


class GamesInBatch:
    """For the built-in bots and networks."""

    can_fail = False

    def __init__(self, lineup: Lineup, seat: int, saved: Saved, seeds: list[int]) -> None:
        self._batch = Batch(lineup.game, len(seeds), partners=lineup.players, seat=seat)
        self._batch._take_over(seeds, [state.actions for state in saved.states], saved.generators)

    def deal(self, indices: list[int], seeds: list[int]) -> None:
        self._batch._deal_some(indices, seeds)

    def step(self, actions: NDArray[Any]) -> None:
        self._batch._step_some(actions)

    def positions(self) -> States:
        return self._batch._positions()

    def saved(self) -> Saved:
        return Saved(self._batch.states(), self._batch._generators())


class GamesInPlayouts:
    """For any policy."""

    can_fail = True

    def __init__(self, lineup: Lineup, saved: Saved) -> None:
        self._lineup = lineup
        self._playouts = lineup._playouts(saved.states, 0, keep_history=True)
        self._playouts.generators()[:] = saved.generators

    def deal(self, indices: list[int], seeds: list[int]) -> None:
        dealt = self._lineup._playouts(States.new(self._lineup.game, seeds), 0, keep_history=True)
        self._playouts.replace(indices, dealt, seeds)
        self._playouts.play()

    def step(self, actions: NDArray[Any]) -> None:
        self._playouts.advance(actions)
        self._playouts.play()

    def positions(self) -> States:
        return self._playouts.states()

    def saved(self) -> Saved:
        return Saved(self._playouts.states()[:], self._playouts.generators().copy())


SeatedGames = GamesInBatch | GamesInPlayouts


def seated_games(lineup: Lineup, seat: int, saved: Saved, seeds: list[int]) -> SeatedGames:
    """The games that these seeds dealt, as they were saved."""
    game = lineup.game
    is_built_in = lineup.compiled and not any(isinstance(it, NativePolicy) for it in lineup.players)
    fits = len(seeds) <= min(MAX_SIZE, MOST_MOVES // game._spec.longest_game(game))
    if is_built_in and fits:
        return GamesInBatch(lineup, seat, saved, seeds)
    return GamesInPlayouts(lineup, saved)
