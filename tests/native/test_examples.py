"""Each example is copied out of the checkout, and built there against the installed package."""

import importlib
import shutil
import sys

import pytest

import airparade as ap
from support import BUILD_ENV, ROOT, every_game, halfway, python

pytestmark = pytest.mark.slow


def built(folder, language):
    shutil.copytree(ROOT / "examples" / language, folder, dirs_exist_ok=True)
    python("setup.py", "build_ext", "--inplace", cwd=folder, env=BUILD_ENV)


@pytest.fixture(scope="module", params=["cython", "cpp", "numba"])
def example(request, tmp_path_factory):
    pytest.importorskip({"cython": "Cython", "cpp": "pybind11", "numba": "numba"}[request.param])
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "numba":
        shutil.copy(ROOT / "examples" / "flat_numba.py", folder)
    else:
        built(folder, request.param)
    sys.path.insert(0, str(folder))
    yield importlib.import_module(f"flat_{request.param}")
    sys.path.remove(str(folder))


def totals_in_python(view, samples, seed):
    rng, totals = ap.Rng(seed), [0] * view.game.num_actions
    for _ in range(samples):
        world = view.sample(rng)
        for action in view.legal_actions():
            after = world.clone()
            after.apply(action)
            totals[action] += after.rollout("random", rng)
    return totals


@every_game
def test_every_language_agrees_with_python(example, game):
    view = halfway(game).view()
    assert example.action_totals(view, 40, 7) == totals_in_python(view, 40, 7)
    rng = ap.Rng(3)
    moves = sum(game.new(3 + index).play_out("random", rng).turn for index in range(20))
    assert example.random_games(game, 20, 3) == moves


@every_game
def test_an_outside_policy_plays_inside_the_core(example, game):
    assert ap.Lineup(game, example.policy).compiled
    outside = ap.simulate(game, example.policy, 300, threads=2)
    assert (outside.turns == ap.simulate(game, "random", 300).turns).all()
    assert game.new(1).rollout(example.policy, ap.Rng(2)) == game.new(1).rollout(
        "random", ap.Rng(2)
    )


def test_wrong_objects_are_refused(example):
    with pytest.raises(TypeError, match="View"):
        example.action_totals(ap.load().new(0), 1, 1)
    with pytest.raises(TypeError, match="Game"):
        example.random_games("hanabi", 1, 1)


def test_a_module_built_for_another_version_fails_clearly(tmp_path):
    pytest.importorskip("setuptools")
    (tmp_path / "old.c").write_text("""
#define AP_ABI_VERSION 0
#include "airparade.h"
static PyObject *use(PyObject *self, PyObject *game) {
    return ap_rules_of(game) ? Py_NewRef(game) : NULL;
}
static PyMethodDef methods[] = {{"use", use, METH_O, NULL}, {NULL}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "old", NULL, -1, methods};
PyMODINIT_FUNC PyInit_old(void) { return PyModule_Create(&module); }
""")
    script = """
import airparade as ap, setuptools
module = setuptools.Extension("old", ["old.c"], include_dirs=[ap.get_include()])
setuptools.setup(ext_modules=[module], script_args=["-q", "build_ext", "-i"])
import importlib
importlib.invalidate_caches()
try:
    importlib.import_module("old").use(ap.load())
except ImportError as error:
    print(error)
"""
    assert "ABI version 0, and the installed airparade has version 4" in python(
        "-c", script, cwd=tmp_path
    )
