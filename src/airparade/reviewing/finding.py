"""What a judge finds of one move."""

from typing import NamedTuple

from airparade._core import View
from airparade.games.history import seat_name


class Finding(NamedTuple):
    verdict: str = "fine"
    reason: str | None = None
    better: int | None = None
    loss: float = 0.0
    stderr: float = 0.0


def in_words(view: View, action: int, names: tuple[str, ...] | None) -> str:
    """A move that could have been made. Cards count from 1."""
    notation = view.game.notation
    info = notation.actions[action]
    card = "the deck's last card" if info.slot is None else f"card {info.slot + 1}"
    other = seat_name(notation.target(view.player, info) or 0, names)
    return {
        "play": f"playing {card}",
        "discard": f"discarding {card}",
        "hint": f"hinting {info.about} to {other}",
        "offer": f"offering {card} to {other}",
        "accept": f"accepting, and handing back {card}",
        "reject": "rejecting the offer",
        "pass": "passing",
        "down": "putting the hand down",
    }[info.kind]
