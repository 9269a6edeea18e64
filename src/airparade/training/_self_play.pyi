from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game

@final
class Trainer:
    steps: int
    games: int
    def __new__(cls, game: Game, threads: int) -> Trainer: ...
    @property
    def weights(self) -> NDArray[np.float32]: ...
    @property
    def moments(self) -> NDArray[np.float32]: ...
    def step(
        self, seed: int, games: int, policy_rate: float, value_rate: float, entropy_bonus: float
    ) -> float: ...
    def trace(
        self, seed: int, entropy_bonus: float
    ) -> tuple[float, list[dict[str, Any]], NDArray[np.float32]]: ...
