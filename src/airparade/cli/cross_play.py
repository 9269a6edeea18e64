"""`airparade cross-play`."""

import click

import airparade as ap
from airparade.cli.options import (
    Checked,
    check_chart,
    game_options,
    json_flag,
    print_json,
    resumable,
)
from airparade.cli.policies import HELP, load_policy
from airparade.cli.progress import progress_bar, shown_if_stopped
from airparade.errors import printable


@click.command(
    "cross-play", cls=Checked, examples=["cross-play tips piers expert --game hanabi"], epilog=HELP
)
@click.argument("names", nargs=-1, metavar="BOT...")
@click.option("--bot", "more", multiple=True, help="One more bot.")
@click.option("--games", default=1000, help="How many games in each cell.")
@click.option("--seed", default=0, help="Every cell has the same deals.")
@click.option("--threads", default=1, help="Results are the same on any number.")
@click.option("--heat-map", "--heatmap", "--chart", "chart", metavar="FILE", help="Also draw it.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@resumable
@json_flag
@game_options
def cross_play(
    game: ap.Game,
    names: tuple[str, ...],
    more: tuple[str, ...],
    games: int,
    seed: int,
    threads: int,
    chart: str | None,
    scheduler: str | None,
    first_game: int,
    checkpoint: str | None,
    as_json: bool,
) -> None:
    """Play one seat of each bot (a row) among seats of each other (a column)."""
    names += more
    if not names or len(set(names)) < len(names):
        raise click.UsageError("name each bot once, as in: airparade cross-play tips piers")
    check_chart(chart)
    policies = {name: load_policy(name) for name in names}

    def show(table: ap.CrossPlay) -> None:
        played = table[0, 0].games
        if as_json:
            about = {
                "game": game.name,
                "options": dict(game.options),
                "games": played,
                "seed": seed,
            }
            print_json(about | table.summary())
            return
        click.echo("\n".join(map(printable, str(table).split("\n"))))
        if played < games:
            click.echo(f"after {played:,} games in each cell")

    with shown_if_stopped(show), progress_bar(games * len(names) ** 2) as progress:
        table = ap.cross_play(
            game,
            policies,
            games,
            seed,
            threads,
            progress=progress,
            client=scheduler,
            first_game=first_game,
            checkpoint=checkpoint,
        )
    show(table)
    if chart:
        table.heat_map(chart)
