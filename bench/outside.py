"""The examples and `tips`, built outside the package, beside the core."""

import importlib
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import airparade as ap
from airparade.bench.builds import games_on
from airparade.bench.timing import HEADING, Row, Step, format_row, measure
from airparade.bench.work import core_games
from airparade.engine.kernels.cpu import KERNELS

ROOT = Path(__file__).resolve().parents[1]


def random_games(language: str, folder: Path) -> Step:
    if language == "numba":
        shutil.copy(ROOT / "examples" / "flat_numba.py", folder)
    else:
        shutil.copytree(ROOT / "examples" / language, folder, dirs_exist_ok=True)
        build = [sys.executable, "setup.py", "-q", "build_ext", "--inplace"]
        subprocess.run(build, cwd=folder, check=True, capture_output=True)
    importlib.invalidate_caches()
    play = importlib.import_module(f"flat_{language}").random_games
    return partial(play, ap.load("hanabi"), 200_000, 0)


def outside_tips(folder: Path) -> Step:
    policy = importlib.import_module("support.outside").outside_tips(folder).policy
    return core_games("hanabi", 2, 1, policy, 2000)


with tempfile.TemporaryDirectory() as scratch:
    sys.path += [scratch, str(ROOT / "tests")]
    core = "simulate, no lanes", partial(games_on, KERNELS, False)
    rows = [
        Row(f"random games from {it}", "moves", partial(random_games, it, Path(scratch)), *core)
        for it in ("cython", "cpp", "numba")
    ]
    built_in = "the built-in", partial(core_games, "hanabi", 2, 1, "tips", 2000)
    rows.append(
        Row("tips, built outside", "moves", partial(outside_tips, Path(scratch)), *built_in)
    )
    print(HEADING, *map(format_row, measure(rows, seconds=1)), sep="\n")
