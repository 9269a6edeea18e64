"""`review`: which moves of a game were mistakes, and which were bad luck."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, overload

from airparade._core import Bot, Lineup, Rng, States
from airparade.belief.belief import Belief
from airparade.bots import BOTS
from airparade.core.bot_names import bot
from airparade.errors import real_number, whole_number
from airparade.games.history import seat_name
from airparade.records.record import Record
from airparade.reviewing.hindsight import best_by_turn
from airparade.search.scoring import Evaluator
from airparade.stopping import raise_if_stopped
from airparade.storage.pickles import Pickled, reduced_tuple

if TYPE_CHECKING:
    from airparade._core import Game, State
    from airparade.core.seats import Policies
    from airparade.solver import Solution

LEAST_MISTAKE = 0.25  # points
ERRORS_IN_A_MISTAKE = 3  # a game has many moves, so two would often be met by chance
MAX_WORLDS = 100_000
MAX_MOVES = 5_000
_SHARE_FOR_CHOOSING = 8  # all moves meet only so small a part as many worlds as the last two
_BELIEF_HANDS = 10_000
BELIEF_FLOOR = 0.01
_shared_bot = functools.cache(bot)


class MoveReview(NamedTuple):
    """One move. `loss` is what it cost by the mover's own view, with its `stderr`, against the
    action `better`, which is None if none was clearly so. `hindsight_loss` is what it cost with all
    cards known. `verdict` is "mistake", "unlucky" or "fine"."""

    player: int
    action: int
    loss: float
    stderr: float
    hindsight_loss: int
    better: int | None
    verdict: str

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

    Each move and its best rival are rolled out in so many `worlds`. The players are taken for the
    policy `conventions`, or else for the built-in bots that the record names. People are read by
    hints and counting alone. `seconds` is the solver's time for each position.
    """
    if not isinstance(record, Record):
        raise TypeError(f"review needs a Record, not a {type(record).__name__}")
    whole_number("the moves of a reviewed game", len(record), 0, MAX_MOVES)
    judge = Judge(record.game, conventions or bots_of(record), worlds)
    best = best_by_turn(record, real_number("seconds", seconds, 0, math.inf))
    return judge.game(record, best)


def is_built_in(name: str, game: Game) -> bool:
    """Whether a compiled, built-in bot of this name plays the game. A record never chooses code."""
    if name not in BOTS:
        return False
    player = _shared_bot(name)
    return isinstance(player, Bot) and player.plays(game)


def bots_of(record: Record) -> list[str] | None:
    """None unless a built-in bot has played every seat."""
    if record.bots and all(is_built_in(name, record.game) for name in record.bots):
        return list(record.bots)
    return None


class _Gain(NamedTuple):
    action: int
    points: float
    stderr: float

    @property
    def is_clear(self) -> bool:
        return self.points > max(LEAST_MISTAKE, ERRORS_IN_A_MISTAKE * self.stderr)


class Judge:
    def __init__(self, game: Game, conventions: Policies | None, worlds: int | None) -> None:
        self.conventions = conventions
        self.evaluator = Evaluator(Lineup(game, conventions or game.spec.defaults.partner_bot))
        usual = game.spec.defaults.review_worlds
        self.worlds = (
            usual
            if worlds is None
            else whole_number("worlds", worlds, _SHARE_FOR_CHOOSING, MAX_WORLDS)
        )

    def game(self, record: Record, best: Sequence[Solution]) -> Review:
        return Review(record, [self.move(record, turn, best) for turn in range(len(record))])

    def move(self, record: Record, turn: int, best: Sequence[Solution]) -> MoveReview:
        raise_if_stopped()
        state = record.replay(turn)
        action = record.actions[turn]
        gain = self._best_gain(state, action, Rng(turn))
        hindsight = best[turn].score - best[turn + 1].score
        verdict = "unlucky" if hindsight else "fine"
        better = None
        # People's conventions are unknown, so a move that did no harm is not held against them.
        if gain.is_clear and (hindsight or self.conventions is not None):
            verdict = "mistake"
            better = gain.action
        loss = max(gain.points, 0.0)
        return MoveReview(state.player, action, loss, gain.stderr, hindsight, better, verdict)

    def _best_gain(self, state: State, made: int, rng: Rng) -> _Gain:
        """The rival is chosen in other worlds than it is measured in, or its luck would count."""
        view = state.view()
        source: Any = view
        if self.conventions is not None:
            source = Belief(view, self.conventions, floor=BELIEF_FLOOR, max_hands=_BELIEF_HANDS)
        actions = view.legal_actions()
        scores = self.evaluator.scores(
            source.sample_states(self.worlds // _SHARE_FOR_CHOOSING, rng), actions, rng
        )
        rival = actions[scores.sum(axis=0).argmax()]
        return self._gain(source.sample_states(self.worlds, rng), made, rival, rng)

    def _gain(self, worlds: States, made: int, rival: int, rng: Rng) -> _Gain:
        scores = self.evaluator.scores(worlds, [rival, made], rng)
        gains = scores[:, 0] - scores[:, 1]
        return _Gain(rival, float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(len(gains))))
