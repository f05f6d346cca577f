"""Whatever fails, the source stays whole, no partial file remains, and the cause is named."""

import os
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from shell import TIMEOUT, files, messages, numbers, output, restores, run

FILE_SYSTEMS = ["", "no-unnamed-files no-rename-flags", "no-unnamed-files no-rename-flags no-links"]
on_each_file_system = pytest.mark.parametrize("system", FILE_SYSTEMS, ids=["ext4", "nfs", "fuse"])


def assert_untouched() -> None:
    assert files() == ["data"]
    assert Path("data").read_bytes() == numbers()


@contextmanager
def paused(faults: str, prefix: tuple[str, ...] = ()) -> Iterator[subprocess.Popen[bytes]]:
    """Holds `lcz --rm data` before its commit for the length of the block, then lets it end."""
    environment = {**os.environ, "LCZ_FAULTS": f"pause {faults}"}
    command = [*prefix, "lcz_faulty", "--rm", "data"]
    process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    try:
        yield process
    finally:
        process.send_signal(signal.SIGCONT)
        process.wait(TIMEOUT)


@on_each_file_system
def test_output_is_private_and_unnamed_until_it_is_complete(system: str) -> None:
    run("chmod 644 data")
    with paused(system) as process:
        assert not Path("data.lcz").exists()
        opened = Path(f"/proc/{process.pid}/fd").iterdir()
        modes = [fd.stat().st_mode & 0o777 for fd in opened if int(fd.name) > 2 and fd.is_file()]
        assert sorted(modes) == [0o600, 0o644]
    assert files() == ["data.lcz"]
    assert restores("data.lcz")


@on_each_file_system
def test_a_file_that_appears_meanwhile_is_not_overwritten(system: str) -> None:
    with paused(system) as process:
        Path("data.lcz").write_text("theirs")
    assert b"already exists" in process.communicate()[1]
    assert output("cat data.lcz; rm data.lcz") == b"theirs"
    assert_untouched()


@pytest.mark.parametrize("system", FILE_SYSTEMS[:2], ids=["ext4", "nfs"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_nothing(system: str, number: int) -> None:
    with paused(system, prefix=("env", "--default-signal")) as process:
        process.send_signal(number)
    assert process.returncode == -number
    assert_untouched()


def test_sigkill_leaves_nothing_under_the_final_name() -> None:
    with paused("") as process:
        process.kill()
    assert [name for name in files() if not name.startswith(".lcz-")] == ["data"]


def test_a_signal_ends_a_wait_for_input() -> None:
    with subprocess.Popen(["lcz", "-o", "out"], stdin=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin
        process.stdin.write(numbers() * 10)
        process.terminate()
        assert process.wait(TIMEOUT) == -signal.SIGTERM
    assert_untouched()


def test_an_ignored_hangup_stays_ignored() -> None:
    with paused("", prefix=("env", "--ignore-signal=HUP")) as process:
        process.send_signal(signal.SIGHUP)
    assert restores("data.lcz")


@pytest.mark.parametrize("change", ["echo more >> data", "echo edit 1<> data", ": > data"])
def test_a_source_that_changes_is_kept_and_its_output_is_not(change: str) -> None:
    os.utime("data", (0, 0))
    with paused("") as process:
        run(change)
    assert process.returncode == 1
    assert b"data: changed while it was read" in process.communicate()[1]
    assert files() == ["data"]


def test_a_source_that_was_replaced_is_not_removed() -> None:
    with paused("") as process:
        run("echo new > other; mv other data")
    assert process.returncode == 1
    assert output("cat data") == b"new\n"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("close", "data.lcz: cannot close: Disk quota exceeded"),
        ("close no-unnamed-files", "data.lcz: cannot close: Disk quota exceeded"),
        ("sync-file", "data.lcz: cannot sync: Input/output error"),
    ],
)
def test_a_failure_at_the_commit_keeps_the_source(fault: str, cause: str) -> None:
    assert cause in messages(f"LCZ_FAULTS='{fault}' lcz_faulty --rm data")
    assert_untouched()


def test_the_source_stays_until_the_new_name_is_synced() -> None:
    assert "cannot sync its directory" in messages("LCZ_FAULTS=sync-folder lcz_faulty --rm data")
    assert files() == ["data", "data.lcz"]


def test_a_failed_close_of_standard_output_is_reported() -> None:
    assert "(stdout): cannot close" in messages("LCZ_FAULTS=close lcz_faulty -c data > out")


def test_rm_implies_verify() -> None:
    run("LCZ_FAULTS=verify lcz_faulty -c data")
    run("LCZ_FAULTS=verify lcz_faulty -c --verify data", status=1)
    run("LCZ_FAULTS=verify lcz_faulty --rm data", status=1)
    assert_untouched()


@pytest.mark.parametrize("flags", ["-c", "-dc", "--range=0:9", "-l", "--help"])
def test_a_full_disk_is_named(flags: str) -> None:
    text = messages(f"lcz data; lcz {flags} data.lcz > /dev/full")
    assert "(stdout)" in text
    assert "No space left" in text


def test_a_file_that_cannot_grow_is_discarded_each_way() -> None:
    assert "File too large" in messages("ulimit -f 8; lcz --rm data")
    assert_untouched()
    assert "File too large" in messages("lcz --rm data; ulimit -f 8; unlcz --rm data.lcz")
    assert files() == ["data.lcz"]


@pytest.mark.parametrize("fault", ["stutter", "no-threads"])
def test_short_transfers_interruptions_and_a_lack_of_threads_change_nothing(fault: str) -> None:
    run("cat data data data data data data data data > long; lcz long")
    faulty = f"LCZ_FAULTS={fault} lcz_faulty -T4"
    run(f"cat long | {faulty} | cmp - long.lcz")
    run(f"cat long.lcz | {faulty} -d | cmp - long")
    run(f"{faulty} --range=0: long.lcz | cmp - long")


@pytest.mark.parametrize("flags", ["-f data", "-df data.lcz", "-f --range=0: -o data data.lcz"])
def test_each_allocation_may_fail(flags: str) -> None:
    run("lcz data")
    outcomes: list[bytes] = []
    while outcomes[-5:] != [b""] * 5:
        faulty = f"LCZ_FAULTS=allocation={len(outcomes)} lcz_faulty -T1 {flags}"
        outcomes.append(run(f"{faulty} || test $? = 1").stderr)
        assert files() == ["data", "data.lcz"]
        run("lczcat data.lcz | cmp - data")
    assert any(outcomes)
    assert all(b"memory" in text for text in outcomes if text)
    assert Path("data").read_bytes() == numbers()
