"""Tower's cards, actions and table as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import TYPE_CHECKING

from airparade.errors import IllegalAction, InvalidPosition
from airparade.games.notation import ActionInfo, EngineAction, Notation, read_fields, seat_labels

if TYPE_CHECKING:
    from airparade._core import PositionBase, State

SIDES = ("left", "right")
_SYNONYMS = {"clue": "hint", "tell": "hint", "-1": "left", "+1": "right"}
MAX_POSITION_TEXT = 24_000_000  # room for the longest game


class TowerNotation(Notation):
    card_pattern = re.compile(r".")
    action_examples = (
        "'pass', 'down', 'offer left N', 'offer right N', 'reject', 'accept N' with a slot "
        "from 0 to 2, or a hint such as 'hint left A'"
    )
    typed_examples = "offer jen 2, accept 0, reject, hint jen A, pass, down"
    unseen_word = "unseen"
    synonyms = _SYNONYMS

    def card_name(self, identity: int) -> str:
        return ascii_uppercase[identity]

    def action_info(self, action: EngineAction) -> ActionInfo:
        kind = action.kind
        slot = action.slot
        side = action.side
        if kind == "offer":
            return ActionInfo(f"offer {SIDES[side]} {slot}", kind, slot, side)
        if kind == "accept":
            return ActionInfo(f"accept {slot}", kind, slot)
        if kind == "hint type":
            about = self.card_name(action.value)
            return ActionInfo(f"hint {SIDES[side]} {about}", "hint", None, side, about)
        return ActionInfo(kind, kind)

    def target(self, mover: int, info: ActionInfo) -> int | None:
        return self.neighbour(mover, info.towards) if info.kind in ("hint", "offer") else None

    def direction(self, seats: int, name: str) -> str:
        if 1 < seats < self.players - 1:
            raise IllegalAction(f"{name} is not your neighbour")
        return SIDES[seats == 1]

    def tidy_action(self, words: list[str]) -> list[str]:
        return ["down"] if words in (["put", "down"], ["put", "hand", "down"]) else words

    def neighbour(self, seat: int, side: int) -> int | None:
        other = seat + (1 if side else -1)
        return other % self.players if self.options["ring"] or 0 <= other < self.players else None

    def sections(self) -> dict[str, int]:
        players = self.players
        types = len(self.cards)
        return {
            "seat": players,
            "player": players,
            "up": players,
            "passes": players,
            "hints_left": players * self.options["hints"],
            "offered": 3 * players,
            "barred": 2 * 3 * players,
            "seen_types": 3 * players * types,
            "knowledge": 3 * players * types,
            "holders": 3 * players * players,
        } | ({"rejections_left": left} if (left := self.options["rejections"]) else {})

    def rule_against(self, state: State, info: ActionInfo) -> str:
        seat = state.player
        if state.offer is not None:
            if info.kind == "reject":
                return "the deal's rejections are used up, so this offer must be accepted"
            if info.kind == "accept":
                return f"seat {state.offer[0]} has held this card"
            return f"seat {seat} must first answer the offer from seat {state.offer[0]}"
        if info.kind in ("accept", "reject"):
            return "there is no offer to answer"
        other = self.neighbour(seat, info.towards)
        if other is None:
            return f"seat {seat} has no neighbour on the {SIDES[info.towards]}"
        if not state.up[other]:
            return f"seat {other} is down"
        if info.slot is None:
            return f"seat {seat} has no hint left"
        if other in state.holders[seat][info.slot]:
            return f"seat {other} has held this card"
        if all(seat in holders for holders in state.holders[other]):
            return f"seat {seat} has held every card that seat {other} could hand back"
        return "this offer was rejected, and is barred until someone trades or hints"

    def knowledge(self, mask: int) -> str:
        """What hints have said of a card, such as "A" or "not BC"; empty if nothing."""
        allowed = self.cards_in(mask)
        ruled_out = "".join(self.cards_in(~mask))
        return str(allowed[0]) if len(allowed) == 1 else ruled_out and f"not {ruled_out}"

    def show(self, table: PositionBase, names: Sequence[str] | None = None) -> str:
        status = "over" if table.done else f"turn {table.turn + 1}"
        lines = [f"tower ({'ring' if self.options['ring'] else 'line'}), {status}"]
        if table.rejections_left is not None:
            lines[0] += f", rejections left {table.rejections_left}"
        if table._is_state:
            lines[0] += f": score {table.score}"
        for seat, label in enumerate(seat_labels(table, names)):
            slots = [
                f"{card or '?'}({self.knowledge(mask)})".removesuffix("()")
                for card, mask in zip(table.visible_hands[seat], table.masks[seat], strict=True)
            ]
            notes = [f"hints {table.hints_left[seat]}" if table.up[seat] else "down"]
            if table._is_state:
                notes.append(f"points {table.scores[seat]}")
            if table.offer is not None and table.offer[0] == seat:
                notes.append(f"offers slot {table.offer[1]}")
            lines.append(f"{label}  {' '.join(slots)}  [{', '.join(notes)}]")
        return "\n".join(lines)

    def write_position(self, state: State) -> str:
        # Who has held and seen what depends on the whole game, so the text is the whole game.
        deal = state.at_turn(0)
        deck = " ".join("".join(hand) for hand in deal.hands)
        if deal.pocket:
            deck += " | " + "".join(deal.pocket)
        moves = " ".join(map(str, state.actions))
        return f"deck: {deck}" + (f"; moves: {moves}" if moves else "")

    def read_position(self, text: str) -> tuple[str, list[int | str]]:
        fields = read_fields(text, ("deck", "moves"), MAX_POSITION_TEXT)
        if "deck" not in fields:
            raise InvalidPosition("a Tower position needs its deck, such as 'deck: AAB BBA CCD'")
        moves: list[int | str] = []
        for part in re.split(r"[,/]", fields.get("moves", "")):
            numbered = all(re.fullmatch(r"[0-9]{1,9}", word) for word in part.split())
            moves += map(int, part.split()) if numbered else [part]
        return fields["deck"], moves
