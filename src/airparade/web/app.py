"""The routes of `airparade serve`. docs/table.md lists them."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

import airparade as ap
from airparade.errors import UnknownVariantNumber
from airparade.games.drawing.scene import Data
from airparade.records._reading import field
from airparade.stopping import Stop, Stopped
from airparade.web import replays
from airparade.web.analysis import Analysis
from airparade.web.failures import BotFailed
from airparade.web.guard import Guard, read_body
from airparade.web.keeping import Folder
from airparade.web.menu import SEARCHERS, bots_for
from airparade.web.rooms import MAX_KEPT, Choices, Room, Shelf

MAX_REQUEST = 10_000
MAX_UPLOAD = 2_000_000
MAX_UPLOADS_KEPT = 20
SEARCHES_AT_ONCE = 4
_Result = TypeVar("_Result")
_WITH_FILES = ("airparade.web", "airparade.games.drawing")


def _reply(data: Any, status: int = 200) -> Response:
    # Escaped to ASCII, since a name may hold half a surrogate pair.
    return Response(json.dumps(data), status, media_type="application/json")


def _attachment(record: ap.Record) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{record.game.name}.json"'}
    return Response(record.to_json() + "\n", 200, headers, "application/json")


async def _json(request: Request) -> Data:
    try:
        data = json.loads(await read_body(request, MAX_REQUEST))
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise HTTPException(400, "the request must be a JSON object")
    return data


async def _think(
    request: Request, work: Callable[..., _Result], *arguments: Any, limiter: Any = None
) -> _Result:
    """Run work on a thread, for as long as whoever asked for it is still connected."""
    stop = Stop()

    async def stop_when_left() -> None:
        try:
            while (await request.receive())["type"] != "http.disconnect":
                pass
        finally:
            stop.request()

    watcher = asyncio.ensure_future(stop_when_left())
    try:
        return await to_thread.run_sync(stop.run, work, *arguments, limiter=limiter)
    except Stopped:
        raise HTTPException(499, "the request was given up") from None
    finally:
        watcher.cancel()


def _number(request: Request, name: str, default: int | None) -> int | None:
    text = request.query_params.get(name, "")
    if text and not (text.isdecimal() and len(text) < 10):
        raise HTTPException(400, f"{name} must be a whole number")
    return int(text) if text else default


class Tables:
    """Moves are checked and made on the event loop, so two requests cannot both make one.

    Thinking happens on threads. Searches have a few of their own, and so cannot use up the rest.
    """

    def __init__(self, bots: Mapping[str, Any], folder: Folder | None) -> None:
        self.bots = bots
        self.folder = folder
        self.rooms: Shelf[Room] = Shelf(MAX_KEPT)
        self.uploads: Shelf[replays.Upload] = Shelf(MAX_UPLOADS_KEPT)
        self.searches = CapacityLimiter(SEARCHES_AT_ONCE)

    def _room(self, request: Request) -> Room:
        key = request.path_params["id"]
        room = self.rooms.get(key)
        if room is None and self.folder is not None:
            try:
                room = self.folder.load(key, self.bots)
            except ap.AirParadeError as error:
                raise HTTPException(404, f"this game cannot go on: {error}") from None
        if room is None:
            raise HTTPException(404, "this game is no longer kept")
        self.rooms.put(key, room)
        return room

    def _keep(self, key: str, room: Room) -> None:
        if self.folder is not None:
            self.folder.save(key, room)

    async def _own_turn(self, request: Request) -> tuple[Room, Data]:
        room = self._room(request)
        data = await _json(request)
        state = room.seating.state
        if field(data, "turn", int) != state.turn or room.seating.bots_turn or room.is_over:
            raise HTTPException(409, "the game has moved on since this page last saw it")
        return room, data

    async def own_bots(self, _request: Request) -> Response:
        return _reply(list(self.bots))

    async def menu(self, request: Request) -> Response:
        preset = request.query_params.get("preset", "air-parade")
        variant = request.query_params.get("variant", "").strip()
        game = ap.load(preset, variant=variant) if variant else ap.load(preset)
        return _reply(bots_for(game, self.bots))

    async def variants(self, _request: Request) -> Response:
        return _reply(ap.variants())

    async def new_game(self, request: Request) -> Response:
        room = Room(Choices.read(await _json(request), self.bots, people=1))
        key = self.rooms.add(room)
        self._keep(key, room)
        return _reply({"id": key, **room.scene()}, 201)

    async def game(self, request: Request) -> Response:
        return _reply(self._room(request).scene())

    async def move(self, request: Request) -> Response:
        room, data = await self._own_turn(request)
        room.seating.move(field(data, "action", int))
        self._keep(request.path_params["id"], room)
        return _reply(room.scene())

    async def bot_move(self, request: Request) -> Response:
        room = self._room(request)
        data = await _json(request)
        turn = field(data, "turn", int)
        skipping = field(data, "skip", bool, False)
        limiter = self.searches if {*SEARCHERS, *self.bots} & set(room.bots) else None
        async with room.thinking:
            while room.seating.bots_turn and turn == room.seating.state.turn and not room.failure:
                try:
                    room.seating.move(*await _think(request, room.bot_choice, limiter=limiter))
                except BotFailed as failure:
                    room.failure = failure
                self._keep(request.path_params["id"], room)
                turn += skipping
        return _reply(room.scene())

    async def suggest(self, request: Request) -> Response:
        room, data = await self._own_turn(request)
        rollouts = None if data.get("rollouts") is None else field(data, "rollouts", int)
        if room.thinking.locked():
            raise HTTPException(429, "a search for this game is still running")
        async with room.thinking:
            view = room.seating.view()
            moves = await _think(request, room.suggest, view, rollouts, limiter=self.searches)
        return _reply({"turn": view.turn, "moves": moves})

    async def download(self, request: Request) -> Response:
        room = self._room(request)
        if not room.is_over:
            raise HTTPException(409, "the record holds your cards, so it waits for the end")
        return _attachment(room.record())

    def _shelved(self, upload: replays.Upload) -> Response:
        found = {"games": len(upload.games), "skipped": upload.skipped, "turn": upload.turn}
        return _reply(
            {"id": self.uploads.add(upload), **found, "complaints": upload.complaints}, 201
        )

    async def upload(self, request: Request) -> Response:
        body = await read_body(request, MAX_UPLOAD)
        variant = request.query_params.get("variant", "").strip()
        return self._shelved(await _think(request, replays.read_upload, body, variant, self.bots))

    async def watch(self, request: Request) -> Response:
        choices = Choices.read(await _json(request), self.bots, people=0)
        return self._shelved(
            await _think(request, replays.watched, choices, self.bots, limiter=self.searches)
        )

    def _analysis(self, request: Request) -> tuple[Analysis, Data]:
        """The game that is asked about, and its place in its file."""
        upload = self.uploads.get(request.path_params["id"])
        number = upload and _number(request, "game", min(upload.games))
        if upload is None or not isinstance(number, int) or number not in upload.games:
            raise HTTPException(404, "this record is no longer kept; open it again")
        place: Data = {"game": number, "games": len(upload.games), "numbers": [*upload.games]}
        place |= {"skipped": upload.skipped, "complaints": upload.complaints}
        place["failure"] = upload.failure and upload.failure.told()
        return upload.games[number], place

    async def record(self, request: Request) -> Response:
        analysis, place = self._analysis(request)
        turn = _number(request, "turn", 0)
        seat = _number(request, "seat", None)
        scene = await _think(request, replays.record_scene, analysis, turn, seat)
        return _reply(scene | place)

    async def download_opened(self, request: Request) -> Response:
        analysis, _ = self._analysis(request)
        return _attachment(analysis.record)

    async def best(self, request: Request) -> Response:
        analysis, _ = self._analysis(request)
        go_on = bool(_number(request, "go_on", 0))
        return _reply(await _think(request, analysis.best_scores, go_on, limiter=self.searches))

    async def verdicts(self, request: Request) -> Response:
        analysis, _ = self._analysis(request)
        conventions = request.query_params.get("conventions", "")
        moves = _number(request, "moves", len(analysis.record))
        asked = analysis.verdicts, moves, conventions
        return _reply(await _think(request, *asked, limiter=self.searches))

    async def thoughts(self, request: Request) -> Response:
        analysis, _ = self._analysis(request)
        conventions = request.query_params.get("conventions", "")
        asked = analysis.thoughts, _number(request, "turn", 0), conventions
        return _reply(await _think(request, *asked, limiter=self.searches))


def _refusal(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, BotFailed):
        return _reply(error.told(), 400)
    if isinstance(error, UnknownVariantNumber):
        return _reply({"error": str(error), "needs_variant": True}, 400)
    return _reply({"error": str(error)}, 400)


def create_app(
    hosts: Iterable[str] = (), bots: Mapping[str, Any] | None = None, folder: Path | None = None
) -> Starlette:
    """The table as an ASGI app. It answers to loopback names, and to `hosts`.

    `bots` has policies to offer beside the built-in ones, by name. Games are kept in `folder`.
    """
    tables = Tables(dict(bots or {}), None if folder is None else Folder(folder))
    routes = [
        Route("/api/bots", tables.own_bots),
        Route("/api/menu", tables.menu),
        Route("/api/variants", tables.variants),
        Route("/api/games", tables.new_game, methods=["POST"]),
        Route("/api/games/{id}", tables.game),
        Route("/api/games/{id}/move", tables.move, methods=["POST"]),
        Route("/api/games/{id}/bot", tables.bot_move, methods=["POST"]),
        Route("/api/games/{id}/suggest", tables.suggest, methods=["POST"]),
        Route("/api/games/{id}/record", tables.download),
        Route("/api/records", tables.upload, methods=["POST"]),
        Route("/api/watch", tables.watch, methods=["POST"]),
        Route("/api/records/{id}", tables.record),
        Route("/api/records/{id}/record", tables.download_opened),
        Route("/api/records/{id}/best", tables.best),
        Route("/api/records/{id}/verdicts", tables.verdicts),
        Route("/api/records/{id}/thoughts", tables.thoughts),
        Mount("/", StaticFiles(packages=[(name, "static") for name in _WITH_FILES], html=True)),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, hosts=hosts)],
        exception_handlers={HTTPException: _refusal, ap.AirParadeError: _refusal},
    )
