"""Runs clang-tidy once on each source file of a build, in parallel.

Commands of nvcc are left out: clang-tidy sees the kernels through the emulator's build of them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

# The build's own compiler judges warnings; its flags need not mean anything to clang.
COMPILER_FLAGS = ["-Wno-error", "-Wno-unknown-warning-option"]
# The analyser's default of 225,000 states for each function takes minutes on the codec.
COMPILER_FLAGS += ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=25000"]


def host_commands(build: Path, within: list[Path]) -> dict[str, dict[str, str]]:
    entries = json.loads((build / "compile_commands.json").read_text())
    return {
        entry["file"]: entry
        for entry in entries
        if Path(entry["command"].split()[0]).name != "nvcc"
        and any(Path(entry["file"]).is_relative_to(path.resolve()) for path in within)
    }


def is_clean(database: str, file: str) -> bool:
    extra = [f"--extra-arg={flag}" for flag in COMPILER_FLAGS]
    command = ["clang-tidy", "--quiet", "-p", database, *extra, file]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("paths", type=Path, nargs="*", default=[Path()], help="files or folders")
    arguments = parser.parse_args()
    commands = host_commands(arguments.build, arguments.paths)
    workers = len(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(workers) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        clean = sum(pool.map(partial(is_clean, database), commands))
    print(f"clang-tidy: {clean} of {len(commands)} files are clean")
    return 0 if commands and clean == len(commands) else 1


if __name__ == "__main__":
    sys.exit(main())
