"""The compiled interface, from C and from Cython."""

import importlib
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import airparade as ap
from support import BUILD_ENV, every_game, halfway, partner, python
from support.outside import outside_tips

pytestmark = pytest.mark.slow

BUILD = """
import airparade as ap, setuptools
module = setuptools.Extension("echo", ["echo.c"], include_dirs=[ap.get_include()])
setuptools.setup(ext_modules=[module], script_args=["-q", "build_ext", "-i"])
"""


@pytest.fixture(scope="module")
def echo(tmp_path_factory):
    pytest.importorskip("setuptools")
    folder = tmp_path_factory.mktemp("echo")
    shutil.copy(Path(__file__).with_name("echo.c"), folder)
    python("-c", BUILD, cwd=folder, env=BUILD_ENV)
    sys.path.insert(0, str(folder))
    yield importlib.import_module("echo")
    sys.path.remove(str(folder))


def in_python(view, rng):
    count = view.game.num_actions
    return min(view.legal_actions(), key=lambda action: (action - view.turn) % count)


@every_game
def test_a_c_policy_with_memory(echo, game):
    end = game.new(1).play_out(echo.policy, ap.Rng(0))
    assert end == game.new(1).play_out(in_python, ap.Rng(0))
    bot, view = pickle.loads(pickle.dumps(ap.NativePolicy(echo.policy))), halfway(game).view()
    assert bot(view, ap.Rng(0)) == in_python(view, None)
    assert (
        ap.simulate(game, bot, 30, threads=2).turns == ap.simulate(game, in_python, 30).turns
    ).all()
    assert (
        ap.bot("search", blueprint=bot, rollouts=50, hands=20)(view, ap.Rng(0))
        in view.legal_actions()
    )


@every_game
def test_c_rolls_out_with_any_compiled_policy(echo, game):
    state = halfway(game)
    for policy in echo.policy, partner(game):
        end = state.play_out(policy, ap.Rng(0))
        expected = 0, end.score, getattr(end, "deck_size", -1)
        assert echo.roll_out(state, ap.Lineup(game, policy)) == expected
    with pytest.raises(ap.InvalidOption, match="needs a compiled policy"):
        echo.roll_out(state, ap.Lineup(game, in_python))


def test_tips_needs_no_private_door(tmp_path):
    pytest.importorskip("Cython")
    outside, game = outside_tips(tmp_path), ap.load()
    assert (
        ap.simulate(game, outside.policy, 200).turns == ap.simulate(game, "tips", 200).turns
    ).all()
    state = halfway(game, 0, "hat")
    assert outside.roll_out(state, ap.Lineup(game, "hat")) == state.rollout("hat", ap.Rng(0))


@every_game
def test_a_c_policy_that_only_weighs(echo, game):
    def twin(views, mask):
        return np.array([1.0 + np.arange(game.num_actions) + view.turn for view in views])

    in_python, view = ap.ArrayPolicy(twin, views=True), halfway(game).view()
    assert view.probabilities(echo.weighing) == pytest.approx(view.probabilities(in_python))
    comparison = ap.compare(game, echo.weighing, in_python, 150)
    assert (comparison.policy.turns == comparison.baseline.turns).all()
    assert game.new(1).play_out(echo.weighing, ap.Rng(0)) == game.new(1).play_out(
        in_python, ap.Rng(0)
    )
