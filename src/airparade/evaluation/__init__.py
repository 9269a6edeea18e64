"""Playing many games: `simulate` and `compare`."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from airparade._core import MAX_THREADS, Game, Lineup
from airparade.core.seats import label_of
from airparade.evaluation.result import Comparison, Result
from airparade.evaluation.run import MAX_GAMES, Run
from airparade.evaluation.sequential import SequentialTest

if TYPE_CHECKING:
    from airparade.core.seats import Policies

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
    first_game: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    adjust: bool = False,
) -> Result:
    """Play whole games with a policy, or a list with one for each seat.

    Game i is `game.new(seed=s)` played with `Rng(s)`, where s is `game_seed(seed, i)`, however
    the work is spread; i starts at `first_game`. `progress` is called with the number of games
    done. `record` names a JSON Lines file for the games. `client` is a Dask client, or a
    scheduler's address. `adjust` also takes the luck of the cards out of the mean.

    `checkpoint` names a file that the run is saved in as it goes, and goes on from. After Ctrl-C,
    the KeyboardInterrupt has the Result so far, or None, as `partial`.
    """
    run = Run.checked(game, games, seed, threads, client, first_game, checkpoint, adjust)
    lineup = Lineup(game, policy)
    labels = None if record is None else [label_of(player) for player in lineup.players]
    return run.play([run.job(lineup, labels)], lambda results: results[0], progress, record)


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
    first_game: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
    adjust: bool = False,
    resolve: float | None = None,
) -> Comparison:
    """Play two policies on the same deals. The keywords are those of `simulate`.

    With `resolve`, it stops as soon as it is clear whether `policy` gains so many points or none,
    and gives a `verdict`. Each kind of wrong verdict has a chance of at most about 5%.
    `progress` counts up to twice `games`, and `record` takes the first policy's games.
    """
    run = Run.checked(game, games, seed, threads, client, first_game, checkpoint, adjust)
    lineup = Lineup(game, policy)
    labels = None if record is None else [label_of(player) for player in lineup.players]
    jobs = [run.job(lineup, labels), run.job(Lineup(game, baseline))]
    test = None if resolve is None else SequentialTest(resolve, game.max_score)

    def comparison(results: list[Result]) -> Comparison:
        return Comparison(results[0], results[1], None if test is None else test.verdict)

    return run.play(jobs, comparison, progress, record, test)
