"""`airparade serve`."""

import socket
from pathlib import Path

import click

from airparade.cli.options import Checked
from airparade.cli.policies import HELP, load_policy
from airparade.errors import AirParadeError, quoted, require


@click.command(cls=Checked, examples=["serve", "serve --bot mine.py:policy"], epilog=HELP)
@click.option("--port", default=8000, type=click.IntRange(0, 65535), help="0 picks a free one.")
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--allow-host", multiple=True, help="Another name that browsers may reach it by.")
@click.option("--bot", multiple=True, help="A bot to offer beside the usual ones.")
@click.option(
    "--keep",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where games are kept between runs.  [default: airparade/games among your settings]",
)
def serve(
    port: int, host: str, allow_host: tuple[str, ...], bot: tuple[str, ...], keep: Path | None
) -> None:
    """Serve the table, to play in a browser."""
    require("uvicorn", "web")
    require("starlette", "web")
    from airparade.web.server import run

    bots = {name: load_policy(name) for name in bot}
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        raise AirParadeError(f"cannot listen on {quoted(host)}, port {port}: {error}") from None
    with listener:
        shown = f"[{host}]" if ":" in host else host
        click.echo(f"The table is at http://{shown}:{listener.getsockname()[1]}/ (Ctrl-C stops it)")
        run(
            listener,
            [host, *allow_host],
            bots,
            keep or Path(click.get_app_dir("airparade"), "games"),
        )
