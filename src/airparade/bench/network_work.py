"""Networks in the core, beside the same weights in NumPy; and the bot that learns."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import airparade as ap
from airparade.bench import work
from airparade.bench.timing import Row, Step
from airparade.bots.learned.weights import TOWER_FACTS, shipped
from airparade.training import Trained
from airparade.training.recipes import RECIPES, Span
from airparade.training.run import Run

SMALL = (658, 128, 20)
LARGE = (658, 512, 512, 20)
Layers = list[tuple[NDArray[np.float32], NDArray[np.float32]]]


def random_layers(sizes: tuple[int, ...]) -> Layers:
    rng = np.random.default_rng(0)
    layers = []
    for inputs, outputs in itertools.pairwise(sizes):
        weights = rng.normal(scale=inputs**-0.5, size=(inputs, outputs))
        layers.append((weights.astype(np.float32), np.zeros(outputs, np.float32)))
    return layers


def numpy_logits(layers: Layers, obs: NDArray[np.uint8]) -> NDArray[np.float32]:
    values = obs.astype(np.float32)
    for weights, bias in layers[:-1]:
        values = np.maximum(values @ weights + bias, 0)
    weights, bias = layers[-1]
    return values @ weights + bias


def network_games(sizes: tuple[int, ...], in_core: bool, threads: int = 1) -> Step:
    layers = random_layers(sizes)

    def chances(obs: NDArray[np.uint8], mask: NDArray[np.bool_]) -> Any:
        logits = numpy_logits(layers, obs)
        return np.exp(logits - logits.max(axis=1, keepdims=True))

    policy = ap.Network(layers) if in_core else ap.ArrayPolicy(chances)
    game = ap.load("hanabi")
    seeds = ap.Rng(0)
    return lambda: ap.simulate(game, policy, 5000 * threads, seeds.next(), threads).moves


def single_views(in_core: bool) -> Step:
    layers = random_layers(SMALL)
    logits = ap.Network(layers).logits if in_core else partial(numpy_logits, layers)
    states = ap.States.new(ap.load("hanabi"), range(500))
    states.play("tips", ap.Rng(0), 20)
    rows = list(states.observations()[:, None])
    return lambda: len([logits(row) for row in rows])


def training_games(threads: int) -> Step:
    """From the shipped weights and with a rate of zero, so that every round does the same work."""
    recipe = RECIPES[TOWER_FACTS]._replace(rate=Span(0, 0))
    start = Trained(shipped("tower-4"), [], 0, 0)
    run = Run(ap.load("tower"), TOWER_FACTS, recipe, 0, threads, start)

    def step() -> int:
        before = run.games
        with threadpool_limits(1, "blas"):
            run.step(math.inf, 0.5)
        return run.games - before

    return step


def rows() -> Iterator[Row]:
    for sizes in SMALL, LARGE:
        name = f"Network {'-'.join(map(str, sizes))}"
        games = partial(network_games, sizes)
        yield Row(name, "moves", partial(games, True), "NumPy", partial(games, False))
    one = partial(single_views, True)
    yield Row("Network, one view", "calls", one, "NumPy", partial(single_views, False))
    small = partial(network_games, SMALL, True)
    yield Row("Network, two threads", "moves", partial(small, 2), "one thread", small)
    bots = partial(work.core_games, "hanabi", 2, games=500)
    learned = partial(bots, bot="learned")
    yield Row("learned, hanabi", "moves", learned, "expert", partial(bots, bot="expert"))
    two = partial(training_games, 2)
    yield Row("training, two threads", "games", two, "one thread", partial(training_games, 1))
