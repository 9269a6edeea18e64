"""A person at a table of bots: what the terminal and the browser share."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from airparade._core import Agent, Game, Lineup, Rng, State, View, game_seed
from airparade.core.seats import Player
from airparade.errors import InvalidOption, whole_number
from airparade.records import Record
from airparade.solver import best_known

BOT_NAMES = ["Terry", "Jen", "Sue", "Ada", "Bo", "Cal", "Dee", "Eli", "Fay", "Gus"]
BOT_NAMES += ["Hal", "Ivy", "Jo", "Kit", "Lou", "Max", "Nia", "Oz", "Pam"]


def optimum_of(state: State) -> str:
    if not (state.done and state.game.spec.defaults.shows_optimum):
        return ""
    end, proven = best_known(state.at_turn(0))
    return f"With all cards known, this deal allowed {'' if proven else 'at least '}{end.score}."


def explained(bot: Any, view: View) -> tuple[int, str] | None:
    """The move that a bot makes here with its reason, if it gives one."""
    if not hasattr(bot, "explain") or getattr(bot, "temperature", None):
        return None
    bot = bot.caught_up(view) if isinstance(bot, Agent) else bot
    action, reason = bot.explain(view)
    return action, reason


def reason_for(bot: Any, view: View, made: int) -> str | None:
    """None if the bot gives none, or would have made another move."""
    action, reason = explained(bot, view) or (None, None)
    return str(reason) if action == made else None


class Seating:
    """A game with a person at `seat`. `bots` is one policy, or a list for the other seats."""

    def __init__(
        self, game: Game, bots: Any = None, seed: int | None = None, seat: int = 0
    ) -> None:
        self.seat = whole_number("seat", seat, 0, game.players - 1)
        self.seed = int.from_bytes(os.urandom(6), "little") if seed is None else seed
        self.state = game.new(self.seed)
        if not isinstance(bots, list):
            bots = [bots or game.spec.defaults.partner_bot] * (game.players - 1)
        if len(bots) != game.players - 1:
            raise InvalidOption(f"name one bot, or {game.players - 1}, not {len(bots)}")
        everyone = [*bots[:seat], game.spec.defaults.partner_bot, *bots[seat:]]
        self.players: tuple[Player, ...] = Lineup(game, everyone).players
        self.names = BOT_NAMES[: game.players - 1]
        self.names.insert(seat, "You")
        self._reasons: dict[int, str | None] = {}

    @property
    def bots_turn(self) -> bool:
        return not self.state.done and self.state.player != self.seat

    def bot_choice(self) -> tuple[int, str | None]:
        """The mover's action, with its reason if it gives one. A turn always gets the same one."""
        bot: Any = self.players[self.state.player]
        view = self.state.view()
        if found := explained(bot, view):
            return found
        return int(bot(view, Rng(game_seed(self.seed, self.state.turn)))), None

    def move(self, action: int, reason: str | None = None) -> None:
        self.state.apply(action)
        self._reasons[self.state.turn] = reason

    def catch_up(self, actions: Iterable[int]) -> None:
        """Make the moves of a game that was broken off."""
        for action in actions:
            reason = None
            if self.bots_turn:
                reason = reason_for(self.players[self.state.player], self.state.view(), action)
            self.move(action, reason)

    def reasons(self) -> list[str | None]:
        """Each move's reason. A bot reasons from the person's cards, so they wait for the end."""
        turns = range(1, self.state.turn + 1)
        return [self._reasons.get(turn) if self.state.done else None for turn in turns]

    def optimum(self) -> str:
        """At the end, a sentence on what the deal allowed, if the game shows that."""
        return optimum_of(self.state)

    def view(self) -> View:
        return self.state.view(self.seat)

    def record(self) -> Record:
        return Record(self.state, self.names)
