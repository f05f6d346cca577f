"""Ranges, listings, the benchmark, and input that is damaged or foreign."""

import gzip
import json
import lzma
import re
from pathlib import Path

import pytest
from shell import files, messages, numbers, output, run

SIZE = len(numbers())
CHUNK = 65536


@pytest.fixture
def packed() -> bytearray:
    run(f"lcz --chunk-size={CHUNK} --rm data")
    return bytearray(Path("data.lcz").read_bytes())


def damage_chunk(packed: bytearray, number: int) -> None:
    chunk = json.loads(output("lcz -lv --json data.lcz"))["chunks"][number]
    packed[chunk["compressed_offset"] + chunk["compressed_size"] // 2] ^= 1
    Path("data.lcz").write_bytes(packed)


@pytest.mark.usefixtures("packed")
@pytest.mark.parametrize("command", ["unlcz -c {} data.lcz", "unlcz {} <(cat data.lcz)"])
def test_ranges_give_those_bytes(command: str) -> None:
    for offset, length in [(0, 0), (0, 1), (CHUNK - 1, 2), (5, SIZE - 5), (SIZE - 1, 1)]:
        flag = f"--range={offset}:{length}"
        assert output(command.format(flag)) == numbers()[offset : offset + length]
    assert output(command.format("--range=100K:")) == numbers()[102400:]
    for offset in [SIZE - 3, SIZE, 1 << 40]:
        result = run(command.format(f"--range={offset}:1M"))
        assert result.stdout == numbers()[offset:]
        assert b"passes the end" in result.stderr
    assert files() == ["data.lcz"]


def test_a_range_needs_only_its_own_chunks(packed: bytearray) -> None:
    damage_chunk(packed, 2)
    assert "decoded 1 of 10 chunks" in messages("unlcz -v --range=192K:4K data.lcz", status=0)
    result = run("unlcz --range=64K:128K data.lcz", status=1)
    assert result.stdout == numbers()[CHUNK : 2 * CHUNK]


def test_an_appended_file_seeks() -> None:
    run("lcz data; lcz -c data >> data.lcz")
    assert output(f"unlcz --range={SIZE - 4}:8 data.lcz") == numbers()[-4:] + numbers()[:4]


def test_the_list_gives_sizes_and_a_total(packed: bytearray) -> None:
    header, row, _, total = map(str.split, output("lcz -l data.lcz data.lcz").decode().splitlines())
    assert header == ["compressed", "original", "ratio", "frames", "chunks", "name"]
    assert row == [str(len(packed)), str(SIZE), f"{SIZE / len(packed):.3f}", "1", "10", "data.lcz"]
    assert total[:2] == [str(2 * len(packed)), str(2 * SIZE)]


@pytest.mark.usefixtures("packed")
def test_a_pipe_lists_like_a_file() -> None:
    assert output("cat data.lcz | lcz -l") == output("lcz -l < data.lcz")


def test_the_verbose_list_covers_every_chunk_in_words(packed: bytearray) -> None:
    listing = json.loads(output("lcz -lv --json data.lcz"))
    assert (listing["compressed_size"], listing["original_size"]) == (len(packed), SIZE)
    assert [chunk["offset"] for chunk in listing["chunks"]] == list(range(0, SIZE, CHUNK))
    rows = output("lcz -lv data.lcz").decode().splitlines()[4:-1]
    assert [row.split(maxsplit=5)[5] for row in rows] == [c["pipeline"] for c in listing["chunks"]]


def test_listings_escape_names() -> None:
    run(r"""lcz -o $'"\\\e\xc3\xa9\xff' data; rm data""")
    assert json.loads(output("lcz -l --json *"))["file"] == '"\\\x1bé\ufffd'
    assert output("lcz -l *").decode().endswith('"\\\\\\x1bé\\xff\n')


@pytest.mark.parametrize("command", ["unlcz --rm", "lcz -t", "lczcat"])
def test_damage_is_named_with_its_file_and_offset(packed: bytearray, command: str) -> None:
    damage_chunk(packed, 3)
    result = run(f"{command} data.lcz", status=1)
    assert re.search(rb"data\.lcz: .*(offset|byte) \d+", result.stderr)
    assert numbers()[: 3 * CHUNK].startswith(result.stdout)
    assert files() == ["data.lcz"]


@pytest.mark.parametrize("command", ["unlcz --rm", "lcz -t", "lcz -l", "lczcat -f"])
def test_truncation_is_named(packed: bytearray, command: str) -> None:
    Path("data.lcz").write_bytes(packed[:-20])
    assert "truncated" in messages(f"{command} data.lcz")
    assert files() == ["data.lcz"]


@pytest.mark.parametrize("count", [1, 17, 10240, 5 << 20])
def test_zeros_at_the_end_cost_a_warning_and_keep_the_source(packed: bytearray, count: int) -> None:
    listing = output("lcz -l < data.lcz")
    Path("data.lcz").write_bytes(packed + bytes(count))
    for given in ["< data.lcz", "< <(cat data.lcz)"]:
        for flags, expected in [("", numbers()), ("--range=9:", numbers()[9:]), ("-l", listing)]:
            result = run(f"unlcz {flags} {given}")
            assert result.stdout == expected
            assert result.stderr.count(b"ignored %d zero bytes" % count) == 1
    assert "not removed" in messages("unlcz --rm data.lcz; cmp data <(lczcat -q data.lcz)", 0)
    assert "corrupt data" in messages("lcz -t data.lcz")


def test_zeros_excuse_no_other_fault(packed: bytearray) -> None:
    zeros = bytes(600_000)
    for bad in [packed + zeros + b"x", packed + zeros + packed, packed[:-48] + zeros]:
        Path("data.lcz").write_bytes(bad)
        assert "corrupt data" in messages("unlcz data.lcz")
        assert files() == ["data.lcz"]


def test_zeros_hide_no_failure_to_end_the_output() -> None:
    run("truncate -s 8M data; lcz --rm data; truncate -s +512 data.lcz")
    assert "File too large" in messages("ulimit -f 2000; unlcz data.lcz")
    assert files() == ["data.lcz"]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("gzip", gzip.compress(b"text", mtime=0)),
        ("xz", lzma.compress(b"text")),
        ("zstd", bytes.fromhex("28b52ffd2004210000") + b"text"),
    ],
    ids=["gzip", "xz", "zstd"],
)
def test_other_formats_are_named(kind: str, content: bytes) -> None:
    Path("other").write_bytes(content)
    for command in ["unlcz other", "cat other | unlcz", "lcz -t other", "lcz -l other"]:
        assert kind in messages(command)


def test_the_benchmark_reports_the_real_size() -> None:
    lines = output("cat data | lcz -b3 --device=cpu").decode().splitlines()
    assert lines[0] == f"(stdin): {SIZE} bytes"
    assert [line.split()[:2] for line in lines[2:]] == [["3", str(len(output("lcz -3c data")))]]


def test_the_benchmark_runs_every_level_without_a_gpu() -> None:
    result = run("head -c 100 data > small; CUDA_VISIBLE_DEVICES= lcz -b small")
    assert [int(line.split()[0]) for line in result.stdout.splitlines()[2:]] == list(range(1, 10))
    assert b"no GPU figures" in result.stderr
