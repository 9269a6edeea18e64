"""Observations, section by section."""

from collections.abc import Iterable

from airparade.reference.parade import Held, Parade
from airparade.reference.tower import Tower

Bits = list[int]


def one_hot(value: object, values: Iterable[object]) -> Bits:
    return [int(value == other) for other in values]


def level(value: int, most: int) -> Bits:
    return [int(value > step) for step in range(most)]


def joined(parts: Iterable[Bits]) -> Bits:
    return [bit for part in parts for bit in part]


def observe(game: Parade | Tower, seat: int) -> dict[str, Bits]:
    if isinstance(game, Tower):
        return _tower(game, seat)
    return _board(game, seat) | _last_move(game, seat) | {"knowledge": _knowledge(game, seat)}


def _padded_hands(game: Parade, seat: int) -> list[list[Held | None]]:
    hands = game.hands[seat:] + game.hands[:seat]
    return [[*hand, *[None] * (game.hand_size - len(hand))] for hand in hands]


def _board(game: Parade, seat: int) -> dict[str, Bits]:
    hands = _padded_hands(game, seat)
    rules = game.options
    parts = 2 if game.table.clue_starved else 1
    others = [held and held.card for hand in hands[1:] for held in hand]
    return {
        "other_hands": joined(one_hot(card, game.identities) for card in others),
        "short_hands": [int(None in hand) for hand in hands],
        "deck_size": level(len(game.deck), len(game.all_cards) - rules.players * game.hand_size),
        "piles": joined(one_hot(str(height), game.ranks) for height in game.piles.values()),
        "hints": level(int(game.hints * parts), rules.hints * parts),
        "booms": level(game.booms, rules.booms),
        "discards": joined(
            level(game.discards.count(card), game.copies(card)) for card in game.identities
        ),
    }


def _padded_hints(game: Parade) -> tuple[list[str], list[str]]:
    """A variant may have fewer hints than suits, or than ranks; the last entries are then 0."""
    suit_hints, rank_hints = (
        [*game.table.suit_hints, *[""] * 6],
        [*game.table.rank_hints, *[""] * 5],
    )
    return suit_hints[: len(game.suits)], rank_hints[: len(game.ranks)]


def _last_move(game: Parade, seat: int) -> dict[str, Bits]:
    seats = [(seat + ahead) % game.options.players for ahead in range(game.options.players)]
    last = game.last_move
    slots = range(game.hand_size)
    kind = last.get("kind")
    if kind == "hint":
        kind = game.kind_of(last["about"])
    suit_hints, rank_hints = _padded_hints(game)
    return {
        "last_player": one_hot(last.get("player"), seats),
        "last_kind": one_hot(kind, ["play", "discard", "suit", "rank"]),
        "last_target": one_hot(last.get("target"), seats),
        "last_suit": one_hot(last.get("about"), suit_hints),
        "last_rank": one_hot(last.get("about"), rank_hints),
        "last_touched": [int(slot in last.get("touched", [])) for slot in slots],
        "last_slot": one_hot(last.get("slot"), slots),
        "last_card": one_hot(last.get("card"), game.identities),
        "last_outcome": [int(kind == "play" and last[fact]) for fact in ("scored", "regained")],
    }


def _knowledge(game: Parade, seat: int) -> Bits:
    bits = []
    for hand in _padded_hands(game, seat):
        for held in hand:
            fits = {card for card in game.identities if held and held.could_be(card)}
            bits += [int(card in fits) for card in game.identities]
            for hints in _padded_hints(game):
                named = held and held.touched_by & set(hints)
                bits += [int(bool(named) and fits <= game.touched.get(it, set())) for it in hints]
    return bits


def _tower(game: Tower, seat: int) -> dict[str, Bits]:
    seats = range(game.players)
    cards = [one for hand in game.hands for one in hand]
    limit = game.rejections
    places = [(holder, slot) for holder in seats for slot in range(3)]
    return {
        "seat": one_hot(seat, seats),
        "player": one_hot(game.player, seats),
        "up": [int(other in game.up) for other in seats],
        "passes": level(game.passes, game.players),
        "hints_left": joined(level(left, game.hints_each) for left in game.hints),
        "offered": one_hot(game.offer and (game.offer[0], game.offer[2]), places),
        "barred": [int((at, side, slot) in game.barred) for side in (0, 1) for at, slot in places],
        "seen_types": joined(
            one_hot(seat in one.seen_by and one.card, game.identities) for one in cards
        ),
        "knowledge": [int(one.could_be(card)) for one in cards for card in game.identities],
        "holders": [int(other in one.held_by) for one in cards for other in seats],
    } | ({"rejections_left": level(limit - game.rejected, limit)} if limit else {})
