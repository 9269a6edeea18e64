from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from airparade._core import Lineup, Rng, States, View
from airparade.networks._dense import Network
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

@final
class Rollouts:
    def __new__(
        cls,
        blueprint: Lineup,
        reading: Lineup,
        value: Network | None,
        hands: int,
        floor: float,
        threads: int,
    ) -> Rollouts: ...
    @property
    def has_value(self) -> bool: ...
    def run(self, race: Race, view: View, rng: Rng, depth: int | None) -> None: ...

@final
class Tree:
    def __new__(cls, room: int, exploration: float) -> Tree: ...
    def begin(self, walkers: int) -> None: ...
    def descend(
        self, states: States, suggested: NDArray[np.uint8], seat: int, rng: Rng
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]: ...
    def count(self, scores: NDArray[np.int32]) -> None: ...
    def root_moves(self) -> list[tuple[int, int, float]]: ...
