"""AlphaZero for a game of hidden cards: a tree search over many games trains its own network.

Run `python examples/alphazero.py`. docs/own-search.md walks through it.
"""

import itertools
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import airparade as ap

Array = NDArray[Any]
GAME = ap.load("air-parade", players=2, suits=2, ranks=3, hand_size=2, hints=3)
GAMES = 128  # that are searched side by side
SIMULATIONS = 24  # for one move
DEEPEST = 4  # of the searcher's own moves in one simulation
EXPLORATION = 4.0  # in points
TEMPERATURE = 0.2  # in points: a move that is so much better becomes e times as likely
EVEN_SHARE = 0.05  # of the prior, so that no move is ever ruled out
HANDS = 32
WIDTH = 128
LEARNING_RATE = 0.003
ROWS_IN_A_STEP = 128
PASSES = 3  # over each round's moves


class Tree:
    """A node for each view in which the searcher has been to move, in any of the games."""

    def __init__(self, games: int) -> None:
        self.numbers: dict[tuple[int, int], int] = {}
        self.visits = np.zeros((games * (SIMULATIONS * DEEPEST + 1), GAME.num_actions))
        self.totals = np.zeros_like(self.visits)

    def find(self, keys: Array) -> tuple[Array, Array]:
        """Each game's node, and whether it is new."""
        known = len(self.numbers)
        found = [self.numbers.setdefault(it, len(self.numbers)) for it in enumerate(keys.tolist())]
        return np.array(found), np.array(found) >= known

    def means(self, nodes: Array, expected: Array) -> Array:
        """A move that has not been tried is taken to give what is `expected` of the node."""
        visits = self.visits[nodes]
        return np.where(visits > 0, self.totals[nodes] / np.maximum(visits, 1), expected[:, None])

    def select(self, nodes: Array, prior: Array, expected: Array) -> Array:
        visits = self.visits[nodes]
        bonus = EXPLORATION * prior * np.sqrt(1 + visits.sum(axis=1, keepdims=True)) / (1 + visits)
        worth = np.where(prior > 0, self.means(nodes, expected) + bonus, -np.inf)
        return np.array(worth.argmax(axis=1))


def ask(net: ap.Network, states: ap.States) -> tuple[Array, Array]:
    """The prior over each mover's actions, and the final score that it expects."""
    chances, to_come = net.evaluate(states)
    assert to_come is not None
    return chances + EVEN_SHARE / GAME.num_actions * states.legal_masks(), states.score + to_come


def simulate(tree: Tree, worlds: ap.States, net: ap.Network, rng: ap.Rng) -> None:
    """Go down the tree once in each game, and credit the score to the moves on the way."""
    seats = worlds.player
    going = ~worlds.done
    path = []
    for _ in range(DEEPEST):
        nodes, is_new = tree.find(worlds.keys(seat=seats))
        going = going & ~is_new & ~worlds.done
        if not going.any():
            break
        actions = tree.select(nodes, *ask(net, worlds))
        path.append((nodes[going], actions[going], going))
        worlds.apply(actions, where=going)
        worlds.apply(worlds.choose(net, rng), where=going)  # the partner knows nothing of the tree
    scores = ask(net, worlds)[1]
    for nodes, actions, games in path:
        np.add.at(tree.visits, (nodes, actions), 1)
        np.add.at(tree.totals, (nodes, actions), scores[games])


def search(states: ap.States, beliefs: ap.Beliefs, net: ap.Network, rng: ap.Rng) -> Array:
    """Each mover's chances, improved by the search."""
    tree = Tree(len(states))
    roots, _ = tree.find(states.keys(seat=states.player))
    worlds = beliefs.sample_states(SIMULATIONS, rng)
    for simulation in range(SIMULATIONS):
        simulate(tree, worlds[simulation::SIMULATIONS], net, rng)
    prior, expected = ask(net, states)
    improved = prior * np.exp((tree.means(roots, expected) - expected[:, None]) / TEMPERATURE)
    return np.array(improved / np.maximum(improved.sum(axis=1, keepdims=True), 1e-300))


def self_play(net: ap.Network, rng: ap.Rng) -> list[Array]:
    """For every move: the observation, the legal moves, the new chances, the points to come."""
    states = ap.States.new(GAME, [rng.next() for _ in range(GAMES)])
    beliefs = ap.Beliefs(states, net, hands=HANDS)
    turns = []
    while not states.done.all():
        chances = search(states, beliefs, net, rng)
        masks = states.legal_masks()
        turns.append((~states.done, states.observations(), masks, chances, states.score))
        draws = np.random.default_rng(rng.next()).exponential(size=chances.shape)
        states.apply((chances / draws).argmax(axis=1))
        beliefs.update(states)
    going, obs, masks, chances, scores = map(np.array, zip(*turns, strict=True))
    return [obs[going], masks[going], chances[going], (states.score - scores)[going]]


class Model:
    """One hidden layer, trained by RMSProp. Its last output is the value."""

    def __init__(self) -> None:
        self.noise = np.random.default_rng(0)
        sizes = GAME.observation_size, WIDTH, GAME.num_actions + 1
        self.weights = []
        for inputs, outputs in itertools.pairwise(sizes):
            self.weights += [self.noise.normal(size=(inputs, outputs)) / inputs, np.zeros(outputs)]
        self.squares = [np.full_like(weights, 1e-3) for weights in self.weights]

    def network(self) -> ap.Network:
        return ap.Network(list(zip(self.weights[::2], self.weights[1::2], strict=True)))

    def learn(self, moves: list[Array]) -> None:
        order = self.noise.permutation(PASSES * len(moves[0])) % len(moves[0])
        for rows in np.array_split(order, len(order) // ROWS_IN_A_STEP):
            slopes = self.slopes(*(array[rows] for array in moves))
            for weights, squares, slope in zip(self.weights, self.squares, slopes, strict=True):
                squares += 0.01 * (slope**2 - squares)
                weights -= LEARNING_RATE * slope / (np.sqrt(squares) + 1e-6)

    def slopes(self, obs: Array, masks: Array, wanted: Array, to_come: Array) -> list[Array]:
        first, first_bias, last, last_bias = self.weights
        hidden = np.maximum(obs @ first + first_bias, 0)
        outputs = hidden @ last + last_bias
        logits = np.where(masks, outputs[:, :-1], -np.inf)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        errors = np.column_stack([chances - wanted, 0.2 * (outputs[:, -1] - to_come)]) / len(obs)
        inner = errors @ last.T * (hidden > 0)
        return [obs.T @ inner, inner.sum(axis=0), hidden.T @ errors, errors.sum(axis=0)]


def train(rounds: int) -> ap.Network:
    model = Model()
    rng = ap.Rng(0)
    started = time.monotonic()
    for number in range(rounds):
        if number % 10 == 0:
            score = ap.simulate(GAME, model.network(), games=2000).mean
            print(f"{time.monotonic() - started:3.0f} s: {score:.2f} of {GAME.max_score}")
        model.learn(self_play(model.network(), rng))
    return model.network()


if __name__ == "__main__":
    print(f"trained: {ap.simulate(GAME, train(90), games=2000, seed=1).mean:.2f}")
