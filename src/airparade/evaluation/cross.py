"""`cross_play`: every policy beside every other, on the same deals."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from airparade._core import Game
from airparade._objects.pickles import fields_of, versioned
from airparade.atomic import save_figure
from airparade.errors import InvalidOption, require, unknown, whole_number
from airparade.evaluation.job import Job
from airparade.evaluation.result import Result, _json_number
from airparade.evaluation.run import Run
from airparade.policy._lineup import Lineup
from airparade.policy.seats import label_of

if TYPE_CHECKING:
    from airparade.policy.seats import Policy

MAX_POLICIES = 64


class CrossPlay:
    """The outcome of `cross_play`. `means` and `stderrs` are [i, j], in the order of `names`.

    `table[one, other]` is a cell's Result, by names or indices. `table[one, other, seat]` has only
    the games in which `one` sat at that seat.
    """

    def __init__(self, names: Sequence[str], by_seat: list[list[list[Result]]]) -> None:
        self.names = list(names)
        self._by_seat = by_seat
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
        return seats[whole_number("seat", key[2], 0, len(seats) - 1)]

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
        return versioned({"names": self.names, "by_seat": self._by_seat})

    def __setstate__(self, stored: dict[str, Any]) -> None:
        CrossPlay.__init__(self, **fields_of(stored, "CrossPlay"))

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
    def merged(field: str) -> Any:
        parts = [getattr(result, field) for result in by_seat]
        together = np.empty(sum(map(len, parts)), parts[0].dtype)
        for seat, part in enumerate(parts):
            together[seat :: len(parts)] = part
        return together

    totals = np.sum([result.seat_means * result.games for result in by_seat], axis=0).round()
    seconds = sum(result.seconds for result in by_seat)
    return Result(
        by_seat[0].game, merged("scores"), merged("turns"), totals, seconds, merged("_endings")
    )


def cross_play(
    game: Game,
    policies: Mapping[str, Policy] | Sequence[Policy],
    games: int = 1000,
    seed: int = 0,
    threads: int = 1,
    *,
    progress: Callable[[int], object] | None = None,
    client: Any = None,
) -> CrossPlay:
    """Play one seat of each policy among seats of each other, given as {name: policy} or a list.

    Every cell has the deals of `simulate`, and in game i the single seat is i modulo the players.
    `progress` counts up to `games` for each cell.
    """
    run = Run.checked(game, games, seed, threads, client)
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
    done = 0

    def cell(one: int, other: int, seat: int) -> Result:
        nonlocal done
        seats = list(tables[one] if one == other else [singles[other]] * game.players)
        seats[seat] = seats[seat] if one == other else singles[one]
        job = Job(game, Lineup(game, seats), run.seed, None, seat, game.players)
        part = run._replace(games=len(range(seat, run.games, game.players)))
        result = part.play(job, progress and (lambda more: progress(done + more)))
        done += part.games
        return result

    indices = range(len(names))
    seats = range(min(game.players, run.games))
    return CrossPlay(
        names,
        [[[cell(one, other, seat) for seat in seats] for other in indices] for one in indices],
    )
