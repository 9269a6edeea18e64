"""hanab.live's links that have a whole game inside. Nothing is ever fetched.

After the last slash come three fields, parted by commas: the number of players and the deck, the
actions, and the variant's number. Both lists start with the least and the greatest rank, or type.
"""

import re
from typing import Any

from airparade.errors import AirParadeError, DamagedData

MAX_LINK = 10_000
_SITE = "https://hanab.live/shared-replay-json/"
_DIGITS = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_NAMES = ("Alice", "Bob", "Cathy", "Donald", "Emily", "Frank")  # as the site calls them
_START = re.compile(
    r"""[\s<"']*(https?://|(www\.|new\.)?hanabi?\.live/|/?(shared-)?replay-json/|[2-6]15[\w-]{20})""",
    re.IGNORECASE,
)
_FIELDS = re.compile(r"([2-6])1([1-7])([^\W_]+),(\d)(\d)((?:[^\W_]{2})*),(\d{1,6})(,.*)?", re.ASCII)

# The numbers of the commonest variants, for six suits and then for five.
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


def read(link: str) -> dict[str, Any]:
    """The game as the site's JSON has it."""
    if len(link) > MAX_LINK:
        raise DamagedData(f"a link may have {MAX_LINK:,} characters at most")
    path = re.split(r"[#?]", link)[0].strip("<>\"'/. \t\r\n")
    if "/" in path and "replay-json/" not in path.lower():
        raise DamagedData(
            "this link has no game inside it, and nothing is fetched; use a link with "
            "/replay-json/ in it, or the game's JSON"
        )
    found = _FIELDS.fullmatch(re.sub(r"[-\s]", "", re.sub("%2[Cc]", ",", path.split("/")[-1])))
    if not found or found[4] > found[5]:
        raise DamagedData("this link is cut off or damaged")
    players, ranks, least, most = (int(found[at]) for at in (1, 2, 4, 5))
    cards = [divmod(_DIGITS.index(digit), ranks) for digit in found[3]]
    moves = [_DIGITS.index(digit) for digit in found[6]]
    return {
        "players": list(_NAMES[:players]),
        "deck": [{"suitIndex": suit, "rank": rank + 1} for suit, rank in cards],
        "actions": [
            {"type": least + kind, "target": target, "value": max(value - 1, 0)}
            for both, target in zip(moves[::2], moves[1::2], strict=True)
            for value, kind in [divmod(both, most - least + 1)]
        ],
        "options": {"variantID": int(found[7])},
    }


def write(data: dict[str, Any]) -> str:
    variant = data["options"]["variant"]
    number = {name: number for number, name in VARIANT_NUMBERS.items()}.get(variant)
    if number is None:
        raise AirParadeError(f"the site's number for {variant!r} is not known; write JSON instead")
    kinds = [action["type"] for action in data["actions"]]
    least = min(kinds)
    span = max(kinds) - min(kinds) + 1
    deck = "".join(_DIGITS[5 * card["suitIndex"] + card["rank"] - 1] for card in data["deck"])
    moves = "".join(
        _DIGITS[(it["value"] + 1) * span + it["type"] - least] + _DIGITS[it["target"]]
        for it in data["actions"]
    )
    text = f"{len(data['players'])}15{deck},{least}{max(kinds)}{moves},{number}"
    return _SITE + "-".join(re.findall(".{1,20}", text))  # so that it wraps in a chat
