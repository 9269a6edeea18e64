"""`learned`'s lanes and integers, against the slow originals."""

import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import airparade as ap
from airparade.bots.learned._brain import Learned
from airparade.training.recipes import RECIPES
from airparade.training.trainer import Worker
from support import BUILD_ENV, python
from support.twins import parade_settings, unusual_settings

SETUP = """
import airparade as ap
from Cython.Build import cythonize
from setuptools import Extension, setup
flags = {"include_dirs": [ap.get_include()], "extra_compile_args": ["-O0", "-ffp-contract=off"]}
module = Extension("scalar_candidates", ["scalar_candidates.pyx"], **flags)
setup(ext_modules=cythonize([module]), py_modules=[], script_args=["-q", "build_ext", "-i"])
"""
LESSON = RECIPES["expert"].lesson_at(0, 0)


@pytest.fixture(scope="module")
def scalar(tmp_path_factory):
    pytest.importorskip("Cython")
    folder = tmp_path_factory.mktemp("scalar")
    shutil.copy(Path(__file__).parents[1] / "support" / "scalar_candidates.pyx", folder)
    python("-c", SETUP, cwd=folder, env=BUILD_ENV)
    sys.path.insert(0, str(folder))
    yield importlib.import_module("scalar_candidates")
    sys.path.remove(str(folder))


def shipped_for(game):
    return ap.Lineup(game, "learned").players[0]


@pytest.mark.slow
@settings(max_examples=120)
@given(table=parade_settings() | unusual_settings(), seed=st.integers(0, 10**6))
def test_the_lanes_find_the_same_candidates_and_features(scalar, table, seed):
    game = ap.load(table[0], **table[1])
    bot = shipped_for(game)
    steps = []
    Worker(game, bot.weights).learn(bot, seed, 1, LESSON, steps)
    state = game.new(seed)
    for step in steps[:200]:
        found = {
            action: (prior, sorted(row for row in rows if row >= scalar.TABLE_ROWS))
            for (action, prior, *_), rows in zip(step["choices"], step["policy"], strict=True)
        }
        assert found == scalar.candidates(state)
        state.apply(step["choices"][step["chosen"]][0])


@pytest.mark.parametrize("players", [2, 5])
def test_the_integers_give_nearly_the_logits_of_the_floats(players):
    game = ap.load("hanabi", players=players)
    bot = shipped_for(game)
    in_floats = Learned.in_training(bot.weights)
    end = game.new(0).play_out(bot, ap.Rng(0))
    views = [end.at_turn(turn).view() for turn in range(end.turn)]
    errors = np.array([bot.values(view) - in_floats.values(view) for view in views])
    errors -= np.nanmedian(errors, axis=1, keepdims=True)  # only the gaps between logits count
    assert 0 < np.nanstd(errors) < 0.2
