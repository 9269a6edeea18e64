"""What the review says about one finished game. It is kept, so that a page can ask in parts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import airparade as ap
from airparade.games.drawing.scene import Data, move_of
from airparade.reviewing.hindsight import best_by_turn
from airparade.reviewing.verdicts import BELIEF_FLOOR, Judge, MoveReview, bots_of, is_built_in
from airparade.search.estimate import Estimate
from airparade.web.failures import blaming_the_bot

RECORDED = "recorded"
NO_CONVENTIONS = "none"
_WITH_CONVENTIONS = ("companion", "tips", "expert", "hat", "learned", "trader")
_SOLVING_SECONDS = 4.0  # for a whole game
_LIKELIEST = 4
_SHARE_OF_A_SUGGESTION = 5  # the page weighs every turn that it shows, so each must be quick
_HANDS_FOR_A_ROLLOUT = 10


def valued_move(view: ap.View, found: Estimate) -> Data:
    stderr = found.stderr if math.isfinite(found.stderr) else None
    return {**move_of(view, found.action), "score": found.score, "stderr": stderr}


class Analysis:
    def __init__(self, record: ap.Record) -> None:
        self.record = record
        self._solutions: list[ap.Solution] = []
        self._verdicts: dict[tuple[str, int], MoveReview] = {}  # by conventions and turn

    def conventions(self) -> list[str]:
        """What the players may be read by. The first is the default."""
        bots = [name for name in _WITH_CONVENTIONS if is_built_in(name, self.record.game)]
        if self.record.bots:
            return [RECORDED, NO_CONVENTIONS, *bots]
        return [NO_CONVENTIONS, *bots]

    def _checked(self, conventions: str) -> str:
        offered = self.conventions()
        if conventions and conventions not in offered:
            raise ap.InvalidOption(f"choose conventions from {', '.join(offered)}")
        return conventions or offered[0]

    def _best(self) -> list[ap.Solution]:
        if not self._solutions:
            self._solutions = best_by_turn(self.record, _SOLVING_SECONDS / (len(self.record) + 1))
        return self._solutions

    def best_scores(self) -> Data:
        scores = [it.score for it in self._best()]
        proofs = [it.proven for it in self._best()]
        return {"best": scores, "proven": all(proofs), "proven_by_turn": proofs}

    def verdicts(self, count: int, conventions: str) -> Data:
        """Of the first `count` moves."""
        record = self.record
        conventions = self._checked(conventions)
        policies = {RECORDED: bots_of(record), NO_CONVENTIONS: None}.get(conventions, conventions)
        judge = Judge(record.game, policies, None)
        judged = []
        for turn in range(min(count, len(record))):
            if (conventions, turn) not in self._verdicts:
                self._verdicts[conventions, turn] = judge.move(record, turn, self._best())
            judged.append(self._verdicts[conventions, turn])
        moves = [move._asdict() for move in judged]
        for turn, move in enumerate(moves):
            if move["better"] is not None:
                move["better"] = move_of(record.replay(turn).view(), move["better"])
        players = [player._asdict() for player in ap.Review(record, judged).players]
        return {"moves": moves, "players": players}

    def _known_policies(self, conventions: str, own_bots: Mapping[str, Any]) -> list[Any]:
        """None at a seat whose ways are unknown. A name in a file is only looked up."""
        game = self.record.game
        if conventions == NO_CONVENTIONS:
            return [None] * game.players
        if conventions != RECORDED:
            return [conventions] * game.players
        built_in = {name: name for name in self.record.bots or () if is_built_in(name, game)}
        known = {**built_in, **own_bots}
        return [known.get(name) for name in self.record.bots or ()]

    @blaming_the_bot()
    def thoughts(self, turn: int, conventions: str, own_bots: Mapping[str, Any]) -> Data:
        """What the mover could believe of each own card, and what each move was worth."""
        known = self._known_policies(self._checked(conventions), own_bots)
        view = self.record.replay(turn).view()
        if view.done:
            return {"turn": turn, "cards": [], "moves": []}
        game = view.game
        model = [game.spec.defaults.partner_bot if it is None else it for it in known]
        reads_partners = all(it is not None for seat, it in enumerate(known) if seat != view.seat)
        if reads_partners:
            belief = ap.Belief(
                view, model, floor=BELIEF_FLOOR, max_hands=game.spec.defaults.served_rollouts
            )
            marginals = belief.marginals()
        else:
            marginals = view.marginals()
        rollouts = game.spec.defaults.served_rollouts // _SHARE_OF_A_SUGGESTION
        hands = _HANDS_FOR_A_ROLLOUT * rollouts
        search = ap.bot("search", blueprint=model, rollouts=rollouts, hands=hands)
        estimates = sorted(search.evaluate(view, ap.Rng(0)), key=lambda found: -found.score)
        made = self.record.actions[turn : turn + 1]
        return {
            "turn": turn,
            "reads_partners": reads_partners,
            "stand_in": game.spec.defaults.partner_bot if None in known else None,
            "cards": [_likeliest(game, chances) for chances in marginals.tolist()],
            "moves": [valued_move(view, it) | {"made": it.action in made} for it in estimates],
        }


def _likeliest(game: ap.Game, chances: list[float]) -> list[list[Any]]:
    ranked = sorted(zip(chances, game.cards, strict=True), reverse=True)
    return [[card, chance] for chance, card in ranked[:_LIKELIEST] if chance]
