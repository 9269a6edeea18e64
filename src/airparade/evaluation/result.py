"""What a simulation found."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game
from airparade._objects.base import ENDINGS
from airparade._objects.pickles import Packed, Pickled, packed, stored_as_named, unpacked

_ARRAYS = stored_as_named("scores", "turns", "histogram", "seat_means") | {"_endings": "_endings"}
_BLOCK = 65_536  # statistics go block by block, so that they need no array as long as the run


def _blocks(values: NDArray[Any]) -> Iterator[NDArray[Any]]:
    return (values[start : start + _BLOCK] for start in range(0, len(values), _BLOCK))


def _histogram(blocks: Iterable[NDArray[np.int32]], size: int) -> NDArray[np.int64]:
    counts = np.zeros(size, np.int64)
    for block in blocks:
        counts += np.bincount(block, minlength=size)
    return counts


def _mean_and_error(histogram: NDArray[np.int64], lowest: int = 0) -> tuple[float, float]:
    counts = list(enumerate(histogram.tolist(), lowest))
    count, total, squares = (sum(n * value**power for value, n in counts) for power in range(3))
    if count < 2:
        return total / count, math.nan
    return total / count, math.sqrt((count * squares - total**2) / (count**2 * (count - 1)))


def _json_number(value: float) -> float | None:
    return None if math.isnan(value) else value


class Result(Pickled):
    """The outcome of `simulate`.

    `scores` and `turns` have an entry for each game. `stderr` is the standard error of `mean`
    (NaN for one game), `histogram[s]` counts the games that scored s, and `perfect` is the share
    with the top score. `seat_means` has each seat's mean points; in Air Parade all share one.
    """

    _VERSION = 2
    _STORED = stored_as_named(
        "game", "games", "seconds", "mean", "stderr", "perfect", "moves", "moves_per_second"
    ) | {"arrays": "_packed_arrays"}
    _UNSTORED = tuple(_ARRAYS.values())
    _endings: NDArray[np.uint8] | None = None  # release 1 did not keep them

    def __init__(
        self,
        game: Game,
        scores: NDArray[np.int32],
        turns: NDArray[np.int32],
        seat_totals: NDArray[np.int64],
        seconds: float,
        endings: NDArray[np.uint8] | None = None,
    ) -> None:
        self._endings = endings
        self.game = game
        self.scores = scores
        self.turns = turns
        self.seconds = seconds
        self.games = len(scores)
        self.histogram = _histogram(_blocks(scores), game.max_score + 1)
        self.mean, self.stderr = _mean_and_error(self.histogram)
        self.perfect = int(self.histogram[-1]) / self.games
        self.moves = int(turns.sum(dtype=np.int64))
        self.moves_per_second = self.moves / seconds
        self.seat_means: NDArray[np.float64] = (
            seat_totals / self.games
            if game._spec.seats_score_apart
            else np.full(game.players, self.mean)
        )

    @property
    def endings(self) -> NDArray[np.object_] | None:
        """For each game, why it ended, as in `State.end`. None in a pickle from release 1."""
        return None if self._endings is None else np.array(ENDINGS, object)[self._endings]

    @property
    def boomed(self) -> float | None:
        """The share of games that ran out of booms."""
        if self._endings is None:
            return None
        code = ENDINGS.index("out of booms")
        return sum(int((block == code).sum()) for block in _blocks(self._endings)) / self.games

    def summary(self) -> dict[str, Any]:
        """Everything but the long arrays, ready for `json.dumps`."""
        return {
            "game": self.game.name,
            "options": dict(self.game.options),
            "games": self.games,
            "mean": self.mean,
            "stderr": _json_number(self.stderr),
            "perfect": self.perfect,
            "boomed": self.boomed,
            "histogram": self.histogram.tolist(),
            "seat_means": self.seat_means.tolist(),
            "moves": self.moves,
            "seconds": self.seconds,
            "moves_per_second": self.moves_per_second,
        }

    @property
    def _packed_arrays(self) -> dict[str, Packed]:
        arrays = {name: getattr(self, attribute) for name, attribute in _ARRAYS.items()}
        return {name: packed(array) for name, array in arrays.items() if array is not None}

    @_packed_arrays.setter
    def _packed_arrays(self, stored: dict[str, Packed]) -> None:
        for name, array in stored.items():
            setattr(self, _ARRAYS.get(name, name), unpacked(array))

    def __repr__(self) -> str:
        return f"<Result of {self.games:,} games: mean {self.mean:.4f} ± {self.stderr:.4f}>"


class Comparison(Pickled):
    """The outcome of `compare`: the Results `policy` and `baseline`, and the mean `difference`
    between them on the same deals, with its standard error `stderr`."""

    _STORED = stored_as_named("policy", "baseline", "difference", "stderr")

    def __init__(self, policy: Result, baseline: Result) -> None:
        self.policy = policy
        self.baseline = baseline
        most = policy.game.max_score
        pairs = zip(_blocks(policy.scores), _blocks(baseline.scores), strict=True)
        gaps = _histogram((most + one - other for one, other in pairs), 2 * most + 1)
        self.difference, self.stderr = _mean_and_error(gaps, -most)

    def summary(self) -> dict[str, Any]:
        """The policy's summary, with the baseline's and the difference added."""
        return {
            **self.policy.summary(),
            "baseline": self.baseline.summary(),
            "difference": self.difference,
            "difference_stderr": _json_number(self.stderr),
        }

    def __repr__(self) -> str:
        return f"<Comparison: difference {self.difference:+.4f} ± {self.stderr:.4f}>"
