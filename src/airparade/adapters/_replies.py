"""Finds the move in a reply that was written freely. Where there is doubt, it refuses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from airparade.adapters._reply_json import with_json_as_lines
from airparade.adapters._reply_moves import VERBS, action_in, words_of
from airparade.errors import IllegalAction, quoted

if TYPE_CHECKING:
    from airparade._core import View

# "Move:" at the start of a sentence, or "my move is:" anywhere. "Alternative move:" is no mark.
_MARK = re.compile(
    r"""(?: (?:^|[.!?,]\ ) [^\w\n]{0,12} (?:\d\.\ )? (?:the\ )? (?:(?:best|chosen|selected)\ )?
          | \b(?:my|final)\ )
        (?:move|action|answer) (?:\ is)? ["'\ ]{0,4} [:=]""",
    re.MULTILINE | re.VERBOSE,
)
_SENTENCE = re.compile(r"[^.!?;\n]+[.!?;]?")
_ASIDE = re.compile(r"(?<=[\w)]) ?\((?!or |to |slot |seat |player )[^()]*\)")
_REASON = re.compile(
    r" [-\u2013\u2014] |\u2014|\b(?:because|since|so that|so they|which|as it|instead of|"
    r"rather than|to (?:save|get|gain|regain|protect|keep|let|make|set|show|signal))\b"
)
_CLAUSE_END = re.compile(r",(?! ?(?:\d|or\b|and\b|slot|card|rank|colou?r|seat|player))|:(?! ?\d)")
_ALTERNATIVE = re.compile(r"\bor\b")
_VERB = re.compile(rf"(?<![a-z])(?:{'|'.join(VERBS)})(?![a-z])")
# All that may stand before the verb of a move that is meant.
_LEAD_IN = re.compile(
    "i|ll|will|shall|am|m|going|go|with|let|lets|me|us|so|thus|therefore|now|ok|okay|just|simply|"
    "choose|chose|decide|decided|have|want|should|to|give|a|the|my|best|safest|final|move|action|"
    r"answer|is|color|colour|rank|\d"
)
_LONGEST_SENTENCE = 500


def named_action(view: View, reply: str) -> int:
    """The move after the last "Move:", or the reply's only one, or that of its last line."""
    text = reply.lower().rpartition("</think>")[2]
    if "<think>" in text:
        raise IllegalAction("the reply breaks off while it is thinking, and names no move")
    text = with_json_as_lines(text).replace("\u2019", "'")
    *before, marked = _MARK.split(re.sub(r"[*`\ufeff]", "", text))
    lines = [line for line in marked.splitlines() if re.search(r"\w", line)]
    if before:
        return _only(view, _marked_moves(view, lines[0] if lines else ""))
    moves = [list(_moves_in(view, line)) for line in lines]
    if moves and moves[-1]:
        return _only(view, moves[-1])
    return _only(view, [move for line in moves for move in line])


def _marked_moves(view: View, line: str) -> list[int | str]:
    """Only its first sentence counts, unless the next offers an alternative."""
    first, *later = _SENTENCE.findall(line) or [""]
    if later and words_of(later[0])[:1] == ["or"]:
        first = first.rstrip(".!?;") + later[0]
    return list(_moves_in(view, first))


def _moves_in(view: View, line: str) -> Iterator[int | str]:
    """An action for each move that is meant, and the words of each one that cannot be read."""
    for sentence in _SENTENCE.findall(line):
        if sentence.endswith("?") or len(sentence) > _LONGEST_SENTENCE:
            continue
        sentence = _REASON.split(_ASIDE.sub("", sentence.lstrip(" -")))[0]
        for clause in _CLAUSE_END.split(sentence):
            if words_of(clause)[:1] in (["if"], ["unless"], ["otherwise"], ["alternatively"]):
                break
            yield from _moves_in_clause(view, clause)


def _moves_in_clause(view: View, clause: str) -> Iterator[int | str]:
    verb = _VERB.search(clause)
    if verb is None or not all(map(_LEAD_IN.fullmatch, words_of(clause[: verb.start()]))):
        return
    for choice in _ALTERNATIVE.split(clause[verb.start() :]):
        verb = _VERB.search(choice)
        action = None if verb is None else action_in(view, choice[verb.start() :])
        yield clause.strip() if action is None else action


def _only(view: View, moves: list[int | str]) -> int:
    actions = list(dict.fromkeys(move for move in moves if isinstance(move, int)))
    if len(actions) > 1:
        named = " and ".join(repr(view.game.describe(action)) for action in actions[:2])
        raise IllegalAction(f"the reply names more than one move, such as {named}")
    for move in moves:
        if isinstance(move, str):
            raise IllegalAction(f"{quoted(move)} names no move of this game, or more than one")
    if not actions:
        raise IllegalAction("the reply names no move of this game")
    return actions[0]
