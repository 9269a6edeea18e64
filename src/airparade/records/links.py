"""hanab.live's links that have a whole game inside. Nothing is ever fetched.

After the last slash come three fields, parted by commas: the number of players and the deck, the
actions, and the variant's number. Both lists start with the least and the greatest rank, or type.
"""

import re
from collections.abc import Iterator
from typing import Any

from airparade.errors import AirParadeError, DamagedData

MAX_LINK = 10_000
_SITE = "https://hanab.live/shared-replay-json/"
_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_NAMES = ("Alice", "Bob", "Cathy", "Donald", "Emily", "Frank")  # as the site calls them
_FIRST_HINT = 2  # these two are types of action
_VOTE = 5
_ENDED_BY_VOTE = 10
_START = re.compile(
    r"""[\s<"']*(https?://|(www\.|new\.)?hanabi?\.live/|/?(shared-)?replay-json/|[2-6]15[\w-]{20})""",
    re.IGNORECASE,
)
# A link ends with its variant's number or its seed, whatever follows. A chat may break its lists.
_LIST = r"(?:\w|-\ *)*"
_COMMA = r"(?:,|%2C)"
_LINK = re.compile(
    rf"""(?:replay-json\\?/|(?<![\w/-])(?=[2-6]15[\w-]{{20}}))
        (?P<fields>{_LIST}(?:{_COMMA}{_LIST})?(?:{_COMMA}(?:-\ *)?\d[\d-]*)?)
        (?:{_COMMA}-?(?P<seed>p[\d-]+v[\d-]+s[\w-]*))?
    | hanabi?\.live\\?/(?:shared-)?replay\\?/""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_FIELDS = re.compile(
    r"""(?P<players>[2-6]) 1 (?P<ranks>[1-7]) (?P<deck>[^\W_]+) ,
        (?P<least>\d) (?P<most>\d) (?P<actions>(?:[^\W_]{2})*) ,
        (?P<variant>0|[1-9]\d{0,5})""",
    re.ASCII | re.VERBOSE,
)
NO_GAME_INSIDE = (
    "this link has no game inside it, and nothing is fetched; use a link with /replay-json/ in "
    "it, or the game's JSON"
)

# The numbers of the commonest variants, for six suits and then for fewer.
_NUMBERS = {
    "Black": (2, 21),
    "Rainbow": (3, 16),
    "Pink": (106, 107),
    "White": (13, 22),
    "Brown": (69, 70),
    "Omni": (176, 177),
    "Null": (180, 181),
    "Muddy Rainbow": (160, 161),
    "Light Pink": (164, 165),
    "Prism": (1464, 1465),
    "Orange": (2130, 2131, 2132, 2133),
    "Dark Orange": (2134, 2135),
    "Dark Rainbow": (11, 23),
    "Gray": (59, 58),
    "Black & Rainbow": (65, 66),
    "Rainbow & White": (6, 28),
    "Dual-Color": (4, 36),
    "Clue Starved": (51, 52),
    "Color Blind": (10, 33),
    "Reversed": (1342, 1343),
    "Up or Down": (40, 24),
    "Ambiguous": (8,),
    "Very Ambiguous": (9,),
    "Black & Dark Rainbow": (12,),
}
VARIANT_NUMBERS = {0: "No Variant", 1: "6 Suits", 15: "4 Suits", 18: "3 Suits"} | {
    number: f"{name} ({6 - fewer} Suits)"
    for name, numbers in _NUMBERS.items()
    for fewer, number in enumerate(numbers)
}


def is_link(text: str, at: int = 0) -> bool:
    return bool(_START.match(text, at))


def games_in(text: str) -> Iterator[dict[str, Any] | DamagedData]:
    """For each link in any text, its game as the site's JSON has it, or what is wrong with it."""
    for link in _LINK.finditer(text):
        if link["fields"] is None:
            yield DamagedData(NO_GAME_INSIDE)
        elif len(link[0]) > MAX_LINK:
            yield DamagedData(f"a link may have {MAX_LINK:,} characters at most")
        else:
            yield _game(link["fields"], link["seed"])


def _game(fields: str, seed: str | None) -> dict[str, Any] | DamagedData:
    found = _FIELDS.fullmatch(re.sub("[- ]", "", re.sub("%2[Cc]", ",", fields)))
    if not found or found["least"] > found["most"]:
        return DamagedData("this link is cut off or damaged")
    least = int(found["least"])
    kinds = int(found["most"]) - least + 1
    cards = [divmod(_DIGITS.index(digit), int(found["ranks"])) for digit in found["deck"]]
    digits = [_DIGITS.index(digit) for digit in found["actions"]]
    actions = []
    for kind_and_value, target in zip(digits[::2], digits[1::2], strict=True):
        value, kind = divmod(kind_and_value, kinds)
        value = _ENDED_BY_VOTE if least + kind == _VOTE else max(value - 1, 0)
        actions.append({"type": least + kind, "target": target, "value": value})
    game: dict[str, Any] = {
        "players": list(_NAMES[: int(found["players"])]),
        "deck": [{"suitIndex": suit, "rank": rank + 1} for suit, rank in cards],
        "actions": actions,
        "options": {"variantID": int(found["variant"])},
    }
    if seed:
        game["seed"] = seed.replace("-", "")
    return game


def write(data: dict[str, Any]) -> str:
    variant = data["options"]["variant"]
    number = {name: number for number, name in VARIANT_NUMBERS.items()}.get(variant)
    if number is None:
        raise AirParadeError(f"the site's number for {variant!r} is not known; write JSON instead")
    kinds = [action["type"] for action in data["actions"]]
    least = min(kinds)
    span = max(kinds) - min(kinds) + 1
    deck = "".join(_DIGITS[5 * card["suitIndex"] + card["rank"] - 1] for card in data["deck"])
    moves = "".join(_written(action, least, span) for action in data["actions"])
    text = f"{len(data['players'])}15{deck},{least}{max(kinds)}{moves},{number}"
    return _SITE + "-".join(re.findall(".{1,20}", text))  # so that it wraps in a chat


def _written(action: dict[str, int], least: int, span: int) -> str:
    """A value is stored as one more, and 0 stands for none."""
    kind = action["type"]
    if kind > _VOTE or not 0 <= action["target"] < len(_DIGITS):
        raise AirParadeError(f"a link cannot hold the action {action}; write the JSON instead")
    digit = (action["value"] + 1) * span + kind - least
    # A play or a discard has no value, and the reason for a vote is too large for a digit.
    if kind < _FIRST_HINT or kind == _VOTE or not 0 <= digit < len(_DIGITS):
        digit = kind - least
    return _DIGITS[digit] + _DIGITS[action["target"]]
