"""A PettingZoo AEC environment for both games."""

from __future__ import annotations

import os
import warnings
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from airparade._core import Game, Rng, State, load
from airparade.errors import AirParadeError, InvalidOption, require, unknown

spaces = require("gymnasium.spaces", "pettingzoo")
if TYPE_CHECKING:
    AECEnv = Any
else:
    AECEnv = require("pettingzoo", "pettingzoo").AECEnv

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
_BYTE_FLAGS = [row.tobytes() for row in _BITS]


class _Default(str):
    """A name that the caller did not give."""

    __slots__ = ()


_UNNAMED = _Default("air-parade")


class Env(AECEnv):  # type: ignore[misc]
    """The agents are `player_0` and on. Each gets the change in the team's score as its reward.

    An observation is {"observation": float32 array, "action_mask": int8 array}. An illegal
    action raises, and changes nothing. `game_state` is the State, with all cards.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "airparade_v1",
        "render_modes": ["human", "ansi"],
        "is_parallelizable": False,
    }

    def __init__(
        self, game: Game | str = "air-parade", render_mode: str | None = None, **options: Any
    ) -> None:
        super().__init__()
        if isinstance(game, Game):
            options = {**game.changed_options, **options}
            game = game.name
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InvalidOption(
                unknown("render_mode", str(render_mode), self.metadata["render_modes"])
            )
        self.game = load(game, **options)
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._actions = actions = self.game.num_actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (self.game.observation_size,), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }
        self._pays_at_end = self.game.spec.score_is_hidden
        self._seeds = Rng(int.from_bytes(os.urandom(8), "little"))
        self._state: State | None = None

    @property
    def game_state(self) -> State:
        if self._state is None:
            raise AirParadeError("call reset() first")
        return self._state

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal `game.new(seed)`. Without a seed, deal the next game of the last seed's series."""
        if seed is None:
            seed = self._seeds.next()
        else:
            self._seeds = Rng(seed)
        self._state = self.game.new(seed)
        self._paid = 0
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[self._state.player]
        self.rewards: dict[str, float] = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def _mask(self, agent: str) -> Any:
        state = self.game_state
        legal = state.legal_mask() if self._seats[agent] == state.player else 0
        flags = bytearray().join([_BYTE_FLAGS[byte] for byte in legal.to_bytes(8, "little")])
        return np.frombuffer(flags, np.int8, self._actions)

    def observe(self, agent: str) -> dict[str, Any]:
        seen = self.game_state.observation(self._seats[agent])
        return {"observation": seen.astype(np.float32), "action_mask": self._mask(agent)}

    def step(self, action: Any) -> None:
        state = self.game_state
        if state.done:
            if not self.agents:
                raise AirParadeError("the game is over; call reset()")
            self._was_dead_step(action)
            return
        state.apply(action)
        reward = 0 if self._pays_at_end and not state.done else state.score - self._paid
        self._paid += reward
        self._cumulative_rewards[self.agent_selection] = 0
        self.rewards = dict.fromkeys(self.agents, reward)
        if reward:
            self._accumulate_rewards()
        self.agent_selection = self.agents[state.player]
        if state.done:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"score": state.score} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game_state)
        return str(self.game_state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass


def env(game: Game | str = _UNNAMED, render_mode: str | None = None, **options: Any) -> Env:
    """An Env for a game, or for a name with the options of `airparade.load`."""
    if game is _UNNAMED:
        warnings.warn(
            "no game was named, so this is Air Parade; for PettingZoo's Hanabi, "
            "use airparade.adapters.hanabi_v5",
            stacklevel=2,
        )
    return Env(game, render_mode, **options)


raw_env = env
