"""All else that a View or a Game can tell. A question that has no meaning in a game gets -1."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from airparade.errors import AirParadeError
from airparade.numba.calls import Words, caller, jit
from airparade.numba.positions import _EITHER, _VIEW, _below, _field, _held, _table

# As in airparade.h.
PLAYING, OUT_OF_BOOMS, PERFECT, OUT_OF_TURNS, STUCK, ALL_PASSED, FELL_SHORT = range(7)
DISCARD, PLAY, HINT_SUIT, HINT_RANK, PASS, PUT_DOWN, OFFER, REJECT, ACCEPT, HINT_TYPE = range(10)
EMPTY_HINTS = 1
DISCARD_AT_MAX_HINTS = 2
SUIT_RETURNS_HINT = 4
KEEP_SCORE_ON_BOOM = 8
END_WHEN_STUCK = 16
RING = 32
UNUSUAL = 64
HALF_HINTS = 128
ALTERNATING = 256
CARD_CYCLE = 512
DECK_PLAYS = 1024
ALL_OR_NOTHING = 2048
SCORED = 1
REGAINED_HINT = 2
CYCLED = 4
NOBODY = 255

_fact = caller("fact")
_count_hands = caller("count_hands")
_overlay = caller("overlay")
_deck_overlay = caller("deck_overlay")


@jit
def _of_table(rules: Words, pos: Words, fact: int, a: int, b: int) -> int:
    return int(_fact(_table(rules), (rules, _held(rules, pos, _EITHER), fact, a, b)))


@jit
def _of_game(rules: Words, fact: int, a: int, b: int) -> int:
    return int(_fact(_table(rules), (rules, 0, fact, a, b)))


@jit
def viewer(rules: Words, pos: Words) -> int:
    """The seat whose view this is; EVERYONE in a public view, NOBODY in a position."""
    return _of_table(rules, pos, 0, 0, 0)


@jit
def ending(rules: Words, pos: Words) -> int:
    """Why the game is over, such as OUT_OF_BOOMS; PLAYING while it goes on."""
    return _of_table(rules, pos, 1, 0, 0)


@jit
def cards_held(rules: Words, pos: Words, seat: int) -> int:
    """The cards in a seat's hand."""
    return _of_table(rules, pos, 2, _below(seat, _field(rules, 0)), 0)


@jit
def booms(rules: Words, pos: Words) -> int:
    """The boom tokens left."""
    return _of_table(rules, pos, 3, 0, 0)


@jit
def deck_size(rules: Words, pos: Words) -> int:
    """The cards left to draw."""
    return _of_table(rules, pos, 4, 0, 0)


@jit
def turns_left(rules: Words, pos: Words) -> int:
    """The turns left in the last round; the number of players until the deck is empty."""
    return _of_table(rules, pos, 5, 0, 0)


@jit
def pile(rules: Words, pos: Words, suit: int) -> int:
    """The height of a suit's pile."""
    return _of_table(rules, pos, 6, _below(suit, suits(rules)), 0)


@jit
def cards_played(rules: Words, pos: Words) -> int:
    """The cards on all the piles."""
    return _of_table(rules, pos, 7, 0, 0)


@jit
def discarded(rules: Words, pos: Words, identity: int) -> int:
    """The copies of a card among the discards."""
    return _of_table(rules, pos, 8, _below(identity, _field(rules, 3)), 0)


@jit
def named(rules: Words, pos: Words, seat: int, slot: int) -> int:
    """Bit 0 if a hint has named the card's suit, and bit 1 for its rank."""
    return _of_table(rules, pos, 9, _below(seat, _field(rules, 0)), _below(slot, _field(rules, 1)))


@jit
def useless(rules: Words, pos: Words) -> int:
    """The identities that are played already or cut off by discards."""
    return _of_table(rules, pos, 10, 0, 0)


@jit
def last_copies(rules: Words, pos: Words) -> int:
    """The identities that are still needed and have one copy left."""
    return _of_table(rules, pos, 11, 0, 0)


@jit
def best_score(rules: Words, pos: Words) -> int:
    """The best score that the discards and the draws left still allow."""
    return _of_table(rules, pos, 12, 0, 0)


@jit
def is_up(rules: Words, pos: Words, seat: int) -> int:
    """Whether a seat is still up."""
    return _of_table(rules, pos, 13, _below(seat, _field(rules, 0)), 0)


@jit
def passes(rules: Words, pos: Words) -> int:
    """The current run of passes."""
    return _of_table(rules, pos, 14, 0, 0)


@jit
def offered(rules: Words, pos: Words) -> int:
    """3 * seat + slot of the offer that the mover must answer, or -1."""
    return _of_table(rules, pos, 15, 0, 0)


@jit
def barred(rules: Words, pos: Words, seat: int, side: int) -> int:
    """The slots that a seat may not offer to that side, as bits."""
    return _of_table(rules, pos, 16, _below(seat, _field(rules, 0)), _below(side, 2))


@jit
def card_number(rules: Words, pos: Words, seat: int, slot: int) -> int:
    """The physical card in a slot: its position in the deck as dealt."""
    return _of_table(rules, pos, 17, _below(seat, _field(rules, 0)), _below(slot, _field(rules, 1)))


@jit
def holders(rules: Words, pos: Words, seat: int, slot: int) -> int:
    """The seats that have held a card, as bits."""
    return _of_table(rules, pos, 18, _below(seat, _field(rules, 0)), _below(slot, _field(rules, 1)))


@jit
def suits(rules: Words) -> int:
    """The number of suits; 0 in Tower."""
    return _of_game(rules, 19, 0, 0)


@jit
def ranks(rules: Words) -> int:
    """The number of ranks; 0 in Tower."""
    return _of_game(rules, 20, 0, 0)


@jit
def copies(rules: Words, identity: int) -> int:
    """The copies of a card in the game."""
    return _of_game(rules, 21, _below(identity, _field(rules, 3)), 0)


@jit
def max_hints(rules: Words) -> int:
    """The hint tokens; in Tower, each seat's hints."""
    return _of_game(rules, 22, 0, 0)


@jit
def max_booms(rules: Words) -> int:
    """The boom tokens."""
    return _of_game(rules, 23, 0, 0)


@jit
def max_score(rules: Words) -> int:
    """The score of a perfect game."""
    return _of_game(rules, 24, 0, 0)


@jit
def switches(rules: Words) -> int:
    """The options that are on, as bits such as EMPTY_HINTS."""
    return _of_game(rules, 25, 0, 0)


@jit
def action_kind(rules: Words, action: int) -> int:
    """What an action does, such as PLAY or HINT_SUIT."""
    return _of_game(rules, 26, _below(action, _field(rules, 2)), 0)


@jit
def action_slot(rules: Words, action: int) -> int:
    """The slot that an action plays, discards, offers or hands back."""
    return _of_game(rules, 27, _below(action, _field(rules, 2)), 0)


@jit
def action_value(rules: Words, action: int) -> int:
    """The suit, rank or type that a hint names, from 0."""
    return _of_game(rules, 28, _below(action, _field(rules, 2)), 0)


@jit
def action_towards(rules: Words, action: int) -> int:
    """The seats from the mover to a hint's target; in Tower, the side."""
    return _of_game(rules, 29, _below(action, _field(rules, 2)), 0)


@jit
def play(rules: Words, slot: int) -> int:
    """The action that plays a slot."""
    return _of_game(rules, 30, _below(slot, _field(rules, 1)), 0)


@jit
def discard(rules: Words, slot: int) -> int:
    """The action that discards a slot."""
    return _of_game(rules, 31, _below(slot, _field(rules, 1)), 0)


@jit
def suit_hints(rules: Words) -> int:
    """The number of values that `hint_suit` takes. Only in a variant can it differ from `suits`."""
    return _of_game(rules, 34, 0, 0)


@jit
def rank_hints(rules: Words) -> int:
    """The same for `hint_rank`."""
    return _of_game(rules, 35, 0, 0)


@jit
def touched_by(rules: Words, action: int) -> int:
    """The identities that a hint touches; 0 for any other action."""
    return _of_game(rules, 36, _below(action, _field(rules, 2)), 0)


@jit
def half_hint(rules: Words, pos: Words) -> int:
    """1 if there is half a token beyond `hints_left`."""
    return _of_table(rules, pos, 37, 0, 0)


@jit
def barred_kind(rules: Words, pos: Words) -> int:
    """With ALTERNATING, the kind that the next hint may not have; else 0."""
    return _of_table(rules, pos, 38, 0, 0)


@jit
def hint_suit(rules: Words, ahead: int, suit: int) -> int:
    """The action that hints a suit to the player so many seats after the mover."""
    return _of_game(
        rules, 32, _below(ahead - 1, _field(rules, 0) - 1) + 1, _below(suit, suit_hints(rules))
    )


@jit
def hint_rank(rules: Words, ahead: int, rank: int) -> int:
    """The same for a rank, counted from 0."""
    return _of_game(
        rules, 33, _below(ahead - 1, _field(rules, 0) - 1) + 1, _below(rank, rank_hints(rules))
    )


@jit
def _by_identity(rules: Words, out: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if len(out) != _field(rules, 3) or out.itemsize != 1:
        raise AirParadeError("out must be a uint8 array with an entry for each identity")
    out[0] = 0  # a read-only array fails to compile here
    return out


@jit
def overlay(rules: Words, view: Words, seat: int, slot: int, out: NDArray[np.uint8]) -> None:
    """Write `View.overlay` as the copies of each identity."""
    table = _table(rules)
    seen = _held(rules, view, _VIEW)
    place = _below(seat, _field(rules, 0)), _below(slot, _field(rules, 1))
    _overlay(table, (rules, seen, place[0], place[1], _by_identity(rules, out)))


@jit
def deck_overlay(rules: Words, view: Words, out: NDArray[np.uint8]) -> None:
    """Write `View.deck_overlay` as the copies of each identity."""
    _deck_overlay(_table(rules), (rules, _held(rules, view, _VIEW), _by_identity(rules, out)))


@jit
def marginals(rules: Words, view: Words, out: NDArray[np.float64]) -> float:
    """Write `View.marginals` into float64 [hand_size, identities], and return `count_hands`.

    That is -1, and `out` is zeros, if a Tower view is too tangled.
    """
    table = _table(rules)
    if out.shape != (_field(rules, 1), _field(rules, 3)) or out.itemsize != 8:
        raise AirParadeError("out must be a float64 array [hand_size, identities]")
    out[:] = 0
    hands = _count_hands(table, (rules, _held(rules, view, _VIEW), 0, out.reshape(out.size)))
    out /= max(hands, 1.0)
    return float(hands)


@jit
def players(rules: Words) -> int:
    """The number of seats."""
    _table(rules)
    return _field(rules, 0)


@jit
def hand_size(rules: Words) -> int:
    """The cards in a full hand."""
    _table(rules)
    return _field(rules, 1)


@jit
def num_actions(rules: Words) -> int:
    """Action ids run from 0 up to this."""
    _table(rules)
    return _field(rules, 2)


@jit
def identities(rules: Words) -> int:
    """The kinds of card."""
    _table(rules)
    return _field(rules, 3)
