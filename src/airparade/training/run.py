"""One run of training: a schedule, its curve, and where it starts from."""

from __future__ import annotations

import itertools
import time

from airparade._core import Game, game_seed
from airparade.bots.learned._brain import Learned, resized
from airparade.bots.learned.weights import NETWORKS
from airparade.errors import MAX_SEED, DamagedData
from airparade.evaluation import simulate
from airparade.storage.archive import Arrays, with_prefix, without_prefix
from airparade.training.recipes import Recipe, Sizes
from airparade.training.trained import Point, Trained, Unfinished
from airparade.training.trainer import Trainer

GAMES_BETWEEN_POINTS = 32_768
GAMES_FOR_A_POINT = 1000


class Run:
    """Its `games` and `seconds` leave earlier runs out."""

    def __init__(
        self,
        game: Game,
        inputs: str,
        recipe: Recipe,
        seed: int,
        threads: int,
        start: Trained | None,
    ) -> None:
        if start is not None:
            sizes = Sizes(*((it.width, it.hidden) for it in start._weights.networks))
            recipe = recipe._replace(sizes=sizes)
        self.trainer = Trainer(game, inputs, recipe, seed, threads)
        self.threads = threads
        self.curve: list[Point] = []
        self.seconds = 0.0
        self.earlier_games = 0
        self.earlier_seconds = 0.0
        if start is not None:
            self._take_over(start)

    def _take_over(self, start: Trained) -> None:
        trainer = self.trainer
        self.curve = list(start.curve)
        trainer.games = self.earlier_games = start.games
        self.earlier_seconds = start.seconds
        taken = resized(start._weights, trainer.game.players)
        for learner, network in zip(trainer.learners, taken.networks, strict=True):
            learner.take_over(network)
        if not start.is_for(trainer.game):
            self._score()
        elif start._unfinished is not None:
            self._resume(start._unfinished)
        # A change of table leaves two points for one number of games.
        for before, after in itertools.pairwise(self.curve):
            if before.games == after.games:
                trainer.games_elsewhere = min(after.games, trainer.games)

    def _resume(self, run: Unfinished) -> None:
        try:
            for name, learner, *arrays in zip(
                NETWORKS, self.trainer.learners, run.weights, *run.moments, strict=True
            ):
                weights, first, second = arrays
                learner.restore(weights, first, second, without_prefix(name, run.bases or {}))
        except (KeyError, ValueError) as error:
            raise DamagedData(f"the run to go on from is damaged: {error}") from None
        self.trainer.steps = run.steps
        self.seconds = run.seconds
        self.earlier_games -= run.games
        self.earlier_seconds -= run.seconds

    @property
    def games(self) -> int:
        return self.trainer.games - self.earlier_games

    def step(self, most_games: float, done: float) -> None:
        started = time.perf_counter()
        games = min(self.trainer.recipe.games_at(self.trainer.games_here), most_games)
        self.trainer.step(int(games), done)
        self.seconds += time.perf_counter() - started

    def needs_a_point(self) -> bool:
        return not self.curve or self.trainer.games >= self.curve[-1].games + GAMES_BETWEEN_POINTS

    def add_point(self) -> None:
        if not self.curve or self.curve[-1].games != self.trainer.games:
            self._score()

    def _score(self) -> None:
        trainer = self.trainer
        fresh = game_seed(trainer.seed, MAX_SEED - trainer.games)
        games = min(GAMES_FOR_A_POINT, 100 + trainer.games // 10)
        found = simulate(trainer.game, Learned(trainer.outcome()), games, fresh, self.threads)
        seconds = self.earlier_seconds + self.seconds
        self.curve.append(Point(trainer.games, seconds, found.mean, found.stderr))

    def outcome(self, finished: bool) -> Trained:
        trainer = self.trainer
        unfinished = None if finished else self._unfinished()
        seconds = self.earlier_seconds + self.seconds
        return Trained(trainer.outcome(), self.curve, trainer.games, seconds, unfinished)

    def _unfinished(self) -> Unfinished:
        learners = self.trainer.learners
        weights = [learner.weights.copy() for learner in learners]
        moments = list(zip(*(learner.moments.copy() for learner in learners), strict=True))
        bases: Arrays = {}
        for name, learner in zip(NETWORKS, learners, strict=True):
            bases |= with_prefix(name, learner.bases())
        return Unfinished(weights, moments, self.trainer.steps, self.games, self.seconds, bases)
