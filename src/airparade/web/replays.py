"""Finished games at the table: opened records, and games that bots have played to be watched."""

from __future__ import annotations

import io
from typing import Any, NamedTuple

import airparade as ap
from airparade.games.drawing.scene import Data, overlays_of, scene_of, told
from airparade.records.files import numbered_records
from airparade.seating import BOT_NAMES, optimum_of
from airparade.stopping import raise_if_stopped
from airparade.web.analysis import Analysis
from airparade.web.failures import BotFailed, blaming_the_bot

MAX_TURNS_SHOWN = 5_000
_MOST_COMPLAINTS = 5


class Upload(NamedTuple):
    """`games` has each one by its number in the file. `skipped` counts those that could not be
    read, and `complaints` says why for a few. `failure` is the error of a bot that was watched."""

    games: dict[int, Analysis]
    skipped: int = 0
    complaints: tuple[str, ...] = ()
    failure: str | None = None


def read_upload(body: bytes, variant: str = "") -> Upload:
    file = io.BytesIO(body)
    file.name = "this file"
    games = {}
    complaints = []
    for number, outcome in numbered_records(file, variant):
        raise_if_stopped()
        if not isinstance(outcome, ap.Record):
            complaints.append(str(outcome))
        elif len(outcome) > MAX_TURNS_SHOWN:
            complaints.append(f"the table shows games of {MAX_TURNS_SHOWN:,} moves at most")
        else:
            games[number] = Analysis(outcome)
    if not games:
        raise ap.DamagedData(complaints[0] if complaints else "this file holds no game")
    return Upload(games, len(complaints), tuple(complaints[:_MOST_COMPLAINTS]))


def watched(game: ap.Game, names: list[str], policies: list[Any], seed: int) -> Upload:
    """If a bot fails, the game up to there."""
    state = game.new(seed)
    lineup = ap.Lineup(game, policies)
    failure = None
    try:
        with blaming_the_bot():
            games = lineup.playouts(ap.States.of([state]), seed, keep_history=True)
            while not state.done:
                games.play(1)
                state = games.states()[0]
    except BotFailed as error:
        failure = str(error)
    record = ap.Record(state, [*BOT_NAMES, "Rex"][: game.players], seed=seed, bots=names)
    return Upload({1: Analysis(record)}, 0, (failure,) if failure else (), failure)


def record_scene(record: ap.Record, turn: int, seat: int | None) -> Data:
    """A record at a turn, as a seat saw it or with every card face up."""
    state = record.replay(turn)
    view = None if seat is None else state.view(seat)
    scene = scene_of(state if view is None or state.done else view, record.names)
    scene |= {"seat": seat, "turns": len(record), "legal": [], "players": record.bots}
    scene["moves"] = [told(record.game, move, record.names) for move in record.replay().history]
    scene |= {"abandoned": record.abandoned, "optimum": optimum_of(state)}
    return scene | {"overlays": view and overlays_of(view)}
