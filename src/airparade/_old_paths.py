"""The modules that have moved. Programs and pickles may name them by their old paths."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Each old path, and the modules that have its names now.
MOVED: dict[str, list[str]] = {
    "building": ["engine.kernels.building"],
    "cpu": ["engine.kernels.cpu"],
    "cards": ["games.cards"],
    "history": ["games.history"],
    "presets": ["games", "games.parade.spec", "games.parade.notation", "games.parade._rules"],
    "notation.base": ["games.notation"],
    "notation.parade_position": ["games.parade.position_text"],
    "notation.parade": ["games.parade.notation"],
    "notation.tower": ["games.tower.notation"],
    "deduction.tower": ["games.tower.deals"],
    "deduction.hands": ["games.hands"],
    "games.tower.solver": ["solver.tower"],
    "web.scene": ["games.drawing.scene"],
    "web.notebook": ["games.drawing.notebook"],
    "notation": ["games", "games.notation", "games.parade.notation", "games.tower.notation"],
    "_rng": ["_objects.rng"],
    "storage": ["_core", "_objects.storage"],
    "seating": ["web.seating"],
    "bots.search": ["search.blueprint"],
    "numba.facts": ["numba"],
    "records.atomic": ["atomic"],
    "bots._ismcts": ["search.ismcts"],
}


class _Forwarder:
    """Finds and loads an old path, as a module that looks each name up in its new home."""

    def find_spec(self, name: str, _path: Any = None, _target: Any = None) -> ModuleSpec | None:
        package, _, path = name.partition(".")
        if package != "airparade" or path not in MOVED:
            return None
        is_package = any(other.startswith(f"{path}.") for other in MOVED)
        loader: Any = self
        return ModuleSpec(name, loader, is_package=is_package)

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for path in reversed(MOVED[module.__name__.partition(".")[2]]):
            names = vars(importlib.import_module(f"airparade.{path}")).items()
            vars(module).update({name: it for name, it in names if not name.startswith("__")})


def forward_old_paths() -> None:
    # First, since a folder left behind by an upgrade would pass for an empty package.
    sys.meta_path.insert(0, _Forwarder())
