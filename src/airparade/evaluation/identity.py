"""Whether two runs had the same bots: by the options that they declare, and by how they play.

A user's code can depend on anything, so nothing is read from it. It plays some games instead.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import NativePolicy
from airparade.core.seats import label_of
from airparade.evaluation.job import Job, Part

FEWEST_GAMES = 4
MOST_GAMES = 256
SECONDS = 0.5  # after which no more than the fewest games are begun
ROUNDING_SHARE = 0.04  # of the games, which a network's rounding in another batch may change
STANDARD_ERRORS = 4  # by which the means of a bot that never repeats its games may differ
_CODE = "code"


class Conduct(NamedTuple):
    """The (score, turns) of some games, from number `first` on, and whether they would `repeat`."""

    games: tuple[tuple[int, int], ...]
    first: int
    repeat: bool = True
    is_batched: bool = False

    def differs_from(self, other: Conduct) -> bool:
        same = [one == two for one, two in zip(self.games, other.games, strict=False)]
        allowed = ROUNDING_SHARE * len(same) if self.is_batched else 0
        return same.count(False) > allowed


def options_of(policy: Any) -> Any:
    """What a policy, or a list of them, declares of itself, as JSON data."""
    if isinstance(policy, list | tuple):
        return [options_of(one) for one in policy]
    if policy is None or isinstance(policy, str | int | float):
        return policy
    found = {"name": label_of(policy)}
    if hasattr(policy, "declared_options"):
        found |= {name: options_of(it) for name, it in policy.declared_options().items()}
    is_built_in = type(policy).__module__.startswith("airparade.")
    if is_built_in and hasattr(policy, "declared_options") and type(policy) is not NativePolicy:
        return found
    return found | {_CODE: True}


def has_option(options: Any, name: str) -> bool:
    """Whether it is set for any policy in `options_of`'s result."""
    if isinstance(options, dict):
        return options.get(name) is not None or has_option(list(options.values()), name)
    return isinstance(options, list) and any(has_option(it, name) for it in options)


def has_own_code(options: Any) -> bool:
    return has_option(options, _CODE)


def difference(one: Any, other: Any, name: str = "options") -> str:
    """The first in two unequal results of `options_of`, as in "temperature 0.5 and 1.0"."""
    pairs: Sequence[tuple[str, Any, Any]] = []
    if isinstance(one, dict) and isinstance(other, dict):
        pairs = [(key, one.get(key), other.get(key)) for key in one | other]
    elif isinstance(one, list) and isinstance(other, list):
        pairs = [(name, *both) for both in zip(one, other, strict=False)]
    for key, first, second in pairs:
        if first != second:
            return difference(first, second, key)
    return f"{name} {one!r:.60} and {other!r:.60}"


def conduct_in(part: Part, job: Job) -> Conduct:
    """Of games that have been played."""
    games = zip(part.scores[:MOST_GAMES].tolist(), part.turns[:MOST_GAMES].tolist(), strict=True)
    return Conduct(tuple(games), job.offset, is_batched=job.lineup.batched)


def play_again(job: Job, most: int) -> Conduct:
    """Up to `most` of a job's first games, or fewer if they are slow."""
    job = job._replace(labels=None, judge=None)
    deadline = time.monotonic() + SECONDS
    most = min(most, MOST_GAMES)
    count = most if job.lineup.batched else min(most, FEWEST_GAMES)
    games: tuple[tuple[int, int], ...] = ()
    while count:
        games += conduct_in(job.play(len(games), count), job).games
        count = min(len(games), most - len(games)) if time.monotonic() < deadline else 0
    return Conduct(games, job.offset, is_batched=job.lineup.batched)


def is_repeatable(job: Job, conduct: Conduct) -> bool:
    """False for a bot that goes by the clock, or draws from a generator of its own."""
    if has_option(options_of(job.lineup.players), "seconds"):
        return False
    return not conduct.differs_from(play_again(job, len(conduct.games)))


def score_apart(one: NDArray[Any], other: NDArray[Any]) -> bool:
    """Whether two runs' means differ by more than luck explains."""
    squares = sum(len(scores) * scores.var() for scores in (one, other))
    # One point more, since a few games may all agree by chance.
    variance = 1 + squares / max(len(one) + len(other) - 2, 1)
    error = math.sqrt(variance / len(one) + variance / len(other))
    return bool(abs(np.mean(one) - np.mean(other)) > STANDARD_ERRORS * error)
