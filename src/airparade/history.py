"""The moves of a game, with their results."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from airparade.cards import Card
from airparade.errors import printable


def seat_name(seat: int, names: Sequence[str] | None) -> str:
    return printable(names[seat]) if names else f"seat {seat}"


class Move(NamedTuple):
    """One move and its public result. Fields that do not apply are None, empty or False.

    `kind` is "play", "discard" or "hint", and in Tower "pass", "down", "offer", "reject",
    "accept" or "hint". `target` is the other seat of a hint, an offer or an answer. `about` is
    what a hint named ("blue", "3", "A"), and `touched` the slots that it matched.
    """

    player: int
    action: int
    kind: str
    slot: int | None = None
    card: Card | None = None
    target: int | None = None
    about: str | None = None
    touched: tuple[int, ...] = ()
    scored: bool = False
    regained_hint: bool = False

    def tell(self, names: Sequence[str] | None = None) -> str:
        """The move as a sentence, with the players' names if given."""
        other = "" if self.target is None else seat_name(self.target, names)
        slots = ", ".join(map(str, self.touched))
        matches = f"slot{'s' * (len(self.touched) > 1)} {slots}" if slots else "no card"
        what = {
            "play": f"plays {self.card} from slot {self.slot}{'' if self.scored else ': boom!'}",
            "discard": f"discards {self.card} from slot {self.slot}",
            "hint": f"hints {other} {self.about}: {matches}",
            "pass": "passes",
            "down": "puts their hand down",
            "offer": f"offers slot {self.slot} to {other}",
            "reject": f"rejects the offer from {other}",
            "accept": f"accepts, and hands slot {self.slot} to {other}",
        }[self.kind]
        name = seat_name(self.player, names)
        if name == "You":
            what = re.sub(
                r"\b(play|discard|hint|pass|put|offer|reject|accept|hand)e?s\b", r"\1", what
            )
            what = what.replace("their hand", "your hand")
        return f"{name} {what}"

    def __str__(self) -> str:
        return self.tell()


class History(tuple[Move, ...]):
    """A tuple of moves, oldest first, that prints one to a line."""

    __slots__ = ()

    def __str__(self) -> str:
        return "\n".join(f"{turn}. {move}" for turn, move in enumerate(self, 1))
