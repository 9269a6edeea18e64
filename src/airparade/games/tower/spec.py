"""Tower's options, and its answers to what every game is asked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from airparade.games.spec import (
    MAX_TOKENS,
    Data,
    Defaults,
    Masks,
    Options,
    Played,
    Spec,
)
from airparade.games.tower import _rules, prose
from airparade.games.tower.drawing import draw
from airparade.games.tower.notation import TowerNotation

if TYPE_CHECKING:
    from airparade._core import Game, State, View
    from airparade.games.cards import Card
    from airparade.games.hands import Hands
    from airparade.games.tower.deals import Deals

_PRESETS: dict[str, Options] = {
    "tower": {"players": 4, "ring": False, "hints": 1, "pocket": True, "rejections": None}
}
_RANGES = {"players": (3, 20), "hints": (0, MAX_TOKENS), "rejections": (0, MAX_TOKENS)}
_HELP = {
    "players": "Tower: 3 to 20.",
    "hints": "In Tower, the hints of each player.",
    "ring": "The two ends are neighbours.",
    "rejections": "After so many in a deal, every offer must be accepted.",
    "pocket": "Three cards stay unseen.",
}


class TowerSpec(Spec):
    presets = _PRESETS
    ranges = _RANGES
    option_help = _HELP
    notation = TowerNotation
    name = "Tower"
    family = "tower"
    defaults = Defaults(
        usual_bot="trader",
        partner_bot="trader",
        strong_bots=("learned", "trader"),
        belief_hands=20_000,
        rollouts_at_every_seat=1500,
        rollouts_at_one_seat=400,
        hands_at_one_seat=400,
        review_worlds=100,
        served_rollouts=500,
        person_in_middle=True,
        shows_optimum=True,
    )
    first_is_free = False
    newer_options = ("rejections",)
    score_is_hidden = seats_score_apart = True

    def build_rules(self, options: Options) -> bytes:
        return _rules.build(options)

    def title(self, game: Game) -> str:
        return "Tower of Hanabi"

    def longest_game(self, game: Game) -> int:
        players = game.players
        hints = int(game.options["hints"])
        # Between two trades or hints, each offer can be made once, after a run of passes.
        events = 3 * players * (players - 1) // 2 + players * hints + players + 1
        return events * (6 * players + 1) * (players + 2)

    def read_position(self, notation: Any, rules: bytes, text: str, seed: Any) -> Played:
        return Played(*notation.read_position(text))

    def undealt(self, state: State) -> tuple[Card, ...]:
        return state.pocket

    def drawable(self, state: State) -> tuple[Card, ...]:
        return ()

    def hands(self, view: View, masks: Masks) -> Hands:
        return self.exact_counts(view, masks).hands()

    def exact_counts(self, view: View, masks: Masks) -> Deals:
        from airparade.games.tower.deals import Deals

        return Deals(view, masks)

    def draw(self, table: State | View) -> Data:
        return draw(table)

    def rules_in_words(self, game: Game) -> Iterator[str]:
        return prose.rules(game)

    def table_in_words(self, view: View, deductions: bool) -> Iterator[str]:
        return prose.table(view, deductions)

    def facts(self, state: State) -> Data:
        unused = {"cards_played": None, "booms": None}
        return {**unused, "hints": state.hints_left, "scores": state.scores}
