"""The strongest compiled bot for a table. It differs from one variant to the next."""

import functools

from airparade._core import Game, Rng, States
from airparade.core.bot_names import bot

GAMES = 400  # of each bot; they take about a tenth of a second


@functools.lru_cache(maxsize=256)
def strongest_bot(game: Game) -> str:
    """The name of the one that scores most on some fixed deals, if every seat plays it."""
    names = game.spec.defaults.strong_bots
    if len(names) == 1:
        return names[0]
    deals = States.new(game, range(GAMES))
    return max(names, key=lambda name: deals.rollout(bot(name).for_rollouts(), Rng(0)).sum())
