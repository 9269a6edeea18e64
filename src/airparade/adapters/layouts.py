"""The observations that the best published Hanabi networks take, made from this engine's own.

They follow the encoder that Hu and others used for SAD (2020), Other-Play (2020) and Off-Belief
Learning (2021).
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import Game
from airparade.adapters._floats import write_v0
from airparade.errors import AirParadeError, InvalidOption, unknown

__all__ = ["NAMES", "convert", "size"]

NAMES = ("v0", "obl", "sad")


def _margins(game: Game, name: str) -> tuple[int, slice]:
    """The zeros before the observation, and the part of it that is repeated after it."""
    if name not in NAMES:
        raise InvalidOption(unknown("layout", str(name), NAMES))
    layout = game.observation_layout
    if "knowledge" not in layout or "last_player" not in layout:
        raise InvalidOption("these layouts are for plain games of Hanabi and Air Parade")
    own_hand = 0 if name == "v0" else game.hand_size * len(game.cards)
    last_move = slice(layout["last_player"].start, layout["last_outcome"].stop)
    return own_hand, last_move if name == "sad" else slice(0, 0)


def size(game: Game, name: str) -> int:
    """The numbers in a layout: for two-player Hanabi 658, 783 and 838."""
    own_hand, repeated = _margins(game, name)
    return own_hand + game.observation_size + int(repeated.stop - repeated.start)


def convert(
    game: Game, obs: ArrayLike, name: str, out: NDArray[np.float32] | None = None
) -> NDArray[np.float32]:
    """Observations [n, observation] as float32 in the layout "v0", "obl" or "sad"."""
    own_hand, repeated = _margins(game, name)
    bits = np.ascontiguousarray(obs)
    if bits.dtype.char not in "?bB" or bits.shape[1:] != (game.observation_size,):
        raise AirParadeError(
            f"obs must be bytes of shape (n, {game.observation_size}), "
            f"not {bits.dtype} of {bits.shape}"
        )
    if bits.view(np.uint8).max(initial=0) > 1:
        raise AirParadeError("obs must hold only 0 and 1")
    shape = len(bits), size(game, name)
    if out is None:
        out = np.empty(shape, np.float32)
    if out.shape != shape or out.dtype != np.float32 or not out.flags.carray:
        raise AirParadeError(f"out must be a writable, contiguous float32 array of shape {shape}")
    end = own_hand + game.observation_size
    write_v0(game, bits.view(np.uint8), out[:, own_hand:end])
    out[:, :own_hand] = 0
    out[:, end:] = bits[:, repeated]
    return out
