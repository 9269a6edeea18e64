from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._objects.rng import Rng

def sample_actions(
    mask: ArrayLike,
    rng: Rng,
    logits: ArrayLike | None = None,
    *,
    log_probabilities: bool = False,
    out: NDArray[np.int64] | None = None,
) -> Any: ...
