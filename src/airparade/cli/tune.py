"""`airparade tune`."""

import json
from typing import Any

import click

import airparade as ap
from airparade.cli.options import Checked, games_options
from airparade.cli.policies import HELP, load_policy, options_in
from airparade.cli.progress import progress_bar
from airparade.errors import InvalidOption, quoted
from airparade.storage.atomic import atomic_write


def _start(text: str) -> dict[str, float]:
    given = options_in(text) | dict(getattr(load_policy(text), "parameters", {}))
    start = {name: value for name, value in given.items() if type(value) is float}
    if not start:
        raise InvalidOption(
            f"{quoted(text)} has nothing to tune; give the start as in mine.py:make?risk=0.5"
        )
    return start


@click.command(
    cls=Checked, examples=["tune --bot tips --game hanabi --output found.json"], epilog=HELP
)
@click.option("--bot", required=True, help="Its options that have a decimal point are tuned.")
@click.option("--generations", default=100, help="How many times the candidates are renewed.")
@click.option("--games", default=1000, help="The deals that a generation's candidates share.")
@click.option("--population", type=int, help="The candidates in a generation.")
@click.option("--step", default=0.2, help="The first changes, as a share of each parameter.")
@click.option("--final-games", default=20_000, help="Fresh deals for the final score.")
@click.option("--seed", default=0, help="The same seed gives the same run.")
@click.option("--threads", default=1, help="Results are the same on any number.")
@click.option("--output", "-o", metavar="FILE", help="Write the parameters here, not to stdout.")
@games_options
def tune(
    tables: list[ap.Game], bot: str, generations: int, output: str | None, **settings: Any
) -> None:
    """Search for the parameters with which a bot scores best in self-play.

    Repeat --players to tune for several sizes of table at once.
    """
    start = _start(bot)

    def make(**parameters: float) -> Any:
        return load_policy(bot, parameters)

    with atomic_write(output) if output else click.open_file("-", "w") as file:
        with progress_bar(generations) as progress:
            found = ap.tune(
                tables, make, start, generations=generations, progress=progress, **settings
            )
        file.write(json.dumps(found.parameters, indent=1) + "\n")
    after = found.comparison
    click.echo(
        f"on {after.policy.games:,} fresh deals: {after.policy.mean:.3f}, "
        f"which is {after.difference:+.3f} ± {after.stderr:.3f} from the start",
        err=True,
    )
