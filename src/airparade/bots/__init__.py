"""The bots by name. Each one's module is imported when it is first asked for."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from airparade.core.bot_names import register

_CLASSES = {
    "random": ("airparade._core", "RandomBot"),
    "random-safe": ("airparade._core", "RandomSafeBot"),
    "tips": ("airparade.bots.tips._tips", "Tips"),
    "companion": ("airparade.bots.tips._tips", "Companion"),
    "hat": ("airparade.bots.hat._hat", "Hat"),
    "expert": ("airparade.bots.expert._expert", "Expert"),
    "learned": ("airparade.bots.learned._brain", "Learned"),
    "trader": ("airparade.bots._trader", "Trader"),
    "search": ("airparade.search.blueprint", "Search"),
    "ismcts": ("airparade.search.ismcts", "Ismcts"),
    "iggi": ("airparade.bots.partners._partners", "Iggi"),
    "piers": ("airparade.bots.partners._partners", "Piers"),
    "outer": ("airparade.bots.partners._partners", "Outer"),
    "van-den-bergh": ("airparade.bots.partners._partners", "VanDenBergh"),
    "flawed": ("airparade.bots.partners._partners", "Flawed"),
}
BOTS = tuple(_CLASSES)


def _make(module: str, class_name: str, /, **options: Any) -> Any:
    return getattr(importlib.import_module(module), class_name)(**options)


for _name, _home in _CLASSES.items():
    register(_name, functools.partial(_make, *_home))
