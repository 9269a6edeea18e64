"""`airparade bench`."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import click

from airparade.cli.options import Checked, check_chart, json_flag, print_json
from airparade.errors import InvalidOption, quoted, real_number
from airparade.storage.atomic import atomic_write, check_writable

if TYPE_CHECKING:
    from airparade.bench.timing import Row

USUAL_SECONDS = 0.5
_LEGEND = """
A ratio is this engine's rate over that of what it is against.
* native code against a Python loop;  - not installed (docs/performance.md says how)"""


def _chosen(names: list[str], quick: bool) -> list[Row]:
    """The headline first. A whole name chooses its row, and a part every row that has it."""
    from airparade.bench.rows import HEADLINE, ROWS

    offered = {row.name.lower(): row for row in ROWS if row.name in HEADLINE or not quick}
    chosen: set[str] = set()
    for name in names or [""]:
        text = name.strip().lower()
        fitting = [text] if text in offered else [it for it in offered if text in it]
        if not fitting:
            raise InvalidOption(
                f"no row of the benchmark has {quoted(name)} in its name; see --list"
            )
        chosen.update(fitting)
    return [row for name, row in offered.items() if name in chosen]


def _measure_aloud(rows: list[Row], seconds: float) -> list[dict[str, Any]]:
    from airparade.bench.rows import HEADLINE
    from airparade.bench.timing import HEADING, format_row, measure

    click.echo(HEADING)
    results = []
    topic = None
    for row in measure(rows, seconds):
        if HEADLINE.get(row["name"]) != topic:
            topic = HEADLINE.get(row["name"])
            click.echo(topic or "\nThe details")
        results.append(row)
        click.echo(format_row(row))
    click.echo(_LEGEND)
    return results


@click.command(
    cls=Checked,
    examples=[
        "bench --quick --save before.json",
        "bench --quick --compare before.json",
        "bench clone",
    ],
)
@click.argument("names", nargs=-1)
@click.option("--quick", is_flag=True, help="Run the headline alone, in under half a minute.")
@click.option("--list", "listing", is_flag=True, help="List the rows' names, and run nothing.")
@click.option(
    "--seconds",
    type=float,
    help="How long to time each piece of work.  [default: 0.5, or as saved]",
)
@click.option("--save", metavar="FILE", help="Also write the run as JSON.")
@click.option("--compare", metavar="FILE", help="Say what has changed since this saved run.")
@click.option("--chart", metavar="FILE", help="Also draw a chart, as SVG or PNG.")
@json_flag
def bench(
    names: tuple[str, ...],
    quick: bool,
    listing: bool,
    seconds: float | None,
    save: str | None,
    compare: str | None,
    chart: str | None,
    as_json: bool,
) -> None:
    """Measure the engine, beside whichever peers are installed.

    NAMES, or parts of them, choose the rows.
    """
    from airparade.bench import comparing
    from airparade.bench.timing import describe_machine, measure

    rows = _chosen(list(names), quick)
    if listing:
        listed = [row.name for row in rows]
        click.echo(json.dumps(listed) if as_json else "\n".join(listed))
        return
    check_chart(chart)
    if save:
        check_writable(save)
    machine = describe_machine()
    saved = comparing.read_run(compare) if compare else comparing.SavedRun(machine, {}, None)
    if seconds is None:
        seconds = USUAL_SECONDS if saved.seconds is None else saved.seconds
    if saved.seconds not in (None, real_number("seconds", seconds, 0, 3600)):
        raise InvalidOption(f"the saved run had --seconds {saved.seconds:g}, not {seconds:g}")
    if as_json:
        results = list(measure(rows, seconds))
    else:
        click.echo(", ".join(f"{name} {value}" for name, value in machine.items()) + "\n")
        results = _measure_aloud(rows, seconds)
    run = {"version": comparing.VERSION, "machine": machine, "seconds": seconds, "rows": results}
    if compare:
        for row in results:
            row["compared"] = comparing.change_of(row["rounds"], saved.rounds.get(row["name"], []))
    if as_json:
        print_json(run)
    elif compare:
        click.echo("\n".join(["", comparing.HEADING, *map(comparing.format_change, results)]))
        if saved.machine != machine:
            click.echo("The saved run had another processor, or other versions.")
    if save:
        with atomic_write(save) as file:
            file.write(json.dumps(run) + "\n")
    if chart:
        from airparade.bench.chart import draw_chart

        draw_chart(results, chart)
