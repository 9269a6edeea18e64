"""The text form of a mid-game position. docs/solvers.md describes it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from airparade.errors import InvalidPosition, quoted
from airparade.games.notation import read_fields
from airparade.games.parade import _rules, marks as variant_marks
from airparade.games.parade.marks import NAMED

if TYPE_CHECKING:
    from airparade._core import State
    from airparade.games.parade.notation import ParadeNotation

FIELDS = ("hands", "piles", "discards", "deck", "hints", "booms", "player", "turns_left")
_KINDS = ("suit", "rank")
_SLOT = re.compile(r"([A-Z]\d(?!\d)|[^\s,()]+)\s*(?:\(([^()]*)\))?|([()])")


class Slot(NamedTuple):
    """A card, with the suits and ranks that hints allow as the engine's two mask bytes."""

    identity: int
    suits: int
    ranks: int


class Setup(NamedTuple):
    """A consistent position. `deck` is the front of the deck."""

    hands: list[list[Slot]]
    played: list[int]
    discards: list[int]
    deck: list[int]
    hints: int
    booms: int
    player: int
    turns_left: int
    last_hint: int | None  # with alternating hints, its place in _KINDS


def write(notation: ParadeNotation, state: State) -> str:
    known, last_hint = _rules.knowledge_of(state)
    hands = [
        " ".join(_write_slot(notation, *slot) for slot in zip(*hand, strict=True)) or "-"
        for hand in zip(state.hands, known, strict=True)
    ]
    fields = {
        "hands": " / ".join(hands),
        "piles": " ".join(top for top in notation.tops(state.piles) if top[1] != "0"),
        "discards": " ".join(state.discards),
        "deck": " ".join(state.deck),
        "hints": str(state.hints),
        "booms": str(state.booms),
        "player": str(state.player),
        "turns_left": "" if state.turns_left is None else str(state.turns_left),
        "last_hint": "" if last_hint is None else _KINDS[last_hint],
    }
    return "; ".join(f"{name}: {value}" for name, value in fields.items() if value)


def _write_slot(notation: ParadeNotation, card: str, known: tuple[int, int]) -> str:
    if notation.deck.title:
        marks = variant_marks.write(notation.deck, known)
    else:
        marks = "".join(map(_write_byte, known, (notation.letters, "12345"[: notation.ranks])))
    return f"{card}({marks})" if marks else card


def _write_byte(byte: int, every_value: str) -> str:
    values = "".join(value for at, value in enumerate(every_value) if byte >> at & 1)
    if byte & NAMED:
        return values
    return "" if values == every_value else "~" * (len(values) == 1) + values


def read(notation: ParadeNotation, text: str) -> Setup:
    fields = read_fields(text, (*FIELDS, "last_hint") if notation.deck.alternating else FIELDS)
    if "hands" not in fields:
        raise InvalidPosition("a position needs its hands, such as 'hands: R1 G2 / B1 B5'")
    players = notation.players
    options = notation.options
    parts = [part.strip() for part in re.split(r"[/|]", fields["hands"].upper())]
    hands = [_read_hand(notation, part) for part in parts if part]
    if len(hands) != players:
        raise InvalidPosition(f"{players} players need {players} hands, not {len(hands)}")
    setup = Setup(
        hands,
        _read_piles(notation, fields.get("piles", "")),
        notation.read_cards(_unless_none(fields.get("discards", ""))),
        notation.read_cards(_unless_none(fields.get("deck", ""))),
        _read_tokens(fields, options["hints"], notation.deck.half_hints),
        _read_number(fields, "booms", options["booms"], options["booms"]),
        _read_number(fields, "player", 0, players - 1),
        _read_number(fields, "turns_left", players, players),
        _read_kind(fields.get("last_hint", "").lower()),
    )
    _check(notation, setup)
    return setup


def _unless_none(text: str) -> str:
    return "" if text.lower() in ("-", "none") else text


def _read_number(fields: dict[str, str], name: str, default: int, most: int) -> int:
    text = fields.get(name, str(default))
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > most:
        raise InvalidPosition(f"{name} must be a number from 0 to {most}, not {quoted(text)}")
    return int(text)


def _read_tokens(fields: dict[str, str], most: int, in_halves: bool) -> int:
    if not in_halves:
        return _read_number(fields, "hints", most, most)
    tokens, half = re.subn(r"[.,]5$", "", re.sub(r"[.,]0$", "", fields.get("hints", str(most))))
    return 2 * _read_number({"hints": tokens}, "hints", most, most - half) + half


def _read_kind(text: str) -> int | None:
    if _unless_none(text) not in ("", *_KINDS):
        raise InvalidPosition(f"last_hint must be suit or rank, not {quoted(text)}")
    return _KINDS.index(text) if text in _KINDS else None


def _read_piles(notation: ParadeNotation, text: str) -> list[int]:
    empty_piles = rf"\b[{''.join(notation.letter_of)}]0\b"
    tops = notation.read_cards(re.sub(empty_piles, "", _unless_none(text).upper()))
    if len({top // notation.ranks for top in tops}) < len(tops):
        raise InvalidPosition("piles names a suit twice; give each pile's top card only")
    return [identity for top in tops for identity in range(top - top % notation.ranks, top + 1)]


def _read_hand(notation: ParadeNotation, text: str) -> list[Slot]:
    slots = []
    for name, marks, stray in _SLOT.findall(_unless_none(text)):
        if stray:
            raise InvalidPosition(f"the hand {quoted(text)} has a stray bracket")
        identity = notation.read_card(name)
        if notation.deck.title:
            slots.append(Slot(identity, *variant_marks.read(notation.deck, identity, marks)))
            continue
        suit, rank = divmod(identity, notation.ranks)
        digits = "12345"[: notation.ranks]
        found = [
            (tilde, notation.letter_of.get(value, value))
            for tilde, value in re.findall(r"(~?)([^\s,])", marks)
        ]
        for _, value in found:
            if value not in notation.letters + digits:
                raise InvalidPosition(f"{quoted(value)} in the mask of {name} is no suit or rank")
        slot = Slot(identity, _mask_byte(found, notation.letters), _mask_byte(found, digits))
        if not (slot.suits >> suit & 1 and slot.ranks >> rank & 1):
            raise InvalidPosition(f"{name} does not fit its own mask {quoted(marks)}")
        slots.append(slot)
    return slots


def _mask_byte(marks: list[tuple[str, str]], values: str) -> int:
    given = {value: tilde for tilde, value in marks if value in values}
    if not given:
        return (1 << len(values)) - 1
    named = list(given.values()) == [""]
    return sum(1 << values.index(value) for value in given) | NAMED * named


def _check(notation: ParadeNotation, setup: Setup) -> None:
    players = notation.players
    full = notation.hand_size
    out_of_deck = [slot.identity for hand in setup.hands for slot in hand]
    out_of_deck += setup.played + setup.discards
    notation.check_copies(out_of_deck + setup.deck, "the position")
    plays_on = notation.options["all_or_nothing"]
    emptied = len(out_of_deck) == sum(notation.copies)
    if setup.turns_left < players and plays_on:
        raise InvalidPosition("with all_or_nothing there is no last round, and so no turns_left")
    if setup.turns_left < players and not emptied:
        raise InvalidPosition("turns_left falls only once the deck is empty")
    for seat, hand in enumerate(setup.hands):
        if plays_on and emptied and len(hand) < full:
            continue
        has_finished = (seat - setup.player) % players >= setup.turns_left
        if len(hand) != full and not (has_finished and len(hand) == full - 1):
            raise InvalidPosition(
                f"seat {seat} has {len(hand)} cards, not {full}; only a seat that has had its "
                "last turn (see turns_left) may be one short"
            )
