"""A stand-in for the Hanabi Learning Environment's `rl_env`. Change only the import."""

from __future__ import annotations

from typing import Any

from airparade._core import Rng, State
from airparade.adapters import pyhanabi
from airparade.adapters._hle_dicts import observation_dicts
from airparade.adapters._hle_state import IllegalMove as IllegalMove
from airparade.errors import (
    MAX_SEED,
    AirParadeError,
    IllegalAction,
    InvalidOption,
    quoted,
    unknown,
)

MOVE_TYPES = [kind.name for kind in pyhanabi.HanabiMoveType]
_SMALL = {"colors": 2, "hand_size": 2, "max_information_tokens": 3, "max_life_tokens": 1}
_ENVIRONMENTS: dict[str, dict[str, Any]] = {
    "Hanabi-Full": {},
    "Hanabi-Full-CardKnowledge": {},
    "Hanabi-Full-Minimal": {"observation_type": 0},
    "Hanabi-Small": _SMALL,
    "Hanabi-Very-Small": {**_SMALL, "colors": 1},
}


class Environment:
    """The base of environments."""


class Agent:
    """The base of agents, which define `act(observation)`."""

    def __init__(self, config: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        self.config = config

    def reset(self, config: dict[str, Any]) -> None:
        self.config = config

    def act(self, observation: dict[str, Any]) -> Any:
        raise NotImplementedError("an agent must define act")


class HanabiEnv(Environment):
    """HLE's environment. Like HLE, it passes over config keys that it does not know."""

    def __init__(self, config: dict[str, Any]) -> None:
        if not isinstance(config, dict):
            raise TypeError(f"config must be a dict, not {type(config).__name__}")
        self.game = pyhanabi.HanabiGame(config)
        self.players = self.game.num_players()
        self._size = self.game._size
        self.observation_encoder = pyhanabi.ObservationEncoder(self.game)
        self._seeds = Rng(self.game._seed & MAX_SEED)
        self._ids = {_move_key(move): action for action, move in enumerate(self.game.moves)}
        self.state: pyhanabi.HanabiState | None = None

    def vectorized_observation_shape(self) -> list[int]:
        return [self._size]

    def num_moves(self) -> int:
        return self.game.max_moves()

    def reset(self, state: State | None = None) -> dict[str, Any]:
        """Deal a new game, or go on from a copy of an airparade State."""
        table = self.game.engine.new(self._seeds.next())
        if state is not None:
            table.copy_from(state)
        self.state = pyhanabi.HanabiState(self.game, table)
        return observation_dicts(self.game, table, self._size)

    def step(self, action: Any) -> tuple[dict[str, Any], int, bool, dict[str, Any]]:
        """Make a move, given as a dict or an id. Returns (observations, reward, done, info)."""
        if self.state is None:
            raise AirParadeError("call reset() before the first step")
        while self.state._undealt:
            self.state.deal_random_card()
        table = self.state.engine
        number = action
        if isinstance(action, dict):
            number = self._ids.get(_move_key(action))
            if number is None:
                raise IllegalMove(f"{quoted(action)} is not a move of this game")
        before = table.score
        try:
            table.apply(number)
        except IllegalAction as error:
            raise IllegalMove(str(error)) from None
        return observation_dicts(self.game, table, self._size), table.score - before, table.done, {}


def _move_key(move: dict[str, Any]) -> tuple[Any, ...]:
    kind = move.get("action_type")
    if kind in ("PLAY", "DISCARD"):
        return kind, move.get("card_index")
    return kind, move.get("target_offset"), move.get("color" if kind == "REVEAL_COLOR" else "rank")


def make(
    environment_name: str = "Hanabi-Full", num_players: int = 2, pyhanabi_path: str | None = None
) -> HanabiEnv:
    """One of HLE's named environments. `pyhanabi_path` is not needed, and is passed over."""
    if environment_name not in _ENVIRONMENTS:
        raise InvalidOption(unknown("environment", str(environment_name), _ENVIRONMENTS))
    return HanabiEnv({**_ENVIRONMENTS[environment_name], "players": num_players})
