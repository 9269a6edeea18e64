"""A table as plain data, for drawing. Given a View, it can hold only what that seat knows."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from airparade.errors import TooComplex
from airparade.games.history import Move, seat_name

if TYPE_CHECKING:
    from airparade._core import Game, State, View
    from airparade.games.cards import Card

Data = dict[str, Any]
_MOST_COUNTED = 8  # players; past that, exact counts can take seconds


def scene_of(table: State | View, names: Sequence[str] | None = None) -> Data:
    game = table.game
    return {
        "preset": game.name,
        "title": game.spec.title(game),
        "drawing": game.spec.family,
        "turn": table.turn,
        "player": table.player,
        "seat": table.seat,
        "done": table.done,
        "end": table.end,
        "names": [seat_name(seat, names) for seat in range(game.players)],
        "cards": game.cards,
        "history": [
            {
                "text": told(game, move, names),
                "kind": move.kind,
                "player": move.player,
                "target": move.target,
                "about": move.about,
                "touched": move.touched,
                "slot": move.slot,
                "card": move.card,
                "scored": move.scored,
            }
            for move in table.history
        ],
        **game.spec.draw(table),
    }


def told(game: Game, move: Move, names: Sequence[str] | None) -> str:
    """A move in the table's words, which count a hand's cards from 1 and name the suits."""
    words: dict[str, Any] = {
        "slot": None if move.slot is None else move.slot + 1,
        "touched": [slot + 1 for slot in move.touched],
        "card": move.card and game.notation.spoken(move.card),
    }
    return move._replace(**words).tell(names, "card")


def _hand_overlays(view: View, seat: int, slots: int) -> list[dict[Card, int]]:
    """Of a face-up card, what its holder can tell. Of another, what the viewer can, exactly."""
    shown = view.visible_hands[seat]
    if all(shown) and seat != view.seat:
        return [view.overlay(seat, slot) for slot in range(slots)]
    unseen = view.deck_overlay()
    masks = view.masks[seat]
    possible = [[mask >> card.identity & 1 for card in view.game.cards] for mask in masks]
    if view.game.players <= _MOST_COUNTED:
        with contextlib.suppress(TooComplex):
            possible = view.marginals_of(seat).tolist()
    return [
        {card: 1} if card else {it: copies for it, copies in unseen.items() if fits[it.identity]}
        for card, fits in zip(shown, possible, strict=False)
    ]


def overlays_of(view: View) -> Data:
    """What a click on each card, or on the deck, opens."""
    seats = enumerate(view.masks)
    return {
        "cards": [_hand_overlays(view, seat, len(hand)) for seat, hand in seats],
        "deck": view.deck_overlay(),
        "playable": view.game.spec.chances_to_play(view),
    }


def move_of(view: View, action: int) -> Data:
    """One of the viewer's actions, spelt out."""
    game = view.game
    info = game.notation.actions[action]
    return {
        "action": action,
        "kind": info.kind,
        "slot": info.slot,
        "target": game.notation.target(view.player, info),
        "about": info.about,
    }
