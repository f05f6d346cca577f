#!/usr/bin/env python3
"""Prints each file's ratio under lcz and its peers, one table for each folder."""

import argparse
import hashlib
import os
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from arrays import files_in, width_of
from peers import PEERS, Peer, filter_size
from results import parse
from specialists import specialists_in
from tables import figure, print_table


def peer_size(peer: Peer, path: Path, data: bytes, cache: Path) -> int | None:
    """Sizes are kept by content and type, so a peer that is gone still shows what it once gave."""
    if not peer.takes(path):
        return None
    entry = cache / f"{hashlib.sha256(data).hexdigest()}{path.suffix} {peer.name}"
    if entry.exists():
        return int(entry.read_text())
    if not peer.installed:
        return None
    size = peer.size(path, data)
    cache.mkdir(parents=True, exist_ok=True)
    draft = cache / f"draft {os.getpid()}"
    draft.write_text(str(size))
    draft.replace(entry)
    return size


def lcz_size(program: Path, level: str, data: bytes) -> int:
    return filter_size(str(program.absolute()), [f"-{level}"], data)


def ratio_table(options: argparse.Namespace, folder: Path) -> None:
    ratios: dict[str, dict[str, float]] = {}
    files = files_in([folder])
    for path in files:
        data = path.read_bytes()
        sizes: dict[str, int | None] = {
            f"lcz -{level}": lcz_size(options.lcz, level, data) for level in options.levels
        }
        sizes |= {peer.name: peer_size(peer, path, data, options.cache) for peer in options.peers}
        for codec, size in sizes.items():
            if size:
                ratios.setdefault(codec, {})[path.name] = len(data) / size
    for results in options.gpu_results:
        for row in parse(results.read_text().splitlines()):
            if row.codec.startswith("nvCOMP") and any(row.file == path.name for path in files):
                ratios.setdefault(row.codec, {})[row.file] = row.ratio()
    rows = [[path.name, *(figure(of.get(path.name)) for of in ratios.values())] for path in files]
    # A mean over fewer files could not be compared with the others.
    means = [
        geometric_mean(of.values()) if len(of) == len(files) else None for of in ratios.values()
    ]
    rows.append(["geometric mean", *map(figure, means)])
    print_table(f"Ratios: {folder.name}", ["file", *ratios], rows)


def specialist_table(options: argparse.Namespace) -> None:
    """One table for all folders. The last column is the specialist's size over lcz's least."""
    specialists, files = specialists_in(options.specialists), files_in(options.folders)
    rows, names = [], []
    for path in files:
        data, own = path.read_bytes(), specialists.get(path.name)
        ours = [lcz_size(options.lcz, level, data) for level in options.levels]
        sizes = [peer_size(peer, path, data, options.cache) for peer in options.peers]
        theirs = peer_size(own, path, data, options.cache) if own else None
        ratios = [len(data) / size if size else None for size in (*ours, *sizes, theirs)]
        rows.append([*ratios, theirs / min(ours) if theirs and ours else None])
        names.append([path.name, own.name if own else "-"])
    # The last mean is over the files that have a specialist.
    columns = [[x for x in column if x] for column in zip(*rows, strict=True)]
    whole = [len(column) == len(files) for column in columns[:-1]] + [bool(columns[-1])]
    rows.append([geometric_mean(c) if ok else None for c, ok in zip(columns, whole, strict=True)])
    names.append(["geometric mean", "-"])
    heading = ["file", "specialist", *(f"lcz -{level}" for level in options.levels)]
    heading += [*(peer.name for peer in options.peers), "its ratio", "lcz against it"]
    lines = [[*name, *map(figure, row)] for name, row in zip(names, rows, strict=True)]
    print_table("Ratios beside each kind's own codec", heading, lines)


def layout_table(options: argparse.Namespace, folder: Path) -> None:
    rows = []
    for path in files_in([folder]):
        data, width = path.read_bytes(), width_of(path)
        swapped = np.frombuffer(data, f"u{width}").byteswap().tobytes()
        row = [path.name]
        for level in options.levels:
            plain = lcz_size(options.lcz, level, data)
            shifted = max(lcz_size(options.lcz, level, b"HEADER!"[:n] + data) for n in range(1, 8))
            sizes = (lcz_size(options.lcz, level, swapped), shifted)
            row += [f"{size / plain - 1:+.2%}" for size in sizes]
        rows.append(row)
    heading = [f"-{level} {case}" for level in options.levels for case in ("swapped", "header")]
    title = f"Growth when byte-swapped, and behind the worst header of 1 to 7 bytes: {folder.name}"
    print_table(title, ["file", *heading], rows)


def main() -> None:
    build = Path(__file__).parent.parent / "build"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--lcz", type=Path, default=build / "lcz", help="the program")
    parser.add_argument("--levels", default="1,5,9", help="empty for peers alone")
    parser.add_argument("--peers", default="zstd,xz,pcodec,blosc2,openzl,zipnn")
    parser.add_argument("--cache", type=Path, default=build / "peer-sizes", help="a folder")
    parser.add_argument(
        "--gpu-results", type=Path, action="append", default=[], help="a TSV with nvCOMP's rows"
    )
    parser.add_argument("--layouts", action="store_true", help="byte order and alignment instead")
    parser.add_argument(
        "--specialists",
        type=Path,
        metavar="TABLE",
        help="beside those named there, as in kinds.tsv",
    )
    options = parser.parse_args()
    options.levels = [level for level in options.levels.split(",") if level]
    chosen = options.peers.lower().split(",")
    options.peers = [peer for peer in PEERS if peer.name.lower().split()[0] in chosen]
    if options.specialists:
        specialist_table(options)
        return
    for folder in options.folders:
        (layout_table if options.layouts else ratio_table)(options, folder)


if __name__ == "__main__":
    main()
