"""Air Parade's table as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from airparade.games.parade.looks import looks_of
from airparade.games.spec import Data

if TYPE_CHECKING:
    from airparade._core import State, View


def _first_of(cards: Sequence[str], suit: str) -> str:
    return next(card for card in cards if card[0] == suit)


def draw(table: State | View) -> Data:
    game = table.game
    options = table.game.options
    deck = table.game.notation.deck
    hints = deck.suit_hints | deck.rank_hints

    def slot(card: str | None, mask: int) -> Data:
        suits, ranks = game.notation.known(mask)
        return {"card": card, "suits": suits, "ranks": ranks}

    return {
        "hands": [
            list(map(slot, *hand)) for hand in zip(table.visible_hands, table.masks, strict=True)
        ],
        "suits": deck.suit_names,
        "looks": looks_of(deck) if deck.title else {},
        "variant": deck.title,
        "copies": game.copies,
        "hint_rows": [list(deck.suit_hints), list(deck.rank_hints)],
        "touches": {hint: game.cards_in(cards) for hint, cards in hints.items()},
        "half_hints": deck.half_hints,
        "alternating": deck.alternating,
        "inverted": list(deck.inverted),
        "reversed": [suit for suit in deck.suit_names if _first_of(deck.cards, suit)[1] != "1"],
        "tops": game.notation.tops(table.piles),
        "playable": game.cards_in(table.playable),
        "ranks": options["ranks"],
        "piles": table.piles,
        "discards": table.discards,
        "deck_size": table.deck_size,
        "turns_left": table.turns_left,
        "pace": table.pace,
        "efficiency": table.efficiency,
        "score": table.score,
        "max_score": game.max_score,
        "hints": table.hints,
        "max_hints": options["hints"],
        "booms": table.booms,
        "max_booms": options["booms"],
    }
