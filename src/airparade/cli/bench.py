"""`airparade bench`."""

import click

from airparade.cli.options import Checked, check_chart, json_flag, print_json
from airparade.errors import InvalidOption, quoted, real_number


@click.command(cls=Checked, examples=["bench --only clone"])
@click.option("--seconds", default=0.5, help="How long to time each piece of work.")
@click.option("--only", default="", help="Run the rows whose name has this text.")
@click.option("--chart", metavar="FILE", help="Also draw a chart, as SVG or PNG.")
@json_flag
def bench(seconds: float, only: str, chart: str | None, as_json: bool) -> None:
    """Measure the engine, beside whichever peers are installed."""
    from airparade.bench.rows import ROWS
    from airparade.bench.timing import HEADING, describe_machine, format_row, measure

    real_number("seconds", seconds, 0, 3600)
    rows = [row for row in ROWS if only.lower() in row.name.lower()]
    if not rows:
        raise InvalidOption(f"no row of the benchmark has {quoted(only)} in its name")
    check_chart(chart)
    machine = describe_machine()
    results = []
    if not as_json:
        click.echo(", ".join(f"{name} {value}" for name, value in machine.items()) + "\n")
        click.echo(HEADING)
    for row in rows:
        results.append(measure(row, seconds))
        if not as_json:
            click.echo(format_row(results[-1]))
    if as_json:
        print_json({"machine": machine, "rows": results})
    else:
        click.echo("\n* native code against a Python loop;  - not installed")
    if chart:
        from airparade.bench.chart import draw_chart

        draw_chart(results, chart)
