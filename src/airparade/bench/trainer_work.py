"""A trainer's whole step, and a searched move."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import airparade as ap
from airparade.bench import peers, work
from airparade.bench.timing import Row, Step
from airparade.bench.work import BATCH

ROLLOUTS = 600
DEPTH = 8


def draws_from_logits(in_core: bool) -> Step:
    mask = ap.Batch(ap.load("hanabi"), BATCH).reset()[1]
    noise = np.random.default_rng(0)
    logits = noise.normal(size=mask.shape).astype(np.float32)
    rng = ap.Rng(0)

    def in_numpy() -> Any:
        legal = np.where(mask, logits, -np.inf)
        sums = np.exp(legal - legal.max(axis=1, keepdims=True)).cumsum(axis=1)
        return (sums < noise.random((BATCH, 1), np.float32) * sums[:, -1:]).sum(axis=1)

    draw = partial(ap.sample_actions, mask, rng, logits) if in_core else in_numpy
    return lambda: len(draw())


def sampled_steps(partners: str | None = None) -> Step:
    batch = ap.Batch(ap.load("hanabi"), BATCH, partners=partners)
    mask = batch.reset()[1]
    rng = ap.Rng(0)

    def step() -> int:
        nonlocal mask
        mask = batch.step(ap.sample_actions(mask, rng))[1]
        return BATCH

    return step


def partners_own_moves() -> Step:
    """The limit of a step with `piers`: its moves beside a random player, with no observation."""
    game = ap.load("hanabi")
    seeds = ap.Rng(0)
    return lambda: ap.simulate(game, ["random", "piers"], 2000, seeds.next()).moves // 2


def searched_moves(threads: int = 1, **budget: int) -> Step:
    game = ap.load("hanabi")
    end = game.new(1).play_out("learned", ap.Rng(0))
    views = [end.at_turn(turn).view() for turn in range(5, 50, 5)]
    search = ap.bot("search", blueprint="learned", threads=threads, **budget)
    return lambda: len([search(view, ap.Rng(0)) for view in views])


def rollouts_alone() -> Step:
    """What a searched move would cost if it made every move of its budget, and did nothing else."""
    blueprint = work.core_games("hanabi", 2, bot="learned", games=100)
    return lambda: blueprint() / (ROLLOUTS * DEPTH)


def rows() -> Iterator[Row]:
    draws = partial(draws_from_logits, True)
    yield Row(
        "sample_actions from logits", "rows", draws, "NumPy", partial(draws_from_logits, False)
    )
    in_numpy = "actions from NumPy", work.batch_random_steps
    yield Row("Batch with sample_actions", "steps", sampled_steps, *in_numpy)
    with_piers = partial(sampled_steps, "piers")
    yield Row("Batch with partners", "steps", with_piers, "piers' own moves", partners_own_moves)
    stand_in = partial(peers.jaxmarl_steps, "airparade.adapters.jaxmarl")
    yield Row("JaxMARL stand-in", "steps", stand_in, "JaxMARL, CPU", peers.jaxmarl_steps)
    searched = partial(searched_moves, rollouts=ROLLOUTS, depth=DEPTH)
    limit = f"{ROLLOUTS * DEPTH:,} plain moves", rollouts_alone
    yield Row(f"search, {ROLLOUTS} rollouts a move", "moves", searched, *limit)
    yield Row(
        "search, two threads", "moves", partial(searched_moves, 2), "one thread", searched_moves
    )
