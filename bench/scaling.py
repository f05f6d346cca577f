#!/usr/bin/env python3
"""CPU time and peak memory on files of n and of 10 n tiny parts or members."""

import argparse
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from tables import print_table

READING = {
    "decode": "unlcz -c in",
    "decode a pipe": "cat in | unlcz",
    "-t": "unlcz -t in",
    "-l": "unlcz -l in",
    "-l -v": "unlcz -lv in",
    "--range, all": "unlcz --range=0: in",
    "seekable, open": "tiny_parts open in",
    "seekable, each part": "tiny_parts read in",
}
ARCHIVING = {
    "--from-archive": "lcz --from-archive -fo out in",
    "--members": "unlcz --members out",
    "--members -v": "unlcz --members -v out",
    "--extract, one": "unlcz --extract -c out 0/7",
    "--extract -c, all": "unlcz --extract -c out",
}
Cost = tuple[float, float]  # seconds and megabytes


def cost_of(command: str) -> Cost:
    """GNU time starts the command, since a child of Python would inherit its peak."""
    timed = ["time", "-o", "cost", "-f", "%M", "bash", "-o", "pipefail", "-c", command]
    child = os.posix_spawnp(
        "time",
        timed,
        os.environ,
        file_actions=[(os.POSIX_SPAWN_OPEN, fd, os.devnull, os.O_WRONLY, 0) for fd in (1, 2)],
    )
    _, status, usage = os.wait4(child, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, int(Path("cost").read_text()) * 1024 / 1e6


def make_tar(count: int) -> None:
    with open("in", "wb") as archive:
        for number in range(count):
            member = tarfile.TarInfo(f"{number // 1000}/{number}")
            member.size = 8
            archive.write(member.tobuf() + (b"%8d" % number).ljust(tarfile.BLOCKSIZE, b"\0"))
        archive.write(bytes(2 * tarfile.BLOCKSIZE))


def maker_of(kind: str) -> Callable[[int], object]:
    return lambda count: subprocess.run(f"tiny_parts {kind} {count} > in", shell=True, check=True)


def measure(
    make: Callable[[int], object], commands: Mapping[str, str], options: argparse.Namespace
) -> list[str]:
    """A cell for each command."""
    costs: list[list[Cost]] = []
    for count in (options.count, 10 * options.count):
        make(count)
        costs.append(
            [min(cost_of(command) for _ in range(options.repeats)) for command in commands.values()]
        )
    return [
        f"{small[0]:.2f} to {large[0]:.2f} s, {small[1]:.0f} to {large[1]:.0f} MB"
        for small, large in zip(*costs, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--count", type=int, default=100_000, help="n")
    parser.add_argument("--repeats", type=int, default=3, help="the quickest run counts")
    options = parser.parse_args()
    build = options.build.absolute()
    os.environ["PATH"] = os.pathsep.join([str(build), str(build / "bench"), os.environ["PATH"]])
    os.environ["LCZ_DEVICE"] = "cpu"
    counts = f"{options.count:,} to {10 * options.count:,}"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        kinds = ["streams", "frames", "chunks", "records"]
        columns = [measure(maker_of(kind), READING, options) for kind in kinds]
        print_table(f"{counts} parts", ["", *kinds], list(zip(READING, *columns, strict=True)))
        column = measure(make_tar, ARCHIVING, options)
        print_table(f"{counts} members", ["", "members"], list(zip(ARCHIVING, column, strict=True)))


if __name__ == "__main__":
    main()
