"""HLE's history, which has an item for each move and for each card dealt."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from airparade.adapters._hle_values import HanabiCard, HanabiMove

if TYPE_CHECKING:
    from airparade._core import State
    from airparade.adapters.pyhanabi import HanabiGame
    from airparade.games.history import Move


class HanabiHistoryItem(NamedTuple):
    game: HanabiGame
    made: Move
    offset: int
    newly_named: list[int]

    def move(self) -> HanabiMove:
        return self.game.get_move(self.made.action)

    def player(self) -> int:
        return self.offset

    def scored(self) -> bool:
        return self.made.scored

    def information_token(self) -> bool:
        return self.made.regained_hint

    def color(self) -> int:
        return self.game.card(self.made.card).color()

    def rank(self) -> int:
        return self.game.card(self.made.card).rank()

    def card_info_revealed(self) -> list[int]:
        return list(self.made.touched)

    def card_info_newly_revealed(self) -> list[int]:
        return self.newly_named

    def deal_to_player(self) -> int:
        return -1

    def __repr__(self) -> str:
        made = self.made
        words = [str(self.move()), f"by player {self.offset}"]
        if made.scored:
            words.append("scored")
        if made.regained_hint:
            words.append("info_token")
        if made.card:
            words.append(str(self.game.card(made.card)))
        if made.touched:
            words.append("reveal " + ",".join(map(str, made.touched)))
        return f"<{' '.join(words)}>"


class DealItem:
    def __init__(self, card: HanabiCard, offset: int) -> None:
        self.card = card
        self.offset = offset

    def move(self) -> HanabiMove:
        return HanabiMove({"action_type": "DEAL", **self.card.to_dict()})

    def deal_to_player(self) -> int:
        return self.offset

    def player(self) -> int:
        return -1

    def scored(self) -> bool:
        return False

    def card_info_revealed(self) -> list[int]:
        return []

    color = rank = player
    information_token = scored
    card_info_newly_revealed = card_info_revealed

    def __repr__(self) -> str:
        return f"<{self.move()}>"


Item = HanabiHistoryItem | DealItem


def history_of(game: HanabiGame, state: State, undealt: int, observer: int | None) -> list[Item]:
    """Oldest first. For an observer, seats count from theirs, and their own deals are hidden."""
    start = state.at_turn(0)
    players = game.num_players()
    seer = game._is_seer
    draws = iter(start.deck)
    first = observer or 0

    def deal(card: object, seat: int) -> DealItem:
        hidden = seat == observer and not seer
        return DealItem(game.card(None if hidden else card), (seat - first) % players)

    items: list[Item] = [deal(it, seat) for seat, hand in enumerate(start.hands) for it in hand]
    named = [[set[bool]() for _ in hand] for hand in start.hands]  # by rank, or by colour
    for move in state.history:
        hand, is_rank = (
            named[move.player if move.target is None else move.target],
            str(move.about).isdigit(),
        )
        new = [slot for slot in move.touched if is_rank not in hand[slot] and not seer]
        for slot in move.touched:
            hand[slot].add(is_rank)
        items.append(HanabiHistoryItem(game, move, (move.player - first) % players, new))
        if move.slot is not None:
            hand[move.slot :] = [*hand[move.slot + 1 :], set()]
            if card := next(draws, None):
                items.append(deal(card, move.player))
    return items[: len(items) - undealt]
