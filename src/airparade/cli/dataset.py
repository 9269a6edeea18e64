"""`airparade dataset`."""

import click
import numpy as np

from airparade.cli.options import Checked
from airparade.cli.sources import check_not_an_input, games_in, variant_flag
from airparade.records.dataset import arrays_of
from airparade.storage.atomic import atomic_write


@click.command(cls=Checked, examples=["dataset games.jsonl --output data.npz"])
@click.argument("paths", nargs=-1)
@click.option("--output", "-o", metavar="FILE", required=True, help="The .npz file to write.")
@click.option("--compress", is_flag=True, help="Write a far smaller file, far more slowly.")
@variant_flag
def dataset(paths: tuple[str, ...], output: str, compress: bool, variant: str) -> None:
    """Turn games into arrays with a row for each move.

    They are observations, masks, actions, players, hands (the mover's own), rewards and game_ids.
    """
    check_not_an_input(output, paths)
    with atomic_write(output, binary=True) as file:
        arrays, games = arrays_of(games_in(paths, variant))
        save = np.savez_compressed if compress else np.savez
        save(file, **arrays)
    click.echo(f"{len(arrays['actions']):,} moves of {games:,} games")
