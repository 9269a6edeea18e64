"""Both games in slow, plain Python that reads like the rule book.

It is what the compiled core is tested against, and it imports nothing from the rest of the package.
"""

from airparade.reference.parade import Parade
from airparade.reference.tower import Tower

__all__ = ["Parade", "Tower", "perft"]


def perft(game: Parade | Tower, depth: int) -> int:
    """The number of move sequences of exactly `depth` moves."""
    if depth <= 1:
        return len(game.legal_actions()) if depth else 1
    return sum(perft(game.after(action), depth - 1) for action in game.legal_actions())
