"""How many games to play, and where; and a run that can be stopped."""

from __future__ import annotations

import contextlib
import math
import os
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from airparade._core import MAX_THREADS, Game, Lineup
from airparade.bots.learned._brain import Learned
from airparade.core.seats import label_of
from airparade.errors import MAX_SEED, InvalidOption, flag, whole_number
from airparade.evaluation.checkpoint import Checkpoint
from airparade.evaluation.identity import (
    Conduct,
    conduct_in,
    has_own_code,
    is_repeatable,
    options_of,
    play_again,
)
from airparade.evaluation.job import NETWORK_GAMES, Job, Part, Tally
from airparade.evaluation.result import Origin, Result
from airparade.evaluation.sequential import SequentialTest
from airparade.evaluation.threads import run_on_threads
from airparade.storage.atomic import atomic_write
from airparade.termination import unwinding_on_termination

MAX_GAMES = 1_000_000_000
LAST_FIRST_GAME = 2**62
SHORTEST_ROUND = 40  # games; enough for every seat of the largest table
GAMES_FOR_MERGING = 32
ROUND_GROWTH = 0.2  # of the games so far
_Outcome = TypeVar("_Outcome")
Path = str | os.PathLike[str]


class Run(NamedTuple):
    games: int
    seed: int
    threads: int
    client: Any
    first_game: int = 0
    checkpoint: Path | None = None
    adjust: bool = False

    @classmethod
    def checked(
        cls,
        game: Game,
        games: int,
        seed: int,
        threads: int,
        client: Any,
        first_game: int = 0,
        checkpoint: Path | None = None,
        adjust: bool = False,
    ) -> Run:
        if not isinstance(game, Game):
            raise TypeError(f"game must come from airparade.load, not be a {type(game).__name__}")
        return cls(
            whole_number("games", games, 1, MAX_GAMES),
            whole_number("seed", seed, 0, MAX_SEED),
            whole_number("threads", threads, 1, MAX_THREADS),
            client,
            whole_number("first_game", first_game, 0, LAST_FIRST_GAME),
            checkpoint,
            flag("adjust", adjust),
        )

    def job(self, lineup: Lineup, labels: list[str] | None = None) -> Job:
        judge = _judge_for(lineup) if self.adjust else None
        return Job(lineup.game, lineup, self.seed, labels, self.first_game, judge=judge)

    def play(
        self,
        jobs: list[Job],
        outcome: Callable[[list[Result]], _Outcome],
        progress: Callable[[int], object] | None = None,
        record: Path | None = None,
        test: SequentialTest | None = None,
    ) -> _Outcome:
        """Play all the jobs in rounds, so that at any time they have met the same deals.

        `record` takes the first job's games, and `test` is of the first job against the second.
        """
        if record is not None and self.checkpoint is not None:
            raise InvalidOption("a checkpoint keeps no moves, so it cannot go with a record")
        playing = _Playing(self, jobs, progress)
        try:
            with contextlib.ExitStack() as stack:
                if self.checkpoint is not None:
                    stack.enter_context(unwinding_on_termination())
                    stack.callback(playing.save)
                if record is not None:
                    playing.tallies[0].file = stack.enter_context(atomic_write(record))
                for games in self._rounds(jobs, test is not None):
                    is_level = playing.play_round(games)
                    if is_level and test is not None and test.is_decided(playing.gaps()):
                        break
        except KeyboardInterrupt as interrupt:
            results = playing.results()
            vars(interrupt)["partial"] = outcome(results) if results else None
            raise
        return outcome(playing.results())

    def _rounds(self, jobs: list[Job], is_tested: bool) -> Iterator[int]:
        """The games by the end of each. A test's do not depend on how the work is spread."""
        games = 0
        step = SHORTEST_ROUND if is_tested else SHORTEST_ROUND * self.threads
        if any(job.lineup.batched for job in jobs):
            step = NETWORK_GAMES * jobs[0].stride * (1 if is_tested else self.threads)
        if len(jobs) == 1 or (self.client is not None and not is_tested):
            step = self.games
        while games < self.games:
            games = min(games + step * max(1, math.floor(ROUND_GROWTH * games / step)), self.games)
            yield games

    def numbers_of(self, job: Job, games: int) -> range:
        """Those of a job's games that are among the run's first."""
        return range(job.offset, self.first_game + games, job.stride)


def _judge_for(lineup: Lineup) -> Lineup:
    """`learned`, with the weights of one that plays or is searched over; else the shipped ones."""
    for player in lineup.players:
        judge = getattr(player, "blueprint", player)
        if isinstance(judge, Learned):
            return Lineup(lineup.game, judge)
    return Lineup(lineup.game, "learned")


class _Playing:
    """A run under way."""

    def __init__(self, run: Run, jobs: list[Job], progress: Callable[[int], object] | None) -> None:
        self.run = run
        self.jobs = jobs
        self.progress = progress
        self.tallies = [Tally(job, len(run.numbers_of(job, run.games))) for job in jobs]
        self.checkpoint = None
        if run.checkpoint is not None:
            self.checkpoint = Checkpoint(run.checkpoint, jobs, self.tallies)
        self.conducts = [_conduct_before(job) for job in jobs]
        self.played = sum(tally.done for tally in self.tallies)
        self.last_round: list[Part] = []

    def play_round(self, games: int) -> bool:
        """False if the checkpoint had taken a job past this round."""
        is_level = True
        for job, tally in zip(self.jobs, self.tallies, strict=True):
            until = len(self.run.numbers_of(job, games))
            if tally.done < until:
                self._play(job, tally, until)
            is_level &= tally.done == until
        if is_level:
            self.last_round = [tally.so_far() for tally in self.tallies]
        return is_level

    def _play(self, job: Job, tally: Tally, until: int) -> None:
        started = time.perf_counter() - tally.seconds

        def on_part(games: int) -> None:
            tally.seconds = time.perf_counter() - started
            self.played += games
            if self.checkpoint is not None:
                self.checkpoint.save_if_due()
            if self.progress is not None:
                self.progress(self.played)

        tally.on_part = on_part
        if self.run.client is None:
            run_on_threads(job, tally, until, self.run.threads)
        else:
            from airparade.evaluation.cluster import run_on_cluster

            run_on_cluster(job, tally, until, self.run.client)

    def gaps(self) -> Any:
        """The first job's scores less the second's, without their luck if that is known."""
        one, other = self.last_round
        gaps = (one.scores - other.scores).astype(np.float64)
        if one.luck is not None and other.luck is not None:
            gaps -= one.luck - other.luck
        return gaps

    def save(self) -> None:
        if self.checkpoint is not None and self.played:
            self.checkpoint.save()

    def results(self) -> list[Result]:
        """On the deals that every job has met; none if there are none yet."""
        parts = [self.tallies[0].so_far()] if len(self.jobs) == 1 else self.last_round
        if not parts or not len(parts[0].scores):
            return []
        return list(map(_result, self.jobs, self.tallies, parts, self.conducts))


def _result(job: Job, tally: Tally, part: Part, conduct: Conduct | None) -> Result:
    options = options_of(job.lineup.players)
    if job.offset < job.stride and has_own_code(options):
        conduct = conduct_in(part, job)
    totals = np.array(part.seat_totals)
    seconds = max(tally.seconds * len(part.scores) / tally.done, 1e-9)
    result = Result(job.game, part.scores, part.turns, totals, seconds, part.endings)
    result.luck = part.luck
    numbers = range(job.offset, job.offset + job.stride * result.games, job.stride)
    labels = tuple(map(label_of, job.lineup.players))
    result._origin = Origin(job.seed, labels, (numbers,), options, conduct)
    return result


def _conduct_before(job: Job) -> Conduct | None:
    """A later range of games is there to be merged, so a user's code also plays the first few."""
    if job.offset < job.stride or not has_own_code(options_of(job.lineup.players)):
        return None
    from_the_start = job._replace(offset=job.offset % job.stride)
    conduct = play_again(from_the_start, GAMES_FOR_MERGING)
    return conduct._replace(repeat=is_repeatable(from_the_start, conduct))
