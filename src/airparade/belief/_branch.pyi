import numpy as np
from numpy.typing import NDArray

from airparade._core import Rng

def branch(
    rows: NDArray[np.uint8], weights: NDArray[np.float64], copies: bytes, most: int, rng: Rng
) -> tuple[NDArray[np.int32], NDArray[np.uint8], NDArray[np.float64], bool]: ...
def fractions(rng: Rng, count: int) -> NDArray[np.float64]: ...
