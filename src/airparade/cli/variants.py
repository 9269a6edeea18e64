"""`airparade variants`."""

import click

import airparade as ap
from airparade.cli.options import Checked, json_flag, print_json


@click.command(cls=Checked, examples=["variants rainbow 6"])
@click.argument("words", nargs=-1)
@json_flag
def variants(words: tuple[str, ...], as_json: bool) -> None:
    """List the names that --variant takes: all, or those that have these words."""
    names = [it for it in ap.variants() if all(word.lower() in it.lower() for word in words)]
    if as_json:
        print_json(names)
    elif names:
        click.echo("\n".join(names))
    else:
        raise ap.InvalidOption("no variant's name has these words")
