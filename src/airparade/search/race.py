"""Moves that are rolled out on the same deals, until all but the best fall behind."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_FIRST_ROUND = 24  # deals before any move is dropped
_LONGEST_ROUND = 256  # between rounds Ctrl-C is heard
_DROP_AT = 2.0  # standard errors behind the leader
_SURE_AT = 0.5  # standard errors ahead of the blueprint, beyond the margin


class Estimate(NamedTuple):
    """A move's expected final score, and the standard error of its gap to the blueprint's."""

    action: int
    score: float
    stderr: float
    rollouts: int


class Race:
    """Running totals for moves that meet the same deals. Move 0 is the blueprint's, and stays in.

    Without a value function the totals are whole numbers, so no result depends on a sum's order.
    """

    def __init__(self, actions: list[int]) -> None:
        self.actions = actions
        self.alive = np.arange(len(actions))
        self.deals = np.zeros(len(actions), np.int64)
        # [a, b], over the deals that both met: a's total score, and the sum of products.
        self.totals = np.zeros((len(actions), len(actions)))
        self.products = np.zeros_like(self.totals)
        self.squares = np.zeros_like(self.totals)
        self.lowest = math.inf
        self.highest = -math.inf

    def running(self) -> list[int]:
        return [self.actions[index] for index in self.alive]

    def next_round(self, budget: int) -> int:
        left = (budget - int(self.deals.sum())) // len(self.alive)
        if not self.deals[0]:
            return max(1, min(left, _FIRST_ROUND))
        if len(self.alive) == 1:
            return 0
        return max(0, min(left, int(self.deals[0]) // 2 + 1, _LONGEST_ROUND))

    def add(self, scores: NDArray[np.float64]) -> None:
        pairs = np.ix_(self.alive, self.alive)
        self.lowest = min(self.lowest, float(scores.min()))
        self.highest = max(self.highest, float(scores.max()))
        self.deals[self.alive] += len(scores)
        self.totals[pairs] += scores.sum(axis=0)[:, None]
        self.squares[pairs] += (scores * scores).sum(axis=0)[:, None]
        self.products[pairs] += scores.T @ scores
        leader = self._leader()
        gaps = [self._gap(int(index), leader) for index in self.alive]
        keep = [gap + _DROP_AT * error >= 0 for gap, error in gaps]
        self.alive = self.alive[[True, *keep[1:]]]

    def _leader(self) -> int:
        return int(self.alive[np.argmax(self.totals[self.alive, 0])])

    def _gap(self, one: int, other: int) -> tuple[float, float]:
        """The mean of one move's score less another's on the same deals, and its standard error."""
        count = int(min(self.deals[one], self.deals[other]))
        mean = float(self.totals[one, other] - self.totals[other, one]) / count
        squares = self.squares[one, other] + self.squares[other, one]
        spread = float(squares - 2 * self.products[one, other]) / count - mean * mean
        return mean, math.sqrt(max(spread, 0) / count)

    def _possible(self, score: float) -> float:
        """A dropped move's gap comes from few deals, and can reach past every score there was."""
        return min(max(score, self.lowest), self.highest)

    def estimates(self, margin: float) -> list[Estimate]:
        usual = float(self.totals[0, 0]) / int(self.deals[0])
        gaps = [self._gap(index, 0) for index in range(len(self.actions))]
        found = [
            Estimate(action, self._possible(usual + gap), error, int(deals))
            for action, (gap, error), deals in zip(self.actions, gaps, self.deals, strict=True)
        ]
        gain, error = gaps[self._leader()]
        chosen = found.pop(self._leader() if gain > margin + _SURE_AT * error else 0)
        return [chosen, *sorted(found, key=lambda estimate: -estimate.score)]
