"""The bytes of states and views, which pickles hold too. docs/formats.md has the layout.

Bytes hold a start and the actions since, and are loaded by replaying them under the rules. So
whatever loads is a position that the game can reach.
"""

from __future__ import annotations

import functools
import json
import struct
import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from airparade._objects.rng import Rng
from airparade.errors import AirParadeError, DamagedData

if TYPE_CHECKING:
    from airparade._core import Game

MAGIC = b"AIRP"
VERSION = 3
MAX_BYTES = 8_000_000  # room for the longest game of Tower
_HEADER = struct.Struct("<4sBBBBHH")
_EVERYONE = 254
_NOBODY = 255


@functools.lru_cache(maxsize=64)
def _write_game(game: Game) -> bytes:
    return json.dumps([game.name, game.changed_options], separators=(",", ":")).encode()


@functools.lru_cache(maxsize=64)
def _read_game(text: bytes, load: Callable[..., Game]) -> Game:
    name, options = json.loads(text)
    return load(name, **options)


def _any_world(view: Any) -> Any:
    if view.seat is not None:
        return view.sample(Rng(0))
    # No seat can sample a public view, so its hidden cards are matched to the unseen copies.
    hidden = view.game._spec.hidden_cards(view)[0]
    masks = view.masks
    copies = [card.identity for card, count in view.deck_overlay().items() for _ in range(count)]
    owners: dict[int, Any] = {}

    def make_room(card: Any, tried: set[int]) -> bool:
        for copy, identity in enumerate(copies):
            if copy not in tried and masks[card.seat][card.slot] >> identity & 1:
                tried.add(copy)
                if copy not in owners or make_room(owners[copy], tried):
                    owners[copy] = card
                    return True
        return False

    for card in hidden:
        make_room(card, set())
    places = bytes(card.seat * view.game.hand_size + card.slot for card in owners.values())
    row = np.array([[copies[copy] for copy in owners]], np.uint8)
    return view._supposing(places, row, 0, view.turn)[0]


def _viewer_byte(table: Any) -> int:
    if table._is_state:
        return _NOBODY
    return _EVERYONE if table.seat is None else table.seat


def to_bytes(table: Any) -> bytes:
    # A view is stored as one fixed sample of it, which by construction tells nothing more.
    state = table.clone() if table._is_state else _any_world(table)
    root = state.at_turn(0)
    deal = root._deal()
    start = root.to_text().encode() if deal is None else deal
    game = _write_game(state.game)
    header = _HEADER.pack(
        MAGIC,
        state.game._spec.format_version(state.game),
        _viewer_byte(table),
        _NOBODY if deal is None else root.player,
        state.done,
        len(game),
        len(start),
    )
    body: bytes = header + game + start + bytes(state.actions)
    return body + zlib.crc32(body).to_bytes(4, "little")


def read_bytes(data: bytes | bytearray | memoryview, load: Callable[..., Game]) -> Any:
    """The State or View that `to_bytes` stored, with its game and its history."""
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected bytes, not {type(data).__name__}")
    if memoryview(data).nbytes > MAX_BYTES:
        raise DamagedData(f"a state has {MAX_BYTES:,} bytes at most")
    data = bytes(data)
    if not data.startswith(MAGIC) or len(data) < _HEADER.size + 4:
        raise DamagedData("these bytes are not a state or a view, or are cut short")
    _, version, seat, first, done, game_size, start_size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise DamagedData(
            f"these bytes have format version {version}: they are damaged, or from a newer release"
        )
    if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
        raise DamagedData("these bytes are damaged: their checksum is wrong")
    body = data[_HEADER.size : -4]
    start = body[game_size : game_size + start_size]
    actions = body[game_size + start_size :]
    try:
        if not version or len(start) != start_size:
            raise DamagedData("the header does not fit the rest")
        game = _read_game(body[:game_size], load)
        if first == _NOBODY:
            state = game.from_text(start.decode())
        else:
            state = game.new(deck=list(start), first=first)
        state._replay(actions, bool(done))
        if seat == _EVERYONE:
            return state.public_view()
        return state if seat == _NOBODY else state.view(seat)
    except (ValueError, TypeError, RecursionError) as error:
        cause = error if isinstance(error, AirParadeError) else "their text cannot be read"
        raise DamagedData(f"these bytes are damaged: {cause}") from None
