"""`airparade train`."""

import time

import click

import airparade as ap
from airparade.cli.options import Checked, check_chart, game_options

SECONDS_BETWEEN_LINES = 10


@click.command(cls=Checked, examples=["train --game hanabi --minutes 30 --output mine.npz"])
@click.option("--minutes", type=float, help="How long to train.")
@click.option("--games", type=int, help="Or how many games to train on; a seed then repeats.")
@click.option("--output", "-o", metavar="FILE", required=True, help="The .npz file to write.")
@click.option("--start", metavar="FILE", help="Begin with the weights in this file, of any table.")
@click.option(
    "--conventions",
    type=click.Choice(["expert", "none"], case_sensitive=False),
    help="Read hints as `expert` does, or learn from nothing. [default: expert; none for Tower]",
)
@click.option("--seed", default=0, help="Of the first weights and of the deals.")
@click.option("--threads", type=int, help="[default: every core]")
@click.option("--chart", metavar="FILE", help="Also draw the curve of scores.")
@game_options
def train(
    game: ap.Game,
    minutes: float | None,
    games: int | None,
    output: str,
    start: str | None,
    conventions: str | None,
    seed: int,
    threads: int | None,
    chart: str | None,
) -> None:
    """Train the bot `learned` by self-play. After Ctrl-C, the same command goes on."""
    check_chart(chart)
    next_line = 0.0

    def show(done: float, point: tuple[int, float, float, float]) -> None:
        nonlocal next_line
        if time.monotonic() >= next_line:
            next_line = time.monotonic() + SECONDS_BETWEEN_LINES
            click.echo(f"{done:4.0%}  {_told(point)}", err=True)

    trained = ap.train(
        game,
        games,
        seed,
        threads,
        minutes=minutes,
        conventions=conventions,
        start=start,
        output=output,
        progress=show,
    )
    click.echo(f"{_told(trained.curve[-1])}; play it as 'learned?weights={output}'")
    if chart:
        trained.plot(chart)


def _told(point: tuple[int, float, float, float]) -> str:
    games, seconds, score, stderr = point
    return f"after {games:,} games in {seconds:.0f} s: {score:.2f} ± {stderr:.2f} on fresh deals"
