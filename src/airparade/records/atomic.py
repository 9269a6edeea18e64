"""Files that appear whole or not at all."""

import contextlib
import os
import shutil
import signal
import threading
from collections.abc import Iterator
from typing import IO, Any

from airparade.errors import AirParadeError, printable


@contextlib.contextmanager
def _removed_on_a_signal(draft: str) -> Iterator[None]:
    """SIGTERM and SIGHUP still end the process, unless the program handles them itself."""

    def remove_and_end(number: int, _frame: object) -> None:
        if os.getpid() == owner:
            with contextlib.suppress(OSError):
                os.unlink(draft)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    owner = os.getpid()
    on_main_thread = threading.current_thread() is threading.main_thread()
    fatal = [
        number
        for number in (signal.SIGTERM, signal.SIGHUP)
        if on_main_thread and signal.getsignal(number) == signal.SIG_DFL
    ]
    for number in fatal:
        signal.signal(number, remove_and_end)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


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
        with _removed_on_a_signal(draft), file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except BaseException:
        os.unlink(draft)
        raise
