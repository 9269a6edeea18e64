"""How a variant's suits are drawn: in the colours of the hints that touch them."""

import colorsys
import zlib
from collections.abc import Iterable

from airparade.games.parade.deck import Deck
from airparade.games.parade.variant import SUIT_NAMES

Colour = tuple[float, float, float]  # hue, lightness and saturation, from 0 to 1
_COLOURS: dict[str, Colour] = {
    "red": (0.99, 0.46, 0.65),
    "yellow": (0.12, 0.42, 0.9),
    "green": (0.39, 0.32, 0.7),
    "blue": (0.6, 0.46, 0.76),
    "purple": (0.75, 0.5, 0.57),
    "teal": (0.51, 0.3, 0.85),
    "black": (0.63, 0.16, 0.14),
    "pink": (0.91, 0.58, 0.75),
    "brown": (0.08, 0.3, 0.55),
    "orange": (0.07, 0.48, 0.92),
}
_NO_COLOUR = (0.6, 0.5, 0.06)
_LONGEST_ABBREVIATION = 3  # letters of a name's last word


def _colour_of(hint: str) -> Colour:
    return _COLOURS.get(hint) or (zlib.crc32(hint.encode()) / 2**32, 0.42, 0.65)


def _css(hue: float, lightness: float, saturation: float) -> str:
    parts = colorsys.hls_to_rgb(hue, max(lightness, 0.1), saturation)
    return "#" + "".join(f"{round(255 * part):02x}" for part in parts)


def _abbreviation(name: str, names: Iterable[str]) -> str:
    """Pi for pink, DR for dark rainbow, and DPi for dark pink beside dark prism."""
    *first_words, last_word = name.title().split()
    initials = "".join(word[0] for word in first_words)
    others = [other.title().split() for other in names if other != name]
    rivals = [words[-1] for words in others if "".join(it[0] for it in words[:-1]) == initials]
    length = 1 if first_words else 2
    while length < _LONGEST_ABBREVIATION and any(
        it.startswith(last_word[:length]) for it in rivals
    ):
        length += 1
    return initials + last_word[:length]


def looks_of(deck: Deck) -> dict[str, dict[str, str]]:
    """By letter, the CSS variables of each suit that the style sheet does not have."""
    looks = {}
    seen: list[list[Colour]] = []
    for letter, suit in deck.suit_names.items():
        cards = sum(1 << at for at, card in enumerate(deck.cards) if card[0] == letter)
        colours = [_colour_of(name) for name, of in deck.suit_hints.items() if of & cards]
        colours = colours or [_NO_COLOUR]
        darker = 0.06 * seen.count(colours)  # for suits that the same hints touch
        seen.append(colours)
        stops = [_css(hue, light - darker, vivid) for hue, light, vivid in colours]
        if letter not in SUIT_NAMES:
            looks[letter] = {
                "--suit": f"linear-gradient(160deg,{','.join(stops * (1 + (len(stops) == 1)))})",
                "--light": _css(colours[0][0], 0.8, colours[0][2] * (len(colours) == 1)),
                "--symbol": f"'{_abbreviation(suit, deck.suit_names.values())}'",
                "--symbol-size": "0.8em",
            }
    return looks
