"""This project's record format."""

import functools
from typing import Any

from airparade._core import Game, State, load
from airparade.errors import MAX_SEED, DamagedData, quoted
from airparade.games import SPECS
from airparade.records._reading import MAX_NAME, field

FORMAT = "airparade"
VERSION = 3
_FIELDS = {"format", "version", "game", "options", "names", "deck", "first", "position", "moves"}
_FIELDS |= {"abandoned", "seed", "bots", "site"}
_NEWER_OPTIONS = {name for spec in SPECS for name in spec.newer_options}
MOST_IN_WORDS = 40_000  # the moves of a longer game are written as ids, in a third of the room


def write(state: State, names: tuple[str, ...] | None, abandoned: bool) -> dict[str, Any]:
    game = state.game
    start = state.at_turn(0)
    version = game.spec.format_version(game)
    data: dict[str, Any] = {"format": FORMAT, "version": version, "game": game.name}
    data["options"] = game.changed_options
    if names is not None:
        data["names"] = list(names)
    deal = start._deal()
    if deal is None:
        data["position"] = start.to_text()
    else:
        data["deck"] = " ".join([game.cards[identity] for identity in deal])
        data["first"] = start.player
    actions = state.actions
    data["moves"] = list(actions if len(actions) > MOST_IN_WORDS else map(game.describe, actions))
    if abandoned:
        data["abandoned"] = True
    return data


@functools.lru_cache(maxsize=64, typed=True)
def _game(name: str, /, **options: Any) -> Game:
    return load(name, **options)


def read(data: dict[str, Any]) -> tuple[Any, ...]:
    """The arguments of Record."""
    if data.get("format") != FORMAT and field(data, "format", str).strip().lower() != FORMAT:
        raise DamagedData(f"the format is {quoted(field(data, 'format', str))}, not {FORMAT!r}")
    version = field(data, "version", int)
    if not 1 <= version <= VERSION:
        raise DamagedData(
            f"this record has format version {quoted(version)}, "
            f"and this airparade reads 1 to {VERSION}"
        )
    if not data.keys() <= _FIELDS:
        for name, value in data.items():
            if value and name.lower() in _NEWER_OPTIONS:
                raise DamagedData(f"{quoted(name)} changes the rules, and belongs in 'options'")
    options = {
        name.lower(): int(value) if type(value) is float and value.is_integer() else value
        for name, value in field(data, "options", dict, {}).items()
    }
    try:
        game = _game(field(data, "game", str), **options)
        state = _start(game, data)
        state.apply_all(field(data, "moves", list))
    except TypeError as error:
        raise DamagedData(f"a field holds the wrong kind of value: {error}") from None
    names = field(data, "names", list, []) or None
    abandoned = field(data, "abandoned", bool, False)
    # Release 1 passed these over, so a file that has others by their names must still open.
    seed = data.get("seed")
    bots = data.get("bots")
    if type(seed) is not int or not 0 <= seed <= MAX_SEED:
        seed = None
    if bots is not None and not _are_names(bots, game.players):
        bots = None
    site = data.get("site")
    return state, names, abandoned, seed, bots, site if type(site) is dict else None


def _are_names(names: Any, players: int) -> bool:
    if type(names) is not list or len(names) != players:
        return False
    return all(type(name) is str and len(name) <= MAX_NAME for name in names)


def _start(game: Game, data: dict[str, Any]) -> State:
    if "deck" not in data and (position := field(data, "position", str, "")):
        return game.from_text(position)
    deck = data["deck"] if type(data.get("deck")) is list else field(data, "deck", str)
    return game._deal_full_deck(deck, field(data, "first", int, 0))
