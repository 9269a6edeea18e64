"""Reads the JSON that hanab.live exports. It names cards by their place in the deck."""

import functools
from typing import Any

from airparade._core import Game, State, load
from airparade.errors import (
    DamagedData,
    IllegalAction,
    InvalidOption,
    InvalidPosition,
    UnknownVariantNumber,
    quoted,
)
from airparade.games.parade.site_variants import proper_name
from airparade.games.parade.spec import HAND_SIZES
from airparade.records._reading import PlayedFromDeck, field, read_deck, replay
from airparade.records.links import VARIANT_NUMBERS

# The site's switches that are options here.
SWITCHES = {
    "emptyClues": "empty_hints",
    "cardCycle": "card_cycle",
    "allOrNothing": "all_or_nothing",
}
_RULE_KEYS = {"variant", "variantname", "variantid", "startingplayer", "firstplayer", "speedrun"}
_RULE_KEYS |= {"oneextracard", "onelesscard", "deckplays", *map(str.lower, SWITCHES)}
_KNOWN = _RULE_KEYS | {"timed", "timebase", "timeperturn", "numplayers", "maxplayers", "tablename"}
_RULE_KEYS |= {"detrimentalcharacters"}
_PLAYED_KEYS = {"players", "deck", "actions", "options"}
_USUAL_KEYS = _PLAYED_KEYS | {"id", "notes", "seed"}
# The options that a game's own do not give back.
_KEPT_OPTIONS = {
    name.lower(): name
    for name in ("speedrun", "deckPlays", "timed", "timeBase", "timePerTurn", "tableName")
}
_ACTION_FIELDS = ("type", "target", "value")
PLAY, DISCARD, SUIT_HINT, RANK_HINT, END = range(5)
_OLD_HINT = 0
_OLD_TYPES = {1: PLAY, 2: DISCARD}
_OLD_CLUE_TYPES = {0: RANK_HINT, 1: SUIT_HINT}


@functools.lru_cache(maxsize=256)
def site_game(**options: Any) -> Game:
    return load("hanab-live", **options)


@functools.lru_cache(maxsize=256)
def _site_numbers(game: Game) -> tuple[bytes, bytes]:
    """The identity at 5 * suit + rank - 1, and the site's value for each rank hint."""
    cards = (f"{suit}{rank}" for suit in game.options["letters"] for rank in range(1, 6))
    ranks = map(rank_value, game.notation.deck.rank_hints)
    return bytes(game.card(card).identity for card in cards), bytes(ranks)


def rank_value(hint: str) -> int:
    return {"odd": 1, "even": 2}.get(hint) or int(hint)


def _variant(options: dict[str, Any], given: str) -> str:
    name = field(options, "variant", str, "").strip() or field(options, "variantName", str, "")
    number = field(options, "variantID", int, -1)
    if not name and number >= 0:
        name = VARIANT_NUMBERS.get(number, given)
        if not name:
            raise UnknownVariantNumber(
                f"the variant is given only as number {quoted(number)}; name it with --variant, "
                "or variant="
            )
    if name and given and proper_name(name) != proper_name(given):
        raise InvalidOption(f"the game's variant is {proper_name(name)!r}, not {quoted(given)}")
    return proper_name(name or given) if name or given else ""


def _rules(players: int, options: dict[str, Any], variant: str) -> dict[str, Any]:
    """The options for `load`."""
    if players not in HAND_SIZES:
        raise DamagedData(f"hanab.live has 2 to 6 players, not {players}")
    if not options and not variant:
        return {"players": players}
    for name, value in options.items():
        if value and name.lower() not in _KNOWN:
            raise InvalidOption(f"the option {quoted(name)} is not supported")
    extra = field(options, "oneExtraCard", bool, False) - field(options, "oneLessCard", bool, False)
    return {
        "players": players,
        "hand_size": HAND_SIZES[players] + extra,
        "variant": _variant(options, variant),
        **{ours: field(options, theirs, bool, False) for theirs, ours in SWITCHES.items()},
    }


def _all_options(data: dict[str, Any]) -> dict[str, Any]:
    """Older files have some options at the top, and one that changes the rules must not be lost."""
    options: dict[str, Any] = field(data, "options", dict, {})
    if data.keys() <= _USUAL_KEYS:
        return options
    merged = {name.lower(): value for name, value in options.items()}
    for name, value in data.items():
        if name.lower() == "characters" and value:
            raise InvalidOption("the option 'detrimentalCharacters' is not supported")
        if name.lower() in _RULE_KEYS and merged.setdefault(name.lower(), value) != value:
            raise DamagedData(f"{quoted(name)} is at the top and in 'options', with two values")
    return merged


def has_lost_a_card(state: State) -> bool:
    return state.useless.bit_count() > sum(state.piles)


def _is_oldest(cards: list[Any], actions: list[Any]) -> bool:
    """Whether its action types are the old ones. Today's 1, a discard, cannot be a first move."""
    if not (actions and type(actions[0]) is dict):
        return False
    if "clue" in actions[0]:
        return True
    return actions[0].get("type") == 1 and type(cards[0]) is dict and "suit" in cards[0]


def _as_today(action: Any) -> Any:
    """An action of the oldest exports, in which 0 is a hint, 1 a play and 2 a discard."""
    if type(action) is not dict:
        return action
    kind = field(action, "type", int)
    if kind != _OLD_HINT:
        if kind not in _OLD_TYPES:
            raise DamagedData(f"the site's oldest exports have no action of type {quoted(kind)}")
        return action | {"type": _OLD_TYPES[kind]}
    clue = field(action, "clue", dict)
    about = field(clue, "type", int)
    if about not in _OLD_CLUE_TYPES:
        raise DamagedData(f"the site's oldest exports have no clue of type {quoted(about)}")
    return action | {"type": _OLD_CLUE_TYPES[about], "value": field(clue, "value", int)}


def _extras(data: dict[str, Any], options: dict[str, Any], actions: list[Any]) -> dict[str, Any]:
    """What the export holds beside the deal and the moves, to be written back as it was."""
    extras = {}
    for name in data.keys() - _PLAYED_KEYS:
        if name.lower() in ("id", "notes", "seed"):
            extras[name.lower()] = data[name]
    for name, value in options.items():
        if value and name.lower() in _KEPT_OPTIONS:
            extras.setdefault("options", {})[_KEPT_OPTIONS[name.lower()]] = value
    if actions and field(actions[-1], "type", int) >= END:
        extras["ending"] = {name: field(actions[-1], name, int, 0) for name in _ACTION_FIELDS}
    return extras


def read(data: dict[str, Any], variant: str = "") -> tuple[Any, ...]:
    """The arguments of Record."""
    names = field(data, "players", list)
    options = _all_options(data)
    rules = _rules(len(names), options, variant)
    first = 0
    deck_plays = False
    speedrun = False
    if options:
        first = field(options, "startingPlayer", int, 0) or field(options, "firstPlayer", int, 0)
        deck_plays = field(options, "deckPlays", bool, False)
        speedrun = field(options, "speedrun", bool, False)
    game = site_game(**rules)
    identities, rank_values = _site_numbers(game)
    cards = field(data, "deck", list)
    deck = read_deck(cards, identities)
    actions = field(data, "actions", list)
    if cards and _is_oldest(cards, actions):
        actions = [_as_today(action) for action in actions]
    # These two options are set only for a game that needs them, so that the rest stay plain.
    while True:
        state = _dealt(game, deck, first)
        try:
            abandoned = replay(state, actions, rank_values)
            break
        except IllegalAction as error:
            if state.end == "stuck":
                rules["end_when_stuck"] = False  # older games went on
            elif type(error) is PlayedFromDeck and deck_plays:
                rules["deck_plays"] = True
            else:
                raise IllegalAction(str(error)) from None
            game = site_game(**rules)
    abandoned = abandoned or (speedrun and has_lost_a_card(state))
    return state, names, abandoned, None, None, _extras(data, options, actions)


def _dealt(game: Game, deck: list[int], first: int) -> State:
    try:
        return game._deal_full_deck(deck, first)
    except InvalidPosition as error:
        if len(deck) != sum(game.copies):
            raise
        # The site's /copy writes a morphed card into the deck, in place of the true one.
        raise InvalidPosition(
            f"{error}; if a card was morphed in a hypothetical, copy the game again without that"
        ) from None
