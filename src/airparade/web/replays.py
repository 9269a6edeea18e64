"""Finished games at the table: opened records, and games that bots have played to be watched."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import airparade as ap
from airparade.games.drawing.scene import Data, overlays_of, scene_of, told
from airparade.records.files import numbered_records
from airparade.seating import BOT_NAMES, optimum_of
from airparade.stopping import raise_if_stopped
from airparade.web.analysis import Analysis
from airparade.web.failures import BotFailed, blaming_the_bot
from airparade.web.rooms import Choices

MAX_TURNS_SHOWN = 5_000
_MOST_COMPLAINTS = 100
_TURN_OF_A_LINK = re.compile(rb"replay-json/[^\s#]{0,10000}#(\d{1,4})")


class Upload(NamedTuple):
    """`games` has each one by its number in the file. `skipped` counts those that could not be
    read, and `complaints` says why. `failure` is the error of a bot that was watched. `turn` is the
    one to show first."""

    games: dict[int, Analysis]
    skipped: int = 0
    complaints: tuple[str, ...] = ()
    failure: BotFailed | None = None
    turn: int = 0


def read_upload(body: bytes, variant: str, own_bots: Mapping[str, Any]) -> Upload:
    file = io.BytesIO(body)
    file.name = "this file"
    games = {}
    errors: list[ap.AirParadeError] = []
    for number, outcome in numbered_records(file, variant):
        raise_if_stopped()
        if not isinstance(outcome, ap.Record):
            errors.append(outcome)
        elif len(outcome) > MAX_TURNS_SHOWN:
            errors.append(ap.DamagedData(f"game {number} has more than {MAX_TURNS_SHOWN:,} moves"))
        else:
            games[number] = Analysis(outcome, own_bots)
    if not games:
        raise errors[0] if errors else ap.DamagedData("this file holds no game")
    turn = 0
    if list(games) == [1] and not errors and (link := _TURN_OF_A_LINK.search(body)):
        # The site's turn 30 is the position in which move 30 is to be made.
        turn = min(max(int(link[1]) - 1, 0), len(games[1].record))
    return Upload(games, len(errors), tuple(map(str, errors[:_MOST_COMPLAINTS])), turn=turn)


def watched(choices: Choices, own_bots: Mapping[str, Any]) -> Upload:
    """If a bot fails, the game up to there."""
    game, names, policies, seed = choices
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
        failure = error
    record = ap.Record(state, [*BOT_NAMES, "Rex"][: game.players], seed=seed, bots=names)
    return Upload({1: Analysis(record, own_bots)}, failure=failure)


def record_scene(analysis: Analysis, turn: int, seat: int | None) -> Data:
    """A record at a turn, as a seat saw it or with every card face up."""
    record = analysis.record
    state = record.replay(turn)
    view = None if seat is None else state.view(seat)
    scene = scene_of(state if view is None or state.done else view, record.names)
    for earlier, move in enumerate(scene["history"]):
        move["reason"] = analysis.reason(earlier)
    scene |= {"seat": seat, "turns": len(record), "legal": [], "players": record.bots}
    scene["moves"] = [told(record.game, move, record.names) for move in record.replay().history]
    scene["seed"] = None if record.seed is None else str(record.seed)
    scene |= {"abandoned": record.abandoned, "optimum": optimum_of(state)}
    return scene | {"overlays": view and overlays_of(view), "conventions": analysis.conventions()}
