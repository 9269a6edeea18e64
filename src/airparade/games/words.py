"""Parts of sentences."""

import math
from collections.abc import Iterable


def listed(things: Iterable[object], joiner: str = "and") -> str:
    """As in "1, 2 and 3". There must be at least one."""
    *others, last = map(str, things)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def percent(chance: float, decimals: int = 0) -> str:
    """Only a certainty reads as 0% or 100%."""
    if chance != 0 and not math.isclose(chance, 1, rel_tol=1e-12):
        least = 0.01 / 10**decimals
        chance = min(max(chance, least), 1 - least)
    return f"{chance:.{decimals}%}"
