"""JSON values from a stream of any length: one, one a line, or a list, in UTF-8, 16 or 32."""

from __future__ import annotations

import codecs
import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from airparade.errors import DamagedData
from airparade.records import links
from airparade.records._fields import nested_deeper

MAX_RECORD = 32_000_000  # characters: room for the longest game of Tower; most have about 4,000
MAX_DEPTH = 32  # a real game has 3
NO_GAMES = "[]"
_CHUNK = 1 << 16
_USUAL_GAME = 1 << 13
# Between games: spaces, commas, marks of byte order and Markdown fences, or else a comment.
_GAP = re.compile(r"[\s,\ufeff]+|(?:`{3,}|~{3,})[A-Za-z0-9]*")
# Inside a game: a string, which stays, or a comment. The slashes of a later link are neither.
_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"?|(?<![a-z]:)(//[^\n]*\n?|/\*(?s:.*?)(?:\*/|\Z))')
_LONGEST_MARK = 32
_TOO_LONG = f"a game may have {MAX_RECORD:,} characters at most"
_TOO_DEEP = f"a game may be nested {MAX_DEPTH} levels deep at most"
_DECODER = json.JSONDecoder()


def _decoded(file: IO[Any]) -> Iterator[str]:
    first = file.read(_CHUNK)
    if isinstance(first, str):
        yield first
        yield from iter(lambda: file.read(_CHUNK), "")
        return
    while len(first) < 4 and (data := file.read(_CHUNK)):  # a pipe may give any amount
        first += data
    decoder = codecs.getincrementaldecoder(json.detect_encoding(first))()
    try:
        yield decoder.decode(first)
        while data := file.read(_CHUNK):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise DamagedData("this is not text in UTF-8 or UTF-16; save it as UTF-8") from None


def _chunks(file: IO[Any]) -> Iterator[str]:
    """The text, with every kind of line end as a newline."""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    yield from map(line_ends.decode, _decoded(file))
    yield line_ends.decode("", final=True)


class _Reader:
    def __init__(self, file: IO[Any]) -> None:
        self.chunks = _chunks(file)
        self.text = ""
        self.at = 0
        self.lines_before = self.columns_before = 0

    def read_more(self) -> bool:
        """Double what is waiting, so that a long game is parsed only a few times over."""
        parts = [self.text[self.at :]]
        wanted = max(len(self.text) - self.at, 1)
        while wanted > 0 and (chunk := next(self.chunks, None)) is not None:
            parts.append(chunk)
            wanted -= len(chunk)
        if len(parts) == 1:
            return False
        line_start = self.text.rfind("\n", 0, self.at) + 1
        self.columns_before = self.at - line_start + (0 if line_start else self.columns_before)
        passed = np.frombuffer(self.text[:line_start].encode(errors="replace"), np.uint8)
        self.lines_before += int(np.count_nonzero(passed == ord("\n")))  # str.count is slow
        self.text = "".join(parts)
        self.at = 0
        return True

    def peek(self) -> str:
        """The next character after the gap between games; empty at the end."""
        if self.text.startswith("\n{", self.at):  # as between the lines of a JSON Lines file
            self.at += 1
            return "{"
        while True:
            if len(self.text) - self.at < _LONGEST_MARK and self.read_more():
                continue
            if gap := _GAP.match(self.text, self.at):
                self.at = gap.end()
            elif self.text.startswith(("//", "#"), self.at):
                self.skip_to("\n")
            else:
                return self.text[self.at : self.at + 1]

    def skip_to(self, mark: str) -> bool:
        while (found := self.text.find(mark, self.at)) < 0:
            self.at = max(self.at, len(self.text) - len(mark) + 1)
            if not self.read_more():
                self.at = len(self.text)
                return False
        self.at = found
        return True

    def link(self) -> Any:
        """The game in the link that fills the rest of this line."""
        while (end := self.text.find("\n", self.at)) < 0:
            if len(self.text) - self.at > links.MAX_LINK or not self.read_more():
                end = len(self.text)
                break
        line = self.text[self.at : end]
        self.at = end
        try:
            return links.read(line)
        except DamagedData as error:
            return error

    def blank_comments(self, start: int) -> bool:
        """Turn the whole comments that are waiting into spaces. False if none starts here."""

        def blank(found: re.Match[str]) -> str:
            whole = found[1] and found[1][2:].endswith("\n" if found[1][1] == "/" else "*/")
            return re.sub(r"[^\n]", " ", found[0]) if whole else found[0]

        if not self.text.startswith(("//", "/*"), start):
            return False
        self.text = self.text[:start] + _COMMENT.sub(blank, self.text[start:])
        return self.text[start] == " "

    def value(self) -> Any:
        """The next value, or a DamagedData to stand for it."""
        if len(self.text) - self.at < _USUAL_GAME and self.text.find("\n", self.at) < 0:
            self.read_more()  # the line is probably cut, and a parse that fails is costly
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.at)
            except json.JSONDecodeError as error:
                if self.blank_comments(error.pos):
                    continue
                # Only an error on the last line read can be for want of more text.
                last_line = self.text.find("\n", error.pos) < 0
                last_line |= self.text.startswith("/*", error.pos)
                if last_line and len(self.text) - self.at <= MAX_RECORD and self.read_more():
                    continue
                return self.failure(error, last_line)
            except RecursionError:
                return DamagedData(_TOO_DEEP)
            except ValueError:
                return DamagedData("it holds a number with thousands of digits")
            if end - self.at > MAX_RECORD:
                return DamagedData(_TOO_LONG)
            if nested_deeper(value, MAX_DEPTH):
                return DamagedData(_TOO_DEEP)
            self.at = end
            return value

    def failure(self, error: json.JSONDecodeError, last_line: bool) -> DamagedData:
        if last_line and len(self.text) - self.at > MAX_RECORD:
            return DamagedData(_TOO_LONG)
        column = error.colno + self.columns_before * (error.lineno == 1)
        where = f"line {self.lines_before + error.lineno}, column {column}"
        in_comment = self.text.startswith(("//", "/*"), error.pos)
        if error.pos == len(self.text) or "Unterminated" in error.msg or in_comment:
            return DamagedData(f"the JSON is cut off at {where}")
        if self.text.startswith("#", error.pos):
            return DamagedData(f"a comment inside a game starts with //, unlike the one at {where}")
        cause = error.msg.removesuffix(" at").lower()
        return DamagedData(f"the JSON is cut off or malformed at {where}: {cause}")


def json_values(file: IO[Any]) -> Iterator[Any]:
    """Each value in turn. A broken one comes as a DamagedData, and reading goes on if it can."""
    reader = _Reader(file)
    in_list = False
    if not reader.peek():
        raise DamagedData("it holds no game")
    while character := reader.peek():
        if character == ("]" if in_list else "["):
            reader.at += 1
            in_list = not in_list
            continue
        if character != "{" and not in_list and links.is_link(reader.text, reader.at):
            yield reader.link()
            reader.skip_to("\n")
            continue
        value = reader.value()
        yield value
        # The games of a JSON Lines file each start a line with a brace.
        if isinstance(value, DamagedData) and not reader.skip_to("\n{"):
            return
    if in_list:
        yield DamagedData("the JSON is cut off: the list of games has no closing bracket")
