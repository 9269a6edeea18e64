"""Gymnasium environments in which one seat learns, and any policy plays the others."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import (
    MAX_STATES,
    Game,
    Lineup,
    NativePolicy,
    Partners,
    game_seed,
    load,
)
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
from airparade.storage.pickles import Pickled, packed, stored_as_named, unpacked

gymnasium = require("gymnasium", "gymnasium")
if TYPE_CHECKING:
    from airparade.core.seats import Policies

    GymEnv = Any
    GymVectorEnv = Any
else:
    GymEnv = gymnasium.Env
    GymVectorEnv = gymnasium.vector.VectorEnv

Observations = dict[str, NDArray[Any]]
_NO_MOVE = 255
_UNLIMITED = 1 << 62
_RENDER_MODES = ["ansi", "rgb_array"]


class _Progress(NamedTuple):
    """All that a step or a reset changes. `saved` is that of Partners."""

    seeds: NDArray[np.uint64]
    next_seeds: NDArray[np.uint64]
    over: NDArray[np.bool_]
    steps: NDArray[np.int64]
    masks: NDArray[np.bool_] | None
    saved: list[NDArray[Any]] | None


def _from_version_1(stored: dict[str, Any]) -> _Progress:
    """It had each game's series of deals, the number of them so far, and its State."""
    counts = zip(stored["series"], stored["deals"], strict=True)
    seeds = [(game_seed(it, max(deals - 1, 0)), game_seed(it, deals)) for it, deals in counts]
    turns = np.array([state.turn for state in stored["states"]], np.int32)
    moves = np.zeros((len(turns), turns.max()), np.uint8)
    for row, state in zip(moves, stored["states"], strict=True):
        row[: state.turn] = state.actions
    saved = [stored["generators"], stored["paid"], turns, moves]
    now, later = np.array(seeds, np.uint64).T.copy()
    return _Progress(now, later, stored["over"], stored["steps"], stored["masks"], saved)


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
    _UNSTORED = ("_partners", "_stored", "_next_seeds", "_over", "_steps", "_masks")
    _VERSION = 2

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
        self._lineup = Lineup(
            self.game, partners or self.game.spec.defaults.usual_bot, ~(1 << self.seat)
        )
        spaces = gymnasium.spaces
        batched = gymnasium.vector.utils.batch_space
        self.single_action_space = spaces.Discrete(self.game.num_actions)
        self.single_observation_space = spaces.Dict(
            observation=spaces.Box(0, 1, (self.game.observation_size,), np.int8),
            action_mask=spaces.Box(0, 1, (self.game.num_actions,), np.int8),
        )
        self.action_space = batched(self.single_action_space, self.num_envs)
        self.observation_space = batched(self.single_observation_space, self.num_envs)
        self._partners: Partners | None
        self._stored: tuple[NDArray[np.uint64], Any]
        seeds = np.frombuffer(os.urandom(8 * self.num_envs), np.uint64)
        over = np.ones(self.num_envs, np.bool_)
        steps = np.zeros(self.num_envs, np.int64)
        self._go_back_to(_Progress(seeds, seeds.copy(), over, steps, None, None))

    @property
    def _games(self) -> Partners:
        """After a failure they are rebuilt only here, since the partners may fail again."""
        if self._partners is None:
            self._partners = Partners(self._lineup, *self._stored)
        return self._partners

    def _progress(self) -> _Progress:
        seeds, saved = self._stored
        if self._partners is not None:
            seeds = self._partners.seeds.copy()
            saved = self._partners.save()
        own = self._next_seeds.copy(), self._over.copy(), self._steps.copy()
        return _Progress(seeds, *own, self._masks, saved)

    def _go_back_to(self, progress: _Progress) -> None:
        self._partners = None
        self._stored = progress.seeds, progress.saved
        self._next_seeds = progress.next_seeds
        self._over = progress.over
        self._steps = progress.steps
        self._masks = progress.masks

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        is_own_code = any(isinstance(it, NativePolicy) for it in self._lineup.players)
        before = self._progress() if is_own_code or not self._lineup.compiled else None
        try:
            yield
        except BaseException:
            if before is not None:
                self._go_back_to(before)
            raise

    @property
    def _plain_progress(self) -> dict[str, Any]:
        fields = self._progress()._asdict()
        saved = fields.pop("saved")
        plain = {name: it if it is None else packed(it) for name, it in fields.items()}
        return plain | {"saved": saved and list(map(packed, saved))}

    @_plain_progress.setter
    def _plain_progress(self, stored: dict[str, Any]) -> None:
        fields: dict[str, Any] = {
            name: unpacked(it) if type(it) is tuple else it for name, it in stored.items()
        }
        if "series" in fields:
            self._go_back_to(_from_version_1(fields))
            return
        fields["saved"] = fields["saved"] and list(map(unpacked, fields["saved"]))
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
                    self._next_seeds[index] = game_seed(seeds[index], 0)
            self._restart(chosen)
            return self._observed(), {}

    def _restart(self, chosen: NDArray[np.bool_]) -> None:
        self._over[chosen] = False
        self._steps[chosen] = 0
        self._games.seeds[chosen] = self._next_seeds[chosen]
        self._games.deal(chosen, 1)
        self._next_seeds[chosen] = self._games.seeds[chosen] + np.uint64(1)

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
        actions = np.where(illegal | waiting, _NO_MOVE, given.astype(np.int64))
        gains, done = self._games.step(actions)
        done &= ~waiting
        scores = self._games.positions().score
        rewards = np.where(illegal, self.illegal_reward or 0.0, gains.astype(np.float64))
        self._steps += 1
        terminated = done | illegal
        truncated = (self._steps >= self._max_steps) & ~waiting
        ended = terminated | truncated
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
        texts = tuple(str(state.view(self.seat)) for state in self._games.states())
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
