"""Random games on each build of the engine that this processor runs, a process for each."""

from __future__ import annotations

import os
import subprocess
import sys
import weakref
from functools import partial

from airparade.bench.timing import Row, Step
from airparade.engine.kernels.cpu import AVAILABLE, INSTRUCTIONS

_WORKER = """
import sys
from airparade.bench.work import core_games
players, bot, variant = sys.argv[1:]
step = core_games("hanabi", int(players), bot=bot, games=50_000, variant=variant)
for _ in sys.stdin:
    print(step(), flush=True)
"""


def games_on(
    kernels: str, lanes: bool, players: int = 2, bot: str = "random", variant: str = ""
) -> Step:
    env = os.environ | {"AIRPARADE_KERNELS": kernels, "AIRPARADE_LANES": str(int(lanes))}
    command = [sys.executable, "-c", _WORKER, str(players), bot, variant]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, text=True)

    def step() -> int:
        assert worker.stdin and worker.stdout
        print(file=worker.stdin, flush=True)
        return int(worker.stdout.readline())

    weakref.finalize(step, worker.communicate)
    step()
    return step


LANE_ROWS = [
    Row(
        f"{bot} in {INSTRUCTIONS[kernels]} lanes",
        "moves",
        partial(games_on, kernels, True, bot=bot),
        "no lanes",
        partial(games_on, kernels, False, bot=bot),
    )
    for kernels in AVAILABLE[1:] or AVAILABLE  # a spare build for older processors is slow
    for bot in ("random", "random-safe")
]
