"""hanab.live's variants, worked out from their names. The rules are those of the site's manual.

A name is an optional theme and some special suits, joined by "&", and then the number of suits.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from airparade.errors import InvalidOption, quoted
from airparade.games.parade.variant import USUAL_CARDS, Variant

PLAIN = {"No Variant": "RYGBP", "6 Suits": "RYGBPT", "4 Suits": "RYGB", "3 Suits": "RGB"}
OWN = "own"
ALL = "all"
NONE = "none"
BY_RANK = "by rank"
RANKS = range(1, 6)


class Suit(NamedTuple):
    """`colours` are the ones that it brings to the game; the next two say which hints touch it."""

    name: str
    colours: tuple[str, ...] = ()
    by_colour: str = OWN
    by_rank: str = OWN
    dark: bool = False
    reversed: bool = False
    inverted: bool = False


_LIGHT = {
    "Rainbow": Suit("rainbow", (), ALL),
    "Pink": Suit("pink", ("pink",), OWN, ALL),
    "White": Suit("white", (), NONE),
    "Brown": Suit("brown", ("brown",), OWN, NONE),
    "Omni": Suit("omni", (), ALL, ALL),
    "Null": Suit("null", (), NONE, NONE),
    "Muddy Rainbow": Suit("muddy rainbow", (), ALL, NONE),
    "Light Pink": Suit("light pink", (), NONE, ALL),
    "Prism": Suit("prism", (), BY_RANK),
}
_DARK_NAMES = {"White": "Gray", "Muddy Rainbow": "Cocoa Rainbow", "Light Pink": "Gray Pink"}
_DARK = {
    dark: suit._replace(name=dark.lower(), dark=True)
    for light, suit in _LIGHT.items()
    for dark in [_DARK_NAMES.get(light, f"Dark {light}")]
}
_ORANGE = Suit("orange", ("orange",), inverted=True)
# The order is that of two suits in one name.
_SPECIAL = {
    "Black": Suit("black", ("black",), dark=True),
    **_LIGHT,
    "Orange": _ORANGE,
    **_DARK,
    "Dark Orange": _ORANGE._replace(name="dark orange", dark=True),
}
_COLOURS = ("red", "yellow", "green", "blue", "purple", "teal")
_SHADES = {
    "tomato mahogany carrot ruby": "red",
    "emerald olive": "green",
    "berry navy sky ice aqua ocean": "blue",
    "tangerine peach yam": "red yellow",
    "violet magenta": "red blue",
    "lime jungle": "yellow green",
    "gold": "red green",
    "maroon": "red black",
    "jade": "yellow blue",
    "tan": "yellow black",
    "cobalt": "blue black",
    "cyan": "green blue",
    "indigo": "blue purple",
    "cardinal": "red purple",
}
_SUITS = (
    {colour: Suit(colour, (colour,)) for colour in _COLOURS}
    | {it: Suit(it, tuple(of.split())) for names, of in _SHADES.items() for it in names.split()}
    | {it: Suit(it, _COLOURS[:n]) for n, it in enumerate(["geas", "beatnik", "plum", "taupe"], 3)}
    | {suit.name: suit for suit in _SPECIAL.values()}
)

# The ordinary suits of a theme, by their number.
_USUAL = {1: "red", 2: "red, blue", 3: "red, green, blue"} | {
    count: ", ".join(_COLOURS[:count]) for count in (4, 5, 6)
}
_OTHER_SUITS = {
    "Ambiguous": {
        2: "tomato, mahogany",
        4: "tomato, mahogany, berry, navy",
        6: "tomato, mahogany, emerald, olive, berry, navy",
    },
    "Very Ambiguous": {3: "berry, navy, sky", 6: "tomato, mahogany, carrot, berry, navy, sky"},
    "Extremely Ambiguous": {
        count: ", ".join(["ice", "aqua", "sky", "berry", "navy", "ocean"][:count])
        for count in (4, 5, 6)
    },
    "Matryoshka": {
        count: ", ".join(["ruby", "yam", "geas", "beatnik", "plum", "taupe"][:count])
        for count in range(2, 7)
    },
    "Dual-Color": {
        3: "tangerine, violet, jade",
        5: "tangerine, lime, cyan, indigo, cardinal",
        6: "tangerine, violet, maroon, jade, tan, cobalt",
    },
}
_MIXES = {
    "Special Mix (5 Suits)": "black, rainbow, pink, white, brown",
    "Special Mix (6 Suits)": "black, rainbow, pink, white, brown, null",
    "Ambiguous Mix": "tomato, mahogany, sky, navy, black, white",
    "Dual-Color Mix": "tangerine, violet, jade, black, rainbow, white",
    "Ambiguous & Dual-Color Mix": "peach, tangerine, magenta, violet, lime, jungle",
    "Candy Corn Mix (5 Suits)": "red, tangerine, yellow, white, brown",
    "Candy Corn Mix (6 Suits)": "red, tangerine, yellow, white, brown, cocoa rainbow",
    "Holiday Mix (5 Suits)": "dark pink, green, white, sky, navy",
    "Holiday Mix (6 Suits)": "light pink, red, green, white, sky, navy",
    "Valentine Mix (5 Suits)": "red, pink, white, light pink, cocoa rainbow",
    "Valentine Mix (6 Suits)": "red, pink, white, light pink, cocoa rainbow, null",
    "RGB Mix (6 Suits)": "red, gold, green, cyan, blue, violet",
}
# A special rank is touched as the suit of its name is. A deceptive one goes by its suit's place.
_SPECIAL_RANKS = {
    f"{name.replace(' ', '-')}-{word}": (rank, like)
    for word, rank in (("Ones", 1), ("Fives", 5))
    for name, like in (_LIGHT | {"Deceptive": Suit("deceptive", (), OWN, BY_RANK)}).items()
    if name != "Prism"
}
_THINNER = {"Critical Fours": "111223345", "Scarce Ones": "112233445"}
_ALONE = ("Color Blind", "Number Blind", "Totally Blind", "Color Mute", "Number Mute", "Reversed")
_OTHER_THEMES = ["Clue Starved", "Alternating Clues", "Odds and Evens", "Synesthesia"]
_OTHER_THEMES += ["Funnels", "Chimneys"]
_MISSING = {
    "up or down": "piles that may run either way",
    "throw it in a hole": "plays that stay face down",
    "sudoku": "piles that start at any rank",
    "duck": "hints that do not say what they name",
    "cow & pig": "hints that do not say what they name",
}


def _is_offered(theme: str, special: tuple[str, ...], count: int) -> bool:
    """The site leaves out what would be too hard, or no different from another variant."""
    suits = [_SPECIAL[name] for name in special]
    dark = sum(suit.dark for suit in suits)
    kinds = [suit[1:4] for suit in suits]
    ordinary = _OTHER_SUITS.get(theme, _USUAL).get(count - len(suits))
    if "Black" in special and any(suit.inverted for suit in suits):
        return False
    if not ordinary or (dark and count < 4 + dark) or len(set(kinds)) < len(kinds):
        return False
    everyone = [*(_SUITS[suit] for suit in ordinary.split(", ")), *suits]
    if len({colour for suit in everyone for colour in suit.colours}) == 1:
        return all(
            suit.by_colour != BY_RANK and suit[:4] != _LIGHT["Rainbow"][:4] for suit in suits
        )
    if theme in _THINNER:
        return count >= 5 + dark
    if theme == "Clue Starved":
        return count >= 5 and not dark
    return theme != "Synesthesia" or all(
        suit.by_colour != BY_RANK and suit.by_rank != ALL and suit[2:4] != (ALL, NONE)
        for suit in suits
    )


def _names() -> Iterator[str]:
    singles = [(), *((name,) for name in _SPECIAL)]
    mixes = [("", special) for special in (*singles[1:], *itertools.combinations(_SPECIAL, 2))]
    themes = (*_SPECIAL_RANKS, *_OTHER_SUITS, *_THINNER, *_OTHER_THEMES)
    mixes += [*itertools.product(themes, singles), *((theme, ()) for theme in _ALONE)]
    yield from PLAIN
    for (theme, special), count in itertools.product(mixes, (6, 5, 4, 3)):
        if _is_offered(theme, special, count):
            yield f"{' & '.join(filter(None, (theme, *special)))} ({count} Suits)"
    for (name, suit), count in itertools.product(_SPECIAL.items(), (6, 5, 4, 3)):
        if suit.by_rank == OWN and _is_offered("", (name,), count):
            yield f"{name} Reversed ({count} Suits)"
    yield from (f"White Reversed & Rainbow ({count} Suits)" for count in (6, 5, 4))
    yield from _MIXES


def _key(name: str) -> str:
    name = name[:200].lower().replace("colour", "color").replace("grey", "gray")
    key = " ".join(re.findall(r"[^\W\d_]+|\d+", name.replace("&", " and ")))
    for count, word in enumerate(("three", "four", "five", "six"), 3):
        key = key.replace(f"{word} suits", f"{count} suits")
    return "no variant" if key == "5 suits" else key


@functools.cache
def _by_key() -> dict[str, str]:
    return {_key(name): name for name in _names()}


def variants() -> tuple[str, ...]:
    """The names of hanab.live's variants that `load(..., variant=name)` plays."""
    return tuple(_by_key().values())


@functools.lru_cache(maxsize=256)
def proper_name(name: str) -> str:
    """The site's spelling. Letter case, spaces and hyphens are free."""
    if name in PLAIN:
        return name
    key = _key(name)
    known = _by_key()
    if key in known:
        return known[key]
    for words, rule in _MISSING.items():
        if f" {_key(words)} " in f" {key} ":
            raise InvalidOption(f"the variant {quoted(name)} is not played: it needs {rule}")
    import difflib

    same_words = [it for it in known if set(it.split()) - {*"3456", "suits"} == set(key.split())]
    near = (same_words if key else []) or difflib.get_close_matches(key, known)
    advice = " or ".join(repr(known[it]) for it in near)
    advice = f"did you mean {advice}?" if near else "`airparade variants` lists them"
    raise InvalidOption(f"unknown variant {quoted(name)}; {advice}")


def _parse(name: str) -> tuple[str, list[Suit]]:
    if name in _MIXES:
        return "", [_SUITS[suit] for suit in _MIXES[name].split(", ")]
    title, _, count = name.partition(" (")
    theme = ""
    special = []
    for part in title.split(" & "):
        if suit := _SPECIAL.get(part.removesuffix(" Reversed")):
            special.append(suit._replace(reversed=part.endswith(" Reversed")))
        else:
            theme = part
    ordinary = _OTHER_SUITS.get(theme, _USUAL)[int(count[0]) - len(special)]
    suits = [_SUITS[suit] for suit in ordinary.split(", ")] + special
    if theme == "Reversed":
        suits[-1] = suits[-1]._replace(reversed=True)
    return theme, suits


def _colours_touching(theme: str, suit: Suit, rank: int, colours: list[str]) -> set[str]:
    special_rank, like = _SPECIAL_RANKS.get(theme, (0, suit))
    way = suit.by_colour
    if rank == special_rank and way not in (ALL, NONE) and like.by_colour != OWN:
        way = like.by_colour
    if way == NONE or theme in ("Color Blind", "Totally Blind"):
        return set()
    own = set(colours if way == ALL else suit.colours)
    if way == BY_RANK or (theme == "Synesthesia" and suit.by_rank != NONE):
        own.add(colours[(rank - 1) % len(colours)])
    return own


def _ranks_touching(theme: str, suit: Suit, place: int, rank: int, hints: list[str]) -> set[str]:
    special_rank, like = _SPECIAL_RANKS.get(theme, (0, suit))
    way = like.by_rank if rank == special_rank and suit.by_rank == OWN else suit.by_rank
    if way == NONE or theme in ("Number Blind", "Totally Blind"):
        return set()
    if way != OWN:
        return set(hints) if way == ALL else {hints[place % len(hints)]}
    by_theme = {
        "Odds and Evens": ["odd" if rank % 2 else "even"],
        "Funnels": hints[rank - 1 :],
        "Chimneys": hints[:rank],
    }
    return set(by_theme.get(theme, [str(rank)]))


def _rank_hints(theme: str) -> list[str]:
    if theme in ("Number Mute", "Synesthesia"):
        return []
    if theme == "Odds and Evens":
        return ["odd", "even"]
    special_rank, like = _SPECIAL_RANKS.get(theme, (0, Suit("")))
    return [str(rank) for rank in RANKS if rank != special_rank or like.by_rank == OWN]


def _cards(theme: str, suit: Suit) -> str:
    if suit.reversed:
        return "54321" if suit.dark else "5554433221"
    return "12345" if suit.dark else _THINNER.get(theme, USUAL_CARDS)


def site_variant(name: str) -> Variant:
    """The Variant for a proper name that is not a PLAIN one."""
    theme, suits = _parse(name)
    colours = list(dict.fromkeys(colour for suit in suits for colour in suit.colours))
    ranks = _rank_hints(theme)
    touching = {
        f"{suit.name} {rank}": _colours_touching(theme, suit, rank, colours)
        | _ranks_touching(theme, suit, place, rank, ranks)
        for place, suit in enumerate(suits)
        for rank in RANKS
    }
    suit_hints, rank_hints = (
        {hint: ", ".join(card for card, by in touching.items() if hint in by) for hint in hints}
        for hints in ([] if theme == "Color Mute" else colours, ranks)
    )
    piles = {suit.name: _cards(theme, suit) for suit in suits}
    starved = theme == "Clue Starved"
    alternating = theme == "Alternating Clues"
    inverted = [suit.name for suit in suits if suit.inverted]
    return Variant(name, piles, suit_hints, rank_hints, starved, alternating, inverted)
