import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

import airparade as ap
from airparade.engine.kernels import building
from support import python


@pytest.mark.parametrize(
    ("compiler", "language"),
    [("gcc", "c99"), ("gcc", "c17"), ("g++", "c++11"), ("clang", "c11"), ("clang++", "c++20")],
)
def test_the_header_is_clean(compiler, language):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", f"-std={language}"]
    folders = ["-I", ap.get_include(), "-isystem", sysconfig.get_path("include")]
    command = [compiler, *flags, *folders, "-x", language.rstrip("0123456789"), "-"]
    run = subprocess.run(command, input='#include "airparade.h"\n', text=True, capture_output=True)
    assert (run.returncode, run.stderr) == (0, "")


def test_each_half_of_a_universal_build_gets_its_own_flags(monkeypatch):
    monkeypatch.setenv("ARCHFLAGS", "-arch arm64 -arch x86_64")
    flags = building.flags("v3", hot=True)
    machine = [at for at, flag in enumerate(flags) if flag.startswith("-m")]
    assert machine and {flags[at - 1] for at in machine} == {"-Xarch_x86_64"}
    assert "v3" in building.kernels_built()
    monkeypatch.setenv("ARCHFLAGS", "-arch arm64")
    assert not [flag for flag in building.flags("baseline", hot=True) if flag.startswith("-m")]
    assert building.kernels_built() == ["baseline"]


def test_only_a_build_that_exists_is_chosen():
    script = """
import importlib.util
importlib.util.find_spec = lambda name: name.endswith("baseline")
import airparade
print(airparade.engine.kernels.cpu.KERNELS)
"""
    assert python("-c", script, env={"AIRPARADE_KERNELS": ""}).strip() == "baseline"


needs_qemu = pytest.mark.skipif(
    not shutil.which("qemu-x86_64") or building.architectures() != ["x86_64"],
    reason="this needs QEMU on x86-64",
)


@needs_qemu
def test_an_older_processor_plays_the_same_games():
    if os.environ.get("ASAN_OPTIONS"):
        pytest.skip("the sanitizer does not run under QEMU")
    script = """if True:
        import airparade as ap
        game = ap.load("hanabi")
        print(ap.simulate(game, "learned", 3).moves, ap.Batch(game, 16).reset()[0].sum())
    """
    for processor in "Nehalem", "Haswell":
        command = ["qemu-x86_64", "-cpu", processor, sys.executable, "-c", script]
        environment = os.environ | {"AIRPARADE_KERNELS": "", "OPENBLAS_CORETYPE": processor}
        run = subprocess.run(command, capture_output=True, text=True, env=environment)
        assert run.stdout == python("-c", script), run.stderr


@needs_qemu
def test_an_old_processor_gets_a_message():
    if os.environ.get("ASAN_OPTIONS"):
        pytest.skip("the sanitizer does not run under QEMU")
    command = ["qemu-x86_64", "-cpu", "core2duo", sys.executable, "-c", "import airparade"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1 and "airparade needs an x86-64-v2 processor" in run.stderr
