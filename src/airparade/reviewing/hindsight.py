"""Where a game lost points, judged with all cards known."""

from collections.abc import Iterator
from typing import NamedTuple

from airparade.games.history import Move
from airparade.records.record import Record
from airparade.solver import Solution, solve
from airparade.stopping import raise_if_stopped


class Slip(NamedTuple):
    """A move, counted from 1, after which the best possible score was lower."""

    turn: int
    move: Move
    before: int
    after: int
    proven: bool


def slips_in(record: Record, best: list[Solution]) -> list[Slip]:
    """`best` is from `best_by_turn`."""
    turns = zip(record.replay().history, best, best[1:], strict=False)
    return [
        Slip(turn, move, before.score, after.score, after.upper_bound < before.score)
        for turn, (move, before, after) in enumerate(turns, 1)
        if after.score < before.score
    ]


def best_by_turn(record: Record, seconds: float) -> list[Solution]:
    """The best finish, with all cards known, before each move and at the end."""
    return list(_from_the_end(record, seconds))[::-1]


def _from_the_end(record: Record, seconds: float) -> Iterator[Solution]:
    """From the last turn back, since whatever can be reached later could be reached earlier."""
    state = record.replay()
    later = solve(state, seconds)
    yield later
    for action in reversed(record.actions):
        raise_if_stopped()
        state.undo()
        found = solve(state, seconds)
        if found.score < later.score:
            proven = later.score == found.upper_bound
            found = Solution(later.score, (action, *later.actions), proven, found.upper_bound)
        yield (later := found)
