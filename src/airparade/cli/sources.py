"""The games in the files and folders that a command is given."""

import contextlib
import os
import sys
from collections.abc import Iterator

import click

import airparade as ap
from airparade.errors import quoted
from airparade.records.files import Source, files_in, games_of

variant_flag = click.option(
    "--variant", default="", help="For a link whose variant's number is not known."
)


def _sources(paths: tuple[str, ...]) -> list[Source]:
    if not paths and sys.stdin.isatty():
        raise click.UsageError("name a file or a folder of games, or pipe them in")
    return [sys.stdin.buffer if path == "-" else path for path in paths or ("-",)]


def games_in(
    paths: tuple[str, ...], variant: str = ""
) -> Iterator[tuple[Source, int, ap.Record | ap.AirParadeError]]:
    for source in _sources(paths):
        yield from games_of(source, variant)


def check_not_an_input(output: str, paths: tuple[str, ...]) -> None:
    """For an output that cannot give the games back."""
    for source in _sources(paths):
        for file in files_in(source):
            with contextlib.suppress(OSError, ValueError):  # one of the two is no file
                place = file if isinstance(file, str | os.PathLike) else file.fileno()
                same = os.path.samestat(os.stat(place), os.stat(output))
                if same and os.path.isfile(output):
                    raise click.UsageError(f"{quoted(output)} is an input; write to another file")
