"""Tower's table as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade.games.spec import Data

if TYPE_CHECKING:
    from airparade._core import State, View


def draw(table: State | View) -> Data:
    game = table.game
    notation = table.game.notation
    beside = [[notation.neighbour(seat, side) for side in (0, 1)] for seat in range(game.players)]
    hands = []
    for seat, hand in enumerate(zip(table.visible_hands, table.masks, strict=True)):
        face_up = table.seat is None or seat in beside[table.seat]
        hands.append(
            [
                {"card": card if face_up else None, "seen": card, "told": notation.knowledge(mask)}
                for card, mask in zip(*hand, strict=True)
            ]
        )
    scene = {
        "hands": hands,
        "ring": game.options["ring"],
        "neighbours": beside,
        "up": table.up,
        "hints_left": table.hints_left,
        "offer": table.offer,
        "rejections_left": table.rejections_left,
    }
    if table._is_state:
        own = [{1: 3, 2: 1, 3: 0}[len(set(hand))] for hand in table.visible_hands]
        points = [
            {"hand": hand, "bonus": all - hand} for hand, all in zip(own, table.scores, strict=True)
        ]
        scene |= {"score": table.score, "points": points}
    return scene
