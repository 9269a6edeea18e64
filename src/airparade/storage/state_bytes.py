"""The layout of the bytes of states and views, which docs/formats.md describes."""

import struct
import zlib
from typing import NamedTuple

from airparade.errors import DamagedData

MAGIC = b"AIRP"
VERSION = 3
MAX_BYTES = 8_000_000  # room for the longest game of Tower
_HEADER = struct.Struct("<4sBBBBHH")


class StoredTable(NamedTuple):
    version: int
    viewer: int
    first: int
    done: bool
    game: bytes
    start: bytes
    actions: bytes


def to_bytes(table: StoredTable) -> bytes:
    header = _HEADER.pack(MAGIC, *table[:4], len(table.game), len(table.start))
    body = header + table.game + table.start + table.actions
    return body + zlib.crc32(body).to_bytes(4, "little")


def read_bytes(data: bytes | bytearray | memoryview) -> StoredTable:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected bytes, not {type(data).__name__}")
    if memoryview(data).nbytes > MAX_BYTES:
        raise DamagedData(f"a state has {MAX_BYTES:,} bytes at most")
    data = bytes(data)
    if not data.startswith(MAGIC) or len(data) < _HEADER.size + 4:
        raise DamagedData("these bytes are not a state or a view, or are cut short")
    _, version, viewer, first, done, game_size, start_size = _HEADER.unpack_from(data)
    if version > VERSION:
        raise DamagedData(
            f"these bytes have format version {version}: they are damaged, or from a newer release"
        )
    if zlib.crc32(data[:-4]).to_bytes(4, "little") != data[-4:]:
        raise DamagedData("these bytes are damaged: their checksum is wrong")
    body = data[_HEADER.size : -4]
    start = body[game_size : game_size + start_size]
    if not version or len(start) != start_size:
        raise DamagedData("these bytes are damaged: the header does not fit the rest")
    actions = body[game_size + start_size :]
    return StoredTable(version, viewer, first, bool(done), body[:game_size], start, actions)
