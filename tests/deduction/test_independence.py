"""Wherever generators come from a counter, neighbours must be unrelated."""

import numpy as np
import pytest
from scipy import stats

import airparade as ap

GAME, COUNT = ap.load("hanabi"), 30_000


def top_cards(states):
    states.apply(np.full(len(states), GAME.action("play 0")))
    return states.hands[:, 0, -1]


def supposed_decks():
    view = GAME.new(0).view(0)
    return top_cards(
        view.states_supposing(
            bytes(range(5)), view.sample_hands(1, ap.Rng(0)).repeat(COUNT, 0), 7, 0
        )
    )


def crowd_streams():
    states = ap.States.of([GAME.new(0)]).take([0] * COUNT)
    states.play("random", ap.Rng(0), moves=1)
    return np.array([state.actions[0] for state in states])


def batch_suits():
    batch = ap.Batch(GAME, COUNT, shuffle_suits=True)
    batch.reset()
    return batch.permutations[:, 0, 0]


SERIES = {
    "deals": lambda: top_cards(ap.States.new(GAME, range(COUNT))),
    "first players": lambda: ap.States.new(ap.load(), range(COUNT)).player,
    "generators": lambda: np.array([ap.Rng(seed).below(25) for seed in range(COUNT)]),
    "supposed decks": supposed_decks,
    "a crowd's generators": crowd_streams,
    "a batch's suits": batch_suits,
}


@pytest.mark.parametrize("name", SERIES)
def test_neighbours_are_independent(name):
    values = SERIES[name]()
    for lag in 1, 2, 8:
        table = stats.contingency.crosstab(values[:-lag], values[lag:]).count
        assert 1e-4 < stats.chi2_contingency(table).pvalue < 1 - 1e-4
