"""Both games as an OpenSpiel game. Importing this registers it as "python_airparade"."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

import numpy as np

from airparade import _core
from airparade._core import Rng
from airparade.errors import AirParadeError, IllegalAction, require
from airparade.games import PRESETS

pyspiel = require("pyspiel", "openspiel")
if TYPE_CHECKING:
    SpielGame = Any
    SpielState = Any
else:
    SpielGame = pyspiel.Game
    SpielState = pyspiel.State

NAME = "python_airparade"
_UNSET = -1  # OpenSpiel wants a default of one type for each parameter, so flags are 0 or 1
_TEXTS = ("letters", "variant")  # percent-encoded, since a game's string has brackets and commas
_OPTIONS: dict[str, Any] = {name: _UNSET for preset in PRESETS.values() for name in preset}
_OPTIONS |= dict.fromkeys(_TEXTS, "preset")


def _type_of(pays_at_end: bool) -> Any:
    models = pyspiel.GameType.RewardModel
    return pyspiel.GameType(
        short_name=NAME,
        long_name="Air Parade, Hanabi and Tower of Hanabi",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
        information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.IDENTICAL,
        reward_model=models.TERMINAL if pays_at_end else models.REWARDS,
        max_num_players=20,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification={"preset": "air-parade", **_OPTIONS},
    )


def load(game: _core.Game | str = "air-parade", **options: Any) -> Any:
    """The OpenSpiel game for a Game, or for a name with the options of `airparade.load`."""
    if isinstance(game, _core.Game):
        options = {**game.changed_options, **options}
        game = game.name
    engine = _core.load(game, **options)
    changed = engine.changed_options.items()
    params = {name: quote(value) if name in _TEXTS else int(value) for name, value in changed}
    return pyspiel.load_game(NAME, {"preset": engine.name, **params})


class Game(SpielGame):  # type: ignore[misc]
    """`engine` is the airparade Game."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = dict(params or {})
        given = {
            name: unquote(value) if name in _TEXTS else value
            for name, value in params.items()
            if value not in (_OPTIONS.get(name), "")
        }
        self.engine = engine = _core.load(given.pop("preset", "air-parade"), **given)
        info = pyspiel.GameInfo(
            num_distinct_actions=engine.num_actions,
            max_chance_outcomes=max(len(engine.cards), engine.players),
            num_players=engine.players,
            min_utility=0.0,
            max_utility=float(engine.max_score),
            max_game_length=engine.spec.longest_game(engine),
        )
        super().__init__(_type_of(engine.spec.score_is_hidden), info, params)

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self.engine,)

    def new_initial_state(self) -> State:
        return State(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Observer | None:
        if params:
            raise AirParadeError(f"observers take no parameters, not {params}")
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if iig_obs_type and not (iig_obs_type.public_info and iig_obs_type.private_info == own):
            return None  # only one player's whole view can be observed
        return Observer(self.engine, bool(iig_obs_type and iig_obs_type.perfect_recall))


class State(SpielState):  # type: ignore[misc]
    """Chance deals each card, then picks the first player if the rules say so, and makes each draw.

    `table` is the airparade State, or None during the deal. A move that draws reaches it only
    together with its card.
    """

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._engine = game.engine
        self.table: _core.State | None = None
        self._dealt: list[int] = []
        self._drawing: int | None = None
        self._earned = self._reward = 0

    def _hands_are_dealt(self) -> bool:
        return len(self._dealt) == self._engine.players * self._engine.hand_size

    def current_player(self) -> Any:
        if self.table is None or self._drawing is not None:
            return pyspiel.PlayerId.CHANCE
        return pyspiel.PlayerId.TERMINAL if self.table.done else self.table.player

    def is_terminal(self) -> bool:
        return self.table is not None and self.table.done

    def _legal_actions(self, player: int) -> list[int]:
        return self.table.legal_actions() if self.table else []

    def chance_outcomes(self) -> list[tuple[int, float]]:
        engine = self._engine
        if self.table is not None:
            return [(card.identity, chance) for card, chance in self.table.chance_outcomes()]
        if self._hands_are_dealt():
            return [(seat, 1 / engine.players) for seat in range(engine.players)]
        left = [count - self._dealt.count(card) for card, count in enumerate(engine.copies)]
        return [(card, count / sum(left)) for card, count in enumerate(left) if count]

    def _apply_action(self, action: int) -> None:
        table = self.table
        engine = self._engine
        if table is None:
            self._deal(action)
            return
        if self._drawing is not None:
            table.apply(self._drawing, draw=action)
            self._drawing = None
        else:
            undealt = len(engine.spec.drawable(table))
            table.apply(action)
            if len(engine.spec.drawable(table)) < undealt:
                table.undo()
                self._drawing = action
        earned = table.score if table.done or not engine.spec.score_is_hidden else 0
        self._reward = earned - self._earned
        self._earned = earned

    def _deal(self, outcome: int) -> None:
        if outcome not in dict(self.chance_outcomes()):
            raise IllegalAction(f"chance has no outcome {outcome} here")
        if self._hands_are_dealt():
            self.table = self._engine.new(0, self._dealt, outcome)
            return
        self._dealt.append(outcome)
        if self._hands_are_dealt() and not self._engine.options.get("random_first"):
            self.table = self._engine.new(0, self._dealt)

    def _action_to_string(self, player: int, action: int) -> str:
        if player != pyspiel.PlayerId.CHANCE:
            return self._engine.describe(action)
        if self.table is None and self._hands_are_dealt():
            return f"seat {action} starts"
        return f"deal {self._engine.card(action)}"

    def rewards(self) -> list[float]:
        return [float(self._reward)] * self._engine.players

    def returns(self) -> list[float]:
        return [float(self._earned)] * self._engine.players

    def resample_from_infostate(self, player: int, sampler: Any) -> State:
        """A state that the player cannot tell from this one, exactly uniform."""
        if self.table is None or self._drawing is not None:
            raise AirParadeError("a chance node cannot be resampled")
        view = self.table.view(player)
        rng = Rng(int(sampler() * 2**53))
        while True:
            # With end_when_stuck, a few samples would have ended at another turn.
            state: State = self.get_game().new_initial_state()
            if state._follow(view.sample(rng)) and state.is_terminal() == view.done:
                return state

    def _follow(self, table: _core.State) -> bool:
        start = table.at_turn(0)
        for hand in start.hands:
            for card in hand:
                self.apply_action(card.identity)
        if self.is_chance_node():
            self.apply_action(start.player)
        draws = iter(start.game.spec.drawable(start))
        for action in table.actions:
            if self.is_terminal():
                return False
            self.apply_action(action)
            if self.is_chance_node():
                self.apply_action(next(draws).identity)
        return True

    def __str__(self) -> str:
        if self.table is None:
            return "dealt: " + " ".join(self._engine.cards[card] for card in self._dealt)
        if self._drawing is None:
            return str(self.table)
        return f"{self.table}\n{self._engine.describe(self._drawing)}, and draws"


class Observer:
    """With perfect recall, a string with the history; without, a string and the tensor."""

    def __init__(self, engine: _core.Game, perfect_recall: bool) -> None:
        self._perfect_recall = perfect_recall
        self.tensor: Any = None if perfect_recall else np.zeros(engine.observation_size, np.float32)
        self.dict = {} if perfect_recall else {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        if not self._perfect_recall:
            self.tensor[:] = state.table.observation(player) if state.table else 0

    def string_from(self, state: State, player: int) -> str:
        if state.table is None:
            return f"seat {player} waits for the deal"
        view = state.table.view(player)
        return f"seat {player} sees {view}" + (f"\n{view.history}" if self._perfect_recall else "")


pyspiel.register_game(_type_of(False), Game)
