"""Builds the compiled modules; everything else about the package is in pyproject.toml."""

import gc
import os
import runpy
import sys
from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

# AIRPARADE_SANITIZE=1 adds AddressSanitizer, UBSan and a check of every position after a move.
SANITIZE = os.environ.get("AIRPARADE_SANITIZE") == "1"
# AIRPARADE_QUICK_BUILD=1 does not optimise, for checks of the packaging.
QUICK = os.environ.get("AIRPARADE_QUICK_BUILD") == "1"
BUILDING = runpy.run_path("src/airparade/engine/kernels/building.py")
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
HOT = {
    "_baseline",
    "_v3",
    "_v4",
    "_tips",
    "_hat",
    "_expert",
    "_partners",
    "_learned",
    "_trainer",
    "_network",
    "_floats",
}
# Unrolled whole, the observation of a usual game has only constant shifts.
UNROLLED = ["--param=max-completely-peeled-insns=4000", "--param=max-peel-branches=400"]
# They let loops with a square root or a comparison run in vectors, and change no result.
VECTORISED = ["-fno-math-errno", "-fno-trapping-math", "-ftree-slp-vectorize"]
# A block's sums count as stack until it is inlined, and only then stay in registers.
VECTORISED += ["--param=large-stack-frame=100000", "--param=large-function-insns=100000"]
JOBS = os.cpu_count() or 1
# Cython's trees live long, and looking for garbage among them takes a third of its time.
gc.set_threshold(1_000_000)


def build_of(source: Path) -> str:
    """The instruction set that a module's name ends in."""
    ending = source.stem.rpartition("_")[2]
    return ending if ending in ("v3", "v4") else "baseline"


def extension(source: Path) -> Extension:
    name = ".".join(source.relative_to("src").with_suffix("").parts)
    is_vectors = source.stem.startswith(("_layers_", "_batch_"))
    hot = (source.stem in HOT or is_vectors) and not SANITIZE
    flags = BUILDING["flags"](None if source.stem == "_probe" else build_of(source), hot)
    if is_vectors:
        flags += VECTORISED + (["-mprefer-vector-width=512"] if build_of(source) == "v4" else [])
    if source.stem.startswith(("_baseline", "_v3", "_batch_")) and not SANITIZE:
        flags += UNROLLED
    flags += [*SANITIZERS, "-O1", "-g1", "-DAP_CHECK_POSITIONS=1"] if SANITIZE else ["-g0"]
    if QUICK:
        flags.append("-O0")
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=["src/airparade/include", numpy.get_include()],
        depends=[path.as_posix() for path in Path("src/airparade/include").iterdir()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=flags,
        extra_link_args=SANITIZERS,
    )


FACTS = runpy.run_path("src/airparade/engine/fact_table.py")["FACTS"]
runpy.run_path("src/airparade/engine/fact_sources.py")["write_sources"](
    FACTS, Path("src/airparade")
)
sources = sorted(Path("src").rglob("*.pyx"))
sources = [source for source in sources if build_of(source) in BUILDING["kernels_built"]()]
sources.sort(key=lambda source: source.stem not in HOT)  # the slowest first, so no core idles
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        include_path=["src"],
        build_dir="build/sanitized" if SANITIZE else "build/cython",
        # Workers that are spawned rather than forked would run this file again.
        nthreads=JOBS if sys.platform == "linux" and sys.version_info < (3, 14) else 0,
        compiler_directives={
            "language_level": 3,
            "binding": False,
            "embedsignature": True,
            "embedsignature.format": "clinic",
            "auto_pickle": False,
            "autotestdict": False,
            "emit_code_comments": False,
            "cdivision": True,
            "show_performance_hints": False,
        },
    ),
    options={"build_ext": {"parallel": JOBS}},
)
