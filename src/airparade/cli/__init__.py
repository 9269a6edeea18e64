"""The command line: `airparade` and `python -m airparade`."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from airparade import __version__
from airparade.cli.bench import bench
from airparade.cli.bots import bots
from airparade.cli.cross_play import cross_play
from airparade.cli.dataset import dataset
from airparade.cli.options import complain
from airparade.cli.play import play
from airparade.cli.replay import replay
from airparade.cli.serve import serve
from airparade.cli.simulate import simulate
from airparade.cli.solve import solve
from airparade.cli.train import train
from airparade.cli.tune import tune
from airparade.cli.variants import variants
from airparade.errors import AirParadeError
from airparade.termination import unwinding_on_termination


@click.group(
    commands=[
        simulate,
        cross_play,
        tune,
        train,
        dataset,
        bench,
        solve,
        replay,
        play,
        serve,
        bots,
        variants,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    invoke_without_command=True,
)
@click.version_option(__version__, prog_name="airparade")
@click.pass_context
def commands(context: click.Context) -> None:
    """A fast engine for Air Parade, Hanabi and Tower of Hanabi.

    The game is Air Parade for four players, unless --game and --players say otherwise. Each
    command's --help has examples.
    """
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status. Bad input gets one line and status 2."""
    try:
        return int(commands.main(arguments, "airparade", standalone_mode=False) or 0)
    except (click.Abort, KeyboardInterrupt):
        click.echo("airparade: interrupted", err=True)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except click.ClickException as error:
        complain(error.format_message())
    except (AirParadeError, OSError) as error:
        complain(error)
    except MemoryError:
        complain("there is not enough memory for this")
    return 2


def main() -> NoReturn:
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a terminal may not have a name's letters
    with unwinding_on_termination():  # so that half-written files are removed
        sys.exit(run())
