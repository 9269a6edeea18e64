"""Timing two pieces of work in turns, so that both meet the same machine."""

from __future__ import annotations

import contextlib
import importlib.metadata
import platform
import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from airparade import __version__
from airparade.engine.kernels.cpu import INSTRUCTIONS, KERNELS, LANES

ROUNDS = 9
ROWS_AT_ONCE = 7
HEADING = f"{'':44}{'a second':>10} {'':6} {'against':32}{'ratio':>7}"
Step = Callable[[], float]  # does a few milliseconds of work, and returns how many units that was
Work = Callable[[], Step]  # sets a Step up, or raises ImportError
_PEERS = (
    "open_spiel",
    "hanabi-learning-environment",
    "pettingzoo",
    "jaxmarl",
    "numba",
    "onnxruntime",
)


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


def _steps_of(row: Row) -> list[Step]:
    """Its two sides, as far as they are installed."""
    steps = []
    with contextlib.suppress(ImportError):
        for work in filter(None, (row.work, row.against_work)):
            step = work()
            step()  # warms caches, and compiles what Numba or JAX must
            steps.append(step)
    return steps


def measure(rows: Sequence[Row], seconds: float) -> Iterator[dict[str, Any]]:
    """Several rows take turns, so that each one's rounds meet the machine's slow spells too."""
    for first in range(0, len(rows), ROWS_AT_ONCE):
        group = rows[first : first + ROWS_AT_ONCE]
        steps = [_steps_of(row) for row in group]
        rounds = [
            [[_rate(step, seconds / ROUNDS) for step in sides] for sides in steps]
            for _ in range(ROUNDS)
        ]
        yield from map(_result, group, zip(*rounds, strict=True))


def _result(row: Row, rates: Sequence[list[float]]) -> dict[str, Any]:
    """The median rate of each side, and the median of their ratios, round by round."""
    ours, theirs, *_ = [*map(statistics.median, zip(*rates, strict=True)), None, None]
    return {
        "name": row.name,
        "unit": row.unit,
        "rate": ours,
        "against": row.against,
        "against_rate": theirs,
        "ratio": statistics.median(one / other for one, other in rates) if theirs else None,
        "rounds": [sides[0] for sides in rates if sides],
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
    name = "  " + row["name"] + (" *" if row["native_against_python"] else "")
    line = f"{name:44}{_short(row['rate']):>10} {row['unit']}"
    if row["against"] is None:
        return line
    ratio = "-"
    if row["ratio"] is not None:
        decimals = 2 if row["ratio"] < 10 else 0
        ratio = f"{row['ratio']:,.{decimals}f}"
    against = f"{row['against']:22}{_short(row['against_rate']):>10}"
    return f"{line:61} {against}{ratio:>7}".rstrip()
