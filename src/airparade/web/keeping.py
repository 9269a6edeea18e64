"""The games at the table as records in a folder, so that they outlast the server."""

from __future__ import annotations

import logging
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import airparade as ap
from airparade.web.rooms import MAX_KEPT, Room

_ID = re.compile(r"[\w-]{22}", re.ASCII)
_SUFFIX = ".table.json"  # no other file in the folder is ever removed


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def save(self, key: str, room: Room) -> None:
        """A game goes on even if it cannot be kept."""
        file = self.path / f"{key}{_SUFFIX}"
        try:
            if not file.exists():
                self._make_room()
            ap.write_records(file, [room.record()])
        except (OSError, ap.AirParadeError) as error:
            logging.getLogger(__name__).warning("this game cannot be kept: %s", error)

    def _make_room(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        files = sorted(self.path.glob(f"*{_SUFFIX}"), key=lambda file: -file.stat().st_mtime)
        for file in files[MAX_KEPT - 1 :]:
            file.unlink(missing_ok=True)

    def load(self, key: str, own_bots: Mapping[str, Any]) -> Room | None:
        file = self.path / f"{key}{_SUFFIX}"
        if not (_ID.fullmatch(key) and file.is_file()):
            return None
        return Room.resumed(ap.read_record(file), own_bots)
