"""`train`: improving `learned` by self-play."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable

import numpy as np

from airparade._core import MAX_THREADS, Game, Rng, fractions, game_seed
from airparade.bots.learned._brain import Learned, resized
from airparade.bots.learned.weights import UNIT, Rounded, Weights, table_of
from airparade.core.bot_names import bot
from airparade.errors import MAX_SEED, InvalidOption, real_number, whole_number
from airparade.evaluation import simulate
from airparade.stopping import raise_if_stopped
from airparade.storage.archive import name_of
from airparade.storage.atomic import check_writable
from airparade.termination import unwinding_on_termination
from airparade.training._trainer import Trainer
from airparade.training.trained import Point, Trained, Unfinished

__all__ = ["Point", "Trained", "train"]

GAMES_IN_A_STEP = 32  # with more, the value network learns too slowly to be a good baseline
POLICY_RATE = 3e-4
VALUE_RATE = 5e-4
LAST_RATE = 0.05  # of the first
FIRST_BONUS = 0.025  # for entropy; with less, learning stalls
LAST_BONUS = 0.006
ROW_DEVIATION = 0.04
HIDDEN_DEVIATION = 0.17
GAMES_BETWEEN_POINTS = 32_768
GAMES_FOR_A_POINT = 1000
SECONDS_BETWEEN_SAVES = 120
MAX_GAMES = 10**12
_HEAD_ROWS = 34
_HIDDEN_ROWS = 32  # of those; then come its bias and the last layer, which start at zero


def train(
    game: Game,
    games: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    *,
    minutes: float | None = None,
    start: Trained | str | os.PathLike[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    progress: Callable[[float, Point], object] | None = None,
) -> Trained:
    """Train `learned` for a table, for so many `games` or `minutes`; by default on every core.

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
    threads = min(whole_number("threads", threads, 1, MAX_THREADS), GAMES_IN_A_STEP)
    if not (start is None or isinstance(start, Trained)):
        start = Trained.load(start)
    if output is not None:
        check_writable(output)
        start = _start_for(game, output, start)
    run = _Run(game, whole_number("seed", seed, 0, MAX_SEED), threads, start)
    saved_at = time.monotonic()
    saved_games = run.games

    def save_unfinished() -> None:
        nonlocal saved_at, saved_games
        if output is not None and run.games > saved_games:
            run.outcome(finished=False).save(output)
        saved_at = time.monotonic()
        saved_games = run.games

    with unwinding_on_termination():
        try:
            while run.games < most_games and run.seconds < most_seconds:
                done = max(run.games / most_games, run.seconds / most_seconds)
                if run.needs_a_point():
                    run.add_point()
                if progress is not None:
                    progress(done, run.curve[-1])
                run.step(int(min(GAMES_IN_A_STEP, most_games - run.games)), done)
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


class _Run:
    """One schedule of falling rates. Its `games` and `seconds` leave earlier runs out."""

    def __init__(self, game: Game, seed: int, threads: int, start: Trained | None) -> None:
        if not bot("expert").plays(game):
            raise InvalidOption("only Air Parade and Hanabi can be trained")
        self.game = game
        self.seed = seed
        self.threads = threads
        self.trainer = Trainer(game, threads)
        self.curve: list[Point] = []
        self.seconds = 0.0
        self.earlier_games = 0
        self.earlier_seconds = 0.0
        self._randomise()
        if start is not None:
            self._take_over(start)

    def _randomise(self) -> None:
        weights = self.trainer.weights
        uniform = fractions(Rng(self.seed), weights.size).reshape(weights.shape)
        noise = (2 * uniform - 1) * math.sqrt(3)  # its deviation is 1
        weights[:, :_HIDDEN_ROWS] = HIDDEN_DEVIATION * noise[:, :_HIDDEN_ROWS]
        weights[:, _HEAD_ROWS:] = ROW_DEVIATION * noise[:, _HEAD_ROWS:]
        self.was_trained = np.zeros(weights.shape[:2], np.bool_)

    def _take_over(self, start: Trained) -> None:
        self.curve = list(start.curve)
        self.trainer.games = self.earlier_games = start.games
        self.earlier_seconds = start.seconds
        taken = resized(start._weights, self.game.players)
        networks = taken.policy, taken.value
        for network, weights, trained in zip(
            networks, self.trainer.weights, self.was_trained, strict=True
        ):
            stored = np.concatenate([network.head, network.rows * np.float32(network.unit)])
            trained[:] = stored.any(axis=1)
            weights[trained] = stored[trained]
        if not start.is_for(self.game):
            self._score()
        elif run := start._unfinished:
            self.trainer.weights[:] = run.weights
            self.trainer.moments[:] = run.moments
            self.trainer.steps = run.steps
            self.seconds = run.seconds
            self.earlier_games -= run.games
            self.earlier_seconds -= run.seconds

    @property
    def games(self) -> int:
        return self.trainer.games - self.earlier_games

    def step(self, games: int, done: float) -> None:
        started = time.perf_counter()
        rate = 1 - (1 - LAST_RATE) * done
        bonus = FIRST_BONUS + (LAST_BONUS - FIRST_BONUS) * done
        self.trainer.step(self.seed, games, rate * POLICY_RATE, rate * VALUE_RATE, bonus)
        self.seconds += time.perf_counter() - started

    def needs_a_point(self) -> bool:
        return not self.curve or self.trainer.games >= self.curve[-1].games + GAMES_BETWEEN_POINTS

    def add_point(self) -> None:
        if not self.curve or self.curve[-1].games != self.trainer.games:
            self._score()

    def _score(self) -> None:
        fresh = game_seed(self.seed, MAX_SEED - self.trainer.games)
        games = min(GAMES_FOR_A_POINT, 100 + self.trainer.games // 10)
        found = simulate(self.game, Learned(self._rounded()), games, fresh, self.threads)
        seconds = self.earlier_seconds + self.seconds
        self.curve.append(Point(self.trainer.games, seconds, found.mean, found.stderr))

    def _rounded(self) -> Weights:
        """A row that no game has touched is left as zeros, which take no room in a file."""
        weights = self.trainer.weights
        trained = self.was_trained | self.trainer.moments[1].any(axis=2)
        rows = np.rint(weights[:, _HEAD_ROWS:] / UNIT).clip(-(2**15), 2**15 - 1).astype(np.int16)
        rows[~trained[:, _HEAD_ROWS:]] = 0
        policy, value = map(Rounded, weights[:, :_HEAD_ROWS].copy(), rows)
        return Weights(table_of(self.game), policy, value)

    def outcome(self, finished: bool) -> Trained:
        trainer = self.trainer
        unfinished = None
        if not finished:
            arrays = trainer.weights.copy(), trainer.moments.copy()
            unfinished = Unfinished(*arrays, trainer.steps, self.games, self.seconds)
        seconds = self.earlier_seconds + self.seconds
        return Trained(self._rounded(), self.curve, trainer.games, seconds, unfinished)
