"""The strategy by which every seat can search at once.

A seat reads its partners by their blueprint's chances, and prefers a move by both its chance and
its value. So it seldom makes a move that a partner would misread. That rule is from Ataraxos (the
`hanabi` repository of AtaraxosAI).
"""

from __future__ import annotations

import math
import time
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from airparade._core import Lineup
from airparade.belief.reader import Reader
from airparade.errors import NoHandFits
from airparade.networks._dense import Network
from airparade.search.scoring import Evaluator, Worlds, for_rollouts
from airparade.search.strategy import FEWEST_HANDS, USUAL_MARGIN, Settings, usual_first

if TYPE_CHECKING:
    from airparade._core import Rng, States, View
    from airparade.belief.candidates import Candidates
    from airparade.search._search import Race
    from airparade.search.estimate import Estimate

LIKELY_MOVES = 6
NATS_IN_A_MARGIN = 6  # a move that is e**6 times less likely must gain the whole margin
MOST_HANDS = 10_000  # unless more are asked for
SECONDS_FOR_A_ROLLOUT = 15e-6  # only to choose the Plan for a budget of time
GOLDEN_RATIO = (math.sqrt(5) - 1) / 2  # its multiples spread evenly over 0 to 1


class Plan(NamedTuple):
    """How a budget is spent."""

    moves: int  # of a rollout, where a value network can end it
    last_cards: int  # with so few in the deck, it plays to the end
    margin: float = USUAL_MARGIN
    most_nats: float = 22  # by which a move that is tried is less likely than the likeliest
    hands_for_a_rollout: float = 0.4


_PLANS_FROM_ROLLOUTS = {0: Plan(5, 4), 600: Plan(7, 6), 2000: Plan(11, 8)}
# Tuned for the score in a given time. The endgame gains little, and costs much.
_THRIFTY = Plan(5, 2, margin=0.09, most_nats=14, hands_for_a_rollout=0.3)
_PLANS_FOR_TWO = {
    0: _THRIFTY._replace(moves=3, last_cards=0),
    500: _THRIFTY,
    1000: _THRIFTY._replace(margin=0.06),
    2000: _PLANS_FROM_ROLLOUTS[2000],
}


def plan_for(blueprint: Lineup, rollouts: float) -> Plan:
    plans = _PLANS_FROM_ROLLOUTS
    if blueprint.game.players == 2 and blueprint.has_value:
        plans = _PLANS_FOR_TWO
    return plans[max(fewest for fewest in plans if fewest <= rollouts)]


def reading_of(blueprint: Lineup) -> Lineup | None:
    """A compiled blueprint in a form that gives every move a chance, if it has one."""
    players: tuple[Any, ...] = blueprint.players
    graded = [player.with_chances() for player in players]
    return None if None in graded else Lineup(blueprint.game, graded)


def suits_every_seat(blueprint: Lineup, settings: Settings) -> bool:
    """Without chances it takes Tower alone, and no blueprint that remembers a code of moves."""
    if not blueprint.compiled or settings.rollouts == 0:
        return False
    if not (settings.value is None or isinstance(settings.value, Network)):
        return False
    has_no_code = not blueprint.game.spec.has_deck and blueprint.memory_size == 0
    return has_no_code or reading_of(blueprint) is not None


class EverySeat:
    def __init__(self, blueprint: Lineup, settings: Settings) -> None:
        self.settings = settings
        self._blueprint = blueprint
        self._reading = reading_of(blueprint)
        self._budget = settings.budget(blueprint.game.spec.defaults.rollouts_at_every_seat)
        expected = min(self._budget, settings.time_limit / SECONDS_FOR_A_ROLLOUT)
        self._plan = plan_for(blueprint, expected)
        self._reader = None
        if self._reading is not None or settings.hands:
            usual = min(int(self._plan.hands_for_a_rollout * expected), MOST_HANDS)
            hands = max(settings.hands or usual, FEWEST_HANDS)
            read = self._reading or blueprint
            self._reader = Reader(read, hands, settings.floor, threads=settings.threads)
        self._rolling = for_rollouts(blueprint)

    def choose(self, view: View, rng: Rng) -> int:
        handicaps = {it: gap for it, gap in self._handicaps(view, rng).items() if gap < math.inf}
        if len(handicaps) == 1:
            return next(iter(handicaps))
        return self._race(handicaps, view, rng, equal=False).chosen()

    def evaluate(self, view: View, rng: Rng, equal: bool) -> list[Estimate]:
        return self._race(self._handicaps(view, rng), view, rng, equal).estimates()

    def _handicaps(self, view: View, rng: Rng) -> dict[int, float]:
        margin = self.settings.margin_or(self._plan.margin)
        if self._reading is None:
            return usual_first(view, self._blueprint.choose(view, rng), margin)
        chances = self._reading.probabilities(view).tolist()
        legal = sorted(view.legal_actions(), key=lambda action: -chances[action])
        handicaps = dict.fromkeys(legal, math.inf)
        handicaps[legal[0]] = 0
        for action in legal[1:LIKELY_MOVES]:
            share = chances[action] / chances[legal[0]]
            if share > math.exp(-self._plan.most_nats) and margin < math.inf:
                handicaps[action] = -math.log(share) * margin / NATS_IN_A_MARGIN
        return handicaps

    def _race(self, handicaps: dict[int, float], view: View, rng: Rng, equal: bool) -> Race:
        settings = self.settings
        deadline = time.monotonic() + settings.time_limit
        worlds = self._worlds(view, rng, equal)
        evaluator = Evaluator(self._rolling, self._depth(view), settings.value, settings.threads)
        seconds = deadline - time.monotonic()
        return evaluator.race(handicaps, worlds, rng, self._budget, seconds, equal)

    def _depth(self, view: View) -> int | None:
        if self.settings.depth is not None or not self._rolling.has_value:
            return self.settings.depth
        if view.game.spec.has_deck and view.deck_size <= self._plan.last_cards:
            return None
        return self._plan.moves

    def _worlds(self, view: View, rng: Rng, equal: bool) -> Worlds:
        """With `equal` they are independent, so that their errors are true."""
        # One seed draws the same hands at every turn, so the partners' answers stay cached.
        found = self._read(view, rng.next() if equal else 0)
        if found is None:
            return lambda count: view.sample_states(count, rng)
        if equal:
            return lambda count: found.sample_states(count, rng)
        return _spread_evenly(found, rng)

    def _read(self, view: View, seed: int) -> Candidates | None:
        try:
            return None if self._reader is None else self._reader.read(view, seed)
        except NoHandFits:  # the partners were misread, and only the view counts
            return None


def _spread_evenly(found: Candidates, rng: Rng) -> Worlds:
    last = rng.random()

    def worlds(count: int) -> States:
        nonlocal last
        shares = (last + GOLDEN_RATIO * np.arange(1, count + 1)) % 1
        last = shares[-1]
        return found.states(found.at(shares), rng.next())

    return worlds
