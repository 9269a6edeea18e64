"""Random layers, and what NumPy makes of them."""

import itertools

import numpy as np

import airparade as ap


def random_layers(sizes, seed=0):
    rng = np.random.default_rng(seed)
    return [
        (rng.normal(size=(inputs, outputs)) / inputs**0.5, rng.normal(size=outputs) / 4)
        for inputs, outputs in itertools.pairwise(sizes)
    ]


def network_for(game, *hidden, **options):
    return ap.Network(random_layers([game.observation_size, *hidden, game.num_actions]), **options)


def numpy_logits(layers, obs, activation="relu"):
    values = obs.astype(np.float64)
    for weights, bias in layers[:-1]:
        values = values @ weights + bias
        values = np.tanh(values) if activation == "tanh" else np.maximum(values, 0)
    return values @ layers[-1][0] + layers[-1][1]
