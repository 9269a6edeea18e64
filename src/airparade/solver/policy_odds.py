"""The odds of each move, if a policy plays on."""

from __future__ import annotations

from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade._core import ArrayPolicy, Bot, Rng, State, fractions
from airparade.belief.belief import Belief
from airparade.errors import NoHandFits
from airparade.search.scoring import Evaluator
from airparade.stopping import raise_if_stopped

if TYPE_CHECKING:
    from airparade._core import Lineup, States, View

Floats = NDArray[np.float64]
_ROWS_AT_ONCE = 1024
_SLOW_ROWS_AT_ONCE = 64  # under a policy that is not compiled
_EXACT_SHARE = 0.7  # of the time; the rest is kept for sampling
_TRIAL_SHARE = 0.05  # of that, after which going through every line must be on course
_FEWEST_WORLDS = 8
_MOST_WORLDS = 250_000  # by then no standard error is above 0.001
_NO_DRAW = 255


class Guesses(NamedTuple):
    """The hands that the mover may hold, with their chances."""

    view: View
    hands: NDArray[np.uint8]
    weights: Floats
    exact: bool

    @staticmethod
    def uniform(view: View) -> Guesses:
        hands = view.hands()
        weights = hands.weights.astype(np.float64)
        return Guesses(view, hands.identities, weights / weights.sum(), True)

    @staticmethod
    def of(table: State | View, lineup: Lineup, seed: int) -> Guesses:
        if isinstance(table, State):
            own = np.array([[card.identity for card in table.hands[table.player]]], np.uint8)
            return Guesses(table.view(), own, np.ones(1), True)
        try:
            belief = Belief(table, lineup.players, floor=0, seed=seed)
        except NoHandFits:  # the partners have not kept to the policy
            belief = Belief(table, lineup.players, seed=seed)
        hands = belief.hands()
        return Guesses(table, hands.identities, hands.weights.astype(np.float64), belief.exact)

    def worlds(self, rows: Any, rng: Rng) -> States:
        return self.view.states_with(self.hands[rows], rng)


class _Lines(NamedTuple):
    """Ways that the game may go on, each with its chance, its deck and its first move's number."""

    states: States
    weights: Floats
    decks: NDArray[np.int8]  # [line, identity]
    firsts: NDArray[np.intp]

    def take(self, rows: NDArray[np.intp]) -> _Lines:
        return _Lines(
            self.states.take(rows), self.weights[rows], self.decks[rows], self.firsts[rows]
        )

    def after(self, actions: NDArray[Any]) -> _Lines:
        """A line for each card that its move can draw."""
        deck_sizes = self.states.deck_size
        has_choice = (actions < 2 * self.states.game.hand_size) & (deck_sizes > 1)
        outcomes = np.column_stack([self.decks * has_choice[:, None], ~has_choice])
        rows, cards = outcomes.nonzero()
        lines = self.take(rows)
        drawing = has_choice[rows].nonzero()[0]
        lines.weights[drawing] *= (outcomes[rows, cards] / deck_sizes[rows].clip(1))[drawing]
        lines.decks[drawing, cards[drawing]] -= 1
        lines.states.apply(actions[rows], np.where(has_choice[rows], cards, _NO_DRAW).tolist())
        return lines


def odds_of_policy(
    guesses: Guesses, lineup: Lineup, target: int, deadline: float, rng: Rng
) -> tuple[Floats, Floats, bool]:
    """The legal actions' chances, their standard errors, and whether they are exact."""
    if guesses.exact:
        chances = _through_every_line(guesses, lineup, target, deadline)
        if chances is not None:
            return chances, np.zeros_like(chances), True
    return *_sampled(guesses, lineup, target, deadline, rng), False


def _first_lines(guesses: Guesses, rows: NDArray[np.intp]) -> _Lines:
    view = guesses.view
    actions = np.array(view.legal_actions())
    decks = np.zeros((len(rows), len(view.game.cards)), np.int8)
    for card, copies in view.deck_overlay().items():
        decks[:, card.identity] = copies
    for slot in guesses.hands[rows].T:
        decks[np.arange(len(rows)), slot] -= 1
    lines = _Lines(guesses.worlds(rows, Rng(0)), guesses.weights[rows], decks, rows)
    firsts = np.tile(np.arange(len(actions)), len(rows))
    lines = lines.take(np.arange(len(rows)).repeat(len(actions)))._replace(firsts=firsts)
    return lines.after(actions[firsts])


def _gives_its_chances(player: Any) -> bool:
    if isinstance(player, Bot) and player.with_chances() is player:
        return True
    return isinstance(player, ArrayPolicy) or hasattr(player, "probabilities")


def _through_every_line(
    guesses: Guesses, lineup: Lineup, target: int, deadline: float
) -> Floats | None:
    """None if that would take too long, or if the policy's own chances are only estimates."""
    started = monotonic()
    allowed = _EXACT_SHARE * (deadline - started)
    at_once = _ROWS_AT_ONCE if lineup.compiled else _SLOW_ROWS_AT_ONCE
    may_be_random = all(map(_gives_its_chances, lineup.players))
    wins = np.zeros(len(guesses.view.legal_actions()))
    settled = 0.0  # the share of all the chance
    hands = _in_parts(np.arange(len(guesses.weights)), max(at_once // len(wins), 1))
    waiting: list[_Lines] = []
    while waiting or hands:
        raise_if_stopped()
        if monotonic() - started > allowed * min(_TRIAL_SHARE + 2 * settled, 1):
            return None
        lines = waiting.pop() if waiting else _first_lines(guesses, hands.pop())
        has_won = lines.states.done & (lines.states.score >= target)
        wins += np.bincount(lines.firsts, lines.weights * has_won, len(wins))
        is_open = ~lines.states.done & (lines.states.best_score >= target)
        settled += lines.weights[~is_open].sum() / len(wins)
        now, *later = _in_parts(is_open.nonzero()[0], at_once)
        waiting += map(lines.take, later)
        if not len(now):
            continue
        lines = lines.take(now)
        chances = lines.states.probabilities(lineup.players)
        rows, actions = chances.nonzero()
        if len(rows) > len(now) and not may_be_random:
            return None
        lines = lines.take(rows)
        lines.weights[:] *= chances[rows, actions]
        waiting.append(lines.after(actions))
    return wins


def _in_parts(rows: NDArray[np.intp], most: int) -> list[NDArray[np.intp]]:
    return np.split(rows, range(most, len(rows), most))


def _sampled(
    guesses: Guesses, lineup: Lineup, target: int, deadline: float, rng: Rng
) -> tuple[Floats, Floats]:
    actions = guesses.view.legal_actions()
    totals = guesses.weights.cumsum()
    most = (_ROWS_AT_ONCE if lineup.compiled else _SLOW_ROWS_AT_ONCE) // len(actions)
    wins = np.zeros(len(actions))
    worlds = 0
    while worlds == 0 or (worlds < _MOST_WORLDS and monotonic() < deadline):
        count = max(min(worlds, most), _FEWEST_WORLDS)
        rows = totals[:-1].searchsorted(fractions(rng, count) * totals[-1], side="right")
        scores = Evaluator(lineup).scores(guesses.worlds(rows, rng), actions, rng)
        wins += (scores >= target).sum(axis=0)
        worlds += count
    # A win and a loss are added, so that a few worlds which all agree still show an error.
    hedged = (wins + 1) / (worlds + 2)
    return wins / worlds, np.sqrt(hedged * (1 - hedged) / worlds)
