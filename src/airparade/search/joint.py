"""Several searchers at one table.

A search reads its partners by their blueprint, so two that search at once misread each other. They
agree instead, from public facts, on who may leave the blueprint when (Lerer and others, 2020). The
*leader*, in the lowest seat, always may. The others may near the end of the deck, where few hands
are left and the search is exact. A move that may have come from a search is only weak evidence.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, NamedTuple

from airparade.belief.belief import Belief

if TYPE_CHECKING:
    from airparade._core import View

ENDGAME_CARDS = 3
NEVER = sys.maxsize
FOLLOWER_MARGIN = 0.2  # points: its "exact" gain rests on a guess at the leader's search


class Roles(NamedTuple):
    """The seats that search throughout, and those that search in the endgame."""

    leaders: frozenset[int] = frozenset()
    followers: frozenset[int] = frozenset()

    def searching_from(self, view: View) -> tuple[int, ...]:
        endgame = _endgame_began(view) if self.followers and is_endgame(view) else NEVER
        first_turns = dict.fromkeys(self.followers, endgame) | dict.fromkeys(self.leaders, 0)
        return tuple(first_turns.get(seat, NEVER) for seat in range(view.game.players))


def is_endgame(view: View) -> bool:
    return view.game.spec.has_deck and view.deck_size <= ENDGAME_CARDS


def _endgame_began(view: View) -> int:
    """The first turn with so few cards in the deck."""
    history = view.history
    turn = view.turn
    if view.turns_left is not None:  # the last round draws nothing
        turn -= view.game.players - view.turns_left
    draws = ENDGAME_CARDS + 1 - view.deck_size
    while turn > 0 and (draws := draws - (history[turn - 1].card is not None)):
        turn -= 1
    return max(turn, 0)


class JointBelief(Belief):
    """A belief about partners some of whom search."""

    _UNSTORED = (*Belief._UNSTORED, "_roles")

    def __init__(self, roles: Roles, *args: Any, **options: Any) -> None:
        self._roles = roles
        super().__init__(*args, **options)

    def _searching_from(self, view: View) -> tuple[int, ...]:
        return self._roles.searching_from(view)
