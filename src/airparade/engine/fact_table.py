"""The native facts: all else that a View or a Game can tell, one number at a time.

To add one, write its rule in facts.pxd and a row here. The build then gives it to Cython, to C
with `ap_` before its name, and to Numba. A question that has no meaning in a game gets -1.
"""

from typing import NamedTuple


class Argument(NamedTuple):
    """Numba checks that it is at least `least`, and below the Numba expression `bound`."""

    name: str
    bound: str
    least: int = 0


class Fact(NamedTuple):
    """It takes the rules, then a position or a view if it is `of_position`, then `arguments`."""

    name: str
    of_position: bool
    arguments: list[Argument]
    meaning: str


POSITION = True
GAME = False
SEAT = Argument("seat", "players(rules)")
AHEAD = Argument("ahead", "players(rules)", least=1)
SLOT = Argument("slot", "hand_size(rules)")
SIDE = Argument("side", "2")
SUIT = Argument("suit", "suits(rules)")
HINTED_SUIT = Argument("suit", "suit_hints(rules)")
HINTED_RANK = Argument("rank", "rank_hints(rules)")
IDENTITY = Argument("identity", "identities(rules)")
ACTION = Argument("action", "num_actions(rules)")

# A fact's number is its place here, and built modules hold those numbers. So add at the end.
FACTS = [
    Fact(
        "viewer", POSITION, [], "Whose view this is: EVERYONE in a public view, NOBODY in a state."
    ),
    Fact(
        "ending",
        POSITION,
        [],
        "Why the game is over, such as OUT_OF_BOOMS; PLAYING while it goes on.",
    ),
    Fact("cards_held", POSITION, [SEAT], "The cards in a seat's hand."),
    Fact("booms", POSITION, [], "The boom tokens left."),
    Fact("deck_size", POSITION, [], "The cards left to draw."),
    Fact(
        "turns_left",
        POSITION,
        [],
        "The turns left in the last round; before it, the number of players.",
    ),
    Fact("pile", POSITION, [SUIT], "The height of a suit's pile."),
    Fact("cards_played", POSITION, [], "The cards on all the piles."),
    Fact("discarded", POSITION, [IDENTITY], "The copies of a card among the discards."),
    Fact(
        "named",
        POSITION,
        [SEAT, SLOT],
        "Bit 0 if a hint has named the card's suit, and bit 1 for its rank.",
    ),
    Fact("useless", POSITION, [], "The identities that are played already or cut off by discards."),
    Fact(
        "last_copies", POSITION, [], "The identities that are still needed and have one copy left."
    ),
    Fact(
        "best_score",
        POSITION,
        [],
        "The best score that the discards and the draws left still allow.",
    ),
    Fact("is_up", POSITION, [SEAT], "Whether a seat is still up."),
    Fact("passes", POSITION, [], "The current run of passes."),
    Fact(
        "offered", POSITION, [], "3 * seat + slot of the offer that the mover must answer, or -1."
    ),
    Fact(
        "barred",
        POSITION,
        [SEAT, SIDE],
        "The slots that a seat may not offer to that side, as bits.",
    ),
    Fact(
        "card_number",
        POSITION,
        [SEAT, SLOT],
        "The physical card in a slot: its position in the deck as dealt.",
    ),
    Fact("holders", POSITION, [SEAT, SLOT], "The seats that have held a card, as bits."),
    Fact("suits", GAME, [], "The number of suits; 0 in Tower."),
    Fact("ranks", GAME, [], "The number of ranks; 0 in Tower."),
    Fact("copies", GAME, [IDENTITY], "The copies of a card in the game."),
    Fact("max_hints", GAME, [], "The hint tokens; in Tower, each seat's hints."),
    Fact("max_booms", GAME, [], "The boom tokens."),
    Fact("max_score", GAME, [], "The score of a perfect game."),
    Fact("switches", GAME, [], "The options that are on, as bits such as EMPTY_HINTS."),
    Fact("action_kind", GAME, [ACTION], "What an action does, such as PLAY or HINT_SUIT."),
    Fact(
        "action_slot",
        GAME,
        [ACTION],
        "The slot that an action plays, discards, offers or hands back.",
    ),
    Fact(
        "action_value",
        GAME,
        [ACTION],
        "The suit, rank or type that a hint names, from 0; in a variant, its place.",
    ),
    Fact(
        "action_towards",
        GAME,
        [ACTION],
        "The seats from the mover to a hint's target; in Tower, the side.",
    ),
    Fact("play", GAME, [SLOT], "The action that plays a slot."),
    Fact("discard", GAME, [SLOT], "The action that discards a slot."),
    Fact(
        "hint_suit",
        GAME,
        [AHEAD, HINTED_SUIT],
        "The action that hints a suit, so many seats after the mover.",
    ),
    Fact("hint_rank", GAME, [AHEAD, HINTED_RANK], "The action that hints a rank, counted from 0."),
    Fact(
        "suit_hints",
        GAME,
        [],
        "The values that `hint_suit` takes. Only a variant's differ from `suits`.",
    ),
    Fact("rank_hints", GAME, [], "The values that `hint_rank` takes."),
    Fact(
        "touched_by", GAME, [ACTION], "The identities that a hint touches; 0 for any other action."
    ),
    Fact("half_hint", POSITION, [], "1 if there is half a token beyond `hints_left`."),
    Fact(
        "barred_kind",
        POSITION,
        [],
        "With ALTERNATING, the kind that the next hint may not have; else 0.",
    ),
    Fact("inverted", GAME, [], "The identities whose plays and discards swap their effects."),
    Fact(
        "rejections_left",
        POSITION,
        [],
        "The offers that may still be rejected in this deal; -1 if there is no limit.",
    ),
]
