"""The bots that the new-game form offers."""

from __future__ import annotations

from collections.abc import Iterable

import airparade as ap
from airparade.reviewing.verdicts import is_built_in

_ABOUT = {
    "companion": "plays like a person",
    "trader": "plays like a person",
    "tips": "the same, a little weaker",
    "expert": "strict conventions",
    "learned": "a trained network",
    "hat": "hints in code",
    "search": "slow and strong",
}
SEARCHERS = ("search", "ismcts")


def bots_for(game: ap.Game, own_bots: Iterable[str]) -> list[dict[str, str]]:
    """The best partner for a person comes first."""
    names = [name for name in [*_ABOUT, *ap.BOTS] if name in SEARCHERS or is_built_in(name, game)]
    names = [game.spec.defaults.partner_bot, *names, *own_bots]
    return [{"name": name, "about": _ABOUT.get(name, "")} for name in dict.fromkeys(names)]
