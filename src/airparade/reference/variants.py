"""Variants, from the rules in hanab.live's manual. A card here is (place of its suit, rank)."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

COLOURS = ["red", "yellow", "green", "blue", "purple", "teal"]
SHADES = {
    "tomato": "r", "mahogany": "r", "sky": "b", "navy": "b", "tangerine": "ry", "peach": "ry",
    "violet": "rb", "magenta": "rb", "jade": "yb", "lime": "yg", "jungle": "yg", "gold": "rg",
    "cyan": "gb",
}  # fmt: skip
MIXES = {
    "special mix": "black/rainbow/pink/white/brown/null",
    "ambiguous mix": "tomato/mahogany/sky/navy/black/white",
    "dual-color mix": "tangerine/violet/jade/black/rainbow/white",
    "ambiguous & dual-color mix": "peach/tangerine/magenta/violet/lime/jungle",
    "candy corn mix": "red/tangerine/yellow/white/brown/cocoa rainbow",
    "holiday mix": "light pink/red/green/white/sky/navy",
    "valentine mix": "red/pink/white/light pink/cocoa rainbow/null",
    "rgb mix": "red/gold/green/cyan/blue/violet",
}
SPECIAL = r"(dark |muddy |cocoa |light |gray )?"
SPECIAL += r"(black|rainbow|pink|white|gray|brown|omni|null|prism|orange)( reversed)?"


@dataclass
class Table:
    """Each suit's cards in the order of its pile, and the cards that each hint touches."""

    piles: list[list[int]]
    suit_hints: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    rank_hints: dict[str, set[tuple[int, int]]] = field(default_factory=dict)
    clue_starved: bool = False
    alternating: bool = False
    inverted: set[int] = field(default_factory=set)  # places of suits


def every_colour(kind: str) -> bool:
    return "rainbow" in kind or "omni" in kind


def no_colour(kind: str) -> bool:
    return any(word in kind for word in ("white", "gray", "null", "light"))


def every_rank(kind: str) -> bool:
    return "pink" in kind or "omni" in kind


def no_rank(kind: str) -> bool:
    return any(word in kind for word in ("brown", "null", "muddy", "cocoa"))


def own_colours(suit: str) -> list[str]:
    """An ordinary suit is written as its colours' initials, after a colon."""
    if suit in SHADES or suit.startswith(":"):
        initials = {"k": "black"} | {colour[0]: colour for colour in COLOURS}
        return [initials[it] for it in SHADES.get(suit, suit[1:].split()[0])]
    colours = [*COLOURS, "black", "pink", "brown", "orange"]
    named = [colour for colour in colours if colour in suit.split()]
    return [] if no_colour(suit) else named


def ordinary_suits(theme: str, count: int) -> list[str]:
    if theme == "ambiguous":
        return {2: "r r", 4: "r r b b", 6: "r r g g b b"}[count].split()
    if theme == "very ambiguous":
        return list("rrrbbb"[-count:])
    if theme == "extremely ambiguous":
        return ["b"] * count
    if theme == "matryoshka":
        return ["rygbpt"[: place + 1] for place in range(count)]
    if theme == "dual-color":
        return {3: "ry rb yb", 5: "ry yg gb bp rp", 6: "ry rb rk yb yk bk"}[count].split()
    return list({2: "rb", 3: "rgb"}.get(count, "rygbpt"[:count]))


def suits_of(name: str) -> tuple[str, list[str]]:
    title, _, rest = name.lower().partition(" (")
    count = int(rest[0]) if rest else 6
    if title == "holiday mix" and count == 5:
        return "", ["dark pink", "green", "white", "sky", "navy"]
    if title in MIXES:
        return "", MIXES[title].split("/")[:count]
    special = [part for part in title.split(" & ") if re.fullmatch(SPECIAL, part)]
    theme = "".join(part for part in title.split(" & ") if part not in special)
    suits = [f":{suit}" for suit in ordinary_suits(theme, count - len(special))] + special
    if theme == "reversed":
        suits[-1] += " reversed"
    return theme, suits


def pile_of(theme: str, suit: str) -> list[int]:
    copies = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
    if theme == "critical fours":
        copies[4] -= 1
    if theme == "scarce ones":
        copies[1] -= 1
    if "reversed" in suit:
        copies = {5: 3, 4: 2, 3: 2, 2: 2, 1: 1}
    one_of_each = any(word in suit for word in ("black", "dark", "gray", "cocoa"))
    return [rank for rank in copies for _ in range(1 if one_of_each else copies[rank])]


def table_of(name: str) -> Table:
    theme, suits = suits_of(name)
    kind, _, ending = theme.rpartition("-")
    special_rank = {"ones": 1, "fives": 5}.get(ending)
    colours = list(dict.fromkeys(colour for suit in suits for colour in own_colours(suit)))
    ranks = [1, 2] if theme == "odds and evens" else [1, 2, 3, 4, 5]
    if special_rank and (every_rank(kind) or no_rank(kind) or kind == "deceptive"):
        ranks.remove(special_rank)

    def colour_touches(colour: str, suit: str, rank: int) -> bool:
        if theme in ("color blind", "totally blind"):
            return False
        for it in [suit, kind] if rank == special_rank else [suit]:
            if every_colour(it) or no_colour(it):
                return every_colour(it)
        by_rank = "prism" in suit or (theme == "synesthesia" and not no_rank(suit))
        of_rank = colours[(rank - 1) % len(colours)]
        return colour in own_colours(suit) or (by_rank and colour == of_rank)

    def rank_touches(hint: int, place: int, rank: int) -> bool:
        if theme in ("number blind", "totally blind"):
            return False
        for it in [suits[place], kind] if rank == special_rank else [suits[place]]:
            if every_rank(it) or no_rank(it):
                return every_rank(it)
        if rank == special_rank and kind == "deceptive":
            return hint == ranks[place % 4]
        if theme == "odds and evens":
            return rank % 2 == hint % 2
        return {"funnels": rank <= hint, "chimneys": rank >= hint}.get(theme, rank == hint)

    cards = [(place, rank) for place in range(len(suits)) for rank in range(1, 6)]
    table = Table([pile_of(theme, suit) for suit in suits])
    table.clue_starved = theme == "clue starved"
    table.alternating = theme == "alternating clues"
    table.inverted = {place for place, suit in enumerate(suits) if "orange" in suit}
    for colour in [] if theme == "color mute" else colours:
        table.suit_hints[colour] = {
            it for it in cards if colour_touches(colour, suits[it[0]], it[1])
        }
    for hint in [] if theme in ("number mute", "synesthesia") else ranks:
        word = ["even", "odd"][hint % 2] if theme == "odds and evens" else str(hint)
        table.rank_hints[word] = {card for card in cards if rank_touches(hint, *card)}
    return table


def plain_table(letters: str, ranks: int) -> Table:
    pile = [1] * 3 + sorted([*range(2, ranks)] * 2) + [ranks] * (ranks > 1)
    cards = [(place, rank) for place in range(len(letters)) for rank in range(1, ranks + 1)]
    return Table(
        [pile] * len(letters),
        {it: {card for card in cards if letters[card[0]] == it} for it in letters},
        {str(it): {card for card in cards if card[1] == it} for it in range(1, ranks + 1)},
    )
