"""The best score at each turn of a game, with all cards known. It claims only what is proven."""

from __future__ import annotations

from airparade.records.record import Record
from airparade.solver import solve
from airparade.stopping import raise_if_stopped


class Hindsight:
    """Before each move and at the end, `best` can be reached, and more than `bounds` cannot."""

    def __init__(self, record: Record, seconds: float) -> None:
        self.record = record
        self.best = [0] * (len(record) + 1)
        self.bounds = [record.game.max_score + 1] * (len(record) + 1)
        self.solve(seconds)

    def solve(self, seconds: float) -> None:
        """Give each position that is not settled so long. Another thread may read meanwhile."""
        best = self.best.copy()
        bounds = self.bounds.copy()
        state = self.record.replay()
        later = 0
        for turn in reversed(range(len(best))):
            raise_if_stopped()
            best[turn] = max(best[turn], later)  # what can be reached later could be earlier
            if best[turn] < bounds[turn]:
                found = solve(state, seconds)
                best[turn] = max(best[turn], found.score)
                bounds[turn] = min(bounds[turn], found.upper_bound)
            later = best[turn]
            if turn:
                state.undo()
        for turn in range(1, len(bounds)):
            bounds[turn] = min(bounds[turn], bounds[turn - 1])
        self.best = list(map(max, best, self.best))
        self.bounds = list(map(min, bounds, self.bounds))

    def is_settled(self, turn: int) -> bool:
        return self.best[turn] >= self.bounds[turn]

    def open_turns(self) -> list[int]:
        return [turn for turn in range(len(self.best)) if not self.is_settled(turn)]

    def is_proven(self, turn: int) -> bool:
        """Whether the positions before and after a move are settled."""
        return self.is_settled(turn) and self.is_settled(turn + 1)

    def loss(self, turn: int) -> int:
        """The points that a move has surely cost."""
        return max(self.best[turn] - self.bounds[turn + 1], 0)

    def told(self, turn: int) -> str:
        """What a move that has a loss did, as the end of a sentence."""
        before = self.best[turn]
        after = self.bounds[turn + 1]
        at_least = "" if self.is_settled(turn) else "at least "
        at_most = "" if self.is_settled(turn + 1) else "at most "
        return (
            f"the best score with all cards known fell from {at_least}{before} to {at_most}{after}"
        )
