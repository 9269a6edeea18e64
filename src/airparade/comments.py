"""Comments in JSON, which people and hanab.live's own examples write."""

import re

# A string, which stays, or a comment as group 1. The slashes of a link are neither.
COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|(?<![a-z]:)(//[^\n]*\n?|/\*(?s:.*?)(?:\*/|\Z))')
_WHOLE_LINE = re.compile(r"^\s*(#.*|```\w*\s*)$", re.MULTILINE)


def without_comments(text: str) -> str:
    """Also without lines that start with #, and without a Markdown fence."""
    return COMMENT.sub(lambda found: " " if found[1] else found[0], _WHOLE_LINE.sub("", text))
