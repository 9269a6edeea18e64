"""What the review says about one finished game. It is kept, so that a page can ask in parts."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Mapping
from typing import Any

import airparade as ap
from airparade.games.drawing.scene import Data, move_of, scene_of
from airparade.reviewing.conventions import Conventions
from airparade.reviewing.hindsight import Hindsight
from airparade.reviewing.verdicts import MoveReview, bots_of, is_built_in, judge_move
from airparade.search.estimate import Estimate
from airparade.seating import reason_for
from airparade.web.failures import BotFailed, blaming_the_bot

RECORDED = "recorded"
NO_CONVENTIONS = "none"
_WITH_CONVENTIONS = ("companion", "tips", "expert", "hat", "learned", "trader")
_SOLVING_SECONDS = (2, 4, 8, 16, 32, 64)  # for all the open positions of a game, round by round
_LIKELIEST = 3
_SHARE_OF_A_SUGGESTION = 5  # the page weighs every turn that it shows, so each must be quick
_HANDS_FOR_A_ROLLOUT = 10


def valued_move(view: ap.View, found: Estimate) -> Data:
    stderr = found.stderr if math.isfinite(found.stderr) else None
    return {**move_of(view, found.action), "score": found.score, "stderr": stderr}


class Analysis:
    """`own_bots` are the user's, by name. A name in a file is only looked up."""

    def __init__(self, record: ap.Record, own_bots: Mapping[str, Any]) -> None:
        self.record = record
        self._recorded = bots_of(record, own_bots)
        self._rounds = 1  # of solving
        self._conventions: dict[str, Conventions] = {}
        self._verdicts: dict[tuple[str, int], MoveReview] = {}  # by conventions and turn
        self._reasons: dict[int, str | None] = {}

    def conventions(self) -> list[str]:
        """What the players may be read by. The first is the default."""
        bots = [name for name in _WITH_CONVENTIONS if is_built_in(name, self.record.game)]
        if self._recorded:
            return [RECORDED, NO_CONVENTIONS, *bots]
        return [NO_CONVENTIONS, *bots]

    def _checked(self, name: str) -> str:
        offered = self.conventions()
        if name and name not in offered:
            raise ap.InvalidOption(f"choose conventions from {', '.join(offered)}")
        return name or offered[0]

    def _conventions_named(self, name: str) -> Conventions | None:
        if name == NO_CONVENTIONS:
            return None
        if name not in self._conventions:
            policies: Any = self._recorded if name == RECORDED else name
            self._conventions[name] = Conventions(self.record, policies)
        return self._conventions[name]

    @functools.cached_property
    def _hindsight(self) -> Hindsight:
        return Hindsight(self.record, _SOLVING_SECONDS[0] / (len(self.record) + 1))

    def best_scores(self, go_on: bool) -> Data:
        """With `go_on`, after another round of solving. `solving` says whether one is left."""
        hindsight = self._hindsight
        if go_on and self._is_solving():
            rounds = self._rounds
            hindsight.solve(_SOLVING_SECONDS[rounds] / max(len(hindsight.open_turns()), 1))
            self._rounds = rounds + 1
        proofs = [hindsight.is_settled(turn) for turn in range(len(self.record) + 1)]
        return {
            "best": hindsight.best,
            "losses": [hindsight.loss(turn) for turn in range(len(self.record))],
            "proven": all(proofs),
            "proven_by_turn": proofs,
            "solving": self._is_solving(),
        }

    def _is_solving(self) -> bool:
        return self._rounds < len(_SOLVING_SECONDS) and bool(self._hindsight.open_turns())

    def verdicts(self, count: int, conventions: str) -> Data:
        """Of the first `count` moves."""
        record = self.record
        name = self._checked(conventions)
        judged = [self._verdict(name, turn) for turn in range(min(count, len(record)))]
        moves = [move._asdict() for move in judged]
        for turn, move in enumerate(moves):
            if move["better"] is not None:
                move["better"] = move_of(record.replay(turn).view(), move["better"])
        players = [player._asdict() for player in ap.Review(record, judged).players]
        return {"moves": moves, "players": players}

    def _verdict(self, name: str, turn: int) -> MoveReview:
        """It is made again if the solver has learned more of that move."""
        hindsight = self._hindsight
        known = hindsight.loss(turn), hindsight.is_proven(turn)
        kept = self._verdicts.get((name, turn))
        if kept is None or (kept.hindsight_loss, kept.proven) != known:
            with blaming_the_bot():
                kept = judge_move(hindsight, self._conventions_named(name), turn)
            self._verdicts[name, turn] = kept
        return kept

    def reason(self, turn: int) -> str | None:
        """That of the bot which made a move. If it fails here, `thoughts` says so."""
        if turn not in self._reasons:
            self._reasons[turn] = None
            with contextlib.suppress(BotFailed), blaming_the_bot():
                if self._recorded and (conventions := self._conventions_named(RECORDED)):
                    view = self.record.replay(turn).view()
                    mover = conventions.lineup.players[view.seat]
                    self._reasons[turn] = reason_for(mover, view, self.record.actions[turn])
        return self._reasons[turn]

    def thoughts(self, turn: int, conventions: str) -> Data:
        """What the mover could believe of each own card, and what each move was worth."""
        name = self._checked(conventions)
        state = self.record.replay(turn)
        view = state.view()
        if view.done:
            return {"turn": turn, "cards": [], "moves": []}
        found = {"turn": turn, "player": view.seat, "hand": scene_of(state)["hands"][view.seat]}
        with blaming_the_bot():
            read_by = self._conventions_named(name)
            surprises = 0 if read_by is None else read_by.surprises(turn)
            marginals = view.marginals()
            moves = []
            if read_by is not None and not surprises:
                marginals = read_by.belief(view).marginals()
                moves = self._valued_moves(view, read_by)
        return found | {
            "reads_partners": read_by is not None and not surprises,
            "surprises": surprises,
            "cards": [_likeliest(view.game, chances) for chances in marginals.tolist()],
            "moves": moves,
        }

    def _valued_moves(self, view: ap.View, conventions: Conventions) -> list[Data]:
        served = view.game.spec.defaults.served_rollouts
        rollouts = int(conventions.effort * served / _SHARE_OF_A_SUGGESTION)
        hands = _HANDS_FOR_A_ROLLOUT * rollouts
        blueprint = conventions.lineup.players
        search = ap.bot("search", blueprint=blueprint, rollouts=rollouts, hands=hands)
        estimates = sorted(search.evaluate(view, ap.Rng(0)), key=lambda found: -found.score)
        made = self.record.actions[view.turn : view.turn + 1]
        return [valued_move(view, it) | {"made": it.action in made} for it in estimates]


def _likeliest(game: ap.Game, chances: list[float]) -> list[list[Any]]:
    ranked = sorted(zip(chances, game.cards, strict=True), reverse=True)
    return [[card, chance] for chance, card in ranked[:_LIKELIEST] if chance]
