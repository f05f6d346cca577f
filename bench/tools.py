#!/usr/bin/env python3
"""Time and memory of the lcz program on files and pipes. Every output is compared."""

import argparse
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from arrays import files_in
from tables import figure, print_table, size_text

Command = Sequence[str | Path]
Trips = dict[str, tuple[float, float, float]]  # by name: the ratio, and the seconds each way
THREADS = len(os.sched_getaffinity(0))
PIECE = 1 << 20


@dataclass(frozen=True)
class Setup:
    options: argparse.Namespace
    folder: Path
    known_trips: dict[int, Trips] = field(default_factory=dict)

    def lcz(self, device: str) -> list[str | Path]:
        return [self.options.build.absolute() / "lcz", f"--device={device}"]

    def make_input(self, size: int) -> Path:
        """The input files end to end, over and over."""
        target = self.folder / "input"
        if target.exists() and target.stat().st_size == size:
            return target
        with target.open("wb") as output:
            while (left := size - output.tell()) > 0:
                for path in files_in(self.options.paths):
                    with path.open("rb") as source:
                        while left > 0 and (piece := source.read(min(PIECE, left))):
                            left -= output.write(piece)
        return target

    def trips(self, size: int) -> Trips:
        """lcz's round trip on each device, which the sections share."""
        if size not in self.known_trips:
            programs = {device: self.lcz(device) for device in self.options.devices}
            self.known_trips[size] = round_trips(programs, self.make_input(size))
        return self.known_trips[size]


def require_same(first: Path, second: Path) -> None:
    size = first.stat().st_size
    share = size // THREADS + 1

    def same_from(offset: int) -> bool:
        command: Command = ["cmp", "-s", "-i", str(offset), "-n", str(share), first, second]
        return subprocess.run(command, check=False).returncode == 0

    with ThreadPoolExecutor(THREADS) as pool:
        if size != second.stat().st_size or not all(pool.map(same_from, range(0, size, share))):
            raise RuntimeError(f"{second} differs from {first}")


@dataclass
class Run:
    """A command that must make the file `made`, with the bytes of `expected` if that is given."""

    command: Command
    made: Path
    expected: Path | None = None
    to_stdout: bool = False
    times: list[float] = field(default_factory=list)

    def repeat(self) -> None:
        self.made.unlink(missing_ok=True)
        with open(self.made if self.to_stdout else os.devnull, "wb") as sink:
            start = time.perf_counter()
            subprocess.run(self.command, stdout=sink, check=True)
            self.times.append(time.perf_counter() - start)
        if self.expected:
            if len(self.times) == 1:
                require_same(self.expected, self.made)
            self.made.unlink()


def best_seconds(runs: Sequence[Run]) -> list[float]:
    """Short runs are noisy, so each repeats for half a second, and at most 200 times. They take
    turns in changing order, so that a slow spell of the machine falls on all alike."""
    shuffler = random.Random(0)
    while due := [run for run in runs if len(run.times) < 200 and sum(run.times) < 0.5]:
        shuffler.shuffle(due)
        for run in due:
            run.repeat()
    return [min(run.times) for run in runs]


def round_trips(programs: Mapping[str, Command], source: Path, to_stdout: bool = False) -> Trips:
    def run(program: Command, given: Path, made: Path, expected: Path | None = None) -> Run:
        output: Command = ["-c"] if to_stdout else ["-o", made]
        return Run([*program, "-q", *output, given], made, expected, to_stdout)

    packed = {name: source.with_name(f"packed{index}") for index, name in enumerate(programs)}
    restored = source.with_name("restored")
    encode = best_seconds([run(programs[name], source, packed[name]) for name in programs])
    decode = best_seconds(
        [run([*programs[name], "-d"], packed[name], restored, source) for name in programs]
    )
    ratios = [source.stat().st_size / path.stat().st_size for path in packed.values()]
    for path in packed.values():
        path.unlink()
    return dict(zip(programs, zip(ratios, encode, decode, strict=True), strict=True))


def large_file(setup: Setup) -> None:
    size = setup.options.mib << 20
    source, copy = setup.make_input(size), setup.folder / "copy"
    trips = {f"lcz --device={device}": trip for device, trip in setup.trips(size).items()}
    if zstd := shutil.which(setup.options.zstd):
        trips |= round_trips({"zstd -3 -T0": [zstd, "-3", "-T0"]}, source)
    rows = []
    for name, (ratio, *times) in trips.items():
        rows.append([name, figure(ratio), *(figure(size / seconds / 1e9) for seconds in times)])
    for way in setup.options.copies.split(","):
        copier = setup.options.build.absolute() / "bench" / "plain_copy"
        command = [copier, *way.split("+"), str(THREADS), source, copy]
        (seconds,) = best_seconds([Run(command, copy, source)])
        rows.append([f"copy, {way}", "-", *[figure(size / seconds / 1e9)] * 2])
    title = f"A file of {size_text(size)}, {THREADS} cores"
    print_table(title, ["program", "ratio", "encode GB/s", "decode GB/s"], rows)


def devices_by_size(setup: Setup) -> None:
    largest = setup.options.mib << 20
    sizes = [size for size in (1 << 10, 1 << 20, 32 << 20, 1 << 30) if size < largest] + [largest]
    devices = setup.options.devices
    rows = []
    for size in sizes:
        times = {device: trip[1:] for device, trip in setup.trips(size).items()}
        for index, direction in enumerate(("encode", "decode")):
            fixed = [times[device][index] for device in devices if device != "auto"]
            loss = (
                f"{times['auto'][index] / min(fixed) - 1:+.0%}"
                if fixed and "auto" in times
                else "-"
            )
            cells = [figure(times[device][index] * 1e3) for device in devices]
            rows.append([f"{size_text(size)}, {direction}", *cells, loss])
    print_table("Milliseconds by device", ["input", *devices, "auto against the best"], rows)


def tiny_file(setup: Setup) -> None:
    source = setup.make_input(1 << 10)
    programs: dict[str, Command] = {"lcz": setup.lcz("auto"), "gzip": ["gzip"]}
    rows = [
        [name, *(figure(seconds * 1e3) for seconds in times)]
        for name, (_, *times) in round_trips(programs, source, True).items()
    ]
    print_table("A file of 1 KiB, milliseconds", ["program", "encode", "decode"], rows)


def between_cats(program: Command, given: Path, made: Path | str) -> float:
    script = 'set -o pipefail; cat "$1" | "${@:3}" | cat > "$2"'
    start = time.perf_counter()
    subprocess.run(["bash", "-c", script, "bash", given, made, *program], check=True)
    return time.perf_counter() - start


def pipe_speed(setup: Setup) -> None:
    """A run into a file is compared, and the best of three more into /dev/null counts."""
    size = min(setup.options.mib << 20, 1 << 30)
    source = setup.make_input(size)
    packed, restored = setup.folder / "packed", setup.folder / "restored"
    programs: dict[str, tuple[Command, Command]] = {"cat": (["cat"], ["cat"])}
    for level in ("-1", "-5"):
        programs[f"lcz {level}"] = [*setup.lcz("cpu"), level], [*setup.lcz("cpu"), "-d"]
    rows = []
    for name, (encoder, decoder) in programs.items():
        speeds = []
        for program, given, made in ((encoder, source, packed), (decoder, packed, restored)):
            between_cats(program, given, made)
            seconds = min(between_cats(program, given, os.devnull) for _ in range(3))
            speeds.append(figure(size / seconds / 1e9))
        require_same(source, restored)
        rows.append([name, *speeds])
    packed.unlink()
    restored.unlink()
    title = f"{size_text(size)} through cat | PROGRAM | cat"
    print_table(title, ["program", "encode GB/s", "decode GB/s"], rows)


def device_mib() -> int:
    query = ["nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    return sum(map(int, subprocess.run(query, capture_output=True, check=True).stdout.split()))


def peak_mib(process: subprocess.Popen[bytes]) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return usage.ru_maxrss / 1024


def repeats_of(block: Path, count: int, process: subprocess.Popen[bytes]) -> bool:
    """Whether the process prints just that. cmp reads pipes too slowly."""
    assert process.stdout
    with process.stdout as given:
        for _ in range(count):
            with block.open("rb") as expected:
                while piece := expected.read(PIECE):
                    if given.read(len(piece)) != piece:
                        return False
        return not given.read(1)


def through_pipes(program: Command, block: Path, count: int, on_gpu: bool) -> list[float | None]:
    """Runs cat | lcz | lcz -d. Gives both peaks, the GPU's peak, and the seconds."""
    idle = most = device_mib() if on_gpu else 0
    start = time.perf_counter()
    chain = [subprocess.Popen(["cat", *[block] * count], stdout=subprocess.PIPE)]
    for command in (program, [*program, "-d"]):
        source = chain[-1].stdout
        assert source
        chain.append(subprocess.Popen(command, stdin=source, stdout=subprocess.PIPE))
        source.close()
    with ThreadPoolExecutor(1) as pool:
        same = pool.submit(repeats_of, block, count, chain[-1])
        while wait([same], timeout=0.5).not_done:
            most = max(most, device_mib() if on_gpu else 0)
    if not same.result():
        raise RuntimeError("the restored stream differs")
    seconds = time.perf_counter() - start
    peaks = [peak_mib(process) for process in chain]
    return [peaks[1], peaks[2], most - idle if on_gpu else None, seconds]


def pipe_memory(setup: Setup) -> None:
    block = setup.make_input(64 << 20)
    rows = []
    for device in (device for device in setup.options.devices if device != "auto"):
        program = setup.lcz(device) + (["-T2"] if device == "cpu" else [])
        for gib in map(int, setup.options.pipe_gib.split(",")):
            figures = through_pipes(program, block, 16 * gib, device != "cpu")
            rows.append([f"{' '.join(map(str, program[1:]))}, {gib} GiB", *map(figure, figures)])
    heading = ["stream", "lcz MiB", "unlcz MiB", "device MiB, both with contexts", "seconds"]
    print_table("Peak resident memory in a pipe", heading, rows)


SECTIONS: dict[str, Callable[[Setup], None]] = {
    "memory": pipe_memory,
    "pipe": pipe_speed,
    "file": large_file,
    "devices": devices_by_size,
    "tiny": tiny_file,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER", help="repeated to each size")
    add("--build", type=Path, default=Path(__file__).parent.parent / "build", help="has lcz")
    add("--scratch", type=Path, default="/dev/shm", help="needs five times --mib")
    add("--sections", default=",".join(SECTIONS), help="which tables")
    add("--devices", default="cpu,gpu,auto", help="leave out gpu where there is none")
    add("--mib", type=int, default=8192, help="the largest file")
    add("--pipe-gib", default="2,20", help="the streams of the memory section")
    add("--copies", default="pread+pwrite,mmap+pwrite,pread+mmap,mmap+mmap", help="plain copies")
    add("--zstd", default="zstd", help="the program, left out if missing")
    options = parser.parse_args()
    options.devices = options.devices.split(",")
    if unknown := set(options.sections.split(",")) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if not files_in(options.paths):
        parser.error("the input is empty")
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        setup = Setup(options, Path(folder))
        for section in options.sections.split(","):
            SECTIONS[section](setup)


if __name__ == "__main__":
    main()
