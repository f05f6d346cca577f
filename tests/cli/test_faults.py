"""Whatever fails, the source stays whole, no partial file remains, and the cause is named."""

import mmap
import os
import signal
import subprocess
from contextlib import AbstractContextManager
from pathlib import Path

import pytest
from shell import TIMEOUT, files, held, messages, numbers, output, restores, run

FILE_SYSTEMS = ["", "no-unnamed-files no-rename-flags", "no-unnamed-files no-rename-flags no-links"]
on_each_file_system = pytest.mark.parametrize("system", FILE_SYSTEMS, ids=["ext4", "nfs", "fuse"])


def assert_untouched() -> None:
    assert files() == ["data"]
    assert Path("data").read_bytes() == numbers()


def paused(faults: str, prefix: str = "") -> AbstractContextManager[subprocess.Popen[bytes]]:
    """Holds `lcz --rm data` before its commit."""
    return held(f"pause-commit {faults}", f"{prefix} lcz_faulty --rm data")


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
@pytest.mark.parametrize("name", ["ALRM", "HUP", "INT", "QUIT", "TERM", "USR1", "USR2", "XCPU"])
def test_a_signal_leaves_nothing(system: str, name: str) -> None:
    number = signal.Signals[f"SIG{name}"]
    with paused(system, "prlimit --core=0 env --default-signal") as process:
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


@pytest.mark.parametrize("mode", ["", "--from-archive"])
def test_a_signal_ends_it_as_process_1(mode: str) -> None:
    alone = "unshare --map-root-user --pid --fork --kill-child"
    if output(f"{alone} true 2> /dev/null || echo no"):
        pytest.skip("this system gives no namespace for processes")
    command = f"{alone} lcz {mode} -o out".split()
    with subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin
        process.stdin.write(bytes(1 << 19))
        run(f"kill -TERM $(< /proc/{process.pid}/task/{process.pid}/children)")
        assert process.wait(TIMEOUT) == 128 + signal.SIGTERM
    assert_untouched()


def test_an_ignored_hangup_stays_ignored() -> None:
    with paused("", "env --ignore-signal=HUP") as process:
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


@pytest.mark.parametrize("flags", ["--rm", "-k"])
def test_a_source_whose_time_is_put_back_is_noticed(flags: str) -> None:
    os.utime("data", (0, 0))
    before = os.stat("data").st_ctime_ns
    with held("pause-commit", f"lcz_faulty {flags} data") as process:
        while os.stat("data").st_ctime_ns == before:
            run("echo edit 1<> data; touch -d @0 data")
    assert b"data: changed while it was read" in process.communicate()[1]
    assert (process.returncode, files()) == (1, ["data"])


@pytest.mark.parametrize(
    ("flags", "pause"), [("-k", "pause-commit"), ("--rm", "pause-commit"), ("--rm", "pause-sync")]
)
@pytest.mark.parametrize("stored", [b"a", b"b"], ids=["idle", "writing"])
def test_a_writer_through_a_mapping_is_noticed(flags: str, pause: str, stored: bytes) -> None:
    changed = stored != b"a"
    with open("data", "r+b") as data, mmap.mmap(data.fileno(), 0) as mapping:
        mapping[:1] = b"a"
        with held(pause, f"lcz_faulty {flags} data") as process:
            if changed:
                mapping[:1] = stored
    assert (process.returncode, b"changed" in process.communicate()[1]) == (changed, changed)
    assert Path("data").exists() == (changed or flags == "-k")


def test_a_source_that_gets_a_new_mode_is_taken() -> None:
    with held("pause-commit", "lcz_faulty data"):
        run("chmod 400 data")
    assert restores("data.lcz")


def test_a_source_that_gains_a_name_is_still_removed() -> None:
    with paused(""):
        run("ln data twin")
    assert files() == ["data.lcz", "twin"]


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


def test_force_replaces_a_file_only_with_one_that_is_on_the_disk() -> None:
    command = "LCZ_FAULTS=sync-file lcz_faulty -f data"
    assert "cannot sync" in messages(f"{command}; echo old > data.lcz; {command}")
    assert output("cat data.lcz") == b"old\n"


def test_the_source_stays_until_the_new_name_is_synced() -> None:
    assert "cannot sync its directory" in messages("LCZ_FAULTS=sync-folder lcz_faulty --rm data")
    assert files() == ["data", "data.lcz"]


def test_a_failed_close_of_standard_output_is_reported() -> None:
    assert "(stdout): cannot close" in messages("LCZ_FAULTS=close lcz_faulty -c data > out")


@pytest.mark.parametrize("device", ["cpu", "gpu"])
@pytest.mark.parametrize("flags", ["--verify", "--rm", "--verify --tar -o out"])
def test_verify_catches_a_wrong_chunk_and_rm_implies_it(flags: str, device: str) -> None:
    faulty = f"LCZ_FAULTS='gpu wrong-chunk' lcz_faulty --device={device}"
    assert output(f"{faulty} -c data | unlcz") != numbers()
    assert "verification failed" in messages(f"{faulty} {flags} data")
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
