from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from airparade.search.estimate import Estimate

@final
class Race:
    def __new__(
        cls,
        handicaps: dict[int, float],
        pacing: dict[str, Any],
        budget: int,
        seconds: float,
        equal: bool,
    ) -> Race: ...
    def next_round(self) -> tuple[int, list[int]]: ...
    def add_round(self, scores: NDArray[np.float64]) -> None: ...
    def chosen(self) -> int: ...
    def estimates(self) -> list[Estimate]: ...
