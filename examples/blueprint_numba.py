"""A whole blueprint search in Numba, on the engine's native belief. Every seat may run it.

Run `python examples/blueprint_numba.py` to set it against the built-in `search`.
"""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

import airparade as ap
import airparade.numba as apn

Array = NDArray[Any]
MOVES = 6  # the likeliest ones are tried
POINTS_PER_NAT = 0.005  # what a move must gain for being less likely under the blueprint
ROUND = 8  # worlds between two looks at which moves to drop
DEPTH = 5  # moves of a rollout, after which the value network takes over
LAST_CARDS = 4  # with so few in the deck, a rollout goes to the end
READER = ap.bot("learned", temperature=0.5)


@numba.njit(nogil=True)
def roll_out(
    rules: Array, team: int, memory: Array, world: Array, action: int, depth: int, rng: Array
) -> float:
    pos = world.copy()
    memory = memory.copy()
    apn.advance(rules, team, memory, pos, action)
    for _ in range(depth):
        if apn.done(rules, pos):
            break
        apn.advance(rules, team, memory, pos, apn.choose(rules, team, memory, pos, rng))
    return apn.estimate(rules, team, memory, pos)


@numba.njit(nogil=True)
def is_behind(gaps: Array) -> Any:
    """Whether a move trails by more than two standard errors, allowing for a gap not yet seen."""
    error = np.sqrt(gaps.var() * len(gaps) + 0.1) / len(gaps)
    return gaps.mean() < -2.2 * error


@numba.njit(nogil=True)
def best_move(engine: Any, game: Any, actions: Array, handicaps: Array, rollouts: int) -> Any:
    rules, team, readers, belief = engine
    view, history, rng = game
    world = apn.new_position()
    memory = apn.new_memory(rules, team)
    apn.believe(rules, readers, belief, view, history)
    depth = DEPTH if apn.deck_size(rules, view) > LAST_CARDS else 1000
    scores = np.zeros((len(actions), rollouts + ROUND))
    running = np.arange(len(actions))
    leader = 0
    worlds = 0
    while rollouts > 0 and len(running) > 1:
        for _ in range(ROUND):
            if not apn.sample_belief(rules, readers, belief, rng, world):
                return actions[0]
            apn.recall(rules, team, memory, world, history)
            for move in running:
                score = roll_out(rules, team, memory, world, actions[move], depth, rng)
                scores[move, worlds] = score - handicaps[move]
            worlds += 1
            rollouts -= len(running)
        leader = running[scores[running].sum(axis=1).argmax()]
        gaps = scores[:, :worlds] - scores[leader, :worlds]
        running = np.array([move for move in running if not is_behind(gaps[move])])
    return actions[leader]


class BlueprintSearch(ap.Agent):
    """`learned` rolls out, and the same bot at a temperature gives the partners' chances."""

    def __init__(self, rollouts: int = 200, hands: int = 80) -> None:
        self.rollouts = rollouts
        self.hands = hands

    def start(self, view: ap.View) -> None:
        self.rules = apn.rules_of(view.game)
        readers = apn.team_of(view.game, READER)
        belief = apn.new_belief(self.rules, readers, self.hands)
        self.engine = self.rules, apn.team_of(view.game, "learned"), readers, belief

    def act(self, view: ap.View, rng: ap.Rng) -> Any:
        chances = view.probabilities(READER)
        actions = np.argsort(-chances)[:MOVES]
        actions = actions[chances[actions] > 1e-10]
        if len(actions) == 1:
            return actions[0]
        handicaps = -POINTS_PER_NAT * np.log(chances[actions])
        generator = apn.rng_new(self.rules, rng.below(2**62))
        game = apn.load_view(view), apn.load_history(view), generator
        return best_move(self.engine, game, actions, handicaps, self.rollouts)


if __name__ == "__main__":
    built_in = ap.bot("search", rollouts=200)
    found = ap.compare(ap.load("hanabi"), BlueprintSearch(), built_in, 200, seed=2026, adjust=True)
    print(f"this search scores {found.policy.adjusted_mean:.2f}")
    print(
        f"its lead on the built-in: {found.adjusted_difference:+.3f} ± {found.adjusted_stderr:.3f}"
    )
