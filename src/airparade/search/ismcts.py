"""`ismcts`: single-observer Information Set MCTS (Cowling, Powley and Whitehouse, 2012)."""

from __future__ import annotations

import copy
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from airparade._core import Lineup, check_policies, check_turn
from airparade.errors import real_number, whole_number
from airparade.search._search import Tree
from airparade.search.scoring import Evaluator
from airparade.search.searcher import Searcher
from airparade.search.trusting import TrustingReader
from airparade.storage.pickles import stored_as_named

if TYPE_CHECKING:
    from airparade._core import Game, Playouts, Rng, View
    from airparade.core.seats import Player, Policies, Seat

MAX_ITERATIONS = 10_000_000
_HANDS_FOR_AN_ITERATION = 64
_FLOOR = 0.01
_MOST_CHECKED = 10_000
_WAVES, _WIDEST_WAVE = 32, 256  # iterations go down the tree in waves


class Ismcts(Searcher):
    """Grows one tree over `iterations` worlds, in either game. `exploration` is in points.

    `rollout` is any policy: by default `tips`, and in Tower `trader`. The partners are taken to
    play it, and the worlds are drawn from a Belief about them. The tree's move is made only if it
    then beats the rollout policy's on fresh worlds. At a table of its own it sits at seat 0, and
    the rollout policy takes the other seats, unless that is random and so has no habits to misread.
    """

    name = "ismcts"
    _STORED = stored_as_named("iterations", "exploration", "rollout")

    def __init__(
        self, iterations: int = 1000, exploration: float = 1.0, rollout: Policies | None = None
    ) -> None:
        if rollout is not None:
            check_policies(rollout)
        self.iterations = whole_number("iterations", iterations, 1, MAX_ITERATIONS)
        self.exploration = real_number("exploration", exploration, 0, 1e6)
        self.rollout = rollout

    def at_seat(self, seat: Seat) -> Player:
        """At a table of its own it leaves all seats but the first to its rollout policy."""
        if not seat.alone or seat.number == 0:
            return self
        lineup = self._lineup(seat.game)
        return self if lineup.uniform else lineup.players[seat.number]

    def declared_options(self) -> dict[str, object]:
        """Its three options."""
        return {name: getattr(self, name) for name in self._STORED}

    def _lineup(self, game: Game) -> Lineup:
        return Lineup(game, self.rollout or game.spec.defaults.usual_bot)

    def _reader(self, lineup: Lineup) -> TrustingReader:
        most = lineup.game.spec.defaults.hands_at_one_seat
        hands = min(most, _HANDS_FOR_AN_ITERATION * self.iterations)
        reader: TrustingReader = self._kept or TrustingReader(lineup, hands, _FLOOR)
        if self._is_seated:
            self._kept = reader
        return reader

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        own_rng = copy.copy(rng)  # so that a failure changes nothing
        lineup = self._lineup(view.game)
        belief = self._reader(lineup).read(view)
        tree = Tree(self.iterations, self.exploration)
        width = min(self.iterations // _WAVES + 1, _WIDEST_WAVE)
        for done in range(0, self.iterations, width):
            worlds = belief.sample_states(min(width, self.iterations - done), own_rng)
            _walk(tree, lineup.playouts(worlds, own_rng.next()), view.player, own_rng)
        action = max(tree.root_moves(), key=lambda move: move[1:])[0]
        usual = lineup.choose(view, own_rng)
        if action != usual and not lineup.uniform:
            rollouts = 2 * min(self.iterations // 4 + 2, _MOST_CHECKED)
            worlds_of = partial(belief.sample_states, rng=own_rng)
            handicaps = {usual: 0.0, action: 0.0}
            action = Evaluator(lineup).race(handicaps, worlds_of, own_rng, rollouts).chosen()
        rng.copy_from(own_rng)
        return action

    def __repr__(self) -> str:
        return f"<Ismcts with {self.iterations} iterations>"


def _walk(tree: Tree, games: Playouts, seat: int, rng: Rng) -> None:
    """Take each game down the tree until it adds a node, roll it out, and count its score."""
    states = games.states()
    tree.begin(len(states))
    while games.alive.any():
        actions, inside = tree.descend(states, games.choose(), seat, rng)
        games.advance(actions)
        games.alive[:] = inside
    games.alive[:] = np.True_
    tree.count(games.roll_out().astype(np.int32))
