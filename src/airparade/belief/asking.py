"""Asking partners who are written in Python, or whose memory depends on the hidden cards."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import game_seed

if TYPE_CHECKING:
    from airparade._core import Lineup, Playouts, View
    from airparade.belief.candidates import Rows, Weights
    from airparade.games.history import Move

MEMORY_KEPT = 32_000_000  # bytes; past this, memories are rebuilt from the deal
_NO_CARD = 255
Memories = list[NDArray[Any] | None]


class Recollection(NamedTuple):
    """The partners' memories in some worlds, after the same `moves`."""

    moves: tuple[Move, ...]
    keys: NDArray[np.uint64]  # of the worlds, rising
    memories: Memories


class Questioner:
    """Answers a Filter's questions about one view. From move to move it carries the partners'
    memories along, and it starts from those that an `earlier` one has ended with."""

    def __init__(self, partners: Lineup, view: View, seed: int, earlier: Recollection | None):
        self._partners = partners
        self._view = view
        self._moves = tuple(view.history)
        self._seed = seed
        self._calls = 0
        if earlier is not None and earlier.moves != self._moves[: len(earlier.moves)]:
            earlier = None
        self._earlier = earlier
        self._turn = -1  # of the worlds in `_asked`
        self._asked: list[tuple[NDArray[np.uint64], Memories]] = []

    def __call__(self, places: bytes, rows: Rows, turn: int, trials: int) -> Weights:
        filled = rows[0] != _NO_CARD
        places = np.frombuffer(places, np.uint8)[filled].tobytes()
        rows = rows[:, filled]
        if turn != self._turn:
            self._earlier = self.recollection()
            self._turn = turn
        found = self._find(places, rows)
        chances = np.empty(len(rows))
        for part in found >= 0, found < 0:
            if part.any():
                games = self._games(places, rows[part], found[part])
                chances[part] = games.chances(self._moves[turn].action, trials)
                self._keep(games)
        return chances

    def recollection(self) -> Recollection | None:
        """That of the latest turn which it knows."""
        asked = self._asked
        self._asked = []
        if not asked or (self._earlier is not None and len(self._earlier.moves) > self._turn):
            return self._earlier
        keys = np.concatenate([keys for keys, _ in asked])
        order = keys.argsort()
        by_driver = zip(*(memories for _, memories in asked), strict=True)
        joined = [None if it[0] is None else np.concatenate(it)[order] for it in by_driver]
        return Recollection(self._moves[: self._turn], keys[order], joined)

    def _find(self, places: bytes, rows: Rows) -> NDArray[np.intp]:
        """Where each world lies in the earlier recollection, or -1."""
        earlier = self._earlier
        if earlier is None or len(earlier.moves) > self._turn:
            return np.full(len(rows), -1)
        worlds = self._view.states_supposing(places, rows, 0, len(earlier.moves))
        keys = worlds.keys(deck_order=False)
        found = earlier.keys[:-1].searchsorted(keys)
        return np.where(earlier.keys[found] == keys, found, -1)

    def _games(self, places: bytes, rows: Rows, found: NDArray[np.intp]) -> Playouts:
        start = self._turn
        memories = None
        if self._earlier is not None and found[0] >= 0:
            start = len(self._earlier.moves)
            memories = [None if it is None else it[found] for it in self._earlier.memories]
        self._calls += 1
        worlds = self._view.states_supposing(places, rows, 0, start)
        games = self._partners.playouts(worlds, game_seed(self._seed, self._calls), 1, memories)
        for move in self._moves[start : self._turn]:
            games.repeat(move.action)
        return games

    def _keep(self, games: Playouts) -> None:
        worlds = len(games.alive) + sum(len(keys) for keys, _ in self._asked)
        if 0 < worlds * self._partners.private_bytes <= MEMORY_KEPT:
            self._asked.append((games.states().keys(deck_order=False), games.memories()))
