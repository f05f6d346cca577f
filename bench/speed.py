#!/usr/bin/env python3
"""Prints ratio and speed for each file and level, beside the peers, on the CPU and any GPU."""

import argparse
import importlib.util
import os
import subprocess
import sys
import timeit
from pathlib import Path

from arrays import DTYPES, dtype_of, files_in
from report import report
from results import Row, parse

CPU_SECTIONS = {"cpu", "threads", "reads", "small"}
GPU_SECTIONS = {"gpu", "curve", "host", "load", "base"}


def time_pcodec(path: Path) -> Row:
    import numpy as np
    from peers import checked, pcodec_functions

    compress, decompress = pcodec_functions()
    data = path.read_bytes()
    array = np.frombuffer(data, dtype_of(path))
    compressed = compress(array)
    size = checked(data, compressed, decompress(compressed).tobytes())
    encode = min(timeit.repeat(lambda: compress(array), number=1, repeat=3))
    decode = min(timeit.repeat(lambda: decompress(compressed), number=1, repeat=10))
    return Row("cpu", path.name, "pcodec", 1, len(data), size, encode, decode)


def commands(options: argparse.Namespace) -> list[list[str]]:
    folder = options.build.absolute() / "bench"
    chosen = set(options.sections.split(","))
    found = []
    if chosen & CPU_SECTIONS:
        threads = ",".join(map(str, sorted({1, len(os.sched_getaffinity(0))})))
        found.append([str(folder / "cpu_bench"), f"--threads={threads}"])
    if chosen & GPU_SECTIONS:
        programs = sorted(folder.glob("gpu_bench_nvcomp?")) or list(folder.glob("gpu_bench"))
        if not programs:
            print("This build has no CUDA: skipping the GPU", file=sys.stderr)
        found += [[str(program)] for program in programs[:1]]
        if "gpu" in chosen:
            found += [[str(program), "--sections=gpu", "--levels="] for program in programs[1:]]
    shared = [f"--sections={options.sections}", f"--levels={options.levels}"]
    return [[program, *shared, *own] for program, *own in found]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument(
        "--sections", default="cpu,gpu", help="also: threads, reads, small, curve, host, load, base"
    )
    parser.add_argument("--levels", default="1,3,5,9")
    parser.add_argument("--tsv", type=Path, help="keep the rows here, for report.py and plot.py")
    parser.add_argument("--means", action="store_true", help="leave out the lines for each file")
    options = parser.parse_args()
    if unknown := set(options.sections.split(",")) - CPU_SECTIONS - GPU_SECTIONS:
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    files = files_in(options.paths)
    rows: list[Row] = []
    status = 0
    for command in commands(options):
        done = subprocess.run([*command, "--", *files], stdout=subprocess.PIPE, check=False)
        rows += parse(done.stdout.decode(errors="replace").splitlines())
        if done.returncode not in (0, 77):
            status = 1
    if "cpu" in options.sections.split(",") and importlib.util.find_spec("pcodec"):
        rows += [time_pcodec(path) for path in files if path.suffix in DTYPES]
    if options.tsv:
        options.tsv.write_text("".join(map(Row.line, rows)), errors="replace")
    report(rows, not options.means)
    return status


if __name__ == "__main__":
    sys.exit(main())
