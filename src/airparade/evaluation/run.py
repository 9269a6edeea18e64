"""How many games to play, and where."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from airparade._core import Game
from airparade._threads import MAX_THREADS
from airparade.errors import MAX_SEED, whole_number
from airparade.evaluation.job import Job, Tally
from airparade.evaluation.result import Result
from airparade.evaluation.threads import run_on_threads

MAX_GAMES = 1_000_000_000


class Run(NamedTuple):
    games: int
    seed: int
    threads: int
    client: Any

    @classmethod
    def checked(cls, game: Game, games: int, seed: int, threads: int, client: Any) -> Run:
        if not isinstance(game, Game):
            raise TypeError(f"game must come from airparade.load, not be a {type(game).__name__}")
        return cls(
            whole_number("games", games, 1, MAX_GAMES),
            whole_number("seed", seed, 0, MAX_SEED),
            whole_number("threads", threads, 1, MAX_THREADS),
            client,
        )

    def play(
        self,
        job: Job,
        progress: Callable[[int], object] | None = None,
        record: str | os.PathLike[str] | None = None,
    ) -> Result:
        with contextlib.ExitStack() as stack:
            file = None
            if record is not None:
                from airparade.atomic import atomic_write

                file = stack.enter_context(atomic_write(record))
            tally = Tally(self.games, job.game.players, file, progress)
            started = time.perf_counter()
            if self.client is None:
                run_on_threads(job, tally, self.threads)
            else:
                from airparade.evaluation.cluster import run_on_cluster

                run_on_cluster(job, tally, self.client)
            seconds = time.perf_counter() - started
        return Result(
            job.game, tally.scores, tally.turns, tally.seat_totals, seconds, tally.endings
        )
