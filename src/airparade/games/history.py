"""The moves of a game, with their results."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from airparade.errors import printable
from airparade.games.cards import Card
from airparade.games.words import listed
from airparade.storage.pickles import reduced, reduced_tuple


def seat_name(seat: int, names: Sequence[str] | None) -> str:
    return printable(names[seat]) if names else f"seat {seat}"


class Move(NamedTuple):
    """One move and its public result. Fields that do not apply are None, empty or False.

    `kind` is "play", "discard" or "hint", and in Tower "pass", "down", "offer", "reject",
    "accept" or "hint". `target` is the other seat of a hint, an offer or an answer. `about` is
    what a hint named ("blue", "3", "A"), and `touched` the slots that it matched. With
    `card_cycle`, a hint's `slot` is the giver's that became the newest. A deck play has no slot.
    For a card of an inverted suit, `kind` is what happened to it, and `action` what was tried.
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

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced_tuple(self)

    def tell(self, names: Sequence[str] | None = None, noun: str = "slot") -> str:
        """The move as a sentence, with the players' names if given. `noun` stands for a slot."""
        name = seat_name(self.player, names)
        other = seat_name(self.target or 0, names)
        s = "" if name == "You" else "s"
        other = "you" if other == "You" else other
        slot = "from the deck" if self.slot is None else f"{noun} {self.slot}"
        what = {
            "play": f"play{s} {self.card} ({slot}){'' if self.scored else ': boom!'}",
            "discard": f"discard{s} {self.card} ({slot})",
            "hint": f"tell{s} {other} that {self._what_is_told(noun)}",
            "pass": f"pass{s and 'es'}",
            "down": f"put{s} the hand down",
            "offer": f"offer{s} {slot} to {other}",
            "reject": f"reject{s} the offer from {other}",
            "accept": f"accept{s}, and hand{s} {slot} to {other}",
        }
        return f"{name} {what[self.kind]}"

    def _what_is_told(self, noun: str) -> str:
        is_rank = str(self.about).isdecimal()
        if len(self.touched) > 1:
            quality = f"{self.about}s" if is_rank else self.about
            return f"{noun}s {listed(self.touched)} are {quality}"
        subject = f"{noun} {self.touched[0]}" if self.touched else "no card"
        quality = f"a {self.about}" if is_rank else self.about
        return f"{subject} is {quality}"

    def __str__(self) -> str:
        return self.tell()


class History(tuple[Move, ...]):
    """A tuple of moves, oldest first, that prints one to a line."""

    __slots__ = ()

    def __str__(self) -> str:
        return "\n".join(f"{turn}. {move}" for turn, move in enumerate(self, 1))

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("History", tuple(self))
