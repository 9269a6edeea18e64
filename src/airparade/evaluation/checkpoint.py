"""The file in which a run is saved as it goes."""

from __future__ import annotations

import base64
import json
import os
import time
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade._core import ENDINGS
from airparade.core.seats import label_of
from airparade.errors import DamagedData, InvalidOption, printable, quoted
from airparade.evaluation import identity
from airparade.evaluation.job import Job, Part, Tally
from airparade.storage.atomic import atomic_write, check_writable

FORMAT = "airparade run"
VERSION = 2
MAX_GAMES = 20_000_000  # of all its jobs together
MAX_BYTES = 500_000_000
SECONDS_BETWEEN_SAVES = 5
_SLOWEST_SAVING = 20  # it plays at least so many times as long as it saves
_DTYPES = {"scores": "<i4", "turns": "<i4", "endings": "u1", "luck": "<f8"}


class Checkpoint:
    """Making one fills the tallies from the file, if it is there."""

    def __init__(self, path: str | os.PathLike[str], jobs: list[Job], tallies: list[Tally]) -> None:
        if sum(len(tally.scores) for tally in tallies) > MAX_GAMES:
            raise InvalidOption(
                f"a checkpoint holds {MAX_GAMES:,} games at most; merge shorter runs"
            )
        check_writable(path)
        self._path = Path(path)
        self._name = printable(os.fspath(path))
        self._headings = [_heading(job) for job in jobs]
        self._tallies = tallies
        self._next_save = time.monotonic() + SECONDS_BETWEEN_SAVES
        if self._path.exists():
            self._load(jobs)
            for job, tally in zip(jobs, tallies, strict=True):
                if not _plays_alike(job, tally.so_far()):
                    raise InvalidOption(
                        f"{self._name} is from another run: its games come out otherwise now, "
                        "so a bot's code or weights have changed"
                    )

    def save_if_due(self) -> None:
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        started = time.monotonic()
        jobs = [
            heading | _stored(tally)
            for heading, tally in zip(self._headings, self._tallies, strict=True)
        ]
        with atomic_write(self._path) as file:
            json.dump({"format": FORMAT, "version": VERSION, "jobs": jobs}, file)
        now = time.monotonic()
        self._next_save = now + max(SECONDS_BETWEEN_SAVES, _SLOWEST_SAVING * (now - started))

    def _load(self, jobs: list[Job]) -> None:
        try:
            stored = self._read()
            self._check_same(stored)
            for job, tally, fields in zip(jobs, self._tallies, stored, strict=True):
                if fields["games"] > len(tally.scores):
                    raise InvalidOption(f"{self._name} holds more games than are asked for")
                tally.add(_part(fields, job))
                tally.seconds = float(fields["seconds"])
        except (InvalidOption, DamagedData):
            raise
        except (
            ValueError,
            TypeError,
            KeyError,
            OverflowError,
            RecursionError,
            zlib.error,
        ) as error:
            raise DamagedData(f"{self._name} is damaged, or no checkpoint: {error}") from None

    def _read(self) -> list[dict[str, Any]]:
        if not self._path.is_file() or self._path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it must be a file of {MAX_BYTES:,} bytes at most")
        whole = dict(json.loads(self._path.read_bytes()))
        if whole.get("format") != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        if whole["version"] not in range(1, VERSION + 1):
            raise DamagedData(
                f"{self._name} has format version {quoted(whole['version'])}: "
                "it is damaged, or from a newer release"
            )
        return list(whole["jobs"])

    def _check_same(self, stored: list[dict[str, Any]]) -> None:
        refusal = f"{self._name} is from another run"
        if len(stored) != len(self._headings):
            raise InvalidOption(f"{refusal}: it has another number of bots or tables")
        for fields, heading in zip(stored, self._headings, strict=True):
            for name, wanted in heading.items():
                # Version 1 has no options, so there the games alone tell.
                if (name == "options" and name not in fields) or fields[name] == wanted:
                    continue
                if name == "options":
                    differing = identity.difference(fields[name], wanted)
                    raise InvalidOption(f"{refusal}: its bots had other options, {differing}")
                raise InvalidOption(
                    f"{refusal}: it has {name} {quoted(fields[name])}, not {wanted}"
                )


def _heading(job: Job) -> dict[str, Any]:
    return {
        "game": repr(job.game),
        "bots": [label_of(player) for player in job.lineup.players],
        "seed": job.seed,
        "first_game": job.offset,
        "stride": job.stride,
        "adjust": job.judge is not None,
        "options": identity.options_of(job.lineup.players),
    }


def _plays_alike(job: Job, stored: Part) -> bool:
    if not len(stored.scores):
        return True
    now = identity.play_again(job, len(stored.scores))
    if not now.differs_from(identity.conduct_in(stored, job)):
        return True
    if identity.is_repeatable(job, now):
        return False
    return not identity.score_apart(np.array(now.games)[:, 0], stored.scores)


def _stored(tally: Tally) -> dict[str, Any]:
    part = tally.so_far()
    fields = {"games": len(part.scores), "seconds": tally.seconds, "seat_totals": part.seat_totals}
    for name, dtype in _DTYPES.items():
        array = getattr(part, name)
        if array is not None:
            fields[name] = base64.b64encode(zlib.compress(array.astype(dtype), 1)).decode()
    return fields


def _part(fields: dict[str, Any], job: Job) -> Part:
    def array(name: str) -> NDArray[Any]:
        size = fields["games"] * np.dtype(_DTYPES[name]).itemsize
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(base64.b64decode(fields[name]), max(size, 0) + 1)
        if len(data) != size or not unpacker.eof:
            raise ValueError(f"its {name} have the wrong length")
        return np.frombuffer(data, _DTYPES[name])

    totals = [int(total) for total in fields["seat_totals"]]
    luck = None if job.judge is None else array("luck")
    part = Part(0, array("scores"), array("turns"), array("endings"), totals, "", luck)
    possible = (part.scores >= 0) & (part.scores <= job.game.max_score)
    if not (possible & (part.endings < len(ENDINGS))).all() or len(totals) != job.game.players:
        raise ValueError("it holds a game that cannot be")
    return part
