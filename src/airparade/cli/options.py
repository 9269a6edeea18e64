"""What the commands share: the flags that choose a game, and the form of their output."""

import functools
import json
from collections.abc import Callable
from typing import Any

import click

from airparade._core import load
from airparade.atomic import check_writable
from airparade.cli.files import text_or_file
from airparade.errors import InvalidOption, printable, require
from airparade.games import PRESETS, SPECS

Command = Callable[..., Any]
_OPTIONS = {name: value for preset in PRESETS.values() for name, value in preset.items()}
_HELP = {
    name: " ".join(spec.option_help[name] for spec in SPECS if name in spec.option_help)
    for name in _OPTIONS
}

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class Checked(click.Command):
    """A command that says so when a flag which takes one value is given twice."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = [argument.partition("=")[0] for argument in args]
        for option in self.params:
            single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if single and sum(map(given.count, option.opts)) > 1:
                complain(f"{option.opts[0]} takes one value here, so only the last is used")
        return super().parse_args(ctx, args)


def resumable(command: Command) -> Command:
    """The flags of a run that can be split up, or stopped and taken up again."""
    saved = "Save the run here as it goes, and go on from it."
    command = click.option("--checkpoint", metavar="FILE", help=saved)(command)
    first = "The number of the first game, for splitting a run."
    return click.option("--first-game", default=0, help=first)(command)


def game_options(command: Command) -> Command:
    """Give a command a flag for each option of `load`, and hand it the `game`."""
    return _with_flags(command, several=False)


def games_options(command: Command) -> Command:
    """The same, but `--players` may be repeated: it is handed a list, `tables`."""
    return _with_flags(command, several=True)


def _with_flags(command: Command, several: bool) -> Command:
    @functools.wraps(command)
    def with_game(game: str, **flags: Any) -> Any:
        options = {name: value for name in _OPTIONS if (value := flags.pop(name)) is not None}
        if not several:
            return command(game=load(game, **options), **flags)
        counts = options.pop("players") or [None]
        return command(tables=[load(game, players=count, **options) for count in counts], **flags)

    for name, usual in reversed(_OPTIONS.items()):
        flag = name.replace("_", "-")
        if isinstance(usual, bool):
            option = click.option(f"--{flag}/--no-{flag}", default=None, help=_HELP[name])
        else:
            kind = str if isinstance(usual, str) else int
            option = click.option(
                f"--{flag}",
                type=kind,
                help=_HELP[name],
                multiple=several and name == "players",
                callback=text_or_file if name == "variant" else None,
            )
        option(with_game)
    return click.option("--game", default="air-parade", help=", ".join(PRESETS) + ".")(with_game)


def check_chart(path: str | None) -> None:
    """Refuse a chart that could not be drawn, before the run that it is of."""
    if path:
        require("matplotlib", "chart")
        if not path.lower().endswith((".svg", ".png", ".pdf")):
            raise InvalidOption("the chart's file name must end in .svg, .png or .pdf")
        check_writable(path)


def print_json(data: Any) -> None:
    click.echo(json.dumps(data))


def complain(cause: object) -> None:
    click.echo(f"airparade: {printable(' '.join(str(cause).splitlines()))}", err=True)
