from typing import Any

from airparade._core import State
from airparade.adapters.pyhanabi import HanabiGame

def observation_dicts(game: HanabiGame, state: State, size: int) -> dict[str, Any]: ...
