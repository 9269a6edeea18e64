"""Timing two pieces of work in turns, so that both meet the same machine."""

from __future__ import annotations

import contextlib
import importlib.metadata
import platform
import re
import statistics
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from airparade import __version__
from airparade.engine.kernels.cpu import INSTRUCTIONS, KERNELS, LANES

ROUNDS = 9
HEADING = f"{'':44}{'a second':>10} {'':6} {'against':32}{'ratio':>7}"
Step = Callable[[], int]  # does a few milliseconds of work, and returns how many units that was
Work = Callable[[], Step]  # sets a Step up, or raises ImportError
_PEERS = ("open_spiel", "hanabi-learning-environment", "pettingzoo", "jaxmarl", "numba")


class Row(NamedTuple):
    name: str
    unit: str
    work: Work
    against: str | None = None
    against_work: Work | None = None
    native_against_python: bool = False


def _rate(step: Step, seconds: float) -> float:
    started = perf_counter()
    units = step()
    while (elapsed := perf_counter() - started) < seconds:
        units += step()
    return units / elapsed


def measure(row: Row, seconds: float) -> dict[str, Any]:
    """The median rate of each side, and the median of their ratios, round by round."""
    steps = {}
    with contextlib.suppress(ImportError):
        for side, work in enumerate(filter(None, (row.work, row.against_work))):
            steps[side] = work()
            steps[side]()  # warms caches, and compiles what Numba or JAX must
    rates = [[_rate(step, seconds / ROUNDS) for step in steps.values()] for _ in range(ROUNDS)]
    ours, theirs, *_ = [*map(statistics.median, zip(*rates, strict=True)), None, None]
    return {
        "name": row.name,
        "unit": row.unit,
        "rate": ours,
        "against": row.against,
        "against_rate": theirs,
        "ratio": statistics.median(one / other for one, other in rates) if theirs else None,
        "target": None,  # programs that read release 1's --json look for it
        "native_against_python": row.native_against_python,
    }


def describe_machine() -> dict[str, str]:
    machine = {"processor": platform.processor() or platform.machine()}
    with contextlib.suppress(OSError):
        if model := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            machine["processor"] = model[1]
    machine |= {"kernels": KERNELS, "instructions": INSTRUCTIONS[KERNELS], "lanes": str(LANES)}
    machine |= {"Python": platform.python_version(), "airparade": __version__}
    for peer in _PEERS:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            machine[peer] = importlib.metadata.version(peer)
    return machine


def _short(rate: float | None) -> str:
    if rate is None:
        return "-"
    return f"{rate / 1e6:,.1f} M" if rate >= 1e6 else f"{rate:,.0f}"


def format_row(row: dict[str, Any]) -> str:
    """What `measure` found, as a line under HEADING."""
    name = row["name"] + (" *" if row["native_against_python"] else "")
    line = f"{name:44}{_short(row['rate']):>10} {row['unit']}"
    if row["against"] is None:
        return line
    ratio = "-"
    if row["ratio"] is not None:
        decimals = 2 if row["ratio"] < 10 else 0
        ratio = f"{row['ratio']:,.{decimals}f}"
    against = f"{row['against']:22}{_short(row['against_rate']):>10}"
    return f"{line:61} {against}{ratio:>7}".rstrip()
