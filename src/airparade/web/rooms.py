"""The games and the opened records that the server keeps."""

from __future__ import annotations

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import airparade as ap
from airparade.errors import whole_number
from airparade.games.drawing.scene import Data, move_of, overlays_of, scene_of
from airparade.records._reading import field
from airparade.seating import Seating
from airparade.web.analysis import valued_move

MAX_KEPT = 200
Item = TypeVar("Item")


class Shelf(Generic[Item]):
    """Items under unguessable ids. When it is full, the one unused for longest goes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: OrderedDict[str, Item] = OrderedDict()

    def add(self, item: Item) -> str:
        key = secrets.token_urlsafe(16)
        self._items[key] = item
        if len(self._items) > self._size:
            self._items.popitem(last=False)
        return key

    def get(self, key: str) -> Item | None:
        if key in self._items:
            self._items.move_to_end(key)
        return self._items.get(key)


class Choices(NamedTuple):
    """The new-game form, checked."""

    game: ap.Game
    bots: list[str]
    policies: list[Any]
    seed: int

    @classmethod
    def read(cls, form: Data, own_bots: Mapping[str, Any], people: int) -> Choices:
        options: dict[str, Any] = {"ring": True} if field(form, "ring", bool, False) else {}
        if form.get("players") is not None:
            options["players"] = field(form, "players", int)
        if variant := field(form, "variant", str, "").strip():
            options["variant"] = variant
        game = ap.load(field(form, "preset", str, "air-parade"), **options)
        bots = field(form, "bots", list, []) or [game.spec.defaults.partner_bot] * (
            game.players - people
        )
        offered = [*ap.BOTS, *own_bots]
        if not all(bot in offered for bot in bots):
            raise ap.InvalidOption(f"choose bots from {', '.join(offered)}")
        seed = _read_seed(form.get("seed"))
        policies = [own_bots.get(bot, bot) for bot in bots]
        return cls(game, bots, policies, secrets.randbits(48) if seed is None else seed)


class Room:
    """A game in progress, from the choices on the new-game form."""

    def __init__(self, choices: Data, own_bots: Mapping[str, Any]) -> None:
        game, self.bots, self.policies, seed = Choices.read(choices, own_bots, people=1)
        self.seating = Seating(
            game,
            self.policies,
            seed,
            game.players // 2 if game.spec.defaults.person_in_middle else 0,
        )
        self.thinking = asyncio.Lock()  # one search at a time for each game

    def scene(self) -> Data:
        seating = self.seating
        view = self.seating.view()
        scene = scene_of(seating.state if view.done else view, seating.names)
        for move, reason in zip(scene["history"], seating.reasons(), strict=True):
            move["reason"] = reason
        scene |= {"seat": view.seat, "bots": self.bots, "overlays": overlays_of(view)}
        scene["legal"] = [move_of(view, action) for action in view.legal_actions()]
        if view.done:
            scene |= {"seed": str(seating.seed), "optimum": seating.optimum()}
        elif scene["legal"]:
            self._add_readings(scene, view)
        return scene

    def _add_readings(self, scene: Data, view: ap.View) -> None:
        """What each seat would play and discard, now and after each hint, if its bot can say."""
        players = self.seating.players
        readers: list[Any] = [getattr(it, "reading", None) for it in players]
        if not any(reader for seat, reader in enumerate(readers) if seat != view.seat):
            return
        scene["readings"] = [reader and reader(view, seat) for seat, reader in enumerate(readers)]
        for move in scene["legal"]:
            if move["kind"] == "hint" and (reader := readers[move["target"]]):
                move["reading"] = reader(view, move["target"], move["action"])
                if bet := getattr(players[move["target"]], "bet", None):
                    move["bet"] = bet(view, move["target"], move["action"])

    def suggest(self, view: ap.View, rollouts: int | None) -> list[Data]:
        """Every legal move with its expected score, the suggested one first."""
        usual = view.game.spec.defaults.partner_bot
        blueprint = [usual if bot in ("search", "ismcts") else bot for bot in self.policies]
        blueprint.insert(
            self.seating.seat, self.bots[0] if set(self.bots) in ({"hat"}, {"expert"}) else usual
        )
        if rollouts is not None:
            whole_number("rollouts", rollouts, 1, view.game.spec.defaults.served_rollouts)
        search = ap.bot("search", blueprint=blueprint, rollouts=rollouts)
        estimates = search.evaluate(view, ap.Rng(view.key()))
        return [valued_move(view, found) for found in estimates]


def _read_seed(seed: Any) -> int | None:
    """A browser sends a seed as text, since its numbers have only 53 bits."""
    text = "" if seed is None else str(seed).strip()
    if text and not (text.isdecimal() and len(text) <= 20):
        raise ap.InvalidOption("the seed must be a whole number from 0 to 2**64 - 1")
    return int(text) if text else None
