"""Air Parade's and Hanabi's cards, actions and table as text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from airparade.errors import InvalidOption, NotInGame, whole_number
from airparade.games.cards import Card
from airparade.games.history import Move
from airparade.games.notation import ActionInfo, EngineAction, Notation, seat_labels
from airparade.games.parade import _rules, position_text
from airparade.games.parade.deck import deck_of
from airparade.games.parade.variant import SUIT_NAMES

if TYPE_CHECKING:
    from airparade._core import PositionBase, State

RANK_WORDS = ("one", "two", "three", "four", "five")
_CYCLED = 4  # as in engine/rules.pxd


class ParadeNotation(Notation):
    card_pattern = re.compile(r"[A-Z]\d(?!\d)|.+")
    unseen_word = "deck"

    def __init__(
        self,
        name: str,
        options: dict[str, Any],
        copies: tuple[int, ...],
        actions: Iterable[EngineAction],
    ) -> None:
        self.letters: str = options["letters"]
        self.ranks: int = options["ranks"]
        self.hand_size: int = options["hand_size"]
        self.deck = deck = deck_of(options)
        ranks = range(1, self.ranks + 1)
        hints = [*deck.suit_hints, *deck.rank_hints]
        example = "blue" if "blue" in hints else hints[0]
        self.typed_examples = f"play 2, discard 0, hint jen {example}, hint terry {hints[-1]}"
        self.action_examples = (
            f"'play N' or 'discard N' with a slot from 0 to {self.hand_size - 1}, "
            f"or a hint such as 'hint +1 {hints[0]}' or 'hint +1 {hints[-1]}'"
        )
        super().__init__(name, options, copies, actions)

        # The game's own card art calls its black suit white too.
        self.letter_of = {letter: letter for letter in self.letters}
        if "K" in self.letters and "W" not in self.letters and not deck.title:
            self.letter_of["W"] = "K"
            self.identity_of.update({f"W{rank}": self.identity_of[f"K{rank}"] for rank in ranks})
        self.synonyms = {"clue": "hint", "tell": "hint"}
        for letter, colour in SUIT_NAMES.items():
            meant = SUIT_NAMES[self.letter_of.get(letter, letter)]
            self.synonyms |= dict.fromkeys([letter.lower(), colour, colour + "s"], meant)
        for rank, word in enumerate(RANK_WORDS, 1):
            self.synonyms[word] = self.synonyms[word + "s"] = str(rank)
        self.synonyms |= {hint + "s": hint for hint in hints} | {hint: hint for hint in hints}

    def card_name(self, identity: int) -> str:
        return self.deck.cards[identity]

    def spoken(self, card: Card) -> str:
        return f"{self.deck.suit_names[card.suit]} {card.rank}"

    def tops(self, piles: Sequence[int]) -> list[str]:
        """Each pile's top card; an empty one has rank 0."""
        return [
            self.cards[suit * self.ranks + height - 1] if height else f"{self.letters[suit]}0"
            for suit, height in enumerate(piles)
        ]

    def move(
        self, action: int, player: int, target: int, card: int, touched: int, outcome: int
    ) -> Move:
        move = super().move(action, player, target, card, touched, outcome)
        if outcome >= _CYCLED:
            return move._replace(slot=outcome // _CYCLED - 1)
        if move.card and move.card.suit in self.deck.inverted:
            return move._replace(kind="discard" if move.kind == "play" else "play")
        return move

    def touched_by(self, info: ActionInfo) -> int:
        return (self.deck.suit_hints | self.deck.rank_hints).get(info.about or "", 0)

    def action_info(self, action: EngineAction) -> ActionInfo:
        if action.slot == self.hand_size:
            return ActionInfo(f"{action.kind} deck", action.kind)
        if not action.ahead:
            return ActionInfo(f"{action.kind} {action.slot}", action.kind, action.slot)
        hints = self.deck.suit_hints if action.kind == "hint suit" else self.deck.rank_hints
        about = list(hints)[action.value]
        return ActionInfo(f"hint +{action.ahead} {about}", "hint", None, action.ahead, about)

    def target(self, mover: int, info: ActionInfo) -> int | None:
        return (mover + info.towards) % self.players if info.towards else None

    def direction(self, seats: int, name: str) -> str:
        return f"+{seats}"

    def tidy_action(self, words: list[str]) -> list[str]:
        return words[:3] if words[3:] == ["s"] else words  # "hint +1 5s"

    def sections(self) -> dict[str, int]:
        players = self.players
        slots = self.hand_size
        suits = len(self.letters)
        identities = len(self.cards)
        cards = sum(self.copies)
        return {
            "other_hands": (players - 1) * slots * identities,
            "short_hands": players,
            "deck_size": cards - players * slots,
            "piles": identities,
            "hints": self.options["hints"] << self.deck.half_hints,
            "booms": self.options["booms"],
            "discards": cards,
            "last_player": players,
            "last_kind": 4,
            "last_target": players,
            "last_suit": suits,
            "last_rank": self.ranks,
            "last_touched": slots,
            "last_slot": slots,
            "last_card": identities,
            "last_outcome": 2,
            "knowledge": players * slots * (identities + suits + self.ranks),
        }

    def suit_permutation(self, names: Any) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        if self.deck.title:
            raise NotInGame("a variant's suits cannot be renamed, since they need not be alike")
        suits = len(self.letters)
        kinds = len(self.cards)
        names = [whole_number("a suit", name, 0, suits - 1) for name in islice(names, suits + 1)]
        if sorted(names) != list(range(suits)):
            raise InvalidOption(f"name each suit from 0 to {suits - 1} once, not {names}")
        old_names = np.argsort(names)

        def rename(blocks: NDArray[np.intp]) -> None:
            """Each row is one block of entries for each suit."""
            blocks[:] = blocks.reshape(len(blocks), suits, -1)[:, old_names].reshape(blocks.shape)

        layout = self.layout()
        entries = np.arange(layout["knowledge"].stop)
        actions = np.arange(len(self.actions))
        for section in "piles", "discards", "last_suit", "last_card":
            rename(entries[None, layout[section]])
        rename(entries[layout["other_hands"]].reshape(-1, kinds))
        slots = entries[layout["knowledge"]].reshape(self.players * self.hand_size, -1)
        rename(slots[:, :kinds])
        rename(slots[:, kinds : kinds + suits])
        for seats in range(1, self.players):
            first = self.action_of[f"hint +{seats} {SUIT_NAMES[self.letters[0]]}"]
            rename(actions[None, first : first + suits])
        return entries, actions

    def rule_against(self, state: State, info: ActionInfo) -> str:
        if info.slot is not None and info.slot >= len(state.masks[state.player]):
            return "that slot is empty"
        if info.slot is None and info.kind != "hint":
            return f"only the deck's last card can be {info.kind}ed"
        if info.kind == "discard":
            return f"all {self.options['hints']} hint tokens are in hand"
        if state.hints < 1:
            token = "whole hint token" if self.deck.half_hints else "hint token"
            return f"no {token} is left"
        if _rules.knowledge_of(state)[1] == (info.about in self.deck.rank_hints):
            return "the last hint was of the same kind, and here they must alternate"
        target = self.target(state.player, info)
        return f"seat {target} has no matching card, and this game has no empty hints"

    def known(self, mask: int) -> tuple[str, str]:
        """The suit letters and the rank digits that a slot's mask allows."""
        cards = self.cards_in(mask)
        suits = dict.fromkeys(card.suit for card in cards)
        return "".join(suits), "".join(sorted({str(card.rank) for card in cards}))

    def knowledge(self, mask: int) -> str:
        """What hints have said of a slot, such as "B345"; empty if nothing."""
        suits, ranks = self.known(mask)
        return suits * (suits != self.letters) + ranks * (len(ranks) != self.ranks)

    def show(self, table: PositionBase, names: Sequence[str] | None = None) -> str:
        status = f"over ({table.end})" if table.done else f"turn {table.turn + 1}"
        lines = [
            f"{self.name}, {status}: score {table.score}, hints {table.hints}, "
            f"booms {table.booms}, deck {table.deck_size}",
            "piles     " + " ".join(self.tops(table.piles)),
            "discards  " + (" ".join(table.discards) or "none"),
        ]
        if self.deck.title:
            suits = ", ".join(map(" ".join, self.deck.suit_names.items()))
            hints = " ".join([*self.deck.suit_hints, *self.deck.rank_hints])
            if self.deck.inverted:
                hints += f"; play and discard swap for {' '.join(self.deck.inverted)}"
            lines.insert(1, f"variant   {self.deck.title}: {suits}; hints {hints}")
        rows = zip(seat_labels(table, names), table.visible_hands, table.masks, strict=True)
        for label, hand, masks in rows:
            slots = [
                f"{card or '??'}({self.knowledge(mask)})".removesuffix("()")
                for card, mask in zip(hand, masks, strict=True)
            ]
            lines.append(f"{label}  {' '.join(slots)}")
        return "\n".join(lines)

    def write_position(self, state: State) -> str:
        return position_text.write(self, state)
