from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game

def write_v0(game: Game, obs: NDArray[np.uint8], out: NDArray[np.float32]) -> None: ...

@final
class Rows:
    def __new__(cls, game: Game) -> Rows: ...
    @property
    def width(self) -> int: ...
    def step(
        self,
        given: NDArray[np.uint8],
        actions: NDArray[np.int32] | None,
        seeds: NDArray[np.uint64] | None,
        out: list[NDArray[Any]],
    ) -> None: ...
