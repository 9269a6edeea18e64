"""A chart of the benchmark's rows that have an outside peer."""

from typing import Any

from airparade.errors import require
from airparade.storage.atomic import save_figure

_PEERS = ("OpenSpiel", "HLE", "JaxMARL", "PettingZoo")
_OURS = "#1f6fb2"
_THEIRS = "#b4bac2"


def draw_chart(results: list[dict[str, Any]], path: str) -> None:
    rows = [row for row in results if row["ratio"] and row["against"].startswith(_PEERS)][::-1]
    figure = require("matplotlib.figure", "chart").Figure((9, 1 + 0.45 * len(rows)), layout="tight")
    axes = figure.subplots()
    for place, row in enumerate(rows):
        ours = axes.barh(place + 0.19, row["rate"], 0.38, color=_OURS)
        theirs = axes.barh(place - 0.19, row["against_rate"], 0.38, color=_THEIRS)
        axes.bar_label(ours, [f"airparade, {row['ratio']:,.0f} times"], padding=4, fontsize=8)
        axes.bar_label(theirs, [row["against"]], padding=4, fontsize=8, color="#555555")
    names = [row["name"] + (" *" if row["native_against_python"] else "") for row in rows]
    axes.set_yticks(range(len(rows)), names, fontsize=9)
    axes.set(xscale="log", xlim=(1e3, 1e9), ylim=(-0.6, len(rows) - 0.4))
    axes.set_xlabel("moves, steps or calls a second (* native code against a Python loop)")
    axes.spines[["top", "right"]].set_visible(False)
    save_figure(figure, path, dpi=110)
