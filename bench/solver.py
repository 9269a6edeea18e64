"""How quickly `solve` proves random deals of `hanabi`: run `python bench/solver.py`."""

import statistics
from time import perf_counter

import airparade as ap

DEALS = 10_000

print("| Players | Proven within a second | Median time | Perfect score found |\n|---|---|---|---|")
for players in range(2, 6):
    game, times, proven, perfect = ap.load("hanabi", players=players), [], 0, 0
    for index in range(DEALS):
        state, started = game.new(ap.game_seed(2026, index)), perf_counter()
        best = ap.solve(state, seconds=1)
        times.append(perf_counter() - started)
        proven += best.proven and times[-1] <= 1
        perfect += best.score == game.max_score
    median = f"{1e6 * statistics.median(times):.0f} µs"
    print(f"| {players} | {proven / DEALS:.2%} | {median} | {perfect / DEALS:.2%} |", flush=True)
