"""The table and its overlays, in colour. Text from users is never read as markup."""

import re
from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.text import Text

import airparade as ap
from airparade.games.history import seat_name
from airparade.games.words import percent

_COLOURS = {
    "B": "bright_blue",
    "G": "green",
    "R": "bright_red",
    "Y": "yellow",
    "K": "bright_black",
    "W": "default",
    "P": "magenta",
    "T": "cyan",
}
_CARD = re.compile(r"\b([A-Z])[0-5]\b")
Names = Sequence[str] | None


def say(text: object) -> None:
    """Print, with each card in its suit's colour."""
    styled = Text(str(text))
    for found in _CARD.finditer(styled.plain):
        styled.stylize(f"bold {_COLOURS.get(found[1], 'default')}", *found.span())
    Console(highlight=False, soft_wrap=True).print(styled)


def copies_text(copies: Mapping[ap.Card, int]) -> str:
    return " ".join(f"{card}:{count}" for card, count in copies.items()) or "nothing"


def hand_overlays(view: ap.View, seat: int, names: Names) -> list[str]:
    """A line for each of a seat's cards. The viewer's own tell the chance of being playable."""
    odds = view.game.spec.chances_to_play(view) if seat == view.seat else None
    chances = [f" ({percent(chance)} playable)" for chance in odds or ()]
    return [
        f"{seat_name(seat, names)}, slot {slot}{chances[slot] if chances else ''}: "
        + copies_text(view.overlay(seat, slot))
        for slot in range(len(view.masks[seat]))
    ]


def deck_overlay(view: ap.View) -> str:
    return f"{view.game.notation.unseen_word}: {copies_text(view.deck_overlay())}"


def all_overlays(view: ap.View, names: Names) -> str:
    lines = [line for seat in range(view.game.players) for line in hand_overlays(view, seat, names)]
    return "\n".join([*lines, deck_overlay(view)])


def moves_text(table: ap.State | ap.View, names: Names) -> str:
    return "\n".join(f"{turn}. {move.tell(names)}" for turn, move in enumerate(table.history, 1))
