"""Tower of Hanabi. A type is a letter."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field
from string import ascii_uppercase

from airparade.reference import shuffle


@dataclass
class Physical:
    """One physical card, and all that has happened to it."""

    card: str
    held_by: set[int] = field(default_factory=set)
    seen_by: set[int] = field(default_factory=set)
    told: list[tuple[str, bool]] = field(default_factory=list)

    def could_be(self, card: str) -> bool:
        return all((about == card) == matched for about, matched in self.told)


class Tower:
    def __init__(
        self,
        seed: int = 0,
        deck: list[str] | None = None,
        players: int = 4,
        ring: bool = False,
        hints: int = 1,
        pocket: bool = True,
        rejections: int | None = None,
    ) -> None:
        self.players = players
        self.ring = ring
        self.identities = list(ascii_uppercase[: players + 1 if pocket else players])
        self.all_cards = [card for card in self.identities for _ in range(3)]
        cards = [Physical(card) for card in shuffle.shuffled(self.all_cards, seed, deck or [])]
        self.hands = [cards[3 * seat : 3 * seat + 3] for seat in range(players)]
        self.pocket = cards[3 * players :]
        for seat, hand in enumerate(self.hands):
            for physical in hand:
                self.receive(seat, physical)
        self.hints_each = hints
        self.hints = [hints] * players
        self.up = set(range(players))
        self.barred: set[tuple[int, int, int]] = set()
        self.offer: tuple[int, int, int] | None = None  # seat, side, slot
        self.rejections = rejections
        self.rejected = 0
        self.passes = 0
        self.player = 0

    def neighbour(self, seat: int, side: int) -> int | None:
        other = seat - 1 if side == 0 else seat + 1
        if self.ring:
            return other % self.players
        return other if 0 <= other < self.players else None

    def neighbours(self, seat: int) -> list[int]:
        return [other for side in (0, 1) if (other := self.neighbour(seat, side)) is not None]

    def receive(self, seat: int, physical: Physical) -> None:
        physical.held_by.add(seat)
        physical.seen_by.update(self.neighbours(seat))

    def may_take_any(self, taker: int, giver: int) -> bool:
        return any(taker not in physical.held_by for physical in self.hands[giver])

    def legal_actions(self) -> list[int]:
        seat = self.player
        hand = self.hands[self.player]
        if self.done:
            return []
        if self.offer:
            accepts = [9 + slot for slot in range(3) if self.offer[0] not in hand[slot].held_by]
            return accepts if self.rejected == self.rejections else [8, *accepts]
        legal = [0, 1]
        for side in (0, 1):
            other = self.neighbour(seat, side)
            if other is None or other not in self.up:
                continue
            for slot in range(3):
                if (
                    other not in hand[slot].held_by
                    and self.may_take_any(seat, other)
                    and (seat, side, slot) not in self.barred
                ):
                    legal.append(2 + 3 * side + slot)
            if self.hints[seat]:
                types = len(self.identities)
                legal += [12 + side * types + kind for kind in range(types)]
        return sorted(legal)

    def apply(self, action: int) -> None:
        if action not in self.legal_actions():
            raise ValueError(f"action {action} is illegal")
        seat = self.player
        self.passes = self.passes + 1 if action == 0 else 0
        if self.offer:
            seat = self.offer[0]
            self.answer(self.offer, action)
        elif action == 1:
            self.up.remove(seat)
        elif action >= 12:
            self.hint(*divmod(action - 12, len(self.identities)))
        elif action >= 2:
            side, slot = divmod(action - 2, 3)
            self.offer = seat, side, slot
            self.player = self.facing(side)
            return
        self.end_turn(seat)

    def facing(self, side: int) -> int:
        other = self.neighbour(self.player, side)
        assert other is not None
        return other

    def answer(self, offer: tuple[int, int, int], action: int) -> None:
        self.offer = None
        if action == 8:
            self.barred.add(offer)
            self.rejected += 1
            return
        giver, _, slot = offer
        given = self.hands[giver][slot]
        returned = self.hands[self.player][action - 9]
        self.hands[giver][slot], self.hands[self.player][action - 9] = returned, given
        self.receive(giver, returned)
        self.receive(self.player, given)
        self.barred.clear()

    def hint(self, side: int, kind: int) -> None:
        about = self.identities[kind]
        for physical in self.hands[self.facing(side)]:
            physical.told.append((about, physical.card == about))
        self.hints[self.player] -= 1
        self.barred.clear()

    def is_idle(self, seat: int) -> bool:
        others = [other for other in self.neighbours(seat) if other in self.up]
        can_give = any(self.may_take_any(other, seat) for other in others)
        return not others or (self.hints[seat] == 0 and not can_give)

    def end_turn(self, seat: int) -> None:
        while idle := {other for other in self.up if self.is_idle(other)}:
            self.up -= idle
        in_order = [(seat + step) % self.players for step in range(1, self.players + 1)]
        self.player = next((other for other in in_order if other in self.up), seat)

    def after(self, action: int) -> Tower:
        game = copy.copy(self)
        game.hands = [
            [Physical(one.card, set(one.held_by), set(one.seen_by), list(one.told)) for one in hand]
            for hand in self.hands
        ]
        game.hints = list(self.hints)
        game.up = set(self.up)
        game.barred = set(self.barred)
        game.apply(action)
        return game

    @property
    def done(self) -> bool:
        return self.passes >= len(self.up)

    @property
    def scores(self) -> list[int]:
        points = [0] * self.players
        for seat, hand in enumerate(self.hands):
            kinds = len({physical.card for physical in hand})
            if kinds == 2:
                points[seat] += 1
            elif kinds == 1:
                points[seat] += 3
                for other in self.neighbours(seat):
                    points[other] += 1
        return points

    @property
    def score(self) -> int:
        return sum(self.scores)
