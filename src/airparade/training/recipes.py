"""How each kind of inputs is trained, and how that changes along the way.

A network is *young* for its first games: quick, noisy steps and a short sight then suit it. Its age
counts earlier runs at its table. All else goes by the share of the run that is `done`.
"""

from __future__ import annotations

from typing import NamedTuple

from airparade.bots.learned.weights import CONVENTIONS, PARADE_FACTS, TOWER_FACTS

TRACE_DECAY = 0.7
WARM_UP_STEPS = 30
FALLING_SHARE = 0.7  # of a run: its last part, over which the rate falls
LAST_RATE = 0.02  # of the highest
GAMES_OF_YOUTH = 200_000  # after which it is half over
FORFEIT_RISES = (0.35, 0.85)  # between these shares of a run


class Span(NamedTuple):
    first: float
    last: float

    def at(self, share: float) -> float:
        return self.first + (self.last - self.first) * share


class Sizes(NamedTuple):
    """Of each network: the width of its table, and of its hidden layer."""

    policy: tuple[int, int]
    value: tuple[int, int]


class Recipe(NamedTuple):
    sizes: Sizes
    row_deviation: float  # at the start
    unit: float  # of a table's entries; their sums must stay within 32,767 units
    most_turned_rows: int  # of a matrix for SOAP; a larger one gets plain Adam
    games_in_a_step: Span  # by age
    rate: Span  # by age
    discount: float  # it rises to 1 by both, so that the value ends as the expected score
    bonus: Span  # for entropy, in points; with less, learning stalls
    forfeit: Span  # while booms cost every point, the bot would never dare to play a card
    least_slope: float  # smaller slopes of the policy are thinned out
    least_error: float  # and smaller errors of the value

    def games_at(self, games: int) -> int:
        return round(self.games_in_a_step.at(_age(games)))

    def rate_at(self, games: int, step: int, done: float) -> float:
        warming = min(step / WARM_UP_STEPS, 1)
        falling = min(LAST_RATE + (1 - done) / FALLING_SHARE, 1)
        return self.rate.at(_age(games)) * warming * falling

    def lesson_at(self, games: int, done: float) -> dict[str, float]:
        start, stop = FORFEIT_RISES
        risen = min(max((done - start) / (stop - start), 0), 1)
        return {
            "trace_decay": TRACE_DECAY,
            "discount": 1 - (1 - self.discount) * (1 - _age(games)) * (1 - done),
            "entropy_bonus": self.bonus.at(done),
            "forfeit": self.forfeit.at(risen),
            "least_slope": self.least_slope,
            "least_error": self.least_error,
        }


def _age(games: int) -> float:
    """From 0 towards 1."""
    return games / (games + GAMES_OF_YOUTH)


RECIPES = {
    CONVENTIONS: Recipe(
        sizes=Sizes((64, 32), (64, 32)),
        row_deviation=0.04,
        unit=2**-9,
        most_turned_rows=0,  # here SOAP learns more slowly
        games_in_a_step=Span(40, 128),
        rate=Span(0.0007, 0.0004),
        discount=1,
        bonus=Span(0.025, 0.006),
        forfeit=Span(0.5, 0.5),
        least_slope=0.01,
        least_error=0.2,
    ),
    PARADE_FACTS: Recipe(
        sizes=Sizes((128, 128), (64, 32)),
        row_deviation=0.1,
        unit=2**-7,
        most_turned_rows=1200,
        games_in_a_step=Span(32, 256),
        rate=Span(0.0055, 0.002),
        discount=0.965,
        bonus=Span(0.035, 0.003),
        forfeit=Span(0, 1),
        least_slope=0.02,
        least_error=0.7,
    ),
    TOWER_FACTS: Recipe(
        sizes=Sizes((128, 96), (64, 32)),
        row_deviation=0.1,
        unit=2**-7,
        most_turned_rows=1200,
        games_in_a_step=Span(96, 384),
        rate=Span(0.009, 0.003),
        discount=0.985,
        bonus=Span(0.16, 0.012),
        forfeit=Span(1, 1),
        least_slope=0.06,
        least_error=0.7,
    ),
}
# They learn more slowly, and end higher.
LONG_RECIPES = RECIPES | {
    PARADE_FACTS: RECIPES[PARADE_FACTS]._replace(
        sizes=Sizes((256, 128), (64, 32)), bonus=Span(0.05, 0.003), least_error=0.4
    ),
    TOWER_FACTS: RECIPES[TOWER_FACTS]._replace(sizes=Sizes((192, 128), (96, 48))),
}
