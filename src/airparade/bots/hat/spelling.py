"""`hat` in Tower: rejected offers spell out every hand, and then all seats follow the solver.

Until somebody trades, a seat can make each of its offers once. In a fixed number of rounds it makes
them in an order, with passes between, that stands for a neighbour's hand. A run of passes would
end the game, so on some turns a seat is on duty, and must offer.
"""

from __future__ import annotations

import functools
import itertools
import math
from typing import TYPE_CHECKING, NamedTuple

from airparade._core import check_turn
from airparade.core.bot_names import bot
from airparade.errors import AirParadeError
from airparade.solver import best_known
from airparade.storage.pickles import Pickled

if TYPE_CHECKING:
    from airparade._core import Game, Rng, View

PASS = 0
REJECT = 8


class Part(NamedTuple):
    """One seat's share of the spelling."""

    tells: tuple[int, ...]  # the seats whose hands it spells
    offers: tuple[int, ...]
    duties: tuple[bool, ...]  # for each round

    def choices(self, made: list[int]) -> list[tuple[int, int]]:
        """After these moves, each that may come next, with the number of ways to go on from it."""
        left = [it for it in self.offers if it not in made]
        later = self.duties[len(made) + 1 :]
        found = [] if self.duties[len(made)] else [(PASS, _ways(len(left), sum(later), len(later)))]
        return found + [(it, _ways(len(left) - 1, sum(later), len(later))) for it in left]

    def spelling(self, number: int) -> list[int]:
        made: list[int] = []
        for _ in self.duties:
            for action, ways in self.choices(made):
                if number < ways:
                    made.append(action)
                    break
                number -= ways
        return made

    def number(self, moves: list[int]) -> int:
        number = 0
        for turn, move in enumerate(moves):
            for action, ways in self.choices(moves[:turn]):
                if action == move:
                    break
                number += ways
        return number


def _ways(offers: int, duties: int, rounds: int) -> int:
    spare = offers - duties
    optional = (
        math.comb(rounds - duties, made) * math.perm(spare, made) for made in range(spare + 1)
    )
    return math.perm(offers, duties) * sum(optional)


@functools.lru_cache(maxsize=32)
def _parts(game: Game) -> list[Part]:
    """The shortest schedule in which every seat can say its part."""
    players = game.players
    seats = range(game.players)
    offers: list[tuple[int, ...]] = []
    state = game.new(0)
    for _ in seats:
        offers.append(tuple(it for it in state.legal_actions() if 2 <= it < REJECT))
        state.apply(PASS)
    speakers = [seat ^ 1 if seat ^ 1 < players else seat - 1 for seat in seats]
    tells = [tuple(it for it in seats if speakers[it] == seat) for seat in seats]
    needs: list[int] = [len(game.cards) ** (3 * len(told)) for told in tells]

    def has_room(seat: int, duties: int, rounds: int) -> bool:
        return _ways(len(offers[seat]), duties, rounds) >= needs[seat]

    for rounds in itertools.count(1):
        duties = [[False] * rounds for _ in seats]
        last = -1
        while last < players * (rounds - 1):
            reach = range(min(last + players, players * rounds - 1), last, -1)
            able = [
                it for it in reach if has_room(it % players, sum(duties[it % players]) + 1, rounds)
            ]
            if not able:
                break
            last = able[0]
            duties[last % players][last // players] = True
        else:
            if all(has_room(seat, sum(duties[seat]), rounds) for seat in seats):
                return [Part(tells[it], offers[it], tuple(duties[it])) for it in seats]
    raise AssertionError("unreachable")


@functools.lru_cache(maxsize=1024)
def _plan(game: Game, spelled: tuple[int, ...]) -> tuple[int, ...]:
    """The whole game that follows a finished spelling; empty if that stands for no deal."""
    said = [it for it in spelled if it != REJECT]
    cards = game.cards
    hands = {}
    for seat, part in enumerate(_parts(game)):
        number = part.number(said[seat :: game.players])
        for place in itertools.product(part.tells, range(3)):
            number, hands[place] = divmod(number, len(cards))
    try:
        state = game.new(deck=[hands[place] for place in sorted(hands)])
        state.apply_all(spelled)
    except AirParadeError:
        return ()
    return tuple(best_known(state)[0].actions)


class Speller(Pickled):
    """Beside partners who do not keep to this, or with too few rejections, it plays as `trader`."""

    name = "hat"

    def __init__(self) -> None:
        self._trader = bot("trader")

    def __call__(self, view: View, rng: Rng) -> int:
        check_turn(view)
        action = _agreed_move(view)
        return action if action in view.legal_actions() else int(self._trader(view, rng))


def _agreed_move(view: View) -> int:
    """-1 if the game has left the agreement."""
    game = view.game
    actions = tuple(view.actions)
    parts = _parts(view.game)
    limit = game.options["rejections"]
    if limit is not None and limit < sum(len(part.offers) for part in parts):
        return -1
    length = game.players * len(parts[0].duties)
    said = 0
    for turn, action in enumerate(actions):
        if said == length and action != REJECT:
            return _next_in(_plan(game, actions[:turn]), actions)
        if action == 1 or action > REJECT:
            return -1
        said += action != REJECT
    if view.offer is not None:
        return REJECT
    if said == length:
        return _next_in(_plan(game, actions), actions)
    part = parts[view.player]
    number = 0
    for card in reversed([card for seat in part.tells for card in view.visible_hands[seat]]):
        number = number * len(game.cards) + game.card(card or 0).identity
    return part.spelling(number)[said // game.players]


def _next_in(plan: tuple[int, ...], actions: tuple[int, ...]) -> int:
    return (
        plan[len(actions)] if len(plan) > len(actions) and plan[: len(actions)] == actions else -1
    )
