"""`train`: teaching `learned` by self-play."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits

from airparade._core import MAX_THREADS, Game
from airparade.bots.learned.weights import CONVENTIONS, PARADE_FACTS, TOWER_FACTS
from airparade.errors import MAX_SEED, InvalidOption, real_number, unknown, whole_number
from airparade.stopping import raise_if_stopped
from airparade.storage.archive import name_of
from airparade.storage.atomic import check_writable
from airparade.termination import unwinding_on_termination
from airparade.threads import uninterrupted
from airparade.training.recipes import LONG_RECIPES, RECIPES
from airparade.training.run import Run
from airparade.training.trained import Point, Trained

__all__ = ["Point", "Trained", "train"]

SECONDS_BETWEEN_SAVES = 120
MAX_GAMES = 10**12
GAMES_OF_A_LONG_RUN = 1_000_000
MINUTES_OF_A_LONG_RUN = 10  # of one core
MOST_THREADS = 32  # more would find too few games in a step
_INPUTS = {"parade": {"expert": CONVENTIONS, "none": PARADE_FACTS}, "tower": {"none": TOWER_FACTS}}


def train(
    game: Game,
    games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    *,
    minutes: float | None = None,
    conventions: str | None = None,
    start: Trained | str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    progress: Callable[[float, Point], object] | None = None,
) -> Trained:
    """Train `learned` for a table, for so many `games` or `minutes`; by default on every core.

    With `conventions="expert"` it reads hints as that bot does, and with "none" it learns from
    nothing. The default is that of the `start`, or else "expert", or for Tower "none".
    `start` is an earlier outcome or its file. If that run was cut short at this table it goes on,
    and its games and minutes count; else a new run starts from its weights, whatever rules they
    are from. `output` is a file that is written every two minutes, on Ctrl-C or SIGTERM, and at the
    end. The same call then goes on from it.
    Finished weights are written over only if they are the `start`. `progress` is told the share
    that is done and the last point of the curve. With `games`, a seed repeats on the same number
    of threads.
    """
    if not isinstance(game, Game):
        raise TypeError(f"game must come from airparade.load, not be a {type(game).__name__}")
    if (games is None) == (minutes is None):
        raise InvalidOption("say how long to train, by either games or minutes")
    most_games = math.inf if games is None else whole_number("games", games, 0, MAX_GAMES)
    most_seconds = math.inf if minutes is None else 60 * real_number("minutes", minutes, 0, 1e6)
    if threads is None:
        threads = os.cpu_count() or 1
    threads = min(whole_number("threads", threads, 1, MAX_THREADS), MOST_THREADS)
    if not (start is None or isinstance(start, Trained)):
        start = Trained.load(start)
    if output is not None:
        check_writable(output)
        start = _start_for(game, output, start)
    inputs = _inputs_for(game, conventions, start)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    recipe = RECIPES[inputs]
    if (games or 0) >= GAMES_OF_A_LONG_RUN or (minutes or 0) * threads >= MINUTES_OF_A_LONG_RUN:
        recipe = LONG_RECIPES[inputs]
    run = Run(game, inputs, recipe, seed, threads, start)
    saved_at = time.monotonic()
    saved_games = run.games

    def save_unfinished() -> None:
        nonlocal saved_at, saved_games
        if output is not None and run.games > saved_games:
            run.outcome(finished=False).save(output)
        saved_at = time.monotonic()
        saved_games = run.games

    # NumPy's own threads would only take the cores from ours.
    with unwinding_on_termination(), threadpool_limits(1, "blas"):
        try:
            while run.games < most_games and run.seconds < most_seconds:
                done = max(run.games / most_games, run.seconds / most_seconds)
                if run.needs_a_point():
                    run.add_point()
                if progress is not None:
                    progress(done, run.curve[-1])
                uninterrupted(run.step, most_games - run.games, done)
                raise_if_stopped()
                if time.monotonic() > saved_at + SECONDS_BETWEEN_SAVES:
                    save_unfinished()
            run.add_point()
            trained = run.outcome(finished=True)
            if output is not None:
                trained.save(output)
        except BaseException:
            save_unfinished()
            raise
    return trained


def _inputs_for(game: Game, conventions: str | None, start: Trained | None) -> str:
    possible = _INPUTS[game.spec.family]
    if conventions is not None and conventions not in list(possible):
        raise InvalidOption(unknown(f"conventions for {game.spec.name}", conventions, possible))
    if start is None:
        return possible[conventions or next(iter(possible))]
    if start._weights.inputs not in possible.values():
        raise InvalidOption(
            f"the weights to go on from are for the other game, not for {game.name}"
        )
    if conventions not in (None, start.conventions):
        raise InvalidOption(
            f"the weights to go on from have the conventions {start.conventions!r}, "
            f"not {conventions!r}"
        )
    return start._weights.inputs


def _start_for(game: Game, output: str | os.PathLike[str], start: Trained | None) -> Trained | None:
    """What a run that writes this file goes on from. It refuses to lose what the file holds."""
    if not os.path.isfile(output) or os.path.getsize(output) == 0:
        return start
    stored = Trained.load(output)
    if not (stored.finished or stored.is_for(game)):
        raise InvalidOption(f"{name_of(output)} holds a run at another table; write another file")
    if start is not None and start.continues(stored):
        return start
    if stored.finished:
        raise InvalidOption(
            f"{name_of(output)} holds finished weights; write another file, or give this one as "
            "the start to train them further"
        )
    if start is not None and not stored.continues(start):
        raise InvalidOption(f"{name_of(output)} holds a run from another start; write another file")
    return stored
