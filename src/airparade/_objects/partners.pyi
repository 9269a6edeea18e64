from typing import Any, final

from airparade._core import Game

MOST_MOVES: int

@final
class Partners:
    def __new__(cls, game: Game, policy: Any, seat: int, size: int) -> Partners: ...
    @property
    def policies(self) -> tuple[Any, ...]: ...
    @property
    def seat(self) -> int: ...
