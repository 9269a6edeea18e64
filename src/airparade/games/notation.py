"""What the notations of both games share."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from airparade.errors import (
    AirParadeError,
    IllegalAction,
    InvalidPosition,
    NotInGame,
    quoted,
    unknown,
    whole_number,
)
from airparade.games.cards import Card
from airparade.games.history import Move, seat_name

if TYPE_CHECKING:
    from airparade._core import PositionBase, State

MAX_TEXT = 10_000
MAX_MOVE_TEXT = 100
SEPARATORS = re.compile(r"""[\s,;|/\[\]"'\ufeff]+""")


class ActionInfo(NamedTuple):
    """An action id, decoded. `towards` is seats from the mover, or in Tower the side."""

    text: str
    kind: str
    slot: int | None = None
    towards: int = 0
    about: str | None = None


class EngineAction(NamedTuple):
    """An entry of the engine's table of actions."""

    kind: str
    slot: int
    ahead: int
    side: int
    value: int


class Notation(ABC):
    """A game's cards, actions and tables as text. The engine says which there are."""

    card_pattern: re.Pattern[str]
    action_examples: str
    typed_examples: str  # as in the terminal, with the players' names
    unseen_word: str
    synonyms: dict[str, str]

    def __init__(
        self,
        name: str,
        options: dict[str, Any],
        copies: tuple[int, ...],
        actions: Iterable[EngineAction],
    ) -> None:
        self.name = name
        self.copies = copies
        self.cards = tuple(Card(self.card_name(number), number) for number in range(len(copies)))
        self.actions = tuple(map(self.action_info, actions))
        self.options = options
        self.players: int = options["players"]
        self.identity_of: dict[str, int] = {str(card): card.identity for card in self.cards}
        self._exact = (
            {number: number for number in range(len(copies))} | self.identity_of
        ).__getitem__
        self.action_of = {info.text: number for number, info in enumerate(self.actions)}
        self._action_of_words = {text.lower(): number for text, number in self.action_of.items()}

    @abstractmethod
    def card_name(self, identity: int) -> str:
        """A card's name."""

    @abstractmethod
    def action_info(self, action: EngineAction) -> ActionInfo:
        """An action in words."""

    @abstractmethod
    def target(self, mover: int, info: ActionInfo) -> int | None:
        """The seat that a hint or an offer goes to."""

    @abstractmethod
    def direction(self, seats: int, name: str) -> str:
        """How a move's text names the player who is so many seats after the mover."""

    def spoken(self, card: Card) -> str:
        return card

    @abstractmethod
    def sections(self) -> dict[str, int]:
        """The observation's sections in order, with their lengths."""

    @abstractmethod
    def rule_against(self, state: State, info: ActionInfo) -> str:
        """Why the rules refuse an action in a game that is not over."""

    @abstractmethod
    def show(self, table: PositionBase, names: Sequence[str] | None = None) -> str:
        """A state or a view, for people."""

    @abstractmethod
    def write_position(self, state: State) -> str:
        """The text that `Game.from_text` reads."""

    def layout(self) -> dict[str, slice]:
        sections = self.sections()
        ends = accumulate(sections.values())
        return {
            name: slice(end - sections[name], end) for name, end in zip(sections, ends, strict=True)
        }

    def suit_permutation(self, names: Any) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        raise NotInGame(f"{self.name} has no suits")

    def touched_by(self, info: ActionInfo) -> int:
        """The identities that a hint touches."""
        return sum(1 << card.identity for card in self.cards if card == info.about)

    def read_card(self, card: Any) -> int:
        """The identity of a Card, a name or an identity."""
        if not isinstance(card, str):
            try:
                return whole_number("a card's identity", card, 0, len(self.cards) - 1)
            except ValueError as error:
                raise InvalidPosition(str(error)) from None
        name = card[:20].strip().upper()
        if name not in self.identity_of:
            raise InvalidPosition(
                f"{quoted(str(card))} is not a card of this game, whose cards run from "
                f"{self.cards[0]} to {self.cards[-1]}"
            )
        return self.identity_of[name]

    def read_cards(self, cards: Any) -> list[int]:
        if type(cards) in (str, list) and len(cards) <= MAX_TEXT:
            try:  # as records have them, which takes a tenth of the time
                return list(map(self._exact, cards.split() if type(cards) is str else cards))
            except (KeyError, TypeError):
                pass
        if isinstance(cards, str):
            check_length(cards, MAX_TEXT, "a list of cards")
            cards = [
                name
                for word in SEPARATORS.split(cards.upper())
                for name in self.card_pattern.findall(word)
            ]
        elif isinstance(cards, bytes | bytearray) or not isinstance(cards, Iterable):
            raise TypeError(f"cards must be a string or a sequence, not {type(cards).__name__}")
        identities = [self.read_card(card) for card in islice(cards, MAX_TEXT + 1)]
        if len(identities) > MAX_TEXT:
            raise InvalidPosition(f"a list of cards may have {MAX_TEXT:,} entries at most")
        return identities

    def check_copies(self, identities: Iterable[int], where: str) -> None:
        for identity, count in Counter(identities).items():
            if count > self.copies[identity]:
                raise InvalidPosition(
                    f"{where} has {count} copies of {self.cards[identity]}, "
                    f"and the game has only {self.copies[identity]}"
                )

    def read_mask(self, mask: Any) -> int:
        """A set of identities from bits, cards, a row of booleans, or None for all."""
        everything = (1 << len(self.cards)) - 1
        if mask is None:
            return everything
        if isinstance(mask, int | np.integer):
            return int(mask) & everything
        if isinstance(mask, list | tuple) and mask and isinstance(mask[0], bool | np.bool_):
            mask = np.array(mask, dtype=bool)
        if isinstance(mask, np.ndarray) and mask.dtype == bool:
            if mask.shape != (len(self.cards),):
                raise InvalidPosition(
                    f"a mask of booleans needs shape ({len(self.cards)},), not {mask.shape}"
                )
            mask = np.flatnonzero(mask)
        return sum({1 << identity for identity in self.read_cards(mask)})

    def read_action(self, text: str) -> int:
        if not isinstance(text, str):
            raise TypeError(f"an action's text must be a string, not {type(text).__name__}")
        words = re.findall(r"[+-]?\d+|[^\W\d_]+|[^\s,:\ufeff]", text[:MAX_MOVE_TEXT].lower())
        number = self.action_named([word for word in words if word not in ("slot", "to")])
        if number is None or len(text) > MAX_MOVE_TEXT:
            raise IllegalAction(
                f"{quoted(text)} is not an action of this game; write {self.action_examples}"
            )
        return number

    def action_named(self, words: list[str]) -> int | None:
        """The words are in lower case."""
        words = [self.synonyms.get(word, word) for word in words]
        return self._action_of_words.get(" ".join(self.tidy_action(words)))

    def tidy_action(self, words: list[str]) -> list[str]:
        return words

    def illegal(self, state: State, action: int) -> IllegalAction:
        if not 0 <= action < len(self.actions):
            return IllegalAction(
                f"there is no action {quoted(action)}: they run from 0 to {len(self.actions) - 1}"
            )
        info = self.actions[action]
        reason = "the game is over" if state.done else self.rule_against(state, info)
        return IllegalAction(f"cannot {info.text} (action {action}): {reason}")

    def move(
        self, action: int, player: int, target: int, card: int, touched: int, outcome: int
    ) -> Move:
        info = self.actions[action]
        return Move(
            player,
            action,
            info.kind,
            info.slot,
            self.cards[card] if card < len(self.cards) else None,
            target if target < self.players else None,
            info.about,
            tuple(slot for slot in range(6) if touched >> slot & 1),
            bool(outcome & 1),
            bool(outcome & 2),
        )

    def cards_in(self, mask: int) -> tuple[Card, ...]:
        return tuple(card for card in self.cards if mask >> card.identity & 1)


def check_length(text: str, limit: int, what: str) -> None:
    if len(text) > limit:
        raise InvalidPosition(f"{what} may have {limit:,} characters at most")


def read_fields(text: str, known: Sequence[str], limit: int = MAX_TEXT) -> dict[str, str]:
    """Split "name: value; name: value" text. Lines part fields too, and # starts a comment."""
    if not isinstance(text, str):
        raise TypeError(f"a position must be a string, not {type(text).__name__}")
    check_length(text, limit, "a position")
    fields: dict[str, str] = {}
    last = None
    for part in re.split(r"[;\r\n]", re.sub(r"#[^\r\n]*|\ufeff", "", text)):
        name, mark, value = part.replace("=", ":").partition(":")
        if mark:
            last = "_".join(name.lower().replace("-", " ").split())
            if last not in known:
                raise InvalidPosition(unknown("field", last, known))
            if last in fields:
                raise InvalidPosition(f"the field {last!r} is given twice")
            fields[last] = value.strip()
        elif part.strip():
            if last is None:
                raise InvalidPosition(f"expected 'name: value', not {quoted(part.strip())}")
            fields[last] += " / " + part.strip()
    return fields


def seat_labels(table: PositionBase, names: Sequence[str] | None) -> list[str]:
    """Each seat's name, padded to one width, with an arrow at the one to move."""
    names = None if names is None else [str(name) for name in names]
    if names is not None and len(names) != table.game.players:
        raise AirParadeError(f"{table.game.players} players need as many names, not {len(names)}")
    labels = [seat_name(seat, names) for seat in range(table.game.players)]
    width = max(map(len, labels))
    return [
        f"{'>' if seat == table.player and not table.done else ' '} {label:{width}}"
        for seat, label in enumerate(labels)
    ]
