"""The errors that input can cause, and the checks that many calls share."""

import importlib
import numbers
import operator
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np

MAX_SEED = 2**64 - 1


class AirParadeError(ValueError):
    """The base of every error that input can cause. A call that raises one changes nothing."""


class IllegalAction(AirParadeError):
    """An action that the rules do not allow now, or text that names no action."""


class InvalidOption(AirParadeError):
    """An unknown game, option or bot, or a value that is out of range."""


class UnknownVariantNumber(InvalidOption):
    """A game of hanab.live whose variant must be named."""


class InvalidPosition(AirParadeError):
    """A card, deck or position that the game cannot have."""


class DamagedData(AirParadeError):
    """Bytes or a record that cannot be read."""


class NoHandFits(AirParadeError):
    """Masks that no hand of unseen cards fits."""


class TooComplex(AirParadeError):
    """A deduction that would pass its limit on work or memory."""


class NotInGame(AirParadeError, AttributeError):
    """A question that has no meaning in this game, such as Tower's piles."""


class MissingExtra(AirParadeError, ImportError):
    """An optional part whose packages are not installed."""


def quoted(value: object) -> str:
    """A user's value for a message: on one line, short, and without terminal escapes."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    text = repr(value[:60] if isinstance(value, str | bytes | list) else value)
    return text if len(text) <= 50 else text[:47] + "..."


def printable(text: str) -> str:
    """A user's text with control characters spelt out, so that a terminal only shows it."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`, or raise."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None
    if not low <= number <= high:
        raise InvalidOption(f"{name} must be from {low} to {high}, not {quoted(number)}")
    return int(number)


def real_number(name: str, value: Any, low: float, high: float) -> float:
    """Return `value` as a float from `low` to `high`, or raise."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    number: Any = value
    if not low <= number <= high:
        raise InvalidOption(f"{name} must be from {low} to {high}, not {quoted(value)}")
    return float(min(number, 1e300))


def flag(name: str, value: Any) -> bool:
    """Return `value` as a bool, or raise. Its truth would not do, since "false" is true."""
    if not isinstance(value, numbers.Integral | np.bool_) or value not in (0, 1):
        raise TypeError(f"{name} must be True or False, not {quoted(value)}")
    return bool(value)


def unknown(what: str, given: str, choices: Iterable[str]) -> str:
    """A message for a name that is not among the choices; it suggests the nearest."""
    import difflib

    names = list(choices)
    near = difflib.get_close_matches(given[:60].lower(), names, n=1)
    advice = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(names)}"
    return f"unknown {what} {quoted(given)}; {advice}"


def require(module: str, extra: str) -> ModuleType:
    """Import a package of an extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtra(
            f"this needs {module.partition('.')[0]}, from the {extra!r} extra: "
            f'run pip install ".[{extra}]" in a checkout of airparade'
        ) from error
