"""How Sphinx builds the manual into a site."""

project = "airparade"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
default_role = "code"  # the docstrings mark code as Markdown does
autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False  # the adapters would show their libraries' text
