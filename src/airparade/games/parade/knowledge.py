"""Fits what a game's hints can say of a card into a slot's two bytes of seven bits."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from airparade.errors import InvalidOption

_BITS = 7


class Plan(NamedTuple):
    """The engine's HintPlan. Hints come in one row, the suit hints first."""

    allowed: tuple[list[int], list[int]]  # [byte][its value]: identities; the last has them all
    touches: Sequence[int]
    byte: list[int]
    suit_hints: int


def plan_of(suit_hints: Sequence[int], rank_hints: Sequence[int], identities: int) -> Plan:
    """Each kind of hint gets a byte if it can. Synesthesia's colours need both."""
    hints = [*suit_hints, *rank_hints]
    by_kind = (1 << len(hints)) - (1 << len(suit_hints))
    cards = frozenset([0, (1 << identities) - 1])
    for sharing in itertools.chain([by_kind], _sharings(hints, cards, cards)):
        byte = [sharing >> at & 1 for at in range(len(hints))]
        first, second = (
            _values([hint for hint, it in zip(hints, byte, strict=True) if it == own], identities)
            for own in (0, 1)
        )
        if first and second:
            return Plan((first, second), hints, byte, len(suit_hints))
    raise InvalidOption(
        "these hints can say too many different things of a card: they must fall into two "
        f"groups, each of which can say {2**_BITS - 1} at most"
    )


def _sharings(hints: list[int], first: frozenset[int], second: frozenset[int]) -> Iterator[int]:
    """Each way to share the hints between two bytes that can already say these things, as a bit
    for each hint of the second, the lowest first. A byte that is too full ends its branch."""
    if max(len(first), len(second)) > 1 << _BITS:
        return
    if not hints:
        yield 0
        return
    *others, last = hints
    yield from _sharings(others, _after(first, last), second)
    for sharing in _sharings(others, first, _after(second, last)):
        yield sharing | 1 << len(others)


def _after(known: frozenset[int], hint: int) -> frozenset[int]:
    """What a byte must be able to say, once this hint may be given too."""
    return known.union([value & hint for value in known], [value & ~hint for value in known])


def _values(hints: list[int], identities: int) -> list[int]:
    """What each value of a byte allows; nothing if one byte is too small for these hints."""
    classes: dict[tuple[int, ...], int] = {}
    for identity in range(identities):
        results = tuple([hint >> identity & 1 for hint in hints])
        classes[results] = classes.get(results, 0) | 1 << identity
    if len(classes) <= _BITS:  # a bit for each class of cards that these hints touch alike
        values = [0]
        for members in classes.values():
            values += [value | members for value in values]
        return values
    reached = frozenset([0, (1 << identities) - 1])
    for hint in hints:
        reached = _after(reached, hint)
        if len(reached) > 1 << _BITS:
            return []
    return sorted(reached)
