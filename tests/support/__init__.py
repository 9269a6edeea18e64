"""What the tests share."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import airparade as ap

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
REAL_GAMES = ROOT.parent / "shared" / "games"
CASES = ROOT.parent / "shared" / "cases"
# CI's sanitizer run builds the outside modules with the sanitizers too.
_FLAGS = os.environ.get("OUTSIDE_FLAGS")
BUILD_ENV = dict.fromkeys(["CFLAGS", "CXXFLAGS", "LDFLAGS"], _FLAGS) if _FLAGS else {}

GAMES = [
    ap.load("air-parade"),
    ap.load("hanabi", players=3),
    ap.load("hanab-live"),
    ap.load("hanab-live", variant="Clue Starved & Prism (6 Suits)", players=4),
    ap.load("tower"),
    ap.load("tower", players=7, ring=True, hints=2),
]
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: f"{game.name}-{game.players}")


def partner(game):
    return "trader" if game.name == "tower" else "tips"


def finished(game, seed=0, bot=None):
    return game.new(seed).play_out(bot or partner(game), ap.Rng(seed))


def halfway(game, seed=0, bot=None):
    end = finished(game, seed, bot)
    return end.at_turn(end.turn // 2)


def python(*arguments, env=None, **options):
    """Run another interpreter, and return its output."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        timeout=300,
        **options,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
