"""What a build of outside code needs. setup.py reads its flags here too."""

import os
import re
import sysconfig
from pathlib import Path

# Without contraction, floating point gives the same samples and bot moves on every machine.
_EXACT = ["-ffp-contract=off", "-fno-strict-aliasing"]
# GCC's usual limits leave `apply` out of line, which costs random games a quarter of their speed.
# Only what is declared inline gets the higher limit; Cython's own helpers would double the build.
_FAST = ["-O3", "-fno-wrapv", "-fno-tree-slp-vectorize", "--param=max-inline-insns-single=10000"]
_FAST += ["--param=inline-unit-growth=500", "--param=large-function-growth=1000"]
# Generic tuning clears small structs with `rep stos`, which is a quarter of a clone's cost.
_V2 = ["-msse4.2", "-mpopcnt", "-mtune=znver2"]
_V3 = [*_V2, "-mavx2", "-mbmi", "-mbmi2", "-mfma"]
# For a build that this machine will not choose. It compiles in an eighth of the time.
SPARE = ["-O1", "--param=max-inline-insns-single=70", "--param=max-completely-peeled-insns=200"]
_INSTRUCTIONS = {"baseline": _V2, "v3": _V3, "v4": [*_V3, "-mavx512f", "-mavx512bw"]}


def architectures() -> list[str]:
    """What the compiler builds for. A universal2 Python on a Mac builds for two at once."""
    flags = os.environ.get("ARCHFLAGS") or sysconfig.get_config_var("CFLAGS") or ""
    return re.findall(r"-arch\s+(\S+)", flags) or [sysconfig.get_platform().rpartition("-")[2]]


def kernels_built() -> list[str]:
    return list(_INSTRUCTIONS) if "x86_64" in architectures() else ["baseline"]


def flags(kernels: str | None, hot: bool = False) -> list[str]:
    """For one build of the kernels; without one, for any processor at all."""
    targets = set(architectures())
    instructions = []
    if kernels and "x86_64" in targets:
        instructions = _INSTRUCTIONS[kernels]
    if len(targets) > 1:
        instructions = [part for flag in instructions for part in ("-Xarch_x86_64", flag)]
    return [*_EXACT, *instructions, *(_FAST if hot else ["-O2", "-fno-plt"])]


def get_include() -> str:
    """The folder with airparade.h. Cython finds the .pxd files through `sys.path`."""
    return str(Path(__file__).resolve().parents[2] / "include")


def get_compile_args() -> list[str]:
    """GCC or Clang flags that make outside Cython code as fast as the core, on this machine."""
    from airparade.engine.kernels.cpu import KERNELS

    return flags(min(KERNELS, "v3"), hot=True)  # only the lanes use AVX-512
