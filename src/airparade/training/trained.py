"""What training has made so far, and its file."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game
from airparade.bots.learned._brain import Learned
from airparade.bots.learned.weights import CONVENTIONS, NETWORKS, Floats, Weights, table_of
from airparade.errors import DamagedData, require
from airparade.storage.archive import (
    Arrays,
    Source,
    name_of,
    read_arrays,
    with_prefix,
    without_prefix,
)
from airparade.storage.atomic import atomic_write, save_figure
from airparade.storage.pickles import reduced, reduced_tuple


class Point(NamedTuple):
    """The bot's mean score on fresh deals, after so many games and seconds of training."""

    games: int
    seconds: float
    score: float
    stderr: float

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


class Unfinished(NamedTuple):
    """All that a run needs in order to go on as if it had not stopped."""

    weights: Sequence[Floats]  # by network
    moments: Sequence[Sequence[Floats]]  # the first and the second, by network
    steps: int
    games: int  # of this run, like the seconds
    seconds: float
    bases: Arrays | None = None

    def arrays(self) -> dict[str, Any]:
        found = {"steps": self.steps, "games": self.games, "seconds": self.seconds}
        for name, *parts in zip(NETWORKS, self.weights, *self.moments, strict=True):
            found |= with_prefix(name, {"state": np.stack(parts)})
        return found | with_prefix("bases", self.bases or {})


class Trained:
    """The outcome of `train`: its `bot`, and a `curve` of (games, seconds, score, stderr).

    `games` and `seconds` are those of all its training, earlier runs included.
    """

    def __init__(
        self,
        weights: Weights,
        curve: list[Point],
        games: int,
        seconds: float,
        unfinished: Unfinished | None = None,
    ) -> None:
        self.bot = Learned(weights)
        self.curve = list(curve)
        self.games = games
        self.seconds = seconds
        self._weights = weights
        self._unfinished = unfinished

    @property
    def finished(self) -> bool:
        """Whether its run went to the end."""
        return self._unfinished is None

    @property
    def conventions(self) -> str:
        """Those that it was given: "expert" or "none"."""
        return "expert" if self._weights.inputs == CONVENTIONS else "none"

    def is_for(self, game: Game) -> bool:
        """Whether it was last trained with that game's rules and number of players."""
        return self._weights.table == table_of(game)

    def continues(self, other: Trained) -> bool:
        """Whether it is that outcome, or was trained on from it."""
        if self.games == other.games:
            return self._weights.checksum() == other._weights.checksum()
        return self.games > other.games and self.curve[: len(other.curve)] == other.curve

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an .npz file for `learned`, or for `train` to start from."""
        with atomic_write(path, binary=True) as file:
            self._write(file)

    def _write(self, file: IO[bytes]) -> None:
        more: dict[str, Any] = {"games": self.games, "seconds": self.seconds}
        more["curve"] = np.array(self.curve, np.float64).reshape(-1, len(Point._fields))
        if self._unfinished is not None:
            more |= with_prefix("run", self._unfinished.arrays())
        self._weights.write(file, **more)

    def __reduce__(self) -> tuple[Any, ...]:
        file = io.BytesIO()
        self._write(file)
        return reduced("Trained", file.getvalue())

    @classmethod
    def __restore__(cls, data: bytes) -> Trained:
        return cls.load(io.BytesIO(data))

    @classmethod
    def load(cls, path: Source) -> Trained:
        """What `save` has written."""
        arrays = read_arrays(path)
        weights = Weights.from_arrays(arrays, path)
        try:
            curve = [Point(int(games), *rest) for games, *rest in arrays["curve"].tolist()]
            games = _count(arrays["games"])
            seconds = float(arrays["seconds"])
            unfinished = _unfinished(arrays) if "run_steps" in arrays else None
        except (KeyError, ValueError, TypeError, OverflowError) as error:
            raise DamagedData(f"{name_of(path)} is damaged: {error}") from None
        return cls(weights, curve, games, seconds, unfinished)

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Draw the curve as an SVG, PNG or PDF file. This needs the `chart` extra."""
        figure = require("matplotlib.figure", "chart").Figure((7, 4), layout="constrained")
        axes = figure.subplots()
        games, _, scores, errors = np.array(self.curve).reshape(-1, len(Point._fields)).T
        axes.plot(games, scores)
        axes.fill_between(games, scores - errors, scores + errors, alpha=0.3)
        axes.set(xlabel="games of training", ylabel="mean score on fresh deals")
        axes.grid(alpha=0.3)
        save_figure(figure, path, dpi=130)

    def __repr__(self) -> str:
        score = f", scoring {self.curve[-1].score:.2f}" if self.curve else ""
        return f"<Trained on {self.games:,} games{score}>"


def _count(stored: NDArray[Any]) -> int:
    if not 0 <= int(stored) < 2**62:
        raise ValueError("a count is out of range")
    return int(stored)


def _unfinished(stored: Arrays) -> Unfinished:
    arrays = without_prefix("run", stored)
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise ValueError("its optimiser has NaN or inf")
    weights: Sequence[Floats]
    if stored["version"] == 1:  # its two networks have one shape, and so share arrays
        weights = list(arrays["weights"])
        moments = list(arrays["moments"])
    else:
        weights, *moments = zip(*(arrays[f"{name}_state"] for name in NETWORKS), strict=True)
    counts = _count(arrays["steps"]), _count(arrays["games"]), float(arrays["seconds"])
    return Unfinished(weights, moments, *counts, without_prefix("bases", arrays))
