"""`tips`, copied out of the package and built against its public interface alone."""

import importlib
import re
import sys
from pathlib import Path

import airparade as ap
from support import BUILD_ENV, python

SETUP = """
import airparade as ap
from Cython.Build import cythonize
from setuptools import Extension, setup
flags = {"include_dirs": [ap.get_include()], "extra_compile_args": ap.get_compile_args()}
module = Extension("outside_tips", ["outside_tips.pyx"], **flags)
setup(ext_modules=cythonize([module]), py_modules=[], script_args=["-q", "build_ext", "-i"])
"""
MODULE = """# cython: language_level=3, cdivision=True
from airparade.native cimport Move, Parade, Random, Team, bot_capsule, load_history, load_state
from airparade.native cimport play_out, recall, rng_new, score, team_of
from strategy cimport tips
from weights cimport Weights
import airparade as ap

cdef Weights weights = ap.bot("tips").parameters
policy = bot_capsule(tips(&weights))

def roll_out(state, lineup):
    cdef const Team* team = team_of(lineup)
    cdef bytearray memory = bytearray(team.memory_size)
    cdef Move history[200]
    cdef Parade pos
    cdef Random rng = rng_new(0)
    load_state(state, &pos)
    recall(team, <char*>memory, &pos, history, load_history(state, history, 200))
    play_out(team, <char*>memory, &pos, &rng)
    return score(team.rules, &pos)
"""


def outside_tips(folder):
    bots = Path(ap.__file__).parent / "bots"
    for source in bots / "common.pxd", *(bots / "tips").glob("[a-z]*.pxd"):
        text = re.sub(r"airparade\.bots\.(tips\.)?", "", source.read_text())
        assert set(re.findall(r"from (airparade\S*)", text)) <= {"airparade.native"}
        (folder / source.name).write_text(text)
    (folder / "outside_tips.pyx").write_text(MODULE)
    python("-c", SETUP, cwd=folder, env=BUILD_ENV)
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module("outside_tips")
    finally:
        sys.path.remove(str(folder))
