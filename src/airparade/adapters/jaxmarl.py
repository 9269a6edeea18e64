"""A stand-in for JaxMARL's `hanabi` on the CPU. It works under `jit`, `vmap` and `scan`."""

from __future__ import annotations

import contextlib
import io
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from airparade._core import load
from airparade.adapters._floats import Rows
from airparade.errors import InvalidOption, flag, quoted, require

jax = require("jax", "jaxmarl")
jnp = require("jax.numpy", "jaxmarl")
_buffer_callback = require("jax.experimental.buffer_callback", "jaxmarl").buffer_callback
# JaxMARL needs Python 3.11. Its spaces come from gymnax, which does not.
_SPACES_FROM = "jaxmarl" if sys.version_info >= (3, 11) else "gymnax"
with contextlib.redirect_stdout(io.StringIO()):  # JaxMARL lists its missing environments
    _spaces = require(f"{_SPACES_FROM}.environments.spaces", "jaxmarl")

__all__ = ["HanabiEnv", "State", "make"]

_ByAgent = dict[str, Any]
_Step = tuple[_ByAgent, "State", _ByAgent, _ByAgent, dict[str, Any]]
_NO_CARD = 255
_COLOURS = "RYGWBM"
_ENVIRONMENTS = ("hanabi",)  # by JaxMARL's names


class State(NamedTuple):
    """A game. `game` holds its deck and its moves; changing another field changes no card.

    `done`, `terminal`, `step`, `score`, `cur_player_idx` and `seat_order` are as in JaxMARL, and
    `legal` has the mover's legal actions.
    """

    game: Any
    legal: Any
    done: Any
    terminal: Any
    step: Any
    score: Any
    cur_player_idx: Any
    seat_order: Any

    def replace(self, **fields: Any) -> State:
        """A copy with other fields."""
        return self._replace(**fields)


class HanabiEnv:
    """JaxMARL's environment: `num_agents` `agents`, `num_moves` (or `num_actions`) actions with the
    no-op, and `obs_size` numbers to an observation. `game` is this engine's Game, and `name` is
    "Hanabi". An illegal action, or a state that is damaged, ends its episode with no reward."""

    name = "Hanabi"

    def __init__(
        self,
        num_agents: int = 2,
        num_colors: int = 5,
        num_ranks: int = 5,
        hand_size: int | None = None,
        max_info_tokens: int = 8,
        max_life_tokens: int = 3,
        agents: Sequence[str] | None = None,
        shuffle_player_order: bool = False,
        *,
        num_cards_of_rank: Sequence[int] | None = None,
        color_map: Sequence[str] | None = None,
    ) -> None:
        if jax.default_backend() != "cpu":
            raise InvalidOption("this stand-in needs JAX to run on the CPU; set JAX_PLATFORMS=cpu")
        self.game = load(
            "hanabi",
            players=num_agents,
            suits=num_colors,
            ranks=num_ranks,
            hints=max_info_tokens,
            booms=max_life_tokens,
            **({} if hand_size is None else {"hand_size": hand_size}),
        )
        self.num_agents = num_agents
        self.num_colors = num_colors
        self.num_ranks = num_ranks
        self.hand_size = self.game.hand_size
        self.deck_size = sum(self.game.copies)
        self.max_info_tokens = max_info_tokens
        self.max_life_tokens = max_life_tokens
        copies = list(self.game.copies[:num_ranks])
        if num_cards_of_rank is not None and list(num_cards_of_rank) != copies:
            raise InvalidOption(f"num_cards_of_rank must be {copies} with {num_ranks} ranks")
        self.num_cards_of_rank = np.array(copies)
        self.color_map = list(_COLOURS[:num_colors] if color_map is None else color_map)
        if len(self.color_map) != num_colors:
            raise InvalidOption(f"color_map needs {num_colors} names, not {len(self.color_map)}")
        self.action_encoding = dict(enumerate(self._action_names()))
        self.shuffle_player_order = flag("shuffle_player_order", shuffle_player_order)
        self.agents = list(agents or (f"agent_{number}" for number in range(num_agents)))
        if len(self.agents) != num_agents:
            raise InvalidOption(f"agents needs {num_agents} names, not {len(self.agents)}")
        self.num_moves = self.num_actions = self.game.num_actions + 1
        self.obs_size = self.game.observation_size
        self.action_spaces = {it: _spaces.Discrete(self.num_moves) for it in self.agents}
        self.observation_spaces = {it: _spaces.Box(0, 1, self.obs_size) for it in self.agents}
        self._rows = Rows(self.game)

    def _action_names(self) -> list[str]:
        names = [f"{kind}{slot}" for kind in "DP" for slot in range(self.hand_size)]
        for hints in self.color_map, range(1, self.num_ranks + 1):
            for seats in range(1, self.num_agents):
                names += [f"H{hint} to P{seats} relative" for hint in hints]
        return [*names, "N"]

    def action_space(self, agent: str) -> Any:
        """An agent's actions, of which the last is the no-op."""
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        """An agent's observations."""
        return self.observation_spaces[agent]

    def reset(self, key: Any) -> tuple[_ByAgent, State]:
        """Deal a game. The key's deck is not the one that JaxMARL would deal from it."""
        no_game = jnp.zeros(self._rows.width, jnp.uint8)
        obs, state, _, _ = self._call(no_game, None, key, jnp.arange(self.num_agents))
        return obs, state

    def reset_from_deck(self, deck: Any) -> tuple[_ByAgent, State]:
        """Start from one-hot cards, as [card, colour, rank]."""
        cards = jnp.asarray(deck).reshape(self.deck_size, -1)
        return self._from_identities(jnp.where(cards.any(axis=1), cards.argmax(axis=1), _NO_CARD))

    def reset_from_deck_of_pairs(self, deck: Any) -> tuple[_ByAgent, State]:
        """Start from (colour, rank) pairs, which count from 0."""
        pairs = jnp.asarray(deck)
        return self._from_identities(pairs[:, 0] * self.num_ranks + pairs[:, 1])

    def _from_identities(self, deck: Any) -> tuple[_ByAgent, State]:
        game = jnp.zeros(self._rows.width, jnp.uint8)
        game = game.at[1 : 1 + self.deck_size].set(deck.astype(jnp.uint8))
        obs, state, _, _ = self._call(game, None, None, jnp.arange(self.num_agents))
        return obs, state

    def step(
        self, key: Any, state: State, actions: _ByAgent, reset_state: State | None = None
    ) -> _Step:
        """Returns (obs, state, rewards, dones, infos). A game that ends is dealt anew."""
        if reset_state is None:
            return self._step(state, actions, key)
        _, after, rewards, dones, infos = self._step(state, actions, None)
        after = jax.tree.map(lambda *both: jnp.where(dones["__all__"], *both), reset_state, after)
        return self.get_obs(after), after, rewards, dones, infos

    def step_env(self, key: Any, state: State, actions: _ByAgent) -> _Step:
        """The same, but a game that ends stays as it is."""
        return self._step(state, actions, None)

    def _step(self, state: State, actions: _ByAgent, key: Any) -> _Step:
        by_agent = jnp.array([actions[agent] for agent in self.agents])
        action = by_agent[state.seat_order[self._mover(state.game)]]
        whole = action.astype(jnp.int32)
        action = jnp.where(whole == action, whole, -1)  # 5.9 is no action
        obs, after, reward, done = self._call(state.game, action, key, state.seat_order)
        names = [*self.agents, "__all__"]
        return obs, after, dict.fromkeys(names, reward), dict.fromkeys(names, done), {}

    def get_obs(self, new_state: State, old_state: Any = None, action: Any = None) -> _ByAgent:
        """Each agent's observation. A state knows its last move, so the rest is not read."""
        return self._call(new_state.game, None, None, new_state.seat_order)[0]

    def get_legal_moves(self, state: State) -> _ByAgent:
        """For each agent, 1.0 at its legal actions. Only the no-op is legal out of turn."""
        own = jnp.append(state.legal.astype(jnp.float32), 0)
        no_op = jax.nn.one_hot(self.num_moves - 1, self.num_moves)
        mover = state.seat_order[self._mover(state.game)]
        return {it: jnp.where(mover == number, own, no_op) for number, it in enumerate(self.agents)}

    def terminal(self, state: State) -> Any:
        """Whether the game is over."""
        return state.terminal

    def _mover(self, game: Any) -> Any:
        return game[0] % self.num_agents

    def _call(
        self, game: Any, action: Any, key: Any, order: Any
    ) -> tuple[_ByAgent, State, Any, Any]:
        """With a key, a game that ends is dealt anew."""
        shapes = [
            ((self._rows.width,), np.uint8),
            ((self.game.num_actions,), np.uint8),
            ((), np.float32),
            ((), np.uint8),
            ((), np.int32),
            *[((self.obs_size,), np.float32)] * self.num_agents,
        ]
        wanted = [jax.ShapeDtypeStruct(*shape) for shape in shapes]
        seed = None if key is None else jax.random.bits(key, (2,), jnp.uint32)
        # It writes into XLA's own buffers. Copying the observations would cost more than the step.
        on_host = _buffer_callback(self._on_host, wanted, vmap_method="broadcast_all")
        game, legal, reward, done, score, *obs = on_host(game, action, seed)
        done = done.astype(bool)
        if self.shuffle_player_order:
            if key is not None:
                shuffled = jax.random.permutation(jax.random.fold_in(key, 1), self.num_agents)
                order = jnp.where(done, shuffled, order)
            obs = jnp.stack(obs)[jnp.argsort(order)]
        is_over = done if key is None else jnp.zeros((), bool)
        mover = jax.nn.one_hot(self._mover(game), self.num_agents)
        state = State(game, legal, is_over, is_over, game[0].astype(int), score, mover, order)
        return dict(zip(self.agents, obs, strict=True)), state, reward, done

    def _on_host(self, _context: Any, out: list[Any], games: Any, actions: Any, seeds: Any) -> None:
        rows = np.asarray(games).astype(np.uint8, copy=False)
        rows = rows.reshape(-1, rows.shape[-1])
        if len(rows) == 0:
            return
        if actions is not None:
            actions = np.asarray(actions).reshape(-1)
        if seeds is not None:
            seeds = np.asarray(seeds).reshape(-1).view(np.uint64)
        arrays = [np.asarray(buffer).reshape(len(rows), -1) for buffer in out]
        self._rows.step(rows, actions, seeds, arrays)


def make(env_id: str = "hanabi", **options: Any) -> HanabiEnv:
    """In place of `jaxmarl.make`, for its `hanabi`."""
    if env_id not in _ENVIRONMENTS:
        raise InvalidOption(f"this stands in for 'hanabi' alone, not for {quoted(env_id)}")
    return HanabiEnv(**options)
