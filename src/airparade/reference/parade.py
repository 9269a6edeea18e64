"""Air Parade and Hanabi. A card is a string such as "R1"."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field, replace
from typing import Any

from airparade.reference import shuffle, variants


@dataclass(frozen=True)
class Options:
    players: int = 2
    hand_size: int = 0
    suits: int = 5
    ranks: int = 5
    letters: str = "RYGWBT"
    hints: int = 8
    booms: int = 3
    empty_hints: bool = False
    discard_at_max_hints: bool = False
    suit_returns_hint: bool = True
    keep_score_on_boom: bool = False
    end_when_stuck: bool = False
    random_first: bool = False
    variant: str | variants.Table = ""  # `letters` says what to call its suits
    card_cycle: bool = False
    deck_plays: bool = False
    all_or_nothing: bool = False


PRESETS = {
    "hanabi": Options(),
    "hanab-live": Options(letters="RYGBPT", end_when_stuck=True),
    "air-parade": Options(
        players=4,
        letters="BGRYKT",
        empty_hints=True,
        discard_at_max_hints=True,
        suit_returns_hint=False,
        keep_score_on_boom=True,
        random_first=True,
    ),
}


@dataclass
class Held:
    """A card in a hand, and each hint since it was drawn, with the cards that it touches."""

    card: str
    told: list[tuple[str, set[str]]] = field(default_factory=list)

    def could_be(self, card: str) -> bool:
        return all((card in touched) == (self.card in touched) for _, touched in self.told)

    @property
    def touched_by(self) -> set[str]:
        return {hint for hint, touched in self.told if self.card in touched}


class Parade:
    def __init__(
        self,
        preset: str = "air-parade",
        seed: int = 0,
        deck: list[str] | None = None,
        first: int | None = None,
        **options: Any,
    ) -> None:
        self.options = rules = replace(PRESETS[preset], **options)
        self.hand_size = rules.hand_size or {2: 5, 3: 5, 4: 4, 5: 4, 6: 3}[rules.players]
        table = rules.variant or variants.plain_table(rules.letters[: rules.suits], rules.ranks)
        self.table = table = variants.table_of(table) if isinstance(table, str) else table
        self.suits = list(rules.letters[: len(table.piles)])
        self.ranks = sorted(set(map(str, table.piles[0])))
        piles = zip(self.suits, table.piles, strict=True)
        self.all_cards = [f"{suit}{rank}" for suit, pile in piles for rank in pile]
        self.identities = list(dict.fromkeys(self.all_cards))
        self.touched = {
            hint: {f"{self.suits[place]}{rank}" for place, rank in cards}
            for hint, cards in (table.suit_hints | table.rank_hints).items()
        }

        self.deck = shuffle.shuffled(self.all_cards, seed, deck or [])
        self.hands = [
            [Held(self.deck.pop(0)) for _ in range(self.hand_size)] for _ in range(rules.players)
        ]
        self.piles = dict.fromkeys(self.suits, 0)
        self.discards: list[str] = []
        self.hints: float = rules.hints
        self.booms = rules.booms
        self.tokens_lost: float = 0  # spent on hints, or missed
        self.last_hint = ""
        self.had_last_turn: set[int] = set()
        self.last_move: dict[str, Any] = {}
        if first is None:
            first = shuffle.first_player(rules.players, seed) if rules.random_first else 0
        self.player = first

    def copies(self, card: str) -> int:
        return self.all_cards.count(card)

    def pile_of(self, suit: str) -> list[str]:
        """A finished pile, from the bottom up."""
        return [card for card in self.identities if card[0] == suit]

    def is_played(self, card: str) -> bool:
        return card in self.pile_of(card[0])[: self.piles[card[0]]]

    def kind_of(self, hint: str) -> str:
        return "suit" if hint in self.table.suit_hints else "rank"

    def all_moves(self) -> list[tuple[str, int, str]]:
        """Every move as (kind, slot or seats ahead, suit or rank), in the order of their ids."""
        slots = range(self.hand_size)
        others = range(1, self.options.players)
        return (
            [("discard", slot, "") for slot in slots]
            + [("play", slot, "") for slot in slots]
            + [("hint", ahead, suit) for ahead in others for suit in self.table.suit_hints]
            + [("hint", ahead, rank) for ahead in others for rank in self.table.rank_hints]
            + ([("play", -1, "")] if self.options.deck_plays else [])
            + ([("discard", -1, "")] if self.options.deck_plays and self.table.inverted else [])
        )

    def seat_ahead(self, seats: int) -> int:
        return (self.player + seats) % self.options.players

    def is_legal(self, kind: str, number: int, about: str, may_be_empty: bool = False) -> bool:
        if kind == "hint":
            if self.hints < 1 or (self.table.alternating and self.kind_of(about) == self.last_hint):
                return False
            cards = self.touched[about]
            matches = any(held.card in cards for held in self.hands[self.seat_ahead(number)])
            return matches or may_be_empty or self.options.empty_hints or not cards
        if number < 0:
            return len(self.deck) == 1
        if number >= len(self.hands[self.player]):
            return False
        if kind == "play" or self.options.discard_at_max_hints or self.table.inverted:
            return True
        return self.hints < self.options.hints

    def legal_actions(self) -> list[int]:
        if self.done:
            return []
        moves = list(enumerate(self.all_moves()))
        legal = [action for action, move in moves if self.is_legal(*move)]
        return legal or [action for action, move in moves if self.is_legal(*move, True)]

    def is_playable(self, card: str) -> bool:
        return self.pile_of(card[0]).index(card) == self.piles[card[0]]

    @property
    def token_won(self) -> float:
        return 0.5 if self.table.clue_starved else 1

    def regain_hint(self) -> None:
        self.hints = min(self.hints + self.token_won, self.options.hints)

    def play(self, card: str) -> None:
        if self.is_playable(card):
            self.piles[card[0]] += 1
            if card == self.pile_of(card[0])[-1] and self.options.suit_returns_hint:
                if self.hints == self.options.hints:
                    self.tokens_lost += self.token_won
                self.regain_hint()
        else:
            self.discards.append(card)
            self.booms -= 1
            self.tokens_lost += self.token_won

    @staticmethod
    def cycle(hand: list[Held]) -> None:
        untouched = [slot for slot, held in enumerate(hand) if not held.touched_by]
        if untouched:
            hand.append(hand.pop(untouched[0]))

    def apply(self, action: int, draw: str | None = None) -> None:
        if action not in self.legal_actions():
            raise ValueError(f"action {action} is illegal")
        kind, number, about = self.all_moves()[action]
        if draw is not None:
            self.deck.remove(draw)
            self.deck.insert(0, draw)
        if not self.deck and not self.options.all_or_nothing:
            self.had_last_turn.add(self.player)

        self.last_move = {"player": self.player, "kind": kind}
        if kind == "hint":
            self.hints -= 1
            self.tokens_lost += 1
            hand = self.hands[self.seat_ahead(number)]
            for held in hand:
                held.told.append((about, self.touched[about]))
            touched = [slot for slot, held in enumerate(hand) if held.card in self.touched[about]]
            self.last_hint = self.kind_of(about)
            if self.options.card_cycle:
                self.cycle(self.hands[self.player])
            self.last_move.update(target=self.seat_ahead(number), about=about, touched=touched)
        else:
            card = self.deck.pop() if number < 0 else self.hands[self.player].pop(number).card
            hints = self.hints
            if self.suits.index(card[0]) in self.table.inverted:
                kind = "discard" if kind == "play" else "play"
            self.last_move.update(kind=kind, slot=number, card=card, scored=self.is_playable(card))
            if kind == "play":
                self.play(card)
            else:
                self.discards.append(card)
                self.regain_hint()
            self.last_move["regained"] = self.hints > hints
            if self.deck:
                self.hands[self.player].append(Held(self.deck.pop(0)))
        self.player = self.seat_ahead(1)

    def after(self, action: int, draw: str | None = None) -> Parade:
        game = copy.copy(self)
        game.hands = [[Held(held.card, list(held.told)) for held in hand] for hand in self.hands]
        game.deck = list(self.deck)
        game.discards = list(self.discards)
        game.piles = dict(self.piles)
        game.had_last_turn = set(self.had_last_turn)
        game.apply(action, draw)
        return game

    @property
    def stuck(self) -> bool:
        within_reach = list(self.deck)
        for seat, hand in enumerate(self.hands):
            if seat not in self.had_last_turn:
                within_reach += [held.card for held in hand]
        return not any(self.is_playable(card) for card in within_reach)

    @property
    def fell_short(self) -> bool:
        if not self.options.all_or_nothing or all(map(self.is_played, self.identities)):
            return False
        lost = any(self.discards.count(card) == self.copies(card) for card in self.discards)
        return lost or self.booms == 0 or (not self.hands[self.player] and self.hints < 1)

    @property
    def done(self) -> bool:
        return (
            self.booms == 0
            or self.fell_short
            or sum(self.piles.values()) == len(self.identities)
            or len(self.had_last_turn) == self.options.players
            or (self.options.end_when_stuck and self.stuck)
        )

    @property
    def score(self) -> int:
        if self.fell_short or (self.booms == 0 and not self.options.keep_score_on_boom):
            return 0
        return sum(self.piles.values())
