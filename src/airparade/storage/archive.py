"""Arrays in an .npz file. Reading one runs no code, and its size has a limit."""

from __future__ import annotations

import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from airparade.errors import DamagedData, printable, quoted

MAX_BYTES = 256_000_000  # of the arrays, once unpacked
Arrays = dict[str, NDArray[Any]]
Source = str | os.PathLike[str] | IO[bytes]
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    EOFError,
    MemoryError,
    NotImplementedError,
    RuntimeError,
    OverflowError,
)


def write_arrays(file: IO[bytes], kind: str, version: int, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(file, format=kind, version=version, **arrays)


def with_prefix(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{name}": array for name, array in arrays.items()}


def without_prefix(prefix: str, arrays: Arrays) -> Arrays:
    """Those that have it."""
    start = f"{prefix}_"
    return {name.removeprefix(start): it for name, it in arrays.items() if name.startswith(start)}


def checksum(arrays: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()[:16]


def read_arrays(source: Source) -> Arrays:
    try:
        with np.lib.npyio.NpzFile(source) as archive:  # type: ignore[arg-type]
            assert archive.zip is not None
            if sum(member.file_size for member in archive.zip.infolist()) > MAX_BYTES:
                raise ValueError(f"its arrays may have {MAX_BYTES:,} bytes at most")
            return {name: np.asarray(array) for name, array in archive.items()}
    except OSError as error:
        raise DamagedData(f"cannot read {name_of(source)}: {error.strerror or error}") from None
    except _UNREADABLE as error:
        raise DamagedData(f"{name_of(source)} is damaged, or no .npz file: {error}") from None


def check_format(arrays: Arrays, source: Source, kind: str, newest: int) -> None:
    found = str(arrays.get("format", "no format"))
    if found != kind:
        raise DamagedData(f"{name_of(source)} holds {quoted(found)}, not {kind!r}")
    version = arrays.get("version", np.array(0)).tolist()
    if version not in range(1, newest + 1):
        raise DamagedData(
            f"{name_of(source)} has format version {quoted(version)}: "
            "it is damaged, or from a newer release"
        )


def name_of(source: Source) -> str:
    return printable(os.fspath(source)) if isinstance(source, str | os.PathLike) else "this data"
