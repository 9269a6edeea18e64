"""What follows from a view: overlays and marginals."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from airparade.errors import AirParadeError
from airparade.numba.calls import Words, caller, jit
from airparade.numba.positions import (
    _VIEW,
    _below,
    _checked_position,
    _functions,
    hand_size,
    identities,
    players,
)

_count_hands = caller("count_hands")
_overlay = caller("overlay")
_deck_overlay = caller("deck_overlay")


@jit
def _by_identity(rules: Words, out: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if len(out) != identities(rules) or out.itemsize != 1:
        raise AirParadeError("out must be a uint8 array with an entry for each identity")
    out[0] = 0  # a read-only array fails to compile here
    return out


@jit
def overlay(rules: Words, view: Words, seat: int, slot: int, out: NDArray[np.uint8]) -> None:
    """Write `View.overlay` as the copies of each identity."""
    functions = _functions(rules)
    seen = _checked_position(rules, view, _VIEW)
    place = _below(seat, players(rules)), _below(slot, hand_size(rules))
    _overlay(functions, (rules, seen, place[0], place[1], _by_identity(rules, out)))


@jit
def deck_overlay(rules: Words, view: Words, out: NDArray[np.uint8]) -> None:
    """Write `View.deck_overlay` as the copies of each identity."""
    _deck_overlay(
        _functions(rules), (rules, _checked_position(rules, view, _VIEW), _by_identity(rules, out))
    )


@jit
def marginals(rules: Words, view: Words, out: NDArray[np.float64]) -> float:
    """Write `View.marginals` into float64 [hand_size, identities], and return `count_hands`.

    That is -1, and `out` is zeros, if a Tower view is too tangled.
    """
    functions = _functions(rules)
    if out.shape != (hand_size(rules), identities(rules)) or out.itemsize != 8:
        raise AirParadeError("out must be a float64 array [hand_size, identities]")
    out[:] = 0
    hands = _count_hands(
        functions, (rules, _checked_position(rules, view, _VIEW), 0, out.reshape(out.size))
    )
    out /= max(hands, 1.0)
    return float(hands)
