"""Python work on several threads. Native work has `run_shares`, in airparade_threads.h."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

from airparade.stopping import Stop

LONGEST_WAIT = 0.05  # seconds; a Ctrl-C that comes just before a wait does not end it
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_on_threads(
    function: Callable[[_Item], _Result], items: Iterable[_Item], threads: int
) -> list[_Result]:
    """`[function(item) for item in items]`. The first exception stops the rest, and is raised."""
    listed = list(items)
    if min(threads, len(listed)) <= 1:
        return [function(item) for item in listed]
    stop = Stop()
    with ThreadPoolExecutor(threads) as pool:
        try:
            futures = [pool.submit(stop.run, function, item) for item in listed]
            pending = set(futures)
            while pending:
                done, pending = wait(pending, LONGEST_WAIT, FIRST_EXCEPTION)
                for future in done:
                    future.result()
        except BaseException:
            stop.request()
            raise
    return [future.result() for future in futures]


def uninterrupted(function: Callable[..., _Result], /, *arguments: object) -> _Result:
    """Ctrl-C and other signals take effect only once it has returned."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()
