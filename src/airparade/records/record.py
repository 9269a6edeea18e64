"""Record: one saved game."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game, State, States
from airparade.errors import (
    MAX_SEED,
    DamagedData,
    InvalidOption,
    flag,
    quoted,
    unknown,
    whole_number,
)
from airparade.records import hanab_live, links, own_format, site_export
from airparade.records._reading import checked_names
from airparade.storage.atomic import atomic_write
from airparade.storage.pickles import reduced

FORMATS = ("airparade", "hanab-live")


class Record:
    """A game from its start to `state`, with the players' `names` if they are known.

    `abandoned` says that the players gave it up before the end. `len` counts the moves. A game
    of a simulation has its `seed` and the names of its `bots`; equality leaves those out.
    So it does `site`, which has what an export of hanab.live held beside the game: its "id",
    "notes", "seed", further "options", and the action that is its "ending".
    """

    __slots__ = ("_state", "abandoned", "bots", "names", "seed", "site")

    def __init__(
        self,
        state: State,
        names: Sequence[str] | None = None,
        abandoned: bool = False,
        seed: int | None = None,
        bots: Sequence[str] | None = None,
        site: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(state, State):
            raise TypeError(f"a record needs a State, not a {type(state).__name__}")
        self._state = state.clone()
        self.names = None if names is None else checked_names(names, state.game.players)
        self.abandoned = flag("abandoned", abandoned)
        self.seed = None if seed is None else whole_number("seed", seed, 0, MAX_SEED)
        self.bots = None if bots is None else checked_names(bots, state.game.players)
        self.site = dict(site or {})

    @classmethod
    def from_dict(cls, data: Any, variant: str = "") -> Record:
        """The record in parsed JSON of either format. Every move is checked.

        `variant` is for a game of hanab.live that gives only its variant's number, or none.
        """
        if not isinstance(data, dict):
            raise DamagedData(f"a game must be a JSON object, not {quoted(data)}")
        keys: Container[str] = data
        if type(data) is not dict or not ("format" in data or "actions" in data):
            data = dict(data)
            keys = {str(key).lower() for key in data}
        if "format" in keys:
            return cls(*own_format.read(data))
        if "actions" in keys:
            return cls(*hanab_live.read(data, variant))
        raise DamagedData("this is no game: it has neither 'format' nor hanab.live's 'actions'")

    def to_dict(self, format: str = "airparade") -> dict[str, Any]:
        """The record as JSON data, in the format "airparade" or "hanab-live"."""
        if format not in FORMATS:
            raise InvalidOption(unknown("format", str(format), FORMATS))
        names = None if self.names is None else checked_names(self.names, self.game.players)
        if format == "hanab-live":
            return site_export.write(self._state, names, self.abandoned, self.site)
        origin: dict[str, Any] = {"seed": self.seed, "bots": self.bots and list(self.bots)}
        origin |= {"site": copy.deepcopy(self.site) or None}
        data = own_format.write(self._state, names, self.abandoned)
        return data | {name: value for name, value in origin.items() if value is not None}

    def to_json(self, format: str = "airparade") -> str:
        """The record as one line of JSON."""
        return json.dumps(self.to_dict(format))

    def to_link(self) -> str:
        """A link to hanab.live that has the game inside it. The first player gets seat 0."""
        return links.write(site_export.for_link(self._state, self.abandoned, self.site))

    def save(self, path: str | os.PathLike[str], format: str = "airparade") -> None:
        """Write a file. It appears whole or not at all."""
        with atomic_write(path) as file:
            file.write(self.to_json(format) + "\n")

    @property
    def game(self) -> Game:
        """The Game that was played."""
        return self._state.game

    @property
    def actions(self) -> tuple[int, ...]:
        """The moves, as action ids."""
        return self._state.actions

    def replay(self, turn: int | None = None) -> State:
        """A new State: the final one, or the one after `turn` moves."""
        return self._state.clone() if turn is None else self._state.at_turn(turn)

    def states(self) -> Iterator[State]:
        """A new State for each turn, from the start to the final one."""
        state = self.replay(0)
        for action in self.actions:
            yield state.clone()
            state.apply(action)
        yield state

    def arrays(self, outcomes: bool = False) -> dict[str, NDArray[Any]]:
        """For imitation learning, a row a move: `observations`, `masks`, `actions`, `players`.

        With `outcomes`, also the mover's own `hands` and the `rewards`, as Batch pays them.
        """
        states = States.of(self.states())
        moves = slice(len(self))
        players = states.player[moves].astype(np.int64)
        arrays = {
            "observations": states.observations()[moves],
            "masks": states.legal_masks()[moves],
            "actions": np.array(self.actions, np.int64),
            "players": players,
        }
        if flag("outcomes", outcomes):
            earned = states.score * (states.done | (not self.game.spec.score_is_hidden))
            arrays["hands"] = states.hands[np.arange(len(self)), players]
            arrays["rewards"] = np.diff(earned).astype(np.float32)
        return arrays

    def __len__(self) -> int:
        return self._state.turn

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        mine = self._state, self.names, self.abandoned
        return mine == (other._state, other.names, other.abandoned)

    def __reduce__(self) -> tuple[Any, ...]:
        origin = self.seed, self.bots, self.site
        return reduced("Record", self._state, self.names, self.abandoned, *origin)

    def __repr__(self) -> str:
        return f"<Record of {self.game.name}: {len(self)} moves, score {self._state.score}>"
