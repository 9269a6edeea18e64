"""A belief that reads the partners. Its array ends in its number of hands and its team."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade.errors import AirParadeError
from airparade.numba.calls import Words, caller, directory, jit
from airparade.numba.positions import (
    _FINGERPRINT,
    _VIEW,
    _WORDS,
    _blank,
    _checked_position,
    _functions,
    _stream,
)
from airparade.numba.teams import _entry

_belief_size = caller("belief_size")
_believe = caller("believe")
_sample_belief = caller("sample_belief")
_HANDS = -2
_TEAM = -1


@jit
def _words(rules: Words, team: int, hands: int) -> int:
    if not 0 < hands <= 1_000_000:
        raise AirParadeError("a belief holds 1 to 1,000,000 hands")
    size = _belief_size(_functions(rules), (directory(_entry(rules, team) + 1), hands))
    return int(np.int64(size)) // 8 + 2


@jit
def _team_for(rules: Words, team: int, belief: Words) -> Any:
    fits = len(belief) > 2 and belief.itemsize == 8 and belief[_TEAM] == team
    if not fits or len(belief) != _words(rules, team, int(np.int64(belief[_HANDS]))):
        raise AirParadeError("a belief must come from new_belief, for the same team")
    return directory(_entry(rules, team) + 1)


@jit
def new_belief(rules: Words, team: int, hands: int) -> Words:
    """Room for so many hands. Use it again at each turn, since it caches the partners' answers."""
    belief = np.zeros(_words(rules, team, hands), np.uint64)
    belief[_HANDS] = hands
    belief[_TEAM] = team
    return belief


@jit
def believe(
    rules: Words,
    team: int,
    belief: Words,
    view: Words,
    history: NDArray[Any],
    floor: float = 0.01,
    seed: int = 0,
) -> int:
    """Weigh hands by the team's chance of each partner's move, at least `floor`; count them."""
    seated = _team_for(rules, team, belief)
    seen = _checked_position(rules, view, _VIEW)
    belief[_TEAM] = team  # a read-only array fails to compile here
    given = (seated, belief, belief[_HANDS], seen, history, len(history), floor, seed)
    count = _believe(_functions(rules), given)
    if count < 0:
        raise AirParadeError(
            "a belief needs a seat's view, the moves that led to it, a floor from 0 to 1, "
            "and policies that do not fail"
        )
    return int(count)


@jit
def sample_belief(rules: Words, team: int, belief: Words, rng: Words, out: Words) -> bool:
    """Write a position that is drawn by weight. False if the belief holds no hand."""
    seated = _team_for(rules, team, belief)
    if not _sample_belief(_functions(rules), (seated, belief, _stream(rng), _blank(out))):
        return False
    out[_WORDS] = rules[_FINGERPRINT]
    return True
