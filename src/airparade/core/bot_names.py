"""The names of the bots. Each bot registers itself here."""

from collections.abc import Callable
from typing import Any

from airparade.errors import InvalidOption, unknown

_MAKERS: dict[str, Callable[..., Any]] = {}


def register(name: str, make: Callable[..., Any]) -> None:
    """Let `bot(name, **options)` give `make(**options)`."""
    _MAKERS[name] = make


def bot(name: str, /, **options: Any) -> Any:
    """The bot with this name. `search` and `ismcts` take options."""
    if not isinstance(name, str):
        raise TypeError(f"a bot's name must be a string, not {type(name).__name__}")
    proper = name[:60].strip().lower().replace("_", "-")
    if proper not in _MAKERS:
        raise InvalidOption(unknown("bot", name, _MAKERS))
    return _MAKERS[proper](**options)
