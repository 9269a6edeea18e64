"""A stand-in for PettingZoo's `hanabi_v5`. Change only the import."""

from __future__ import annotations

import functools
import importlib
from typing import Any, ClassVar

import numpy as np

from airparade.adapters import pyhanabi
from airparade.adapters.pettingzoo import Env, spaces
from airparade.errors import InvalidOption, MissingExtra, require, unknown, whole_number

_OBSERVATION_TYPES = ["minimal", "card_knowledge", "seer"]


def env(**kwargs: Any) -> Any:
    """`raw_env` in the original's wrappers, where an illegal move ends the game and costs 1."""
    wrappers = require("pettingzoo.utils.wrappers", "pettingzoo")
    table = wrappers.TerminateIllegalWrapper(raw_env(**kwargs), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(table))


class raw_env(Env):
    """Hanabi with the original's keywords. Hands have five cards at every number of players."""

    metadata: ClassVar[dict[str, Any]] = {
        "render_modes": ["human", "rgb_array", "ansi"],
        "name": "hanabi_v5",
        "is_parallelizable": False,
        "render_fps": 2,
    }

    def __init__(
        self,
        colors: int = 5,
        ranks: int = 5,
        players: int = 2,
        hand_size: int = 5,
        max_information_tokens: int = 8,
        max_life_tokens: int = 3,
        observation_type: str = "card_knowledge",
        random_start_player: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if observation_type not in _OBSERVATION_TYPES:
            raise InvalidOption(
                unknown("observation_type", str(observation_type), _OBSERVATION_TYPES)
            )
        self._config: dict[str, Any] = {
            "players": whole_number("players", players, 2, 5),
            "colors": whole_number("colors", colors, players, 5),
            "ranks": whole_number("ranks", ranks, 2, 5),
            "hand_size": whole_number("hand_size", hand_size, 2, 5),
            "max_information_tokens": max_information_tokens,
            "max_life_tokens": max_life_tokens,
            "random_start_player": random_start_player,
        }
        kind = {"observation_type": _OBSERVATION_TYPES.index(observation_type)}
        self._again = functools.partial(
            type(self), **self._config, observation_type=observation_type, render_mode=render_mode
        )
        self._hle = pyhanabi.HanabiGame(self._config | kind)
        super().__init__(self._hle.engine, render_mode)
        self.observation_vector_dim = (self._hle._size,)
        self.all_moves = list(range(self.game.num_actions))
        seen = spaces.Box(-np.inf, np.inf, self.observation_vector_dim, np.float64)
        # Made from a dict, as the original's is, so that Gymnasium orders the keys alike.
        self.observation_spaces = {
            agent: spaces.Dict({"observation": seen, "action_mask": space["action_mask"]})
            for agent, space in self.observation_spaces.items()
        }

    @property
    def legal_moves(self) -> list[int]:
        return self.game_state.legal_actions()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        super().reset(seed, options)
        self._tell_masks()

    def step(self, action: Any, observe: bool = True, as_vector: bool = True) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        super().step(action)
        if self.game_state.done:
            self.agent_selection = self.agents[0]
        self._tell_masks()

    def _tell_masks(self) -> None:
        self.rewards = {agent: float(reward) for agent, reward in self.rewards.items()}
        self.infos = {agent: {"action_mask": self._mask(agent)} for agent in self.agents}

    def observe(self, agent_name: str) -> dict[str, Any]:
        state = self.game_state
        seat = self._seats[agent_name]
        game = self._hle
        seen: Any = state.observation(seat)[: game._size]
        if game._is_seer:
            seen = pyhanabi.ObservationEncoder(game).encode(
                pyhanabi.HanabiObservation(game, state, seat)
            )
        return {"observation": np.array(seen, np.float64), "action_mask": self._mask(agent_name)}

    def render(self) -> Any:
        """`human` prints HLE's text, `ansi` returns it, and `rgb_array` is PettingZoo's picture."""
        text = str(pyhanabi.HanabiState(self._hle, self.game_state))
        if self.render_mode == "human":
            print(text)
        if self.render_mode == "rgb_array":
            return _picture(text, self._config)
        return text if self.render_mode == "ansi" else None

    def __reduce__(self) -> tuple[Any, ...]:
        return self._again, ()  # as the original does, it pickles as its keywords


def _picture(text: str, config: dict[str, Any]) -> Any:
    try:
        pygame = importlib.import_module("pygame")
        drawing = importlib.import_module("pettingzoo.classic.hanabi.rendering")
    except ImportError as error:
        raise MissingExtra('pictures need pip install --upgrade "pettingzoo[classic]"') from error
    renderer = drawing.HanabiRenderer(**{it: config[it] for it in ("colors", "ranks", "players")})
    tokens = {"max_info": config["max_information_tokens"], "max_life": config["max_life_tokens"]}
    board = renderer.draw(drawing.parse_hanabi_state(text), **tokens)
    return np.transpose(pygame.surfarray.array3d(board), (1, 0, 2))
