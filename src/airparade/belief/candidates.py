"""A belief's candidates, and how they follow a game.

In hindsight, the hidden cards at any earlier turn were some that have since been shown, and the
oldest few of those that are hidden now. So candidates grow one card at a time, and each stage is
weighed by the moves made before the next card was drawn.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import Rng, trials_for
from airparade.belief._branch import branch
from airparade.stopping import raise_if_stopped

if TYPE_CHECKING:
    from airparade._core import Lineup, States, View
    from airparade.games.spec import HiddenCard

Rows = NDArray[np.uint8]
Weights = NDArray[np.float64]
Memories = list[NDArray[Any] | None]

ROWS_AT_ONCE = 2048  # their positions stay in the cache
TURNS_AT_ONCE = 64  # so that a product of chances cannot underflow
# How likely a search is to choose a given move, beside its blueprint's. It picks its hints for how
# the blueprint reads them, so more doubt would only blur them.
SEARCHED_MOVE = 0.001
MEMORY_KEPT = 32_000_000  # bytes; past this, the partners' memories are rebuilt at each stage


class Candidates(NamedTuple):
    """A row for each, with an identity for each of `cards`. They are never changed in place."""

    cards: tuple[HiddenCard, ...] = ()
    rows: Rows = np.zeros((1, 0), np.uint8)
    weights: Weights = np.ones(1)
    surprises: NDArray[np.uint16] = np.zeros(1, np.uint16)  # moves that the floor had to cover
    memories: Memories | None = None  # the partners', at `turn`
    turn: int = 0  # the moves before this one are weighed
    exact: bool = True

    def take(self, which: NDArray[Any]) -> Candidates:
        memories = self.memories and [it if it is None else it[which] for it in self.memories]
        return self._replace(
            rows=self.rows[which],
            weights=self.weights[which],
            surprises=self.surprises[which],
            memories=memories,
        )

    def states(self, view: View, which: Any, seed: int, turn: int) -> States:
        """Positions at a turn of the view's game, one for each of these rows."""
        places = bytes(card.seat * view.game.hand_size + card.slot for card in self.cards)
        return view.states_supposing(places, self.rows[which], seed, turn)

    @property
    def effective(self) -> float:
        return (
            float(self.weights.sum() ** 2 / (self.weights @ self.weights)) if len(self.rows) else 0
        )

    def thinned(self, most: int, rng: Rng) -> Candidates:
        if len(self.rows) <= most:
            return self
        kept, _, weights, _ = branch(self.rows[:, :0].copy(), self.weights, b"\1", most, rng)
        return self.take(kept)._replace(weights=weights, exact=False)


def copies_for(view: View, cards: tuple[HiddenCard, ...] | list[HiddenCard]) -> Rows:
    """[card, identity]: the unseen copies that fit each card's hints."""
    unseen = np.zeros(len(view.game.cards), np.uint8)
    masks = view.masks
    for card, count in view.deck_overlay().items():
        unseen[card.identity] = count
    own = np.array([masks[card.seat][card.slot] for card in cards], np.int64)
    copies: Rows = unseen * (own[:, None] >> np.arange(len(unseen)) & 1).astype(np.uint8)
    return copies


def _ways(rows: Rows, copies: Rows) -> Weights:
    """The ways to make each row from physical cards."""
    ways = np.ones(len(rows))
    columns = rows.T.copy()
    for at, column in enumerate(columns):
        left = copies[at].astype(np.int8)[column]
        for older in columns[:at]:
            left -= older == column
        ways *= np.maximum(left, 0)
    return ways


def carried_over(found: Candidates, old: View, view: View) -> Candidates:
    """The candidates of an earlier view that fit what has been shown and hinted since."""
    hidden, shown = view.game.spec.hidden_cards(view)
    now = {card.name: card for card in hidden}
    fits = np.ones(len(found.rows), np.bool_)
    for at, card in enumerate(found.cards):
        if card.name not in now:
            fits &= found.rows[:, at] == shown[card.name]
    columns = [at for at, card in enumerate(found.cards) if card.name in now]
    found = found if fits.all() else found.take(fits)
    cards = tuple(now[found.cards[at].name] for at in columns)
    rows = np.ascontiguousarray(found.rows[:, columns])
    weights = _ways(rows, copies_for(view, cards))
    weights *= found.weights / _ways(found.rows, copies_for(old, found.cards))
    return found._replace(cards=cards, rows=rows, weights=weights).take(weights > 0)


class Weigher(NamedTuple):
    """Weighs candidates by the chance that the `partners` would have made their moves."""

    partners: Lineup
    floor: float
    trials: int | None
    searching_from: tuple[int, ...] = ()  # the turn from which each seat may leave its policy

    def follow(self, found: Candidates, view: View, most: int, rng: Rng) -> Candidates:
        """Bring candidates up to the view's turn, keeping no more than `most` at any stage."""
        guessed = {card.name for card in found.cards}
        new = [card for card in view.game.spec.hidden_cards(view)[0] if card.name not in guessed]
        for card, copies in zip(new, copies_for(view, new), strict=True):
            found = self._weighed(found, view, card.drawn_on, rng)
            parents, cards, weights, exact = branch(
                found.rows, found.weights, copies.tobytes(), most, rng
            )
            if len(parents) * self.partners.private_bytes > MEMORY_KEPT:
                found = found._replace(memories=None)
            found = found.take(parents)
            found = found._replace(
                cards=(*found.cards, card),
                rows=np.column_stack([found.rows, cards]),
                weights=weights,
                exact=found.exact and exact,
            )
        return self._weighed(found, view, view.turn, rng)

    def _weighed(self, found: Candidates, view: View, stop: int, rng: Rng) -> Candidates:
        while found.turn < stop and len(found.rows):
            found = self._stage(found, view, min(found.turn + TURNS_AT_ONCE, stop), rng)
        return found

    def _stage(self, found: Candidates, view: View, stop: int, rng: Rng) -> Candidates:
        weights = found.weights.copy()
        surprises = found.surprises.copy()
        size = len(found.rows)
        moves = view.history[found.turn : stop]
        keeping = 0 < size * self.partners.private_bytes <= MEMORY_KEPT
        if not keeping and all(move.player == view.seat for move in moves):
            return found._replace(memories=None, turn=stop)
        parts = []
        for first in range(0, size, ROWS_AT_ONCE):
            raise_if_stopped()
            part = slice(first, first + ROWS_AT_ONCE)
            memories = found.memories and [it if it is None else it[part] for it in found.memories]
            states = found.states(view, part, 0, found.turn)
            games = self.partners.playouts(states, rng.next(), memories=memories)
            for left, move in zip(range(len(moves), 0, -1), moves, strict=True):
                if move.player != view.seat:
                    chances = games.chances(move.action, self.trials or trials_for(size))
                    if self.searching_from and stop - left >= self.searching_from[move.player]:
                        chances = np.maximum(chances, SEARCHED_MOVE)
                    weights[part] *= np.maximum(chances, self.floor)
                    surprises[part] += chances == 0
                    games.alive[:] = weights[part] > 0
                if keeping or left > 1:
                    games.repeat(move.action)
            parts.append(games.memories() if keeping else [])
        kept = [None if it[0] is None else np.concatenate(it) for it in zip(*parts, strict=True)]
        alive = weights > 0
        weights /= weights.max() or 1
        found = found._replace(
            weights=weights, surprises=surprises, memories=kept or None, turn=stop
        )
        return found if alive.all() else found.take(alive)
