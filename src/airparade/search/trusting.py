"""Reading partners whose blueprint gives no chances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from airparade.belief.reader import Reader, usual_growth
from airparade.errors import NoHandFits

if TYPE_CHECKING:
    from airparade._core import Lineup, View
    from airparade.belief.candidates import Candidates

_SMALLEST_START = 200  # hands


class TrustingReader:
    """It trusts the blueprint wholly, until no hand explains a partner; then it takes `floor`.

    `hands` is the most that it tries. It starts with fewer, and grows as it must.
    """

    def __init__(self, blueprint: Lineup, hands: int, floor: float) -> None:
        growth = usual_growth(blueprint)
        start = max(min(hands, _SMALLEST_START), hands // growth[-1])
        self._readers = [Reader(blueprint, start, least, growth) for least in (0, floor)]
        self._last: Candidates | None = None

    def read(self, view: View, searching_from: tuple[int, ...] = ()) -> Candidates:
        surprises = 0 if self._last is None else self._last.surprises_before(view)
        try:
            self._last = self._readers[0].read(view, 0, surprises, searching_from)
        except NoHandFits:
            if len(self._readers) == 1:
                raise
            del self._readers[0]
            return self.read(view, searching_from)
        return self._last
