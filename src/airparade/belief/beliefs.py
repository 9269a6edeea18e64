"""Beliefs: a belief for each of many games."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from airparade._core import MAX_STATES, MAX_THREADS, Lineup, Rng, States, checked_floats
from airparade.belief.belief import MAX_CANDIDATES, USUAL_FLOOR
from airparade.belief.candidates import Candidates
from airparade.belief.reader import Reader, usual_growth
from airparade.errors import MAX_SEED, InvalidOption, NoHandFits, real_number, whole_number
from airparade.stopping import raise_if_stopped
from airparade.threads import map_on_threads

if TYPE_CHECKING:
    from airparade.core.seats import Policies

MAX_HANDS_IN_ALL = 16_000_000
_SHARES_FOR_A_THREAD = 4  # since games differ in their cost


class Beliefs:
    """For each row of `states`, the `Belief` of its mover with `max_hands=hands`.

    With `seat`, which is one seat or an array with one for each row, they are that seat's beliefs.
    They rest on the seat's view alone. A compiled `policy` is read on `threads`, and the results
    do not depend on their number.
    """

    def __init__(
        self,
        states: States,
        policy: Policies,
        hands: int = 128,
        seed: int = 0,
        *,
        seat: ArrayLike | None = None,
        floor: float = USUAL_FLOOR,
        threads: int = 1,
    ) -> None:
        _check_states(states)
        lineup = Lineup(states.game, policy)
        hands = whole_number("hands", hands, 1, MAX_CANDIDATES)
        whole_number("hands times games", hands * len(states), 0, MAX_HANDS_IN_ALL)
        floor = real_number("floor", floor, 0, 1)
        threads = whole_number("threads", threads, 1, MAX_THREADS)
        self._game = states.game
        self._seed = whole_number("seed", seed, 0, MAX_SEED)
        self._seats = None if seat is None else states.seats_of(seat)
        self._threads = threads if lineup.compiled else 1
        growth = usual_growth(lineup)
        self._readers = [Reader(lineup, hands, floor, growth) for _ in range(len(states))]
        # A game that is over has no candidates, and stands for itself.
        self._now: tuple[States, list[Candidates | None]] = states, [None] * len(states)
        self.update(states)

    def update(self, states: States) -> None:
        """Move on to the same games, some moves later. Only new questions are asked."""
        _check_states(states)
        if states.game != self._game or len(states) != len(self):
            raise InvalidOption(
                f"these beliefs are about {len(self):,} games of {self._game!r}, not {states!r}"
            )
        states = states[:]
        seats = states.seats_of(self._seats).tolist()
        earlier = self._now[1]

        def read(row: int) -> Candidates | None:
            raise_if_stopped()
            state = states[row]
            if state.done:
                return None
            view = state.view(seats[row])
            old = earlier[row]
            surprises = 0 if old is None else old.surprises_before(view)
            try:
                return self._readers[row].read(view, self._seed, surprises)
            except NoHandFits as error:
                raise NoHandFits(f"row {row}: {error}") from None

        shares = np.array_split(np.arange(len(self)), _SHARES_FOR_A_THREAD * self._threads)
        found = map_on_threads(lambda rows: list(map(read, rows.tolist())), shares, self._threads)
        self._now = states, [candidates for share in found for candidates in share]

    def sample_states(self, n: int, rng: Rng) -> States:
        """States with a run of `n` rows for each game, drawn by weight, with its history."""
        states, found = self._now
        n = whole_number("n", n, 0, MAX_STATES // max(len(states), 1))
        runs = [
            states.take(np.full(n, row)) if candidates is None else candidates.sample_states(n, rng)
            for row, candidates in enumerate(found)
        ]
        return States.of(runs) if runs else states[:]

    def marginals(self, out: NDArray[Any] | None = None) -> NDArray[np.float64]:
        """The own cards' chances, as [n, slot, identity]; zeros for an empty slot, and where a
        game is over."""
        out = checked_floats(out, (len(self), self._game.hand_size, len(self._game.cards)))
        out[...] = 0
        for row, candidates in enumerate(self._now[1]):
            if candidates is not None:
                chances = candidates.marginals_of(candidates.seat)
                out[row, : len(chances)] = chances
        return out

    @property
    def exact(self) -> NDArray[np.bool_]:
        """Whether each holds every hand that fits, and not a sample of them."""
        return np.array([found is None or found.exact for found in self._now[1]], np.bool_)

    def __len__(self) -> int:
        return len(self._readers)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("Beliefs cannot be copied or pickled; build them again from the States")

    def __repr__(self) -> str:
        return f"<{len(self):,} Beliefs about {self._game!r}>"


def _check_states(states: States) -> None:
    if not isinstance(states, States):
        raise TypeError(f"Beliefs need States, not {type(states).__name__}; see States.of")
