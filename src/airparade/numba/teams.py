"""Playing with compiled policies, and the moves that their memories are built from."""

from __future__ import annotations

import itertools
import os
import threading
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game, Lineup, State, View
from airparade.errors import AirParadeError
from airparade.numba.calls import (
    DIRECTORY,
    MAX_TEAMS,
    TEAMS,
    Words,
    caller,
    directory,
    jit,
    only,
    stack_words,
)
from airparade.numba.policies import MOVE
from airparade.numba.positions import (
    _FINGERPRINT,
    _STATE,
    _VIEW,
    _WORDS,
    MAX_ACTIONS,
    _blank,
    _checked_position,
    _functions,
    _stream,
    num_actions,
    rules_of,
)

Bytes = NDArray[np.uint8]
_recall = caller("recall")
_choose = caller("choose")
_view_before = caller("view_before")
_advance = caller("advance")
_play_out = caller("play_out")
_probabilities = caller("probabilities")
_estimate = caller("estimate")
_evaluate = caller("evaluate")
_scratch = stack_words(MOVE.itemsize // 8)
_whole_move = only(MOVE)
_ENTRY_WORDS = 4  # the team's number, its game's fingerprint, its address, and its memory's size
_teams: dict[tuple[Any, ...], tuple[int, Game, Bytes]] = {}
_numbers = itertools.count()
_lock = threading.RLock()  # a policy may be freed, and so its team dropped, while it is held
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


class _TeamNumber(int):
    """It keeps the team's policies alive."""

    lineup: Lineup

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


def team_of(game: Game | Lineup, policy: Any = None) -> int:
    """The number that stands for a Lineup, or for compiled policies at a game, in this process.

    It is valid while you keep it or the policies.
    """
    if isinstance(policy, Lineup):
        if policy.game != game:
            raise AirParadeError(f"this Lineup is for {policy.game!r}, not for {game!r}")
        game = policy
    lineup = game if isinstance(game, Lineup) else Lineup(game, policy)
    key = lineup.game, *map(id, lineup.players)
    with _lock:
        if key not in _teams:
            _add_team(key, lineup)
        number = _TeamNumber(_teams[key][0])
    number.lineup = lineup
    return number


def _add_team(key: tuple[Any, ...], lineup: Lineup) -> None:
    team = np.frombuffer(lineup.team_bytes(), np.uint8).copy()
    if len(_teams) == MAX_TEAMS:
        raise AirParadeError(f"a process may keep {MAX_TEAMS:,} teams at once")
    # No number is used twice, so that a stale one is refused.
    number = next(it for it in _numbers if not DIRECTORY[_place(it) + 1])
    entry = DIRECTORY[_place(number) :][:_ENTRY_WORDS]
    entry[:] = (
        number,
        rules_of(lineup.game)[_FINGERPRINT],
        team.ctypes.data,
        lineup.memory_size,
    )
    _teams[key] = number, lineup.game, team

    def drop() -> None:
        with _lock:
            for finalizer in finalizers:
                finalizer.detach()
            entry[:] = 0
            del _teams[key]

    finalizers = [weakref.finalize(player, drop) for player in set(lineup.players)]


def _place(number: int) -> int:
    return TEAMS + _ENTRY_WORDS * (number % MAX_TEAMS)


def load_history(table: State | View) -> NDArray[Any]:
    """The moves of a State or a View, as an array of MOVE."""
    if not isinstance(table, State | View):
        raise TypeError(f"expected a State or a View, not {type(table).__name__}")
    return np.frombuffer(table._history_bytes(), MOVE)


def to_state(game: Game, pos: Words, history: NDArray[Any] | None = None) -> State:
    """A State from a position. Its `history` is all the moves that led to it, or the last few."""
    words = _checked_position(rules_of(game), np.ascontiguousarray(pos, np.uint64).ravel(), _STATE)
    if history is not None and getattr(history, "dtype", None) != MOVE:
        raise TypeError("history must be an array of MOVE, from load_history or new_history")
    size = len(game.new(0)._position_bytes())
    return game._state_of(words.tobytes()[:size], b"" if history is None else history.tobytes())


@jit
def new_history(turns: int) -> NDArray[Any]:
    """Room for so many moves, which `advance` can write."""
    return np.zeros(turns, MOVE)


@jit
def _entry(rules: Words, team: int) -> int:
    _functions(rules)
    at = TEAMS + _ENTRY_WORDS * (np.int64(team) % MAX_TEAMS)
    if np.int64(directory(at)) != team or directory(at + 1) != rules[_FINGERPRINT]:
        raise AirParadeError("a team must come from team_of, for the same game, and be kept")
    return int(at + 1)


@jit
def new_memory(rules: Words, team: int) -> Bytes:
    """All the seats' memories at the start of a game. Copy it along with its position."""
    return np.zeros(np.int64(directory(_entry(rules, team) + 2)), np.uint8)


@jit
def _seated(rules: Words, team: int, memory: Bytes) -> Any:
    at = _entry(rules, team)
    if len(memory) != np.int64(directory(at + 2)) or memory.itemsize != 1:
        raise AirParadeError("memory must come from new_memory, for the same team")
    memory[:0] = 0  # a read-only array fails to compile here
    return directory(at + 1)


@jit
def _checked(result: int) -> int:
    if result < 0:
        raise AirParadeError("a policy has failed, or an action was illegal")
    return result


@jit
def recall(rules: Words, team: int, memory: Bytes, pos: Words, history: NDArray[Any]) -> None:
    """Rebuild the memory of a position, such as a sample, from the moves that led to it."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    _checked(_recall(_functions(rules), (seated, memory, position, history, len(history))))


@jit
def choose(rules: Words, team: int, memory: Bytes, pos: Words, rng: Words) -> int:
    """The mover's choice; -1 once the game is over."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    return int(_choose(_functions(rules), (seated, memory, position, _stream(rng))))


@jit
def advance(
    rules: Words, team: int, memory: Bytes, pos: Words, action: int, move: Any = None
) -> None:
    """Make a legal move, and show it to every memory. `move`, an item of a history, gets it too."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    number = action if 0 <= action < MAX_ACTIONS else -1
    if move is None:
        _checked(_advance(_functions(rules), (seated, memory, position, number, _scratch())))
    else:
        _checked(_advance(_functions(rules), (seated, memory, position, number, _whole_move(move))))


@jit
def play_out(rules: Words, team: int, memory: Bytes, pos: Words, rng: Words) -> int:
    """Play `pos` itself to the end. Returns the number of moves."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    return _checked(_play_out(_functions(rules), (seated, memory, position, _stream(rng))))


@jit
def probabilities(
    rules: Words, team: int, memory: Bytes, pos: Words, out: NDArray[np.float64]
) -> None:
    """Write the mover's chance for each action. The game must not be over."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    if len(out) != num_actions(rules) or out.itemsize != 8:
        raise AirParadeError("out must be a float64 array with an entry for each action")
    out[0] = 0  # a read-only array fails to compile here
    _checked(_probabilities(_functions(rules), (seated, memory, position, out)))


@jit
def estimate(rules: Words, team: int, memory: Bytes, pos: Words) -> float:
    """The final score; before the end, what the mover's value network expects, or NaN."""
    seated = _seated(rules, team, memory)
    position = _checked_position(rules, pos, _STATE)
    return float(_estimate(_functions(rules), (seated, memory, position)))


@jit
def evaluate(
    rules: Words,
    team: int,
    positions: Words,
    chances: NDArray[np.float32],
    values: NDArray[np.float32],
    memories: Bytes | None = None,
) -> None:
    """As `Network.evaluate`, for positions in rows. A team that remembers needs `memories`, with a
    row for each position. A value is NaN if the mover has no value network."""
    at = _entry(rules, team)
    count = len(positions)
    for row in range(count):
        _checked_position(rules, positions[row], _STATE)
    if chances.shape != (count, num_actions(rules)) or values.shape != (count,):
        raise AirParadeError("chances must be [position, action], and values [position]")
    if chances.itemsize != 4 or values.itemsize != 4:
        raise AirParadeError("chances and values must be float32")
    values[:0] = 0  # a read-only array fails to compile here
    chances[:0] = 0
    known = np.empty(0, np.uint8) if memories is None else memories.reshape(-1)
    known[:0] = 0
    if len(known) != count * np.int64(directory(at + 2)) or known.itemsize != 1:
        raise AirParadeError("memories must have a row from new_memory for each position")
    rows = positions.reshape(-1)
    given = (directory(at + 1), known, rows, 8 * (_WORDS + 1), count, chances.reshape(-1), values)
    _checked(_evaluate(_functions(rules), given))


@jit
def view_before(rules: Words, view: Words, move: Any, out: Words) -> None:
    """Write the same seat's view before the move that led to this one."""
    if not _view_before(
        _functions(rules), (rules, _checked_position(rules, view, _VIEW), move, _blank(out))
    ):
        raise AirParadeError("this move did not lead to this view")
    out[_WORDS] = view[_WORDS]
