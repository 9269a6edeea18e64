"""Writes a game as the JSON that hanab.live loads, by the site's own rules."""

import copy
import warnings
from typing import Any

from airparade._core import Game, State
from airparade.errors import AirParadeError, IllegalAction
from airparade.games.parade.site_variants import PLAIN
from airparade.games.parade.spec import HAND_SIZES
from airparade.records._reading import field
from airparade.records.hanab_live import (
    DISCARD,
    END,
    PLAY,
    RANK_HINT,
    SUIT_HINT,
    SWITCHES,
    has_lost_a_card,
    rank_value,
    site_game,
)

_ENDED_BY_PLAYER = 4
_SWITCHES = SWITCHES | {"deckPlays": "deck_plays"}


def _variant_of(game: Game) -> str:
    """The site's name for the game's cards and tokens."""
    rules = game.options
    if "suits" not in rules:
        raise AirParadeError(f"hanab.live does not play {game.spec.name}")
    if rules["variant"].startswith("{"):
        raise AirParadeError("hanab.live cannot show a variant of your own")
    for option, value in {"ranks": 5, "hints": 8, "booms": 3}.items():
        if rules[option] != value:
            raise AirParadeError(f"hanab.live cannot show a game with {option}={rules[option]}")
    plain = {len(letters): name for name, letters in PLAIN.items()}.get(rules["suits"])
    if plain is None or abs(game.hand_size - HAND_SIZES[game.players]) > 1:
        raise AirParadeError(
            f"hanab.live cannot show a game with suits={rules['suits']}, hand_size={game.hand_size}"
        )
    return str(rules["variant"] or plain)


def obstacle(game: Game) -> str:
    """A sentence on which games cannot be exported, if the site shows some of this kind only."""
    try:
        _variant_of(game)
    except AirParadeError:
        return ""
    discards_more = game.options["discard_at_max_hints"] and not game.notation.deck.inverted
    if discards_more or not game.options["suit_returns_hint"]:
        return (
            "hanab.live cannot show those games in which a seat discards while the site would "
            "have all 8 hint tokens in hand; the preset hanab-live has no such games"
        )
    return ""


def as_on_site(state: State) -> State:
    """The same deal and moves under the site's rules, which say what is legal and when to stop."""
    game = state.game
    start = state.at_turn(0)
    variant = _variant_of(game)
    deal = start._deal()
    if deal is None:
        raise AirParadeError("hanab.live cannot show a game that starts from a set-up position")
    kept = {name: game.options[name] for name in ("players", "hand_size", *_SWITCHES.values())}
    shown = site_game(variant=variant, **kept).new(0, list(deal), start.player)
    try:
        for action in state.actions:
            if not shown.done:
                shown.apply(action)
    except IllegalAction as error:
        raise AirParadeError(
            f"hanab.live's rules do not allow turn {shown.turn + 1}: {error}"
        ) from None
    return shown


def _site_suits(ours: str, theirs: str) -> list[int]:
    """The site's number for each of our suits. Colours that both have stay the same."""
    spare = (letter for letter in theirs if letter not in ours)
    return [theirs.index(letter if letter in theirs else next(spare)) for letter in ours]


def _entries(shown: State, suits: list[int]) -> list[dict[str, int]]:
    game = shown.game
    size = game.hand_size
    top = game.players * game.hand_size
    cards = sum(game.copies)
    hands = [list(range(first, first + size)) for first in range(0, top, size)]
    colours = list(game.notation.deck.suit_hints)
    entries = []
    for move in shown.history:
        hand = hands[move.player]
        if move.about is None:
            kind = PLAY if move.kind == "play" else DISCARD
            value = 0
            target = top if move.slot is None else hand.pop(move.slot)
            if top < cards and move.slot is not None:
                hand.append(top)
            top += 1
        else:
            kind = SUIT_HINT if move.about in colours else RANK_HINT
            target = move.target or 0
            value = (
                suits[colours.index(move.about)] if kind == SUIT_HINT else rank_value(move.about)
            )
            if move.slot is not None:
                hand.append(hand.pop(move.slot))
        entries.append({"type": kind, "target": target, "value": value})
    return entries


def _ending(shown: State, abandoned: bool, extras: dict[str, Any]) -> list[dict[str, int]]:
    """The action that ends a game early: the export's own, if it was read from one."""
    if given := field(extras, "ending", dict, {}):
        return [{name: field(given, name, int) for name in ("type", "target", "value")}]
    is_speedrun = field(field(extras, "options", dict, {}), "speedrun", bool, False)
    if shown.done or (abandoned and is_speedrun and has_lost_a_card(shown)):
        return []
    return [{"type": END, "target": shown.player, "value": _ENDED_BY_PLAYER}]


def write(
    state: State, names: tuple[str, ...] | None, abandoned: bool, extras: dict[str, Any]
) -> dict[str, Any]:
    game = state.game
    shown = as_on_site(state)
    start = shown.at_turn(0)
    extra = game.hand_size - HAND_SIZES[game.players]
    # Only a speedrun is given up by the very move that ends it.
    speedrun = abandoned and shown.done and has_lost_a_card(shown)
    speedrun = speedrun and not has_lost_a_card(shown.at_turn(shown.turn - 1))
    ours = 0 if abandoned else state.score
    theirs = shown.score * (shown.done and not speedrun)
    if ours != theirs:
        cause = f"ends {shown.end}" if shown.done else "is unfinished"
        message = f"hanab.live will score this game {theirs}, not {ours}: there it {cause}"
        warnings.warn(message, stacklevel=4)
    options = {
        "variant": _variant_of(game),
        "startingPlayer": start.player,
        **{theirs: game.options[ours] for theirs, ours in _SWITCHES.items()},
        "oneExtraCard": extra > 0,
        "oneLessCard": extra < 0,
        "speedrun": speedrun,
    }
    suits = _site_suits(game.options["letters"], shown.game.options["letters"])
    deck = [*(card for hand in start.hands for card in hand), *start.deck]
    options |= field(extras, "options", dict, {})
    kept: dict[str, Any] = {
        name: extras[name] for name in ("id", "notes", "seed") if name in extras
    }
    return {
        "players": list(names or (f"Seat {seat}" for seat in range(game.players))),
        "deck": [{"suitIndex": suits[card.identity // 5], "rank": card.rank} for card in deck],
        "actions": _entries(shown, suits) + _ending(shown, abandoned, extras),
        "options": {name: value for name, value in options.items() if value},
        **copy.deepcopy(kept),
    }


def for_link(state: State, abandoned: bool, extras: dict[str, Any]) -> dict[str, Any]:
    """A link has no options, so the seats are turned until the first player is at seat 0."""
    game = state.game
    start = state.at_turn(0)
    _variant_of(game)
    if start._deal() is not None:
        hands = start.hands[start.player :] + start.hands[: start.player]
        turned = game.new(0, [*(card for hand in hands for card in hand), *start.deck], 0)
        turned.apply_all(state.actions)
        state = turned
    ending = dict(field(extras, "ending", dict, {}))
    if ending:
        ending["target"] = (field(ending, "target", int) - start.player) % game.players
    data = write(state, None, abandoned, {"ending": ending})
    moves = state.history
    unused = {
        "emptyClues": all(it.touched or not game.touched_by(it.action) for it in moves),
        "deckPlays": all(it.about or it.slot is not None for it in moves),
    }
    for name in data["options"]:
        if name != "variant" and not unused.get(name):
            raise AirParadeError(f"a link cannot hold the option {name!r}; write the JSON instead")
    return data
