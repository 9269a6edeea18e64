"""How Sphinx builds the manual into a site."""

from typing import Any

project = "airparade"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
default_role = "code"  # the docstrings mark code as Markdown does
autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False  # the adapters would show their libraries' text


def _drop_field_numbers(*event: Any) -> None:
    """Python describes each field of a named tuple as "Alias for field number 3"."""
    lines = event[-1]
    if lines and lines[0].startswith("Alias for field number"):
        lines.clear()


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", _drop_field_numbers)
