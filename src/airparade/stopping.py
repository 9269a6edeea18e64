"""Ending work that another thread does. Every long loop calls `raise_if_stopped`."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class Stopped(BaseException):
    """Ends work whose Stop was requested. As with Ctrl-C, `except Exception` lets it by."""


class Stop:
    """Lets one thread end what another does inside `run`. It obeys the Stop that it was made in."""

    def __init__(self) -> None:
        self.outer = current_stop.get()
        self.requested = False

    def request(self) -> None:
        self.requested = True

    def run(self, function: Callable[..., _Result], /, *arguments: Any) -> _Result:
        token = current_stop.set(self)
        try:
            raise_if_stopped()
            return function(*arguments)
        finally:
            current_stop.reset(token)


current_stop: ContextVar[Stop | None] = ContextVar("current_stop", default=None)


def raise_if_stopped() -> None:
    stop = current_stop.get()
    while stop is not None:
        if stop.requested:
            raise Stopped
        stop = stop.outer
