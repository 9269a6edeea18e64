"""Why a game of Air Parade or Hanabi cannot reach a perfect score, in a sentence."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from airparade.games.words import listed

if TYPE_CHECKING:
    from airparade._core import State
    from airparade.games.cards import Card


class _Needed(NamedTuple):
    """A card that is still to be played. Draws count from 1, and 0 means that it is in a hand."""

    card: Card
    last_draw: int
    ready: int  # the draw that brings it and all below it out


def why_not_perfect(state: State, head_start: int | None, lacks_room: bool) -> str:
    """Call it once a count, the pool or a head start with so many cards left rules that out."""
    needed = _needed_cards(state)
    if isinstance(needed, str):
        return needed
    reason = _too_deep(state, needed) or _drawn_last(state, needed) or _no_room(state, needed)
    if reason is not None:
        return reason
    if lacks_room:
        return (
            "Even if the players shared one big hand, it would fill up with needed cards, and "
            "whichever were let go would come again too late."
        )
    if head_start is None:
        return "One hand holds more of the last cards than its player has turns left to play."
    moment = f"with {head_start} left in the deck" if head_start else "once the deck is empty"
    return (
        f"Even if all that can be played has been, and every token is in hand {moment}, "
        "no way of holding the other cards leaves enough turns and slots for them."
    )


def _needed_cards(state: State) -> list[_Needed] | str:
    """Or the reason, if a card has no copy left."""
    ranks = len(state.game.cards) // len(state.piles)
    held = {card for hand in state.hands for card in hand}
    deck = state.deck
    needed = []
    for suit, height in enumerate(state.piles):
        ready = 0
        for card in state.game.cards[suit * ranks + height : (suit + 1) * ranks]:
            draws = [0] * (card in held) + [at for at, it in enumerate(deck, 1) if it == card]
            if not draws:
                return f"Every copy of the {_spoken(state, card)} is gone."
            ready = max(ready, draws[0])
            needed.append(_Needed(card, draws[-1], ready))
    return needed


def _too_deep(state: State, needed: list[_Needed]) -> str | None:
    """After a draw there is one play for each later draw, and then one for each seat."""
    if state.game.options["all_or_nothing"]:  # it has no last round
        return None
    deck = state.deck
    last_round = state.game.players if state.turns_left is None else state.turns_left
    for draw in sorted({it.ready for it in needed}, reverse=True):
        late = [it.card for it in needed if it.ready >= draw]
        plays = len(deck) - draw + last_round
        from_the_deck = state.game.options["deck_plays"] and 0 < draw == len(deck)
        plays += from_the_deck
        if len(late) <= plays:
            continue
        if draw == 0:
            return f"{len(late)} cards are still to be played, and at most {plays} can be."
        below = len(deck) - draw
        place = f"has only {below} below it in the deck" if below else "is the deck's last card"
        which = "" if state.game.copies[deck[draw - 1].identity] == 1 else "next "
        moment = "be made once it is on top" if from_the_deck else "follow its draw"
        return (
            f"The {which}{_spoken(state, deck[draw - 1])} {place}, so only {plays} plays can "
            f"{moment}, too few for {_listed(state, late)}."
        )
    return None


def _drawn_last(state: State, needed: list[_Needed]) -> str | None:
    options = state.game.options
    if options["all_or_nothing"] or options["deck_plays"]:
        return None
    late = [it.card for it in needed if 0 < it.ready == len(state.deck)]
    if len(late) < 2:
        return None
    return (
        f"The {_spoken(state, late[0])} is the deck's last card. Whoever draws it has the last "
        f"turn, so nobody can follow it with the {_spoken(state, late[1])}."
    )


def _no_room(state: State, needed: list[_Needed]) -> str | None:
    slots = state.game.players * state.game.hand_size
    # A card that is played from the deck needs no slot.
    for draw in range(len(state.deck) - state.game.options["deck_plays"]):
        waiting = [it.card for it in needed if it.last_draw <= draw < it.ready]
        if len(waiting) >= slots:
            return (
                f"With {len(state.deck) - draw} left in the deck, {_listed(state, waiting)} must "
                "be kept and cannot be played, which leaves no slot to draw into."
            )
    return None


def _spoken(state: State, card: Card) -> str:
    return str(state.game.notation.spoken(card))


def _listed(state: State, cards: list[Card]) -> str:
    return f"the {listed(_spoken(state, card) for card in cards)}"
