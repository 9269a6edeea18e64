"""The base of the searches."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from airparade._core import Agent
from airparade.storage.pickles import Pickled

if TYPE_CHECKING:
    from airparade._core import Rng, View

_Self = TypeVar("_Self", bound="Searcher")


class Searcher(Pickled, Agent):
    """A copy that has a seat keeps what it has read of the partners through the game."""

    _UNSTORED: ClassVar[tuple[str, ...]] = ("_is_seated", "_kept")
    _is_seated = False
    _kept: Any = None

    def start(self, view: View) -> None:
        self._is_seated = True

    def act(self, view: View, rng: Rng) -> int:
        return int(self(view, rng))

    def copy(self: _Self) -> _Self:
        """It shares the blueprint, and reads the partners afresh."""
        twin = copy.copy(self)
        twin._is_seated = self._is_seated
        return twin
