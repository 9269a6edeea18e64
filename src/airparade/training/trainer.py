"""Steps of self-play: games on threads, and then the optimiser."""

from __future__ import annotations

import itertools
from typing import Any

from airparade._core import Game, Rng, game_seed
from airparade.bots.learned._brain import Learned, sizes_of
from airparade.bots.learned.weights import Weights, table_of
from airparade.threads import map_on_threads
from airparade.training._self_play import SelfPlay
from airparade.training.learner import MATRICES, Gradient, Learner, Shape
from airparade.training.recipes import Recipe


class Worker:
    """One thread's games, and the gradients of the two networks that they add up to."""

    def __init__(self, game: Game, weights: Weights) -> None:
        self.play = SelfPlay(game, Learned.in_training(weights))
        self.gradients = [Gradient(Shape.of(network)) for network in weights.networks]

    def learn(
        self,
        bot: Learned,
        first_seed: int,
        games: int,
        lesson: dict[str, float],
        traced: list[dict[str, Any]] | None = None,
    ) -> None:
        assert bot.weights is not None
        tapes = self.play.policy, self.play.value
        parts = list(zip(tapes, self.gradients, bot.weights.networks, strict=True))
        self.play.begin(bot, first_seed, games, lesson, traced)
        goes_on = True
        while goes_on:
            goes_on = self.play.fill()
            for tape, gradient, network in parts:
                if tape.is_full() or not goes_on:
                    gradient.take(tape, network)


class Trainer:
    """The two networks for a table. `games` counts those of earlier runs too, and `steps` not."""

    def __init__(self, game: Game, inputs: str, recipe: Recipe, seed: int, threads: int) -> None:
        self.game = game
        self.inputs = inputs
        self.recipe = recipe
        self.seed = seed
        self.steps = 0
        self.games = 0
        self.games_elsewhere = 0  # at other tables
        policy_rows, value_rows, outputs = sizes_of(inputs, game.players)
        shapes = (
            Shape(policy_rows, *recipe.sizes.policy, outputs),
            Shape(value_rows, *recipe.sizes.value, 1),
        )
        self.policy, self.value = (
            Learner(it, recipe.unit, recipe.most_turned_rows) for it in shapes
        )
        self.learners = self.policy, self.value
        rng = Rng(seed)
        for learner in self.learners:
            learner.randomise(recipe.row_deviation, rng)
        self.workers = [Worker(game, self.weights()) for _ in range(threads)]

    @property
    def games_here(self) -> int:
        return self.games - self.games_elsewhere

    def weights(self) -> Weights:
        """For the next games."""
        networks = self.policy.rounded(), self.value.rounded()
        return Weights(table_of(self.game), *networks, inputs=self.inputs)

    def outcome(self) -> Weights:
        return self.weights()._replace(policy=self.policy.outcome(), value=self.value.outcome())

    def step(self, games: int, done: float) -> None:
        """Play the seed's next games, and learn from them. `done` is a share of the run."""
        threads = len(self.workers)
        bot = Learned.in_training(self.weights())
        lesson = self.recipe.lesson_at(self.games_here, done)

        def play(thread: int) -> None:
            start = games * thread // threads
            stop = games * (thread + 1) // threads
            first_seed = game_seed(self.seed, self.games + start)
            self.workers[thread].learn(bot, first_seed, stop - start, lesson)

        def ascend(job: tuple[int, int]) -> None:
            matrix, network = job
            gradients = [worker.gradients[network] for worker in self.workers]
            rate = self.recipe.rate_at(self.games_here, self.steps, done)
            self.learners[network].ascend(matrix, gradients, rate, self.steps)

        map_on_threads(play, range(threads), threads)
        self.games += games
        self.steps += 1
        jobs = itertools.product(range(len(MATRICES)), range(len(self.learners)))
        map_on_threads(ascend, jobs, threads)
