"""`airparade replay`."""

from __future__ import annotations

import contextlib
import sys
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import click

import airparade as ap
from airparade.cli import screen
from airparade.cli.options import Checked, complain, json_flag, print_json
from airparade.cli.policies import bot_names, load_policy
from airparade.cli.sources import check_not_an_input, games_in, variant_flag
from airparade.errors import printable, unknown, whole_number
from airparade.games.drawing import scene
from airparade.records.files import Source, source_name
from airparade.records.record import FORMATS
from airparade.records.site_export import obstacle
from airparade.storage.atomic import atomic_write

if TYPE_CHECKING:
    from airparade.reviewing.hindsight import Hindsight


def _seat_number(record: ap.Record, seat: str) -> int:
    names = [name.lower() for name in record.names or ()]
    if seat.lstrip("-").isdecimal() and len(seat) < 20:
        return whole_number("seat", int(seat), 0, record.game.players - 1)
    if seat.lower() not in names:
        raise ap.InvalidOption(unknown("seat", seat, names or ["0", "1"]))
    return names.index(seat.lower())


def _facts(record: ap.Record, state: ap.State, view: ap.View | None) -> dict[str, Any]:
    game = state.game
    facts = {
        "game": game.name,
        "players": game.players,
        "names": record.names,
        "score": state.score,
        "turns": state.turn,
        **game.spec.facts(state),
        "done": state.done,
        "end": state.end,
        "abandoned": record.abandoned,
        "seed": record.seed,
        "bots": record.bots,
    }
    if game.spec.is_site_game(game):
        facts["site_score"] = 0 if record.abandoned else record.replay().score
    if view is not None:
        facts["seat"], facts["hands"] = view.seat, view.visible_hands
        facts["overlays"] = [
            [view.overlay(seat, slot) for slot in range(len(hand))]
            for seat, hand in enumerate(view.masks)
        ]
        facts["deck_overlay"] = view.deck_overlay()
    return facts


class _Reason(NamedTuple):
    """Why the mover's bot makes a move; or else why it does not say."""

    given: str | None = None
    missing: str | None = None

    def told(self) -> str:
        if self.given:
            return f'; "{printable(self.given)}"'
        return f"; {printable(self.missing)}" if self.missing else ""


def _reason(record: ap.Record, turn: int, bots: str | None) -> _Reason:
    """A record never chooses what code is run."""
    view = record.replay(turn - 1).view()
    names = bot_names(bots) if bots else record.bots
    if not names:
        return _Reason()
    name = names[view.player % len(names)]
    if not bots and name not in ap.BOTS:
        return _Reason(missing=f"{name} is not built in, so name it with --bot for its reasons")
    bot = load_policy(name)
    if isinstance(bot, ap.Bot) and not bot.plays(view.game):
        return _Reason(missing=f"{name} does not play this game")
    if not hasattr(bot, "explain"):
        return _Reason(missing=f"{name} gives no reasons")
    if isinstance(bot, ap.Agent):
        bot = bot.caught_up(view)
    action, reason = bot.explain(view)
    if action != record.actions[turn - 1]:
        return _Reason(missing=f"{name} would have chosen {view.game.describe(action)}")
    return _Reason(str(reason))


def _slips(hindsight: Hindsight, bots: str | None) -> Iterator[tuple[dict[str, Any], str]]:
    """Each move that has surely lowered the best score, as facts and as a line."""
    record = hindsight.record
    for turn, move in enumerate(record.replay().history):
        if not hindsight.loss(turn):
            continue
        reason = _reason(record, turn + 1, bots)
        told = move.tell(record.names)
        before = hindsight.best[turn]
        after = hindsight.bounds[turn + 1]
        proven = hindsight.is_proven(turn)
        facts = {"turn": turn + 1, "move": told, "before": before, "after": after}
        facts |= {"proven": proven, "reason": reason.given, "no_reason": reason.missing}
        fall = f"the best falls from {before} to {after}{'' if proven else ', or by more'}"
        yield facts, f"turn {turn + 1}: {told}; {fall}{reason.told()}"


def _review(record: ap.Record, seconds: float, bots: str | None) -> tuple[dict[str, Any], str]:
    from airparade.reviewing import verdicts
    from airparade.reviewing.conventions import Conventions
    from airparade.reviewing.hindsight import Hindsight

    hindsight = Hindsight(record, seconds)
    best = hindsight.best[0]
    proven = hindsight.is_settled(0)
    slips = list(_slips(hindsight, bots))
    facts = {"best_score": best, "best_proven": proven, "review": [found for found, _ in slips]}
    lines = [f"best possible score at the start: {best}{'' if proven else ' or more'}"]
    lines += [line for _, line in slips]
    if open_turns := hindsight.open_turns():
        lines.append(f"positions that are not settled: {len(open_turns)}; more --seconds may help")
    elif not slips:
        lines.append("no move lowered it")
    if len(record) > verdicts.MAX_MOVES:
        lines.append(f"the moves of a game longer than {verdicts.MAX_MOVES:,} are not judged")
        return facts, "\n".join(lines)
    policies = verdicts.bots_of(record)
    conventions = None if policies is None else Conventions(record, policies)
    judged = verdicts.judge_game(hindsight, conventions)
    facts["moves"] = [move._asdict() for move in judged]
    facts["summary"] = [player._asdict() for player in judged.players]
    return facts, "\n".join([*lines, *_verdicts(record, judged)])


def _verdicts(record: ap.Record, judged: ap.Review) -> Iterator[str]:
    yield "by what each player could know, with cards counted from 1:"
    for turn, (made, move) in enumerate(zip(record.replay().history, judged, strict=True), 1):
        if move.reason:
            told = scene.told(record.game, made, record.names)
            yield f"move {turn}, {move.verdict}: {told}. {move.reason}"
    for name, mistakes, lost, unlucky in judged.players:
        yield f"{name}: mistakes {mistakes}, worth {lost:.1f} points; unlucky moves {unlucky}"


def _text(record: ap.Record, state: ap.State, view: ap.View | None, every_move: bool) -> str:
    names = record.names
    parts = [(view or state).show(names)]
    if view is not None:
        parts.append(screen.all_overlays(view, names))
    elif every_move:
        parts = [state.at_turn(0).show(names), screen.moves_text(state, names), *parts]
    if record.abandoned and state.turn == len(record):
        parts.append("the players abandoned the game here")
    return "\n\n".join(filter(None, parts))


@click.command(
    cls=Checked, examples=["replay game.json --review", "replay game.json --turn 20 --seat 0"]
)
@click.argument("paths", nargs=-1)
@click.option("--turn", type=int, help="Show the table after this many moves.")
@click.option("--seat", help="Show it as this seat (a number or a name) saw it, with overlays.")
@click.option("--review", is_flag=True, help="Show which moves were mistakes, and which bad luck.")
@click.option("--bot", help="The bot whose reasons a review gives.  [default: the record's own]")
@click.option("--seconds", default=1.0, help="The review's time limit for each position.")
@click.option("--to", type=click.Choice([*FORMATS, "link"], False), help="Write the games so.")
@variant_flag
@click.option("--output", "-o", metavar="FILE", help="With --to: write here, not to stdout.")
@json_flag
def replay(
    paths: tuple[str, ...],
    turn: int | None,
    seat: str | None,
    review: bool,
    bot: str | None,
    seconds: float,
    to: str | None,
    variant: str,
    output: str | None,
    as_json: bool,
) -> int:
    """Replay the games in files, folders, links or stdin (-). A bad one is reported and skipped."""
    if output and not to:
        raise click.UsageError("--output needs --to")
    if output and (to == "link" or turn is not None):
        check_not_an_input(output, paths)

    said: set[str] = set()

    def show(source: Source, number: int, record: ap.Record) -> None:
        state = record.replay(turn)
        if to:
            shown = (
                record
                if turn is None
                else ap.Record(state, record.names, False, record.seed, record.bots)
            )
            if to != "airparade" and (cause := obstacle(record.game)) and cause not in said:
                said.add(cause)
                complain(cause)
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                out.write((shown.to_link() if to == "link" else shown.to_json(to)) + "\n")
            for warning in caught:
                complain(f"{source_name(source)}, game {number}: {warning.message}")
            return
        view = None if seat is None else state.view(_seat_number(record, seat))
        facts, verdict = _review(record, seconds, bot) if review else ({}, "")
        if as_json:
            place = {"file": source_name(source), "index": number}
            print_json({**place, **_facts(record, state, view), **facts})
            return
        body = (
            []
            if review and turn is None and view is None
            else [_text(record, state, view, turn is None)]
        )
        screen.say("\n".join([f"{source_name(source)}, game {number}", *body, verdict]))

    status = 0
    with atomic_write(output) if output else contextlib.nullcontext(sys.stdout) as out:
        for source, number, outcome in games_in(paths, variant):
            try:
                if isinstance(outcome, ap.Record):
                    show(source, number, outcome)
                    continue
                complain(outcome)
            except ap.AirParadeError as error:
                complain(f"{source_name(source)}, game {number}: {error}")
            status = 2
        if status and output:
            # Leaving by an exception keeps whatever the file held before.
            raise click.exceptions.Exit(status)
    return status
