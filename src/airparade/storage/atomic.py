"""Files that appear whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from typing import IO, Any

from airparade.errors import AirParadeError, printable


class _OnlyTrying(Exception):
    pass


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `atomic_write` would raise after a long run."""
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        return  # opening a pipe would end it for its reader
    with contextlib.suppress(_OnlyTrying), atomic_write(path):
        raise _OnlyTrying


def save_figure(figure: Any, path: str | os.PathLike[str], **options: Any) -> None:
    """Write a Matplotlib figure, in the format that the path's ending names."""
    ending = os.path.splitext(path)[1].lstrip(".").lower()
    with atomic_write(path, binary=True) as file:
        figure.savefig(file, format=ending or "png", **options)


@contextlib.contextmanager
def atomic_write(path: str | os.PathLike[str], binary: bool = False) -> Iterator[IO[Any]]:
    """A file that takes the path's place only once it is whole."""
    kind = "b" if binary else ""
    text: dict[str, Any] = {} if binary else {"encoding": "utf-8", "newline": "\n"}
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device cannot be replaced, and a folder fails here at once.
            with open(path, "w" + kind, **text) as file:
                yield file
            return
        target = os.path.realpath(path)
        draft = os.path.join(os.path.dirname(target), f".airparade-{os.urandom(8).hex()}.tmp")
        file = open(draft, "x" + kind, **text)  # noqa: SIM115
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError) as error:
        raise AirParadeError(
            f"cannot write {printable(os.fspath(path))}: {error.strerror}"
        ) from None
    try:
        with file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except BaseException:
        os.unlink(draft)
        raise
