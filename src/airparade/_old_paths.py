"""The modules that stored pickles name, and that no longer have what they ask for."""

import functools
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from airparade.storage.pickles import class_of, restore

# By module: the classes, which are kinds of storage/pickles.py.
_CLASSES = {
    "_objects.rng": ["Rng"],
    "_rng": ["Rng"],
    "bots._ismcts": ["Ismcts"],
    "bots.search": ["Estimate", "Search"],
    "cards": ["Card"],
    "deduction.belief": ["Belief"],
    "deduction.hands": ["Hands"],
    "history": ["History", "Move"],
    "policy._lineup": ["Lineup"],
    "policy.network": ["ArrayPolicy"],
    "policy.seats": ["Seat"],
    "records.judging": ["MoveReview", "PlayerReview", "Review"],
    "search.race": ["Estimate"],
}
# By module: the functions, and the kind that each restores.
_FUNCTIONS = {
    "_core": {"_unpickle_game": "Game"},
    "_objects.batch": {"_unpickle_batch": "Batch"},
    "_objects.states": {"_unpickle_states": "States"},
    "bots": {"bot": "Bot"},
    "bots.learned._learned": {"_unpickle": "Learned"},
    "bots.tunable": {"_unpickle": "Bot"},
    "networks._network": {"_unpickle": "Network"},
    "policy._bot": {"_exported": "NativePolicy"},
    "policy.names": {"bot": "Bot"},
    "storage": {"from_bytes": "PositionBase"},
}
_STILL_THERE = ("_core", "bots", "storage")
_PACKAGES = ("_objects", "deduction", "policy")


class _OldPaths:
    def find_spec(self, name: str, _path: Any = None, _target: Any = None) -> ModuleSpec | None:
        package, _, path = name.partition(".")
        if package != "airparade" or path not in (*_CLASSES, *_FUNCTIONS, *_PACKAGES):
            return None
        loader: Any = self
        return ModuleSpec(name, loader, is_package=path in _PACKAGES)

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = module.__name__.partition(".")[2]
        for kind in _CLASSES.get(path, ()):
            setattr(module, kind, class_of(kind))
        for name, kind in _FUNCTIONS.get(path, {}).items():
            setattr(module, name, functools.partial(restore, kind))


def keep_pickles_opening() -> None:
    """Call it once the modules that are still there have been imported."""
    for path in _STILL_THERE:
        _OldPaths().exec_module(sys.modules[f"airparade.{path}"])
    # First, since a file left behind by an upgrade could pass for one of the modules.
    sys.meta_path.insert(0, _OldPaths())
