"""`search`: rollouts under a blueprint.

It follows SPARTA: Lerer, Hu, Foerster and Brown, "Improving Policies via Search in Cooperative
Partially Observable Games" (2020). Its two strategies say who may search when.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from airparade._core import (
    MAX_THREADS,
    Agent,
    ArrayPolicy,
    Bot,
    Lineup,
    Rng,
    View,
    check_policies,
    check_turn,
    take_seat,
)
from airparade.core.seats import Seat
from airparade.errors import InvalidOption, flag, real_number, whole_number
from airparade.networks._dense import Network
from airparade.search.estimate import Estimate
from airparade.search.every_seat import EverySeat, suits_every_seat
from airparade.search.one_seat import OneSeat, Roles
from airparade.search.searcher import Searcher
from airparade.search.strategy import MAX_ROLLOUTS, Settings, Strategy
from airparade.search.strongest import strongest_bot
from airparade.storage.pickles import stored_as_named

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade.core.seats import Player, Policies, Policy

MAX_SECONDS = 86_400


class Search(Searcher):
    """Rolls moves out under `blueprint`, and leaves it only for a gain above `margin` points.

    `blueprint` is any policy, or one for each seat: by default what its partners play, and at a
    table of its own the strongest bot. Called on a view, it takes them for `tips` or `trader`.
    A move's budget is `rollouts`, or `seconds`, or whichever ends first; only rollouts repeat.
    `hands` is the most candidates in the belief, though it takes 48 if fewer are asked for, and
    `floor` is the least chance of a partner's move.
    Compiled blueprints use `threads`, and results do not depend on it.

    With `depth`, a rollout stops after so many moves of the blueprint. `value`, a Network or a
    function `value(obs) -> [n]`, then gives the points still to come, from the mover's
    observation. `learned` brings a value of its own, and so does a Network that has one.

    Every seat searches in Tower, and over a compiled blueprint that gives its moves chances. Over
    any other, the lowest seat searches throughout and the rest only near the end of the deck.
    `rollouts=0` searches only there. docs/searching.md has the details and the defaults.
    """

    name = "search"
    seconds: float | None = None
    _roles = Roles()
    value: Callable[..., Any] | None = None
    depth: int | None = None
    _STORED = stored_as_named("blueprint", *Settings._fields) | {"_roles": "_plain_roles"}
    _UNSTORED = (*Searcher._UNSTORED, "_roles")

    def __init__(
        self,
        blueprint: Policies | None = None,
        rollouts: int | None = None,
        threads: int = 1,
        *,
        hands: int | None = None,
        margin: float | None = None,
        floor: float = 0.01,
        value: Callable[..., Any] | None = None,
        depth: int | None = None,
        seconds: float | None = None,
    ) -> None:
        if blueprint is not None:
            check_policies(blueprint)
        if value is not None and not callable(value):
            raise TypeError(f"value must be callable, not {type(value).__name__}")
        if value is not None and depth is None:
            raise InvalidOption("value needs a depth, the moves after which a rollout stops")
        if isinstance(value, Network) and value.outputs != 1:
            raise InvalidOption(f"a value needs 1 output, not {value.outputs}")
        if seconds is not None:
            self.seconds = real_number("seconds", seconds, 0, MAX_SECONDS)
        self.blueprint = blueprint
        self.value = value
        self.rollouts = _optional("rollouts", rollouts, 0, MAX_ROLLOUTS)
        self.hands = _optional("hands", hands, 1, 1_000_000)
        self.depth = _optional("depth", depth, 0, 1_000_000)
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self.margin = None if margin is None else real_number("margin", margin, 0, math.inf)
        self.floor = real_number("floor", floor, 0, 1)

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        own_rng = copy.copy(rng)  # so that a failure changes nothing
        action = self._strategy(view.game).choose(view, own_rng)
        rng.copy_from(own_rng)
        return action

    @property
    def _settings(self) -> Settings:
        return Settings(*(getattr(self, name) for name in Settings._fields))

    def declared_options(self) -> dict[str, object]:
        """Its blueprint and its settings, but for `threads`, which changes no result."""
        options = {"blueprint": self.blueprint, **self._settings._asdict()}
        del options["threads"]
        return options

    def _strategy(self, game: Game) -> Strategy:
        settings = self._settings
        strategy: Strategy | None = self._kept
        if strategy is not None and strategy.settings == settings:
            return strategy
        lineup = self._lineup(game)
        if suits_every_seat(lineup, settings):
            strategy = EverySeat(lineup, settings)
        else:
            strategy = OneSeat(lineup, settings, self._roles, self._is_seated)
        if self._is_seated:
            self._kept = strategy
        return strategy

    def _lineup(self, game: Game) -> Lineup:
        return Lineup(game, self.blueprint or game.spec.defaults.usual_bot)

    def at_seat(self, seat: Seat) -> Search:
        """A copy that knows the other searchers, and has a blueprint for this table."""
        seated = copy.copy(self)
        if self.blueprint is None:
            seated.blueprint = _partners_play(seat)
        seated._roles = Roles()
        if not suits_every_seat(seated._lineup(seat.game), self._settings):
            searches = {at: it for at, it in enumerate(seat.policies) if isinstance(it, Search)}
            may_lead = [at for at, search in searches.items() if search.rollouts != 0]
            leaders = frozenset([min(may_lead)] if may_lead else [])
            seated._roles = Roles(leaders, frozenset(searches) - leaders)
        return seated

    def evaluate(self, view: View, rng: Rng, *, equal: bool = False) -> list[Estimate]:
        """An Estimate for each legal move: the chosen one first, then the rest from best down.

        A budget too small for one rollout of each move is raised to that. With `equal`, every move
        gets the same rollouts, and each `stderr` is that of its own score.
        """
        check_turn(view)
        equal = flag("equal", equal)
        own_rng = copy.copy(rng)  # so that a failure changes nothing
        found = self._strategy(view.game).evaluate(view, own_rng, equal)
        rng.copy_from(own_rng)
        return found

    @property
    def _plain_roles(self) -> list[list[int]]:
        return [sorted(seats) for seats in self._roles]

    @_plain_roles.setter
    def _plain_roles(self, stored: list[list[int]]) -> None:
        self._roles = Roles(*map(frozenset, stored))

    def __repr__(self) -> str:
        return f"<Search over {self.blueprint or 'the usual bot'!r}>"


def _partners_play(seat: Seat) -> Policies:
    """The blueprint of a search that was given none. A person is taken to play the usual bot."""
    if all(isinstance(it, Search) for it in seat.policies):
        return strongest_bot(seat.game)
    known: dict[int, Player] = {}
    for number, policy in enumerate(seat.policies):
        if not isinstance(policy, Searcher):
            player = take_seat(seat._replace(number=number))
            if isinstance(player, Bot | Agent | ArrayPolicy):
                known[number] = player
    own: Policy = known[min(known)] if known else seat.game.spec.defaults.usual_bot
    return [known.get(number, own) for number in range(seat.game.players)]


def _optional(name: str, value: int | None, low: int, high: int) -> int | None:
    return None if value is None else whole_number(name, value, low, high)
