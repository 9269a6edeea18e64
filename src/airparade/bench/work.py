"""The work that is timed on this engine. peers.py has the same work on the others."""

from __future__ import annotations

import io
import json
import random
from typing import Any

import numpy as np

import airparade as ap
from airparade.bench.timing import Step

BATCH = 1024
CALLS = 500  # each loop below makes four calls a pass, so that the loop itself costs little
LOOP_GAMES = 20  # in one step of a Python loop, here and on OpenSpiel
MID_GAME = 20


def mid_game(
    name: str = "hanabi", players: int = 2, seed: int = 0, bot: str = "random-safe"
) -> ap.State:
    """Twenty moves into a game of `random-safe`, or halfway through one of another bot."""
    game = ap.load(name, players=players)
    end = game.new(seed).play_out(bot, ap.Rng(seed))
    return end.at_turn(MID_GAME if bot == "random-safe" else end.turn // 2)


def core_games(
    name: str,
    players: int,
    threads: int = 1,
    bot: str = "random",
    games: int = 200_000,
    **options: str,
) -> Step:
    game = ap.load(name, players=players, **options)
    seeds = ap.Rng(0)
    return lambda: ap.simulate(game, bot, games, seeds.next(), threads).moves


def hat_games(endgame: bool) -> Step:
    game = ap.load("hanabi", players=5)
    hat = ap.bot("hat", endgame=endgame)
    return lambda: ap.simulate(game, hat, 100).games


def python_loop(players: int) -> Step:
    game = ap.load("hanabi", players=players)
    seeds = ap.Rng(0)

    def step() -> int:
        moves = 0
        for _ in range(LOOP_GAMES):
            state = game.new(seeds.next())
            while not state.done:
                state.apply(random.choice(state.legal_actions()))
                moves += 1
        return moves

    return step


def random_action_loop(players: int) -> Step:
    game = ap.load("hanabi", players=players)
    rng = ap.Rng(0)

    def step() -> int:
        moves = 0
        for _ in range(LOOP_GAMES):
            state = game.new(rng.next())
            while not state.done:
                state.apply(state.random_action(rng))
                moves += 1
        return moves

    return step


def clones_of(state: Any) -> Step:
    def step() -> int:
        for _ in range(CALLS):
            state.clone()
            state.clone()
            state.clone()
            state.clone()
        return 4 * CALLS

    return step


def clones(players: int) -> Step:
    return clones_of(mid_game(players=players))


def sampled_hands(players: int) -> Step:
    view = mid_game(players=players).view()
    rng = ap.Rng(0)
    out = view.sample_hands(50_000, rng)
    return lambda: len(view.sample_hands(len(out), rng, out=out))


def sampled_states(name: str, players: int, bot: str = "random-safe") -> Step:
    states = [mid_game(name, players, seed, bot) for seed in range(20)]
    rng = ap.Rng(0)
    views = [state.view() for state in states] * 100
    out = states[0]

    def step() -> int:
        for view in views:
            view.sample(rng, out=out)
        return len(views)

    return step


def marginals(players: int) -> Step:
    views = [mid_game(players=players, seed=seed).view() for seed in range(20)] * 100

    def step() -> int:
        for view in views:
            view.marginals()
        return len(views)

    return step


def batch_random_steps() -> Step:
    """Each step's random actions are chosen on the clock, in NumPy."""
    batch = ap.Batch(ap.load("hanabi"), BATCH)
    noise = np.random.default_rng(0)
    mask = batch.reset(0)[1]

    def step() -> int:
        nonlocal mask
        mask = batch.step((mask + noise.random(mask.shape, np.float32) / 2).argmax(axis=1))[1]
        return BATCH

    return step


def batch_script(safe: bool = False) -> list[Any]:
    """Random actions for a Batch with seed 0. With `safe`, they play no card, and end no game."""
    batch = ap.Batch(ap.load("hanabi"), BATCH)
    noise = np.random.default_rng(0)
    mask = batch.reset(0)[1]
    script = []
    for _ in range(50 if safe else 100):
        mask[:, 5:10] &= not safe
        script.append((mask * (1 + noise.random(mask.shape))).argmax(axis=1))
        mask = batch.step(script[-1])[1]
    return script


def batch_steps(safe: bool = False, packed: bool = False) -> Step:
    """The steps alone: the random actions are chosen beforehand."""
    batch = ap.Batch(ap.load("hanabi"), BATCH, packed=packed)
    script = batch_script(safe)

    def step() -> int:
        batch.reset(0)
        for actions in script:
            batch.step(actions)
        return len(script) * BATCH

    return step


def rl_env_steps(rl_env: Any = None) -> Step:
    if rl_env is None:
        from airparade.adapters import rl_env
    env = rl_env.make("Hanabi-Full", 2)

    def step() -> int:
        seen = env.reset()
        done = False
        moves = 0
        while not done:
            own = seen["player_observations"][seen["current_player"]]
            seen, _, done, _ = env.step(random.choice(own["legal_moves_as_int"]))
            moves += 1
        return moves

    return step


def pettingzoo_steps(env: Any = None) -> Step:
    if env is None:
        from airparade.adapters import pettingzoo

        env = pettingzoo.env("hanabi")

    def step() -> int:
        env.reset()
        moves = 0
        for _ in env.agent_iter():
            seen, _, ended, _, _ = env.last()
            env.step(None if ended else random.choice(seen["action_mask"].nonzero()[0].tolist()))
            moves += not ended
        return moves

    return step


def _saved_games(format: str) -> bytes:
    game = ap.load("hanab-live", players=3)
    ends = [game.new(seed).play_out("tips", ap.Rng(seed)) for seed in range(200)]
    lines = [json.dumps(ap.Record(end).to_dict(format), separators=(",", ":")) for end in ends]
    return "\n".join(lines).encode()


def read_games(format: str) -> Step:
    data = _saved_games(format)
    return lambda: sum(record.replay().done for record in ap.read_records(io.BytesIO(data)))


def parsed_games(format: str) -> Step:
    data = _saved_games(format)
    return lambda: sum(bool(json.loads(line)) for line in io.BytesIO(data))
