"""Parts of sentences."""

import math
from collections.abc import Iterable


def listed(things: Iterable[object], joiner: str = "and") -> str:
    """As in "1, 2 and 3". There must be at least one."""
    *others, last = map(str, things)
    return f"{', '.join(others)} {joiner} {last}" if others else last


def percent(chance: float) -> str:
    """Only a certainty reads as 0% or 100%."""
    if chance == 0 or math.isclose(chance, 1):
        return f"{chance:.0%}"
    return f"{min(max(chance, 0.01), 0.99):.0%}"
