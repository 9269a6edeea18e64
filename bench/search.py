"""The score of `search` against its time for a move: `python bench/search.py CHART.png`.

It takes about twenty minutes on one core, and goes on from its checkpoints if it is stopped.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

import airparade as ap

SEED = 2026
GAMES_BY_ROLLOUTS = {200: 1000, 600: 2000, 1500: 800, 2200: 600}
PUBLISHED = {"a network alone": 24.45, "one searcher": 24.61, "every seat searching": 24.654}
CHECKPOINTS = Path("build", "search")
Point = tuple[float, float, float]  # milliseconds, score, standard error


def measure(rollouts: int, games: int) -> Point:
    search = ap.bot("search", rollouts=rollouts)
    checkpoint = CHECKPOINTS / f"{rollouts}.json"
    result = ap.simulate(ap.load("hanabi"), search, games, SEED, checkpoint=checkpoint, adjust=True)
    milliseconds = 1000 / result.moves_per_second
    print(
        f"| {rollouts:,} | {milliseconds:.1f} ms | {games} "
        f"| {result.mean:.3f} ± {result.stderr:.3f} "
        f"| {result.adjusted_mean:.3f} ± {result.adjusted_stderr:.3f} |"
    )
    return milliseconds, result.adjusted_mean, result.adjusted_stderr


def draw(points: list[Point], path: str) -> None:
    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    times, scores, errors = zip(*points, strict=True)
    axes.errorbar(times, scores, errors, marker="o", capsize=3)
    for name, score in PUBLISHED.items():
        axes.axhline(score, color="grey", linestyle="--", linewidth=1)
        place = axes.get_yaxis_transform()
        axes.text(0.99, score, f"published: {name}", transform=place, ha="right", va="bottom")
    axes.set(xscale="log", xlabel="milliseconds for a move, on one core")
    axes.set(ylabel="mean score without luck, ± standard error")
    axes.set_xticks([1, 2, 5, 10, 20], ["1", "2", "5", "10", "20"])
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    CHECKPOINTS.mkdir(parents=True, exist_ok=True)
    draw([measure(*entry) for entry in GAMES_BY_ROLLOUTS.items()], sys.argv[1])
