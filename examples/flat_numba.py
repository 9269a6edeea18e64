"""Flat Monte Carlo in Numba, for both games."""

import numba
import numpy as np
from numpy.typing import NDArray

import airparade as ap
import airparade.numba as apn

Words = NDArray[np.uint64]


@numba.njit(nogil=True)
def search(rules: Words, view: Words, samples: int, seed: int, totals: NDArray[np.int64]) -> None:
    rng = apn.rng_new(rules, seed)
    world, after = apn.new_position(), apn.new_position()
    for _ in range(samples):
        apn.sample(rules, view, rng, world)
        for action in range(len(totals)):
            apn.copy(rules, after, world)
            if apn.apply(rules, after, action):
                apn.rollout(rules, after, rng)
                totals[action] += apn.score(rules, after)


def action_totals(view: ap.View, samples: int, seed: int) -> list[int]:
    """For each action, the total score of random play after it, over samples of the view."""
    totals = np.zeros(view.game.num_actions, np.int64)
    search(apn.rules_of(view.game), apn.load_view(view), samples, seed, totals)
    return [int(total) for total in totals]


@numba.njit(nogil=True)
def play(rules: Words, games: int, seed: int) -> int:
    rng, position, moves = apn.rng_new(rules, seed), apn.new_position(), 0
    for index in range(games):
        apn.new_game(rules, position, seed + index)
        moves += apn.rollout(rules, position, rng)
    return moves


def random_games(game: ap.Game, games: int, seed: int) -> int:
    """Deal and play games at random, and count the moves."""
    return int(play(apn.rules_of(game), games, seed))


@apn.policy
def policy(rules: Words, view: Words, rng: Words) -> int:
    return apn.rng_pick(rules, rng, apn.legal_mask(rules, view))


if __name__ == "__main__":
    view = ap.load("air-parade").new(seed=7).view()
    totals = action_totals(view, samples=2000, seed=1)
    print(view.game.describe(max(view.legal_actions(), key=totals.__getitem__)))
