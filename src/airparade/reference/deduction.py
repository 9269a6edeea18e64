"""What a seat can deduce, by brute force."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction

from airparade.reference.parade import Held, Parade
from airparade.reference.tower import Physical, Tower

Hand = tuple[str, ...]
Masks = Sequence[Collection[str]] | None


def unseen(game: Parade | Tower, *seats: int) -> Counter[str]:
    """The cards in play, less those that all of these seats know."""
    cards = Counter(game.all_cards)
    if isinstance(game, Tower):
        cards -= Counter(
            one.card for hand in game.hands for one in hand if set(seats) <= one.seen_by
        )
        return cards
    cards -= Counter(game.discards)
    cards -= Counter(filter(game.is_played, game.identities))
    for seat, hand in enumerate(game.hands):
        if seat not in seats:
            cards -= Counter(held.card for held in hand)
    return cards


def overlay(game: Parade | Tower, viewer: int, seat: int, slot: int) -> dict[str, int]:
    held = game.hands[seat][slot]
    if isinstance(held, Physical) and {viewer, seat} <= held.seen_by:
        return {held.card: 1}
    return {card: n for card, n in unseen(game, viewer, seat).items() if held.could_be(card)}


def _assignments(
    fits: Sequence[Callable[[str], bool]], pool: Counter[str]
) -> Iterator[tuple[Hand, int]]:
    """Each way to fill the slots with identities, and how many ways physical cards make it."""
    if not fits:
        yield (), 1
        return
    for card, copies in pool.items():
        if fits[0](card):
            for rest, ways in _assignments(fits[1:], pool - Counter([card])):
                yield (card, *rest), copies * ways


def hands(
    game: Parade | Tower, viewer: int, masks: Masks = None, seat: int | None = None
) -> Counter[Hand]:
    """The hands that a seat (by default the viewer) may hold, weighted by physical deals."""
    hidden: list[Held | Physical]
    if isinstance(game, Tower):
        hidden = [one for hand in game.hands for one in hand if viewer not in one.seen_by]
    else:
        hidden = list(game.hands[viewer])
    weights: Counter[Hand] = Counter()
    for cards, ways in _assignments([one.could_be for one in hidden], unseen(game, viewer)):
        supposed = {id(one): card for one, card in zip(hidden, cards, strict=True)}
        own, asked = (
            tuple(supposed.get(id(one), one.card) for one in game.hands[holder])
            for holder in (viewer, viewer if seat is None else seat)
        )
        if masks is None or all(card in mask for card, mask in zip(own, masks, strict=True)):
            weights[asked] += ways
    return weights


def marginals(game: Parade | Tower, weights: Counter[Hand]) -> list[list[Fraction]]:
    total = sum(weights.values())
    return [
        [
            Fraction(sum(ways for hand, ways in weights.items() if hand[slot] == card), total)
            for card in game.identities
        ]
        for slot in range(len(next(iter(weights))))
    ]


def is_useless(game: Parade, card: str) -> bool:
    pile = game.pile_of(card[0])
    between = pile[game.piles[card[0]] : pile.index(card) + 1]
    return not between or any(game.discards.count(one) == game.copies(one) for one in between)


def is_last_copy(game: Parade, card: str) -> bool:
    return not is_useless(game, card) and game.discards.count(card) == game.copies(card) - 1


def pace(game: Parade) -> int | None:
    if game.done or not game.deck:
        return None
    return sum(game.piles.values()) + len(game.deck) + game.options.players - _attainable(game)


def efficiency(game: Parade) -> float | None:
    """With every card known."""
    if not game.tokens_lost:
        return None
    touched = [held.card for hand in game.hands for held in hand if held.touched_by]
    gotten = sum(game.piles.values()) + sum(not is_useless(game, card) for card in touched)
    return min(gotten, _attainable(game)) / game.tokens_lost


def _attainable(game: Parade) -> int:
    return sum(game.is_played(card) or not is_useless(game, card) for card in game.identities)


def best_score(game: Parade) -> int:
    if game.done:
        return game.score
    if game.options.all_or_nothing:
        return len(game.identities)
    plays_left = len(game.deck) + game.options.players - len(game.had_last_turn)
    return game.score + min(sum(not is_useless(game, card) for card in game.identities), plays_left)


def belief(
    start: Parade,
    actions: Sequence[int],
    viewer: int,
    chance: Callable[[Parade, list[int], int], float],
    floor: float,
) -> dict[Hand, float]:
    """Deal the game again for each candidate hand, and weigh it by the partners' moves.

    `start` is a fresh deal, and `chance(deal, earlier actions, action)` is the policy.
    """
    dealt = [held for hand in start.hands for held in hand] + [Held(card) for card in start.deck]
    size = start.hand_size
    game = start
    places = list(range(viewer * size, viewer * size + size))
    top = len(dealt) - len(start.deck)
    movers = []
    for action in actions:
        kind, slot, _ = game.all_moves()[action]
        movers.append(game.player)
        if kind != "hint":
            if game.player == viewer and slot >= 0:
                drawn = [top] if game.deck else []
                places = places[:slot] + places[slot + 1 :] + drawn
            top += bool(game.deck)
        elif game.player == viewer and game.options.card_cycle:
            untouched = [at for at, held in enumerate(game.hands[viewer]) if not held.touched_by]
            if untouched:
                places.append(places.pop(untouched[0]))
        game = game.after(action)

    weights: dict[Hand, float] = {}
    for hand, ways in hands(game, viewer).items():
        deck = [held.card for held in dealt[:top]]
        for place, card in zip(places, hand, strict=True):
            deck[place] = card
        deal = Parade(deck=deck, first=start.player, **vars(start.options))
        weights[hand] = ways
        for turn, action in enumerate(actions):
            if movers[turn] != viewer:
                weights[hand] *= max(chance(deal, list(actions[:turn]), action), floor)
    total = sum(weights.values())
    return {hand: weight / total for hand, weight in weights.items()}
