"""Standard input and output, terminals, and the programs that run a compressor."""

import fcntl
import os
import pty
import select
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from shell import (
    BUILD,
    STRANGER,
    TIMEOUT,
    files,
    messages,
    needs_root,
    numbers,
    output,
    restores,
    run,
)


@pytest.mark.parametrize(
    "command",
    [
        "lcz < data | unlcz",
        "lcz - < data | lcz -d -",
        "lcz -c data | lczcat",
        "lcz /dev/stdin < data | unlcz",
        "lcz -c <(cat data) | unlcz -o /dev/stdout",
    ],
)
def test_a_filter_round_trips_and_makes_no_file(command: str) -> None:
    assert output(command) == numbers()
    assert files() == ["data"]


def test_standard_input_is_read_from_its_position() -> None:
    assert output("{ head -c 5 > /dev/null; lcz; } < data | unlcz") == numbers()[5:]


def test_streams_join() -> None:
    assert output("lcz data; cat data.lcz data.lcz | unlcz") == numbers() * 2
    assert output("lcz -c data data | unlcz") == numbers() * 2


def test_output_keeps_its_place_in_a_redirected_file() -> None:
    run("truncate -s 8M zeros; lcz data zeros")
    run("{ echo a; lczcat zeros.lcz data.lcz zeros.lcz; echo b; } > out; lczcat zeros.lcz >> out")
    run("{ echo a; cat zeros data zeros; echo b; cat zeros; } | cmp - out")


@pytest.mark.parametrize("plain", [b"", b"x", b"plain text\n" * 50_000], ids=len)
def test_force_passes_other_input_through(plain: bytes) -> None:
    assert output("lcz -dcf", stdin=plain) == plain
    assert output("cat > plain; lcz data; lczcat -f plain data.lcz", plain) == plain + numbers()


def test_other_input_never_passes_into_a_file() -> None:
    run("mv data plain.lcz; unlcz -f --rm plain.lcz", status=1)
    assert files() == ["plain.lcz"]


def test_tar_uses_it() -> None:
    run("tar -I lcz -cf all.tar.lcz data; rm data; lcz -t all.tar.lcz; tar -I lcz -xf all.tar.lcz")
    assert output("cat data") == numbers()


def test_sort_uses_it() -> None:
    run("seq 20000 -1 1 | sort -n -S 200K -T . --compress-program=lcz | cmp - <(seq 20000)")


@pytest.mark.parametrize(("setup", "status"), [(":", 141), ("trap '' PIPE", 1)])
@pytest.mark.parametrize("flags", ["", "--range=1:"])
def test_head_ends_it_quietly(setup: str, status: int, flags: str) -> None:
    run("truncate -s 32M data; lcz data")
    assert messages(f"{setup}; lczcat {flags} data.lcz | head -c 1", status) == ""


def test_closed_standard_descriptors_harm_no_file() -> None:
    run("lcz -v data <&- >&- 2>&-")
    assert restores("data.lcz")
    assert "Bad file descriptor" in messages("lcz -c data >&-")


def test_a_slow_stream_is_flushed_while_it_is_open() -> None:
    command = "lcz --flush-every=0.01 | unlcz"
    pipe = subprocess.PIPE
    with subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe, bufsize=0) as process:
        assert process.stdin and process.stdout
        for line in [b"first\n", b"second\n"]:
            process.stdin.write(line)
            assert select.select([process.stdout], [], [], TIMEOUT)[0]
            assert process.stdout.read(100) == line
        process.stdin.close()
    assert process.returncode == 0


@pytest.mark.parametrize("command", ["lcz -c data | {} unlcz", "{} unlcz --range=0: data.lcz"])
def test_non_blocking_pipes_lose_nothing(command: str) -> None:
    code = "import os, sys; os.set_blocking(0, False); os.set_blocking(1, False); "
    code += "os.execvp(sys.argv[1], sys.argv[1:])"
    non_blocking = f"{sys.executable} -c '{code}'"
    assert output("lcz data; " + command.format(non_blocking)) == numbers()


@needs_root
def test_wide_pipes_leave_room_in_the_users_quota() -> None:
    quota = int(Path("/proc/sys/fs/pipe-user-pages-soft").read_text()) * os.sysconf("SC_PAGESIZE")
    if quota < 32 << 20:
        pytest.skip("pipes have no usual quota here")

    def strangers_pipe(size: int = 0) -> tuple[int, int]:
        """A pipe is charged to the real user who makes it."""
        os.setresuid(54321, 54321, 0)
        try:
            ends = os.pipe()
            for end in ends:
                stack.callback(os.close, end)
            if size:
                fcntl.fcntl(ends[0], fcntl.F_SETPIPE_SZ, size)
            return ends
        finally:
            os.setresuid(0, 0, 0)

    def size_after(data: bytes) -> int:
        its_input, feed = strangers_pipe()
        command = [*STRANGER.split(), "./lcz", "-1", "-T1"]
        with subprocess.Popen(
            command, cwd=BUILD, stdin=its_input, stdout=subprocess.DEVNULL
        ) as job:
            assert os.write(feed, data) == len(data)
            job.kill()
        return fcntl.fcntl(feed, fcntl.F_GETPIPE_SZ)

    with ExitStack() as stack:
        usual = fcntl.fcntl(strangers_pipe()[0], fcntl.F_GETPIPE_SZ)
        assert size_after(bytes(500_000)) == usual
        assert size_after(bytes(5_000_000)) == 1 << 20
        for _ in range((quota >> 20) - 20):
            strangers_pipe(1 << 20)
        assert size_after(bytes(5_000_000)) == usual


def on_terminal(command: str, status: int) -> bytes:
    """What a command shows when its three standard descriptors are a terminal."""
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(
        command, shell=True, stdin=terminal, stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        with suppress(OSError):  # EIO is how a terminal ends
            while piece := os.read(screen, 4096):
                shown += piece
    os.close(screen)
    assert process.returncode == status
    return shown


def test_compressed_data_stays_off_terminals_unless_forced() -> None:
    assert b"will not write" in on_terminal("lcz -c data", status=1)
    assert b"will not read" in on_terminal("unlcz", status=1)
    assert len(on_terminal("lcz -cf data", status=0)) >= len(output("lcz -c data"))


def test_long_work_shows_progress_on_a_terminal_only() -> None:
    slow = "{ cat data; sleep 1; cat data; } | lcz --flush-every=0.01"
    assert b"ratio" in on_terminal(f"{slow} > out", status=0)
    assert output(f"{slow} > out") == b""


def test_progress_gives_the_figures_and_is_erased() -> None:
    _, line, *_, blanks, end = messages("lcz --progress data", status=0).split("\r")
    assert all(part in line for part in ["KiB -> ", "ratio", "/s", "left", "cpu"])
    assert blanks.isspace()
    assert end == ""
