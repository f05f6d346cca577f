"""--recover and --repair."""

import json
import random
import re
import signal
import subprocess
from pathlib import Path

import pytest
from shell import ROOT, TIMEOUT, files, messages, numbers, output, restores, run

CHUNK = 4096


def pack(name: str = "data") -> list[int]:
    """Compresses a file in small chunks, and returns where each starts."""
    output(f"lcz -1 --chunk-size={CHUNK} --rm {name}")
    chunks = json.loads(output(f"lcz -lv --json {name}.lcz"))["chunks"]
    return [chunk["compressed_offset"] for chunk in chunks]


def replace(start: int, end: int | None, new: bytes = b"", name: str = "data.lcz") -> None:
    contents = bytearray(Path(name).read_bytes())
    contents[start:end] = new
    Path(name).write_bytes(contents)


def without(data: bytes, start: int, end: int) -> bytes:
    return data[:start] + bytes(end - start) + data[end:]


@pytest.mark.parametrize(
    "command",
    [
        "unlcz --recover data.lcz",
        "lcz --recover -o data data.lcz",
        "unlcz --recover --no-sparse -c data.lcz >data",
        "cat data.lcz | unlcz --recover | cat >data",
        "lcz --repair -o fixed.lcz data.lcz || { unlcz -o data fixed.lcz; exit 1; }",
        "cat data.lcz | lcz --repair | unlcz >data",
    ],
)
def test_lost_ranges_become_zeros_and_are_listed(command: str) -> None:
    starts = pack()
    replace(starts[20] + 60, starts[22] + 7)
    replace(0, 61)
    said = messages(command)
    assert re.findall(r"lost (\d+) bytes at offset (\d+)", said) == [
        ("4096", "0"),
        ("12288", "81920"),
    ]
    assert "unknown" not in said
    expected = without(without(numbers(), 0, CHUNK), 20 * CHUNK, 23 * CHUNK)
    assert Path("data").read_bytes() == expected


def test_a_test_lists_the_losses_and_writes_nothing() -> None:
    starts = pack()
    replace(starts[1], starts[2])
    assert "lost 4096 bytes at offset 4096" in messages("lcz -t --recover data.lcz")
    assert files() == ["data.lcz"]


def test_an_undamaged_file_is_restored_without_a_word() -> None:
    pack()
    assert output("lcz --repair -c data.lcz") == Path("data.lcz").read_bytes()
    output("unlcz --recover --rm data.lcz")
    assert files() == ["data"]
    assert Path("data").read_bytes() == numbers()


def test_damage_that_lost_nothing_is_said_and_the_source_stays() -> None:
    pack()
    replace(-100, -96, b"oops")
    assert "--recover saves" in messages("unlcz data.lcz")
    said = messages("unlcz --recover --rm data.lcz")
    assert "index" in said and "no data was lost" in said and "not removed" in said
    assert Path("data").read_bytes() == numbers()
    assert "not removed" in messages("lcz --repair --rm -o fixed.lcz data.lcz")
    assert restores("fixed.lcz")
    assert files() == ["data", "data.lcz", "fixed.lcz"]


@pytest.mark.parametrize(
    ("mode", "flag"), [("-t", "--recover"), ("-l", "--repair"), ("--range=0:1", "--repair")]
)
def test_an_error_points_to_the_flag_that_helps(mode: str, flag: str) -> None:
    pack()
    run("head -c 5000 data.lcz >cut.lcz; tail -c +9 data.lcz | tee other >start.lcz; : >empty.lcz")
    assert f"{flag} saves what is intact" in messages(f"lcz {mode} cut.lcz")
    assert f"its start is damaged, {flag}" in messages(f"lcz {mode} start.lcz")
    assert flag not in messages(f"lcz {mode} other empty.lcz")


def test_a_lost_end_makes_the_offsets_of_later_streams_uncertain() -> None:
    starts = pack()
    run(f"head -c {starts[9] + 100} data.lcz >cut.lcz; cat cut.lcz data.lcz >both.lcz")
    for name, later in [("cut", b""), ("both", numbers())]:
        said = messages(f"unlcz --recover {name}.lcz")
        assert f"unknown amount may be missing at offset {9 * CHUNK}" in said
        assert ("uncertain" in said) == bool(later)
        assert Path(name).read_bytes() == numbers()[: 9 * CHUNK] + later


@pytest.mark.parametrize("flags", ["--recover -o out", "--recover -cf", "--repair -o out"])
def test_other_files_are_refused_with_no_output(flags: str) -> None:
    result = run(f"lcz {flags} data", status=1)
    assert b"not in lcz format" in result.stderr
    assert result.stdout == b"" and files() == ["data"]


@pytest.mark.parametrize("flag", ["--recover", "--repair"])
@pytest.mark.parametrize("feature", ["pipeline-4", "map-7"])
def test_a_chunk_of_a_later_version_is_not_taken_for_lost(flag: str, feature: str) -> None:
    newer = (ROOT / f"spec/vectors/unsupported-{feature}.lcz").read_bytes()
    for before in [b"", b"damage"]:
        said = run(f"lcz {flag} -o out", status=1, stdin=before + newer).stderr
        assert b"needs a newer version" in said and b"lost" not in said
        assert files() == ["data"]


def test_repair_never_replaces_its_source() -> None:
    pack()
    replace(-1, None)
    before = Path("data.lcz").read_bytes()
    assert "same file" in messages("lcz --repair -f -o data.lcz data.lcz")
    assert "same file" in messages("lcz --repair -c data.lcz >>data.lcz")
    assert Path("data.lcz").read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--repair data", "needs -o or -c"),
        ("--repair -t data", "does not go with -t"),
        ("--recover -l data", "does not go with -l"),
        ("--recover --extract data", "archive modes"),
        ("--recover --range=0:1 data", "--range"),
        ("--recover --repair -c data", "choose one"),
    ],
)
def test_wrong_usage_is_explained(arguments: str, cause: str) -> None:
    assert cause in messages(f"lcz {arguments}", status=2)


def test_what_a_killed_writer_left_can_be_made_seekable() -> None:
    data = random.Random(2).randbytes(5 << 20)
    command = ["lcz", "-1", "-T1"]
    with Path("broken.lcz").open("wb") as broken:
        writer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=broken)
    with writer:
        assert writer.stdin
        # A pipe holds at most 1 MiB, so once this returns, the first 2 MiB have been written.
        writer.stdin.write(data + data)
        writer.stdin.flush()
        writer.kill()
        assert writer.wait(TIMEOUT) == -signal.SIGKILL
    assert "truncated" in messages("unlcz --range=1M:10 broken.lcz")
    assert "unknown amount" in messages("lcz --repair -o fixed.lcz broken.lcz")
    messages("unlcz --recover -c broken.lcz | lcz -1 >again.lcz")
    for name in ["fixed.lcz", "again.lcz"]:
        assert output(f"unlcz --range=1M:5000 {name}") == data[1 << 20 :][:5000]
        kept = output(f"lczcat {name}")
        assert len(kept) >= 2 << 20 and (data + data).startswith(kept)
