"""Each fault in each mode that writes a file.

The source stays whole, no partial file stands under the final name, and the cause is named.
"""

import fcntl
import io
import os
import random
import signal
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from shell import TIMEOUT, files, held, messages, numbers, output, run

# The flags, the form of the file `in`, and the operands after it. All make the file `out`.
MODES = {
    "compress": ("--rm -o out", "plain", ""),
    "decompress": ("-d --rm -o out", "lcz", ""),
    "range": ("--range=1: -o out", "lcz", ""),
    "tar": ("--tar -o out", "plain", ""),
    "from-archive": ("--from-archive -o out", "tar", ""),
    "extract": ("--extract", "tar.lcz", ""),
    "extract-one": ("--extract", "tar.lcz", "out"),
    "extract-joined": ("--extract -o out", "tar.lcz", ""),
}
NFS = "no-unnamed-files no-rename-flags"
MIDWAY = 3_000_000


@cache
def contents(form: str, *, large: bool) -> bytes:
    """Numbers and text. Noise makes a large one so long in any form that threads read it."""
    if form == "plain":
        noise = random.Random(1).randbytes(4_400_000 * large)
        return numbers() + noise + b"some words, and more words, " * 9000
    if form == "lcz":
        return output("lcz -1", stdin=contents("plain", large=large))
    if form == "tar.lcz":
        return output("lcz -1 --from-archive", stdin=contents("tar", large=large))
    member, tar = tarfile.TarInfo("out"), io.BytesIO()
    member.size = len(data := contents("plain", large=large))
    with tarfile.open(fileobj=tar, mode="w") as archive:
        archive.addfile(member, io.BytesIO(data))
    return tar.getvalue()


@dataclass(frozen=True)
class Job:
    mode: str
    large: bool = True

    @property
    def arguments(self) -> str:
        flags, _, operands = MODES[self.mode]
        return f"-1 {flags} in {operands}"

    @property
    def source(self) -> bytes:
        return contents(MODES[self.mode][1], large=self.large)

    def command(self, faults: str, flags: str = "-T3") -> str:
        return f"LCZ_FAULTS='{faults}' lcz_faulty {self.arguments} {flags}"

    def prepare(self) -> None:
        assert not any(path.is_dir() for path in Path().iterdir()), "not in a test's own folder"
        for name in files():
            Path(name).unlink()
        Path("in").write_bytes(self.source)
        os.utime("in", (0, 0))

    def assert_undone(self) -> None:
        assert files() == ["in"]
        assert Path("in").read_bytes() == self.source

    def assert_done(self) -> None:
        assert set(files()) - {"in"} == {"out"}
        assert Path("out").read_bytes() == result_of(self)


@cache
def result_of(job: Job) -> bytes:
    job.prepare()
    return output(f"lcz {job.arguments} -k; cat out")


def started(mode: str, *, large: bool = True) -> Job:
    job = Job(mode, large)
    result_of(job)
    job.prepare()
    return job


in_each_mode = pytest.mark.parametrize("mode", MODES)


@in_each_mode
def test_a_failed_call_is_named_and_leaves_nothing(mode: str) -> None:
    job = started(mode)
    for faults, subject, cause in [
        ("disk-full=0", "out", "No space left on device"),
        (f"disk-full={MIDWAY} {NFS}", "out", "No space left on device"),
        (f"disk-full={len(result_of(job)) - 1}", "out", "No space left on device"),
        (f"bad-read={MIDWAY}", "in", "Input/output error"),
        ("close", "out", "cannot close: Disk quota exceeded"),
    ]:
        text = messages(job.command(faults))
        assert text.startswith(f"lcz_faulty: {subject}: "), faults
        assert cause in text, faults
        job.assert_undone()
    assert "File too large" in messages(f"ulimit -f 2000; {job.command('')}")
    job.assert_undone()


@pytest.mark.parametrize("mode", ["compress", "decompress"])
def test_a_failed_sync_keeps_the_source(mode: str) -> None:
    job = started(mode, large=False)
    assert "out: cannot sync: Input/output error" in messages(job.command("sync-file"))
    job.assert_undone()
    assert "cannot sync its directory" in messages(job.command("sync-folder"))
    job.assert_done()
    assert Path("in").read_bytes() == job.source


@in_each_mode
@pytest.mark.parametrize("fault", ["short interrupted", "no-threads"])
def test_short_transfers_interruptions_and_a_lack_of_threads_change_nothing(
    mode: str, fault: str
) -> None:
    job = started(mode)
    assert output(job.command(fault, "-T4 -k")) == b""
    job.assert_done()


def filter_command(job: Job) -> list[str]:
    flags = MODES[job.mode][0].removesuffix("-o out").split()
    return ["lcz_faulty", "-1", "-T4", *flags, "-kc", "in" if job.mode == "tar" else "-"]


in_each_filter = pytest.mark.parametrize("mode", list(MODES)[:6])


@in_each_filter
def test_non_blocking_pipes_lose_nothing(mode: str) -> None:
    job = started(mode)
    (its_input, feed), (drain, its_output) = os.pipe(), os.pipe()
    os.set_blocking(its_input, False)
    os.set_blocking(its_output, False)
    environment = {**os.environ, "LCZ_FAULTS": "short interrupted"}
    with (
        subprocess.Popen(
            filter_command(job), stdin=its_input, stdout=its_output, env=environment
        ) as process,
        ThreadPoolExecutor() as pool,
        open(drain, "rb") as results,
    ):
        os.close(its_input)
        os.close(its_output)
        result = pool.submit(results.read)
        with open(feed, "wb") as source:
            source.write(b"" if mode == "tar" else job.source)
        assert result.result(TIMEOUT) == result_of(job)
    assert process.returncode == 0


def test_a_listing_waits_for_a_non_blocking_pipe() -> None:
    expected = output("cat data data data data | lcz --chunk-size=4K -o in; lcz -lv in")
    drain, its_output = os.pipe()
    fcntl.fcntl(drain, fcntl.F_SETPIPE_SZ, 4096)
    os.set_blocking(its_output, False)
    with subprocess.Popen(["lcz", "-lv", "in"], stdout=its_output) as process:
        os.close(its_output)
        with open(drain, "rb", buffering=0) as results:
            assert b"".join(iter(lambda: results.read(50), b"")) == expected
    assert process.returncode == 0


@in_each_filter
def test_a_closed_pipe_ends_it(mode: str) -> None:
    job = started(mode)
    pipeline = f"{' '.join(filter_command(job))} -v < in | head -c 1"
    run(f"env --default-signal=PIPE {pipeline}", status=128 + signal.SIGPIPE)
    assert "Broken pipe" in messages(f"env --ignore-signal=PIPE {pipeline}")
    job.assert_undone()


@in_each_mode
@pytest.mark.parametrize(
    "change", ["truncate -s 3M in", "echo edit | dd of=in bs=3M seek=1 conv=notrunc"]
)
def test_a_source_that_changes_midway_is_named_and_kept(mode: str, change: str) -> None:
    job = started(mode)
    with held(f"pause-read={MIDWAY}", f"lcz_faulty -T1 {job.arguments}") as process:
        run(change)
    assert b"in: changed while it was read" in process.communicate()[1]
    assert process.returncode == 1
    assert files() == ["in"]


@in_each_mode
def test_a_signal_midway_leaves_nothing_under_the_final_name(mode: str) -> None:
    job = started(mode)
    command = f"env --default-signal lcz_faulty -T3 {job.arguments}"
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
        with held(f"pause-write={MIDWAY} {NFS}", command) as process:
            assert [name[:5] for name in files()] == [".lcz-", "in"]
            process.send_signal(number)
        assert process.returncode == -number
        if number == signal.SIGKILL:
            run("rm .lcz-*")
        job.assert_undone()


@in_each_mode
def test_each_allocation_may_fail(mode: str) -> None:
    job = started(mode, large=False)
    for number in count():
        Path("out").unlink(missing_ok=True)
        result = run(f"{job.command(f'allocation={number}', '-T1 -k')} || test $? = 1")
        if b"no allocation failed" in result.stderr:
            break
        if result.stderr and "out" not in files():
            assert b"memory" in result.stderr, number
            job.assert_undone()
        else:
            job.assert_done()
    print(f"{mode}: {number} allocations")
    assert number >= 8


def test_a_header_that_libarchive_had_no_memory_for_is_not_kept() -> None:
    job = started("tar", large=False)
    assert "out: out of memory" in messages(job.command("header-memory"))
    job.assert_undone()


@in_each_mode
def test_descriptors_may_run_out_at_any_point(mode: str) -> None:
    job = started(mode, large=False)
    for limit in count(4):
        result = run(f"ulimit -n {limit}; lcz {job.arguments} -k || test $? = 1")
        if "out" in files():
            break
        assert b"Too many open files" in result.stderr
        job.assert_undone()
    job.assert_done()


def test_a_shortage_of_descriptors_leaves_no_member_out() -> None:
    run("mkdir -p tree/a/b; echo text > tree/a/b/c; touch nothing; ln -s data link")
    expected = output("lcz --tar link nothing tree")
    for limit in count(4):
        run(f"ulimit -n {limit}; lcz --tar -o out link nothing tree || test $? = 1")
        if "out" in files():
            break
    assert output("unlcz --members out") == output("unlcz --members", stdin=expected)


@pytest.mark.parametrize("mode", ["compress", "decompress", "tar", "from-archive", "extract"])
def test_a_demanded_gpu_that_fails_is_named_and_leaves_nothing(mode: str) -> None:
    job = started(mode, large=False)
    for faults, cause in [
        ("", "cannot use gpu:0: no such mock"),
        ("gpu-full", "gpu:0 failed: the mock is full"),
        ("gpu-breaks=0", "gpu:0 failed: the mock broke down"),
    ]:
        assert cause in messages(job.command(faults, "--device=gpu --memory=9M"))
        job.assert_undone()
    run(job.command("gpu", "--device=gpu --memory=9M -k"))
    job.assert_done()
