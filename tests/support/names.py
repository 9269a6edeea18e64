"""The public names, with their arguments. Run this file to list them."""

import importlib
import inspect
import re
from pathlib import Path

import airparade as ap
from airparade.cli import commands

ADAPTERS = ["gymnasium", "hanabi_v5", "layouts", "openspiel", "pettingzoo", "pyhanabi", "rl_env"]
MODULES = [*(f"adapters.{name}" for name in ADAPTERS), "adapters.text", "numba"]


def python_objects():
    """(name, object) for everything public in the package's top level."""
    for name in ap.__all__:
        yield name, (value := getattr(ap, name))
        for owner in inspect.getmro(value) if inspect.isclass(value) else ():
            if owner.__module__.startswith("airparade"):
                members = vars(owner).items()
                yield from ((f"{name}.{key}", it) for key, it in members if key[0] != "_")


def _with_arguments(name, value):
    yield name
    if callable(value) and not (inspect.isclass(value) and issubclass(value, Exception)):
        try:
            parameters = inspect.signature(getattr(value, "py_func", value)).parameters.values()
        except ValueError:
            return
        for place, it in enumerate(it for it in parameters if it.name not in ("self", "cls")):
            label = "" if it.kind == it.POSITIONAL_ONLY else it.name
            yield f"{name}({'' if it.kind == it.KEYWORD_ONLY else place}:{label})"


def public_names():
    from airparade.web.app import create_app

    for name, value in python_objects():
        yield from _with_arguments(name, value)
    for module in MODULES:
        for name, value in vars(importlib.import_module(f"airparade.{module}")).items():
            if name[0] != "_" and getattr(value, "__module__", "").startswith(
                f"airparade.{module}"
            ):
                yield from _with_arguments(f"{module}.{name}", value)
    for name, command in commands.commands.items():
        flags = [flag for it in command.params for flag in it.opts + it.secondary_opts]
        yield from (f"cli:{name}:{flag}" for flag in flags)
    yield from (f"route:{route.path}" for route in create_app().routes if route.path)
    headers = [Path(ap.get_include(), name) for name in ("airparade.h", "airparade_facts.h")]
    header = "".join(path.read_text() for path in headers)
    yield from (
        f"c:{name}" for name in re.findall(r"^static inline .*?(ap_(?!private)\w+)\(", header, re.M)
    )
    package = Path(ap.__file__).parent
    pxd = "".join((package / name).read_text() for name in ("native.pxd", "engine/fact_names.pxi"))
    imported = re.findall(r"^from airparade\S+ cimport (\([^)]*\)|.*)", pxd, re.M)
    names = re.findall(r"\w+", " ".join(imported)) + re.findall(
        r"^cdef inline .*?(\w+)\(", pxd, re.M
    )
    yield from (f"cython:{name}" for name in names if not name.startswith("ap_"))


if __name__ == "__main__":
    grouped = {}
    for name in sorted(set(public_names())):
        grouped.setdefault(name.partition("(")[0], []).append(name)
    print("\n".join(" ".join(names) for names in grouped.values()))
