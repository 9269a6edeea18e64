import os

from typing_extensions import disjoint_base

from airparade._core import Game, WeighingBot
from airparade.bots.learned.weights import Weights

def sizes_of(inputs: str, players: int) -> tuple[int, int, int]: ...
def resized(weights: Weights, players: int) -> Weights: ...

@disjoint_base
class Learned(WeighingBot):
    def __init__(
        self, weights: Weights | str | os.PathLike[str] | None = None, temperature: float = 0
    ) -> None: ...
    @staticmethod
    def in_training(weights: Weights) -> Learned: ...
    @property
    def weights(self) -> Weights | None: ...
    def _for_game(self, game: Game) -> Learned: ...
