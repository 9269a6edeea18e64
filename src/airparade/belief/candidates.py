"""What a belief holds: weighted rows of hidden cards."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import fractions

if TYPE_CHECKING:
    from airparade._core import Rng, States, View

Rows = NDArray[np.uint8]
Weights = NDArray[np.float64]


class Candidates(NamedTuple):
    """A row for each, with an identity for each of `places`. They are never changed in place."""

    view: View
    places: bytes  # seat * hand_size + slot
    rows: Rows
    weights: Weights
    totals: Weights  # of the weights up to each row
    exact: bool
    surprises: int  # the fewest moves that the floor has had to cover for any row

    @property
    def seat(self) -> int:
        assert self.view.seat is not None
        return self.view.seat

    def surprises_before(self, view: View) -> int:
        """The surprises that a view is known to hold, if it is a later one of this game."""
        if not self.surprises or view.seat != self.seat:
            return 0
        return self.surprises if view.actions[: self.view.turn] == self.view.actions else 0

    def drawn(self, count: int, rng: Rng) -> NDArray[np.intp]:
        """So many rows, by weight."""
        return self.at(fractions(rng, count))

    def at(self, shares: Weights) -> NDArray[np.intp]:
        """The rows that lie at these shares, from 0 to 1, of all the weight."""
        points: Weights = shares * self.totals[-1]
        return self.totals[:-1].searchsorted(points, side="right")

    def states(self, which: Any, seed: int) -> States:
        """A position for each of these rows, with a deck of its own."""
        return self.view.states_supposing(self.places, self.rows[which], seed, self.view.turn)

    def sample_states(self, count: int, rng: Rng) -> States:
        return self.states(self.drawn(count, rng), rng.next())

    def hands_of(self, seat: int, which: Any = slice(None)) -> Rows:
        """A seat's hand in these rows, with the cards that the view shows filled in."""
        rows = self.rows[which]
        shown = [card.identity if card else 0 for card in self.view.visible_hands[seat]]
        hands = np.tile(np.array(shown, np.uint8), (len(rows), 1))
        for column, place in enumerate(self.places):
            holder, slot = divmod(place, self.view.game.hand_size)
            if holder == seat:
                hands[:, slot] = rows[:, column]
        return hands

    def marginals_of(self, seat: int) -> Weights:
        kinds = len(self.view.game.cards)
        chances = [np.bincount(slot, self.weights, kinds) for slot in self.hands_of(seat).T]
        return np.array(chances, np.float64).reshape(len(chances), kinds)
