"""The figures, from the tables of the benchmarks. They need the extra `plots`."""

from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .data import SETTINGS

Tables = dict[str, dict[str, Any]]

COLOURS = dict(zip(SETTINGS, ("#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00"), strict=True))
SYSTEM_COLOURS = "#0072b2", "#d55e00", "#009e73", "black"
TRADEOFFS = {"bag": "Bags", "labelled": "Labelled trees"}
STYLES = {"timeouts": ("best-first", "o", "-"), "widths of beam": ("beam", "s", "--")}
STYLES |= {"widths of tree": ("tree", "^", ":"), "widths of grammar": ("grammar", "x", "-.")}
matplotlib.rcParams.update({"font.size": 11, "svg.fonttype": "none", "svg.hashsalt": "linearize", "axes.grid": True})
matplotlib.rcParams.update({"grid.alpha": 0.25, "axes.spines.top": False, "axes.spines.right": False})


def lines(axes: Axes, rows: dict[str, Any], column: str, marker: str = "o", dashes: str = "-") -> None:
    for setting, row in rows.items():
        axes.plot(row["seconds"], row[column], color=COLOURS[setting], marker=marker, linestyle=dashes, markersize=4)
    axes.set(xscale="log", ylabel=column)


def legend(figure: Figure, axes: Axes, engines: list[tuple[str, str, str]]) -> None:
    for setting in reversed(SETTINGS):
        axes.plot([], [], color=COLOURS[setting], linewidth=5, label=setting)
    for name, marker, dashes in engines:
        axes.plot([], [], color="black", marker=marker, linestyle=dashes, markersize=4, label=name)
    figure.legend(loc="outside right center", frameon=False)


def timeouts(tables: Tables) -> Figure:
    figure = Figure((9, 4.4), layout="constrained")
    scores, fallbacks = figure.subplots(1, 2, width_ratios=(5, 3))
    for name in (name for name in STYLES if name in tables):
        lines(scores, tables[name], "BLEU", *STYLES[name][1:])
    lines(fallbacks, tables["timeouts"], "fallbacks, %")
    scores.set(xlabel="seconds a sentence (best-first: its timeout)")
    fallbacks.set(xlabel="best-first's timeout, seconds")
    legend(figure, scores, [style for name, style in STYLES.items() if name in tables])
    return figure


def long_timeouts(tables: Tables) -> Figure:
    names = [name for name in ("timeouts to 5 s", "timeouts to a minute") if name in tables]
    figure = Figure((9, 6), layout="constrained")
    grid = figure.subplots(2, len(names), squeeze=False, sharex="col", height_ratios=(2, 1))
    for (scores, fallbacks), name in zip(grid.T, names, strict=True):
        lines(scores, tables[name], "BLEU")
        for setting, row in tables[name].items():
            middle, half = np.array(row["BLEU"]), np.array(row["confidence"])
            scores.fill_between(row["seconds"], middle - half, middle + half, color=COLOURS[setting], alpha=0.15, lw=0)
        lines(fallbacks, tables[name], "fallbacks, %")
        scores.set(title=f"{next(iter(tables[name].values()))['sentences']} sentences, with 95% intervals")
        fallbacks.set(xlabel="timeout, seconds")
    legend(figure, grid[0][0], [])
    return figure


def epochs(tables: Tables) -> Figure:
    figure, rows = Figure((9, 3.6), layout="constrained"), tables["epochs"]
    scores, seconds = figure.subplots(1, 2)
    numbers = range(1, len(rows["bag"]["BLEU"]) + 1)
    for setting in (setting for setting in reversed(SETTINGS) if setting in rows):
        scores.plot(numbers, rows[setting]["BLEU"], color=COLOURS[setting], marker="o", label=setting)
    seconds.plot(numbers, rows["bag"]["seconds"], color=COLOURS["bag"], marker="o")
    scores.set(title="Figure 1", xlabel="epoch", ylabel="dev BLEU", xticks=numbers)
    seconds.set(title="Figure 2", xlabel="epoch", ylabel="CPU seconds of training on bags", xticks=numbers)
    seconds.set_ylim(0, 1.1 * max(rows["bag"]["seconds"]))
    scores.legend(frameon=False)
    return figure


def speeds(tables: Tables) -> Figure:
    figure = Figure((10, 4.6), layout="constrained")
    for axes, (setting, title) in zip(figure.subplots(1, 2), TRADEOFFS.items(), strict=True):
        for (name, row), colour in zip(tables[f"{setting} by width"].items(), cycle(SYSTEM_COLOURS), strict=False):
            axes.plot(row["sentences/s"], row["BLEU"], color=colour, marker="o", markersize=4, label=name)
            for width, *point in zip(row["width"], row["sentences/s"], row["BLEU"], strict=True):
                axes.annotate(width, (*point,), xytext=(3, 4), textcoords="offset points", fontsize=8, color=colour)
        axes.set(xscale="log", xlabel="sentences a second", ylabel="BLEU", title=f"{title}, by the width of the search")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False)
    return figure


def arcs(tables: Tables) -> Figure:
    figure = Figure((7, 4.4), layout="constrained")
    axes = figure.subplots()
    colours = iter(reversed(COLOURS.values()))
    for name, row in tables["by length"].items():
        colour, dashes = ("black", "--") if name == "as written" else (next(colours), "-")
        axes.plot(row["words"], row["mean arc length"], dashes, color=colour, marker="o", markersize=4, label=name)
    axes.set(xlabel="words in the sentence", ylabel="mean arc length, words")
    axes.legend(frameon=False)
    return figure


def learning(tables: Tables) -> Figure:
    figure, rows = Figure((9, 3.8), layout="constrained"), tables["by millions of words"]
    millions = sorted(rows, key=int)
    for axes, measure in zip(figure.subplots(1, 2), ("loss", "BLEU"), strict=True):
        for setting in (setting for setting in SETTINGS if f"loss, {setting}" in rows[millions[0]]):
            values = [rows[each][f"{measure}, {setting}"] for each in millions]
            axes.plot([*map(int, millions)], values, color=COLOURS[setting], marker="o", markersize=4, label=setting)
        axes.set(xlabel="millions of words read", ylabel="nats a word" if measure == "loss" else measure)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


PLOTS = {"timeouts": (timeouts, "timeouts"), "long-timeouts": (long_timeouts, "timeouts to 5 s")}
PLOTS |= {"epochs": (epochs, "epochs"), "speeds": (speeds, "bag by width"), "arcs": (arcs, "by length")}
PLOTS |= {"words": (learning, "by millions of words")}


def save_all(tables: Tables, folder: Path, name: str) -> list[Path]:
    """Those that the tables have the data for."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = {folder / f"{name}.{kind}.svg": plot for kind, (plot, needed) in PLOTS.items() if needed in tables}
    for path, plot in paths.items():
        plot(tables).savefig(path, metadata={"Date": None, "Creator": None})
    return list(paths)
