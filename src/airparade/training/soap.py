"""The optimiser: Adam in the eigenbasis of the gradients (SOAP; Vyas and others, 2024)."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade.storage.archive import Arrays

FIRST_DECAY = 0.9
SECOND_DECAY = 0.99
COVARIANCE_DECAY = 0.97
EPSILON = 0.001  # beside gradients that are summed over thousands of moves
TURNED_EPSILON = 0.1  # some eigenvectors get nothing but rounding errors
TINY = np.float32(1e-12)  # keeps the moments of a dead unit from becoming slow denormals
STEPS_BETWEEN_COVARIANCES = 4
EARLY_STEPS = 20  # which all add to the covariances
STEPS_BETWEEN_BASES = 128  # and before that, at each power of 2

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]


class Basis:
    """The eigenvectors of the gradients' covariance, along one side of a matrix."""

    def __init__(self, size: int) -> None:
        self.covariance: Floats = np.zeros((size, size), np.float32)
        self.vectors: Floats = np.eye(size, dtype=np.float32)

    def note(self, gradient: Floats) -> None:
        """This side is its first."""
        self.covariance *= COVARIANCE_DECAY
        self.covariance += gradient @ gradient.T

    def renew(self) -> Floats:
        """Returns what takes the old coordinates to the new ones."""
        old = self.vectors
        self.vectors = np.linalg.eigh(self.covariance / self.covariance.trace())[1]
        return self.vectors.T @ old

    def grown(self, size: int, places: Rows) -> Basis:
        """With further axes, and these at `places`."""
        larger = Basis(size)
        larger.covariance[np.ix_(places, places)] = self.covariance
        larger.vectors[np.ix_(places, places)] = self.vectors
        return larger


class Soap:
    """Changes one matrix and its two moments, in place.

    If its first gradient has more than `most_rows`, it gets no bases. That leaves plain Adam, on
    the rows that each step touches.
    """

    def __init__(self, weights: Floats, first: Floats, second: Floats, most_rows: int) -> None:
        self.most_rows = most_rows
        self.weights = weights
        self.first = first
        self.second = second
        self.is_turned = False
        self.rows: Rows = np.zeros(0, np.intp)  # that `left` is over
        self.left = Basis(0)
        self.right = Basis(weights.shape[1])

    def rows_to_change(self, touched: Rows, step: int) -> Rows:
        """A basis mixes its rows, so each that has ever been touched takes part in every step."""
        if step == 1:
            self.is_turned = len(touched) <= self.most_rows
        if not self.is_turned:
            return touched
        rows = np.union1d(self.rows, touched)
        if len(rows) > len(self.rows):
            self.left = self.left.grown(len(rows), np.searchsorted(rows, self.rows))
            self.rows = rows
        return rows

    def ascend(self, rows: Rows, gradient: Floats, rate: float, step: int) -> None:
        """`gradient` has the `rows_to_change`. Steps count from 1."""
        gradient += TINY
        if not self.is_turned:
            self.weights[rows] += self._adam(rows, gradient, rate, step, EPSILON)
            return
        if step < EARLY_STEPS or step % STEPS_BETWEEN_COVARIANCES == 0:
            self.left.note(gradient)
            self.right.note(gradient.T)
        if step % STEPS_BETWEEN_BASES == 0 or step.bit_count() == 1:
            self._renew_bases()
        turned = self.left.vectors.T @ gradient @ self.right.vectors
        change = self._adam(rows, turned, rate, step, TURNED_EPSILON)
        self.weights[rows] += self.left.vectors @ change @ self.right.vectors.T

    def _adam(self, rows: Rows, gradient: Floats, rate: float, step: int, epsilon: float) -> Floats:
        first = self.first[rows]
        first *= FIRST_DECAY
        first += (1 - FIRST_DECAY) * gradient
        self.first[rows] = first
        second = self.second[rows]
        second *= SECOND_DECAY
        second += (1 - SECOND_DECAY) * np.square(gradient)
        self.second[rows] = second
        # These undo the moments' start at zero.
        first_share = 1 - FIRST_DECAY**step
        deviation_share = (1 - SECOND_DECAY**step) ** 0.5
        deviation = np.sqrt(second, out=second)
        deviation += epsilon * deviation_share
        first /= deviation
        first *= rate * deviation_share / first_share
        return first

    def _renew_bases(self) -> None:
        left = self.left.renew()
        right = self.right.renew().T
        self.first[self.rows] = left @ self.first[self.rows] @ right
        self.second[self.rows] = np.square(left) @ self.second[self.rows] @ np.square(right)

    def bases(self) -> Arrays:
        """All that it knows beside the moments."""
        if not self.is_turned:
            return {}
        return {
            "rows": self.rows.copy(),
            "left": np.stack([self.left.covariance, self.left.vectors]),
            "right": np.stack([self.right.covariance, self.right.vectors]),
        }

    def restore(self, bases: Arrays) -> None:
        self.is_turned = bool(bases)
        if self.is_turned:
            self.rows = np.intersect1d(bases["rows"], range(len(self.weights))).astype(np.intp)
            self.left = _restored(bases["left"], len(self.rows))
            self.right = _restored(bases["right"], self.weights.shape[1])


def _restored(stored: NDArray[Any], size: int) -> Basis:
    basis = Basis(size)
    if stored.shape != (2, size, size):
        raise ValueError("a basis has the wrong shape")
    basis.covariance[:], basis.vectors[:] = stored
    return basis
