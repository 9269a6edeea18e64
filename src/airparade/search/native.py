"""The search that every seat can run at once, with compiled blueprints.

A seat reads its partners by their blueprint's chances, and prefers a move by both its chance and
its value. So it seldom makes a move that a partner would misread. That rule is from Ataraxos (the
`hanabi` repository of AtaraxosAI).
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from airparade._core import Lineup
from airparade.networks._dense import Network
from airparade.search._search import Race, Rollouts

if TYPE_CHECKING:
    from airparade._core import Rng, View
    from airparade.search.searcher import Settings

LIKELY_MOVES = 6
LEAST_CHANCE = math.exp(-22)  # of a move that is tried, as a share of the likeliest one's
NATS_IN_A_MARGIN = 6  # a move that is e**6 times less likely must gain the whole margin
FEWEST_HANDS = 48  # with fewer, a search is sure of the wrong cards
MOST_HANDS = 10_000  # unless more are asked for
HANDS_FOR_A_ROLLOUT = 0.4
SECONDS_FOR_A_ROLLOUT = 15e-6  # only to choose the hands and the depth for a budget of time
SHORT_PACING = {"first_round": 8, "drop_at": 2.2, "sure_at": 0, "caution": 3, "doubt": 0.1}
FULL_PACING = {"first_round": 8, "drop_at": 2.2, "sure_at": 0, "caution": 3, "doubt": 1}
FLAT_PACING = {"first_round": 8, "drop_at": 2.0, "sure_at": 1, "caution": 0, "doubt": 10}


class Reach(NamedTuple):
    """How far a rollout goes, where a value network can end it."""

    moves: int
    last_cards: int  # with so few in the deck, it plays to the end


_REACH_FROM_ROLLOUTS = {0: Reach(5, 4), 600: Reach(7, 6), 2000: Reach(11, 8)}


def reading_of(blueprint: Lineup) -> Lineup | None:
    """The blueprint in a form that gives every move a chance, if it has one."""
    if not blueprint.compiled:
        return None
    players: tuple[Any, ...] = blueprint.players
    graded = [player.with_chances() for player in players]
    return None if None in graded else Lineup(blueprint.game, graded)


def can_run(blueprint: Lineup, settings: Settings) -> bool:
    """Without chances it takes Tower alone, and no blueprint that remembers a code of moves."""
    if not blueprint.compiled or settings.rollouts == 0:
        return False
    if not (settings.value is None or isinstance(settings.value, Network)):
        return False
    has_no_code = not blueprint.game.spec.has_deck and blueprint.memory_size == 0
    return has_no_code or reading_of(blueprint) is not None


class NativeSearch:
    """It keeps a cache from move to move, which changes no result. It is for one thread."""

    def __init__(self, blueprint: Lineup, settings: Settings) -> None:
        self.blueprint = blueprint
        self.settings = settings
        self.reading = reading_of(blueprint)
        self.budget = settings.budget(blueprint.game.spec.defaults.rollouts_at_every_seat)
        expected = min(self.budget, settings.time_limit / SECONDS_FOR_A_ROLLOUT)
        self.reach = _REACH_FROM_ROLLOUTS[max(it for it in _REACH_FROM_ROLLOUTS if it <= expected)]
        hands = 0
        if self.reading is not None or settings.hands:
            usual = min(int(HANDS_FOR_A_ROLLOUT * expected), MOST_HANDS)
            hands = max(settings.hands or usual, FEWEST_HANDS)
        players: tuple[Any, ...] = blueprint.players
        quick = {player: player.for_rollouts() for player in set(players)}
        self.rollouts = Rollouts(
            Lineup(blueprint.game, [quick[player] for player in players]),
            self.reading or blueprint,
            settings.value if isinstance(settings.value, Network) else None,
            hands,
            settings.floor,
            settings.threads,
        )

    def choose(self, view: View, rng: Rng) -> int:
        handicaps = {it: gap for it, gap in self._handicaps(view, rng).items() if gap < math.inf}
        if len(handicaps) == 1:
            return next(iter(handicaps))
        return self._run(handicaps, view, rng, equal=False).chosen()

    def race(self, view: View, rng: Rng, equal: bool) -> Race:
        """Of every legal move."""
        return self._run(self._handicaps(view, rng), view, rng, equal)

    def _handicaps(self, view: View, rng: Rng) -> dict[int, float]:
        margin = self.settings.margin
        legal = view.legal_actions()
        if self.reading is None:
            usual = self.blueprint.choose(view, rng)
            return {usual: 0.0} | {action: margin for action in legal if action != usual}
        chances = self.reading.probabilities(view).tolist()
        legal.sort(key=lambda action: -chances[action])
        handicaps = dict.fromkeys(legal, math.inf)
        handicaps[legal[0]] = 0
        for action in legal[1:LIKELY_MOVES]:
            share = chances[action] / chances[legal[0]]
            if share > LEAST_CHANCE and margin < math.inf:
                handicaps[action] = -math.log(share) * margin / NATS_IN_A_MARGIN
        return handicaps

    def _depth(self, view: View) -> int | None:
        if self.settings.depth is not None or not self.rollouts.has_value:
            return self.settings.depth
        return None if view.deck_size <= self.reach.last_cards else self.reach.moves

    def _run(self, handicaps: dict[int, float], view: View, rng: Rng, equal: bool) -> Race:
        depth = self._depth(view)
        pacing = FULL_PACING if depth is None else SHORT_PACING
        if self.reading is None:
            pacing = FLAT_PACING
        race = Race(handicaps, pacing, self.budget, self.settings.time_limit, equal)
        self.rollouts.run(race, view, rng, depth)
        return race
