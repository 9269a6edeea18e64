"""`airparade dataset`."""

from typing import Any

import click
import numpy as np

import airparade as ap
from airparade.atomic import atomic_write
from airparade.cli.options import Checked
from airparade.cli.sources import check_not_an_input, games_in, variant_flag
from airparade.records.files import source_name

MAX_BYTES = 8_000_000_000


@click.command(cls=Checked)
@click.argument("paths", nargs=-1)
@click.option("--output", "-o", metavar="FILE", required=True, help="The .npz file to write.")
@variant_flag
def dataset(paths: tuple[str, ...], output: str, variant: str) -> None:
    """Turn games into arrays with a row for each move.

    They are observations, masks, actions, players, hands (the mover's own), rewards and game_ids.
    """
    columns: dict[str, list[Any]] = {}
    first = None
    size = 0
    games = 0
    check_not_an_input(output, paths)
    with atomic_write(output, binary=True) as file:
        for source, number, record in games_in(paths, variant):
            if not isinstance(record, ap.Record):
                raise record
            game = record.game
            shape = game.observation_size, game.num_actions, game.hand_size
            if (first := first or shape) != shape:
                raise ap.AirParadeError(
                    f"{source_name(source)}, game {number}: {game!r} has other sizes than the "
                    "games before it; make a data set for each"
                )
            arrays = record.arrays(outcomes=True) | {"game_ids": np.full(len(record), games)}
            size = size + sum(array.nbytes for array in arrays.values())
            games = games + 1
            if size > MAX_BYTES:
                raise ap.AirParadeError(f"a data set may have {MAX_BYTES:,} bytes; split the games")
            for name, array in arrays.items():
                columns.setdefault(name, []).append(array)
        if not games:
            raise ap.DamagedData("these files hold no game")
        joined: dict[str, Any] = {name: np.concatenate(columns.pop(name)) for name in list(columns)}
        np.savez_compressed(file, **joined)
    click.echo(f"{len(joined['actions']):,} moves of {games:,} games")
