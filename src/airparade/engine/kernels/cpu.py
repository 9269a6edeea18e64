"""Picks the build of the engine that suits this processor. All builds play the same games."""

import importlib
import importlib.util
import os
import platform
from types import ModuleType

from airparade.engine.kernels._probe import has_slow_pdep, suited

if not suited["baseline"]:
    raise ImportError(
        "airparade needs an x86-64-v2 processor, with SSE4.2 and POPCNT, and this one is older; "
        "in a virtual machine, pass the host's processor type through"
    )
_OLDEST = {"x86_64": "SSE4.2", "aarch64": "NEON", "arm64": "NEON"}.get(
    platform.machine(), "plain C"
)
INSTRUCTIONS = {"baseline": _OLDEST, "v3": "AVX2", "v4": "AVX-512"}
AVAILABLE = tuple(
    name
    for name in suited
    if suited[name] and importlib.util.find_spec(f"{__package__}._rules_{name}")
)
_FORCED = os.environ.get("AIRPARADE_KERNELS")
KERNELS = _FORCED or ("baseline" if has_slow_pdep else AVAILABLE[-1])
LAYERS = _FORCED or AVAILABLE[-1]  # those of networks, which need no pdep
if KERNELS not in AVAILABLE:
    from airparade.errors import InvalidOption, unknown  # it needs NumPy, and so the check above

    raise InvalidOption(unknown("AIRPARADE_KERNELS for this processor", KERNELS, AVAILABLE))
_build = importlib.import_module(f"{__package__}._rules_{KERNELS}")
LANES = 0 if os.environ.get("AIRPARADE_LANES") == "0" else _build.lanes
tables = _build.tables if LANES else _build.scalar_tables
batch_table = importlib.import_module(f"{__package__}._vectors_{KERNELS}").batch_table
layer_table = importlib.import_module(f"{__package__}._vectors_{LAYERS}").layer_table


def built_for_slots(module: str) -> ModuleType:
    """The best build of a module whose eight lanes AVX-512 would not help."""
    return importlib.import_module(f"{module}_{min(LAYERS, 'v3')}")
