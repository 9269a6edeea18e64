"""Learning from nothing, against core-minutes: `python bench/training.py CHART.png`.

It takes 50 minutes on one core, and goes on from its files if it is stopped.
"""

import statistics
import sys
from pathlib import Path

from matplotlib.figure import Figure

import airparade as ap

SEED = 2026
GAMES = 10_000
SEEDS_BY_SECONDS = {
    "tower": {30: (1, 2, 3), 180: (1, 2, 3)},
    "hanabi": {30: (1, 2, 3), 300: (1, 2, 3), 1200: (0,)},
}
MARKS = {
    "tower": {"trader": 9.28, "all cards known": 13.25},
    "hanabi": {"published: SAD": 24.08, "published: the best network": 24.48},
}
LOWEST_SHOWN = {"tower": 8, "hanabi": 20}
FILES = Path("build", "training")


def trained(game: ap.Game, seconds: int, seed: int) -> ap.Trained:
    file = FILES / f"{game.name}-{seconds}-{seed}.npz"
    if file.exists() and (stored := ap.Trained.load(file)).finished:
        return stored
    return ap.train(game, None, seed, 1, minutes=seconds / 60, conventions="none", output=file)


def report(game: ap.Game, seconds: int, runs: list[ap.Trained]) -> None:
    scores = [ap.simulate(game, run.bot, GAMES, SEED).mean for run in runs]
    listed = ", ".join(f"{score:.2f}" for score in scores)
    print(f"{game.name}, {seconds} s: median {statistics.median(scores):.2f} of {listed}")
    if len(runs) > 1:
        seats = [runs[seat % 2].bot for seat in range(game.players)]
        print(f"  two seeds together: {ap.simulate(game, seats, GAMES, SEED).mean:.2f}")


def main(chart: str) -> None:
    figure = Figure((9, 3.6), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), SEEDS_BY_SECONDS, strict=True):
        game = ap.load(name)
        for colour, (seconds, seeds) in enumerate(SEEDS_BY_SECONDS[name].items()):
            runs = [trained(game, seconds, seed) for seed in seeds]
            report(game, seconds, runs)
            for run in runs:
                minutes = [point.seconds / 60 for point in run.curve[1:]]
                scores = [point.score for point in run.curve[1:]]
                axes.plot(minutes, scores, f"C{colour}.-", markersize=3, linewidth=1)
        for label, score in MARKS[name].items():
            axes.axhline(score, color="grey", linestyle="--", linewidth=1)
            axes.text(0.01, score, label, transform=axes.get_yaxis_transform(), va="bottom")
        axes.margins(y=0.02)
        axes.set(
            title=f"{name}, {game.players} players", xscale="log", xlabel="minutes on one core"
        )
        axes.set(ylabel="mean score on fresh deals")
        axes.set_ylim(LOWEST_SHOWN[name], max(MARKS[name].values()) + 0.5)
        axes.set_xticks([0.5, 1, 3, 10, 20], ["0.5", "1", "3", "10", "20"])
    figure.savefig(chart, dpi=110)


if __name__ == "__main__":
    FILES.mkdir(parents=True, exist_ok=True)
    main(sys.argv[1])
