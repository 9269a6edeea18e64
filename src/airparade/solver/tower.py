"""Tower's turn order around the search over trades: getting started, and making a trade."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING

from airparade.solver._solver import MAX_WIDTH, Beam

if TYPE_CHECKING:
    from airparade._core import State


def solve_tower(start: State, deadline: float, widest: int = MAX_WIDTH) -> tuple[State, int]:
    """The best finished game that was found, and an upper bound."""
    distinct = {(state.card_numbers, state.up, state.done): state for state in _openings(start)}
    best = max(map(_passed_out, distinct.values()), key=lambda state: state.score)
    bounds = {key: start.game.max_score for key, state in distinct.items() if not state.done}
    width = 1
    while True:
        for key in list(bounds):
            beam = Beam(distinct[key], width, best.score)
            beam.run(deadline)
            if beam.trades is not None:
                best = _traded(distinct[key], beam.trades)
            bounds[key] = min(bounds[key], max(beam.bound, beam.score))
        bounds = {key: bound for key, bound in bounds.items() if bound > best.score}
        if not bounds or width >= widest or perf_counter() >= deadline:
            return best, max([best.score, *bounds.values()])
        width *= 4


def _after(state: State, *actions: int | str) -> State:
    state = state.clone()
    state.apply_all(actions)
    return state


def _passed_out(state: State) -> State:
    state = state.clone()
    while not state.done:
        state.apply_all(["pass"])
    return state


def _openings(state: State, may_restart: bool = True) -> Iterator[State]:
    """Finished games, and states in which every trade is open: no offer, no bar, no pass yet."""
    if state.offer is not None:
        for answer in state.legal_actions():
            yield from _openings(_after(state, answer))
        return
    if state.done or not (state.passes or state.barred):
        yield state
        return
    turns = [state]
    actions = state.game.notation.actions
    while not (later := _after(turns[-1], "pass")).done:
        turns.append(later)
    moves = [(turn, action) for turn in turns for action in turn.legal_actions()]
    for turn, action in moves:
        if actions[action].kind == "hint":  # it lifts every bar, and moves no card
            yield _after(turn, action)
            return
    yield later
    offers = [_after(turn, action) for turn, action in moves if actions[action].kind == "offer"]
    for offer in offers:
        yield from (
            _after(offer, accept)
            for accept in offer.legal_actions()
            if actions[accept].kind == "accept"
        )
    if state.passes and may_restart:
        # Any move but a pass starts the run anew, and so lets the other seats act.
        may_reject = offers and state.game.action("reject") in offers[0].legal_actions()
        restarts = (
            [_after(offers[0], "reject")]
            if may_reject
            else [_after(turn, "down") for turn in turns]
        )
        for restart in restarts:
            yield from _openings(restart, may_restart=False)


def _traded(state: State, trades: list[tuple[int, int]]) -> State:
    state = state.clone()
    for left, right in trades:
        while state.player != left // 3:
            state.apply_all(["pass"])
        state.apply_all([f"offer right {left % 3}", f"accept {right % 3}"])
    return _passed_out(state)
