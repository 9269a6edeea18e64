"""What `learned` can say of a move. A network has no reasons, only a preference."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from airparade.core.bot_names import bot

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from airparade._core import View

_KINDS = {
    "play": "a play",
    "discard": "a discard",
    "hint": "a hint",
    "offer": "an offer",
    "accept": "accepting",
    "reject": "rejecting",
    "pass": "passing",
    "down": "putting the hand down",
}


def reason_for(view: View, action: int, logits: NDArray[np.float64], has_conventions: bool) -> str:
    chances = np.nan_to_num(np.exp(logits - logits[action]))
    share = f"{min(1 / chances.sum(), 0.99):.0%}"
    if has_conventions:
        expert: Any = bot("expert")
        usual, reason = expert.explain(view)
        if usual == action:
            return f"{reason} My network gives this move {share}."
        other = _other(view, action, usual)
        return f"My rules would choose {other}, but my network gives this move {share}."
    chances[action] = 0
    if not chances.any():
        return "I have no other move."
    second = _other(view, action, int(chances.argmax()))
    return f"My network gives this move {share}, and its second choice is {second}."


def _other(view: View, made: int, action: int) -> str:
    actions = view.game.notation.actions
    kind = actions[action].kind
    if kind != actions[made].kind:
        return _KINDS[kind]
    return "handing back another card" if kind == "accept" else f"another {kind}"
