"""Pickles. Each names `restore` and a kind, and no other module, so that classes can move.

They hold a version, and their arrays in a form that any NumPy opens.
"""

import copyreg
import functools
import importlib
import sys
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from airparade.errors import DamagedData, quoted

Packed = tuple[str, tuple[int, ...], bytes]

# Release 1 pickled arrays as NumPy does, which NumPy 2 writes under names that NumPy 1 lacks.
if np.__version__.startswith("1."):
    for _name in ("", "._multiarray_umath", ".multiarray", ".numeric"):
        sys.modules.setdefault(f"numpy._core{_name}", importlib.import_module(f"numpy.core{_name}"))


# The kinds, which are the names of classes, by the module that has them now.
_KINDS_IN = {
    "_core": "ArrayPolicy Batch Bot Game Lineup NativePolicy PositionBase Rng States",
    "belief.belief": "Belief",
    "bots.hat.spelling": "Speller",
    "bots.learned._brain": "Learned",
    "core.seats": "Seat",
    "evaluation.cross": "CrossPlay",
    "evaluation.result": "Comparison Result",
    "evaluation.tuning": "Tuned",
    "games.cards": "Card",
    "games.hands": "Hands",
    "games.history": "History Move",
    "games.parade.variant": "Variant",
    "networks._dense": "Network",
    "records.record": "Record",
    "reviewing.verdicts": "MoveReview PlayerReview Review",
    "search.blueprint": "Search",
    "search.estimate": "Estimate",
    "search.ismcts": "Ismcts",
    "solver": "Solution",
    "solver.odds": "Odds",
    "training.trained": "Point Trained",
}
_HOMES = {kind: module for module, kinds in _KINDS_IN.items() for kind in kinds.split()}


@functools.cache
def class_of(kind: str) -> Any:
    if kind not in _HOMES:
        raise DamagedData(f"this pickle holds a {quoted(kind)}: it is from a newer release")
    return getattr(importlib.import_module(f"airparade.{_HOMES[kind]}"), kind)


def restore(kind: str, *arguments: Any) -> Any:
    """What the class's `__restore__` makes of the arguments, or else the class itself."""
    made = class_of(kind)
    return getattr(made, "__restore__", made)(*arguments)


def reduced(kind: str, *arguments: Any) -> tuple[Any, ...]:
    """What a `__reduce__` returns."""
    return restore, (kind, *arguments)


def reduced_tuple(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    """The `__reduce__` of a named tuple."""
    return reduced(type(fields).__name__, *fields)


def packed(array: NDArray[Any]) -> Packed:
    return array.dtype.str, array.shape, array.tobytes()


def unpacked(stored: Packed) -> NDArray[Any]:
    dtype, shape, data = stored
    return np.frombuffer(data, dtype).reshape(shape).copy()


def versioned(fields: dict[str, Any], version: int = 1) -> dict[str, Any]:
    return {"version": version, **fields}


def fields_of(stored: dict[str, Any], what: str, newest: int = 1) -> dict[str, Any]:
    """A pickle's fields. One without a version is from release 1, and counts as version 1."""
    fields = dict(stored)
    version = fields.pop("version", 1)
    if type(version) is not int or not 1 <= version <= newest:
        raise DamagedData(
            f"this pickled {what} has format version {quoted(version)}: "
            "it is damaged, or from a newer release"
        )
    return fields


def stored_as_named(*names: str) -> dict[str, str]:
    return {name: name for name in names}


class Pickled:
    """Pickles as a version and named fields, so that an attribute can be renamed freely.

    What a user or a subclass has added to an object is stored beside them, under its own name.
    """

    _VERSION: ClassVar[int] = 1
    _STORED: ClassVar[Mapping[str, str]] = {}  # each field's stored name, and its attribute
    _UNSTORED: ClassVar[tuple[str, ...]] = ()  # the class's other attributes

    def __reduce__(self) -> tuple[Any, ...]:
        kind = type(self).__name__
        if kind in _HOMES and type(self) is class_of(kind):
            return *reduced(kind), self.__getstate__()
        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    @classmethod
    def __restore__(cls) -> Any:
        return cls.__new__(cls)

    def __getstate__(self) -> dict[str, Any]:
        own = {*self._STORED.values(), *self._UNSTORED}
        fields = {name: value for name, value in vars(self).items() if name not in own}
        for name, attribute in self._STORED.items():
            fields[name] = getattr(self, attribute)
        return versioned(fields, self._VERSION)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        for name, value in fields_of(stored, type(self).__name__, self._VERSION).items():
            setattr(self, self._STORED.get(name, name), value)
