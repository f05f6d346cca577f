#!/usr/bin/env python3
"""Time and memory of the lcz program on files and pipes. Every output is compared."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from arrays import files_in
from tables import figure, print_table, size_text

Command = Sequence[str | Path]
THREADS = len(os.sched_getaffinity(0))
PIECE = 1 << 20


@dataclass(frozen=True)
class Setup:
    options: argparse.Namespace
    folder: Path
    trips: dict[tuple[str, int], tuple[float, ...]] = field(default_factory=dict)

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

    def trip(self, device: str, size: int) -> tuple[float, ...]:
        """lcz's round trip, which the sections share."""
        if (device, size) not in self.trips:
            self.trips[device, size] = round_trip(self.lcz(device), self.make_input(size))
        return self.trips[device, size]


def require_same(first: Path, second: Path) -> None:
    size = first.stat().st_size
    share = size // THREADS + 1

    def same_from(offset: int) -> bool:
        command: Command = ["cmp", "-s", "-i", str(offset), "-n", str(share), first, second]
        return subprocess.run(command, check=False).returncode == 0

    with ThreadPoolExecutor(THREADS) as pool:
        if size != second.stat().st_size or not all(pool.map(same_from, range(0, size, share))):
            raise RuntimeError(f"{second} differs from {first}")


def best_seconds(command: Command, output: Path, to_stdout: bool = False) -> float:
    """Short runs are noisy, so they repeat: for half a second, and at most 30 times."""
    times: list[float] = []
    while len(times) < 30 and sum(times) < 0.5:
        output.unlink(missing_ok=True)
        with open(output if to_stdout else os.devnull, "wb") as sink:
            start = time.perf_counter()
            subprocess.run(command, stdout=sink, check=True)
            times.append(time.perf_counter() - start)
    return min(times)


def round_trip(program: Command, source: Path, to_stdout: bool = False) -> tuple[float, ...]:
    """The ratio, and the seconds each way."""
    packed, restored = source.with_name("packed"), source.with_name("restored")

    def seconds(flags: Command, given: Path, made: Path) -> float:
        output: Command = ["-c"] if to_stdout else ["-o", made]
        return best_seconds([*program, "-q", *flags, *output, given], made, to_stdout)

    encode, decode = seconds([], source, packed), seconds(["-d"], packed, restored)
    require_same(source, restored)
    ratio = source.stat().st_size / packed.stat().st_size
    packed.unlink()
    restored.unlink()
    return ratio, encode, decode


def large_file(setup: Setup) -> None:
    size = setup.options.mib << 20
    source, copy = setup.make_input(size), setup.folder / "copy"
    trips = {f"lcz --device={device}": setup.trip(device, size) for device in setup.options.devices}
    if zstd := shutil.which(setup.options.zstd):
        trips["zstd -3 -T0"] = round_trip([zstd, "-3", "-T0"], source)
    rows = []
    for name, (ratio, *times) in trips.items():
        rows.append([name, figure(ratio), *(figure(size / seconds / 1e9) for seconds in times)])
    for way in setup.options.copies.split(","):
        copier = setup.options.build.absolute() / "bench" / "plain_copy"
        seconds = best_seconds([copier, *way.split("+"), str(THREADS), source, copy], copy)
        require_same(source, copy)
        copy.unlink()
        rows.append([f"copy, {way}", "-", *[figure(size / seconds / 1e9)] * 2])
    title = f"A file of {size_text(size)}, {THREADS} cores"
    print_table(title, ["program", "ratio", "encode GB/s", "decode GB/s"], rows)


def devices_by_size(setup: Setup) -> None:
    largest = setup.options.mib << 20
    sizes = [size for size in (1 << 10, 1 << 20, 32 << 20, 1 << 30) if size < largest] + [largest]
    devices = setup.options.devices
    rows = []
    for size in sizes:
        times = {device: setup.trip(device, size)[1:] for device in devices}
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
        [name, *(figure(seconds * 1e3) for seconds in round_trip(program, source, True)[1:])]
        for name, program in programs.items()
    ]
    print_table("A file of 1 KiB, milliseconds", ["program", "encode", "decode"], rows)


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
    add("--scratch", type=Path, default="/dev/shm", help="needs three times --mib")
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
