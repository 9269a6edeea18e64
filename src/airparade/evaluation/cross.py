"""`cross_play`: every policy beside every other, on the same deals."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from airparade._core import Game, Lineup
from airparade.core.seats import label_of
from airparade.errors import InvalidOption, require, unknown, whole_number
from airparade.evaluation.job import Job
from airparade.evaluation.result import Result, _json_number, joined
from airparade.evaluation.run import Run
from airparade.storage.atomic import save_figure
from airparade.storage.pickles import Pickled, fields_of, versioned

if TYPE_CHECKING:
    from airparade.core.seats import Policy

MAX_POLICIES = 64


class CrossPlay(Pickled):
    """The outcome of `cross_play`. `means` and `stderrs` are [i, j], in the order of `names`.

    `table[one, other]` is a cell's Result, by names or indices. `table[one, other, seat]` has only
    the games in which `one` sat at that seat.
    """

    def __init__(
        self, names: Sequence[str], by_seat: list[list[list[Result]]], first_seat: int = 0
    ) -> None:
        self.names = list(names)
        self._by_seat = by_seat  # from the seat of the first game on
        self._first_seat = first_seat
        self._cells = [[_interleaved(cell) for cell in row] for row in by_seat]
        self.means = np.array([[cell.mean for cell in row] for row in self._cells])
        self.stderrs = np.array([[cell.stderr for cell in row] for row in self._cells])

    def _index(self, name: str | int) -> int:
        if not isinstance(name, str):
            return whole_number("a policy's index", name, 0, len(self.names) - 1)
        if name not in self.names:
            raise InvalidOption(unknown("policy", name, self.names))
        return self.names.index(name)

    def __getitem__(self, key: tuple[Any, ...]) -> Result:
        if not isinstance(key, tuple) or len(key) not in (2, 3):
            raise TypeError("write table[one, other] or table[one, other, seat]")
        row, column = map(self._index, key[:2])
        if len(key) == 2:
            return self._cells[row][column]
        seats = self._by_seat[row][column]
        players = seats[0].game.players
        at = (whole_number("seat", key[2], 0, players - 1) - self._first_seat) % players
        if at >= len(seats):
            raise InvalidOption(f"too few games were played to reach seat {key[2]}")
        return seats[at]

    def summary(self) -> dict[str, Any]:
        """The names, means and standard errors, ready for `json.dumps`."""
        stderrs = [[_json_number(error) for error in row] for row in self.stderrs.tolist()]
        return {"names": self.names, "means": self.means.tolist(), "stderrs": stderrs}

    def heat_map(self, path: str | os.PathLike[str]) -> None:
        """Draw the means as an SVG, PNG or PDF file. This needs the `chart` extra."""
        count = len(self.names)
        size = (3 + 0.8 * count, 2 + 0.7 * count)
        figure = require("matplotlib.figure", "chart").Figure(size, layout="constrained")
        axes = figure.subplots()
        image = axes.imshow(self.means, cmap="viridis", vmin=0)
        for (row, column), mean in np.ndenumerate(self.means):
            colour = "black" if image.norm(mean) > 0.6 else "white"
            axes.text(column, row, f"{mean:.2f}", ha="center", va="center", color=colour)
        axes.set_xticks(range(count), self.names, rotation=30, ha="right", parse_math=False)
        axes.set_yticks(range(count), self.names, parse_math=False)
        axes.set(xlabel="the other seats", ylabel="one seat")
        figure.colorbar(image, label="mean score")
        save_figure(figure, path, dpi=130)

    def __getstate__(self) -> dict[str, Any]:
        fields = {"names": self.names, "by_seat": self._by_seat, "first_seat": self._first_seat}
        return versioned(fields, 2)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        CrossPlay.__init__(self, **fields_of(stored, "CrossPlay", 2))

    def __str__(self) -> str:
        rows = [["", *self.names]] + [
            [name, *(f"{cell.mean:.2f} ± {cell.stderr:.2f}" for cell in cells)]
            for name, cells in zip(self.names, self._cells, strict=True)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
            for row in rows
        )

    def __repr__(self) -> str:
        return f"<CrossPlay of {', '.join(self.names)}>"


def _interleaved(by_seat: list[Result]) -> Result:
    rounds = np.concatenate([np.arange(result.games) for result in by_seat])
    return joined(by_seat, np.argsort(rounds, kind="stable"))


def cross_play(
    game: Game,
    policies: Mapping[str, Policy] | Sequence[Policy],
    games: int = 1000,
    seed: int = 0,
    threads: int = 1,
    *,
    progress: Callable[[int], object] | None = None,
    client: Any = None,
    first_game: int = 0,
    checkpoint: str | os.PathLike[str] | None = None,
) -> CrossPlay:
    """Play one seat of each policy among seats of each other, given as {name: policy} or a list.

    Every cell has the deals of `simulate`, and in game i the single seat is i modulo the players.
    `progress` counts up to `games` for each cell. The other keywords are those of `simulate`.
    """
    run = Run.checked(game, games, seed, threads, client, first_game, checkpoint)
    if isinstance(policies, str) or not isinstance(policies, Mapping | Sequence):
        raise TypeError(f"policies must be a dict or a list, not {type(policies).__name__}")
    whole_number("the number of policies", len(policies), 1, MAX_POLICIES)
    if isinstance(policies, Mapping):
        names = [str(name) for name in policies]
        players = list(policies.values())
    else:
        players = list(policies)
        names = [one if isinstance(one, str) else label_of(one) for one in players]
    if len(set(names)) < len(names):
        raise InvalidOption("two policies have one name; give them as {name: policy}")
    tables = [Lineup(game, player).players for player in players]
    singles = [Lineup(game, [player] * game.players).players[0] for player in players]

    def job(one: int, other: int, seat: int) -> Job:
        seats = list(tables[one] if one == other else [singles[other]] * game.players)
        seats[seat] = seats[seat] if one == other else singles[one]
        offset = run.first_game + (seat - run.first_game) % game.players
        return Job(game, Lineup(game, seats), run.seed, None, offset, game.players)

    indices = range(len(names))
    seats = [(run.first_game + at) % game.players for at in range(min(game.players, run.games))]

    def table(results: list[Result]) -> CrossPlay:
        each = iter(results)
        cells = [[[next(each) for _ in seats] for _ in indices] for _ in indices]
        return CrossPlay(names, cells, seats[0])

    jobs = [job(one, other, seat) for one in indices for other in indices for seat in seats]
    return run.play(jobs, table, progress)
