"""A run of the benchmark against a saved one."""

from __future__ import annotations

import json
import math
import statistics
from pathlib import Path
from typing import Any, NamedTuple

from airparade.errors import DamagedData

VERSION = 2
MAX_BYTES = 1_000_000
# Rounds of one run agree better than runs do, so a small change is never taken for real.
LEAST_CHANGE = 0.1
HEADING = f"{'Against the saved run':44}{'change':>10}"
Rounds = dict[str, list[float]]  # by row


class SavedRun(NamedTuple):
    machine: Any
    rounds: Rounds
    seconds: float | None  # which version 1 does not say


def read_run(path: str) -> SavedRun:
    """From what `bench --json` or `--save` wrote."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise DamagedData(f"a saved run may have {MAX_BYTES:,} bytes at most")
    try:
        run = json.loads(data)
        rounds = {row["name"]: [*map(float, row["rounds"])] for row in run["rows"]}
        machine = run["machine"]
        version = run["version"]
        seconds = float(run["seconds"]) if "seconds" in run else None
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise DamagedData(f"{path} is not a run that `airparade bench --save` wrote") from None
    if version not in range(1, VERSION + 1):
        raise DamagedData(f"{path} is in a version that this release does not read")
    if not all(0 < rate < math.inf for rates in rounds.values() for rate in rates):
        raise DamagedData(f"{path} has a rate that is not a positive number")
    return SavedRun(machine, rounds, seconds)


def change_of(now: list[float], before: list[float]) -> dict[str, Any] | None:
    """It is beyond the noise if every round of one run beats every round of the other."""
    if not now or not before:
        return None
    change = statistics.median(now) / statistics.median(before) - 1
    are_apart = max(now) < min(before) or max(before) < min(now)
    return {"change": change, "beyond_noise": are_apart and abs(change) >= LEAST_CHANGE}


def format_change(row: dict[str, Any]) -> str:
    compared = row["compared"]
    if compared is None:
        return f"{row['name']:44}{'-':>10}  not measured in both"
    verdict = "within the noise"
    if compared["beyond_noise"]:
        verdict = "FASTER" if compared["change"] > 0 else "SLOWER"
    return f"{row['name']:44}{compared['change']:>+10.0%}  {verdict}"
