"""Score a language model's replies by what its moves are worth, and then let it play."""

import re
import statistics
from collections.abc import Callable

import airparade as ap
from airparade.adapters import text

GAME = ap.load("hanabi")


def ask(question: str) -> str:
    """Call your model here. This stand-in plays a sure card, or else makes the first legal move."""
    if sure := re.search(r"slot (\d): hidden.* 100% playable", question):
        return f"That card is safe. Move: play {sure[1]}"
    first = question.partition("The legal moves are:\n- ")[2].splitlines()[0]
    return f"Nothing is sure, so I will **{first}**."


def points_lost(view: ap.View, reply: str) -> float:
    """The best move's expected score, less that of the reply's move."""
    search = ap.bot("search", blueprint="learned", rollouts=4000)
    scores = {it.action: it.score for it in search.evaluate(view, ap.Rng(0), equal=True)}
    return float(max(scores.values()) - scores[text.parse(view, reply)])


def mean_loss(model: Callable[[str], str], positions: int = 20) -> float:
    """Over positions from games of the bot `learned`, whose conventions the values suppose."""
    losses = []
    for seed in range(positions):
        view = GAME.new(seed).play_out("learned", ap.Rng(seed)).at_turn(10 + seed).view()
        reply = model(f"{text.rules(GAME)}\n\n{text.prompt(view)}")
        losses.append(points_lost(view, reply))
    return statistics.mean(losses)


if __name__ == "__main__":
    print(f"points lost by a reply: {mean_loss(ask):.2f}")
    player = text.policy(ask, fallback=ap.bot("random-safe"))
    print(f"beside companion: {ap.simulate(GAME, [player, 'companion'], games=20)}")
