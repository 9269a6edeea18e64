"""What hints have said of a card in a variant, as text: "+red -blue -3", and as two bytes."""

from __future__ import annotations

import re

from airparade.errors import InvalidPosition, quoted, unknown
from airparade.games.parade.deck import Deck

NAMED = 0x80


def write(deck: Deck, known: tuple[int, int]) -> str:
    """A "+" has touched the card and a "-" has missed it. A "~" would touch it, but none has."""
    marks = []
    plan = deck.plan
    for at, name in enumerate([*deck.suit_hints, *deck.rank_hints]):
        values = plan.allowed[plan.byte[at]]
        touches = plan.touches[at]
        allowed = values[known[plan.byte[at]] & ~NAMED]
        named = known[at >= plan.suit_hints] & NAMED
        if not allowed & ~touches and (named or touches != values[-1]):
            marks.append(("+" if named else "~") + name)
        elif touches and not allowed & touches:
            marks.append("-" + name)
    return " ".join(marks)


def read(deck: Deck, identity: int, marks: str) -> tuple[int, int]:
    plan = deck.plan
    names = [*deck.suit_hints, *deck.rank_hints]
    allowed = [values[-1] for values in plan.allowed]
    named = [0, 0]
    for sign, name in re.findall(r"([-+~]?)\s*([^-+~\s,]+)", marks.lower()):
        if name not in names:
            raise InvalidPosition(unknown("hint", name, names))
        at = names.index(name)
        allowed[plan.byte[at]] &= ~plan.touches[at] if sign == "-" else plan.touches[at]
        named[at >= plan.suit_hints] |= NAMED * (sign in ("", "+"))
    if not (allowed[0] & allowed[1]) >> identity & 1:
        raise InvalidPosition(f"{deck.cards[identity]} does not fit its own mask {quoted(marks)}")
    first, second = (plan.allowed[byte].index(allowed[byte]) | named[byte] for byte in (0, 1))
    return first, second
