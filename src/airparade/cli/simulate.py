"""`airparade simulate`."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator
from typing import Any

import click
import numpy as np

import airparade as ap
from airparade.cli.options import Checked, complain, games_options, json_flag, print_json, resumable
from airparade.cli.policies import HELP, bot_names, load_table
from airparade.cli.progress import progress_bar, shown_if_stopped
from airparade.core.seats import label_of
from airparade.errors import printable, whole_number
from airparade.evaluation.job import Job
from airparade.evaluation.run import Run
from airparade.evaluation.sequential import SequentialTest
from airparade.games.words import percent
from airparade.records.site_export import obstacle
from airparade.solver import best_known
from airparade.storage.atomic import atomic_write, check_writable

_BAR_WIDTH = 40
_COLUMNS = ("game", "players", "bot", "games", "mean", "stderr", "perfect", "boomed")
_OPTIONAL_COLUMNS = (
    "difference",
    "difference_stderr",
    "adjusted_mean",
    "adjusted_stderr",
    "verdict",
)
_SOLVED = 100
_LONG_RUN = 100
_HEADINGS = ("Game", "Players", "Bot", "Games", "Mean ± standard error", "Perfect", "Out of booms")


def _report(result: ap.Result, bot: str) -> Iterator[str]:
    game = result.game
    yield f"{game.name}, {game.players} players, {printable(bot)}: {result.games:,} games"
    boomed = f", out of booms {percent(result.boomed, 2)}" if result.boomed else ""
    perfect = percent(result.perfect, 2)
    yield f"mean {result.mean:.4f} ± {result.stderr:.4f}, perfect {perfect}{boomed}"
    if result.luck is not None:
        yield f"without luck {result.adjusted_mean:.4f} ± {result.adjusted_stderr:.4f}"
    if game.spec.seats_score_apart:
        yield "by seat " + " ".join(f"{mean:.3f}" for mean in result.seat_means)
    scores = result.histogram.nonzero()[0]
    most = result.histogram.max()
    for score in range(scores[0], scores[-1] + 1):
        count = result.histogram[score]
        bar = "#" * round(_BAR_WIDTH * count / most)
        yield f"{score:4} {count:>{len(f'{most:,}')},} {bar}".rstrip()
    yield (
        f"{result.moves:,} moves in {result.seconds:.2f} s: "
        f"{result.moves_per_second:,.0f} moves a second"
    )


def _markdown(rows: list[dict[str, Any]]) -> str:
    compared = "difference" in rows[0]
    lines = [list(_HEADINGS)]
    if "adjusted_mean" in rows[0]:
        lines[0].append("Without luck")
    if compared:
        lines[0].append("Difference")
    if "optimum" in rows[0]:
        lines[0].append("Optimum")
    lines.append(["---"] * len(lines[0]))
    for row in rows:
        cells = [row["game"], str(row["players"]), printable(row["bot"]), f"{row['games']:,}"]
        cells += [_with_error(row["mean"], row["stderr"]), percent(row["perfect"], 1)]
        cells.append(percent(row["boomed"], 1))
        if "adjusted_mean" in row:
            cells.append(_with_error(row["adjusted_mean"], row["adjusted_stderr"]))
        if compared:
            cells.append(_with_error(row["difference"], row["difference_stderr"]))
        if "optimum" in row:
            cells.append(f"{'' if row['optimum']['proven'] else '≥ '}{row['optimum']['mean']:.2f}")
        lines.append(cells)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _with_error(mean: float, error: float | None) -> str:
    return f"{mean:.3f}" + ("" if error is None else f" ± {error:.3f}")


def _csv(rows: list[dict[str, Any]]) -> str:
    columns = [name for name in (*_COLUMNS, *_OPTIONAL_COLUMNS) if name in rows[0]]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    # A spreadsheet would take a name that starts like a formula for one.
    for row in rows:
        reads_as_formula = row["bot"].startswith(("=", "+", "-", "@"))
        writer.writerow(row | {"bot": "'" + row["bot"]} if reads_as_formula else row)
    return text.getvalue()


def _job(run: Run, game: ap.Game, text: str, recording: bool, **defaults: Any) -> Job:
    policy = load_table(text, **defaults)
    lineup = ap.Lineup(game, policy)
    names = bot_names(text)
    labels = [
        names[seat % len(names)][-100:]
        if len(names) > 1 or player is lineup.players[0]
        else label_of(player)
        for seat, player in enumerate(lineup.players)
    ]
    return run.job(lineup, labels if recording else None)


def _worst(job: Job, result: ap.Result, count: int, path: str | None) -> list[dict[str, Any]]:
    """The lowest scores first. For the file, those games are played again."""
    indices = np.argsort(result.scores, kind="stable")[:count].tolist()
    if path is not None:
        with atomic_write(path) as file:
            file.writelines(job.play(index, 1).records for index in indices)
    return [
        {
            "index": job.offset + index,
            "seed": ap.game_seed(job.seed, job.offset + index),
            "score": int(result.scores[index]),
        }
        for index in indices
    ]


def _optimum(job: Job, games: int) -> dict[str, Any]:
    """The mean of the best scores, with all cards known, of the run's first deals."""
    numbers = range(job.offset, job.offset + min(games, _SOLVED))
    deals = [job.game.new(ap.game_seed(job.seed, number)) for number in numbers]
    ends, proven = zip(*map(best_known, deals), strict=True)
    mean = sum(end.score for end in ends) / len(ends)
    return {"optimum": {"mean": mean, "deals": len(ends), "proven": all(proven)}}


def _print_one(outcome: ap.Result | ap.Comparison, row: dict[str, Any], baseline: str) -> None:
    if isinstance(outcome, ap.Result):
        lines = list(_report(outcome, row["bot"]))
    else:
        lines = [*_report(outcome.policy, row["bot"]), "", *_report(outcome.baseline, baseline), ""]
        lines.append(f"difference {outcome.difference:+.4f} ± {outcome.stderr:.4f}")
        if outcome.adjusted_difference is not None:
            error = outcome.adjusted_stderr
            lines.append(f"without luck {outcome.adjusted_difference:+.4f} ± {error:.4f}")
    if "verdict" in row:
        lines.append(f"verdict: {row['verdict'] or 'none yet'}")
    if best := row.get("optimum"):
        lines.append(
            f"the optimum of the first {best['deals']} deals, with all cards known: "
            f"{'' if best['proven'] else 'at least '}{best['mean']:.2f}"
        )
    lines += [
        "game {index}: score {score}, seed {seed}".format(**it) for it in row.get("worst", ())
    ]
    click.echo("\n".join(lines))


@click.command(
    cls=Checked,
    examples=[
        "simulate --game hanabi --bot learned",
        "simulate --game hanabi --bot mine.py:policy --against tips",
    ],
    epilog=HELP,
)
@click.option(
    "--bot",
    "bots",
    default=["random"],
    multiple=True,
    help="A bot, or one for each seat: hat,tips.",
)
@click.option("--games", default=10_000, help="How many games to play.")
@click.option("--seed", default=0, help="Game i depends only on this and i.")
@click.option("--threads", default=1, help="Results are the same on any number.")
@click.option("--compare", "--against", "baseline", help="Also play this bot, on the same deals.")
@click.option("--blueprint", help="The bot that search and ismcts roll out with.")
@click.option("--rollouts", type=int, help="The budget of search and ismcts for one move.")
@click.option("--seconds", type=float, help="A budget of time for one move of search.")
@click.option(
    "--resolve",
    type=float,
    metavar="POINTS",
    help="Stop once it is clear whether --bot gains so much.",
)
@click.option("--adjust", is_flag=True, help="Also give the mean without the luck of the cards.")
@resumable
@click.option("--record", metavar="FILE", help="Write the games to a JSON Lines file.")
@click.option(
    "--worst", type=int, metavar="N", help="List the N worst games, and record only them."
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_flag
@games_options
def simulate(
    tables: list[ap.Game],
    bots: tuple[str, ...],
    games: int,
    seed: int,
    threads: int,
    baseline: str | None,
    blueprint: str | None,
    rollouts: int | None,
    seconds: float | None,
    resolve: float | None,
    adjust: bool,
    first_game: int,
    checkpoint: str | None,
    record: str | None,
    worst: int | None,
    scheduler: str | None,
    as_csv: bool,
    as_json: bool,
) -> None:
    """Play many games, and report the scores. Repeat --bot or --players for a row each."""
    if len(tables) * len(bots) > 1 and (record or worst):
        raise click.UsageError("--record and --worst need one --bot and one --players")
    if as_csv and as_json:
        raise click.UsageError("give only one of --csv and --json")
    if worst is not None:
        whole_number("worst", worst, 1, 1_000_000)
    if resolve is not None and (baseline is None or len(tables) * len(bots) > 1):
        raise click.UsageError("--resolve needs --compare, one --bot and one --players")
    run = Run.checked(tables[0], games, seed, threads, scheduler, first_game, checkpoint, adjust)
    test = None if resolve is None else SequentialTest(resolve, tables[0].max_score)
    model = blueprint and load_table(blueprint)
    defaults = {
        "search": {"blueprint": model, "rollouts": rollouts, "seconds": seconds},
        "ismcts": {"rollout": model, "iterations": rollouts},
    }
    texts = [*bots, *([] if baseline is None else [baseline])]
    jobs = [_job(run, game, text, bool(record), **defaults) for game in tables for text in texts]
    if record:
        check_writable(record)
    if record and min(games, worst or games) >= _LONG_RUN and (cause := obstacle(tables[0])):
        complain(f"if you mean to export these: {cause}")
    record_all = None if worst else record
    played = [job if record_all and job is jobs[0] else job._replace(labels=None) for job in jobs]

    def show(results: list[ap.Result]) -> None:
        rows = []
        for first in range(0, len(jobs), len(texts)):
            job = jobs[first]
            best = (
                _optimum(job, results[first].games) if job.game.spec.defaults.shows_optimum else {}
            )
            for text, result in zip(bots, results[first:], strict=False):
                outcome: ap.Result | ap.Comparison = result
                if baseline is not None:
                    outcome = ap.Comparison(result, results[first + len(bots)])
                row = {"bot": text, "seed": seed, "players": job.game.players, **outcome.summary()}
                if test is not None:
                    row["verdict"] = test.verdict
                if worst:
                    row["worst"] = _worst(job, result, worst, record)
                rows.append(row | best)
        if as_json:
            for row in rows:
                print_json(row)
        elif as_csv:
            click.echo(_csv(rows), nl=False)
        elif len(rows) > 1:
            click.echo(_markdown(rows))
        else:
            _print_one(outcome, rows[0], str(baseline))

    with shown_if_stopped(show), progress_bar(games * len(jobs)) as progress:
        results: list[ap.Result] = run.play(played, list, progress, record_all, test)
    show(results)
