"""Belief: the hidden cards, weighted by what the partners have done."""

from __future__ import annotations

import copy
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from airparade._core import MAX_SAMPLES, MAX_STATES, Lineup, Rng, State, States, View
from airparade.belief.candidates import Candidates, Rows, Weights
from airparade.belief.reader import Reader, usual_growth
from airparade.errors import MAX_SEED, InvalidOption, real_number, whole_number
from airparade.games.hands import Hands
from airparade.storage.pickles import Pickled, packed, unpacked

if TYPE_CHECKING:
    from airparade.core.seats import Policies

MAX_CANDIDATES = 1_000_000
USUAL_FLOOR = 1e-3
_SLOW_HANDS = 20_000  # with a policy that is not compiled


class Belief(Pickled):
    """The hidden cards, each way weighted by the chance of the partners' moves given it.

    `policy` is what the partners play: one policy of any kind, or one for each seat. No move
    counts for less than `floor`. An ArrayPolicy gives its chances, and so may a policy object, as
    `probabilities(view)`; any other that draws at random is asked `trials` times about each hand,
    by default 24 to 1,000.

    The belief is `exact` while at most `max_hands` hands fit: by default 400,000, or 20,000 in
    Tower or with a policy that is not compiled. Past that it is a weighted sample of so many,
    drawn by `seed`. If the moves rule out nearly all of a sample, it tries a larger one.
    """

    _VERSION = 2
    _STORED = MappingProxyType(
        {
            "_players": "_players",
            "_most": "_most",
            "_growth": "_growth",
            "_trials": "_trials",
            "_floor": "_floor",
            "_seed": "_seed",
            "_now": "_plain_snapshot",
        }
    )
    _UNSTORED: ClassVar[tuple[str, ...]] = ("_now", "_reader")
    _reader: Reader | None = None

    def __init__(
        self,
        view: View,
        policy: Policies,
        *,
        floor: float = USUAL_FLOOR,
        max_hands: int | None = None,
        trials: int | None = None,
        seed: int = 0,
    ) -> None:
        check_seat_view(view, "a belief")
        lineup = Lineup(view.game, policy)
        if max_hands is None:
            max_hands = view.game.spec.defaults.belief_hands if lineup.compiled else _SLOW_HANDS
        self._players = lineup.players
        self._most = whole_number("max_hands", max_hands, 1, MAX_CANDIDATES)
        self._growth = usual_growth(lineup)
        self._trials = None if trials is None else whole_number("trials", trials, 1, 1_000_000)
        self._floor = real_number("floor", floor, 0, 1)
        self._seed = whole_number("seed", seed, 0, MAX_SEED)
        self._read(view, 0)

    @property
    def view(self) -> View:
        """The view that it is about."""
        return self._now.view

    @property
    def exact(self) -> bool:
        """Whether it holds every hand that fits, and not a sample of them."""
        return self._now.exact

    @property
    def effective_hands(self) -> float:
        """How many equally likely candidates the belief is worth. Distrust a small, inexact one."""
        weights = self._now.weights
        return float(1 / (weights @ weights))

    def update(self, view: View) -> None:
        """Move on to another view. What the partners were asked before is not asked again."""
        check_seat_view(view, "a belief")
        old = self._now
        if view.game != old.view.game:
            raise InvalidOption(f"this belief is about {old.view.game!r}, not {view.game!r}")
        self._read(view, old.surprises_before(view))

    def _read(self, view: View, surprises: int) -> None:
        if self._reader is None:
            lineup = Lineup(view.game, self._players)
            self._reader = Reader(lineup, self._most, self._floor, self._growth, self._trials)
        # It is swapped whole, so other threads may sample meanwhile.
        self._now = self._reader.read(view, self._seed, surprises)

    def marginals(self) -> Weights:
        """The chance of each identity in each own slot, as an array [slot, identity]."""
        now = self._now
        return now.marginals_of(now.seat)

    def marginals_of(self, player: int) -> Weights:
        """`marginals` for any seat's cards."""
        return self._now.marginals_of(self._checked_seat(player))

    def _checked_seat(self, player: int) -> int:
        return whole_number("player", player, 0, self.view.game.players - 1)

    def hands(self, player: int | None = None) -> Hands:
        """Every distinct hand that the belief holds, with its probability. By default the own."""
        now = self._now
        rows = now.hands_of(now.seat if player is None else self._checked_seat(player))
        codes = rows.astype(np.int64) @ 32 ** np.arange(rows.shape[1])[::-1]
        _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
        return Hands(now.view.game.cards, rows[firsts], np.bincount(which, now.weights))

    def sample_hands(self, n: int, rng: Rng) -> Rows:
        """`n` own hands drawn by weight, as a uint8 array [n, slot] of identities."""
        now = self._now
        return now.hands_of(now.seat, now.drawn(whole_number("n", n, 0, MAX_SAMPLES), rng))

    def sample_states(self, n: int, rng: Rng) -> States:
        """`n` positions that fit the view, drawn by weight, as States with its history."""
        return self._now.sample_states(whole_number("n", n, 0, MAX_STATES), rng)

    def sample(self, rng: Rng, out: State | None = None) -> State:
        """A State that fits the view, drawn by weight. With `out`, it is written there."""
        if out is None:
            return self.sample_states(1, rng)[0]
        if not isinstance(out, State):
            raise TypeError(f"out must be a State, not {type(out).__name__}")
        self.view.game.new(0).copy_from(out)  # refuses another game's before anything is drawn
        out.copy_from(self.sample_states(1, rng)[0])
        return out

    def __copy__(self) -> Belief:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    def __deepcopy__(self, memo: object) -> Belief:
        return copy.copy(self)  # all that they share is a cache

    @property
    def _plain_snapshot(self) -> tuple[Any, ...]:
        now = self._now
        arrays = [packed(array) for array in (now.rows, now.weights, np.array([now.surprises]))]
        return now.view, now.places, arrays, now.exact

    @_plain_snapshot.setter
    def _plain_snapshot(self, stored: tuple[Any, ...]) -> None:
        view, places, arrays, exact = stored
        if not isinstance(places, bytes):  # version 1 lists the cards
            places = bytes(seat * view.game.hand_size + slot for _, seat, slot, _ in places)
        rows, weights, surprises = map(unpacked, arrays)
        fewest = int(surprises.min())
        self._now = Candidates(view, places, rows, weights, weights.cumsum(), exact, fewest)

    def __repr__(self) -> str:
        now = self._now
        return f"<Belief over {len(now.rows):,} {'' if now.exact else 'sampled '}candidates>"


def check_seat_view(view: View, user: str) -> None:
    """`user` names what needs it, for the message."""
    if not isinstance(view, View):
        raise TypeError(f"{user} needs a View, from state.view(player), not {type(view).__name__}")
    if view.seat is None:
        raise InvalidOption(f"{user} needs a seat's view, not a public one")
