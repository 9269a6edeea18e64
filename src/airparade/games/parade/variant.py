"""Variant: a deck and its hints, as data."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from airparade.comments import without_comments
from airparade.errors import InvalidOption, quoted, unknown
from airparade.storage.pickles import reduced

USUAL_CARDS = "1112233445"
MAX_CARDS = 60
MAX_COPIES = 3
MAX_SUITS = 6
MAX_TEXT = 10_000
JSON_VERSION = 3  # version 1 has objects in place of lists, and no number
_VERSION_WITHOUT_INVERTED = 2
Named = Mapping[str, str] | Sequence[tuple[str, str]]
_SUIT_NAME = re.compile(r"[a-z][a-z ]{0,19}")
_HINT_NAME = re.compile(r"(?!(to|slot|hint|clue|tell)$)([a-z]{1,12}|[1-5])")
# The suits whose letter is not their first, by the last word of their name.
_LETTERS = {"rainbow": "M", "pink": "I", "brown": "N", "null": "U", "gray": "A", "prism": "S"}
SUIT_NAMES = {
    "B": "blue",
    "G": "green",
    "R": "red",
    "Y": "yellow",
    "K": "black",
    "W": "white",
    "P": "purple",
    "T": "teal",
}


class Variant:
    """A variant of one's own, for `load(..., variant=...)`.

    `suits` gives each suit's cards in the order of its pile, such as {"red": "1112233445"}; a
    list of names gives them all those cards. `suit_hints` and `rank_hints` say what each hint
    touches, such as {"red": "red, orange, blue 5", "low": "1, 2"}. By default there is a hint for
    each suit, and one for each rank. A hint that touches nothing may always be given.

    Their order counts, so each of these three may also be a list of (name, text) pairs.

    With `half_hints` only half a token comes back at a time. With `alternating`, suit hints and
    rank hints must take turns. `inverted` lists the suits whose plays and discards swap their
    effects, as those of hanab.live's orange suit do.
    """

    def __init__(
        self,
        name: str,
        suits: Named | Sequence[str],
        suit_hints: Named | None = None,
        rank_hints: Named | None = None,
        half_hints: bool = False,
        alternating: bool = False,
        inverted: Sequence[str] = (),
    ) -> None:
        if isinstance(name, str):
            name = re.sub("[\u00a0\u202f]", " ", name)  # no-break spaces, as a web page has them
        if not isinstance(name, str) or not name.isprintable() or not 1 <= len(name) <= 60:
            raise InvalidOption("a variant's name must be 1 to 60 printable characters")
        if type(half_hints) is not bool or type(alternating) is not bool:
            raise TypeError("half_hints and alternating must be True or False")
        if isinstance(suits, list | tuple):
            suits = [(suit, USUAL_CARDS) if isinstance(suit, str) else suit for suit in suits]
        piles = _by_name(_items(suits, "suits"), "suit", _SUIT_NAME)
        self._name = name
        self._half_hints = half_hints
        self._alternating = alternating
        self._piles = {suit: re.sub(r"[\s,]", "", cards) for suit, cards in piles.items()}
        self._ranks = _count_ranks(self._piles)
        self._inverted = _inverted_suits(inverted, list(self._piles))
        self._cards = tuple(
            (suit, rank) for suit, cards in self._piles.items() for rank in dict.fromkeys(cards)
        )
        self._copies = tuple(self._piles[suit].count(rank) for suit, rank in self._cards)
        self._letters = _letters_of(list(self._piles))
        given = (
            self._hints_of(suit_hints, "suit_hints", list(self._piles)),
            self._hints_of(rank_hints, "rank_hints", list("12345"[: self._ranks])),
        )
        # For suits and for ranks, the identities that each hint touches, as bits.
        self._hints = tuple({it: self._touched(text) for it, text in of.items()} for of in given)
        if shared := set(given[0]) & set(given[1]):
            raise InvalidOption(f"{min(shared)!r} names both a suit hint and a rank hint")
        if alternating and not all(given):
            raise InvalidOption("this variant needs a hint of each kind")
        if not any(given):
            raise InvalidOption("this variant needs a hint")
        # As lists, since a tool may sort the keys of an object.
        in_order = [list(table.items()) for table in (self._piles, *given)]
        values = JSON_VERSION, name, *in_order, half_hints, alternating, self._inverted
        fields = dict(zip(_FIELDS, values, strict=True))
        if not self._inverted:
            fields["version"] = _VERSION_WITHOUT_INVERTED
            del fields["inverted"]
        import json  # here, which keeps `import airparade` quick

        self._text = json.dumps(fields)

    def _hints_of(self, hints: Any, what: str, usual: list[str]) -> dict[str, str]:
        if hints is None:
            hints = {name.replace(" ", ""): name for name in usual}
        found = _by_name(_items(hints, what), "hint", _HINT_NAME)
        if len(found) > len(usual):
            raise InvalidOption(f"{what} has {len(found)} hints, and the limit is {len(usual)}")
        return found

    def _touched(self, text: str) -> int:
        named: dict[str, int] = {}
        for identity, (suit, rank) in enumerate(self._cards):
            for words in suit, rank, f"{suit} {rank}":
                named[words] = named.get(words, 0) | 1 << identity
        touched = 0
        for words in filter(None, (" ".join(part.split()) for part in text.lower().split(","))):
            if words not in named:
                raise InvalidOption(unknown("suit, rank or card", words, named))
            touched |= named[words]
        return touched

    @property
    def name(self) -> str:
        """What people call it."""
        return self._name

    def to_json(self) -> str:
        """The arguments as JSON, which `load` and `--variant` take too."""
        return self._text

    def __eq__(self, other: object) -> bool:
        return self._text == other._text if isinstance(other, Variant) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduced("Variant", self._text)

    @staticmethod
    def __restore__(text: str) -> Variant:
        return from_json(text)

    def __repr__(self) -> str:
        return f"<Variant {self._name!r}>"


_FIELDS = (
    "version",
    "name",
    "suits",
    "suit_hints",
    "rank_hints",
    "half_hints",
    "alternating",
    "inverted",
)


def from_json(text: str) -> Variant:
    import json

    if len(text) > MAX_TEXT:
        raise InvalidOption(f"a variant's JSON may have {MAX_TEXT:,} characters at most")
    try:
        fields = json.loads(without_comments(text))
    except (ValueError, RecursionError) as error:
        raise InvalidOption(f"the variant's JSON cannot be read: {error}") from None
    if type(fields) is not dict:
        raise InvalidOption("a variant's JSON must be one object")
    version = fields.pop("version", 1)
    if version not in range(1, JSON_VERSION + 1):
        raise InvalidOption(f"a variant's version must be 1, 2 or 3, not {quoted(version)}")
    for name in fields:
        if name not in _FIELDS:
            raise InvalidOption(unknown("field of a variant", name, _FIELDS))
    try:
        return Variant(**{"name": "A variant", "suits": None, **fields})
    except TypeError as error:
        raise InvalidOption(f"in the variant's JSON, {error}") from None


def _items(table: Any, what: str) -> list[tuple[Any, Any]]:
    if isinstance(table, Mapping):
        return list(table.items())
    if isinstance(table, list | tuple) and all(map(_is_pair, table)):
        return [(name, text) for name, text in table]
    raise TypeError(f"{what} must be a dict or a list of pairs, not {type(table).__name__}")


def _is_pair(item: Any) -> bool:
    return isinstance(item, list | tuple) and len(item) == 2


def _by_name(items: list[tuple[Any, Any]], what: str, allowed: re.Pattern[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for given, text in items:
        name = " ".join(str(given).lower().split())
        if not allowed.fullmatch(name):
            form = "20 letters" if what == "suit" else "12 letters in one word, or a rank"
            raise InvalidOption(f"{quoted(given)} cannot name a {what}; use up to {form}")
        if name in found:
            raise InvalidOption(f"the {what} {name!r} is given twice")
        if not isinstance(text, str) or len(text) > MAX_TEXT // 20:
            raise TypeError(
                f"the {what} {name!r} needs text of {MAX_TEXT // 20} characters at most"
            )
        found[name] = " ".join(text.split())
    return found


def _inverted_suits(given: Any, suits: list[str]) -> list[str]:
    if not isinstance(given, list | tuple):
        raise TypeError(f"inverted must be a list of suits, not {type(given).__name__}")
    names = [" ".join(str(name).lower().split()) for name in given]
    for name in names:
        if name not in suits:
            raise InvalidOption(unknown("suit", name, suits))
    return [suit for suit in suits if suit in names]


def _count_ranks(piles: dict[str, str]) -> int:
    if not 1 <= len(piles) <= MAX_SUITS:
        raise InvalidOption(f"a variant has 1 to {MAX_SUITS} suits, not {len(piles)}")
    ranks = "12345"[: len(set(next(iter(piles.values())))) or 1]
    for suit, cards in piles.items():
        runs = re.findall(rf"(.)\1{{0,{MAX_COPIES - 1}}}", cards)
        if sorted(runs) != list(ranks):
            raise InvalidOption(
                f"the {suit} suit needs the ranks 1 to {ranks[-1]}, each 1 to {MAX_COPIES} times "
                f"in a row, not {quoted(cards)}"
            )
    if (cards_in_all := sum(map(len, piles.values()))) > MAX_CARDS:
        raise InvalidOption(f"this deck has {cards_in_all} cards, and the limit is {MAX_CARDS}")
    return len(ranks)


def _letters_of(suits: list[str]) -> str:
    """The plain suits' letters stand for those suits alone."""
    letters = ""
    plain = {name: letter for letter, name in SUIT_NAMES.items()}
    for suit in suits:
        last = suit.split()[-1]
        choices = _LETTERS.get(last, "") + (last + suit).upper().replace(" ", "")
        free = (it for it in choices + "ACDEFH" if it not in [*letters, *SUIT_NAMES])
        letters += plain.get(suit) or next(free)
    return letters
