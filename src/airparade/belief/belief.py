"""Belief: the hidden cards, weighted by what the partners have done."""

from __future__ import annotations

import copy
import math
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import MAX_SAMPLES, MAX_STATES, Lineup, Rng, State, States, View, game_seed
from airparade.belief._branch import fractions
from airparade.belief.candidates import (
    Candidates,
    Rows,
    Weigher,
    Weights,
    carried_over,
    copies_for,
)
from airparade.errors import MAX_SEED, InvalidOption, NoHandFits, real_number, whole_number
from airparade.games.hands import Hands
from airparade.games.spec import HiddenCard
from airparade.storage.pickles import Pickled, packed, unpacked

if TYPE_CHECKING:
    from airparade.core.seats import Policies

MAX_CANDIDATES = 1_000_000
MOST_TRIED = 4_000_000
_SLOW_HANDS = 20_000  # with a policy that is not compiled
ENOUGH_HANDS = 300  # a sample that is worth fewer is drawn again, larger


class _Snapshot(NamedTuple):
    """All that an update changes. It is swapped whole, so other threads may sample meanwhile."""

    view: View
    found: Candidates
    totals: Weights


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
    _UNSTORED: ClassVar[tuple[str, ...]] = ("_now",)

    def __init__(
        self,
        view: View,
        policy: Policies,
        *,
        floor: float = 1e-3,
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
        self._growth = (8, 64) if lineup.compiled else (4, 16)
        self._trials = None if trials is None else whole_number("trials", trials, 1, 1_000_000)
        self._floor = real_number("floor", floor, 0, 1)
        self._seed = whole_number("seed", seed, 0, MAX_SEED)
        self._now = self._followed(Candidates(), view, afresh=True)

    @property
    def view(self) -> View:
        """The view that it is about."""
        return self._now.view

    @property
    def exact(self) -> bool:
        """Whether it holds every hand that fits, and not a sample of them."""
        return self._now.found.exact

    @property
    def effective_hands(self) -> float:
        """How many equally likely candidates the belief is worth. Distrust a small, inexact one."""
        return self._now.found.effective

    def update(self, view: View) -> None:
        """Move on to another view. From an earlier one of its game, only new moves are weighed."""
        check_seat_view(view, "a belief")
        old, found, _ = self._now
        if view.game != old.game:
            raise InvalidOption(f"this belief is about {old.game!r}, not {view.game!r}")
        follows = old.seat == view.seat and old.turn <= view.turn and not old.done
        follows = follows and view.sample(Rng(0)).at_turn(old.turn).view(old.seat) == old
        if follows and (found.exact or _most_hands(view) > self._most):
            self._now = self._followed(carried_over(found, old, view), view, afresh=False)
        else:
            self._now = self._followed(Candidates(), view, afresh=True)

    def _followed(self, found: Candidates, view: View, afresh: bool) -> _Snapshot:
        partners = Lineup(view.game, self._players, ~(1 << view.seat))
        weigher = Weigher(partners, self._floor, self._trials, self._searching_from(view))
        rng = Rng(game_seed(self._seed, view.turn))
        known = 0 if afresh else self._surprises
        found = weigher.follow(found, view, self._most, rng)
        larger = (min(self._most * factor, MOST_TRIED) for factor in self._growth)
        for size in larger if afresh else (self._most, *larger):
            if found.exact or self._is_sound(found, known):
                break
            found = weigher.follow(Candidates(), view, size, rng)
        if not len(found.rows):
            raise NoHandFits("no hand explains the partners' moves; raise floor or max_hands")
        found = found.thinned(self._most, rng)
        found = found._replace(weights=found.weights / found.weights.sum())
        return _Snapshot(view, found, np.cumsum(found.weights))

    def _searching_from(self, view: View) -> tuple[int, ...]:
        return ()

    def _worlds(self) -> tuple[States, Weights]:
        """A position for each candidate, and its weight."""
        view, found, _ = self._now
        return found.states(view, slice(None), 0, view.turn), found.weights

    @property
    def _size(self) -> int:
        return len(self._now.found.rows)

    @property
    def _surprises(self) -> int:
        return int(self._now.found.surprises.min())

    def _is_sound(self, found: Candidates, surprises: int) -> bool:
        """With a floor, a sample that has collapsed still looks large, but is all surprises."""
        best = found.weights[found.surprises <= surprises]
        enough = min(self._most / 10, ENOUGH_HANDS)
        return len(best) > 0 and bool(best.sum() ** 2 >= enough * (best @ best))

    def marginals(self) -> Weights:
        """The chance of each identity in each own slot, as an array [slot, identity]."""
        return self.marginals_of(self.view.seat)

    def marginals_of(self, player: int) -> Weights:
        """`marginals` for any seat's cards."""
        view, found, _ = self._now
        kinds = len(view.game.cards)
        hands = _hand_rows(view, found.cards, found.rows, player)
        chances = [np.bincount(slot, found.weights, kinds) for slot in hands.T]
        return np.array(chances, np.float64).reshape(hands.shape[1], kinds)

    def hands(self, player: int | None = None) -> Hands:
        """Every distinct hand that the belief holds, with its probability. By default the own."""
        view, found, _ = self._now
        rows = _hand_rows(view, found.cards, found.rows, view.seat if player is None else player)
        codes = rows.astype(np.int64) @ 32 ** np.arange(rows.shape[1])[::-1]
        _, firsts, which = np.unique(codes, return_index=True, return_inverse=True)
        return Hands(view.game.cards, rows[firsts], np.bincount(which, found.weights))

    def sample_hands(self, n: int, rng: Rng) -> Rows:
        """`n` own hands drawn by weight, as a uint8 array [n, slot] of identities."""
        view, found, totals = self._now
        rows = found.rows[_drawn(totals, whole_number("n", n, 0, MAX_SAMPLES), rng)]
        return _hand_rows(view, found.cards, rows, view.seat)

    def sample_states(self, n: int, rng: Rng) -> States:
        """`n` positions that fit the view, drawn by weight, as States with its history."""
        view, found, totals = self._now
        which = _drawn(totals, whole_number("n", n, 0, MAX_STATES), rng)
        return found.states(view, which, rng.next(), view.turn)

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
        return copy.copy(self)  # nothing that it holds is ever changed in place

    @property
    def _plain_snapshot(self) -> tuple[Any, ...]:
        view, found, _ = self._now
        arrays = [packed(array) for array in (found.rows, found.weights, found.surprises)]
        return view, [tuple(card) for card in found.cards], arrays, found.exact

    @_plain_snapshot.setter
    def _plain_snapshot(self, stored: tuple[Any, ...]) -> None:
        view, cards, arrays, exact = stored
        rows, weights, surprises = map(unpacked, arrays)
        hidden = tuple(HiddenCard(*card) for card in cards)
        found = Candidates(hidden, rows, weights, surprises, None, view.turn, exact)
        self._now = _Snapshot(view, found, np.cumsum(weights))

    def __repr__(self) -> str:
        found = self._now.found
        return f"<Belief over {len(found.rows):,} {'' if found.exact else 'sampled '}candidates>"


def check_seat_view(view: View, user: str) -> None:
    """`user` names what needs it, for the message."""
    if not isinstance(view, View):
        raise TypeError(f"{user} needs a View, from state.view(player), not {type(view).__name__}")
    if view.seat is None:
        raise InvalidOption(f"{user} needs a seat's view, not a public one")


def _most_hands(view: View) -> int:
    copies = copies_for(view, view.game.spec.hidden_cards(view)[0])
    return math.prod(np.count_nonzero(copies, axis=1).tolist())


def _drawn(totals: Weights, count: int, rng: Rng) -> NDArray[np.intp]:
    points: Weights = fractions(rng, count) * totals[-1]
    return np.searchsorted(totals[:-1], points, side="right")


def _hand_rows(view: View, cards: tuple[HiddenCard, ...], rows: Rows, player: int) -> Rows:
    """A seat's hand in each row, with the cards that the view shows filled in."""
    seat = whole_number("player", player, 0, view.game.players - 1)
    shown = [card.identity if card else 0 for card in view.visible_hands[seat]]
    hands = np.tile(np.array(shown, np.uint8), (len(rows), 1))
    for column, card in enumerate(cards):
        if card.seat == seat:
            hands[:, card.slot] = rows[:, column]
    return hands
