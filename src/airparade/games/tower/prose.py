"""Tower's rules, and a seat's view, in whole sentences."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from airparade.errors import TooComplex
from airparade.games.tower.notation import SIDES
from airparade.games.words import listed, percent

if TYPE_CHECKING:
    from airparade._core import Game, View


def rules(game: Game) -> Iterator[str]:
    """A paragraph at a time."""
    options = game.options
    shape = "ring, so the two ends are neighbours" if options["ring"] else "line"
    yield (
        f"You are one of {game.players} players in Tower of Hanabi, a cooperative card game. The "
        f"seats are numbered from 0 and stand in a {shape}. The seat before yours is on your "
        "left. Each player holds three cards, in slots 0 to 2, and sees only the neighbours' "
        f"cards. The types of card are {listed(game.cards)}, with three copies of each. "
        + ("Three cards stay out of the game, unseen." if options["pocket"] else "All are dealt.")
    )
    yield (
        "At the end, a pair in a hand scores 1 point. A triple scores 3, and gives each neighbour "
        "1 more. The team's score is the sum of all the players' points."
    )
    yield "\n".join(_moves(game))
    yield (
        "A player also goes down after a turn if no neighbour is up, or if they have no hint left "
        "and no card that a neighbour may take. The game ends when all who are up pass in a row."
    )


def _moves(game: Game) -> Iterator[str]:
    yield "The players who are up take turns, and every move is public. On your turn you may:"
    yield (
        "- Offer one of your cards to a neighbour who is up. They reject it, or accept and hand "
        "you one of theirs, and the two cards swap places. A card never goes to a player who has "
        "held it. A rejected offer cannot be repeated until somebody trades or hints."
    )
    if (limit := game.options["rejections"]) is not None:
        yield f"  After {limit} rejections in the game, every offer must be accepted."
    yield (
        "- Hint a type to a neighbour who is up. Everybody learns which of their cards have that "
        f"type and which do not. The hints of each player are limited to {game.options['hints']}."
    )
    yield "- Pass."
    yield "- Go down. You then trade and hint no more, but your hand still scores."


def table(view: View, deductions: bool) -> Iterator[str]:
    """A line at a time."""
    notation = view.game.notation
    for side, name in enumerate(SIDES):
        if (neighbour := notation.neighbour(view.seat, side)) is not None:
            yield f"Seat {neighbour} is on your {name}."
    yield f"Passes in a row: {view.passes}."
    if view.rejections_left is not None:
        yield f"Rejections left: {view.rejections_left}."
    if view.offer is not None:
        yield f"Seat {view.offer[0]} offers its slot {view.offer[1]} to seat {view.player}."
    counted = _counted(view) if deductions else {}
    for seat, hand in enumerate(view.visible_hands):
        whose = "Your hand" if seat == view.seat else f"The hand of seat {seat}"
        status = f"up, hints left: {view.hints_left[seat]}" if view.up[seat] else "down"
        yield f"{whose} ({status}):"
        for slot, card in enumerate(hand):
            line = f"- slot {slot}: {card or 'hidden'}."
            if told := notation.knowledge(view.masks[seat][slot]):
                line += f" Hints say that it is {told}."
            if earlier := sorted(view.holders[seat][slot] - {seat}):
                line += f" It cannot go back to seat {listed(earlier, 'or')}."
            if seat == view.seat and card is None and counted:
                line += f" By counting it is {counted[slot]}."
            yield line


def _counted(view: View) -> dict[int, str]:
    """By own slot. Empty where the count would take too long."""
    counted = {}
    with contextlib.suppress(TooComplex):
        for slot, chances in enumerate(view.marginals()):
            types = zip(view.game.cards, chances, strict=True)
            counted[slot] = ", ".join(f"{it} {percent(chance)}" for it, chance in types if chance)
    return counted
