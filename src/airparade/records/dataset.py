"""Games as arrays with a row for each move, for imitation learning."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade.errors import AirParadeError, DamagedData
from airparade.records.files import Source, games_of, source_name
from airparade.records.record import Record

MAX_BYTES = 8_000_000_000
NumberedGame = tuple[Source | None, int, Record | AirParadeError]


def dataset(games: Source | Record | Iterable[Source | Record]) -> dict[str, NDArray[Any]]:
    """The games of records, files or folders, as arrays with a row for each move.

    They are `observations`, `masks`, `actions`, `players`, `hands` (the mover's own), `rewards`
    and `game_ids`. All the games must have the same sizes.
    """
    return arrays_of(_numbered(games))[0]


def _is_source(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) or hasattr(given, "read")


def _numbered(games: Any) -> Iterator[NumberedGame]:
    if isinstance(games, Record) or _is_source(games):
        games = [games]
    for number, given in enumerate(games, 1):
        if isinstance(given, Record):
            yield None, number, given
        elif _is_source(given):
            yield from games_of(given, "")
        else:
            raise TypeError(f"a data set is made of records or paths, not {type(given).__name__}")


def arrays_of(games: Iterable[NumberedGame]) -> tuple[dict[str, Any], int]:
    """The arrays, and the number of games."""
    arrays: dict[str, NDArray[Any]] = {}
    count = 0
    usual_shape = None
    size = 0
    for source, number, record in games:
        if not isinstance(record, Record):
            raise record
        game = record.game
        shape = game.observation_size, game.num_actions, game.hand_size
        usual_shape = usual_shape or shape
        if shape != usual_shape:
            place = "" if source is None else f"{source_name(source)}, "
            raise AirParadeError(
                f"{place}game {number}: {game!r} has other sizes than the games before it; "
                "make a data set for each"
            )
        part = record.arrays(outcomes=True) | {"game_ids": np.full(len(record), count)}
        size += sum(rows.nbytes for rows in part.values())
        if size > MAX_BYTES:
            raise AirParadeError(f"a data set may have {MAX_BYTES:,} bytes; split the games")
        for name, rows in part.items():
            _append(arrays.setdefault(name, rows[:0].copy()), rows)
        count += 1
    if not count:
        raise DamagedData("these files hold no game")
    return arrays, count


def _append(array: NDArray[Any], rows: NDArray[Any]) -> None:
    """In place, since joining the games at the end would need the memory twice."""
    length = len(array)
    array.resize((length + len(rows), *array.shape[1:]), refcheck=False)
    array[length:] = rows
