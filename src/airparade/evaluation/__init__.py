"""Playing many games: `simulate` and `compare`."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from airparade._core import Game
from airparade._threads import MAX_THREADS
from airparade.evaluation.job import Job
from airparade.evaluation.result import Comparison, Result
from airparade.evaluation.run import MAX_GAMES, Run
from airparade.policy._lineup import Lineup
from airparade.policy.seats import label_of

if TYPE_CHECKING:
    from airparade.policy.seats import Policies

__all__ = ["MAX_GAMES", "MAX_THREADS", "Comparison", "Result", "compare", "simulate"]


def simulate(
    game: Game,
    policy: Policies = "random",
    games: int = 10_000,
    seed: int = 0,
    threads: int = 1,
    *,
    progress: Callable[[int], object] | None = None,
    record: str | os.PathLike[str] | None = None,
    client: Any = None,
) -> Result:
    """Play whole games with a policy, or a list with one for each seat.

    Game i is `game.new(seed=s)` played with `Rng(s)`, where s is `game_seed(seed, i)`, however
    the work is spread. `progress` is called with the number of games done. `record` names a JSON
    Lines file for the games. `client` is a Dask client, or a scheduler's address.
    """
    run = Run.checked(game, games, seed, threads, client)
    lineup = Lineup(game, policy)
    labels = None if record is None else [label_of(player) for player in lineup.players]
    return run.play(Job(game, lineup, run.seed, labels), progress, record)


def compare(
    game: Game,
    policy: Policies,
    baseline: Policies,
    games: int = 10_000,
    seed: int = 0,
    threads: int = 1,
    *,
    progress: Callable[[int], object] | None = None,
    record: str | os.PathLike[str] | None = None,
    client: Any = None,
) -> Comparison:
    """Play two policies on the same deals.

    `progress` counts up to twice `games`, and `record` takes the first policy's games.
    """
    if isinstance(game, Game):
        Lineup(game, baseline)  # refuse a bad baseline before the first run, not after it
    second_half = progress and (lambda done: progress(games + done))
    return Comparison(
        simulate(
            game, policy, games, seed, threads, progress=progress, record=record, client=client
        ),
        simulate(game, baseline, games, seed, threads, progress=second_half, client=client),
    )
