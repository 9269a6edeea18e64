"""A bot's error, in a form that the page shows."""

import contextlib
from collections.abc import Iterator

from airparade.errors import AirParadeError, printable

_LONGEST = 500  # characters


class BotFailed(AirParadeError):
    pass


@contextlib.contextmanager
def blaming_the_bot() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        told = printable(f"{type(error).__name__}: {error}"[:_LONGEST])
        raise BotFailed(f"a bot failed with {told}") from error
