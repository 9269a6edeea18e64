"""`ismcts`: single-observer Information Set MCTS (Cowling, Powley and Whitehouse, 2012)."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

import numpy as np

from airparade.errors import real_number, whole_number
from airparade.policy._bot import check_turn
from airparade.policy._lineup import Lineup
from airparade.policy.seats import check_policies
from airparade.search._tree import Tree
from airparade.search.searcher import Reader, Searcher

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade._objects.rng import Rng
    from airparade._objects.view import View
    from airparade.policy._crowd import Crowd
    from airparade.policy.seats import Player, Policies

MAX_ITERATIONS = 10_000_000
_FLOOR = 0.01
_MOST_CHECKED = 10_000
_WAVES, _WIDEST_WAVE = 32, 256  # iterations go down the tree in waves


class Ismcts:
    """Grows one tree over `iterations` worlds, in either game. `exploration` is in points.

    `rollout` is any policy: by default `tips`, and in Tower `trader`. The partners are taken to
    play it, and the worlds are drawn from a Belief about them. The tree's move is made only if it
    then beats the rollout policy's on fresh worlds. At a table of its own it sits at seat 0, and
    the rollout policy takes the other seats, unless that is random and so has no habits to misread.
    """

    name = "ismcts"

    def __init__(
        self, iterations: int = 1000, exploration: float = 1.0, rollout: Policies | None = None
    ) -> None:
        if rollout is not None:
            check_policies(rollout)
        self.iterations = whole_number("iterations", iterations, 1, MAX_ITERATIONS)
        self.exploration = real_number("exploration", exploration, 0, 1e6)
        self.rollout = rollout

    def __call__(self, view: View, rng: Rng) -> int:
        return self._choose(view, rng, Reader())

    def _team(self, game: Game) -> list[Player]:
        lineup = Lineup(game, self.rollout or game._spec.rollout_bot)
        return [self] * game.players if lineup.uniform else [self, *lineup.players[1:]]

    def _as_agent(self) -> Player:
        return Searcher(self._choose) if type(self) is Ismcts else self

    def _choose(self, view: View, rng: Rng, reader: Reader) -> int:
        check_turn(view)
        spec = view.game._spec
        own = copy.copy(rng)
        lineup = Lineup(view.game, self.rollout or spec.rollout_bot)
        hands = min(spec.search_hands, 64 * self.iterations)
        belief = reader.belief(view, lineup, hands, _FLOOR, own.next())
        tree = Tree(self.iterations, self.exploration)
        width = min(self.iterations // _WAVES + 1, _WIDEST_WAVE)
        for done in range(0, self.iterations, width):
            worlds = belief.sample_states(min(width, self.iterations - done), own)
            _walk(tree, lineup._crowd(worlds, own.next()), view.player, own)
        action = max(tree.root_moves(), key=lambda move: move[1:])[0]
        usual = lineup._ask(view, own)
        if action != usual and not lineup.uniform:
            worlds = belief.sample_states(min(self.iterations // 4 + 2, _MOST_CHECKED), own)
            action = action if _beats(lineup._crowd(worlds, own.next()), action, usual) else usual
        rng._become(own)
        return action

    def __reduce__(self) -> tuple[Any, ...]:
        return Ismcts, (self.iterations, self.exploration, self.rollout)

    def __repr__(self) -> str:
        return f"<Ismcts with {self.iterations} iterations>"


def _beats(crowd: Crowd, action: int, usual: int) -> bool:
    """Whether a move scores clearly more than the usual one, on the same worlds."""
    worlds = len(crowd.alive)
    pairs = crowd.take(np.arange(worlds).repeat(2))
    pairs.advance(np.tile([action, usual], worlds))
    scores = pairs.rolled_out()
    gains = scores[::2] - scores[1::2]
    return bool(gains.mean() > gains.std(ddof=1) / np.sqrt(worlds))


def _walk(tree: Tree, crowd: Crowd, seat: int, rng: Rng) -> None:
    """Take each game down the tree until it adds a node, roll it out, and count its score."""
    states = crowd.states()
    tree.begin(len(states))
    while crowd.alive.any():
        actions, inside = tree.descend(states, crowd.choose(), seat, rng)
        crowd.advance(actions)
        crowd.alive[:] = inside
    crowd.alive[:] = np.True_
    crowd.play()
    tree.count(states.score)
