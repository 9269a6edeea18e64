"""A policy in small integers, as sparse_layers.pxd runs it."""

import numpy as np
from numpy.typing import NDArray

from airparade.bots.learned.weights import Rounded

UNITS_IN_A_BYTE = 8  # of a sum of rows; this and the next follow layer_table.pxd
ZERO_BYTE = 128
LEAST_ROW_UNIT = 3 / 512  # so that a byte of a sum reaches 12
CLIPPED_SHARE = 1e-5  # of a table's entries
LEAST_HIDDEN_UNIT = 24 / 32_767  # so that a hidden unit's int16 reaches 24
USUAL_SUM = 1  # of rows, after its ReLU
LARGEST_WEIGHT = 127
LARGEST_LAST_WEIGHT = 2047  # so that the sum of 32 products fits in 32 bits
LARGEST_BIAS = 32_767


def in_integers(
    policy: Rounded, first_sum: int, parts: NDArray[np.int32]
) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """Its Head, and its table with a row for each pair of `parts`, as sums.pxd describes."""
    stored = policy.rows * np.float32(policy.unit)
    rows = np.zeros((first_sum + len(parts), policy.width), np.float32)
    rows[: len(stored)] = stored
    rows[first_sum:] = rows[parts[:, 0]] + rows[parts[:, 1]]  # -1 reads the last row, still zeros
    reach = float(np.quantile(abs(stored), 1 - CLIPPED_SHARE))
    row_unit = max(reach / LARGEST_WEIGHT, LEAST_ROW_UNIT)
    table = np.rint(rows / row_unit).clip(-LARGEST_WEIGHT, LARGEST_WEIGHT) + ZERO_BYTE
    return _head(policy, row_unit), np.stack(np.split(table.astype(np.uint8), 2, axis=1), axis=-1)


def _head(policy: Rounded, row_unit: float) -> NDArray[np.uint8]:
    hidden, last = (layer.astype(np.float64) for layer in policy.layers())
    byte_unit = row_unit * UNITS_IN_A_BYTE
    weights = hidden[:-1] * byte_unit
    hidden_unit = max(abs(weights).max() / LARGEST_WEIGHT, LEAST_HIDDEN_UNIT)
    rounded = np.rint(weights / hidden_unit)
    # The bias makes up for what rounding the weights takes from a usual input.
    lost = (weights / hidden_unit - rounded).sum(axis=0) * USUAL_SUM / byte_unit
    bias = np.rint(hidden[-1] / hidden_unit + lost)
    last_unit = abs(last[:-1]).max() / LARGEST_LAST_WEIGHT or 1
    parts = [
        np.stack(np.split(rounded, 2), axis=-1).astype(np.int8),
        bias.clip(-LARGEST_BIAS, LARGEST_BIAS).astype(np.int16),
        np.rint(last[:-1] / last_unit).astype(np.int16),
        np.array([hidden_unit * last_unit, last[-1, 0]], np.float32),
    ]
    return np.frombuffer(b"".join(part.tobytes() for part in parts), np.uint8)
