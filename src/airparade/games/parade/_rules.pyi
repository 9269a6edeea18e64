from typing import Any

from airparade._core import Game, State
from airparade.games.parade.deck import Deck

MAX_ACTIONS: int

def build(options: dict[str, Any], deck: Deck, nonstandard: bool) -> bytes: ...
def set_up(game: Game, setup: Any, seed: int) -> bytes: ...
def knowledge_of(state: State) -> tuple[list[list[tuple[int, int]]], int | None]: ...
