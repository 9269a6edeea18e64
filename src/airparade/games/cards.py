"""Cards, as Python sees them."""

from typing import Any

from airparade.storage.pickles import reduced


class Card(str):
    """A card's name, such as "R1" or "A". It equals that string, and indexes as its identity.

    `identity` numbers the kinds of card in a game, from 0. `suit` is the suit's letter, or in
    Tower the type's. `rank` counts from 1, and is 0 in Tower.
    """

    __slots__ = ("identity", "rank", "suit")
    identity: int
    suit: str
    rank: int

    def __new__(cls, name: str, identity: int) -> "Card":
        card = super().__new__(cls, name)
        for field, value in ("identity", identity), ("suit", name[0]), ("rank", int(name[1:] or 0)):
            object.__setattr__(card, field, value)
        return card

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a card cannot be changed")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a card cannot be changed")

    def __index__(self) -> int:
        return self.identity

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Card", str(self), self.identity)

    def __repr__(self) -> str:
        return str(self)
