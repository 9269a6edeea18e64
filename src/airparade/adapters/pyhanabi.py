"""A stand-in for the Hanabi Learning Environment's `pyhanabi`. Change only the import.

Colours and ranks count from 0, and in an observation players by their offset from the observer.
"""

from __future__ import annotations

import os
from typing import Any

from airparade._core import Game, PositionBase, Rng, State, game_seed, load
from airparade.adapters._hle_history import HanabiHistoryItem, Item, history_of
from airparade.adapters._hle_state import IllegalMove, Moving, encode
from airparade.adapters._hle_values import (
    CHANCE_PLAYER_ID,
    COLOR_CHAR,
    AgentObservationType,
    HanabiCard,
    HanabiCardKnowledge,
    HanabiEndOfGameType,
    HanabiMove,
    HanabiMoveType,
    ObservationEncoderType,
    color_char_to_idx,
    color_idx_to_char,
    move_dict,
)
from airparade.errors import MAX_SEED, IllegalAction, whole_number

__all__ = [
    "CHANCE_PLAYER_ID",
    "COLOR_CHAR",
    "AgentObservationType",
    "HanabiCard",
    "HanabiCardKnowledge",
    "HanabiEndOfGameType",
    "HanabiGame",
    "HanabiHistoryItem",
    "HanabiMove",
    "HanabiMoveType",
    "HanabiObservation",
    "HanabiState",
    "IllegalMove",
    "ObservationEncoder",
    "ObservationEncoderType",
    "cdef_loaded",
    "color_char_to_idx",
    "color_idx_to_char",
    "lib_loaded",
    "try_cdef",
    "try_load",
]

_OPTIONS = {
    "colors": "suits",
    "ranks": "ranks",
    "players": "players",
    "hand_size": "hand_size",
    "max_information_tokens": "hints",
    "max_life_tokens": "booms",
    "random_start_player": "random_first",
}
_ENDINGS = {None: 0, "out of booms": 1, "out of turns": 2, "perfect": 3}


def lib_loaded(*args: Any, **kwargs: Any) -> bool:
    """There is no library to look for."""
    return True


cdef_loaded = try_cdef = try_load = lib_loaded


def _setting(value: Any) -> Any:
    """HLE passes every setting on as text, so text is as good as a number."""
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    return int(value) if isinstance(value, str) and value.lstrip("-").isdecimal() else value


class HanabiGame:
    """The options, from HLE's dict of `params` or from an airparade Game, which is `engine`.

    Like HLE, it passes over keys that it does not know.
    """

    def __init__(
        self,
        params: dict[str, Any] | Game | None = None,
        observation_type: AgentObservationType = AgentObservationType.CARD_KNOWLEDGE,
        *,
        engine: Game | None = None,
    ) -> None:
        if isinstance(params, Game):
            engine = params
            params = None
        if not isinstance(params, dict | None):
            raise TypeError(f"params must be a dict, not {type(params).__name__}")
        given = {name: _setting(value) for name, value in (params or {}).items()}
        whole_number("players", given.get("players", 2), 2, 5)
        whole_number("colors", given.get("colors", 5), 1, 5)
        options = {ours: given[name] for name, ours in _OPTIONS.items() if name in given}
        self.engine = engine or load("hanabi", **options)
        kind = whole_number(
            "observation_type", given.get("observation_type", observation_type), 0, 2
        )
        self._observation_type = AgentObservationType(kind)
        self._is_seer = kind == AgentObservationType.SEER
        self._seed = whole_number("seed", given.get("seed", -1), -(2**31), MAX_SEED)
        if self._seed == -1:
            self._seed = int.from_bytes(os.urandom(8), "little")
        self._dealer = Rng(game_seed(self._seed & MAX_SEED, 1))
        self.moves = [move_dict(info) for info in self.engine.notation.actions]
        self._moves = tuple(map(HanabiMove, self.moves))
        self._uids = {move._key: uid for uid, move in enumerate(self._moves)}
        self._cards = [
            HanabiCard(*divmod(at, self.num_ranks())) for at in range(len(self.engine.cards))
        ]
        self._cards.append(HanabiCard(-1, -1))
        self._size = self.engine.observation_size
        if kind == AgentObservationType.MINIMAL:
            self._size = self.engine.observation_layout["knowledge"].start

    def new_initial_state(self) -> HanabiState:
        return HanabiState(self)

    def parameter_string(self) -> str:
        settings = {name: self.engine.options[ours] for name, ours in _OPTIONS.items()}
        settings |= {"observation_type": int(self._observation_type), "seed": self._seed}
        return "".join(f"{name}={str(value).lower()}\n" for name, value in settings.items())

    def card(self, card: Any) -> HanabiCard:
        return self._cards[-1 if card is None else card.identity]

    def num_players(self) -> int:
        return self.engine.players

    def num_colors(self) -> int:
        return int(self.engine.options["suits"])

    def num_ranks(self) -> int:
        return int(self.engine.options["ranks"])

    def hand_size(self) -> int:
        return self.engine.hand_size

    def max_information_tokens(self) -> int:
        return int(self.engine.options["hints"])

    def max_life_tokens(self) -> int:
        return int(self.engine.options["booms"])

    def observation_type(self) -> AgentObservationType:
        return self._observation_type

    def max_moves(self) -> int:
        return self.engine.num_actions

    def num_cards(self, color: int, rank: int) -> int:
        if not (0 <= color < self.num_colors() and 0 <= rank < self.num_ranks()):
            return 0
        return self.engine.copies[color * self.num_ranks() + rank]

    def get_move(self, move_uid: int) -> HanabiMove:
        self.engine.describe(move_uid)
        return self._moves[move_uid]

    def get_move_uid(self, move: HanabiMove) -> int:
        if move._key not in self._uids:
            raise IllegalAction(f"{move} is not a move of this game")
        return self._uids[move._key]


class _Board:
    """What a state and an observation both tell. `_undealt` cards of the hands are left out."""

    __slots__ = ()
    _game: Any
    _table: PositionBase
    _undealt: int

    def num_players(self) -> int:
        return self._table.game.players

    def deck_size(self) -> int:
        return self._table.deck_size + self._undealt

    def fireworks(self) -> list[int]:
        return list(self._table.piles)

    def information_tokens(self) -> int:
        return self._table.hints

    def life_tokens(self) -> int:
        return self._table.booms

    def discard_pile(self) -> list[HanabiCard]:
        moves = self._table.history
        return [self._game.card(move.card) for move in moves if move.card and not move.scored]

    def card_playable_on_fireworks(self, color: int, rank: int) -> bool:
        return 0 <= color < self._game.num_colors() and self._table.piles[color] == rank

    def _dealt(self, hands: Any) -> list[list[Any]]:
        table = self._table
        dealt = [list(hand) for hand in hands]
        if self._undealt and table.turn:
            dealt[table.player - 1].pop()
        elif self._undealt:
            size = table.game.hand_size
            count = size * len(dealt) - self._undealt
            dealt = [hand[: max(count - seat * size, 0)] for seat, hand in enumerate(dealt)]
        return dealt

    def _cards(self) -> list[list[HanabiCard]]:
        return self._dealt(map(self._game.card, hand) for hand in self._table.visible_hands)

    def _knowledge(self, told: bool) -> list[list[HanabiCardKnowledge]]:
        game = self._game
        table = self._table
        if game._is_seer:
            return [
                [HanabiCardKnowledge([it], (True, True)) for it in hand] for hand in self._cards()
            ]

        def knowledge(mask: int, named: tuple[bool, bool]) -> HanabiCardKnowledge:
            cards = [game.card(card) for card in game.engine.cards_in(mask if told else -1)]
            return HanabiCardKnowledge(cards, named if told else (False, False))

        return self._dealt(
            map(knowledge, *hand) for hand in zip(table.masks, table.named, strict=True)
        )

    def _text(self, cards: list[list[Any]], knowledge: list[list[Any]], mover: int) -> str:
        hands = [
            ("Cur player\n" if seat == mover else "")
            + "".join(f"{card} || {known}\n" for card, known in zip(*hand, strict=True))
            for seat, hand in enumerate(zip(cards, knowledge, strict=True))
        ]
        piles = "".join(f"{COLOR_CHAR[at]}{height} " for at, height in enumerate(self.fireworks()))
        return (
            f"Life tokens: {self.life_tokens()}\nInfo tokens: {self.information_tokens()}\n"
            f"Fireworks: {piles}\nHands:\n"
            + "-----\n".join(hands)
            + f"Deck size: {self.deck_size()}\nDiscards:"
            + "".join(f" {card}" for card in self.discard_pile())
        )


class HanabiObservation(_Board):
    """One player's observation. Only a SEER's shows the player's own cards."""

    def __init__(self, game: HanabiGame, state: State, player: int, undealt: int = 0) -> None:
        self._game = game
        self._player = player
        self._undealt = undealt
        self._view = state.view(player)
        self._table = state.clone() if game._is_seer else self._view

    def _from_observer(self, by_seat: Any) -> list[Any]:
        return [*by_seat[self._player :], *by_seat[: self._player]]

    def cur_player_offset(self) -> int:
        return -1 if self._undealt else (self._table.player - self._player) % self.num_players()

    def observed_hands(self) -> list[list[HanabiCard]]:
        return self._from_observer(self._cards())

    def card_knowledge(self) -> list[list[HanabiCardKnowledge]]:
        told = self._game.observation_type() != AgentObservationType.MINIMAL
        return self._from_observer(self._knowledge(told))

    def legal_moves(self) -> list[HanabiMove]:
        return [] if self._undealt else [self._game._moves[it] for it in self._view.legal_actions()]

    def last_moves(self) -> list[Item]:
        """The moves and deals back to the observer's own last move, newest first."""
        # Any sample has the cards that the observer has seen dealt.
        world = self._table if isinstance(self._table, State) else self._view.sample(Rng(0))
        items = history_of(self._game, world, self._undealt, self._player)
        found = items[self.num_players() * self._game.hand_size() :][::-1]
        own = next((at for at, item in enumerate(found) if item.player() == 0), len(found))
        return found[: own + 1]

    def __repr__(self) -> str:
        return self._text(self.observed_hands(), self.card_knowledge(), self.cur_player_offset())


class HanabiState(Moving, _Board):  # type: ignore[override]
    """A whole state. `engine` is the airparade State; without one, it starts before the deal."""

    __slots__ = ()

    def __init__(self, game: HanabiGame, state: State | None = None) -> None:
        given = game.engine.new(game._dealer.next()) if state is None else state
        Moving.__init__(self, game, given, state is not None)

    @property
    def _table(self) -> State:  # type: ignore[override]
        return self.engine

    def __deepcopy__(self, memo: object) -> HanabiState:
        return self.copy()

    def __copy__(self) -> HanabiState:
        return self.copy()

    def score(self) -> int:
        return self.engine.score

    def end_of_game_status(self) -> HanabiEndOfGameType:
        return HanabiEndOfGameType(_ENDINGS.get(self.engine.end, 2))

    def player_hands(self) -> list[list[HanabiCard]]:
        return self._cards()

    def move_history(self) -> list[Item]:
        return history_of(self._game, self.engine, self._undealt, None)

    def observation(self, player: int) -> HanabiObservation:
        return HanabiObservation(self._game, self.engine, player, self._undealt)

    def __repr__(self) -> str:
        return self._text(self._cards(), self._knowledge(True), self.cur_player())


class ObservationEncoder:
    """The canonical encoding, as a list of 0 and 1."""

    def __init__(
        self, game: HanabiGame, enc_type: ObservationEncoderType = ObservationEncoderType.CANONICAL
    ) -> None:
        ObservationEncoderType(enc_type)
        self._game = game

    def shape(self) -> list[int]:
        return [self._game._size]

    def encode(self, observation: HanabiObservation) -> list[int]:
        seen = observation
        game = self._game
        return encode(seen._table, seen._player, game._size, game._is_seer, seen._undealt > 0)
