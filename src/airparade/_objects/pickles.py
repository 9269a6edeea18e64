"""What the pickles share: a version, and arrays in a form that any NumPy opens."""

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
    _STORED: ClassVar[Mapping[str, str]]  # each field's name in the pickle, and its attribute
    _UNSTORED: ClassVar[tuple[str, ...]] = ()  # the class's other attributes

    def __getstate__(self) -> dict[str, Any]:
        own = {*self._STORED.values(), *self._UNSTORED}
        fields = {name: value for name, value in vars(self).items() if name not in own}
        for name, attribute in self._STORED.items():
            fields[name] = getattr(self, attribute)
        return versioned(fields, self._VERSION)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        for name, value in fields_of(stored, type(self).__name__, self._VERSION).items():
            setattr(self, self._STORED.get(name, name), value)
