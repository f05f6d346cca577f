"""Runs the tools as a user does: from a shell, with the build folder on PATH."""

import os
import random
import signal
import subprocess
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LCZ_BUILD", ROOT / "build")).resolve()
TIMEOUT = 120

# Runs a command as a user with no rights, no files and no other processes.
STRANGER = "setpriv --reuid=54321 --regid=54321 --clear-groups"
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root may act as another user")


@cache
def numbers() -> bytes:
    """A random walk of 32-bit integers: several chunks, the last one partial."""
    steps = random.Random(1).choices(range(-9, 10), k=150_001)
    return array("i", accumulate(steps)).tobytes()


def run(command: str, status: int = 0, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Runs a bash command line, and checks its exit status."""
    result = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", command],
        input=stdin,
        capture_output=True,
        timeout=TIMEOUT,
        check=False,
    )
    assert result.returncode == status, f"{command}: {result.stderr!r}"
    return result


def output(command: str, stdin: bytes = b"") -> bytes:
    """The standard output of a command that must succeed without a word."""
    result = run(command, stdin=stdin)
    assert result.stderr == b""
    return result.stdout


def messages(command: str, status: int = 1) -> str:
    return run(command, status).stderr.decode()


@contextmanager
def held(faults: str, command: str) -> Iterator[subprocess.Popen[bytes]]:
    """Holds lcz_faulty where its faults pause it for the length of the block, then lets it end."""
    environment = {**os.environ, "LCZ_FAULTS": faults}
    process = subprocess.Popen(command.split(), env=environment, stderr=subprocess.PIPE)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    try:
        yield process
    finally:
        process.send_signal(signal.SIGCONT)
        process.wait(TIMEOUT)


def files() -> list[str]:
    """Every file under the current folder, hidden ones too."""
    return sorted(str(path) for path in Path().rglob("*") if not path.is_dir())


def restores(path: str) -> bool:
    return output(f"lczcat {path}") == numbers()
