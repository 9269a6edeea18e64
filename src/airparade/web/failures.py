"""A bot's error, in a form that the page shows."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path

from airparade.errors import AirParadeError, printable

_LONGEST_MESSAGE = 500  # characters
_MOST_FRAMES = 12  # the innermost


def _is_ours(file: str) -> bool:
    """A compiled module's frames name its sources as they lay at the build."""
    return file.startswith((str(Path(__file__).parents[1]), "src/airparade/"))


class BotFailed(AirParadeError):
    def told(self) -> dict[str, str]:
        assert self.__cause__ is not None
        found = traceback.TracebackException.from_exception(self.__cause__, limit=-_MOST_FRAMES)
        # The frames that lead to the bot are the engine's own.
        while found.stack and _is_ours(found.stack[0].filename):
            del found.stack[0]
        lines = "".join(found.format()).splitlines()
        shown = "\n".join(printable(line[:_LONGEST_MESSAGE]) for line in lines)
        return {"error": str(self), "traceback": shown}


@contextlib.contextmanager
def blaming_the_bot() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        told = printable(f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE])
        raise BotFailed(f"a bot failed with {told}") from error
