"""Reading and writing files of records."""

from __future__ import annotations

import contextlib
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from airparade.errors import AirParadeError, DamagedData, printable
from airparade.records.links import is_link
from airparade.records.record import Record
from airparade.records.stream import NO_GAMES, json_values
from airparade.storage.atomic import atomic_write

Source = str | os.PathLike[str] | IO[bytes] | IO[str]
_SUFFIXES = (".json", ".jsonl", ".ndjson")


def names_a_link(source: Source) -> bool:
    return isinstance(source, str) and is_link(source) and not os.path.exists(source)


def source_name(source: Source) -> str:
    if names_a_link(source):
        return "the link"
    if isinstance(source, str | os.PathLike):
        return printable(os.fspath(source))
    return printable(str(getattr(source, "name", "the input")))


def _opened(source: Source) -> contextlib.AbstractContextManager[IO[Any]]:
    if names_a_link(source):
        # A terminal may have broken the link into lines, anywhere before its variant's number.
        lists, comma, rest = str(source).rpartition(",")
        return io.StringIO(re.sub(r"\s+(?!https?:)", "", lists) + comma + rest)
    if isinstance(source, str | os.PathLike):
        return open(source, "rb", buffering=0)
    if not hasattr(source, "read"):
        raise TypeError(f"expected a path or an open file, not {type(source).__name__}")
    return contextlib.nullcontext(source)


def numbered_records(
    source: Source, variant: str = ""
) -> Iterator[tuple[int, Record | AirParadeError]]:
    """Each game's number from 1, with its Record or with an error that says where it is."""
    number = 0
    try:
        with _opened(source) as file:
            for number, value in enumerate(json_values(file), 1):
                outcome: Record | AirParadeError
                try:
                    if isinstance(value, DamagedData):
                        raise value
                    outcome = Record.from_dict(value, variant)
                except AirParadeError as error:
                    outcome = type(error)(f"{source_name(source)}, game {number}: {error}")
                yield number, outcome
    except (OSError, UnicodeError, DamagedData) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else error
        yield number + 1, DamagedData(f"{source_name(source)}: {cause}")


def files_in(source: Source) -> list[Source]:
    """A folder's files of games, at any depth and in order; anything else as it is."""
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):
        return [source]
    found = [file for file in Path(source).rglob("*") if file.suffix.lower() in _SUFFIXES]
    return [file for file in sorted(found) if file.is_file() and not file.name.startswith(".")]


def games_of(
    source: Source, variant: str = ""
) -> Iterator[tuple[Source, int, Record | AirParadeError]]:
    """`numbered_records`, with each game's file, for a source that may be a folder."""
    files = files_in(source)
    if not files:
        cause = "this folder has no .json or .jsonl file"
        yield source, 0, DamagedData(f"{source_name(source)}: {cause}")
    for file in files:
        for number, outcome in numbered_records(file, variant):
            yield file, number, outcome


def read_records(
    source: Source, on_error: Callable[[AirParadeError], object] | None = None, variant: str = ""
) -> Iterator[Record]:
    """The games of a file, a folder or a link of hanab.live, one at a time, in either format.

    A bad game raises; with `on_error`, that gets the error instead and reading goes on.
    `variant` names the variant of a link that gives a number which is not known here.
    """
    for _, _, outcome in games_of(source, variant):
        if isinstance(outcome, Record):
            yield outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)


def read_record(source: Source, variant: str = "") -> Record:
    """The one game of a path, an open file or a link, as `read_records` reads it."""
    found = list(islice(read_records(source, variant=variant), 2))
    if not found:
        raise DamagedData(f"{source_name(source)}: it holds no game")
    if len(found) > 1:
        raise DamagedData(f"{source_name(source)} holds several games; use read_records")
    return found[0]


def write_records(
    path: str | os.PathLike[str], records: Iterable[Record], format: str = "airparade"
) -> None:
    """Write a JSON Lines file, one game a line, as a stream. It appears whole or not at all."""
    with atomic_write(path) as file:
        record = None
        for record in records:
            if not isinstance(record, Record):
                raise TypeError(
                    f"expected Records, not a {type(record).__name__}; Record(state) makes one"
                )
            file.write(record.to_json(format) + "\n")
        if record is None:
            file.write(NO_GAMES + "\n")
