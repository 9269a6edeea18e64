"""Pace and efficiency, by the definitions of hanab.live."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade.games.parade.deck import deck_of

if TYPE_CHECKING:
    from airparade._core import PositionBase


def _needed(table: PositionBase) -> int:
    return ~table.useless & (1 << len(table.game.cards)) - 1


def pace(table: PositionBase) -> int | None:
    if table.done or table.deck_size == 0:
        return None
    return table.deck_size + table.game.players - _needed(table).bit_count()


def efficiency(table: PositionBase) -> float | None:
    hints = _hints_lost(table)
    if hints == 0:
        return None
    needed = _needed(table)
    touched = sum(bool(could & needed) for could in _touched_cards(table))
    return (sum(table.piles) + min(touched, needed.bit_count())) / hints


def _hints_lost(table: PositionBase) -> float:
    """A boom wastes the token of a discard, as does finishing a pile with all tokens in hand."""
    options = table.game.options
    token = 0.5 if deck_of(options).half_hints else 1
    ranks = options["ranks"]
    lost = 0.0
    for move in table.history:
        if move.kind == "hint":
            lost += 1
        elif move.kind == "play" and not move.scored:
            lost += token
        elif move.scored and move.card and move.card.identity % ranks == ranks - 1:
            lost += token * (options["suit_returns_hint"] and not move.regained_hint)
    return lost


def _touched_cards(table: PositionBase) -> list[int]:
    """For each card in a hand that a hint has touched, the identities that it could be."""
    seen = [card for hand in table.visible_hands for card in hand if card is not None]
    unseen = list(table.game.copies)
    for card in *seen, *table.discards:
        unseen[card.identity] -= 1
    left = sum(1 << identity for identity, copies in enumerate(unseen) if copies > 0)
    return [
        mask & left if card is None else 1 << card.identity
        for hand in zip(table.visible_hands, table.masks, table.named, strict=True)
        for card, mask, named in zip(*hand, strict=True)
        if any(named)
    ]
