"""Where a game lost points, judged with all cards known."""

from collections.abc import Iterator
from typing import NamedTuple

from airparade._threads import raise_if_stopped
from airparade.games.history import Move
from airparade.records.record import Record
from airparade.solver import Solution, solve


class Slip(NamedTuple):
    """A move, counted from 1, after which the best possible score was lower."""

    turn: int
    move: Move
    before: int
    after: int
    proven: bool


def review(record: Record, seconds: float = 1.0) -> tuple[Solution, list[Slip]]:
    """The best score from the start, and the slips. `seconds` is the limit for each position."""
    best = best_by_turn(record, seconds)
    turns = zip(record.replay().history, best, best[1:], strict=False)
    slips = [
        Slip(turn, move, before.score, after.score, after.upper_bound < before.score)
        for turn, (move, before, after) in enumerate(turns, 1)
        if after.score < before.score
    ]
    return best[0], slips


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
