"""What counts as a policy, and what it is told of its seat.

A policy is a bot's name, a bot, a callable `(view, rng) -> action`, an Agent, an ArrayPolicy or a
compiled function.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias

from airparade.storage.pickles import reduced_tuple

if TYPE_CHECKING:
    from airparade._core import Game, Rng, View

Player: TypeAlias = Callable[["View", "Rng"], SupportsIndex]
Policy: TypeAlias = str | Player
Policies: TypeAlias = Policy | Sequence[Policy]


class Seat(NamedTuple):
    """What a policy's `at_seat` is told: its `game`, and its `number` at the table.

    `policies` has what was given for each seat, with bots in place of their names. `alone` says
    that one policy was given for the whole table, and not a list.
    """

    game: Game
    number: int
    policies: tuple[Player, ...]
    alone: bool

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


def label_of(player: Any) -> str:
    """What a record calls a policy."""
    name = getattr(player, "name", None) or getattr(player, "__name__", None)
    return (name if isinstance(name, str) else type(player).__name__)[:100]
