"""The weights of `learned`, their file, and the ones that are shipped."""

from __future__ import annotations

import io
import json
from importlib import resources
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade.errors import DamagedData
from airparade.storage.archive import (
    Arrays,
    Source,
    check_format,
    checksum,
    name_of,
    read_arrays,
    write_arrays,
)

if TYPE_CHECKING:
    from airparade._core import Game

FORMAT = "airparade learned"
FEATURES_VERSION = 1  # a change to layout.pxd needs a new one, and a way from the old
UNIT = 1 / 512  # of a row's entries; their sums must stay within 64
NETWORKS = ("policy", "value")
_OF_NO_ACCOUNT = ("letters", "random_first", "end_when_stuck")  # options that change no move
_MOST_PLAYERS_SHIPPED = 5


class Rounded(NamedTuple):
    """One network: its later layers, and its table as whole numbers of `unit`s."""

    head: NDArray[np.float32]
    rows: NDArray[np.int16]
    unit: float = UNIT


class Weights(NamedTuple):
    """Both networks, and the options of the `table` that they were trained at."""

    table: dict[str, Any]
    policy: Rounded
    value: Rounded
    is_shipped: bool = False

    def arrays(self) -> dict[str, Any]:
        found: dict[str, Any] = {"table": json.dumps(self.table)}
        for name, network in zip(NETWORKS, (self.policy, self.value), strict=True):
            found |= {f"{name}_{part}": array for part, array in network._asdict().items()}
        return found

    def checksum(self) -> str:
        return checksum([*self.policy, *self.value])

    def write(self, file: IO[bytes], **more: Any) -> None:
        write_arrays(file, FORMAT, FEATURES_VERSION, self.arrays() | more)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        self.write(file)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Weights:
        return cls.load(io.BytesIO(data))

    @classmethod
    def load(cls, source: Source) -> Weights:
        return cls.from_arrays(read_arrays(source), source)

    @classmethod
    def from_arrays(cls, arrays: Arrays, source: Source) -> Weights:
        check_format(arrays, source, FORMAT, FEATURES_VERSION)
        try:
            table = dict(json.loads(str(arrays["table"])))
            if type(table["players"]) is not int:
                raise ValueError("its table has no number of players")
            policy, value = (_rounded(arrays, name) for name in NETWORKS)
        except (KeyError, ValueError, TypeError, RecursionError) as error:
            raise DamagedData(f"{name_of(source)} is damaged: {error}") from None
        return cls(table, policy, value)


def _rounded(arrays: Arrays, name: str) -> Rounded:
    head = arrays[f"{name}_head"].astype(np.float32, casting="equiv")
    rows = arrays[f"{name}_rows"].astype(np.int16, casting="equiv")
    unit = float(arrays[f"{name}_unit"])
    if not ((abs(head) < 1e6).all() and 0 < unit <= 1):
        raise ValueError(f"its {name} network has NaN or a huge weight")
    return Rounded(head, rows, unit)


def table_of(game: Game) -> dict[str, Any]:
    """The options that weights are trained for."""
    return {name: value for name, value in game.options.items() if name not in _OF_NO_ACCOUNT}


def nearest_shipped(game: Game) -> str:
    """Air Parade's weights count on empty hints."""
    if game.players == 4 and game.options["empty_hints"]:
        return "air-parade-4"
    return f"hanabi-{min(game.players, _MOST_PLAYERS_SHIPPED)}"


def shipped(name: str) -> Weights:
    data = resources.files(__package__).joinpath("shipped", f"{name}.npz").read_bytes()
    return Weights.from_bytes(data)._replace(is_shipped=True)
