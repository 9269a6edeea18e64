"""Bots as the command line names them: `tips`, `search?rollouts=500` or `mine.py:policy`."""

from __future__ import annotations

import ast
import contextlib
import importlib
import importlib.util
import inspect
import json
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import airparade as ap
from airparade._core import check_policies
from airparade.cli.files import read_text
from airparade.comments import without_comments
from airparade.errors import InvalidOption, quoted, unknown

HELP = (
    "A bot is a name, file.py:name, module:name or network.npz, "
    "with options as in search?rollouts=500."
)
_WORDS = {"true": True, "false": False, "none": None}
_TAKE_CODE = ("blueprint", "rollout", "value")


def bot_names(text: str) -> list[str]:
    """One name for all seats, or one for each. Only a path may have a space in it."""
    parts = [part.strip() for part in text.split(",")]
    names = []
    for part in parts:
        names += [part] if re.search(r"[:/]|\.(npz|json)\b", part) else part.split()
    return names or [text]


def options_in(text: str) -> dict[str, Any]:
    """`parameters=FILE` stands for the options in a file, such as `tune` writes."""
    options = dict(map(_option, filter(None, text.partition("?")[2].split("&"))))
    if not isinstance(options.get("parameters"), str):
        return options
    path = options.pop("parameters")
    try:
        stored = json.loads(without_comments(read_text(path)))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InvalidOption(f"the parameters in {quoted(path)} cannot be read: {error}") from None
    if not isinstance(stored, dict):
        raise InvalidOption(f"{quoted(path)} must hold one JSON object of parameters")
    return stored | options


def load_policy(
    text: str, changes: dict[str, Any] | None = None, /, **defaults: dict[str, Any]
) -> Any:
    """The policy for one name. `defaults` has options for the built-in bots, by their names."""
    name = text.partition("?")[0]
    options = options_in(text) | (changes or {})
    try:
        if _is_network_file(name):
            return ap.Network.load(Path(name.strip()).expanduser(), **options)
        if ":" not in name:
            given = defaults.get(name.strip().lower(), {}).items()
            return ap.bot(name, **{key: it for key, it in given if it is not None} | options)
    except TypeError as error:
        raise InvalidOption(f"the bot {quoted(text)}: {error}") from None
    policy = _made(_named(name), options, name)
    try:
        check_policies(policy)
    except TypeError as error:
        raise InvalidOption(f"{quoted(name)} is no policy: {error}") from None
    return policy


def load_table(text: str, **defaults: dict[str, Any]) -> Any:
    """A policy, or a list with one for each seat."""
    policies = [load_policy(name, **defaults) for name in bot_names(text)]
    return policies[0] if len(policies) == 1 else policies


def _is_network_file(name: str) -> bool:
    return name.strip().lower().endswith(".npz")


def _option(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not name:
        raise InvalidOption(f"write a bot's option as name=value, not {quoted(text)}")
    name = name.replace("-", "_")
    if name in _TAKE_CODE and _is_network_file(value):
        return name, load_policy(value)
    if name in _TAKE_CODE and ":" in value:
        return name, _named(value) if name == "value" else load_policy(value)
    with contextlib.suppress(ValueError, SyntaxError, MemoryError, RecursionError, TypeError):
        return name, ast.literal_eval(value)
    return name, _WORDS.get(value.lower(), value)


def _named(name: str) -> Any:
    place, _, attribute = name.strip().rpartition(":")
    module = _file_module(Path(place).expanduser()) if place.endswith(".py") else _module(place)
    if not hasattr(module, attribute):
        public = [it for it in vars(module) if not it.startswith("_")]
        raise InvalidOption(unknown(f"name in {place}", attribute, public))
    return getattr(module, attribute)


def _module(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise InvalidOption(f"{quoted(name)} is neither a .py file nor a module")
    if "" not in sys.path:
        sys.path.append("")
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        raise InvalidOption(f"there is no module {quoted(name)}") from None


def _file_module(path: Path) -> ModuleType:
    if not path.is_file():
        raise InvalidOption(f"there is no file {quoted(str(path))}")
    source = str(path.resolve())
    name = path.stem
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == source:
            return sys.modules[name]
        name += "_"
    spec = importlib.util.spec_from_file_location(name, source)
    assert spec and spec.loader
    sys.path.append(str(path.resolve().parent))  # it may import the files beside it
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    with contextlib.suppress(ImportError):  # Dask's workers do not have the file
        importlib.import_module("cloudpickle").register_pickle_by_value(module)
    return module


def _made(found: Any, options: dict[str, Any], name: str) -> Any:
    """A class, or a function that needs no view, makes the policy from the options."""
    if not (isinstance(found, type) or inspect.isfunction(inspect.unwrap(found))):
        if options:
            raise InvalidOption(f"{quoted(name)} is a policy, and takes no options")
        return found
    try:
        return found(**options)
    except TypeError as error:
        if not options and not isinstance(found, type) and _takes_a_view(found):
            return found
        raise InvalidOption(f"cannot make {quoted(name)}: {error}") from error


def _takes_a_view(function: Any) -> bool:
    try:
        return bool(inspect.signature(function, follow_wrapped=False).bind("view", "rng"))
    except (TypeError, ValueError):
        return False
