"""What may become of a card that is played or discarded, by hints and counting alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from airparade._core import View


class Fate(NamedTuple):
    """Exact chances. The first three add up to 1, and `lost` is a part of `discarded`."""

    scores: float
    booms: float
    discarded: float
    lost: float  # it is the last copy of a card that is needed

    @property
    def risk(self) -> float:
        return self.booms + self.lost


def fates_of(view: View) -> dict[int, Fate]:
    """By each of the mover's legal plays and discards."""
    game = view.game
    if not game.spec.has_deck:
        return {}
    marginals = view.marginals()
    playable = _flags(view, view.playable)
    last_copies = _flags(view, view.last_copies)
    inverted = np.array([card[0] in game.notation.deck.inverted for card in game.cards])
    fates = {}
    for action in view.legal_actions():
        info = game.notation.actions[action]
        if info.kind == "hint":
            continue
        chances = _top_card(view, marginals) if info.slot is None else marginals[info.slot]
        to_pile = inverted != (info.kind == "play")
        ways = to_pile & playable, to_pile & ~playable, ~to_pile, ~to_pile & last_copies
        fates[action] = Fate(*(round(float(chances[way].sum()), 9) for way in ways))
    return fates


def _flags(view: View, cards: int) -> NDArray[np.bool_]:
    return np.array([cards >> card.identity & 1 for card in view.game.cards], np.bool_)


def _top_card(view: View, marginals: NDArray[np.float64]) -> NDArray[np.float64]:
    unseen = view.deck_overlay()
    copies = np.array([unseen.get(card, 0) for card in view.game.cards])
    chances: NDArray[np.float64] = (copies - marginals.sum(axis=0)) / view.deck_size
    return chances


def percent(chance: float) -> str:
    """Only a certainty reads as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    return f"{min(max(chance, 0.01), 0.99):.0%}"
