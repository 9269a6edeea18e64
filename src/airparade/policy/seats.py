"""What counts as a policy, and which seat each takes.

A policy is a bot's name, a bot, a callable `(view, rng) -> action`, an Agent, an ArrayPolicy or a
compiled function.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeAlias

from airparade.errors import InvalidOption
from airparade.policy._bot import NativePolicy, is_compiled_function
from airparade.policy.names import bot

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade._objects.rng import Rng
    from airparade._objects.view import View

Player: TypeAlias = Callable[["View", "Rng"], SupportsIndex]
Policy: TypeAlias = str | Player
Policies: TypeAlias = Policy | Sequence[Policy]

_shared_bot = functools.lru_cache(maxsize=32)(bot)


class Seat(NamedTuple):
    """What a policy's `at_seat` is told: its `game`, and its `number` at the table.

    `policies` has what was given for each seat, with bots in place of their names. `alone` says
    that one policy was given for the whole table, and not a list.
    """

    game: Game
    number: int
    policies: tuple[Player, ...]
    alone: bool


def seat_policies(game: Game, policy: Any) -> list[Player]:
    """One callable for each seat."""
    alone = not isinstance(policy, list | tuple)
    if not alone and len(policy) != game.players:
        raise InvalidOption(
            f"a list of policies needs one for each of {game.players} seats, not {len(policy)}"
        )
    given = (_player(policy),) * game.players if alone else tuple(map(_player, policy))
    return [take_seat(Seat(game, number, given, alone)) for number in range(game.players)]


def take_seat(seat: Seat) -> Player:
    """What plays at a seat. Any policy may have a say in that, by `at_seat(seat) -> policy`."""
    given = seat.policies[seat.number]
    at_seat = getattr(given, "at_seat", None)
    return given if at_seat is None else _player(at_seat(seat))


def check_policies(policy: Any) -> None:
    """Refuse what could be no policy, or list of them, in any game."""
    for one in policy if isinstance(policy, list | tuple) else [policy]:
        _player(one)


def label_of(player: Any) -> str:
    """What a record calls a policy."""
    name = getattr(player, "name", None) or getattr(player, "__name__", None)
    return (name if isinstance(name, str) else type(player).__name__)[:100]


def _player(policy: Any) -> Player:
    if isinstance(policy, str):
        policy = _shared_bot(policy)
    elif is_compiled_function(policy):
        policy = NativePolicy(policy)
    if isinstance(policy, type):
        raise TypeError(f"a policy must be an object, not a class: write {policy.__name__}()")
    if not callable(policy):
        raise TypeError(
            "a policy must be a bot's name, a bot or a callable (view, rng) -> action, "
            f"not {type(policy).__name__}"
        )
    player: Player = policy
    return player
