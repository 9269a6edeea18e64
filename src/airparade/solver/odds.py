"""`odds`: each move's chance of reaching a score."""

from __future__ import annotations

import math
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Lineup, Rng, State, View, check_turn
from airparade.belief.belief import check_seat_view
from airparade.errors import MAX_SEED, NotInGame, real_number, whole_number
from airparade.solver._solver import OpenHands
from airparade.solver.policy_odds import Guesses, odds_of_policy
from airparade.stopping import raise_if_stopped
from airparade.storage.pickles import reduced_tuple

if TYPE_CHECKING:
    from airparade.core.seats import Policies


class Odds(NamedTuple):
    """`chances` has each legal action's chance of `target` points or more, the best first.

    If they are not `exact`, then under a policy they are estimates with a `stderr` for each action.
    Without one they are ceilings, and `stderr` is NaN.
    """

    chances: dict[int, float]
    target: int
    exact: bool
    stderr: dict[int, float]

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


def odds(
    table: State | View,
    target: int | None = None,
    seconds: float = 10,
    *,
    policy: Policies | None = None,
    seed: int = 0,
) -> Odds:
    """Each move's chance of `target` points, by default the best score that is still possible.

    The team sees all hands, but not the order of the deck, and plays as well as it can. For the
    mover's View it is the mean over the hands that the mover may hold. That is a ceiling, since a
    real team does not see its cards. With `policy`, it is the chance if that policy has played so
    far and plays on. It stops after about `seconds`; `seed` serves the sampling under a policy.
    """
    if not isinstance(table, State | View):
        raise TypeError(f"odds needs a State or a View, not a {type(table).__name__}")
    game = table.game
    if not game.spec.has_deck:
        raise NotInGame(f"odds have no meaning in {game.spec.name}, where no card is drawn")
    seconds = real_number("seconds", seconds, 0, math.inf)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    wanted = table.best_score if target is None else target
    wanted = whole_number("target", wanted, 0, game.max_score)
    lineup = None if policy is None else Lineup(game, policy)
    if table.done:
        return Odds({}, wanted, True, {})
    if isinstance(table, View):
        check_seat_view(table, "odds")
        check_turn(table)
    actions = table.legal_actions()
    if lineup is None:
        by_action, exact = _with_open_hands(table, wanted, seconds)
        chances = by_action[actions]
        errors = np.full(len(actions), 0 if exact else math.nan)
    else:
        deadline = monotonic() + seconds
        guesses = Guesses.of(table, lineup, seed)
        chances, errors, exact = odds_of_policy(guesses, lineup, wanted, deadline, Rng(seed))
    order = np.argsort(-chances, kind="stable").tolist()
    return Odds(
        {actions[at]: min(float(chances[at]), 1.0) for at in order},
        wanted,
        exact,
        {actions[at]: float(errors[at]) for at in order},
    )


def _with_open_hands(
    table: State | View, target: int, seconds: float
) -> tuple[NDArray[np.float64], bool]:
    deadline = monotonic() + seconds
    solver = OpenHands(seconds)
    if isinstance(table, State):
        return solver.chances(table, target)
    guesses = Guesses.uniform(table)
    total = np.zeros(table.game.num_actions)
    for row, weight in enumerate(guesses.weights):
        raise_if_stopped()
        chances, exact = solver.chances(guesses.worlds([row], Rng(0))[0], target)
        total += weight * chances
        left = guesses.weights[row + 1 :]
        if not exact or (len(left) and monotonic() > deadline):
            return total + left.sum(), False  # the hands that are left count as wins
    return total, True
