import numpy as np
from numpy.typing import NDArray

from airparade._play import Lineup
from airparade._view import View

def roll_out_moves(
    view: View, lineup: Lineup, hands: NDArray[np.uint8], first_seed: int, actions: bytes
) -> NDArray[np.intc]: ...
