"""Rules, positions, views and generators as uint64 arrays. Each call checks that they belong
together, and then runs the same machine code as the C header."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from airparade._core import Game, State, States, View, load
from airparade.errors import AirParadeError
from airparade.games import PRESETS
from airparade.numba.calls import DIRECTORY, LAYOUT, TABLES, Words, caller, directory, jit

# airparade_layout.h asserts these.
_WORDS = 84  # AP_POSITION_WORDS; one more word says which game it is of, and whether it is a view
_RULES_WORDS = len(load()._rules_bytes()) // 8
_FINGERPRINT = 4  # the word of Rules that follows ap_rules
_ADDRESSES = [0, 5]
_KIND = 6  # the low half of that word is the layout
EVERYONE = 254
MAX_ACTIONS = 64
_MAX_CARDS = 64  # more than any game has
_PLAYERS, _HAND_SIZE, _NUM_ACTIONS, _IDENTITIES, _OBSERVATION_SIZE, _POSITION_SIZE = range(6)
_STATE = 0
_VIEW = 1
_EITHER = 2
_rng_new = caller("rng_new")
_rng_next = caller("rng_next")
_rng_below = caller("rng_below")
_rng_pick = caller("rng_pick")
_new_game = caller("new_game")
_deal_deck = caller("deal_deck")
_choose_draw = caller("choose_draw")
_odds = caller("odds")
_legal_mask = caller("legal_mask")
_apply = caller("apply")
_player = caller("player")
_done = caller("done")
_score = caller("score")
_key = caller("loose_key")
_view = caller("view")
_sample = caller("sample")
_rollout = caller("rollout")
_fact = caller("fact")
_observation = caller("observation")
_card = caller("card")
_slot_mask = caller("slot_mask")
_playable = caller("playable")
_hints_left = caller("hints_left")

for _preset in PRESETS:
    _words = np.frombuffer(load(_preset)._rules_bytes(), np.uint64).tolist()
    DIRECTORY[LAYOUT] = _words[_KIND] & 0xFFFFFFFF
    DIRECTORY[TABLES + (_words[_KIND] >> 32)] = _words[_ADDRESSES[0]]


def rules_of(game: Game) -> Words:
    """A game's rules. They stay valid after the Game is gone, and in Numba's cache."""
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game, not {type(game).__name__}")
    rules = np.frombuffer(game._rules_bytes(), np.uint64).copy()
    rules[_ADDRESSES] = 0
    rules.flags.writeable = False
    return rules


def _load(table: State | View, wanted: type, kind: int) -> Words:
    if not isinstance(table, wanted):
        raise TypeError(f"expected a {wanted.__name__}, not {type(table).__name__}")
    words = np.frombuffer(table._position_bytes().ljust(8 * _WORDS + 8, b"\0"), np.uint64).copy()
    words[_WORDS] = rules_of(table.game)[_FINGERPRINT] | np.uint64(kind)
    return words


def load_state(state: State) -> Words:
    """A copy of a State's position."""
    return _load(state, State, _STATE)


def load_states(states: States) -> Words:
    """Copies of the positions of a States, with a row for each."""
    if not isinstance(states, States):
        raise TypeError(f"expected States, not {type(states).__name__}")
    block = states._position_rows().view(np.uint64)
    rows = np.zeros((len(block), _WORDS + 1), np.uint64)
    rows[:, : block.shape[1]] = block
    rows[:, _WORDS] = rules_of(states.game)[_FINGERPRINT]
    return rows


def load_view(view: View) -> Words:
    """A copy of a View's position."""
    return _load(view, View, _VIEW)


@jit
def _functions(rules: Words) -> Any:
    if len(rules) != _RULES_WORDS or rules.itemsize != 8 or rules[_KIND] >> np.uint64(33):
        raise AirParadeError("rules must come from rules_of(game)")
    if np.uint32(rules[_KIND]) != directory(LAYOUT):
        raise AirParadeError(
            "rules must come from rules_of(game); after an upgrade, clear the cache"
        )
    return directory(TABLES + np.int64(rules[_KIND] >> np.uint64(32)))


@jit
def _blank(pos: Words) -> Words:
    if len(pos) != _WORDS + 1 or pos.itemsize != 8:
        raise AirParadeError("a position must come from new_position, load_state or load_view")
    return pos


@jit
def _checked_position(rules: Words, pos: Words, kind: int) -> Words:
    found = _blank(pos)[_WORDS] ^ rules[_FINGERPRINT]
    if found > 1:
        raise AirParadeError("this position is empty, or of another game")
    if kind != _EITHER and found != kind:
        raise AirParadeError("a view was given for a full position, or the other way round")
    return pos


@jit
def _stream(rng: Words) -> Words:
    if len(rng) != 1 or rng.itemsize != 8:
        raise AirParadeError("a generator must come from rng_new")
    return rng


@jit
def _field(rules: Words, index: int) -> int:
    """One of the ints of ap_rules, which lie two to a word after its first word."""
    return int(np.int32(rules[1 + index // 2] >> np.uint64(32 * (index % 2))))


@jit
def _between(number: int, least: int, bound: int) -> int:
    if not least <= number < bound:
        raise AirParadeError("this game has no such seat, slot, card or action")
    return number


@jit
def _below(number: int, bound: int) -> int:
    return _between(number, 0, bound)


@jit
def _fact_of_position(rules: Words, pos: Words, fact: int, first: int, second: int) -> int:
    return int(
        _fact(
            _functions(rules), (rules, _checked_position(rules, pos, _EITHER), fact, first, second)
        )
    )


@jit
def _fact_of_game(rules: Words, fact: int, first: int, second: int) -> int:
    return int(_fact(_functions(rules), (rules, 0, fact, first, second)))


@jit
def players(rules: Words) -> int:
    """The number of seats."""
    _functions(rules)
    return _field(rules, _PLAYERS)


@jit
def hand_size(rules: Words) -> int:
    """The cards in a full hand."""
    _functions(rules)
    return _field(rules, _HAND_SIZE)


@jit
def num_actions(rules: Words) -> int:
    """Action ids run from 0 up to this."""
    _functions(rules)
    return _field(rules, _NUM_ACTIONS)


@jit
def identities(rules: Words) -> int:
    """The kinds of card."""
    _functions(rules)
    return _field(rules, _IDENTITIES)


@jit
def rng_new(rules: Words, seed: Any) -> Words:
    """The stream of `Rng(seed)`."""
    return np.full(1, _rng_new(_functions(rules), (seed,)), np.uint64)


@jit
def rng_next(rules: Words, rng: Words) -> Any:
    """64 random bits."""
    return _rng_next(_functions(rules), (_stream(rng),))


@jit
def rng_below(rules: Words, rng: Words, bound: int) -> int:
    """Uniform from 0 to bound - 1."""
    if bound < 1:
        raise AirParadeError("bound must be at least 1")
    return int(np.int64(_rng_below(_functions(rules), (_stream(rng), bound))))


@jit
def rng_pick(rules: Words, rng: Words, mask: Any) -> int:
    """The index of a uniformly chosen set bit."""
    if mask == 0:
        raise AirParadeError("cannot pick from an empty mask")
    return int(_rng_pick(_functions(rules), (_stream(rng), mask)))


@jit
def new_position() -> Words:
    """Room for a position or a view of any game. Make it once, outside the loop."""
    return np.zeros(_WORDS + 1, np.uint64)


@jit
def new_game(rules: Words, pos: Words, seed: Any) -> None:
    """Deal as `game.new(seed)` does."""
    _new_game(_functions(rules), (rules, _blank(pos), seed))
    pos[_WORDS] = rules[_FINGERPRINT]


@jit
def deal_deck(
    rules: Words, pos: Words, deck: NDArray[np.uint8], seed: Any = 0, first: int = -1
) -> None:
    """Deal as `game.new(seed, deck, first)` does, from a uint8 array of identities."""
    functions = _functions(rules)
    cards = min(len(deck), _MAX_CARDS)
    starter = _between(first, -1, players(rules))
    if deck.itemsize != 1:
        raise AirParadeError("a deck must be a uint8 array")
    if not _deal_deck(functions, (rules, _blank(pos), seed, deck, cards, starter)):
        raise AirParadeError("this game has no such cards, or no such first seat")
    pos[_WORDS] = rules[_FINGERPRINT]


@jit
def choose_draw(rules: Words, pos: Words, identity: int) -> bool:
    """Make a card the next that is drawn. False if the deck has none."""
    functions = _functions(rules)
    position = _checked_position(rules, pos, _STATE)
    return bool(_choose_draw(functions, (rules, position, _below(identity, identities(rules)))))


@jit
def copy(rules: Words, to: Words, source: Words) -> None:
    """Copy a position or a view."""
    _functions(rules)
    _blank(to)
    _checked_position(rules, source, _EITHER)
    for index in range(_field(rules, _POSITION_SIZE) // 8):
        to[index] = source[index]
    to[_WORDS] = source[_WORDS]


@jit
def legal_mask(rules: Words, pos: Words) -> Any:
    """The legal actions, as a uint64."""
    return _legal_mask(_functions(rules), (rules, _checked_position(rules, pos, _EITHER)))


@jit
def apply(rules: Words, pos: Words, action: int) -> bool:
    """Make a move. False, and nothing changes, if it is illegal."""
    functions = _functions(rules)
    position = _checked_position(rules, pos, _STATE)
    return bool(0 <= action < MAX_ACTIONS and _apply(functions, (rules, position, action)) != 0)


@jit
def player(rules: Words, pos: Words) -> int:
    """The seat to move."""
    return int(_player(_functions(rules), (rules, _checked_position(rules, pos, _EITHER))))


@jit
def done(rules: Words, pos: Words) -> bool:
    """Whether the game is over."""
    return bool(_done(_functions(rules), (rules, _checked_position(rules, pos, _EITHER))))


@jit
def score(rules: Words, pos: Words) -> int:
    """The team's score."""
    return int(_score(_functions(rules), (rules, _checked_position(rules, pos, _STATE))))


@jit
def key(rules: Words, pos: Words, deck_order: bool = True, knowledge: bool = True) -> Any:
    """The hash that `State.key` and `View.key` give."""
    return _key(
        _functions(rules), (rules, _checked_position(rules, pos, _EITHER), deck_order, knowledge)
    )


@jit
def make_view(rules: Words, pos: Words, seat: int, out: Words) -> None:
    """Write what a seat knows into `out`. The seat may be EVERYONE."""
    functions = _functions(rules)
    viewer = seat if seat == EVERYONE else _below(seat, players(rules))
    _view(functions, (rules, _checked_position(rules, pos, _STATE), viewer, _blank(out)))
    out[_WORDS] = rules[_FINGERPRINT] | np.uint64(_VIEW)


@jit
def sample(
    rules: Words, view: Words, rng: Words, out: Words, masks: NDArray[np.uint32] | None = None
) -> bool:
    """Write a uniform position that fits a view into `out`. False if none fits the masks."""
    functions = _functions(rules)
    seen = _checked_position(rules, view, _VIEW)
    if masks is None:
        result = _sample(functions, (rules, seen, _stream(rng), 0, _blank(out)))
    else:
        if len(masks) < hand_size(rules) or masks.itemsize != 4:
            raise AirParadeError("masks must be a uint32 array with an entry for each slot")
        result = _sample(functions, (rules, seen, _stream(rng), masks, _blank(out)))
    if result == 0:
        out[_WORDS] = rules[_FINGERPRINT]
    return bool(result == 0)


@jit
def rollout(rules: Words, pos: Words, rng: Words, safe: bool = False) -> int:
    """Play `pos` itself to the end, as `random` or `random-safe`. Returns the number of moves."""
    return int(
        _rollout(
            _functions(rules), (rules, _checked_position(rules, pos, _STATE), _stream(rng), safe)
        )
    )


@jit
def odds(
    rules: Words,
    pos: Words,
    target: int,
    room: Words,
    out: NDArray[np.float64],
    budget: int = 1_000_000,
) -> bool:
    """Write each action's chance of `target` points. `room` is uint64 zeros, to be used again.

    False if `budget` positions were too few, and the chances are only ceilings.
    """
    functions = _functions(rules)
    position = _checked_position(rules, pos, _STATE)
    if len(out) != num_actions(rules) or out.itemsize != 8 or room.itemsize != 8:
        raise AirParadeError("out must be float64 with an entry for each action, and room uint64")
    out[:0] = 0  # a read-only array fails to compile here
    room[:0] = 0
    points = max(min(target, _MAX_CARDS), 0)
    found = _odds(functions, (rules, position, points, room, 8 * len(room), budget, out, 0, 0))
    if found < 0:
        raise AirParadeError("odds need a game with a deck, and a room of 2,048 words or more")
    return bool(found)


@jit
def observation(rules: Words, pos: Words, seat: int, out: NDArray[np.uint8]) -> None:
    """Write a seat's observation into a uint8 array."""
    functions = _functions(rules)
    if len(out) != _field(rules, _OBSERVATION_SIZE) or out.itemsize != 1:
        raise AirParadeError("out must be a uint8 array of the game's observation_size")
    out[0] = 0  # a read-only array fails to compile here
    _observation(
        functions,
        (rules, _checked_position(rules, pos, _EITHER), _below(seat, players(rules)), out),
    )


@jit
def _place(rules: Words, pos: Words, seat: int, slot: int) -> tuple[Words, Words, int, int]:
    position = _checked_position(rules, pos, _EITHER)
    return rules, position, _below(seat, players(rules)), _below(slot, hand_size(rules))


@jit
def card(rules: Words, pos: Words, seat: int, slot: int) -> int:
    """The identity in a slot, or -1 if it is hidden or empty."""
    return int(_card(_functions(rules), _place(rules, pos, seat, slot)))


@jit
def slot_mask(rules: Words, pos: Words, seat: int, slot: int) -> int:
    """The identities that hints still allow in a slot, as bits."""
    return int(_slot_mask(_functions(rules), _place(rules, pos, seat, slot)))


@jit
def playable(rules: Words, pos: Words) -> int:
    """The identities that the piles take next, as bits; 0 in Tower."""
    return int(_playable(_functions(rules), (rules, _checked_position(rules, pos, _EITHER))))


@jit
def hints_left(rules: Words, pos: Words, seat: int) -> int:
    """The hints that a seat may still give."""
    functions = _functions(rules)
    position = _checked_position(rules, pos, _EITHER)
    return int(_hints_left(functions, (rules, position, _below(seat, players(rules)))))
