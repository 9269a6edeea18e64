import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from airparade._objects.view import View
from airparade.policy._bot import Bot

def tuned_weights(package: str, file_name: str) -> dict[str, float]: ...

@disjoint_base
class WeighingBot(Bot):
    @property
    def temperature(self) -> float: ...
    def values(self, view: View) -> NDArray[np.float64]: ...
