"""Work with a user's own policies and arrays."""

from __future__ import annotations

from typing import Any

import airparade as ap
from airparade.bench.timing import Step
from airparade.bench.work import BATCH, batch_script, clones_of


class Idler(ap.Agent):
    """It does nothing but move. With `late`, it never plays a card, so that games run long."""

    def __init__(self, late: bool) -> None:
        self.late = late

    def observe(self, move: ap.Move, view: ap.View) -> None:
        pass

    def act(self, view: ap.View, rng: ap.Rng) -> int:
        return (
            view.legal_actions()[0 if view.hints < 8 else -1]
            if self.late
            else view.random_action(rng)
        )


def agent_games(late: bool) -> Step:
    game = ap.load("hanabi")
    agent = Idler(late)
    return lambda: ap.simulate(game, agent, 100 if late else 500).moves


def states_steps() -> Step:
    """Games that last, since States do not restart; a Batch is timed on the same ones."""
    start = ap.States.new(ap.load("hanabi"), _seeds())
    script = batch_script(safe=True)
    obs = start.observations()
    mask = start.legal_masks()

    def step() -> int:
        states = start[:]
        for actions in script:
            states.apply(actions)
            states.legal_masks(out=mask)
            states.observations(out=obs)
        return len(script) * BATCH

    return step


def filled_rows() -> Step:
    """The limit of a Batch: writing its observations, and nothing else."""
    obs = ap.Batch(ap.load("hanabi"), BATCH).reset()[0]

    def step() -> int:
        for value in range(100):
            obs.fill(value)
        return 100 * BATCH

    return step


def empty_calls() -> Step:
    """The limit of a call from Python: a compiled method that does next to nothing."""
    return clones_of(_Still())


class _Still(int):
    __slots__ = ()
    clone = int.bit_length


def _seeds() -> list[int]:
    return [ap.game_seed(0, index) for index in range(BATCH)]


def training_steps() -> Step:
    batch = ap.Batch(ap.load("hanabi"), BATCH)
    script = batch_script()
    rng = ap.Rng(0)
    batch.reset()
    states = batch.states()
    first = states.observations(0)
    second = states.observations(1)
    beliefs = states.v0()

    def step() -> int:
        batch.reset(0)
        for actions in script[:20]:
            batch.step(actions)
            states = batch.states()
            states.observations(0, out=first)
            states.observations(1, out=second)
            _ = states.hands, states.v0(out=beliefs)
            states.resample(rng)
        return 20 * BATCH

    return step


def mirrored_training_steps() -> Step:
    """The same from a State for each game. `marginals`, one compiled call, stands in for V0."""
    game = ap.load("hanabi")
    script = batch_script()
    rng = ap.Rng(0)
    batch = ap.Batch(game, BATCH)
    kept = list[Any]([None] * BATCH)

    def step() -> int:
        batch.reset(0)
        states = [game.new(seed) for seed in _seeds()]
        for actions in script[:5]:
            done = batch.step(actions)[3]
            seeds = batch.seeds
            for index, action in enumerate(actions.tolist()):
                states[index].apply(action)
                if done[index]:
                    states[index] = game.new(seeds[index])
                state = states[index]
                view = states[index].view()
                kept[index] = (
                    state.observation(0),
                    state.observation(1),
                    state.hands,
                    view.marginals(),
                )
                view.sample(rng)
        return 5 * BATCH

    return step
