"""The games as text, for language models. Nothing here calls a service."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from airparade._core import Game, Rng, View
from airparade.adapters._replies import named_action
from airparade.belief.belief import check_seat_view
from airparade.errors import IllegalAction, flag, whole_number

if TYPE_CHECKING:
    from airparade.core.seats import Policy

__all__ = ["parse", "policy", "prompt", "rules"]

MAX_REPLY = 200_000
MAX_RETRIES = 100
_REQUEST = 'End your reply with a line that has "Move:" and one of the legal moves.'


def rules(game: Game) -> str:
    """The rules as prose, true to the game's options and variant."""
    if not isinstance(game, Game):
        raise TypeError(f"rules needs a Game, not a {type(game).__name__}")
    return "\n\n".join(game.spec.rules_in_words(game))


def prompt(view: View, deductions: bool = True) -> str:
    """The moves so far, the table and the legal moves, as the view's seat knows them.

    `deductions` adds what counting the cards shows, such as the chance that each is playable.
    """
    check_seat_view(view, "a prompt")
    parts = [
        f"You are seat {view.seat} of {view.game.players}, and seats count from 0.",
        f"The moves so far:\n{view.history}" if view.history else "No move has been made yet.",
        "\n".join(view.game.spec.table_in_words(view, flag("deductions", deductions))),
    ]
    if view.done:
        parts.append("The game is over.")
    elif view.player != view.seat:
        parts.append(f"Seat {view.player} is to move.")
    else:
        parts += ["\n".join(_legal_moves(view)), _REQUEST]
    return "\n\n".join(parts)


def _legal_moves(view: View) -> Iterator[str]:
    notation = view.game.notation
    yield "It is your turn. The legal moves are:"
    for action in view.legal_actions():
        info = notation.actions[action]
        target = notation.target(view.player, info)
        yield f"- {info.text}" if target is None else f"- {info.text} (to seat {target})"


def parse(view: View, reply: str) -> int:
    """The legal action that a reply names, or IllegalAction with a reason that is fit to send back.

    Letter case and Markdown do not matter, a move may be JSON, and a seat may be named by its
    number. What follows the last "Move:" is final. Without one, the move on the last line counts,
    or else the reply's only move. A reply that leaves any doubt is refused.
    """
    check_seat_view(view, "reading a reply")
    if not isinstance(reply, str):
        raise TypeError(f"a reply must be a string, not {type(reply).__name__}")
    if len(reply) > MAX_REPLY:
        raise IllegalAction(f"a reply may have {MAX_REPLY:,} characters at most")
    if view.done or view.player != view.seat:
        raise IllegalAction("the game is over" if view.done else "it is not your turn")
    action = named_action(view, reply)
    if action in view.legal_actions():
        return action
    # Whatever bars a move is in sight, so any world that fits the view gives the same reason.
    notation = view.game.notation
    info = notation.actions[action]
    raise IllegalAction(f"cannot {info.text}: {notation.rule_against(view.sample(Rng(0)), info)}")


@dataclass
class _TextPolicy:
    ask: Callable[[str], str]
    retries: int
    deductions: bool
    fallback: Callable[[View, Rng], int] | None

    def __call__(self, view: View, rng: Rng) -> int:
        question = f"{rules(view.game)}\n\n{prompt(view, self.deductions)}"
        complaint = ""
        for _ in range(1 + self.retries):
            reply = self.ask(question + complaint)
            try:
                return parse(view, reply)
            except IllegalAction as error:
                reason = str(error)
                complaint += f"\n\nAn earlier reply of yours was refused: {reason}. {_REQUEST}"
        if self.fallback is None:
            raise IllegalAction(f"no reply of {1 + self.retries} had a legal move: {reason}")
        return self.fallback(view, rng)


def policy(
    ask: Callable[[str], str],
    retries: int = 2,
    *,
    deductions: bool = True,
    fallback: Callable[[View, Rng], int] | None = None,
) -> Policy:
    """A policy that gets each move from `ask(question) -> reply`.

    A question has the rules and the prompt, so `ask` needs no memory. After a reply with no legal
    move it is asked again with the reason, up to `retries` times. Then the bot `fallback` moves, or
    without one IllegalAction is raised.
    """
    if not callable(ask):
        raise TypeError(f"ask must be a function from text to text, not {type(ask).__name__}")
    if fallback is not None and not callable(fallback):
        raise TypeError('fallback must be a function or a bot, such as ap.bot("random")')
    retries = whole_number("retries", retries, 0, MAX_RETRIES)
    return _TextPolicy(ask, retries, flag("deductions", deductions), fallback)
