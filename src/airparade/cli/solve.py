"""`airparade solve`."""

import os
import sys

import click

import airparade as ap
from airparade.cli.files import text_or_file
from airparade.cli.options import Checked, game_options, json_flag, print_json


@click.command(cls=Checked, examples=["solve --game hanabi --seed 7", "solve game.json --turn 30"])
@click.argument("record", required=False)
@click.option("--turn", type=int, help="With a record: start after this many moves.  [default: 0]")
@click.option("--seed", type=int, help="The deal's seed.  [default: a random one]")
@click.option(
    "--deck", callback=text_or_file, help="The deck or its front, 'R1 G2 ...'; or a file."
)
@click.option("--first", type=int, help="The seat that starts.")
@click.option("--position", callback=text_or_file, help="A position in text form, or a file.")
@click.option("--seconds", default=1.0, help="The time limit.")
@json_flag
@game_options
def solve(
    game: ap.Game,
    record: str | None,
    turn: int | None,
    seed: int | None,
    deck: str | None,
    first: int | None,
    position: str | None,
    seconds: float,
    as_json: bool,
) -> None:
    """Find the best score with all cards known: of a deal, a position or a RECORD."""
    if sum(source is not None for source in (record, deck, position)) > 1:
        raise click.UsageError("give only one of a record, --deck and --position")
    if turn is not None and record is None:
        raise click.UsageError("--turn needs a record")
    if record is not None:
        source = sys.stdin.buffer if record == "-" else record
        state = ap.read_record(source, game.options.get("variant", "")).replay(turn or 0)
    elif position is not None:
        state = game.from_text(position, seed or 0)
    else:
        if seed is None and deck is None:
            seed = int.from_bytes(os.urandom(4), "little")
        state = game.new(seed, deck, first)
    best = ap.solve(state, seconds)
    if as_json:
        moves = [state.game.describe(action) for action in best.actions]
        print_json({**best._asdict(), "reason": best.reason, "moves": moves, "seed": seed})
        return
    click.echo(("" if seed is None else f"seed {seed}\n") + f"{state}\n")
    start = state.turn
    state.apply_all(best.actions)
    for number, move in enumerate(state.history[start:], start + 1):
        click.echo(f"{number}. {move}")
    verdict = "proven" if best.proven else f"not proven: at most {best.upper_bound}"
    if best.reason is not None:
        click.echo(best.reason)
    click.echo(f"best score {best.score} ({verdict})")
