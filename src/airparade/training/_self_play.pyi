from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game
from airparade.bots.learned._brain import Learned

@final
class Tape:
    def __new__(cls, bot: Learned, for_value: bool) -> Tape: ...
    def is_full(self) -> bool: ...
    def contents(self) -> list[NDArray[np.float32]]: ...
    def spread(
        self, slopes: NDArray[np.float32], gradient: NDArray[np.float32], touched: NDArray[np.uint8]
    ) -> None: ...

def through_relu(slopes: NDArray[np.float32], activations: NDArray[np.float32]) -> None: ...

@final
class SelfPlay:
    def __new__(cls, game: Game, bot: Learned) -> SelfPlay: ...
    @property
    def policy(self) -> Tape: ...
    @property
    def value(self) -> Tape: ...
    def begin(
        self,
        bot: Learned,
        first_seed: int,
        games: int,
        lesson: dict[str, float],
        traced: list[dict[str, Any]] | None = None,
    ) -> None: ...
    def fill(self) -> bool: ...
