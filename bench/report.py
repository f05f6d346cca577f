#!/usr/bin/env python3
"""Turns the rows that the benchmark programs print into tables."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from results import Row, grouped, mean, parse
from tables import figure, print_table, size_text

SPEEDS = (Row.encode_speed, Row.decode_speed)
SMALL_CALL_BYTES = 2048
MEASURES = (Row.ratio, *SPEEDS)
# A section's title, and what tells its lines apart.
SPEED_SECTIONS: dict[str, tuple[str, Callable[[Row], str]]] = {
    "gpu": ("GPU, within device memory", lambda row: row.codec),
    "base": ("GPU, with a base", lambda row: f"{row.file}, {row.codec}"),
    "curve": ("GPU, by size", lambda row: f"{row.codec}, {size_text(row.size)}"),
    "host": ("GPU, pinned memory to pinned memory", lambda row: row.codec),
    "cpu": ("CPU, one thread", lambda row: row.codec),
    "threads": ("CPU, by threads", lambda row: f"{row.codec}, {row.threads} threads"),
}


def speed_table(title: str, rows: Sequence[Row], label: Callable[[Row], str]) -> None:
    copies = {(row.file, row.threads, row.size): row for row in rows if row.codec == "copy"}
    lines = []
    for name, group in grouped(rows, label).items():
        line = [name, str(len(group)), *(figure(mean(group, measure)) for measure in MEASURES)]
        beside = [copies.get((row.file, row.threads, row.size)) for row in group]
        found = [copy for copy in beside if copy]
        for speed in SPEEDS if copies else ():
            whole = len(found) == len(group)
            line.append(f"{mean(group, speed) / mean(found, speed):.0%}" if whole else "-")
        lines.append(line)
    shares = ["encode / copy", "decode / copy"] if copies else []
    print_table(title, ["codec", "files", "ratio", "encode GB/s", "decode GB/s", *shares], lines)


def contest_table(rows: Sequence[Row]) -> None:
    """For each peer, the files on which no one level of lcz is tighter and faster both ways."""
    ours = grouped((row for row in rows if row.codec.startswith("lcz")), lambda row: row.file)
    peers = [row for row in rows if row.file in ours and row.codec.startswith("nvCOMP")]
    lines = []
    for codec, group in grouped(peers, lambda row: row.codec).items():
        kept = [
            peer.file
            for peer in group
            if not any(all(m(level) > m(peer) for m in MEASURES) for level in ours[peer.file])
        ]
        lines.append([codec, f"{len(group) - len(kept)} of {len(group)}", ", ".join(kept) or "-"])
    if lines:
        title = "Files on which one level of lcz is tighter and faster both ways"
        print_table(title, ["against", "files", "not on"], lines)


def time_table(title: str, rows: Sequence[Row], scale: float) -> None:
    lines = []
    for codec, group in grouped(rows, lambda row: row.codec).items():
        times = zip(*((row.encode_seconds, row.decode_seconds) for row in group), strict=True)
        lines.append([codec, *(figure(fmean(column) * scale or None) for column in times)])
    print_table(title, ["codec", "encode", "decode"], lines)


def load_table(rows: Sequence[Row], each_file: bool) -> None:
    """A file without zstd chunks has no row with --gpu-decodable, so its plain one stands in."""
    groups = grouped(rows, lambda row: row.codec)
    for codec, group in groups.items():
        files = {row.file for row in group}
        group += [row for row in groups[codec.partition(" --")[0]] if row.file not in files]
    named = [(f"{row.file}, {row.codec}", [row]) for row in rows if each_file]
    lines = [
        [name, str(len(group)), *(figure(mean(group, m)) for m in (Row.ratio, Row.decode_speed))]
        for name, group in (*named, *groups.items())
    ]
    print_table("From a file to the device", ["codec", "files", "ratio", "GB/s"], lines)


def small_table(rows: Sequence[Row]) -> None:
    """Microseconds for a call follow from the speeds, in 10^9 bytes a second."""
    lines = []
    for codec, group in grouped(rows, lambda row: row.codec).items():
        times = (figure(SMALL_CALL_BYTES / 1e3 / mean(group, speed)) for speed in SPEEDS)
        lines.append([codec, figure(mean(group, Row.ratio)), *times])
    title = "A call on 2 KiB: geometric means, in microseconds"
    print_table(title, ["codec", "ratio", "encode", "decode"], lines)


def report(rows: Sequence[Row], each_file: bool) -> None:
    # Of runs that were joined, the last counts.
    latest = {(row.section, row.file, row.codec, row.threads, row.size): row for row in rows}
    for section, group in grouped(latest.values(), lambda row: row.section).items():
        if section == "reads":
            time_table("Random 4 KiB read, mean microseconds", group, 1e6)
        elif section == "load":
            load_table(group, each_file)
        elif section == "small":
            small_table(group)
        elif section == "overlap":
            time_table("Time in each step by CUDA events, mean milliseconds", group, 1e3)
        else:
            title, label = SPEED_SECTIONS[section]
            if each_file and section in ("gpu", "host", "cpu"):
                speed_table(title, group, lambda row: f"{row.file}, {row.codec}")
            speed_table(f"{title}: geometric means", group, label)
            contest_table(group)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, metavar="TSV")
    parser.add_argument("--means", action="store_true", help="leave out the lines for each file")
    options = parser.parse_args()
    texts = (path.read_text(errors="replace") for path in options.results)
    report(parse(line for text in texts for line in text.splitlines()), not options.means)


if __name__ == "__main__":
    main()
