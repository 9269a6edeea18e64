"""Judging a person's move. Their conventions are unknown, so no bot stands in for them.

A move is blamed only if it did harm, and hints and counting alone had warned of that.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade.reviewing.fates import Fate, fates_of, percent
from airparade.reviewing.finding import Finding, in_words
from airparade.solver.odds import odds

if TYPE_CHECKING:
    from airparade._core import View
    from airparade.games.history import Move
    from airparade.reviewing.hindsight import Hindsight

EVEN = 0.5  # a risk above this is likelier than not
LAST_CARDS = 3  # in the deck, from which on the exact odds decide
SECONDS_FOR_ODDS = 5
CLEAR_LOSS = 0.5  # points, by those odds
SLIGHT_LOSS = 0.01  # enough for a move that was likelier than not to do harm


def judge_person(hindsight: Hindsight, turn: int) -> Finding:
    view = hindsight.record.replay(turn).view()
    move = hindsight.record.replay(turn + 1).last_move
    assert move is not None
    harm = _harm_of(view, move)
    if not (harm or hindsight.loss(turn)):
        return Finding()
    return _Case(hindsight, view, move, harm).finding()


def _harm_of(view: View, move: Move) -> str | None:
    """As the start of a sentence."""
    if move.card is None or move.scored:
        return None
    card = view.game.notation.spoken(move.card)
    is_last_copy = view.last_copies >> move.card.identity & 1
    if move.kind == "play":
        return f"The last {card} boomed" if is_last_copy else f"The {card} boomed"
    return f"The last {card} was thrown away" if is_last_copy else None


class _Case:
    """A move that did harm, or after which the best score was lower."""

    def __init__(self, hindsight: Hindsight, view: View, move: Move, harm: str | None) -> None:
        self.hindsight = hindsight
        self.view = view
        self.move = move
        self.harm = harm
        self.cost = hindsight.loss(view.turn)
        self.fates = fates_of(view)
        self.risk = self.fates[move.action].risk if harm else 0.0

    def finding(self) -> Finding:
        if (scores := _expected_scores(self.view)) is not None:
            return self._by_odds(scores)
        if not self.harm:
            return self._blameless()
        if self.risk <= EVEN:
            return self._unlucky(f"{self.harm}, which was bad luck: {self._warning()}.")
        safest = min(self.view.legal_actions(), key=self._caution)
        if self._risk_of(safest) > EVEN:
            return self._unlucky(f"{self.harm}, but every move was likely to do harm.")
        safer = "was safe"
        if self._risk_of(safest):
            safer = f"had a risk of {percent(self._risk_of(safest))}"
        return self._mistake(
            f"{self.harm}, and {self._warning()}; {self._words(safest)} {safer}.", safest
        )

    def _by_odds(self, scores: dict[int, float]) -> Finding:
        best = max(scores, key=lambda action: (scores[action], -self._risk_of(action)))
        loss = scores[best] - scores[self.move.action]
        if loss > (SLIGHT_LOSS if self.risk > EVEN else CLEAR_LOSS):
            start = f"{self.harm}. " if self.harm else ""
            return self._mistake(
                f"{start}By the exact odds, {self._words(best)} was worth {loss:.2f} points more.",
                best,
            )
        if not self.harm:
            return self._blameless()
        if self.risk == 1 and not self.cost:  # nothing was left to lose
            return Finding()
        return self._unlucky(f"{self.harm}, but by the exact odds no move was clearly better.")

    def _risk_of(self, action: int) -> float:
        return self.fates[action].risk if action in self.fates else 0.0

    def _caution(self, action: int) -> tuple[float, float]:
        """Of equally safe moves, a sure play comes first."""
        return self._risk_of(action), -self.fates.get(action, Fate(0, 0, 0, 0)).scores

    def _warning(self) -> str:
        if self.risk == 1:
            return "hints and counting had shown that it would do harm"
        return f"by hints and counting the risk was {percent(self.risk)}"

    def _words(self, action: int) -> str:
        return in_words(self.view, action, self.hindsight.record.names)

    def _with_cost(self, sentence: str) -> str:
        if not self.cost:
            return sentence
        return f"{sentence} After it, {self.hindsight.told(self.view.turn)}."

    def _mistake(self, sentence: str, better: int) -> Finding:
        return Finding("mistake", self._with_cost(sentence), better, float(self.cost))

    def _unlucky(self, sentence: str) -> Finding:
        return Finding("unlucky", self._with_cost(sentence))

    def _blameless(self) -> Finding:
        return Finding("unlucky", f"Nobody is to blame, but {self.hindsight.told(self.view.turn)}.")


def _expected_scores(view: View) -> dict[int, float] | None:
    """By action, if all hands were open after it. None unless the end is near."""
    if not view.game.spec.has_deck or view.deck_size > LAST_CARDS:
        return None
    scores = dict.fromkeys(view.legal_actions(), 0.0)
    counted = 0
    # A score up to the present one is lost whole or not at all, so one target stands for those.
    for target in range(max(view.score, 1), view.best_score + 1):
        found = odds(view, target, SECONDS_FOR_ODDS)
        if not found.exact:
            return None
        for action, chance in found.chances.items():
            scores[action] += (target - counted) * chance
        counted = target
        if not any(found.chances.values()):
            break
    return scores
