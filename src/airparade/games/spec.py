"""What a game must supply. Code outside `games` and `engine` asks this, and never a game's name."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from airparade.errors import InvalidOption, flag, unknown, whole_number

if TYPE_CHECKING:
    from airparade._core import Game, State, View
    from airparade.games.cards import Card
    from airparade.games.hands import Hands
    from airparade.games.notation import Notation

Options = dict[str, Any]
Data = dict[str, Any]
Masks = Mapping[int, Sequence[int]]  # by seat, one for each slot
MAX_TOKENS = 100


class Played(NamedTuple):
    """A position that is given as a deal and the moves since."""

    deck: Any
    moves: Sequence[Any]


class Defaults(NamedTuple):
    """What the layers above do in a game, unless they are told otherwise."""

    usual_bot: str  # that people can play it with
    partner_bot: str  # that plays best beside a person
    strong_bots: tuple[str, ...]  # compiled ones, of which one is the strongest at any table
    belief_hands: int
    rollouts_at_every_seat: int
    rollouts_at_one_seat: int
    hands_at_one_seat: int
    review_worlds: int
    served_rollouts: int  # the most that a browser may ask for
    person_in_middle: bool  # or else at seat 0, in the browser
    shows_optimum: bool  # its deals differ so much that a score needs the best one beside it


class Spec(ABC):
    """All that is cold and particular to one game, whatever its preset and options."""

    presets: Mapping[str, Options]
    ranges: Mapping[str, tuple[int, int]]  # of the options that are numbers
    option_help: Mapping[str, str]
    notation: type[Notation]
    name: str  # as in a sentence
    family: str  # its folder's name, by which the solver and the page find their code for it
    defaults: Defaults

    first_is_free: bool  # whether any seat may start
    score_is_hidden: bool  # until the end, since it depends on cards that a seat cannot see
    seats_score_apart: bool
    has_deck = False  # from which cards are drawn
    newer_options: tuple[str, ...] = ()  # those that version 1 of the formats does not have

    def options_of(self, preset: str, given: Mapping[str, Any]) -> Options:
        """All of a preset's options with these changed, and checked."""
        options = dict(self.presets[preset])
        for option, value in given.items():
            if option not in options:
                raise InvalidOption(unknown(f"{preset} option", option, options))
            if value is not None:
                options[option] = self._checked(option, value, options[option])
        return options

    def _checked(self, option: str, value: Any, usual: Any) -> Any:
        if option in self.ranges:
            if isinstance(value, bool):
                raise TypeError(f"{option} must be an integer, not bool")
            return whole_number(option, value, *self.ranges[option])
        if isinstance(usual, bool):
            return flag(option, value)
        if not isinstance(value, str):
            raise TypeError(f"{option} must be a string, not {type(value).__name__}")
        return value

    def usual_options(self, preset: str, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """The value that each option would have, were it alone left out of these."""
        return self.presets[preset]

    def newer_options_of(self, game: Game) -> list[str]:
        """Those of the `newer_options` that this game uses."""
        usual = self.presets[game.name]
        return [name for name in self.newer_options if game.options[name] != usual[name]]

    def format_version(self, game: Game) -> int:
        """The oldest version of records, bytes and pickles that can hold this game."""
        return 2 if self.newer_options_of(game) else 1

    @abstractmethod
    def build_rules(self, options: Options) -> bytes:
        """The engine's Rules struct."""

    @abstractmethod
    def title(self, game: Game) -> str:
        """What people call it."""

    @abstractmethod
    def longest_game(self, game: Game) -> int:
        """A number of moves that no game passes."""

    @abstractmethod
    def read_position(self, notation: Any, rules: bytes, text: str, seed: Any) -> bytes | Played:
        """What `to_text` writes so: the engine's struct, or the way to get there."""

    @abstractmethod
    def undealt(self, state: State) -> tuple[Card, ...]:
        """The cards that have been in no hand, in order."""

    @abstractmethod
    def drawable(self, state: State) -> tuple[Card, ...]:
        """Those of them that can still be drawn."""

    @abstractmethod
    def hands(self, view: View, masks: Masks) -> Hands:
        """Every distinct own hand, with its weight."""

    def exact_counts(self, view: View, masks: Masks) -> Any:
        """Counts in big integers, for a game whose counts can be too much for the engine's."""
        raise NotImplementedError

    @abstractmethod
    def draw(self, table: State | View) -> Data:
        """The game's own part of a scene."""

    @abstractmethod
    def rules_in_words(self, game: Game) -> Iterator[str]:
        """Paragraphs that are true to the game's options."""

    @abstractmethod
    def table_in_words(self, view: View, deductions: bool) -> Iterator[str]:
        """Lines that say what a seat sees, and with `deductions` what counting shows."""

    @abstractmethod
    def facts(self, state: State) -> Data:
        """The game's own part of `replay --json`."""

    def chances_to_play(self, view: View) -> list[float] | None:
        """For each own slot, the chance that it is playable, if the game has such a thing."""
        return None

    def is_site_game(self, game: Game) -> bool:
        """Whether it is played as on hanab.live."""
        return False
