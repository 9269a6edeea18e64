"""Comments in JSON, which people and hanab.live's own examples write."""

import re

# A string, which stays, or a comment as group 1. The slashes of a link are neither.
_COMMENT = re.compile(
    r'"(?:[^"\\\n]|\\.)*"?|(?<![a-z]:)(?:(//[^\n]*\n|/\*(?s:.*?)\*/)|/[/*](?s:.*))'
)
_WHOLE_LINE = re.compile(r"^[^\S\n]*(#.*|```\w*[^\S\n]*)$", re.MULTILINE)


def blank_comments(text: str) -> str:
    """Whole comments become spaces, so that an error keeps its line and column."""
    return _COMMENT.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)


def without_comments(text: str) -> str:
    """A whole file, also without lines that start with #, and without a Markdown fence."""
    return blank_comments(_WHOLE_LINE.sub("", text) + "\n")
