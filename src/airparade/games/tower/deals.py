"""Exact counts of Tower's deals, in big integers.

A hidden card is either known from hints, or may be anything but a few types. The deals that
break no hint are counted by inclusion and exclusion over the cards that do break one: a rook
polynomial. It factors over groups of cards that share no excluded type, which keeps it small.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from airparade.errors import NoHandFits, TooComplex
from airparade.games.hands import Hands
from airparade.games.spec import Masks
from airparade.stopping import raise_if_stopped

if TYPE_CHECKING:
    from airparade._core import View

MAX_STEPS = 1_000_000
# A polynomial is one integer with this many bits to a coefficient, so Python multiplies it in C.
# No coefficient passes 63**63 < 2**384.
_WIDTH = 384

Exclusions = tuple[int, ...]  # for each card, the types that it cannot be; sorted, without zeros


def _members(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _groups(exclusions: Iterable[int]) -> list[tuple[int, list[int]]]:
    """Split cards into groups that share no excluded type, each with its types."""
    groups: list[tuple[int, list[int]]] = []
    for types in exclusions:
        cards = [types]
        apart = []
        for other_types, others in groups:
            if other_types & cards[0]:
                types |= other_types
                cards += others
            else:
                apart.append((other_types, others))
        groups = [*apart, (types, cards)]
    return groups


class Deals:
    """Counts the ways to give the unseen copies to the hidden cards of a view."""

    def __init__(self, view: View, masks: Masks) -> None:
        self.cards = view.game.cards
        self.seat = view.seat
        self.copies = list(view.game.copies)
        self.seen = [card for hand in view.visible_hands for card in hand]
        self.allowed = [mask for masks in view.masks for mask in masks]
        for place, card in enumerate(self.seen):
            if card:
                self.copies[card.identity] -= 1
                self.allowed[place] = 1 << card.identity
        for seat, row in masks.items():
            for slot, mask in enumerate(row):
                self.allowed[3 * seat + slot] &= mask
        self._steps = 0
        self._polynomials: dict[tuple[Exclusions, tuple[int, ...]], int] = {}
        self._counts: dict[tuple[Exclusions, tuple[int, ...]], int] = {}

    def count(self, supposed: dict[int, int] | None = None) -> int:
        """The deals that fit, in which each supposed place has its supposed type."""
        copies = self.copies.copy()
        ways = 1
        free = []
        for place, allowed in enumerate(self.allowed):
            if supposed and place in supposed:
                allowed &= 1 << supposed[place]
            if not allowed:
                return 0
            if allowed & (allowed - 1):
                free.append(allowed)
            elif not self.seen[place]:
                ways *= copies[allowed.bit_length() - 1]
                copies[allowed.bit_length() - 1] -= 1
        if not ways:
            return 0
        present = sum(1 << kind for kind, count in enumerate(copies) if count)
        key = tuple(sorted(filter(None, (present & ~allowed for allowed in free)))), tuple(copies)
        if key not in self._counts:
            polynomial = self._product(*key)
            total = 0
            for broken in range(len(free) + 1):
                rooks = polynomial >> (_WIDTH * broken) & ((1 << _WIDTH) - 1)
                rest = math.perm(sum(copies) - broken, len(free) - broken)
                total += (-1) ** broken * rooks * rest
            self._counts[key] = total
        return ways * self._counts[key]

    def _product(self, exclusions: Iterable[int], copies: tuple[int, ...]) -> int:
        return math.prod(
            self._polynomial(types, tuple(sorted(cards)), copies)
            for types, cards in _groups(exclusions)
        )

    def _polynomial(self, types: int, cards: Exclusions, copies: tuple[int, ...]) -> int:
        """Coefficient k: the ways for k of these cards to take copies that they cannot be."""
        raise_if_stopped()
        key = cards, tuple(copies[kind] for kind in _members(types))
        if key in self._polynomials:
            return self._polynomials[key]
        # The type that ties the most kinds of card together is the likeliest to split them.
        kind = max(_members(types), key=lambda kind: sum(mask >> kind & 1 for mask in set(cards)))
        alike = Counter(mask ^ 1 << kind for mask in cards if mask >> kind & 1)
        others = [mask for mask in cards if not mask >> kind & 1]
        total = 0
        for taken in _takings(list(alike.values()), copies[kind]):
            self._steps += len(cards)
            if self._steps > MAX_STEPS:
                raise TooComplex(
                    "the hints are too tangled to count within the limit on work; "
                    "estimate with sample_hands"
                )
            ways = math.perm(copies[kind], sum(taken))
            rest = others.copy()
            for (mask, count), number in zip(alike.items(), taken, strict=True):
                ways *= math.comb(count, number)
                rest += [mask] * (count - number) if mask else []
            total += ways * self._product(rest, copies) << (_WIDTH * sum(taken))
        self._polynomials[key] = total
        return total

    def _counts_by_type(self, seat: int) -> tuple[list[list[int]], int]:
        total = self.count()
        if not total:
            raise NoHandFits("no hand of unseen cards fits these masks")
        places = range(3 * seat, 3 * seat + 3)
        kinds = range(len(self.cards))
        return [[self.count({place: kind}) for kind in kinds] for place in places], total

    def marginals(self, seat: int) -> NDArray[np.float64]:
        counts, total = self._counts_by_type(seat)
        return np.array([[count / total for count in row] for row in counts])

    def chances(self, wanted: int) -> NDArray[np.float64]:
        counts, total = self._counts_by_type(self.seat)
        return np.array([sum(row[kind] for kind in _members(wanted)) / total for row in counts])

    def hands(self) -> Hands:
        places = range(3 * self.seat, 3 * self.seat + 3)
        weights = {
            hand: self.count(dict(zip(places, hand, strict=True)))
            for hand in product(*(_members(self.allowed[place]) for place in places))
        }
        weights = {hand: weight for hand, weight in weights.items() if weight}
        identities = np.array(list(weights), np.uint8).reshape(-1, 3)
        return Hands(self.cards, identities, np.array(list(weights.values()), object))


def _takings(counts: list[int], most: int) -> Iterator[tuple[int, ...]]:
    """Every way to take up to `most` cards in all from heaps of these sizes."""
    if not counts:
        yield ()
        return
    for number in range(min(counts[0], most) + 1):
        for rest in _takings(counts[1:], most - number):
            yield number, *rest
