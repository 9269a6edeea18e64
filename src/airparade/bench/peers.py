"""The same work on other engines. Each function raises ImportError if its peer is missing."""

from __future__ import annotations

import contextlib
import ctypes
import random
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest import mock

from airparade.bench import work
from airparade.bench._hle_driver import random_games
from airparade.bench.timing import Step


def _open_spiel(players: int) -> Any:
    return import_module("pyspiel").load_game("hanabi", {"players": players})


def _quiet_import(module: str) -> Any:
    """Some peers print as they load, which would spoil --json."""
    with warnings.catch_warnings(), contextlib.redirect_stdout(None), mock.patch("builtins.print"):
        warnings.simplefilter("ignore")
        return import_module(module)


def open_spiel_loop(players: int) -> Step:
    """Chance steps are timed but not counted."""
    game = _open_spiel(players)

    def step() -> int:
        moves = 0
        for _ in range(work.LOOP_GAMES):
            state = game.new_initial_state()
            while not state.is_terminal():
                moves += not state.is_chance_node()
                state.apply_action(random.choice(state.legal_actions()))
        return moves

    return step


def open_spiel_clones(players: int) -> Step:
    """At the very position that this engine clones."""
    ours = work.mid_game(players=players)
    state = _open_spiel(players).new_initial_state()
    start = ours.at_turn(0)
    cards = iter([*(card for hand in start.hands for card in hand), *start.deck])
    for action in (*ours.actions, None):
        while state.is_chance_node():
            state.apply_action(next(cards).identity)
        if action is not None:
            state.apply_action(action)
    return work.clones_of(state)


def open_spiel_observed_steps() -> Step:
    game = _open_spiel(2)

    def step() -> int:
        moves = 0
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                moves += 1
            state.apply_action(random.choice(state.legal_actions()))
        return moves

    return step


def hle_loop(players: int, package: str = "hanabi_learning_environment") -> Step:
    pyhanabi = import_module(f"{package}.pyhanabi")
    game = pyhanabi.HanabiGame({"players": players})

    def step() -> int:
        moves = 0
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.cur_player() == pyhanabi.CHANCE_PLAYER_ID:
                state.deal_random_card()
            else:
                state.apply_move(random.choice(state.legal_moves()))
                moves += 1
        return moves

    return step


def hle_native_games(players: int) -> Step:
    folder = Path(import_module("hanabi_learning_environment").__path__[0])
    library = ctypes.CDLL(str(next(folder.glob("libpyhanabi.*"))))
    return lambda: random_games(library, players, 1000)


def hle_steps() -> Step:
    return work.rl_env_steps(import_module("hanabi_learning_environment.rl_env"))


def pettingzoo_steps() -> Step:
    return work.pettingzoo_steps(_quiet_import("pettingzoo.classic.hanabi.hanabi").env())


def jaxmarl_steps(module: str = "jaxmarl") -> Step:
    """A compiled scan over steps of 1,024 games on the CPU, which carries the observations."""
    jax = import_module("jax")
    jax.config.update("jax_platforms", "cpu")
    env = _quiet_import(module).make("hanabi")

    length = 4

    def one_step(carried: Any, _: None) -> Any:
        key, _, state = carried
        key, for_noise, for_step = jax.random.split(key, 3)
        noise = 1 + jax.random.uniform(for_noise, (env.num_moves,))
        actions = {
            name: (mask * noise).argmax() for name, mask in env.get_legal_moves(state).items()
        }
        observations, state, *_ = env.step(for_step, state, actions)
        return (key, observations, state), None

    step_all = jax.jit(jax.vmap(lambda carried: jax.lax.scan(one_step, carried, None, length)[0]))
    keys = jax.random.split(jax.random.PRNGKey(0), work.BATCH)
    games = keys, *jax.vmap(env.reset)(keys)

    def step() -> int:
        nonlocal games
        games = jax.block_until_ready(step_all(games))
        return length * work.BATCH

    return step
