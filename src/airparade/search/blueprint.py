"""`search`: single-agent search over a blueprint.

It follows SPARTA: Lerer, Hu, Foerster and Brown, "Improving Policies via Search in Cooperative
Partially Observable Games" (2020).
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from airparade._objects.pickles import fields_of, versioned
from airparade._objects.rng import Rng
from airparade._objects.view import View
from airparade.errors import MAX_SEED, InvalidOption, real_number, whole_number
from airparade.policy._bot import Bot, check_turn
from airparade.policy._lineup import Lineup
from airparade.policy.agent import Agent
from airparade.policy.network import ArrayPolicy, check_finite, float_array
from airparade.policy.seats import check_policies
from airparade.search.joint import FOLLOWER_MARGIN, Roles, is_endgame
from airparade.search.race import Estimate, Race
from airparade.search.searcher import Reader, Searcher

if TYPE_CHECKING:
    from airparade._core import Game
    from airparade._objects.states import States
    from airparade.deduction.belief import Belief
    from airparade.policy.seats import Player, Policies

MAX_ROLLOUTS = 10_000_000
MOST_EXACT = 30_000  # rollouts in an endgame, which are short
_SLOW_ROLLOUTS, _SLOW_HANDS = 2000, 40_000  # the defaults for a blueprint that is not compiled


class Search:
    """Rolls each move out under `blueprint`, and leaves it only for a gain above `margin` points.

    `blueprint` is any policy, or one for each seat: by default what its partners play, and at a
    table of its own the strongest bot. Called on a view, it takes them for `tips` or `trader`.
    `rollouts` is the budget for a move, and `hands` the most candidates in the belief: by
    default 15,000 and 500,000; 2,000 and 40,000 if the blueprint is not compiled; in Tower 400
    each. If no hand explains the partners' moves, each move is given at least the chance `floor`.
    Compiled blueprints use `threads`, and results do not depend on it.

    With `depth`, a rollout stops after so many moves of the blueprint. `value(obs) -> [n]` then
    gives the points still to come, from the mover's observation.

    Near the end of the deck it goes through every hand and order of draws, if they are few
    enough. `rollouts=0` searches only there. At a table of several searchers, the lowest seat
    searches throughout and the others only in that endgame, so that none misreads another.
    """

    name = "search"
    value: Callable[..., Any] | None = None
    depth: int | None = None
    _roles = Roles()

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
    ) -> None:
        if blueprint is not None:
            check_policies(blueprint)
        if value is not None and not callable(value):
            raise TypeError(f"value must be callable, not {type(value).__name__}")
        if value is not None and depth is None:
            raise InvalidOption("value needs a depth, the moves after which a rollout stops")
        self.blueprint = blueprint
        self.value = value
        self.rollouts = _optional("rollouts", rollouts, 0, MAX_ROLLOUTS)
        self.hands = _optional("hands", hands, 1, 1_000_000)
        self.depth = _optional("depth", depth, 0, 1_000_000)
        self.threads = whole_number("threads", threads, 1, 1024)
        self.margin = real_number("margin", margin, 0, math.inf)
        self.floor = real_number("floor", floor, 0, 1)

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        if self._waits(view):
            return self._lineup(view.game)._ask(view, rng)
        return self.evaluate(view, rng)[0].action

    def _lineup(self, game: Game) -> Lineup:
        return Lineup(game, self.blueprint or game._spec.usual_bot)

    def _team(self, game: Game) -> list[Player]:
        return [self] * game.players

    def _among(self, game: Game, players: list[Player], seat: int) -> Player:
        """This search as it plays at one seat of this table."""
        if type(self) is not Search:  # a subclass may have its own way to choose
            return self
        searches = {at: it for at, it in enumerate(players) if type(it) is Search}
        leaders = frozenset([at for at, it in searches.items() if it.rollouts != 0][:1])
        seated = copy.copy(self)
        seated._roles = Roles(leaders, frozenset(searches) - leaders)
        if self.blueprint is None:
            seated.blueprint = _partners_play(game, players)
        return seated

    def _as_agent(self) -> Player:
        if type(self) is not Search:
            return self
        return _Seated(self)

    def _waits(self, view: View) -> bool:
        """Whether it is bound to follow the blueprint here."""
        return self._only_exactly(view) and not is_endgame(view)

    def _only_exactly(self, view: View) -> bool:
        return self.rollouts == 0 or view.seat in self._roles.followers

    def evaluate(self, view: View, rng: Rng) -> list[Estimate]:
        """An Estimate for each legal move: the chosen one first, then the rest from best down.

        A budget too small for one rollout of each move is raised to that.
        """
        return self._estimates(view, rng, Reader(self._roles), every_move=True)

    def _estimates(
        self, view: View, rng: Rng, reader: Reader, every_move: bool = False
    ) -> list[Estimate]:
        check_turn(view)
        own = copy.copy(rng)
        spec = view.game._spec
        lineup = self._lineup(view.game)
        rollouts = spec.search_rollouts
        hands = spec.search_hands
        if not lineup.compiled:
            rollouts = min(rollouts, _SLOW_ROLLOUTS)
            hands = min(hands, _SLOW_HANDS)
        usual = lineup._ask(view, own)
        belief = reader.belief(view, lineup, self.hands or hands, self.floor, own.next())
        race = Race([usual, *(action for action in view.legal_actions() if action != usual)])
        if is_endgame(view):
            found = [] if every_move else self._exactly(belief, lineup, [usual], copy.copy(own))
            if not found or found[0].score < view.best_score - 1e-9:  # else no move can do better
                found = self._exactly(belief, lineup, race.actions, own)
            if found or (self._only_exactly(view) and not every_move):
                rng._become(own)
                return found or [Estimate(usual, math.nan, math.nan, 0)]
        threads = self.threads if lineup.compiled and self.value is None else 1
        with ThreadPoolExecutor(threads) as pool:
            while deals := race.next_round(self.rollouts or rollouts):
                worlds, seed, size = (
                    belief.sample_states(deals, own),
                    own.next(),
                    -(-deals // threads),
                )
                jobs = [
                    (
                        lineup,
                        worlds[start : start + size],
                        (seed + start) & MAX_SEED,
                        race.running(),
                    )
                    for start in range(0, deals, size)
                ]
                helpers = [pool.submit(self._roll_out, *job) for job in jobs[1:]]
                race.add(np.vstack([self._roll_out(*jobs[0]), *(job.result() for job in helpers)]))
        rng._become(own)
        return race.estimates(self.margin)

    def _exactly(
        self, belief: Belief, lineup: Lineup, actions: list[int], rng: Rng
    ) -> list[Estimate]:
        """Every move in every world that is left; nothing if there are too many."""
        orders = math.factorial(belief.view.deck_size)
        most = MOST_EXACT if lineup.compiled else _SLOW_ROLLOUTS
        if not belief.exact or belief._size * orders * len(actions) > most:
            return []
        worlds, weights = belief._worlds()
        scores = self._roll_out(lineup, worlds._in_every_order(), rng.next(), actions)
        means = (scores * (weights.repeat(orders) / orders)[:, None]).sum(axis=0).tolist()
        found = [Estimate(*it, 0.0, len(scores)) for it in zip(actions, means, strict=True)]
        usual = found[0]
        found.sort(key=lambda estimate: -estimate.score)
        guessed = bool(self._roles.leaders - {belief.view.seat})
        if found[0].score - usual.score <= (max(self.margin, FOLLOWER_MARGIN) if guessed else 1e-9):
            found = [usual, *(it for it in found if it is not usual)]
        return found

    def _roll_out(
        self, lineup: Lineup, worlds: States, seed: int, actions: list[int]
    ) -> NDArray[np.float64]:
        """scores[world, action]. All of a world's moves meet the same cards and generator."""
        crowd = lineup._crowd(worlds, seed).take(np.arange(len(worlds)).repeat(len(actions)))
        crowd.advance(np.tile(actions, len(worlds)))
        crowd.play(self.depth)
        ends = crowd.states()
        scores = ends.score.astype(np.float64)
        going = ~ends.done
        if self.value is not None and going.any():
            obs = ends.observations()[going]
            to_come = float_array(self.value(obs), "value's result", (len(obs),))
            check_finite(to_come, "value's result")
            scores[going] = to_come + (0 if ends.game._spec.score_is_hidden else scores[going])
        return scores.reshape(len(worlds), len(actions))

    def __getstate__(self) -> dict[str, Any]:
        return versioned({**vars(self), "_roles": [sorted(seats) for seats in self._roles]})

    def __setstate__(self, stored: dict[str, Any]) -> None:
        fields = dict(fields_of(stored, "Search"))
        vars(self).update(fields, _roles=Roles(*map(frozenset, fields.get("_roles", ()))))

    def __repr__(self) -> str:
        return f"<Search over {self.blueprint or 'the usual bot'!r}>"


class _Seated(Searcher):
    def __init__(self, search: Search) -> None:
        super().__init__(self._choose, search._roles)
        self._of = search

    def _choose(self, view: View, rng: Rng, reader: Reader) -> int:
        if self._of._waits(view):
            return self._of(view, rng)
        return self._of._estimates(view, rng, reader)[0].action

    def copy(self) -> _Seated:
        return _Seated(self._of)


def _partners_play(game: Game, players: list[Player]) -> Policies:
    """The blueprint of a search that was given none. A person is taken to play the usual bot."""
    others = [it for it in players if type(it) is not Search]
    if not others:
        return game._spec.best_bot(game)
    known = Bot, Agent, ArrayPolicy
    own = next((it for it in others if isinstance(it, known)), game._spec.usual_bot)
    return [it if isinstance(it, known) else own for it in players]


def _optional(name: str, value: int | None, low: int, high: int) -> int | None:
    return None if value is None else whole_number(name, value, low, high)
