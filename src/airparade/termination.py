"""SIGTERM and SIGHUP as an exception, so that work is saved before the process ends."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import NoReturn


class _Terminated(BaseException):
    pass


def _unwind(number: int, _frame: object) -> NoReturn:
    raise _Terminated(number)


@contextlib.contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """The signal still ends the process, once the block is left. A program's own handler stays."""
    numbers = []
    if threading.current_thread() is threading.main_thread():
        ending = signal.SIGTERM, signal.SIGHUP
        numbers = [number for number in ending if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in numbers:
            signal.signal(number, _unwind)
        yield
    except _Terminated as terminated:
        (number,) = terminated.args
        if number in numbers:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
