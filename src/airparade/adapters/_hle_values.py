"""HLE's cards, moves and enumerations. Colours and ranks count from 0."""

from __future__ import annotations

import enum
from typing import Any

from airparade.games.notation import ActionInfo

COLOR_CHAR = ["R", "Y", "G", "W", "B"]
CHANCE_PLAYER_ID = -1


def color_idx_to_char(color_idx: int) -> str | None:
    return None if color_idx == -1 else COLOR_CHAR[color_idx]


def color_char_to_idx(color_char: str) -> int:
    return COLOR_CHAR.index(color_char)


class HanabiMoveType(enum.IntEnum):
    INVALID = 0
    PLAY = 1
    DISCARD = 2
    REVEAL_COLOR = 3
    REVEAL_RANK = 4
    DEAL = 5


class AgentObservationType(enum.IntEnum):
    MINIMAL = 0
    CARD_KNOWLEDGE = 1
    SEER = 2


class HanabiEndOfGameType(enum.IntEnum):
    NOT_FINISHED = 0
    OUT_OF_LIFE_TOKENS = 1
    OUT_OF_CARDS = 2
    COMPLETED_FIREWORKS = 3


class ObservationEncoderType(enum.IntEnum):
    CANONICAL = 0


class HanabiCard:
    def __init__(self, color: int, rank: int) -> None:
        self._color = color
        self._rank = rank

    def color(self) -> int:
        return self._color

    def rank(self) -> int:
        return self._rank

    def valid(self) -> bool:
        return self._color >= 0 and self._rank >= 0

    def to_dict(self) -> dict[str, Any]:
        return {"color": color_idx_to_char(self._color), "rank": self._rank}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, HanabiCard) and repr(self) == repr(other)

    def __repr__(self) -> str:
        return f"{COLOR_CHAR[self._color]}{self._rank + 1}" if self.valid() else "XX"


class HanabiCardKnowledge:
    def __init__(self, cards: list[HanabiCard], named: tuple[bool, bool]) -> None:
        self._cards = cards
        self._named = named

    def color(self) -> int | None:
        return self._cards[0].color() if self._named[0] else None

    def rank(self) -> int | None:
        return self._cards[0].rank() if self._named[1] else None

    def color_plausible(self, color_index: int) -> bool:
        return any(card.color() == color_index for card in self._cards)

    def rank_plausible(self, rank_index: int) -> bool:
        return any(card.rank() == rank_index for card in self._cards)

    def to_dict(self) -> dict[str, Any]:
        color = self.color()
        return {"color": None if color is None else COLOR_CHAR[color], "rank": self.rank()}

    def __repr__(self) -> str:
        color = self.color()
        rank = self.rank()
        told = ("X" if color is None else COLOR_CHAR[color]) + (
            "X" if rank is None else str(rank + 1)
        )
        colors = "".join(COLOR_CHAR[it] for it in sorted({card.color() for card in self._cards}))
        ranks = "".join(str(it + 1) for it in sorted({card.rank() for card in self._cards}))
        return f"{told}|{colors}{ranks}"


class HanabiMove:
    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        self._key = repr(sorted(fields.items()))  # text keeps its hash

    @staticmethod
    def get_discard_move(card_index: int) -> HanabiMove:
        return HanabiMove({"action_type": "DISCARD", "card_index": int(card_index)})

    @staticmethod
    def get_play_move(card_index: int) -> HanabiMove:
        return HanabiMove({"action_type": "PLAY", "card_index": int(card_index)})

    @staticmethod
    def get_reveal_color_move(target_offset: int, color: int) -> HanabiMove:
        about = {"target_offset": int(target_offset), "color": color_idx_to_char(color)}
        return HanabiMove({"action_type": "REVEAL_COLOR", **about})

    @staticmethod
    def get_reveal_rank_move(target_offset: int, rank: int) -> HanabiMove:
        about = {"target_offset": int(target_offset), "rank": int(rank)}
        return HanabiMove({"action_type": "REVEAL_RANK", **about})

    def type(self) -> HanabiMoveType:
        return HanabiMoveType[self._fields["action_type"]]

    def card_index(self) -> int:
        return int(self._fields.get("card_index", -1))

    def target_offset(self) -> int:
        return int(self._fields.get("target_offset", -1))

    def color(self) -> int:
        return COLOR_CHAR.index(self._fields["color"]) if self._fields.get("color") else -1

    def rank(self) -> int:
        return int(self._fields.get("rank", -1))

    def to_dict(self) -> dict[str, Any]:
        return dict(self._fields)

    def __repr__(self) -> str:
        if self.type() == HanabiMoveType.DEAL:
            return f"(Deal {HanabiCard(self.color(), self.rank())})"
        if "card_index" in self._fields:
            return f"({self.type().name.capitalize()} {self.card_index()})"
        what = f"rank {self.rank() + 1}" if self.rank() >= 0 else f"color {self._fields['color']}"
        return f"(Reveal player +{self.target_offset()} {what})"


def move_dict(info: ActionInfo) -> dict[str, Any]:
    if info.about is None:
        return {"action_type": info.kind.upper(), "card_index": info.slot}
    if info.about.isdigit():
        rank = int(info.about) - 1
        return {"action_type": "REVEAL_RANK", "target_offset": info.towards, "rank": rank}
    color = info.about[0].upper()
    return {"action_type": "REVEAL_COLOR", "target_offset": info.towards, "color": color}
