"""Finds the move in a reply that was written freely."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from airparade.errors import IllegalAction

if TYPE_CHECKING:
    from airparade._objects.view import View

_MARK = re.compile(r"""\b(?:move|action|answer)(?:\ is)?["'*_\ ]*[:=]""")
_SEAT = re.compile(r"\b(?:seat|player)[ _]?(\d{1,2})\b")
_WORD = re.compile(r"(?<!\w)[+-]\d+|\d+|[^\W\d_]+|[.;!?]")
_FILLER = re.compile(
    "about|at|cards?|colou?r|from|in|my|neighbou?r|number|of|on|position|rank|s|slot|suit|that|the|"
    "their|to|type|with"
)
_REFUSALS = frozenset(["not", "t", "cannot", "never", "avoid", "than", "instead"])  # t of don't
_STOPS = frozenset(".;!?")


def named_action(view: View, reply: str) -> int:
    """The move after the last "Move:", or the reply's only one, or that of its last line."""
    text = reply.lower().rpartition("</think>")[2]
    *before, marked = _MARK.split(text)
    lines = [line for line in marked.splitlines() if re.search(r"\w", line)]
    choices = [lines, lines[-1:]]
    if before:
        choices = [lines[:1], lines]
    found: list[int] = []
    for choice in choices:
        actions = list(dict.fromkeys(it for line in choice for it in _actions_in(view, line)))
        if len(actions) == 1:
            return actions[0]
        found = found or actions
    if found:
        named = " and ".join(repr(view.game.describe(action)) for action in found[:2])
        raise IllegalAction(f"the reply names more than one move, such as {named}")
    raise IllegalAction("the reply names no move of this game")


def _actions_in(view: View, line: str) -> Iterator[int]:
    line = _SEAT.sub(lambda seat: _direction(view, int(seat[1])), line)
    words = [word for word in _WORD.findall(line) if not _FILLER.fullmatch(word)]
    for at in range(len(words)):
        if at > 0 and words[at - 1] in _REFUSALS:
            continue
        for reading in _readings(view, words[at : at + 3]):
            if (action := view.game._notation.action_named(reading)) is not None:
                yield action
                break


def _readings(view: View, words: list[str]) -> Iterator[list[str]]:
    """The ways in which some words may begin with a move."""
    verb, *rest = words
    yield words
    yield [verb, *reversed(rest)]
    yield words[:2]
    yield [verb]
    if view.game.players == 2 and set(rest[1:]) <= _STOPS:
        yield [verb, _direction(view, 1 - view.player), *rest[:1]]


def _direction(view: View, seat: int) -> str:
    """A seat that no move can go to becomes a word that no move has."""
    players = view.game.players
    if seat >= players or seat == view.player:
        return "nobody"
    try:
        return str(view.game._notation.direction((seat - view.player) % players, ""))
    except IllegalAction:
        return "nobody"
