"""Reads one clause of a reply, such as "tell seat 1 that slot 2 is green", as an action."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from airparade.errors import IllegalAction

if TYPE_CHECKING:
    from airparade._core import View
    from airparade.games.notation import Notation

VERBS = {
    **{verb: verb for verb in ("play", "discard", "hint", "offer", "accept", "reject", "pass")},
    **dict.fromkeys(("tell", "clue", "reveal"), "hint"),
    **dict.fromkeys(("down", "put"), "down"),
}
_WORD = re.compile(r"(?<!\w)[+-]\d+|\d+(?:st|nd|rd|th|s)?|[^\W\d_]+")
_NAMING = r"[\s#:=_]*(?:number\s*|index\s*)?"
_SEAT = re.compile(rf"\b(?:seat|player){_NAMING}(\d{{1,2}})(?!\d)(?:'s)?")
_SLOTS = re.compile(
    rf"\b(?:slot|position|index|card(?! \d+ (?:in|from|at)\b))s?{_NAMING}"
    r"(\d{1,2}(?:(?:, ?(?:and )?| and )\d{1,2})*)(?!\w)"
)
# A rank or a card that describes the one in a slot: "the 1", "my red 1", "R1".
_DESCRIPTION = re.compile(
    r"\b(?:the|my|an?|rank|known|[a-z]+(?= \d (?:in|from|at)\b)) \d\b|\b[a-z]\d\b"
)
_DOUBTS = frozenset(["or", "if", "unless", "maybe", "either", "not", "no", "t", "except", "but"])
_BARE_MOVE = re.compile(
    r"pass( (my|the|this) turn)?|reject( (it|(the|this|that|their) (offer|trade)|offer))?|"
    r"(put (my |the )?(hand |cards )?)?down|put down (my |the )?(hand|cards)"
)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.replace("'s", "s"))


def action_in(view: View, clause: str) -> int | None:
    """The clause is in lower case, and starts with its verb. None if there is any doubt."""
    notation: Notation = view.game.notation
    words = words_of(clause)
    verb = VERBS[words[0]]
    if _DOUBTS.intersection(words):
        return None
    if verb in ("pass", "reject", "down"):
        return notation.action_named([verb]) if _BARE_MOVE.fullmatch(" ".join(words)) else None
    rest = clause.partition(words[0])[2]
    rest = re.sub(r"\b(?:the|this|that|their|an?) (?:offer|hint|clue)\b", " ", rest)
    if any(word in VERBS for word in words_of(rest)):
        return None
    slots = {int(slot) for found in _SLOTS.findall(rest) for slot in re.findall(r"\d+", found)}
    rest = _SEAT.sub(lambda seat: f" {_direction(view, int(seat[1]))} ", _SLOTS.sub(" ", rest))
    if verb != "hint" and slots:
        rest = _DESCRIPTION.sub(" ", rest)
    words = [notation.synonyms.get(word, word) for word in words_of(rest)]
    directions = {word for word in words if word in ("left", "right", "nobody") or word[0] in "+-"}
    words = [word for word in words if word not in directions]
    things = _hinted(view, words) if verb == "hint" else _slots_meant(words, slots)
    if verb == "hint" and not directions and view.game.players == 2:
        directions = {_direction(view, 1 - view.player)}
    if len(things) != 1 or len(directions) > 1:
        return None
    return notation.action_named([verb, *directions, *things])


def _slots_meant(words: list[str], named: set[int]) -> set[str]:
    """A bare number is a slot only if no word before it makes it a rank."""
    numbers = {word for word in words if word[0].isdigit()}
    if named:
        return {*map(str, named), *numbers}
    plain = [word for word in words if word not in ("to", "with", "for")]
    if plain and plain[0] in numbers and set(plain[1:]) <= {"now", "instead", "first", "the"}:
        return numbers
    return {"deck"} if "deck" in words and not numbers else set()


def _hinted(view: View, words: list[str]) -> set[str]:
    """The suits, ranks or types that are named, and any other number."""
    offered = {info.about.lower() for info in view.game.notation.actions if info.about}
    # "a" is an article if something is named after it, and else Tower's type A.
    while "a" in words and offered.intersection(words[words.index("a") + 1 :]):
        words.remove("a")
    return {word for word in words if word in offered or word[0].isdigit()}


def _direction(view: View, seat: int) -> str:
    """A seat that no move can go to becomes a word that no move has."""
    players = view.game.players
    if seat >= players or seat == view.player:
        return "nobody"
    try:
        return str(view.game.notation.direction((seat - view.player) % players, ""))
    except IllegalAction:
        return "nobody"
