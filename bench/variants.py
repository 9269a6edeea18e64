"""The strong bots' scores by family of variants: `python bench/variants.py`."""

import os
import random
import statistics

import airparade as ap

SEED = 2026
THREADS = os.cpu_count() or 1
GAMES = 500
SOLVED = 100
SECONDS_TO_SOLVE = 0.05
RANDOM_VARIANTS = 100
GAMES_OF_A_RANDOM_ONE = 30
COLUMNS = [("learned", 2), ("hat", 2), ("hat", 3), ("hat", 4), ("hat", 5), ("hat", 6)]
FAMILIES = [
    "Rainbow (6 Suits)",
    "Black (6 Suits)",
    "Pink (5 Suits)",
    "White (5 Suits)",
    "Null (5 Suits)",
    "Ambiguous (6 Suits)",
    "Dual-Color (6 Suits)",
    "Reversed (5 Suits)",
    "Orange (5 Suits)",
    "Clue Starved (5 Suits)",
    "Alternating Clues (5 Suits)",
    "Synesthesia (5 Suits)",
]


def table(variant: str, players: int) -> ap.Game:
    return ap.load("hanab-live", variant=variant, players=players)


def ceiling(game: ap.Game, deals: int) -> float:
    states = (game.new(ap.game_seed(SEED, index)) for index in range(deals))
    return statistics.mean(ap.solve(state, SECONDS_TO_SOLVE).upper_bound for state in states)


def scores(variant: str, games: int, deals: int) -> list[float]:
    means = [ap.simulate(table(variant, n), bot, games, SEED, THREADS).mean for bot, n in COLUMNS]
    return [*means, ceiling(table(variant, 2), deals), ceiling(table(variant, 5), deals)]


heads = [f"`{bot}`, {players}" for bot, players in COLUMNS]
print("| Variant |", " | ".join(heads), "| Ceiling, 2 | Ceiling, 5 |")
print("|---" + "|--:" * (len(COLUMNS) + 2) + "|")
for variant in FAMILIES:
    cells = [f"{score:.2f}" for score in scores(variant, GAMES, SOLVED)]
    print(f"| {variant} |", " | ".join(cells), "|", flush=True)
shares = [
    [score / table(variant, 2).max_score for score in scores(variant, GAMES_OF_A_RANDOM_ONE, 3)]
    for variant in random.Random(SEED).sample(ap.variants(), RANDOM_VARIANTS)
]
cells = [f"{statistics.mean(column):.1%}" for column in zip(*shares, strict=True)]
print(f"| {RANDOM_VARIANTS} random variants |", " | ".join(cells), "|")
