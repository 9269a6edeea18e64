"""Judging a move by the policy that the players are taken for, as long as their moves fit it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from airparade._core import Lineup, Rng
from airparade.belief.belief import USUAL_FLOOR, Belief
from airparade.errors import whole_number
from airparade.reviewing.finding import Finding, in_words
from airparade.search.scoring import Evaluator

if TYPE_CHECKING:
    from airparade._core import View
    from airparade.core.seats import Policies
    from airparade.records.record import Record
    from airparade.reviewing.hindsight import Hindsight

LEAST_MISTAKE = 0.25  # points
ERRORS_IN_A_MISTAKE = 3  # a game has many moves, so two would often be met by chance
MAX_WORLDS = 100_000
_SHARE_FOR_CHOOSING = 8  # all moves meet only so small a part as many worlds as the last two
_SHARE_IN_PYTHON = 10  # of the usual worlds and hands, under a policy that is not compiled
_BELIEF_HANDS = 10_000
_BELIEF_FLOOR = 0.01


class Conventions:
    def __init__(self, record: Record, policies: Policies, worlds: int | None = None) -> None:
        self.record = record
        self.lineup = Lineup(record.game, policies)
        self.effort = 1 if self.lineup.compiled else 1 / _SHARE_IN_PYTHON
        self.worlds = int(self.effort * record.game.spec.defaults.review_worlds)
        if worlds is not None:
            self.worlds = whole_number("worlds", worlds, _SHARE_FOR_CHOOSING, MAX_WORLDS)
        self._surprising: dict[int, int | None] = {}  # by turn: the mover, if the move was

    def surprises(self, turn: int) -> int:
        """The earlier moves of this mover's partners that the policies would hardly ever make.

        A single one can make a belief sure of the wrong card.
        """
        for earlier in range(turn):
            if earlier not in self._surprising:
                view = self.record.replay(earlier).view()
                chance = self.lineup.probabilities(view)[self.record.actions[earlier]]
                self._surprising[earlier] = view.seat if chance < USUAL_FLOOR else None
        mover = self.record.replay(turn).player
        return sum(self._surprising[earlier] not in (None, mover) for earlier in range(turn))

    def belief(self, view: View) -> Belief:
        hands = int(self.effort * _BELIEF_HANDS)
        return Belief(view, self.lineup.players, floor=_BELIEF_FLOOR, max_hands=hands)

    def gain(self, turn: int) -> tuple[int, float, float]:
        """The move's best rival, the points by which it is better, and their standard error.

        The rival is chosen in other worlds than it is measured in, or its luck would count.
        """
        rng = Rng(turn)
        view = self.record.replay(turn).view()
        belief = self.belief(view)
        evaluator = Evaluator(self.lineup)
        actions = view.legal_actions()
        few_worlds = belief.sample_states(self.worlds // _SHARE_FOR_CHOOSING, rng)
        rival = actions[evaluator.scores(few_worlds, actions, rng).sum(axis=0).argmax()]
        worlds = belief.sample_states(self.worlds, rng)
        scores = evaluator.scores(worlds, [rival, self.record.actions[turn]], rng)
        gains = scores[:, 0] - scores[:, 1]
        return rival, float(gains.mean()), float(gains.std(ddof=1) / math.sqrt(len(gains)))

    def judge(self, hindsight: Hindsight, turn: int) -> Finding:
        rival, points, stderr = self.gain(turn)
        found = Finding(loss=max(points, 0.0), stderr=stderr)
        if points > max(LEAST_MISTAKE, ERRORS_IN_A_MISTAKE * stderr):
            better = in_words(self.record.replay(turn).view(), rival, self.record.names)
            reason = (
                f"By what the mover could know, {better} was worth {points:.2f} ± {stderr:.2f} "
                "points more."
            )
            return found._replace(verdict="mistake", reason=reason, better=rival)
        if hindsight.loss(turn):
            reason = f"No move was clearly better for the mover, but {hindsight.told(turn)}."
            return found._replace(verdict="unlucky", reason=reason)
        return found
