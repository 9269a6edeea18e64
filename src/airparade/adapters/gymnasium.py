"""Gymnasium environments in which one seat learns, and any policy plays the others."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import Game, load
from airparade._objects.pickles import Pickled, packed, stored_as_named, unpacked
from airparade._objects.rng import game_seed
from airparade._objects.states import MAX_STATES, States
from airparade.adapters._seated_games import NO_MOVE, Saved, SeatedGames, seated_games
from airparade.errors import (
    MAX_SEED,
    AirParadeError,
    IllegalAction,
    InvalidOption,
    real_number,
    require,
    unknown,
    whole_number,
)
from airparade.policy._lineup import Lineup
from airparade.policy.defaults import usual_bot

gymnasium = require("gymnasium", "gymnasium")
if TYPE_CHECKING:
    from airparade.policy.seats import Policies

    GymEnv = Any
    GymVectorEnv = Any
else:
    GymEnv = gymnasium.Env
    GymVectorEnv = gymnasium.vector.VectorEnv

Observations = dict[str, NDArray[Any]]
_MOST_REDEALS = 1000
_UNLIMITED = 1 << 62
_RENDER_MODES = ["ansi", "rgb_array"]


class _Progress(NamedTuple):
    """All that a step or a reset changes. The partners' memories follow from the histories."""

    states: States
    generators: NDArray[np.uint64]
    series: list[int]
    deals: list[int]
    paid: NDArray[np.int32]
    over: NDArray[np.bool_]
    steps: NDArray[np.int64]
    masks: NDArray[np.bool_] | None


class VectorEnv(Pickled, GymVectorEnv):  # type: ignore[misc]
    """`num_envs` games that step together. The learner has `seat`, and `partners` the others.

    An observation is {"observation", "action_mask"}, both int8. A reward is the team's gain since
    the learner's last one, so an episode's rewards add up to its score. An illegal action ends its
    episode with `illegal_reward`; if that is None, it raises, and no game moves. Nor does any
    if a partner of your own raises. `max_episode_steps` truncates an episode after so many of
    its steps.
    """

    _STORED = stored_as_named("game", "num_envs", "seat", "illegal_reward", "render_mode") | {
        "max_episode_steps": "_max_steps",
        "autoreset_mode": "_mode",
        "partners": "_lineup",
        "progress": "_plain_progress",
    }
    _UNSTORED = ("_seated", "_saved", "_series", "_deals", "_paid", "_over", "_steps", "_masks")

    def __init__(
        self,
        game: Game | str = "hanabi",
        num_envs: int = 1,
        partners: Policies | None = None,
        seat: int = 0,
        *,
        autoreset_mode: Any = "NextStep",
        illegal_reward: float | None = -1.0,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        if isinstance(game, Game):
            options = {**game.changed_options, **options}
            game = game.name
        self.game = load(game, **options)
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_STATES)
        self.seat = whole_number("seat", seat, 0, self.game.players - 1)
        if render_mode not in (None, *_RENDER_MODES):
            raise InvalidOption(unknown("render_mode", str(render_mode), _RENDER_MODES))
        self._max_steps = _UNLIMITED
        if max_episode_steps is not None:
            self._max_steps = whole_number("max_episode_steps", max_episode_steps, 1, _UNLIMITED)
        if illegal_reward is not None:
            illegal_reward = real_number("illegal_reward", illegal_reward, -1e9, 1e9)
        self.illegal_reward = illegal_reward
        self.render_mode = render_mode
        self._mode = gymnasium.vector.AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self._mode, "render_modes": _RENDER_MODES}
        self._lineup = Lineup(self.game, partners or usual_bot(self.game), ~(1 << self.seat))
        spaces = gymnasium.spaces
        batched = gymnasium.vector.utils.batch_space
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.single_observation_space = spaces.Dict(
            observation=spaces.Box(0, 1, (self.game.observation_size,), np.int8),
            action_mask=spaces.Box(0, 1, (self.game.num_actions,), np.int8),
        )
        self.action_space = batched(self.single_action_space, self.num_envs)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        first = int.from_bytes(os.urandom(7), "little")
        self._series = list(range(first, first + self.num_envs))
        self._deals = [0] * self.num_envs
        self._seated: SeatedGames | None = None
        self._saved = Saved(
            States.new(self.game, self._seeds()), np.zeros(self.num_envs, np.uint64)
        )
        self._steps = np.zeros(self.num_envs, np.int64)
        self._paid = np.zeros(self.num_envs, np.int32)
        self._over = np.ones(self.num_envs, np.bool_)
        self._masks: NDArray[np.bool_] | None = None

    def _seeds(self) -> list[int]:
        """Of the games in progress."""
        latest = zip(self._series, self._deals, strict=True)
        return [game_seed(series, max(deals - 1, 0)) for series, deals in latest]

    @property
    def _games(self) -> SeatedGames:
        """After a failure they are rebuilt only here, since the partners may fail again."""
        if self._seated is None:
            self._seated = seated_games(self._lineup, self.seat, self._saved, self._seeds())
        return self._seated

    def _progress(self) -> _Progress:
        saved = self._saved if self._seated is None else self._seated.saved()
        own = self._series, self._deals, self._paid, self._over, self._steps
        return _Progress(*saved, *map(copy.copy, own), self._masks)  # type: ignore[arg-type,call-arg]

    def _go_back_to(self, saved: _Progress) -> None:
        self._saved = Saved(saved.states, saved.generators)
        self._seated = None
        self._series, self._deals, self._paid, self._over, self._steps, self._masks = saved[2:]

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        before = self._progress() if self._games.can_fail else None
        try:
            yield
        except BaseException:
            if before is not None:
                self._go_back_to(before)
            raise

    @property
    def _plain_progress(self) -> dict[str, Any]:
        fields = self._progress()._asdict()
        return {name: packed(it) if type(it) is np.ndarray else it for name, it in fields.items()}

    @_plain_progress.setter
    def _plain_progress(self, stored: dict[str, Any]) -> None:
        fields: dict[str, Any] = {
            name: unpacked(it) if type(it) is tuple else it for name, it in stored.items()
        }
        self._go_back_to(_Progress(**fields))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observations, dict[str, Any]]:
        """Game i starts the series of `seed + i`, or without a seed its next deal."""
        seeds: list[Any] = [seed] * self.num_envs
        if isinstance(seed, Sequence):
            seeds = list(seed)
        elif seed is not None:
            first = whole_number("seed", seed, 0, MAX_SEED - self.num_envs)
            seeds = list(range(first, first + self.num_envs))
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if len(seeds) != self.num_envs or chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InvalidOption(f"seeds and a bool reset_mask need {self.num_envs} entries")
        seeds = [it if it is None else whole_number("seed", it, 0, MAX_SEED) for it in seeds]
        if self._masks is None:
            chosen = np.ones(self.num_envs, np.bool_)
        super().reset(seed=seeds[0])
        with self._all_or_nothing():
            for index in np.flatnonzero(chosen):
                if seeds[index] is not None:
                    self._series[index] = seeds[index]
                    self._deals[index] = 0
            self._restart(chosen)
            return self._observed(), {}

    def _restart(self, chosen: NDArray[np.bool_]) -> None:
        """A deal that the partners end before the learner's first turn is passed over."""
        self._paid[chosen] = 0
        self._over[chosen] = False
        self._steps[chosen] = 0
        for _ in range(_MOST_REDEALS):
            if not chosen.any():
                return
            indices = np.flatnonzero(chosen).tolist()
            seeds = [game_seed(self._series[index], self._deals[index]) for index in indices]
            for index in indices:
                self._deals[index] += 1
            self._games.deal(indices, seeds)
            chosen = chosen & self._games.positions().done
        raise AirParadeError(f"these partners end every game before seat {self.seat} moves")

    def _observed(self) -> Observations:
        states = self._games.positions()
        self._masks = states.legal_masks() & ~self._over[:, None]
        seen = states.observations(self.seat).view(np.int8)
        return {"observation": seen, "action_mask": self._masks.astype(np.int8)}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of the last observations."""
        if self._masks is None:
            raise AirParadeError("call reset() before the first step")
        return self._masks.copy()

    def _illegal(self, actions: NDArray[Any]) -> NDArray[np.bool_]:
        masks = self.action_masks()
        modes = gymnasium.vector.AutoresetMode
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise AirParadeError(f"actions must be integers of shape ({self.num_envs},)")
        if self._mode == modes.DISABLED and self._over.any():
            raise AirParadeError(f"game {self._over.argmax()} is over; reset it with a reset_mask")
        known = (actions >= 0) & (actions < self.game.num_actions)
        illegal: NDArray[np.bool_] = ~self._over & ~(
            known & masks[np.arange(len(masks)), actions * known]
        )
        if self.illegal_reward is None and illegal.any():
            index = illegal.argmax()
            raise IllegalAction(
                f"index {index}: action {actions[index]} is illegal; no game has moved"
            )
        return illegal

    def step(self, actions: ArrayLike) -> tuple[Any, ...]:
        """Returns (observations, rewards, terminations, truncations, infos)."""
        given = np.asarray(actions)
        illegal = self._illegal(given)
        with self._all_or_nothing():
            return self._step(given, illegal)

    def _step(self, given: NDArray[Any], illegal: NDArray[np.bool_]) -> tuple[Any, ...]:
        waiting = self._over.copy()
        self._games.step(np.where(illegal | waiting, NO_MOVE, given.astype(np.int64)))
        states = self._games.positions()
        scores = states.score
        done = states.done & ~waiting
        earned = scores * done if self.game._spec.score_is_hidden else scores
        rewards = np.where(illegal, self.illegal_reward or 0.0, (earned - self._paid) * ~waiting)
        self._steps += 1
        terminated = done | illegal
        truncated = (self._steps >= self._max_steps) & ~waiting
        ended = terminated | truncated
        self._paid = earned.copy()
        self._over = ended.copy()
        infos: dict[str, Any] = {}
        if ended.any():
            infos = {
                "score": scores * done,
                "_score": done,
                "illegal": illegal,
                "_illegal": ended.copy(),
            }
        if self._mode == gymnasium.vector.AutoresetMode.SAME_STEP and ended.any():
            last = self._observed()
            final = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                final[index] = {name: rows[index] for name, rows in last.items()}
            infos = {"final_obs": final, "final_info": infos}
            infos |= {"_final_obs": ended.copy(), "_final_info": ended.copy()}
            waiting = ended
        self._restart(waiting)
        return self._observed(), rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...] | None:
        """Each learner's view, as text; or with "rgb_array" and the `chart` extra, as a picture."""
        if self.render_mode is None:
            return None
        texts = tuple(str(state.view(self.seat)) for state in self._games.saved().states)
        return texts if self.render_mode == "ansi" else tuple(map(_picture, texts))


def _picture(text: str) -> NDArray[np.uint8]:
    figure = require("matplotlib.figure", "chart").Figure((8, 6), dpi=80)
    figure.text(0.02, 0.98, text, family="monospace", size=11, va="top", parse_math=False)
    canvas = require("matplotlib.backends.backend_agg", "chart").FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


class Env(Pickled, GymEnv):  # type: ignore[misc]
    """One game, with the keywords of VectorEnv."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": _RENDER_MODES, "render_fps": 2}
    _STORED = stored_as_named("game", "render_mode") | {"games": "_games"}

    def __init__(self, game: Game | str = "hanabi", *args: Any, **options: Any) -> None:
        self._games = games = VectorEnv(game, 1, *args, autoreset_mode="Disabled", **options)
        self.game = games.game
        self.render_mode = games.render_mode
        self.action_space = games.single_action_space
        self.observation_space = games.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        seen, _ = self._games.reset(seed=seed)
        super().reset(seed=seed)
        return {name: rows[0] for name, rows in seen.items()}, {}

    def step(self, action: Any) -> tuple[Any, ...]:
        if self._games._masks is not None and self._games._over[0]:
            raise AirParadeError("the game is over; call reset()")
        seen, rewards, ended, truncated, infos = self._games.step([action])
        info = {
            name: it[0].item() for name, it in infos.items() if infos.get(f"_{name}", [False])[0]
        }
        return (
            {name: rows[0] for name, rows in seen.items()},
            float(rewards[0]),
            bool(ended[0]),
            bool(truncated[0]),
            info,
        )

    def action_masks(self) -> NDArray[np.bool_]:
        mask: NDArray[np.bool_] = self._games.action_masks()[0]
        return mask

    def __copy__(self) -> Env:
        return copy.deepcopy(self)  # a shallow copy would share the game

    def render(self) -> Any:
        return texts[0] if (texts := self._games.render()) else None


gymnasium.register(
    "airparade/Hanabi-v1", f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv"
)
