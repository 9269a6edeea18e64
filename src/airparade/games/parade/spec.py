"""Air Parade's presets and options, and its answers to what every game is asked."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from airparade.errors import InvalidOption, quoted
from airparade.games.parade import _rules, position_text, prose
from airparade.games.parade.deck import Deck, deck_of, variant_of
from airparade.games.parade.drawing import draw
from airparade.games.parade.notation import ParadeNotation
from airparade.games.parade.variant import SUIT_NAMES, Variant
from airparade.games.spec import MAX_TOKENS, Data, Defaults, Masks, Options, Spec

if TYPE_CHECKING:
    from airparade._core import Game, State, View
    from airparade.games.cards import Card
    from airparade.games.hands import Hands

HAND_SIZES = {2: 5, 3: 5, 4: 4, 5: 4, 6: 3}
_HANABI: Options = {
    "players": 2,
    "hand_size": None,
    "suits": 5,
    "ranks": 5,
    "letters": "RYGWBT",
    "hints": 8,
    "booms": 3,
    "empty_hints": False,
    "discard_at_max_hints": False,
    "suit_returns_hint": True,
    "keep_score_on_boom": False,
    "end_when_stuck": False,
    "random_first": False,
    "variant": "",
    "card_cycle": False,
    "deck_plays": False,
    "all_or_nothing": False,
}
_NONSTANDARD_OPTIONS = ("variant", "card_cycle", "deck_plays", "all_or_nothing")
_PRESETS: dict[str, Options] = {
    "air-parade": {
        **_HANABI,
        "players": 4,
        "letters": "BGRYKT",
        "empty_hints": True,
        "discard_at_max_hints": True,
        "suit_returns_hint": False,
        "keep_score_on_boom": True,
        "random_first": True,
    },
    "hanabi": _HANABI,
    "hanab-live": {**_HANABI, "letters": "RYGBPT", "end_when_stuck": True},
}
_RANGES = {
    "players": (2, 6),
    "hand_size": (1, 6),
    "suits": (1, 6),
    "ranks": (1, 5),
    "hints": (0, MAX_TOKENS),
    "booms": (1, MAX_TOKENS),
}
_HELP = {
    "players": "2 to 6.",
    "hand_size": "Cards in a hand.",
    "suits": "1 to 6.",
    "ranks": "1 to 5.",
    "letters": "The suits' letters, such as RYGWB.",
    "hints": "Hint tokens.",
    "booms": "Boom tokens.",
    "empty_hints": "A hint may match no card.",
    "discard_at_max_hints": "Discarding is legal with every hint token in hand.",
    "suit_returns_hint": "Finishing a suit gives a hint token back.",
    "keep_score_on_boom": "The last boom leaves the score as it is.",
    "end_when_stuck": "End once no pile's next card can be played.",
    "random_first": "A random seat starts.",
    "variant": "A name from `airparade variants`, or a file with your own variant's JSON.",
    "card_cycle": "Giving a hint makes one's oldest untouched card the newest.",
    "deck_plays": "The deck's last card may be played unseen.",
    "all_or_nothing": "There is no last round, and only a perfect game scores.",
}


class ParadeSpec(Spec):
    presets = _PRESETS
    ranges = _RANGES
    option_help = _HELP
    notation = ParadeNotation
    name = "Air Parade"
    family = "parade"
    defaults = Defaults(
        usual_bot="tips",
        partner_bot="companion",
        strong_bots=("learned", "hat", "companion"),
        belief_hands=400_000,
        rollouts_at_every_seat=3000,
        rollouts_at_one_seat=15_000,
        hands_at_one_seat=500_000,
        review_worlds=1000,
        served_rollouts=20_000,
        person_in_middle=False,
        shows_optimum=False,
    )
    first_is_free = True
    score_is_hidden = seats_score_apart = False
    newer_options = _NONSTANDARD_OPTIONS

    def options_of(self, preset: str, given: Mapping[str, Any]) -> Options:
        if isinstance(given.get("variant"), Variant):
            given = {**given, "variant": given["variant"].to_json()}
        options = super().options_of(preset, given)
        options["hand_size"] = options["hand_size"] or HAND_SIZES[options["players"]]
        if options["variant"]:
            fixed = _fixed_by(options["variant"].strip(), preset)
            for name in fixed.keys() & given.keys() - {"variant"}:
                differs = str(options[name]).upper() != str(fixed[name]).upper()
                if given[name] is not None and differs:
                    raise InvalidOption(
                        f"this variant has {name}={fixed[name]!r}, not {quoted(options[name])}"
                    )
            options = options | fixed
            given = {**given, **fixed}
            if options["variant"]:
                return options
        usual = self.usual_options(preset, options)
        suits = options["suits"]
        letters = usual["letters"] if given.get("letters") is None else options["letters"].upper()
        if len(letters) != suits or len(set(letters) & set(SUIT_NAMES)) != suits:
            raise InvalidOption(
                f"letters must be {suits} different ones of {''.join(SUIT_NAMES)}, "
                f"not {quoted(letters)}"
            )
        return options | {"letters": letters}

    def usual_options(self, preset: str, options: Mapping[str, Any]) -> Mapping[str, Any]:
        usual: Options = self.presets[preset] | {"hand_size": HAND_SIZES[options["players"]]}
        if options["variant"]:
            return usual | _fixed_by_deck(deck_of(options))
        return usual | {"letters": usual["letters"][: options["suits"]]}

    has_deck = True

    def format_version(self, game: Game) -> int:
        return 3 if "{" in game.options["variant"] else super().format_version(game)

    def build_rules(self, options: Options) -> bytes:
        return _rules.build(
            options, deck_of(options), any(options[it] for it in _NONSTANDARD_OPTIONS)
        )

    def title(self, game: Game) -> str:
        title = self.name if game.name == "air-parade" else "Hanabi"
        return ": ".join(filter(None, [title, game.notation.deck.title]))

    def longest_game(self, game: Game) -> int:
        return 3 * sum(game.copies) + int(game.options["hints"]) + game.players

    def read_position(self, notation: Any, rules: bytes, text: str, seed: Any) -> bytes:
        return _rules.set_up(rules, position_text.read(notation, text), seed)

    def undealt(self, state: State) -> tuple[Card, ...]:
        return state.deck

    drawable = undealt

    def hands(self, view: View, masks: Masks) -> Hands:
        from airparade.games.hands import all_hands

        if any(
            card and not mask >> card.identity & 1
            for seat, row in masks.items()
            for card, mask in zip(view.visible_hands[seat], row, strict=True)
        ):
            return all_hands(view, [0] * len(masks[view.seat]))
        return all_hands(view, masks[view.seat])

    def draw(self, table: State | View) -> Data:
        return draw(table)

    def rules_in_words(self, game: Game) -> Iterator[str]:
        return prose.rules(game)

    def table_in_words(self, view: View, deductions: bool) -> Iterator[str]:
        return prose.table(view, deductions)

    def facts(self, state: State) -> Data:
        return {"cards_played": sum(state.piles), "hints": state.hints, "booms": state.booms}

    def chances_to_play(self, view: View) -> list[float]:
        return [float(chance) for chance in view.chances(view.playable)]

    def is_site_game(self, game: Game) -> bool:
        return game.name == "hanab-live"


def _fixed_by(variant: str, preset: str) -> Options:
    """The options that a variant's name or JSON settles. Four of the names are plain games."""
    from airparade.games.parade.site_variants import PLAIN, proper_name

    name = variant_of(variant).to_json() if "{" in variant else proper_name(variant)
    if name in PLAIN:
        letters = {"letters": PLAIN[name]} if preset == "hanab-live" else {}
        return {"variant": "", "suits": len(PLAIN[name]), "ranks": 5, **letters}
    return {"variant": name, **_fixed_by_deck(deck_of({"variant": name}))}


def _fixed_by_deck(deck: Deck) -> Options:
    suits = len(deck.suit_names)
    fixed: Options = {
        "suits": suits,
        "ranks": len(deck.cards) // suits,
        "letters": "".join(deck.suit_names),
    }
    if deck.inverted:  # or its cards could not be played with every token in hand
        fixed["discard_at_max_hints"] = True
    return fixed
