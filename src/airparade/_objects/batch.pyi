from typing import SupportsIndex, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import Game
from airparade._objects.states import States
from airparade.policy.seats import Policies

MAX_SIZE: int

@final
class Batch:
    def __new__(
        cls,
        game: Game,
        size: SupportsIndex,
        seed: SupportsIndex = 0,
        threads: SupportsIndex = 1,
        *,
        shuffle_suits: bool = False,
        packed: bool = False,
        partners: Policies | None = None,
        seat: SupportsIndex = 0,
    ) -> Batch: ...
    @property
    def game(self) -> Game: ...
    @property
    def size(self) -> int: ...
    @property
    def threads(self) -> int: ...
    @property
    def players(self) -> NDArray[np.int32]: ...
    @property
    def final_scores(self) -> NDArray[np.int32]: ...
    @property
    def seeds(self) -> NDArray[np.uint64]: ...
    @property
    def packed(self) -> bool: ...
    @property
    def shuffle_suits(self) -> bool: ...
    @property
    def permutations(self) -> NDArray[np.uint8] | None: ...
    @property
    def final_observations(self) -> NDArray[np.uint8]: ...
    def states(self) -> States: ...
    def reset(
        self,
        seed: SupportsIndex | None = None,
        *,
        obs: NDArray[np.uint8] | None = None,
        mask: NDArray[np.bool_] | None = None,
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]: ...
    def step(
        self,
        actions: ArrayLike,
        *,
        obs: NDArray[np.uint8] | None = None,
        mask: NDArray[np.bool_] | None = None,
        reward: NDArray[np.float32] | None = None,
        done: NDArray[np.bool_] | None = None,
    ) -> tuple[NDArray[np.uint8], NDArray[np.bool_], NDArray[np.float32], NDArray[np.bool_]]: ...
    def _take_over(
        self, seeds: list[int], histories: list[tuple[int, ...]], generators: NDArray[np.uint64]
    ) -> None: ...
    def _deal_some(self, indices: list[int], seeds: list[int]) -> None: ...
    def _step_some(self, actions: ArrayLike) -> None: ...
    def _positions(self) -> States: ...
    def _generators(self) -> NDArray[np.uint64]: ...
    def __len__(self) -> int: ...
