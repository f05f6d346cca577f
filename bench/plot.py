#!/usr/bin/env python3
"""Plots ratio against speed, as geometric means, from the rows that the benchmarks print."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from results import Row, grouped, mean, parse

SECTIONS = {"gpu": "GPU, in device memory", "cpu": "CPU, one thread"}
DIRECTIONS = {"encode": Row.encode_speed, "decode": Row.decode_speed}
OURS = "#c2410c"
MARKERS = "osD^vP*X<>ph"


def draw(axes: Axes, rows: Sequence[Row], speed: Callable[[Row], float]) -> None:
    groups = grouped(rows, lambda row: row.codec)
    points = {codec: (mean(of, speed), mean(of, Row.ratio)) for codec, of in sorted(groups.items())}
    ours = {codec: points.pop(codec) for codec in list(points) if codec.startswith("lcz")}
    if ours:
        axes.plot(*zip(*ours.values(), strict=True), "o-", color=OURS, label="lcz", zorder=3)
    for codec, point in ours.items():
        axes.annotate(codec.split()[1], point, (5, 5), textcoords="offset points", color=OURS)
    if "copy" in points:
        axes.axvline(points.pop("copy")[0], color="grey", linestyle=":", label="plain copy")
    for index, (codec, point) in enumerate(points.items()):
        marker = MARKERS[index % len(MARKERS)]
        axes.plot(*point, marker, color=f"C{(0, 2, 4, 7, 9)[index % 5]}", label=codec)
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.margins(0.1)
    axes.grid(alpha=0.25)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="TSV")
    parser.add_argument("-o", "--output", type=Path, required=True, help="an .svg or .png file")
    options = parser.parse_args()
    rows = parse(line for path in options.results for line in path.read_text().splitlines())
    sections = grouped(rows, lambda row: row.section)
    shown = [section for section in SECTIONS if section in sections]
    if not shown:
        parser.error("no rows of the sections gpu or cpu")
    figure = Figure(figsize=(11, 3.8 * len(shown)), layout="constrained")
    grid = figure.subplots(len(shown), 2, sharey="row", squeeze=False)
    for section, pair in zip(shown, grid, strict=True):
        for axes, (direction, speed) in zip(pair, DIRECTIONS.items(), strict=True):
            draw(axes, sections[section], speed)
            axes.set(title=f"{SECTIONS[section]}: {direction}", xlabel="GB/s")
        pair[0].set_ylabel("ratio")
        pair[1].legend(loc="upper left", bbox_to_anchor=(1.02, 1), fontsize=8, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "lcz"}):
        figure.savefig(options.output, metadata={"Date": None})


if __name__ == "__main__":
    main()
