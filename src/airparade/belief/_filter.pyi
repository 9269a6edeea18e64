from collections.abc import Callable
from typing import final

import numpy as np
from numpy.typing import NDArray

from airparade._core import Lineup, View

MOST_TRIED: int

@final
class Filtered:
    @property
    def places(self) -> bytes: ...
    @property
    def rows(self) -> NDArray[np.uint8]: ...
    @property
    def weights(self) -> NDArray[np.float64]: ...
    @property
    def tried_all(self) -> bool: ...
    @property
    def is_thinned(self) -> bool: ...
    @property
    def surprises(self) -> int: ...
    @property
    def worth(self) -> float: ...

@final
class Filter:
    def __new__(cls, hands: int, floor: float, trials: int, threads: int) -> Filter: ...
    def run(
        self,
        view: View,
        partners: Lineup | Callable[[bytes, NDArray[np.uint8], int, int], NDArray[np.float64]],
        tried: int,
        seed: int,
        known_surprises: int,
        searching_from: tuple[int, ...],
    ) -> Filtered: ...
