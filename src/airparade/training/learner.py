"""A network in training: its weights as floats, their gradient, and their optimiser."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from airparade._core import Rng, fractions
from airparade.bots.learned.weights import Floats, Rounded, head_rows, layers_in
from airparade.storage.archive import Arrays, with_prefix, without_prefix
from airparade.training._self_play import Tape, through_relu
from airparade.training.soap import Soap

HEAD_UNIT = 2**-11  # of the later layers' weights, which so take half the room in a file
MATRICES = ("table", "hidden", "last")


class Shape(NamedTuple):
    """Of a network. One array holds it all: the later layers, and then the table."""

    rows: int
    width: int
    hidden: int
    outputs: int

    @classmethod
    def of(cls, network: Rounded) -> Shape:
        return cls(len(network.rows), network.width, network.hidden, network.outputs)

    @property
    def head_rows(self) -> int:
        return head_rows(self.width, self.hidden, self.outputs)

    def zeros(self) -> Floats:
        return np.zeros((self.head_rows + self.rows, self.width), np.float32)

    def matrices(self, array: Floats) -> tuple[Floats, Floats, Floats]:
        return array[self.head_rows :], *layers_in(array, self.hidden, self.outputs)


class Gradient:
    """One thread's sum for one network."""

    def __init__(self, shape: Shape) -> None:
        self.matrices = shape.matrices(shape.zeros())
        self.touched = np.zeros(shape.rows, np.uint8)

    def take(self, tape: Tape, network: Rounded) -> None:
        """The backward pass."""
        embedded, hidden, slopes = tape.contents()
        table_sum, hidden_sum, last_sum = self.matrices
        hidden_layer, last_layer = network.layers()
        slopes = _back_through(last_layer, hidden, slopes[:, : network.outputs], last_sum)
        slopes = _back_through(hidden_layer, embedded, slopes, hidden_sum)
        tape.spread(slopes, table_sum, self.touched)


def _back_through(layer: Floats, inputs: Floats, slopes: Floats, total: Floats) -> Floats:
    """Add a layer's gradient to `total`, and return the slopes by its inputs before their ReLU."""
    total[:-1] += np.dot(inputs.T, slopes)
    total[-1] += np.dot(np.ones(len(slopes), np.float32), slopes)
    earlier: Floats = np.dot(slopes, layer[:-1].T)
    through_relu(earlier, inputs)
    return earlier


class Learner:
    """Its `unit` is that of the rounded table, with which the games are played."""

    def __init__(self, shape: Shape, unit: float, most_turned_rows: int) -> None:
        self.shape = shape
        self.unit = unit
        self.weights = shape.zeros()
        self.moments = np.stack([shape.zeros(), shape.zeros()])
        self.rounded_rows = np.zeros((shape.rows, shape.width), np.int16)
        self.is_trained = np.zeros(shape.rows, np.bool_)
        matrices = map(shape.matrices, (self.weights, *self.moments))
        self.optimisers = [
            Soap(weights, first, second, most_turned_rows)
            for weights, first, second in zip(*matrices, strict=True)
        ]

    def randomise(self, row_deviation: float, rng: Rng) -> None:
        """The biases and the last layer stay zero, so the first answers are zero too."""
        table, hidden, _ = self.shape.matrices(self.weights)
        table[:] = row_deviation * _noise(table, rng)
        hidden[:-1] = math.sqrt(2 / self.shape.width) * _noise(hidden[:-1], rng)
        self._round(slice(None))

    def take_over(self, network: Rounded) -> None:
        """The rows that it never trained keep their random start."""
        self.is_trained[:] = network.rows.any(axis=1)
        table = self.weights[self.shape.head_rows :]
        table[self.is_trained] = network.rows[self.is_trained] * np.float32(network.unit)
        self.weights[: self.shape.head_rows] = network.head
        self._round(slice(None))

    def _round(self, rows: slice | np.ndarray) -> None:
        units = self.weights[self.shape.head_rows :][rows] / np.float32(self.unit)
        limits = np.iinfo(np.int16)
        self.rounded_rows[rows] = np.rint(units, out=units).clip(limits.min, limits.max, out=units)

    def rounded(self) -> Rounded:
        """For the next games. Its table changes with the next step."""
        head = np.rint(self.weights[: self.shape.head_rows] / HEAD_UNIT) * np.float32(HEAD_UNIT)
        return Rounded(head, self.rounded_rows, self.unit, self.shape.hidden, self.shape.outputs)

    def outcome(self) -> Rounded:
        """A row that no game has touched is left as zeros, which take no room in a file."""
        return self.rounded()._replace(rows=self.rounded_rows * self.is_trained[:, None])

    def ascend(self, matrix: int, gradients: Sequence[Gradient], rate: float, step: int) -> None:
        """A step for one of the MATRICES, which empties the gradients of it."""
        optimiser = self.optimisers[matrix]
        is_table = MATRICES[matrix] == "table"
        touched = np.arange(len(optimiser.weights))
        if is_table:
            touched = np.flatnonzero(sum(gradient.touched != 0 for gradient in gradients))
        rows = optimiser.rows_to_change(touched, step)
        if len(rows) == 0:
            return
        total = functools.reduce(np.add, (it.matrices[matrix][rows] for it in gradients))
        for gradient in gradients:
            gradient.matrices[matrix][rows] = 0
        optimiser.ascend(rows, total, rate, step)
        if is_table:
            for gradient in gradients:
                gradient.touched[:] = 0
            self.is_trained[rows] = True
            self._round(rows)

    def bases(self) -> Arrays:
        stored: Arrays = {}
        for name, optimiser in zip(MATRICES, self.optimisers, strict=True):
            stored |= with_prefix(name, optimiser.bases())
        return stored

    def restore(self, weights: Floats, first: Floats, second: Floats, bases: Arrays) -> None:
        if not weights.shape == first.shape == second.shape == self.weights.shape:
            raise ValueError("its optimiser has the wrong shape")
        if second.min() < 0:
            raise ValueError("its optimiser has a negative variance")
        self.weights[:] = weights
        self.moments[:] = first, second
        for name, optimiser in zip(MATRICES, self.optimisers, strict=True):
            optimiser.restore(without_prefix(name, bases))
        self._round(slice(None))


def _noise(like: Floats, rng: Rng) -> np.ndarray:
    """Uniform, with a deviation of 1."""
    return (2 * fractions(rng, like.size).reshape(like.shape) - 1) * math.sqrt(3)
