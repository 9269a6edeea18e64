"""Builds the compiled modules; everything else about the package is in pyproject.toml."""

import copy
import gc
import hashlib
import importlib.util
import multiprocessing
import os
import runpy
import sys
from pathlib import Path

import Cython
import numpy
from Cython.Build import cythonize
from Cython.Build.Dependencies import create_dependency_tree
from Cython.Compiler.Main import CompilationOptions, Context
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# AIRPARADE_SANITIZE=1 adds AddressSanitizer, UBSan and a check of every position after a move.
SANITIZE = os.environ.get("AIRPARADE_SANITIZE") == "1"
# AIRPARADE_QUICK_BUILD=1 does not optimise, for checks of the packaging.
QUICK = os.environ.get("AIRPARADE_QUICK_BUILD") == "1"
# AIRPARADE_ALL_BUILDS=1 optimises for every processor, for a package that others will run.
ALL_BUILDS = os.environ.get("AIRPARADE_ALL_BUILDS") == "1"

PACKAGE = Path("src/airparade")
KERNELS = PACKAGE / "engine/kernels"
VECTORS = KERNELS / "_vectors.pyx"
CONVENTIONS = PACKAGE / "bots/_conventions.pyx"
BUILDING = runpy.run_path(str(KERNELS / "building.py"))
SHARED = "airparade._cython"  # Cython's own code for memoryviews, which the modules share
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if SANITIZE else []
HOT = {"_tips", "_hat", "_trader", "_partners", "_brain", "_self_play", "_dense", "_floats"}
# Unrolled whole, the observation of a usual game has only constant shifts.
UNROLLED = ["--param=max-completely-peeled-insns=4000", "--param=max-peel-branches=400"]
# They let loops with a square root or a comparison run in vectors, and change no result.
VECTORISED = ["-fno-math-errno", "-fno-trapping-math", "-ftree-slp-vectorize"]
# A block's sums count as stack until it is inlined, and only then stay in registers.
VECTORISED += ["--param=large-stack-frame=100000", "--param=large-function-insns=100000"]
# The modules for each instruction set, and their sources and further flags.
BUILDS = {
    "_rules_baseline": (KERNELS / "_rules.pyx", UNROLLED),
    "_rules_v3": (KERNELS / "_rules.pyx", UNROLLED),
    "_rules_v4": (KERNELS / "_lanes.pyx", []),
    "_vectors_baseline": (VECTORS, VECTORISED + UNROLLED),
    "_vectors_v3": (VECTORS, VECTORISED + UNROLLED),
    "_vectors_v4": (VECTORS, [*VECTORISED, *UNROLLED, "-mprefer-vector-width=512"]),
    "_conventions_baseline": (CONVENTIONS, []),
    "_conventions_v3": (CONVENTIONS, []),
}
DIRECTIVES = {
    "language_level": 3,
    "binding": False,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "autotestdict": False,
    "emit_code_comments": False,
    "cdivision": True,
    "show_performance_hints": False,
}
# Cython's trees live long, and looking for garbage among them takes a third of its time.
gc.set_threshold(1_000_000)


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        name,
        [source.as_posix()],
        include_dirs=[str(PACKAGE / "include"), numpy.get_include()],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
        extra_compile_args=flags,
    )


def module_name(source: Path) -> str:
    return ".".join(source.relative_to("src").with_suffix("").parts)


def extensions() -> list[Extension]:
    modules = [extension(SHARED, Path("build/cython/_cython.c"), BUILDING["flags"]("baseline"))]
    for name, (source, more_flags) in BUILDS.items():
        if name.rpartition("_")[2] in BUILDING["kernels_built"]():
            flags = BUILDING["flags"](name.rpartition("_")[2], hot=not SANITIZE)
            flags += [*more_flags, f"-DPyInit_{source.stem}=PyInit_{name}"]
            modules.append(extension(module_name(source.parent / name), source, flags))
    for source in sorted(PACKAGE.rglob("*.pyx")):
        if source.stem == "_probe":
            modules.append(extension(module_name(source), source, BUILDING["flags"](None)))
        elif source.parent != KERNELS and source != CONVENTIONS:
            flags = BUILDING["flags"]("baseline", hot=source.stem in HOT and not SANITIZE)
            modules.append(extension(module_name(source), source, flags))
    return modules


class Build(build_ext):
    """Runs Cython and the C compiler in forked workers, and skips what has not changed."""

    def build_extensions(self) -> None:
        self.force = True
        options = CompilationOptions(include_path=["src"])
        self.tree = create_dependency_tree(Context.from_options(options), quiet=True)
        for module in self.extensions:
            module.extra_compile_args += ["-g0"]
            if SANITIZE and not module.name.endswith("._probe"):  # the build itself imports that
                module.extra_compile_args += [*SANITIZERS, "-O1", "-g1", "-DAP_CHECK_POSITIONS=1"]
                module.extra_link_args = SANITIZERS
            if QUICK:
                module.extra_compile_args += ["-O0"]
        if not (ALL_BUILDS or QUICK) and BUILDING["architectures"]() == ["x86_64"]:
            self.spare_other_processors()
        self.remove_stale_modules()
        by_source: dict[str, list[Extension]] = {}
        for module in self.extensions:
            by_source.setdefault(module.sources[0], []).append(module)
        # The slowest first, so that no core idles at the end.
        jobs = sorted(by_source.values(), key=lambda job: ("_core" not in job[0].name, -len(job)))
        self.run_jobs(jobs)

    def spare_other_processors(self) -> None:
        """Leave out the builds for newer processors, and optimise those for older ones less."""
        (probe,) = [module for module in self.extensions if module.name.endswith("._probe")]
        self.make([probe])
        spec = importlib.util.spec_from_file_location(probe.name, self.get_ext_fullpath(probe.name))
        loaded = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(loaded)
        suited = ["baseline", *(name for name in ("v3", "v4") if loaded.suited[name])]
        used = {f"_rules_{suited[-1]}", f"_vectors_{suited[-1]}", "_rules_v3"}
        if loaded.has_slow_pdep:
            used = {"_rules_baseline", "_vectors_baseline", f"_vectors_{suited[-1]}"}
        used.add(f"_conventions_{min(suited[-1], 'v3')}")
        for module in self.extensions[:]:
            name = module.name.rpartition(".")[2]
            if name in BUILDS and name.rpartition("_")[2] not in suited:
                self.extensions.remove(module)
            elif name in BUILDS and name not in used:
                module.extra_compile_args += BUILDING["SPARE"]

    def remove_stale_modules(self) -> None:
        """A wheel takes all that lies in the build folder."""
        wanted = {Path(self.get_ext_fullpath(module.name)) for module in self.extensions}
        for stale in set(Path(self.build_lib).rglob("*.so")) - wanted:
            stale.unlink()

    def run_jobs(self, jobs: list[list[Extension]]) -> None:
        # A Pool would have to pickle functions of this file, which it cannot under pip.
        fork = multiprocessing.get_context("fork")
        waiting = fork.SimpleQueue()

        def work() -> None:
            for index in iter(waiting.get, None):
                self.make(jobs[index])

        workers = [fork.Process(target=work) for _ in range(min(os.cpu_count() or 1, len(jobs)))]
        for index in [*range(len(jobs)), *[None] * len(workers)]:
            waiting.put(index)
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        if any(worker.exitcode for worker in workers):
            raise SystemExit("a module did not compile")

    def make(self, modules: list[Extension]) -> None:
        """Modules that have one source."""
        translated = None
        for module in modules:
            stamp = Path(self.build_temp, f"{module.name}.inputs")
            inputs = self.hash_of_inputs(module)
            is_built = os.path.exists(self.get_ext_fullpath(module.name)) and stamp.exists()
            if is_built and stamp.read_text() == inputs:
                continue
            stamp.unlink(missing_ok=True)
            translated = translated or self.translate(module)
            in_c = copy.copy(module)
            in_c.sources = translated
            self.build_extension(in_c)
            stamp.write_text(inputs)

    def hash_of_inputs(self, module: Extension) -> str:
        """By content, since each isolated build has a new Cython in a new folder."""
        files = list((PACKAGE / "include").iterdir())
        if module.name != SHARED:
            files += map(Path, self.tree.all_dependencies(module.sources[0]))
        hashes = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
        tools = self.compiler.compiler_so, sys.version, Cython.__version__, numpy.__version__
        return repr([hashes, module.extra_compile_args, DIRECTIVES, tools])

    def translate(self, module: Extension) -> list[str]:
        name = module.name if module.name == SHARED else module_name(Path(module.sources[0]))
        os.makedirs("build/cython", exist_ok=True)
        (translated,) = cythonize(
            Extension(name, module.sources),
            force=True,
            quiet=True,
            include_path=["src"],
            build_dir=None if module.name == SHARED else "build/cython",
            compiler_directives=DIRECTIVES,
            shared_utility_qualified_name=SHARED,
        )
        return translated.sources


FACTS = runpy.run_path(str(PACKAGE / "engine/fact_table.py"))["FACTS"]
runpy.run_path(str(PACKAGE / "engine/fact_sources.py"))["write_sources"](FACTS, PACKAGE)
setup(ext_modules=extensions(), cmdclass={"build_ext": Build})
