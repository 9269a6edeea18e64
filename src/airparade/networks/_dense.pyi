import os
from collections.abc import Sequence
from typing import Any, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import Bot, States
from airparade.networks.weights import Layer
from airparade.storage.archive import Source

@final
class Network(Bot):
    def __init__(
        self,
        layers: Sequence[tuple[ArrayLike, ArrayLike]],
        activation: str = "relu",
        greedy: bool = False,
        precision: str = "float32",
    ) -> None: ...
    @property
    def layers(self) -> tuple[Layer, ...]: ...
    @property
    def activation(self) -> str: ...
    @property
    def inputs(self) -> int: ...
    @property
    def outputs(self) -> int: ...
    @property
    def greedy(self) -> bool: ...
    @staticmethod
    def from_torch(
        sequential: Any, greedy: bool = False, precision: str = "float32"
    ) -> Network: ...
    @staticmethod
    def load(path: Source, greedy: bool | None = None, precision: str | None = None) -> Network: ...
    def save(self, path: str | os.PathLike[str]) -> None: ...
    @property
    def precision(self) -> str: ...
    def evaluate(
        self,
        states: States,
        out: tuple[NDArray[np.float32] | None, NDArray[np.float32] | None] | None = None,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32] | None]: ...
    def logits(
        self, obs: ArrayLike, out: NDArray[np.float32] | None = None
    ) -> NDArray[np.float32]: ...
    def __copy__(self) -> Network: ...
    def __deepcopy__(self, memo: object) -> Network: ...
