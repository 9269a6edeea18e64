"""Stopping a comparison once its answer is clear.

This is Wald's sequential probability ratio test with an estimated variance, as Stockfish's
Fishtest tests a change.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from airparade.errors import InvalidOption, real_number

ERROR_RATE = 0.05  # of each kind
_BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)


class SequentialTest:
    """Whether one policy gains `gain` points a game on another, or none."""

    def __init__(self, gain: float, max_score: int) -> None:
        self.gain = real_number("resolve", gain, 0, max_score)
        if self.gain == 0:
            raise InvalidOption("resolve must be above 0: it is the gain that is looked for")
        # A game that loses every point is rare, so early games make the variance look too small.
        self._unseen_squares = max_score**2
        self.verdict: str | None = None

    def is_decided(self, gaps: NDArray[np.float64]) -> bool:
        """`gaps` has the difference of the two scores, for each deal so far."""
        variance = gaps.var() + self._unseen_squares / len(gaps)
        log_ratio = len(gaps) * self.gain * (gaps.mean() - self.gain / 2) / variance
        if abs(log_ratio) >= _BOUND:
            self.verdict = "better" if log_ratio > 0 else "not better"
        return self.verdict is not None
