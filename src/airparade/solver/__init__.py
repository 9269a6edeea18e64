"""`solve`: the best score with all cards known."""

from __future__ import annotations

import math
from time import perf_counter
from typing import Any, NamedTuple

from airparade._core import Rng, State
from airparade.errors import real_number
from airparade.solver._solver import Solver
from airparade.solver.reasons import why_not_perfect
from airparade.solver.tower import solve_tower
from airparade.storage.pickles import reduced

_SEATS_FOR_A_WIDE_BEAM = 6
_WIDE_BEAM = 4096
_NARROW_BEAM = 64


class _Fields(NamedTuple):
    score: int
    actions: tuple[int, ...]
    proven: bool
    upper_bound: int


class Solution(_Fields):
    """`actions` finish the game with `score`. No way of playing scores above `upper_bound`.

    Where a bound shows that a perfect score cannot be reached, `reason` says why in a sentence.
    Else it is None. It is not one of the tuple's four items.
    """

    reason: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return *reduced("Solution", *self), vars(self)


def solve(state: State, seconds: float = 1.0) -> Solution:
    """The best finish that is found in about `seconds`, for a team that sees every card."""
    if not isinstance(state, State):
        raise TypeError(f"solve needs a State, with all cards known, not a {type(state).__name__}")
    deadline = perf_counter() + real_number("seconds", seconds, 0, math.inf)
    start = state.clone()
    if start.done:
        return Solution(start.score, (), True, start.score)
    return _SOLVERS[start.game.spec.family](start, deadline)


def best_known(state: State) -> tuple[State, bool]:
    """In Tower, the best end that a fixed effort finds, and whether it is proven."""
    width = _WIDE_BEAM if state.game.players <= _SEATS_FOR_A_WIDE_BEAM else _NARROW_BEAM
    end, bound = solve_tower(state, math.inf, width)
    return end, end.score == bound


def _solve_parade(start: State, deadline: float) -> Solution:
    end = start.play_out("random-safe", Rng(0))
    solver = Solver(start, deadline)
    score, actions, bound = solver.improve(end.score, end.actions[start.turn :])
    best = Solution(score, actions, score == bound, bound)
    if bound == start.game.max_score:
        return best
    if solver.head_start is not None or solver.lacks_room or solver.counts_rule_out_perfection():
        best.reason = why_not_perfect(start, solver.head_start, solver.lacks_room)
    return best


def _solve_tower(start: State, deadline: float) -> Solution:
    end, bound = solve_tower(start, deadline)
    return Solution(end.score, end.actions[start.turn :], end.score == bound, bound)


_SOLVERS = {"parade": _solve_parade, "tower": _solve_tower}
