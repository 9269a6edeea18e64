"""Every row of `airparade bench`, and the outside solvers, under pytest-benchmark.

Run `python -m pytest bench`. The two sides do different amounts of work in a call, so compare the
rates and ratios in the last table, not the times in the one before it.
"""

import importlib
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import airparade as ap
from airparade.bench.builds import games_on
from airparade.bench.rows import ROWS
from airparade.bench.timing import Row, measure
from airparade.bench.work import core_games
from airparade.engine.kernels.cpu import KERNELS

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def run(row, benchmark, ratios):
    try:
        step = row.work()
    except ImportError as error:
        pytest.skip(str(error))
    assert benchmark(step) > 0
    if not benchmark.disabled:
        [found] = measure([row], seconds=1)
        benchmark.extra_info.update(found)
        ratios.append(found)


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_row(row, benchmark, ratios):
    run(row, benchmark, ratios)


@pytest.mark.parametrize("language", ["cython", "cpp", "numba"])
def test_outside_solver(language, benchmark, ratios, tmp_path, monkeypatch):
    if language == "numba":
        shutil.copy(EXAMPLES / "flat_numba.py", tmp_path)
    else:
        shutil.copytree(EXAMPLES / language, tmp_path, dirs_exist_ok=True)
        build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
        subprocess.run(build, cwd=tmp_path, check=True)
    monkeypatch.syspath_prepend(tmp_path)

    def work():
        play = importlib.import_module(f"flat_{language}").random_games
        return partial(play, ap.load("hanabi"), 200_000, 0)

    core = partial(games_on, KERNELS, False)
    run(
        Row(f"random games from {language}", "moves", work, "simulate, no lanes", core),
        benchmark,
        ratios,
    )


def test_outside_tips(benchmark, ratios, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES.parent / "tests")
    policy = importlib.import_module("support.outside").outside_tips(tmp_path).policy
    outside, own = (partial(core_games, "hanabi", 2, 1, bot, 2000) for bot in (policy, "tips"))
    run(Row("tips, built outside", "moves", outside, "the built-in", own), benchmark, ratios)
