"""The strategy by which one seat searches, under any blueprint.

A search reads its partners by their blueprint, so two that search at once misread each other. They
agree instead, from public facts, on who may leave the blueprint when (Lerer and others, 2020). The
*leader*, in the lowest seat, always may. The others may near the end of the deck, where few hands
are left and the search is exact. A move that may have come from a search is only weak evidence.
"""

from __future__ import annotations

import copy
import math
import sys
import time
from typing import TYPE_CHECKING, NamedTuple

from airparade.search.estimate import Estimate
from airparade.search.scoring import Evaluator, for_rollouts
from airparade.search.strategy import FEWEST_HANDS, USUAL_MARGIN, Settings, usual_first
from airparade.search.trusting import TrustingReader

if TYPE_CHECKING:
    from airparade._core import Lineup, Rng, View
    from airparade.belief.candidates import Candidates

ENDGAME_CARDS = 3
NEVER = sys.maxsize
FOLLOWER_MARGIN = 0.2  # points: its "exact" gain rests on a guess at the leader's search
MOST_EXACT = 30_000  # rollouts in an endgame, which are short
_HANDS_IN_A_SECOND = 2_000_000  # so that a belief leaves time for the rollouts
_ROUNDING = 1e-9  # points
_SLOW_ROLLOUTS = 2000  # these two are the defaults for a blueprint that is not compiled
_SLOW_HANDS = 40_000


class Roles(NamedTuple):
    """The seats that search throughout, and those that search in the endgame."""

    leaders: frozenset[int] = frozenset()
    followers: frozenset[int] = frozenset()

    def searching_from(self, view: View) -> tuple[int, ...]:
        endgame = _endgame_began(view) if self.followers and is_endgame(view) else NEVER
        first_turns = dict.fromkeys(self.followers, endgame) | dict.fromkeys(self.leaders, 0)
        return tuple(first_turns.get(seat, NEVER) for seat in range(view.game.players))


def is_endgame(view: View) -> bool:
    return view.game.spec.has_deck and view.deck_size <= ENDGAME_CARDS


def _endgame_began(view: View) -> int:
    """The first turn with so few cards in the deck."""
    history = view.history
    turn = view.turn
    if view.turns_left is not None:  # the last round draws nothing
        turn -= view.game.players - view.turns_left
    draws = ENDGAME_CARDS + 1 - view.deck_size
    while turn > 0 and (draws := draws - (history[turn - 1].card is not None)):
        turn -= 1
    return max(turn, 0)


class OneSeat:
    """Only one that `is_seated` keeps to its role where the endgame is too large to go through."""

    def __init__(self, blueprint: Lineup, settings: Settings, roles: Roles, is_seated: bool):
        self.settings = settings
        self._blueprint = blueprint
        self._margin = settings.margin_or(USUAL_MARGIN)
        self._roles = roles
        self._is_seated = is_seated
        rolling = for_rollouts(blueprint)
        self._evaluator = Evaluator(rolling, settings.depth, settings.value, settings.threads)
        rollouts = blueprint.game.spec.defaults.rollouts_at_one_seat
        hands = blueprint.game.spec.defaults.hands_at_one_seat
        if not blueprint.compiled:
            rollouts = min(rollouts, _SLOW_ROLLOUTS)
            hands = min(hands, _SLOW_HANDS)
        hands = int(min(hands, 1 + _HANDS_IN_A_SECOND * settings.time_limit))
        self._budget = settings.budget(rollouts)
        hands = max(settings.hands or hands, FEWEST_HANDS)
        self._reader = TrustingReader(blueprint, hands, settings.floor)

    def choose(self, view: View, rng: Rng) -> int:
        if self._only_exactly(view) and not is_endgame(view):
            return self._blueprint.choose(view, rng)
        return self.evaluate(view, rng, equal=False)[0].action

    def evaluate(self, view: View, rng: Rng, equal: bool) -> list[Estimate]:
        deadline = time.monotonic() + self.settings.time_limit
        handicaps = usual_first(view, self._blueprint.choose(view, rng), self._margin)
        found = self._reader.read(view, self._roles.searching_from(view))
        if is_endgame(view) and (exact := self._in_endgame(found, list(handicaps), rng, equal)):
            return exact
        race = self._evaluator.race(
            handicaps,
            lambda count: found.sample_states(count, rng),
            rng,
            self._budget,
            deadline - time.monotonic(),
            equal,
        )
        return race.estimates()

    def _only_exactly(self, view: View) -> bool:
        return self.settings.rollouts == 0 or view.seat in self._roles.followers

    def _in_endgame(
        self, found: Candidates, actions: list[int], rng: Rng, equal: bool
    ) -> list[Estimate]:
        """Nothing, if it is left to a race. At a seat, only the chosen move is sure to be there."""
        usual = actions[0]
        only_chooses = self._is_seated and not equal
        if only_chooses:
            estimates = self._exactly(found, [usual], copy.copy(rng))
            if estimates and estimates[0].score >= found.view.best_score - _ROUNDING:
                return estimates  # no move can do better
        estimates = self._exactly(found, actions, rng)
        if not estimates and only_chooses and self._only_exactly(found.view):
            return [Estimate(usual, math.nan, math.nan, 0)]
        return estimates

    def _exactly(self, found: Candidates, actions: list[int], rng: Rng) -> list[Estimate]:
        """Every move in every world that is left; nothing if there are too many."""
        orders = math.factorial(found.view.deck_size)
        most = MOST_EXACT if self._blueprint.compiled else _SLOW_ROLLOUTS
        if not found.exact or len(found.rows) * orders * len(actions) > most:
            return []
        scores = self._evaluator.scores(found.states(slice(None), 0).in_every_order(), actions, rng)
        means = (scores * (found.weights.repeat(orders) / orders)[:, None]).sum(axis=0).tolist()
        estimates = [Estimate(*it, 0.0, len(scores)) for it in zip(actions, means, strict=True)]
        usual = estimates[0]
        estimates.sort(key=lambda estimate: -estimate.score)
        guessed = bool(self._roles.leaders - {found.seat})
        margin = max(self._margin, FOLLOWER_MARGIN) if guessed else _ROUNDING
        if estimates[0].score - usual.score <= margin:
            estimates = [usual, *(it for it in estimates if it is not usual)]
        return estimates
