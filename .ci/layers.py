"""Check that imports point one way. The contracts are in pyproject.toml.

import-linter reads Python alone, so it is run on a copy of the package in which each Cython file
is reduced to its imports. A module that is named by a string counts as imported too.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
IMPORT = re.compile(
    r"^ *((?:from airparade\S* )c?import (?:\([^)]*\)|.*)|c?import airparade\S*)", re.M
)


def as_python(source: Path) -> str:
    text = source.read_text("utf-8")
    named = [
        f"import {name}"
        for name in re.findall(r"\"(airparade(?:\.\w+)+)\"", text)
        if any((ROOT / "src").glob(name.replace(".", "/") + "*"))
    ]
    if source.suffix == ".py":
        return "\n".join([text, *named, ""])
    found = [line.replace("cimport", "import") for line in IMPORT.findall(text)]
    return "\n".join([*found, *named, ""])


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        for source in sorted((ROOT / "src" / "airparade").rglob("*")):
            if source.suffix in (".py", ".pyx", ".pxd", ".pxi"):
                copy = Path(folder, source.relative_to(ROOT / "src")).with_suffix(".py")
                copy.parent.mkdir(parents=True, exist_ok=True)
                with copy.open("a", encoding="utf-8") as file:
                    file.write(as_python(source))
        command = ["lint-imports", "--no-cache", "--config", str(ROOT / "pyproject.toml")]
        return subprocess.call(command, cwd=folder, env={**os.environ, "PYTHONPATH": folder})


if __name__ == "__main__":
    sys.exit(main())
