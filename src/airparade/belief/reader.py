"""Reader: what every belief and search reads the partners with."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade._core import Lineup
from airparade.belief._filter import MOST_TRIED, Filter
from airparade.belief.asking import Questioner, Recollection
from airparade.belief.candidates import Candidates
from airparade.errors import NoHandFits

if TYPE_CHECKING:
    from airparade._core import View

ENOUGH_HANDS = 300  # a sample that is worth fewer is drawn again, larger
_ENOUGH_SHARE = 0.1  # the same, for a small sample


def usual_growth(lineup: Lineup) -> tuple[int, ...]:
    return (8, 64) if lineup.compiled else (4, 16)


class Reader:
    """Gives up to `hands` Candidates for a view. It keeps the partners' answers, so a later view
    of the same game costs it only the new questions.

    If the moves rule out nearly all of a sample, it tries one that is larger by each of `growth`.
    """

    def __init__(
        self,
        lineup: Lineup,
        hands: int,
        floor: float,
        growth: tuple[int, ...] = (),
        trials: int | None = None,
        threads: int = 1,
    ) -> None:
        self._lineup = lineup
        self._sizes = [hands, *(min(hands * factor, MOST_TRIED) for factor in growth)]
        self._enough = min(_ENOUGH_SHARE * hands, ENOUGH_HANDS)
        self._filter = Filter(hands, floor, trials or 0, threads)
        self._recollections: dict[int | None, Recollection | None] = {}  # by the viewer

    def read(
        self, view: View, seed: int, surprises: int = 0, searching_from: tuple[int, ...] = ()
    ) -> Candidates:
        """`surprises` are the moves that no hand is expected to explain. `searching_from` has the
        turn from which each seat may have left its policy."""
        for size in self._sizes:
            partners = self._partners(view, seed)
            found = self._filter.run(view, partners, size, seed, surprises, searching_from)
            if isinstance(partners, Questioner):
                self._recollections[view.seat] = partners.recollection()
            # With a floor, a sample that has collapsed still looks large, but is all surprises.
            if found.tried_all or found.worth >= self._enough:
                break
        if not len(found.rows):
            raise NoHandFits("no hand explains the partners' moves; raise floor or the hands")
        totals = found.weights.cumsum()
        exact = found.tried_all and not found.is_thinned
        return Candidates(
            view, found.places, found.rows, found.weights, totals, exact, found.surprises
        )

    def _partners(self, view: View, seed: int) -> Lineup | Questioner:
        lineup = self._lineup
        if lineup.compiled and not lineup.private_bytes:
            return lineup
        assert view.seat is not None
        others = Lineup(lineup.game, lineup.players, ~(1 << view.seat))
        return Questioner(others, view, seed, self._recollections.get(view.seat))
