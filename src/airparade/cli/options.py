"""What the commands share: the flags that choose a game, and the form of their output."""

import functools
import json
from collections.abc import Callable, Sequence
from typing import Any

import click

from airparade._core import load
from airparade.cli.files import text_or_file
from airparade.errors import InvalidOption, printable, require
from airparade.games import PRESETS, SPECS
from airparade.games.words import listed
from airparade.storage.atomic import check_writable

Command = Callable[..., Any]
_OPTIONS = {name: value for preset in PRESETS.values() for name, value in preset.items()}
_HELP = {
    name: " ".join(spec.option_help[name] for spec in SPECS if name in spec.option_help)
    for name in _OPTIONS
}

_GAME_HELP = f"{listed(PRESETS, 'or')}."

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _GameOption(click.Option):
    """`--help` lists these apart from a command's own."""


class Checked(click.Command):
    """A command with examples, which says so when a flag that takes one value is given twice."""

    def __init__(self, *arguments: Any, examples: Sequence[str], **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.examples = examples

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  airparade {example}\n")
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for option in self.get_params(ctx):
            if record := option.get_help_record(ctx):
                sections.setdefault(_section_of(option), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = [argument.partition("=")[0] for argument in args]
        for option in self.params:
            single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if single and sum(map(given.count, option.opts)) > 1:
                complain(f"{option.opts[0]} takes one value here, so only the last is used")
        return super().parse_args(ctx, args)


def _section_of(option: click.Parameter) -> str:
    if not isinstance(option, _GameOption):
        return "Options"
    if option.name in ("game", "players", "variant"):
        return "The game, by default Air Parade for four players"
    games = [spec.name for spec in SPECS if option.name in spec.option_help]
    return f"Changes to the rules of {' and '.join(games)}"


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
            switch = f"--{flag}/--no-{flag}"
            option = click.option(switch, cls=_GameOption, default=None, help=_HELP[name])
        else:
            kind = str if isinstance(usual, str) else int
            option = click.option(
                f"--{flag}",
                cls=_GameOption,
                type=kind,
                help=_HELP[name],
                multiple=several and name == "players",
                callback=text_or_file if name == "variant" else None,
            )
        option(with_game)
    return click.option("--game", cls=_GameOption, default="air-parade", help=_GAME_HELP)(with_game)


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
