"""Air Parade's and Hanabi's rules, and a seat's view, in whole sentences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from airparade.games.words import listed, percent

if TYPE_CHECKING:
    from airparade._core import Game, View


def rules(game: Game) -> Iterator[str]:
    """A paragraph at a time."""
    yield (
        f"You are one of {game.players} players in {game.spec.title(game)}, a cooperative card "
        f"game. Each player holds {game.hand_size} cards, and sees every hand but their own. "
        "Together you build one pile for each suit, in order. The score is the number of cards on "
        f"the piles, and {game.max_score} is perfect."
    )
    yield "\n".join(_suits(game))
    yield "\n".join(_moves(game))
    if game.notation.deck.title:
        yield "\n".join(_touches(game))
    if special := " ".join(_special_rules(game)):
        yield special
    yield " ".join(_endings(game))


def _suits(game: Game) -> Iterator[str]:
    yield (
        "A card is written as its suit's letter and its rank. These are the suits with all their "
        "cards. A pile takes one card of each rank, in this order:"
    )
    for letter, name in game.notation.deck.suit_names.items():
        cards = [card for card in game.cards if card.suit == letter]
        copies = [card for card in cards for _ in range(game.copies[card.identity])]
        yield f"- {name}: {' '.join(copies)}"


def _moves(game: Game) -> Iterator[str]:
    options = game.options
    deck = game.notation.deck
    token = "half a hint token" if deck.half_hints else "a hint token"
    yield (
        f"The team starts with {options['hints']} hint tokens, and can hold no more. It also has "
        f"{options['booms']} boom tokens. On your turn you make one move:"
    )
    play = (
        "- Play a card. If it is the next card of its pile, it goes there. If not, it is "
        "discarded, and the team loses a boom token."
    )
    if options["suit_returns_hint"]:
        play += f" Finishing a pile wins {token} back."
    yield play
    discard = f"- Discard a card, which wins {token} back."
    if not options["discard_at_max_hints"]:
        discard += " You may not discard while the team has all its hint tokens."
    yield discard
    hint = (
        "- Give a hint to another player, which costs a hint token. You name one of "
        f"{listed([*deck.suit_hints, *deck.rank_hints], 'or')}, and everybody learns which of that "
        "player's cards it touches and which it does not."
    )
    if options["empty_hints"]:
        yield f"{hint} A hint may touch no card."
    else:
        yield f"{hint} A hint must touch a card."
    yield (
        "After a play or a discard you draw, if the deck has a card. Slots count from 0, which is "
        "the oldest card. The newer cards move down by one, and the drawn card takes the last slot."
    )


def _touches(game: Game) -> Iterator[str]:
    deck = game.notation.deck
    yield f"This is the variant {deck.title}. These are the cards that each hint touches:"
    for hint, cards in (deck.suit_hints | deck.rank_hints).items():
        yield f"- {hint}: {' '.join(game.cards_in(cards)) or 'none, but it may always be given'}"


def _special_rules(game: Game) -> Iterator[str]:
    deck = game.notation.deck
    if deck.inverted:
        suits = listed(deck.suit_names[letter] for letter in deck.inverted)
        yield (
            f"For {suits} cards, playing and discarding swap their effects: discard one to put it "
            "on its pile, and play one to be rid of it."
        )
    if deck.alternating:
        kinds = listed(deck.suit_hints, "or"), listed(deck.rank_hints, "or")
        yield f"Hints must alternate: one of {kinds[0]}, then one of {kinds[1]}, or the other way."
    if game.options["card_cycle"]:
        yield "When you give a hint, your oldest card that no hint has touched becomes your newest."
    if game.options["deck_plays"]:
        yield "When the deck has one card left, you may play it unseen."


def _endings(game: Game) -> Iterator[str]:
    options = game.options
    if options["all_or_nothing"]:
        yield (
            "Only a perfect game scores. Play goes on after the deck runs out. The game ends with "
            "0 points once every copy of a card is gone, the last boom token is lost, or the "
            "player to move has neither a card nor a hint token."
        )
        return
    yield "The game ends at a perfect score, or when all have had one turn after the last draw."
    if options["keep_score_on_boom"]:
        yield "Losing the last boom token ends it too, and the score stands."
    else:
        yield "Losing the last boom token ends it too, and then the score is 0."
    if options["end_when_stuck"]:
        yield "It also ends once no pile's next card can be played any more."


def table(view: View, deductions: bool) -> Iterator[str]:
    """A line at a time."""
    game = view.game
    yield (
        f"Score: {view.score}. Hint tokens: {view.hints:g} of {game.options['hints']}. "
        f"Boom tokens: {view.booms}. Cards in the deck: {view.deck_size}."
    )
    if view.turns_left is not None:
        yield f"Turns left in the last round: {view.turns_left}."
    names = game.notation.deck.suit_names.values()
    tops = zip(names, game.notation.tops(view.piles), view.piles, strict=True)
    piles = [f"{name} {f'at {top}' if height else 'empty'}" for name, top, height in tops]
    yield f"Piles: {', '.join(piles)}."
    yield f"Discards: {' '.join(view.discards) or 'none'}."
    if deductions:
        yield f"Playable now: {_cards(game, view.playable)}."
        yield f"No longer needed: {_cards(game, view.useless)}."
        yield f"Needed, with one copy left: {_cards(game, view.last_copies)}."
    counted = list(_counted(view)) if deductions else []
    for seat, hand in enumerate(view.visible_hands):
        yield "Your hand:" if seat == view.seat else f"The hand of seat {seat}:"
        for slot, card in enumerate(hand):
            line = f"- slot {slot}: {card or 'hidden'}. {_hinted(game, view.masks[seat][slot])}"
            if deductions and seat == view.seat:
                line += f" {counted[slot]}"
            yield line


def _cards(game: Game, cards: int) -> str:
    return " ".join(game.cards_in(cards)) or "none"


def _hinted(game: Game, mask: int) -> str:
    count = len(game.cards_in(mask))
    if count == len(game.cards):
        return "Hints say nothing of it."
    letters, ranks = game.notation.known(mask)
    if count < len(letters) * len(ranks):
        return f"Hints allow {_cards(game, mask)}."
    names = game.notation.deck.suit_names
    suits = "any suit"
    if len(letters) < len(names):
        suits = listed((names[letter] for letter in letters), "or")
    if len(ranks) == game.options["ranks"]:
        return f"Hints allow {suits}, of any rank."
    return f"Hints allow {suits}, of rank {listed(ranks, 'or')}."


def _counted(view: View) -> Iterator[str]:
    """A sentence for each own slot."""
    playable = view.chances(view.playable)
    useless = view.chances(view.useless)
    last_copy = view.chances(view.last_copies)
    for slot, chances in enumerate(view.marginals()):
        cards = zip(view.game.cards, chances, strict=True)
        possible = " ".join(card for card, chance in cards if chance > 0)
        yield (
            f"By counting it is one of {possible}: {percent(playable[slot])} playable, "
            f"{percent(useless[slot])} no longer needed, {percent(last_copy[slot])} a last copy."
        )
