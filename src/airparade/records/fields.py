"""Checked access to the JSON that a record came as."""

from typing import Any, TypeVar

from airparade.errors import DamagedData, quoted

MAX_NAME = 100
_KINDS = {
    dict: "an object",
    list: "a list",
    str: "text",
    int: "a whole number",
    bool: "true or false",
}
Kind = TypeVar("Kind")


def field(data: dict[str, Any], name: str, kind: type[Kind], default: Kind | None = None) -> Kind:
    """A field of this kind. Only one with a default may be missing or null."""
    value = data.get(name)
    if type(value) is kind:
        return value
    if value is None:
        wanted = name.lower()
        value = next((item for key, item in data.items() if key.lower() == wanted), None)
    if value is None:
        if default is None:
            raise DamagedData(f"the field {name!r} is missing")
        return default
    if kind is int and isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not kind:
        raise DamagedData(f"the field {name!r} must be {_KINDS[kind]}, not {quoted(value)}")
    return value


def checked_names(names: Any, players: int) -> tuple[str, ...]:
    if isinstance(names, str) or len(names) != players:
        raise DamagedData(f"{players} players need a list of {players} names")
    for name in names:
        if not isinstance(name, str) or len(name) > MAX_NAME:
            raise DamagedData(
                f"a name must be text of at most {MAX_NAME} characters, not {quoted(name)}"
            )
    return tuple(names)
