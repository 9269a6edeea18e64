"""What the searches share: a belief about the partners, which a seat keeps from turn to turn."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from airparade.deduction.belief import Belief
from airparade.errors import NoHandFits
from airparade.policy.agent import Agent
from airparade.search.joint import JointBelief, Roles

if TYPE_CHECKING:
    from airparade._objects.rng import Rng
    from airparade._objects.view import View
    from airparade.policy._lineup import Lineup

_FEWEST_HANDS = 200


class Reader:
    """One seat's belief. It trusts the blueprint wholly, until no hand explains a partner."""

    def __init__(self, roles: Roles | None = None) -> None:
        self._roles = roles or Roles()
        self._belief: Belief | None = None

    def belief(self, view: View, lineup: Lineup, hands: int, floor: float, seed: int) -> Belief:
        """`hands` is the most that it tries; it starts with fewer, and grows as it must."""
        with contextlib.suppress(NoHandFits):
            if self._belief is None:
                size = max(min(hands, _FEWEST_HANDS), hands // (64 if lineup.compiled else 16))
                self._belief = JointBelief(
                    self._roles, view, lineup.players, floor=0, max_hands=size, seed=seed
                )
            else:
                self._belief.update(view)
            return self._belief
        size = max(min(hands, _FEWEST_HANDS), hands // 64)
        self._belief = JointBelief(
            self._roles, view, lineup.players, floor=floor, max_hands=size, seed=seed
        )
        return self._belief


class Searcher(Agent):
    """A search at one seat of one game."""

    def __init__(
        self, search: Callable[[View, Rng, Reader], int], roles: Roles | None = None
    ) -> None:
        self._search = search
        self._roles = roles
        self._reader = Reader(roles)

    def act(self, view: View, rng: Rng) -> int:
        return self._search(view, rng, self._reader)

    def copy(self) -> Searcher:
        return Searcher(self._search, self._roles)
