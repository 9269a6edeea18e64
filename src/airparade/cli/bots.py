"""`airparade bots`."""

import inspect
import re
import textwrap
from typing import Any

import click

import airparade as ap
from airparade.cli.options import Checked, json_flag, print_json
from airparade.games import PRESETS

_A_VARIANT = "Rainbow (5 Suits)"
_OPTIONS_SHOWN = 9


def _options(bot: Any) -> dict[str, Any]:
    """With their defaults."""
    if not isinstance(bot, ap.Bot):
        return {it.name: it.default for it in inspect.signature(type(bot)).parameters.values()}
    options: dict[str, Any] = {}
    if bot.name == "learned":
        options["weights"] = None
    for name in "temperature", "endgame":
        if hasattr(bot, name):
            options[name] = getattr(bot, name)
    for name, value in getattr(bot, "parameters", {}).items():
        options[name] = float(f"{value:.4g}")
    return options


def _facts(name: str) -> dict[str, Any]:
    bot = ap.bot(name)
    games = {preset: ap.load(preset) for preset in PRESETS}
    games["variants"] = ap.load("hanab-live", variant=_A_VARIANT)
    plays = [it for it, game in games.items() if not isinstance(bot, ap.Bot) or bot.plays(game)]
    about = re.sub(r"^`[\w-]+`: ", "", inspect.getdoc(bot) or "")
    about = about[0].upper() + about[1:]
    return {"name": name, "about": about, "plays": plays, "options": _options(bot)}


def _entry(facts: dict[str, Any], in_full: bool) -> str:
    paragraphs = facts["about"].split("\n\n")
    if in_full:
        options = [f"{name}={value}" for name, value in facts["options"].items()]
    else:
        paragraphs = paragraphs[:1]
        options = list(facts["options"])
        if len(options) > _OPTIONS_SHOWN:
            options[3:] = [f"and {len(options) - 3} more"]
    paragraphs.append(f"Plays: {', '.join(facts['plays'])}")
    paragraphs.append(f"Options: {', '.join(options) or 'none'}")
    lines = [line for it in paragraphs for line in textwrap.wrap(it, 76, break_on_hyphens=False)]
    return "\n    ".join([facts["name"], *lines])


@click.command(cls=Checked, examples=["bots", "bots search"])
@click.argument("names", nargs=-1)
@json_flag
def bots(names: tuple[str, ...], as_json: bool) -> None:
    """List the bots, with what each plays and its options.

    Name a bot to see all about it. Options follow its name, as in --bot "search?rollouts=500".
    """
    found = [_facts(name) for name in names or ap.BOTS]
    if as_json:
        print_json(found)
    else:
        click.echo("\n\n".join(_entry(facts, in_full=bool(names)) for facts in found))
