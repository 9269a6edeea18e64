"""Lists of candidate hands, built slot by slot in NumPy."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import NDArray

from airparade.errors import TooComplex
from airparade.games.cards import Card
from airparade.storage.pickles import reduced

if TYPE_CHECKING:
    from airparade._core import View

MAX_HANDS = 10_000_000
Hand = tuple[Card, ...]


class Hands(Sequence[tuple[Hand, Any]]):
    """A sequence of (cards, weight), held as the arrays `identities` [n, slot] and `weights`."""

    def __init__(
        self, cards: Sequence[Card], identities: NDArray[np.uint8], weights: NDArray[Any]
    ) -> None:
        self._cards = cards
        self.identities = identities
        self.weights = weights

    def __len__(self) -> int:
        return len(self.weights)

    @overload
    def __getitem__(self, index: int) -> tuple[Hand, Any]: ...
    @overload
    def __getitem__(self, index: slice) -> Hands: ...
    def __getitem__(self, index: int | slice) -> tuple[Hand, Any] | Hands:
        if isinstance(index, slice):
            return Hands(self._cards, self.identities[index], self.weights[index])
        return tuple(self._cards[i] for i in self.identities[index]), self.weights.item(index)

    def __iter__(self) -> Iterator[tuple[Hand, Any]]:
        for start in range(0, len(self), 4096):
            part = slice(start, start + 4096)
            rows = zip(self.identities[part].tolist(), self.weights[part].tolist(), strict=True)
            for row, weight in rows:
                yield tuple([self._cards[identity] for identity in row]), weight

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Hands", self._cards, self.identities, self.weights)

    def __repr__(self) -> str:
        return f"<{len(self):,} hands>"


def slot_copies(view: View, masks: Sequence[int] | None = None) -> NDArray[np.int8]:
    """[slot, identity]: the unseen copies that fit each of the viewer's slots."""
    own = view.masks[view.seat]
    copies = np.zeros((len(own), len(view.game.cards)), np.int8)
    for card, count in view.deck_overlay().items():
        copies[:, card.identity] = count
    for slot, mask in enumerate(own):
        mask &= masks[slot] if masks else -1
        copies[slot] *= mask >> np.arange(copies.shape[1]) & 1
    return copies


def add_slot(
    hands: NDArray[np.uint8], copies: NDArray[np.int8]
) -> tuple[NDArray[np.uint8], NDArray[np.intp], NDArray[np.int8]]:
    """Branch each hand over one more slot: the longer hands, their parents, the copies left."""
    choices = np.flatnonzero(copies).astype(np.uint8)
    left = np.tile(copies[choices], (len(hands), 1))
    for column in hands.T:
        left -= column[:, None] == choices
    parents, picks = np.nonzero(left > 0)
    return np.column_stack([hands[parents], choices[picks]]), parents, left[parents, picks]


def all_hands(view: View, masks: Sequence[int]) -> Hands:
    copies = slot_copies(view, masks)
    most = math.prod(int(np.count_nonzero(row)) for row in copies)
    if most > MAX_HANDS:
        raise TooComplex(
            f"up to {most:,} distinct hands fit, and the limit is {MAX_HANDS:,}; "
            "use marginals or sample_hands"
        )
    hands = np.zeros((1, 0), np.uint8)
    weights = np.ones(1, np.int64)
    for row in copies:
        hands, parents, left = add_slot(hands, row)
        weights = weights[parents] * left
    return Hands(view.game.cards, hands, weights)
