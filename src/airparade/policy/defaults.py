"""Which bot plays where none is named."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade.policy.names import bot

if TYPE_CHECKING:
    from airparade._core import Game

_USUAL_BOTS = {"parade": "tips", "tower": "trader"}
_PARTNER_BOTS = {"parade": "companion", "tower": "trader"}


def usual_bot(game: Game) -> str:
    """The name of the bot that people can play this game with."""
    return _USUAL_BOTS[game._spec.family]


def partner_bot(game: Game) -> str:
    """The name of the bot that plays best beside a person."""
    return _PARTNER_BOTS[game._spec.family]


def best_bot(game: Game) -> str:
    """The name of the strongest compiled bot, if every seat plays it."""
    if game._spec.family != "parade" or game._spec.newer_options_of(game):
        return usual_bot(game)
    if game.players == 2 and bot("learned").plays(game):
        return "learned"
    if game.players == 2 and not game.options["empty_hints"]:
        return "expert"
    return "hat"
