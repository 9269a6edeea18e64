from collections.abc import Sequence
from typing import final

from airparade._core import State

@final
class Solver:
    def __new__(cls, state: State, deadline: float) -> Solver: ...
    def improve(self, score: int, actions: Sequence[int]) -> tuple[int, tuple[int, ...], int]: ...
