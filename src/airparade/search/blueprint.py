"""`search`: rollouts under a blueprint.

It follows SPARTA: Lerer, Hu, Foerster and Brown, "Improving Policies via Search in Cooperative
Partially Observable Games" (2020). Where it can, it hands the move to native.py.
"""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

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
from airparade.core.answers import check_finite, float_array
from airparade.core.bot_names import strongest_bot
from airparade.core.seats import Seat
from airparade.errors import MAX_SEED, InvalidOption, flag, real_number, whole_number
from airparade.networks._dense import Network
from airparade.search import native
from airparade.search._search import Race
from airparade.search.estimate import Estimate
from airparade.search.joint import FOLLOWER_MARGIN, Roles, is_endgame
from airparade.search.searcher import MAX_ROLLOUTS, Budget, Searcher, Settings, usual_budget
from airparade.storage.pickles import stored_as_named
from airparade.threads import map_on_threads

if TYPE_CHECKING:
    from airparade._core import Game, States
    from airparade.belief.belief import Belief
    from airparade.core.seats import Player, Policies, Policy

MAX_SECONDS = 86_400
_PACING = {"first_round": 24, "drop_at": 2, "sure_at": 0.5, "caution": 3, "doubt": 0}
_HANDS_IN_A_SECOND = 2_000_000  # so that a belief leaves time for the rollouts
_ROUNDING = 1e-9  # points
MOST_EXACT = 30_000  # rollouts in an endgame, which are short
_SLOW_ROLLOUTS, _SLOW_HANDS = 2000, 40_000  # the defaults for a blueprint that is not compiled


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
    observation. `learned` brings a value network of its own.

    Every seat searches in Tower, and over a compiled blueprint that gives its moves chances. Over
    any other, the lowest seat searches throughout and the rest only near the end of the deck.
    `rollouts=0` searches only there. docs/searching.md has the details and the defaults.
    """

    name = "search"
    seconds: float | None = None
    _native: native.NativeSearch | None = None
    value: Callable[..., Any] | None = None
    depth: int | None = None
    _STORED = stored_as_named("blueprint", *Settings._fields) | {"_roles": "_plain_roles"}
    _UNSTORED = (*Searcher._UNSTORED, "_roles", "_native")

    def __init__(
        self,
        blueprint: Policies | None = None,
        rollouts: int | None = None,
        threads: int = 1,
        *,
        hands: int | None = None,
        margin: float = 0.03,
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
        self.margin = real_number("margin", margin, 0, math.inf)
        self.floor = real_number("floor", floor, 0, 1)

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        if self._waits(view):
            return self._lineup(view.game).choose(view, rng)
        search = self._native_search(view.game)
        if search is None:
            return self.evaluate(view, rng)[0].action
        own_rng = copy.copy(rng)  # so that a failure changes nothing
        action = search.choose(view, own_rng)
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

    def _native_search(self, game: Game) -> native.NativeSearch | None:
        """None if this search cannot run natively. A copy that has a seat keeps its own."""
        if self._native is not None and self._native.settings == self._settings:
            return self._native
        lineup = self._lineup(game)
        if not native.can_run(lineup, self._settings):
            return None
        search = native.NativeSearch(lineup, self._settings)
        if self._is_seated:
            self._native = search
        return search

    def _lineup(self, game: Game) -> Lineup:
        return Lineup(game, self.blueprint or game.spec.defaults.usual_bot)

    def at_seat(self, seat: Seat) -> Search:
        """A copy that knows the other searchers, and has a blueprint for this table."""
        seated = copy.copy(self)
        if self.blueprint is None:
            seated.blueprint = _partners_play(seat)
        seated._roles = Roles()
        if not native.can_run(seated._lineup(seat.game), self._settings):
            searches = {at: it for at, it in enumerate(seat.policies) if isinstance(it, Search)}
            may_lead = [at for at, search in searches.items() if search.rollouts != 0]
            leaders = frozenset([min(may_lead)] if may_lead else [])
            seated._roles = Roles(leaders, frozenset(searches) - leaders)
        return seated

    def _waits(self, view: View) -> bool:
        """Whether it is bound to follow the blueprint here."""
        return self._only_exactly(view) and not is_endgame(view)

    def _only_exactly(self, view: View) -> bool:
        return self.rollouts == 0 or view.seat in self._roles.followers

    def evaluate(self, view: View, rng: Rng, *, equal: bool = False) -> list[Estimate]:
        """An Estimate for each legal move: the chosen one first, then the rest from best down.

        A budget too small for one rollout of each move is raised to that. With `equal`, every move
        gets the same rollouts, and each `stderr` is that of its own score.
        """
        check_turn(view)
        equal = flag("equal", equal)
        own_rng = copy.copy(rng)  # so that a failure changes nothing
        search = self._native_search(view.game)
        if search is None:
            found = self._evaluate_by_belief(view, own_rng, equal)
        else:
            found = search.race(view, own_rng, equal).estimates()
        rng.copy_from(own_rng)
        return found

    def _evaluate_by_belief(self, view: View, rng: Rng, equal: bool) -> list[Estimate]:
        deadline = time.monotonic() + self._settings.time_limit
        lineup = self._lineup(view.game)
        budget = self._budget(view.game, lineup)
        usual = lineup.choose(view, rng)
        belief = self._belief_at(view, lineup, budget.hands, self.floor, rng.next())
        actions = [usual, *(action for action in view.legal_actions() if action != usual)]
        if is_endgame(view) and (found := self._in_endgame(belief, lineup, actions, rng, equal)):
            return found
        handicaps = dict.fromkeys(actions, self.margin) | {usual: 0.0}
        race = Race(handicaps, _PACING, budget.rollouts, deadline - time.monotonic(), equal)
        deals, running = race.next_round()
        while deals:
            worlds = belief.sample_states(deals, rng)
            race.add_round(self._roll_out_on_threads(lineup, worlds, rng.next(), running))
            deals, running = race.next_round()
        return race.estimates()

    def _budget(self, game: Game, lineup: Lineup) -> Budget:
        rollouts, hands = usual_budget(game)
        if not lineup.compiled:
            rollouts = min(rollouts, _SLOW_ROLLOUTS)
            hands = min(hands, _SLOW_HANDS)
        hands = int(min(hands, 1 + _HANDS_IN_A_SECOND * self._settings.time_limit))
        return Budget(
            self._settings.budget(rollouts), max(self.hands or hands, native.FEWEST_HANDS)
        )

    def _in_endgame(
        self, belief: Belief, lineup: Lineup, actions: list[int], rng: Rng, equal: bool
    ) -> list[Estimate]:
        """Nothing, if it is left to a race. At a seat, only the chosen move is sure to be there."""
        usual = actions[0]
        only_chooses = self._is_seated and not equal
        if only_chooses:
            found = self._exactly(belief, lineup, [usual], copy.copy(rng))
            if found and found[0].score >= belief.view.best_score - _ROUNDING:
                return found  # no move can do better
        found = self._exactly(belief, lineup, actions, rng)
        if not found and only_chooses and self._only_exactly(belief.view):
            return [Estimate(usual, math.nan, math.nan, 0)]
        return found

    def _roll_out_on_threads(
        self, lineup: Lineup, worlds: States, seed: int, actions: list[int]
    ) -> NDArray[np.float64]:
        threads = self.threads if lineup.compiled and self.value is None else 1
        size = math.ceil(len(worlds) / threads)

        def share(start: int) -> NDArray[np.float64]:
            own_seed = (seed + start) & MAX_SEED
            return self._roll_out(lineup, worlds[start : start + size], own_seed, actions)

        return np.vstack(map_on_threads(share, range(0, len(worlds), size), threads))

    def _exactly(
        self, belief: Belief, lineup: Lineup, actions: list[int], rng: Rng
    ) -> list[Estimate]:
        """Every move in every world that is left; nothing if there are too many."""
        orders = math.factorial(belief.view.deck_size)
        most = MOST_EXACT if lineup.compiled else _SLOW_ROLLOUTS
        if not belief.exact or belief._size * orders * len(actions) > most:
            return []
        worlds, weights = belief._worlds()
        scores = self._roll_out(lineup, worlds.in_every_order(), rng.next(), actions)
        means = (scores * (weights.repeat(orders) / orders)[:, None]).sum(axis=0).tolist()
        found = [Estimate(*it, 0.0, len(scores)) for it in zip(actions, means, strict=True)]
        usual = found[0]
        found.sort(key=lambda estimate: -estimate.score)
        guessed = bool(self._roles.leaders - {belief.view.seat})
        margin = max(self.margin, FOLLOWER_MARGIN) if guessed else _ROUNDING
        if found[0].score - usual.score <= margin:
            found = [usual, *(it for it in found if it is not usual)]
        return found

    def _roll_out(
        self, lineup: Lineup, worlds: States, seed: int, actions: list[int]
    ) -> NDArray[np.float64]:
        """scores[world, action]. All of a world's moves meet the same cards and generator."""
        games = lineup.playouts(worlds, seed).take(np.arange(len(worlds)).repeat(len(actions)))
        games.advance(np.tile(actions, len(worlds)))
        if self.depth is None:
            return games.roll_out().astype(np.float64).reshape(len(worlds), len(actions))
        games.play(self.depth)
        ends = games.states()
        scores = ends.score.astype(np.float64)
        going = ~ends.done
        if self.value is not None and going.any():
            obs = ends.observations()[going]
            to_come = float_array(self._values(obs), "value's result", (len(obs),))
            check_finite(to_come, "value's result")
            scores[going] = to_come + (0 if ends.game.spec.score_is_hidden else scores[going])
        return scores.reshape(len(worlds), len(actions))

    def _values(self, obs: NDArray[np.uint8]) -> Any:
        if isinstance(self.value, Network):
            return self.value.logits(obs)[:, 0]
        return self.value and self.value(obs)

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
