"""JSON values from a stream of any length: one, one a line, or a list, in UTF-8, 16 or 32."""

from __future__ import annotations

import codecs
import io
import json
import re
from collections.abc import Iterator
from itertools import chain, islice, repeat, takewhile
from typing import IO, Any

import numpy as np

from airparade.comments import blank_comments
from airparade.errors import DamagedData
from airparade.records import links
from airparade.records._reading import nested_deeper

MAX_RECORD = 32_000_000  # characters: room for the longest game of Tower; most have about 4,000
MAX_DEPTH = 32  # a real game has 3
NO_GAMES = "[]"
_CHUNK = 1 << 16
_USUAL_GAME = 1 << 13
# Between games: spaces, commas, marks of byte order and Markdown fences, or else a comment.
_GAP = re.compile(r"[\s,\ufeff]+|(?:`{3,}|~{3,})[A-Za-z0-9]*")
# Where a game or a list of games starts, unlike a Markdown link or a line of prose.
_JSON_START = re.compile(r'\s*(\{|\[\s*([]["{]|/[/*]|\Z))')
_LONGEST_MARK = 32
_TOO_LONG = f"a game may have {MAX_RECORD:,} characters at most"
_TOO_DEEP = f"a game may be nested {MAX_DEPTH} levels deep at most"
_DECODER = json.JSONDecoder()


def _chunks(file: IO[Any]) -> Iterator[str]:
    """The text, with every kind of line end as a newline."""
    parts: Iterator[Any] = takewhile(len, map(file.read, repeat(_CHUNK)))
    first = list(islice(parts, 4))  # the encoding shows in four bytes, however a pipe cuts them
    parts = chain(first, parts)
    if first and isinstance(first[0], bytes):
        parts = codecs.iterdecode(parts, json.detect_encoding(b"".join(first)))
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    try:
        yield from map(line_ends.decode, parts)
    except UnicodeError:
        raise DamagedData("this is not text in UTF-8 or UTF-16; save it as UTF-8") from None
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
            elif self.text.startswith(("//", "#"), self.at) and _is_comment(self.line()):
                self.skip_to("\n")
            elif self.text.startswith("/*", self.at) and (end := self.find("*/", 2)) >= 0:
                self.at += end + len("*/")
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

    def find(self, mark: str, start: int = 0) -> int:
        """How far ahead a mark is; -1 if it is not within the length of a game."""
        while (found := self.text.find(mark, self.at + start)) < 0:
            if len(self.text) - self.at > MAX_RECORD or not self.read_more():
                return -1
        return found - self.at

    def line(self) -> str:
        """The rest of this line, which stays unread."""
        length = self.find("\n")
        return self.text[self.at :] if length < 0 else self.text[self.at : self.at + length]

    def starts_json(self) -> bool:
        return bool(_JSON_START.match(self.text, self.at, self.at + _LONGEST_MARK))

    def links(self) -> Iterator[Any]:
        """The games of the links in prose or in a table, up to the next line that starts JSON."""
        found_one = False
        while True:
            line = self.line()
            self.at += len(line)
            if not _is_comment(line):
                for game in links.games_in(line):
                    found_one = True
                    yield game
            if self.at == len(self.text):
                if line and self.read_more():
                    continue  # a line that is longer than a game
                return
            self.at += len("\n")
            if self.line().startswith("{") or (found_one and self.line() and self.starts_json()):
                return

    def complaint(self) -> Any:
        """What to say of this text if it holds no link. It stays unread."""
        if links.is_link(self.line()):
            return DamagedData(links.NO_GAME_INSIDE)
        return self.value(consume=False)

    def blank_comments(self, start: int) -> bool:
        """Turn the whole comments that are waiting into spaces. False if none starts here."""
        if not self.text.startswith(("//", "/*"), start):
            return False
        self.text = self.text[:start] + blank_comments(self.text[start:])
        return self.text[start] == " "

    def value(self, consume: bool = True) -> Any:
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
            if consume:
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


def _is_comment(line: str) -> bool:
    """A Markdown heading that holds a link is none."""
    return line.lstrip().startswith(("//", "#")) and "](" not in line


def _is_game(value: Any) -> bool:
    return type(value) is dict and ("format" in value or "actions" in value)


def json_values(file: IO[Any]) -> Iterator[Any]:
    """Each value in turn, with a link's game in place of whatever holds the link.

    A broken one comes as a DamagedData, and reading goes on if it can.
    """
    reader = _Reader(file)
    in_list = False
    has_links = False
    if not reader.peek():
        raise DamagedData("it holds no game")
    while character := reader.peek():
        if character != "{" and not in_list and not reader.starts_json():
            complaint = reader.complaint()
            for game in reader.links():
                has_links = True
                yield game
            if not has_links:
                yield complaint
        elif character == ("]" if in_list else "["):
            reader.at += 1
            in_list = not in_list
        elif _is_game(value := reader.value()):
            yield value
        elif isinstance(value, DamagedData):
            yield value
            if not reader.skip_to("\n{"):  # the games of a JSON Lines file each start a line so
                return
        else:
            yield from list(links.games_in(json.dumps(value))) or [value]
    if in_list:
        yield DamagedData("the JSON is cut off: the list of games has no closing bracket")
