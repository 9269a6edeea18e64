"""How a table for people is set, unless they ask otherwise."""

from typing import NamedTuple

from airparade._core import Game


class _Defaults(NamedTuple):
    most_rollouts: int
    person_in_middle: bool


_DEFAULTS = {
    "parade": _Defaults(20_000, person_in_middle=False),
    "tower": _Defaults(500, person_in_middle=True),
}


def served_rollouts(game: Game) -> int:
    """The most that a browser may ask for."""
    return _DEFAULTS[game._spec.family].most_rollouts


def person_seat(game: Game) -> int:
    """Where a person sits in the browser."""
    return game.players // 2 if _DEFAULTS[game._spec.family].person_in_middle else 0
