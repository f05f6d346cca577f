#!/usr/bin/env python3
"""Prints the ratio of files given their bases, beside lcz alone and zstd --patch-from."""

import argparse
import subprocess
from pathlib import Path

from tables import figure, print_table


def ratio(command: list[str], path: Path) -> str:
    packed = subprocess.run([*command, "-qc", path], stdout=subprocess.PIPE, check=True).stdout
    return figure(path.stat().st_size / len(packed))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="each has its base in FILE.base")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    options = parser.parse_args()
    lcz = str(options.build.absolute() / "lcz")
    lines = []
    for path in options.files:
        base = f"{path}.base"
        commands = [lcz], [lcz, f"--base={base}"], ["zstd", f"--patch-from={base}"]
        lines.append([path.name, *(ratio(command, path) for command in commands)])
    print_table("Ratio given a base", ["file", "lcz", "lcz --base", "zstd --patch-from"], lines)


if __name__ == "__main__":
    main()
