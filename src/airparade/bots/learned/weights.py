"""The weights of `learned`, their file, and the ones that are shipped."""

from __future__ import annotations

import io
import json
import math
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
    with_prefix,
    without_prefix,
    write_arrays,
)

if TYPE_CHECKING:
    from airparade._core import Game

FORMAT = "airparade learned"
VERSION = 2  # a change to a layout of rows needs a new one, and a way from the old
NETWORKS = ("policy", "value")
# The kinds of inputs.
CONVENTIONS = "expert"
PARADE_FACTS = "parade facts"
TOWER_FACTS = "tower facts"
_OF_NO_ACCOUNT = ("letters", "random_first", "end_when_stuck")  # options that change no move
_MOST_PLAYERS_SHIPPED = 5
_LINES_SHIPPED = (3, 4, 5, 6, 8)  # the last serves seven players, and more than eight

Floats = NDArray[np.float32]


def head_rows(width: int, hidden: int, outputs: int) -> int:
    """The rows of a table's width that the later layers fill."""
    return math.ceil(((width + 1) * hidden + (hidden + 1) * outputs) / width)


def layers_in(head: Floats, hidden: int, outputs: int) -> tuple[Floats, Floats]:
    """Views of the two later layers, as [input, output], each with its bias as its last row."""
    inputs = head.shape[1]
    first_end = (inputs + 1) * hidden
    last_end = first_end + (hidden + 1) * outputs
    flat = head.reshape(-1)
    return flat[:first_end].reshape(-1, hidden), flat[first_end:last_end].reshape(-1, outputs)


class Rounded(NamedTuple):
    """One network: its later layers, and its table as whole numbers of `unit`s."""

    head: Floats
    rows: NDArray[np.int16]
    unit: float
    hidden: int = 32  # these defaults are what version 1 leaves unsaid
    outputs: int = 1

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])

    def layers(self) -> tuple[Floats, Floats]:
        return layers_in(self.head, self.hidden, self.outputs)

    def extended(self, rows: int, last_rows: int, outputs: int, last_outputs: int) -> Rounded:
        """With so many rows and outputs. Those that it lacks repeat its last few."""
        head = np.zeros((head_rows(self.width, self.hidden, outputs), self.width), np.float32)
        first, last = layers_in(head, self.hidden, outputs)
        first[:] = self.layers()[0]
        last[:] = _repeating(self.layers()[1].T, outputs, last_outputs).T
        table = _repeating(self.rows, rows, last_rows)
        return self._replace(head=head, rows=table, outputs=outputs)


def _repeating(rows: NDArray[Any], count: int, period: int) -> NDArray[Any]:
    if count <= len(rows):
        return rows[:count]
    further = np.resize(rows[-period:], (count - len(rows), rows.shape[1]))
    return np.concatenate([rows, further])


class Weights(NamedTuple):
    """Both networks, their kind of `inputs`, and the options of the `table` that they were
    trained at."""

    table: dict[str, Any]
    policy: Rounded
    value: Rounded
    is_shipped: bool = False
    inputs: str = CONVENTIONS

    @property
    def networks(self) -> tuple[Rounded, Rounded]:
        return self.policy, self.value

    def arrays(self) -> dict[str, Any]:
        found: dict[str, Any] = {"table": json.dumps(self.table), "inputs": self.inputs}
        for name, network in zip(NETWORKS, self.networks, strict=True):
            found |= with_prefix(name, network._asdict())
        return found

    def checksum(self) -> str:
        return checksum(part for it in self.networks for part in (it.head, it.rows, it.unit))

    def write(self, file: IO[bytes], **more: Any) -> None:
        write_arrays(file, FORMAT, VERSION, self.arrays() | more)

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
        check_format(arrays, source, FORMAT, VERSION)
        try:
            inputs = str(arrays.get("inputs", CONVENTIONS))
            if inputs not in (CONVENTIONS, PARADE_FACTS, TOWER_FACTS):
                raise ValueError("its kind of inputs is unknown")
            table = dict(json.loads(str(arrays["table"])))
            if type(table["players"]) is not int:
                raise ValueError("its table has no number of players")
            policy, value = (_rounded(arrays, name) for name in NETWORKS)
        except (KeyError, ValueError, TypeError, OverflowError, RecursionError) as error:
            raise DamagedData(f"{name_of(source)} is damaged: {error}") from None
        return cls(table, policy, value, inputs=inputs)


def _rounded(arrays: Arrays, name: str) -> Rounded:
    head = arrays[f"{name}_head"].astype(np.float32, casting="equiv")
    rows = arrays[f"{name}_rows"].astype(np.int16, casting="equiv")
    unit = float(arrays[f"{name}_unit"])
    if not ((abs(head) < 1e6).all() and 0 < unit <= 1):
        raise ValueError(f"its {name} network has NaN or a huge weight")
    given = Rounded._field_defaults | without_prefix(name, arrays)
    hidden = int(given["hidden"])
    outputs = int(given["outputs"])
    _, width = rows.shape
    if min(width, hidden, outputs) < 1 or head.shape != (head_rows(width, hidden, outputs), width):
        raise ValueError(f"the layers of its {name} network do not fit together")
    return Rounded(np.ascontiguousarray(head), rows, unit, hidden, outputs)


def table_of(game: Game) -> dict[str, Any]:
    """The options that weights are trained for."""
    return {name: value for name, value in game.options.items() if name not in _OF_NO_ACCOUNT}


def nearest_shipped(game: Game) -> str:
    if game.spec.family == "tower":
        return _nearest_tower(game)
    if game.players == 4 and game.options["empty_hints"]:  # Air Parade's weights count on them
        return "air-parade-4"
    return f"hanabi-{min(game.players, _MOST_PLAYERS_SHIPPED)}"


def _nearest_tower(game: Game) -> str:
    if game.options["rejections"] is not None:  # the others count on rejecting freely
        return "tower-rejections"
    if game.options["ring"]:
        return "tower-ring"
    return f"tower-{game.players if game.players in _LINES_SHIPPED else _LINES_SHIPPED[-1]}"


def shipped(name: str) -> Weights:
    data = resources.files(__package__).joinpath("shipped", f"{name}.npz").read_bytes()
    return Weights.from_bytes(data)._replace(is_shipped=True)
