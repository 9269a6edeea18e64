"""Small text files that a command is given: a variant, a position, a deck, a bot's parameters."""

import json
import os

from airparade.errors import DamagedData, InvalidOption, quoted

MAX_BYTES = 1_000_000


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InvalidOption(f"{quoted(path)} may have {MAX_BYTES:,} bytes at most")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise DamagedData(f"{quoted(path)} is not text; save it as UTF-8") from None


def text_or_file(_context: object, _flag: object, value: str | None) -> str | None:
    """For a flag that takes some text, or the name of a file that holds it."""
    if value and (os.path.isfile(value) or value.lower().endswith((".json", ".txt"))):
        if text := read_text(value).strip():
            return text
        raise InvalidOption(f"{quoted(value)} is empty")
    return value
