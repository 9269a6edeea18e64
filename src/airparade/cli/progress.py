"""The bar of a long run, and what it has found if it is stopped."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

_QUIET_SECONDS = 0.5


@contextlib.contextmanager
def shown_if_stopped(show: Callable[[Any], object]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt as interrupt:
        partial = getattr(interrupt, "partial", None)
        if partial is not None:
            show(partial)
        raise


@contextlib.contextmanager
def progress_bar(total: int) -> Iterator[Callable[[int], None] | None]:
    """A bar that appears only at a terminal, and only once the run has lasted a moment."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    started = time.monotonic()
    task = bar.add_task("playing", total=total)

    def advance(done: int) -> None:
        bar.update(task, completed=done)
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
