"""`review`: which moves of a game were mistakes, and which were bad luck."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from airparade._core import Bot
from airparade.bots import BOTS
from airparade.core.bot_names import bot
from airparade.errors import real_number, whole_number
from airparade.games.history import seat_name
from airparade.records.record import Record
from airparade.reviewing.conventions import MAX_WORLDS, Conventions
from airparade.reviewing.hindsight import Hindsight
from airparade.reviewing.people import judge_person
from airparade.stopping import raise_if_stopped
from airparade.storage.pickles import Pickled, reduced_tuple

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade.core.seats import Policies

MAX_MOVES = 5_000
_shared_bot = functools.cache(bot)


class MoveReview(NamedTuple):
    """One move. `verdict` is "mistake", "unlucky" or "fine", and all but the last have a `reason`.

    A mistake has the action that was `better`. `loss` is what a bot's move cost by its own view,
    with its `stderr`, or a person's mistake with all cards known. `hindsight_loss` is what the move
    surely cost with all cards known; it may be more unless that is `proven`.
    """

    player: int
    action: int
    loss: float
    stderr: float
    hindsight_loss: int
    better: int | None
    verdict: str
    proven: bool = False
    reason: str | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


class PlayerReview(NamedTuple):
    """A seat's `mistakes` and the points `lost` by them, and its `unlucky` moves."""

    name: str
    mistakes: int
    lost: float
    unlucky: int

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


class Review(Pickled, Sequence[MoveReview]):
    """A MoveReview for each turn, counted from 0. `players` has a PlayerReview for each seat."""

    _STORED = MappingProxyType({"moves": "_moves", "players": "players"})

    def __init__(self, record: Record, moves: Sequence[MoveReview]) -> None:
        self._moves = tuple(moves)
        self.players = tuple(
            _summary(seat_name(seat, record.names), [it for it in moves if it.player == seat])
            for seat in range(record.game.players)
        )

    @overload
    def __getitem__(self, turn: int) -> MoveReview: ...
    @overload
    def __getitem__(self, turn: slice) -> Sequence[MoveReview]: ...
    def __getitem__(self, turn: int | slice) -> Any:
        return self._moves[turn]

    def __len__(self) -> int:
        return len(self._moves)

    def __repr__(self) -> str:
        mistakes = sum(player.mistakes for player in self.players)
        return f"<Review of {len(self)} moves, with {mistakes} mistakes>"


def _summary(name: str, moves: list[MoveReview]) -> PlayerReview:
    losses = [move.loss for move in moves if move.verdict == "mistake"]
    unlucky = sum(move.verdict == "unlucky" for move in moves)
    return PlayerReview(name, len(losses), sum(losses), unlucky)


def review(
    record: Record,
    *,
    conventions: Policies | None = None,
    worlds: int | None = None,
    seconds: float = 0.1,
) -> Review:
    """Judge each move by what its player could know, and by what all the cards show.

    The players are taken for the policy `conventions`, or else for the built-in bots that the
    record names. Each move and its best rival are then rolled out in so many `worlds`. People, and
    moves that follow a partner's which does not fit the policy, are judged by hints and counting
    alone. `seconds` is the solver's time for each position.
    """
    if not isinstance(record, Record):
        raise TypeError(f"review needs a Record, not a {type(record).__name__}")
    whole_number("the moves of a reviewed game", len(record), 0, MAX_MOVES)
    if worlds is not None:
        whole_number("worlds", worlds, 1, MAX_WORLDS)
    seconds = real_number("seconds", seconds, 0, math.inf)
    policies = conventions or bots_of(record)
    taken_for = None if policies is None else Conventions(record, policies, worlds)
    return judge_game(Hindsight(record, seconds), taken_for)


def judge_game(hindsight: Hindsight, conventions: Conventions | None) -> Review:
    turns = range(len(hindsight.record))
    return Review(hindsight.record, [judge_move(hindsight, conventions, turn) for turn in turns])


def judge_move(hindsight: Hindsight, conventions: Conventions | None, turn: int) -> MoveReview:
    raise_if_stopped()
    record = hindsight.record
    proven = hindsight.is_proven(turn)
    if conventions is None or conventions.surprises(turn):
        found = judge_person(hindsight, turn)
    else:
        found = conventions.judge(hindsight, turn)
    return MoveReview(
        player=record.replay(turn).player,
        action=record.actions[turn],
        hindsight_loss=hindsight.loss(turn),
        proven=proven,
        **found._asdict(),
    )


def is_built_in(name: str, game: Game) -> bool:
    """Whether a compiled, built-in bot of this name plays the game. A record never chooses code."""
    if name not in BOTS:
        return False
    player = _shared_bot(name)
    return isinstance(player, Bot) and player.plays(game)


def bots_of(record: Record, own_bots: Mapping[str, Any] | None = None) -> list[Any] | None:
    """None unless a built-in bot, or one of `own_bots`, has played every seat."""
    names = record.bots or ()
    known = {name: name for name in names if is_built_in(name, record.game)} | dict(own_bots or {})
    if names and all(name in known for name in names):
        return [known[name] for name in names]
    return None
