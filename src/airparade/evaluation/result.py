"""What a simulation found."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import ENDINGS, Game
from airparade.errors import InvalidOption
from airparade.evaluation.identity import Conduct, difference, score_apart
from airparade.storage.pickles import Packed, Pickled, packed, stored_as_named, unpacked

_ARRAYS = stored_as_named("scores", "turns", "histogram", "seat_means", "_endings", "luck")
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


def _float_mean_and_error(values: NDArray[np.float64]) -> tuple[float, float]:
    error = values.std(ddof=1) / math.sqrt(len(values)) if len(values) > 1 else math.nan
    return float(values.mean()), float(error)


def _json_number(value: float | None) -> float | None:
    return None if value is None or math.isnan(value) else value


class Origin(NamedTuple):
    """Which games a Result holds, and who played them."""

    seed: int
    bots: tuple[str, ...]
    ranges: tuple[range, ...]
    options: Any = None  # which a Result from release 3 lacks
    conduct: Conduct | None = None  # of bots that have a user's code


class Result(Pickled):
    """The outcome of `simulate`.

    `scores` and `turns` have an entry for each game. `stderr` is the standard error of `mean`
    (NaN for one game), `histogram[s]` counts the games that scored s, and `perfect` is the share
    with the top score. `seat_means` has each seat's mean points; in Air Parade all share one.

    After a run with `adjust`, `luck` has the points that each game owes to its cards, and
    `adjusted_mean` and `adjusted_stderr` are of the scores without them. Else they are None.
    """

    _VERSION = 4
    _STORED = stored_as_named(
        "game", "games", "seconds", "mean", "stderr", "perfect", "moves", "moves_per_second"
    ) | {"arrays": "_packed_arrays", "origin": "_plain_origin"}
    _UNSTORED = (*_ARRAYS.values(), "_origin")
    _origin: Origin | None = None
    luck: NDArray[np.float64] | None = None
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
            if game.spec.seats_score_apart
            else np.full(game.players, self.mean)
        )

    @staticmethod
    def merge(results: Iterable[Result]) -> Result:
        """One Result from runs of one game, policy and seed over other ranges of games."""
        runs = list(results)
        origins = _origins_to_merge(runs)
        numbers = np.concatenate(
            [np.arange(it.start, it.stop, it.step) for one in origins for it in one.ranges]
        )
        order = np.argsort(numbers, kind="stable")
        twice = numbers[order][1:][np.diff(numbers[order]) == 0]
        if len(twice):
            raise InvalidOption(f"game {twice[0]} is in two of these runs; give each a first_game")
        merged = joined(runs, order)
        merged._origin = origins[0]._replace(ranges=_as_ranges(numbers[order]))
        return merged

    @property
    def adjusted_mean(self) -> float | None:
        """The mean without the luck of the cards. It estimates what `mean` does, more closely."""
        return None if self.luck is None else _float_mean_and_error(self.scores - self.luck)[0]

    @property
    def adjusted_stderr(self) -> float | None:
        """The standard error of `adjusted_mean`."""
        return None if self.luck is None else _float_mean_and_error(self.scores - self.luck)[1]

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
        adjusted = {
            "adjusted_mean": self.adjusted_mean,
            "adjusted_stderr": _json_number(self.adjusted_stderr),
        }
        return {
            "game": self.game.name,
            "options": dict(self.game.options),
            "games": self.games,
            "mean": self.mean,
            "stderr": _json_number(self.stderr),
            **({} if self.luck is None else adjusted),
            "perfect": self.perfect,
            "boomed": self.boomed,
            "histogram": self.histogram.tolist(),
            "seat_means": self.seat_means.tolist(),
            "moves": self.moves,
            "seconds": self.seconds,
            "moves_per_second": self.moves_per_second,
        }

    @property
    def _plain_origin(self) -> tuple[Any, ...] | None:
        if self._origin is None:
            return None
        conduct = self._origin.conduct
        return *self._origin[:-1], conduct and tuple(conduct)

    @_plain_origin.setter
    def _plain_origin(self, stored: tuple[Any, ...] | None) -> None:
        if stored is not None:
            origin = Origin(*stored)
            self._origin = origin._replace(conduct=origin.conduct and Conduct(*origin.conduct))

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


def joined(results: list[Result], order: NDArray[np.intp]) -> Result:
    """The games of all, one after another, and then taken in this order."""

    def field(name: str) -> Any:
        parts = [getattr(result, name) for result in results]
        return None if any(part is None for part in parts) else np.concatenate(parts)[order]

    totals = np.sum([result.seat_means * result.games for result in results], axis=0).round()
    seconds = sum(result.seconds for result in results)
    game = results[0].game
    whole = Result(game, field("scores"), field("turns"), totals, seconds, field("_endings"))
    whole.luck = field("luck")
    return whole


def _origins_to_merge(results: list[Result]) -> list[Origin]:
    if not results or not all(isinstance(result, Result) for result in results):
        raise TypeError("merge takes a list of one Result or more")
    origins = [result._origin for result in results if result._origin is not None]
    if len(origins) < len(results):
        raise InvalidOption("a Result from an earlier release does not say which games it holds")
    facts: dict[str, list[object]] = {
        "games": [result.game for result in results],
        "seeds": [origin.seed for origin in origins],
        "bots": [origin.bots for origin in origins],
    }
    for what, values in facts.items():
        other = next((value for value in values if value != values[0]), None)
        if other is not None:
            raise InvalidOption(f"cannot merge runs of different {what}: {values[0]} and {other}")
    if len({result.luck is None for result in results}) > 1:
        raise InvalidOption("cannot merge runs with and without adjust, which would lose the luck")
    # One that does not repeat its games is best held against the others.
    first = min(range(len(origins)), key=lambda run: _repeats(origins[run]))
    for result, origin in zip(results, origins, strict=True):
        if cause := _how_bots_differ(results[first], origins[first], result, origin):
            raise InvalidOption(f"cannot merge runs of different bots: {cause}")
    return origins


def _repeats(origin: Origin) -> bool:
    """Whether its options and its conduct settle who played."""
    return origin.options is not None and (origin.conduct is None or origin.conduct.repeat)


def _how_bots_differ(one: Result, ours: Origin, other: Result, theirs: Origin) -> str | None:
    if None not in (ours.options, theirs.options) and ours.options != theirs.options:
        return f"they have {difference(ours.options, theirs.options)}"
    if not _repeats(ours):
        are_apart = score_apart(one.scores, other.scores)
        return f"they score {one.mean:.2f} and {other.mean:.2f}" if are_apart else None
    if not (ours.conduct and theirs.conduct) or ours.conduct.first != theirs.conduct.first:
        return None
    return (
        "they play the same deals otherwise" if ours.conduct.differs_from(theirs.conduct) else None
    )


def _as_ranges(numbers: NDArray[np.int64]) -> tuple[range, ...]:
    stretches = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return tuple(range(stretch[0], stretch[-1] + 1) for stretch in stretches)


class Comparison(Pickled):
    """The outcome of `compare`: the Results `policy` and `baseline`, and the mean `difference`
    between them on the same deals, with its standard error `stderr`.

    After a run with `resolve`, `verdict` is "better" or "not better"; else, or if the games ran
    out, it is None. With `adjust` there are `adjusted_difference` and `adjusted_stderr` too.
    """

    _STORED = stored_as_named(
        "policy",
        "baseline",
        "difference",
        "stderr",
        "verdict",
        "adjusted_difference",
        "adjusted_stderr",
    )
    verdict: str | None = None
    adjusted_difference: float | None = None
    adjusted_stderr: float | None = None

    def __init__(self, policy: Result, baseline: Result, verdict: str | None = None) -> None:
        self.policy = policy
        self.baseline = baseline
        self.verdict = verdict
        if policy.luck is not None and baseline.luck is not None:
            adjusted = (policy.scores - policy.luck) - (baseline.scores - baseline.luck)
            self.adjusted_difference, self.adjusted_stderr = _float_mean_and_error(adjusted)
        most = policy.game.max_score
        pairs = zip(_blocks(policy.scores), _blocks(baseline.scores), strict=True)
        gaps = _histogram((most + one - other for one, other in pairs), 2 * most + 1)
        self.difference, self.stderr = _mean_and_error(gaps, -most)

    def summary(self) -> dict[str, Any]:
        """The policy's summary, with the baseline's and the difference added."""
        more: dict[str, Any] = {} if self.verdict is None else {"verdict": self.verdict}
        if self.adjusted_difference is not None:
            more["adjusted_difference"] = self.adjusted_difference
            more["adjusted_difference_stderr"] = _json_number(self.adjusted_stderr)
        return {
            **self.policy.summary(),
            "baseline": self.baseline.summary(),
            "difference": self.difference,
            "difference_stderr": _json_number(self.stderr),
            **more,
        }

    def __repr__(self) -> str:
        return f"<Comparison: difference {self.difference:+.4f} ± {self.stderr:.4f}>"
