"""Tuning a bot's parameters by CMA-ES (Hansen and Ostermeier, 2001), from the cmaes package."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from airparade._core import MAX_THREADS, game_seed
from airparade.errors import MAX_SEED, InvalidOption, real_number, require, whole_number
from airparade.evaluation import compare, simulate
from airparade.storage.pickles import reduced_tuple
from airparade.threads import map_on_threads

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade.evaluation.result import Comparison

MAX_PARAMETERS = 500
SMALLEST_SCALE = 0.2


class Tuned(NamedTuple):
    """The parameters found, and their `comparison` with the start on fresh deals."""

    parameters: dict[str, float]
    comparison: Comparison

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)


def tune(
    game: Game | Sequence[Game],
    make: Callable[..., Any],
    start: Mapping[str, float],
    *,
    generations: int = 100,
    games: int = 1000,
    population: int | None = None,
    step: float = 0.2,
    final_games: int = 20_000,
    seed: int = 0,
    threads: int = 1,
    progress: Callable[[int], object] | None = None,
) -> Tuned:
    """Search for the keywords with which `make(**parameters)` scores best in self-play.

    Given several games, it seeks the best sum of scores, and compares on the first. A generation's
    candidates play the same `games` deals, and each generation has new ones. The
    first changes are about `step` times a parameter's size, taken as at least 0.2. `progress` is
    told the generations done. It needs the `tune` extra.
    """
    cmaes = require("cmaes", "tune")
    tables = list(game) if isinstance(game, Sequence) else [game]
    if not tables:
        raise InvalidOption("tuning needs a game")
    if not 1 <= len(start) <= MAX_PARAMETERS:
        raise InvalidOption(f"tuning needs 1 to {MAX_PARAMETERS} parameters, not {len(start)}")
    origin = np.array([real_number(name, it, -1e9, 1e9) for name, it in start.items()])
    scale = np.maximum(abs(origin), SMALLEST_SCALE)
    generations = whole_number("generations", generations, 1, 1_000_000)
    games = whole_number("games", games, 1, 10**9)
    final_games = whole_number("final_games", final_games, 1, 10**9)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    if population is None:
        population = 8 + 2 * int(3 * math.log(len(start)))
    optimiser = cmaes.CMA(
        np.zeros(max(len(start), 2)),  # it refuses one dimension
        real_number("step", step, 1e-9, 100),
        seed=seed % 2**32,
        population_size=whole_number("population", population, 4, 10_000),
    )

    def named(point: Any) -> dict[str, float]:
        values = origin + scale * point[: len(start)]
        return {name: float(f"{value:.4g}") for name, value in zip(start, values, strict=True)}

    def cost(policy: Any, generation: int) -> float:
        return -sum(simulate(it, policy, games, game_seed(seed, generation)).mean for it in tables)

    means = []
    threads = whole_number("threads", threads, 1, MAX_THREADS)
    for generation in range(1, generations + 1):
        points = [optimiser.ask() for _ in range(population)]
        policies = [make(**named(point)) for point in points]
        costs = map_on_threads(functools.partial(cost, generation=generation), policies, threads)
        optimiser.tell(list(zip(points, costs, strict=True)))
        means.append(optimiser.mean.copy())
        if progress is not None:
            progress(generation)
    # Scores are noisy, so the late means wander about the optimum, and their average is nearer.
    found = named(np.mean(means[-max(generations // 5, 1) :], axis=0))
    fresh = game_seed(seed, 0)
    return Tuned(
        found, compare(tables[0], make(**found), make(**start), final_games, fresh, threads)
    )
