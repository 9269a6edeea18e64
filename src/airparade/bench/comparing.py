"""A run of the benchmark against a saved one."""

from __future__ import annotations

import json
import math
import statistics
from pathlib import Path
from typing import Any

from airparade.errors import DamagedData

VERSION = 1
MAX_BYTES = 1_000_000
# Rounds of one run agree better than runs do, so a small change is never taken for real.
LEAST_CHANGE = 0.1
HEADING = f"{'Against the saved run':44}{'change':>10}"
Rounds = dict[str, list[float]]  # by row


def read_run(path: str) -> tuple[Any, Rounds]:
    """The machine and the rounds, from what `bench --json` or `--save` wrote."""
    with Path(path).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise DamagedData(f"a saved run may have {MAX_BYTES:,} bytes at most")
    try:
        run = json.loads(data)
        rounds = {row["name"]: [*map(float, row["rounds"])] for row in run["rows"]}
        machine = run["machine"]
        version = run["version"]
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise DamagedData(f"{path} is not a run that `airparade bench --save` wrote") from None
    if version != VERSION:
        raise DamagedData(f"{path} is not in version {VERSION}, which this release reads")
    if not all(0 < rate < math.inf for rates in rounds.values() for rate in rates):
        raise DamagedData(f"{path} has a rate that is not a positive number")
    return machine, rounds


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
