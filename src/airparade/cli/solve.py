"""`airparade solve`."""

import os
import sys

import click

import airparade as ap
from airparade.cli.files import text_or_file
from airparade.cli.options import Checked, game_options, json_flag, print_json
from airparade.cli.policies import load_policy

_ODDS_SECONDS = 10


@click.command(
    cls=Checked,
    examples=[
        "solve --game hanabi --seed 7",
        "solve game.json --turn 30",
        "solve game.json --turn 55 --odds",
    ],
)
@click.argument("record", required=False)
@click.option("--turn", type=int, help="With a record: start after this many moves.  [default: 0]")
@click.option("--seed", type=int, help="The deal's seed.  [default: a random one]")
@click.option(
    "--deck", callback=text_or_file, help="The deck or its front, 'R1 G2 ...'; or a file."
)
@click.option("--first", type=int, help="The seat that starts.")
@click.option("--position", callback=text_or_file, help="A position in text form, or a file.")
@click.option("--seconds", type=float, help="The time limit.  [default: 1, or 10 with --odds]")
@click.option(
    "--odds", is_flag=True, help="Give each move's chance, with the deck's order unknown."
)
@click.option("--target", type=int, help="With --odds: the score.  [default: the best possible]")
@click.option("--hidden", is_flag=True, help="With --odds: the mover does not know its own cards.")
@click.option("--bot", help="With --odds: this bot has played so far, and plays on.")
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
    seconds: float | None,
    odds: bool,
    target: int | None,
    hidden: bool,
    bot: str | None,
    as_json: bool,
) -> None:
    """Find the best score with all cards known: of a deal, a position, a RECORD or a link."""
    if sum(source is not None for source in (record, deck, position)) > 1:
        raise click.UsageError("give only one of a record, --deck and --position")
    if turn is not None and record is None:
        raise click.UsageError("--turn needs a record")
    if not odds and (hidden or target is not None or bot is not None):
        raise click.UsageError("--target, --hidden and --bot need --odds")
    if record is not None:
        source = sys.stdin.buffer if record == "-" else record
        state = ap.read_record(source, game.options.get("variant", "")).replay(turn or 0)
    elif position is not None:
        state = game.from_text(position, seed or 0)
    else:
        if seed is None and deck is None:
            seed = int.from_bytes(os.urandom(4), "little")
        state = game.new(seed, deck, first)
    if odds:
        table = state.view() if hidden else state
        policy = None if bot is None else load_policy(bot)
        found = ap.odds(table, target, _ODDS_SECONDS if seconds is None else seconds, policy=policy)
        _print_odds(table, found, policy is not None, as_json)
    else:
        _print_best(state, ap.solve(state, 1 if seconds is None else seconds), seed, as_json)


def _print_odds(table: ap.State | ap.View, found: ap.Odds, has_bot: bool, as_json: bool) -> None:
    describe = table.game.describe
    if as_json:
        moves = [
            {"action": action, "move": describe(action), "chance": chance}
            | {"stderr": found.stderr[action] if found.exact or has_bot else None}
            for action, chance in found.chances.items()
        ]
        print_json({"target": found.target, "exact": found.exact, "moves": moves})
        return
    click.echo(f"{table}\n")
    if table.done:
        click.echo("The game is over.")
        return
    team = "if the bot plays on" if has_bot else "for a team that sees all hands"
    click.echo(f"The chance of {found.target} points or more, {team}:")
    for action, chance in found.chances.items():
        error = f" ± {found.stderr[action]:.2%}" if has_bot and not found.exact else ""
        click.echo(f"{chance:8.2%}{error}  {describe(action)}")
    if not has_bot and not found.exact:
        click.echo(
            "Time ran out, so these are only ceilings. Raise --seconds, or take a later turn."
        )
    elif not has_bot and isinstance(table, ap.View):
        click.echo("These are ceilings: they suppose that from the next turn on no hand is hidden.")


def _print_best(state: ap.State, best: ap.Solution, seed: int | None, as_json: bool) -> None:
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
