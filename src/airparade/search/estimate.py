"""What a search finds out about one move."""

from typing import Any, NamedTuple

from airparade.storage.pickles import reduced_tuple


class Estimate(NamedTuple):
    """A move's expected final score. `stderr` is the standard error of its gap to the blueprint's
    move; after `evaluate(..., equal=True)`, that of the score itself."""

    action: int
    score: float
    stderr: float
    rollouts: int

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)
