"""A simulation in parts: playing one, and putting them together in any order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game, Lineup, States, game_seed
from airparade.evaluation._luck import luck

NETWORK_GAMES = 1024  # side by side; a fixed number, since a network's rounding may depend on it
PYTHON_GAMES = 256


class Part(NamedTuple):
    first: int
    scores: NDArray[np.int32]
    turns: NDArray[np.int32]
    endings: NDArray[np.uint8]
    seat_totals: list[int]
    records: str = ""
    luck: NDArray[np.float64] | None = None


class Job(NamedTuple):
    """The games `offset`, `offset + stride` and so on of a seed. `labels` asks for records, and
    `judge` for each game's luck by its value network."""

    game: Game
    lineup: Lineup
    seed: int
    labels: Sequence[str] | None = None
    offset: int = 0
    stride: int = 1
    judge: Lineup | None = None

    def part_size(self, wished: int) -> int:
        if self.lineup.batched:
            return NETWORK_GAMES
        return wished if self._deals_as_it_goes else min(wished, PYTHON_GAMES)

    @property
    def _deals_as_it_goes(self) -> bool:
        """The fast path, which holds one game at a time and keeps no history."""
        return self.lineup.compiled and not self.lineup.batched and not self._needs_history

    @property
    def _needs_history(self) -> bool:
        return bool(self.labels or self.judge)

    def play(self, first: int, count: int, tally: Tally | None = None) -> Part:
        """The fast path writes straight into a `tally`, which saves a copy under the GIL."""
        index = self.offset + first * self.stride
        if self._deals_as_it_goes:
            out = (None,) * 3 if tally is None else tally.arrays_for(first, count)
            return Part(first, *self.lineup.play_deals(self.seed, index, self.stride, count, out))
        seeds = [game_seed(self.seed, index + later * self.stride) for later in range(count)]
        games = self.lineup.playouts(
            States.new(self.game, seeds), seeds[0], self.stride, keep_history=self._needs_history
        )
        games.play()
        ends = games.states()
        totals = [0] * self.game.players
        if self.game.spec.seats_score_apart:
            totals = ends.scores.sum(axis=0).tolist()
        records = self._records(ends, seeds) if self.labels else ""
        part = Part(first, ends.score, games.moves_made(), games.endings(), totals, records)
        if self.judge is None:
            return part
        return part._replace(luck=np.array(list(map(partial(luck, self.judge), ends, seeds))))

    def _records(self, ends: States, seeds: list[int]) -> str:
        from airparade.records import Record

        return "".join(
            Record(end, seed=seed, bots=self.labels).to_json() + "\n"
            for end, seed in zip(ends, seeds, strict=True)
        )


class Tally:
    """A job's games. The first `done` of them are complete, and only those count."""

    def __init__(self, job: Job, games: int) -> None:
        self.scores = np.empty(games, np.int32)
        self.turns = np.empty(games, np.int32)
        self.endings = np.empty(games, np.uint8)
        self.luck = None if job.judge is None else np.empty(games)
        self.seat_totals = np.zeros(job.game.players, np.int64)
        self.done = 0
        self.seconds = 0.0
        self.file: IO[str] | None = None  # for the records
        self.on_part: Callable[[int], object] | None = None  # is told the part's size
        self._early: dict[int, Part] = {}

    def arrays_for(self, first: int, count: int) -> tuple[NDArray[Any], ...]:
        return tuple(it[first : first + count] for it in (self.scores, self.turns, self.endings))

    def so_far(self) -> Part:
        luck = None if self.luck is None else self.luck[: self.done]
        scores, turns, endings = self.arrays_for(0, self.done)
        return Part(0, scores, turns, endings, self.seat_totals.tolist(), "", luck)

    def add(self, part: Part) -> None:
        count = len(part.scores)
        if part.scores.base is not self.scores:
            scores, turns, endings = self.arrays_for(part.first, count)
            scores[:] = part.scores
            turns[:] = part.turns
            endings[:] = part.endings
        if self.luck is not None:
            self.luck[part.first : part.first + count] = part.luck
        self._early[part.first] = part
        while self.done in self._early:
            part = self._early.pop(self.done)
            if self.file is not None:
                self.file.write(part.records)
            # In one statement, so that Ctrl-C cannot come between the two.
            self.seat_totals, self.done = (
                self.seat_totals + part.seat_totals,
                self.done + len(part.scores),
            )
        if self.on_part is not None:
            self.on_part(count)
