"""A State or a View as HTML for Jupyter, with the table's own style sheet and no script."""

from __future__ import annotations

import functools
from html import escape
from importlib import resources
from typing import TYPE_CHECKING

from airparade.games.drawing.scene import Data, scene_of

if TYPE_CHECKING:
    from airparade._core import State, View


@functools.cache
def _style() -> str:
    return (resources.files("airparade.games.drawing") / "static" / "cards.css").read_text("utf-8")


def _tag(classes: str, content: str = "", style: str = "") -> str:
    styled = style and f' style="{escape(style)}"'
    return f'<span class="{classes}"{styled}>{content}</span>'


def _look(scene: Data, suit: str) -> str:
    return ";".join(map(":".join, scene["looks"].get(suit, {}).items()))


def _face(scene: Data, card: str | None, size: str = "") -> str:
    if card is None:
        return _tag(f"ap-card ap-back {size}")
    if len(card) == 1:
        return _tag(f"ap-card ap-type {size}", _tag("ap-rank", card), f"--type:{ord(card) - 65}")
    empty = " ap-empty" * (card[1] == "0")
    marks = _tag("ap-rank", "" if empty else card[1]) + _tag("ap-symbol")
    return _tag(f"ap-card ap-{card[0]} {size}{empty}", marks, _look(scene, card[0]))


def _told(scene: Data, slot: Data) -> str:
    if "told" in slot:
        return f"seen: {slot['seen']}" if slot["seen"] and not slot["card"] else str(slot["told"])
    suits = slot["suits"] if len(slot["suits"]) < len(scene["suits"]) else ""
    ranks = slot["ranks"] if len(slot["ranks"]) < scene["ranks"] else ""
    symbols = (_tag(f"ap-symbol ap-{suit}", "", _look(scene, suit)) for suit in suits)
    return _tag("", "".join(symbols)) + _tag("", ranks)


def _seat(scene: Data, seat: int) -> str:
    name = escape(scene["names"][seat])
    if "up" in scene:
        name += f" · hints {scene['hints_left'][seat]}" if scene["up"][seat] else " · down"
    slots = "".join(
        _tag("ap-slot", _face(scene, slot["card"]) + _tag("ap-told", _told(scene, slot)))
        for slot in scene["hands"][seat]
    )
    moving = " ap-moving" * (seat == scene["player"] and not scene["done"])
    return _tag(f"ap-seat{moving}", _tag("ap-name", name) + _tag("ap-row", slots))


def table_html(table: State | View) -> str:
    scene = scene_of(table)
    facts = [
        escape(scene.get("variant") or scene["preset"]),
        f"over ({scene['end']})" if scene["done"] else f"turn {table.turn + 1}",
    ]
    labels = {"score": "score", "hints": "hints", "booms": "booms", "deck_size": "deck"}
    facts += [f"{label} {scene[name]}" for name, label in labels.items() if name in scene]
    rows = [" · ".join(facts)]
    if "piles" in scene:
        rows.append("".join(_face(scene, top) for top in scene["tops"]))
        rows.append("".join(_face(scene, card, "ap-small") for card in scene["discards"]))
    rows.append("".join(_seat(scene, seat) for seat in range(table.game.players)))
    rows += [escape(move["text"]) for move in scene["history"][-1:]]
    body = "".join(_tag("ap-row ap-wrap", row) for row in rows if row)
    return f'<style>{_style()}</style><div class="ap ap-notebook">{body}</div>'
