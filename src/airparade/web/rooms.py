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
from airparade.reviewing.fates import fates_of
from airparade.seating import Seating
from airparade.web.analysis import valued_move
from airparade.web.failures import BotFailed, blaming_the_bot
from airparade.web.menu import SEARCHERS

MAX_KEPT = 200
PERSON = "person"  # in a record, in place of a bot's name
_PLAIN_VARIANTS = {3: "3 Suits", 4: "4 Suits", 6: "6 Suits"}
Item = TypeVar("Item")


class Shelf(Generic[Item]):
    """Items under unguessable ids. When it is full, the one unused for longest goes."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: OrderedDict[str, Item] = OrderedDict()

    def add(self, item: Item) -> str:
        key = secrets.token_urlsafe(16)
        self.put(key, item)
        return key

    def put(self, key: str, item: Item) -> None:
        self._items[key] = item
        if len(self._items) > self._size:
            self._items.popitem(last=False)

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
        policies = _policies(bots, own_bots)
        seed = _read_seed(form.get("seed"))
        return cls(game, bots, policies, secrets.randbits(48) if seed is None else seed)


class Room:
    """A game in progress. If a bot fails, the game stops there."""

    def __init__(self, choices: Choices) -> None:
        game, self.bots, self.policies, seed = choices
        seat = game.players // 2 if game.spec.defaults.person_in_middle else 0
        self.seating = Seating(game, self.policies, seed, seat)
        self.thinking = asyncio.Lock()  # one search at a time for each game
        self.failure: BotFailed | None = None

    @classmethod
    def resumed(cls, record: ap.Record, own_bots: Mapping[str, Any]) -> Room:
        """From what `record` gave."""
        bots = [name for name in record.bots or () if name != PERSON]
        if record.seed is None:
            raise ap.DamagedData("this record has no seed")
        room = cls(Choices(record.game, bots, _policies(bots, own_bots), record.seed))
        with blaming_the_bot():
            room.seating.catch_up(record.actions)
        return room

    @property
    def is_over(self) -> bool:
        return self.seating.state.done or self.failure is not None

    def record(self) -> ap.Record:
        seating = self.seating
        bots = [*self.bots[: seating.seat], PERSON, *self.bots[seating.seat :]]
        return ap.Record(seating.state, seating.names, seed=seating.seed, bots=bots)

    def bot_choice(self) -> tuple[int, str | None]:
        with blaming_the_bot():
            action, reason = self.seating.bot_choice()
            self.seating.state.clone().apply(action)  # an illegal move is the bot's failure too
        return action, reason

    def scene(self) -> Data:
        seating = self.seating
        view = self.seating.view()
        scene = scene_of(seating.state if view.done else view, seating.names)
        for move, reason in zip(scene["history"], seating.reasons(), strict=True):
            move["reason"] = reason
        scene |= {"seat": view.seat, "bots": self.bots, "overlays": overlays_of(view)}
        scene["legal"] = [move_of(view, action) for action in view.legal_actions()]
        scene["choices"] = self._form()
        scene["failure"] = self.failure and self.failure.told()
        if self.is_over:
            scene |= {"seed": str(seating.seed), "optimum": seating.optimum()}
        elif scene["legal"]:
            self._add_readings(scene, view)
            fates = fates_of(view)
            for move in scene["legal"]:
                if move["action"] in fates:
                    move["fate"] = fates[move["action"]]._asdict()
        return scene

    def _form(self) -> Data:
        """What deals another game like it."""
        game = self.seating.state.game
        variant = game.options.get("variant", "")
        if game.spec.has_deck and not variant:  # a few of the site's variants are plain games
            variant = _PLAIN_VARIANTS.get(game.options["suits"], "")
        form = {"preset": game.name, "players": game.players, "bots": self.bots}
        return form | {"variant": variant, "ring": game.options.get("ring", False)}

    def _add_readings(self, scene: Data, view: ap.View) -> None:
        """What each seat would play and discard, now and after each hint, if its bot can say."""
        players: tuple[Any, ...] = self.seating.players
        readers = {seat: it for seat, it in enumerate(players) if hasattr(it, "reading")}
        if not readers.keys() - {view.seat}:
            return
        scene["readings"] = [
            _reading(readers[seat], view, seat) if seat in readers else None
            for seat in range(len(players))
        ]
        for move in scene["legal"]:
            if move["kind"] == "hint" and (reader := readers.get(move["target"])):
                move["reading"] = _reading(reader, view, move["target"], move["action"])
                if hasattr(reader, "bet"):
                    move["bet"] = reader.bet(view, move["target"], move["action"])

    def suggest(self, view: ap.View, rollouts: int | None) -> list[Data]:
        """Every legal move with its expected score, the suggested one first."""
        usual = view.game.spec.defaults.partner_bot
        blueprint = [usual if bot in SEARCHERS else bot for bot in self.policies]
        blueprint.insert(
            self.seating.seat, self.bots[0] if set(self.bots) in ({"hat"}, {"expert"}) else usual
        )
        if rollouts is not None:
            whole_number("rollouts", rollouts, 1, view.game.spec.defaults.served_rollouts)
        search = ap.bot("search", blueprint=blueprint, rollouts=rollouts)
        with blaming_the_bot():
            estimates = search.evaluate(view, ap.Rng(view.key()))
        return [valued_move(view, found) for found in estimates]


def _policies(bots: list[Any], own_bots: Mapping[str, Any]) -> list[Any]:
    offered = [*ap.BOTS, *own_bots]
    if not all(bot in offered for bot in bots):
        raise ap.InvalidOption(f"choose bots from {', '.join(offered)}")
    return [own_bots.get(bot, bot) for bot in bots]


def _reading(bot: Any, view: ap.View, *seat_and_hint: int) -> list[Any]:
    """The slots that it would play, the one it would discard, and those it takes for inverted."""
    inverted = bot.inverted_slots(view, *seat_and_hint) if hasattr(bot, "inverted_slots") else []
    return [*bot.reading(view, *seat_and_hint), inverted]


def _read_seed(seed: Any) -> int | None:
    """A browser sends a seed as text, since its numbers have only 53 bits."""
    text = "" if seed is None else str(seed).strip()
    if text and not (text.isdecimal() and len(text) <= 20):
        raise ap.InvalidOption("the seed must be a whole number from 0 to 2**64 - 1")
    return int(text) if text else None
