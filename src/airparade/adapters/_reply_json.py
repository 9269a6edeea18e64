"""Writes the JSON in a reply as the line that it stands for."""

import json
import re
from typing import Any

_MOVE_KEYS = ("finalanswer", "move", "action", "actiontype", "answer", "type", "movetype")
# How each detail of a move is said.
_DETAILS = {
    **dict.fromkeys(("slot", "cardindex", "index", "position", "card"), "slot {}"),
    **dict.fromkeys(("target", "targetplayer", "player", "seat", "to"), "seat {}"),
    **dict.fromkeys(("targetoffset", "offset"), "+{}"),
    **dict.fromkeys(("color", "colour", "suit", "rank", "value", "about", "side"), "{}"),
}
_OBJECT_START = re.compile(r"""\{\s*["']""")
_LONGEST_OBJECT = 20_000
_MOST_OBJECTS = 20


def with_json_as_lines(text: str) -> str:
    """The text is in lower case. An object with a move becomes a line that is marked "move:"."""
    parts = []
    for _ in range(_MOST_OBJECTS):
        start = _OBJECT_START.search(text)
        if start is None:
            break
        source = text[start.start() : start.start() + _LONGEST_OBJECT]
        if start[0].endswith("'"):  # as Python prints a dict
            source = source.replace("'", '"').replace("none", "null")
        try:
            data, length = json.JSONDecoder(strict=False).raw_decode(source)
            line = f"\nmove: {_said(data)}\n" if _move_in(data) is not None else " "
        except (ValueError, RecursionError):
            line, length = "\n", 1
        parts += [text[: start.start()], line]
        text = text[start.start() + length :]
    return "".join([*parts, text])


def _fields(data: dict[str, Any]) -> dict[str, Any]:
    return {re.sub(r"[\W_]", "", key): it for key, it in data.items() if it is not None}


def _move_in(data: dict[str, Any]) -> Any:
    fields = _fields(data)
    return next((fields[key] for key in _MOVE_KEYS if key in fields), None)


def _said(data: dict[str, Any]) -> str:
    move = _move_in(data)
    if isinstance(move, dict):
        return _said(move)
    fields = _fields(data)
    if move == "reveal_rank" and type(fields.get("rank")) is int:
        fields["rank"] += 1  # HLE counts ranks from 0
    if move in ("play", "discard"):
        fields = {key: it for key, it in fields.items() if _DETAILS.get(key) == "slot {}"}
    words = [str(move).replace("\n", " ")]
    for key, value in fields.items():
        if key in _DETAILS and value != -1:
            words.append(_DETAILS[key].format(value) if str(value).isdigit() else str(value))
    return " ".join(words)
