"""`airparade play`."""

from __future__ import annotations

import os
import re

import click

import airparade as ap
from airparade.cli import screen
from airparade.cli.options import Checked, game_options
from airparade.cli.policies import HELP, load_table
from airparade.errors import quoted, unknown
from airparade.games.history import seat_name
from airparade.seating import Seating

_HELP = """\
Moves: {moves}. Slots count from 0, left to right.
overlay            what your cards could be (also: overlay jen, overlay deck)
history            the moves so far
undo               take back your last move
save FILE          write the game as a record
quit"""


def read_move(seating: Seating, text: str) -> int:
    """An action from typed text, in which a player's name may stand for `+1`, `left` or `right`."""
    game = seating.state.game
    names = [name.lower() for name in seating.names]

    def direction(found: re.Match[str]) -> str:
        if found[0] not in names:
            return found[0]
        seats = (names.index(found[0]) - seating.seat) % game.players
        if seats == 0:
            raise ap.IllegalAction("a hint or an offer must go to another player")
        return str(game.notation.direction(seats, found[0].capitalize()))

    return game.action(re.sub(r"[a-z]+", direction, text.lower()))


def _overlays(seating: Seating, whose: str) -> str:
    view = seating.view()
    names = [name.lower() for name in seating.names]
    whose = (whose.lower().split() or ["you"])[0]
    if whose == "deck":
        return screen.deck_overlay(view)
    if whose in ("me", "mine") or whose.isdecimal():
        whose = "you"
    if whose not in names:
        raise ap.InvalidOption(unknown("player", whose, [*names, "deck"]))
    return "\n".join(screen.hand_overlays(view, names.index(whose), seating.names))


def _undo(seating: Seating) -> None:
    own = [turn for turn, move in enumerate(seating.state.history) if move.player == seating.seat]
    if not own:
        raise ap.AirParadeError("you have made no move to undo")
    seating.state = seating.state.at_turn(own[-1])


def _move(seating: Seating, action: int, reason: str | None = None) -> None:
    try:
        seating.move(action, reason)
    except ap.IllegalAction as error:
        named = re.sub(
            r"seat (\d+)", lambda seat: seat_name(int(seat[1]), seating.names), str(error)
        )
        raise ap.IllegalAction(named.replace("You has", "you have")) from None
    screen.say(f"{seating.state.turn}. {seating.state.history[-1].tell(seating.names)}")


def _help(seating: Seating) -> str:
    return _HELP.format(moves=seating.state.game.notation.typed_examples)


def _obey(seating: Seating, line: str) -> bool:
    """Do what a typed line says. Returns whether the table has changed."""
    word, rest = [*line.split(maxsplit=1), ""][:2]
    match word.lower():
        case "help" | "?":
            screen.say(_help(seating))
        case "overlay" | "overlays":
            screen.say(_overlays(seating, rest))
        case "deck":
            screen.say(_overlays(seating, "deck"))
        case "history":
            screen.say(screen.moves_text(seating.state, seating.names) or "no move yet")
        case "save":
            path = os.path.expanduser(rest.strip("\"'"))
            if not path or "\0" in path:
                raise ap.AirParadeError("say where to save, such as: save game.json")
            seating.record().save(path)
            screen.say(f"saved to {quoted(path)}")
        case "undo":
            _undo(seating)
            return True
        case _:
            _move(seating, read_move(seating, line))
            return True
    return False


def _show_table(seating: Seating) -> None:
    while seating.bots_turn:
        _move(seating, *seating.bot_choice())
    state = seating.state
    screen.say(f"\n{(state if state.done else seating.view()).show(seating.names)}")
    if optimum := seating.optimum():
        screen.say(optimum)
    if state.done:
        screen.say(
            f"Game over: score {state.score} (seed {seating.seed}). Type save, undo or quit."
        )


@click.command(cls=Checked, examples=["play", "play --game tower --players 5"], epilog=HELP)
@click.option(
    "--bot",
    multiple=True,
    help="A bot, or one for each other seat.  [default: companion; in Tower trader]",
)
@click.option("--seed", type=int, help="The deal's seed.  [default: a random one]")
@click.option("--seat", default=0, help="Where you sit.")
@game_options
def play(game: ap.Game, bot: tuple[str, ...], seed: int | None, seat: int) -> None:
    """Play in the terminal, with bots."""
    seating = Seating(game, load_table(",".join(bot)) if bot else None, seed, seat)
    screen.say(_help(seating) + "\n")
    _show_table(seating)
    while True:
        try:
            line = input("> ").strip().lstrip("\ufeff")
            if line.lower() in ("quit", "exit", "q"):
                return
            if line and _obey(seating, line):
                _show_table(seating)
        except EOFError:
            return
        except (ap.AirParadeError, UnicodeError, PermissionError) as error:
            screen.say(error)
