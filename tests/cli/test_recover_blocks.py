"""--recover where the disk has moved blocks of a file, or cannot read them."""

import json
import re
from pathlib import Path

import pytest
from shell import messages, numbers, output

CHUNK = 4096


def pack() -> list[range]:
    """Makes data.lcz, and returns where each chunk stands in it."""
    output(f"lcz -1 --chunk-size={CHUNK} --rm data")
    chunks = json.loads(output("lcz -lv --json data.lcz"))["chunks"]
    return [range(at := each["compressed_offset"], at + each["compressed_size"]) for each in chunks]


@pytest.mark.parametrize(
    "command", ["unlcz --recover data.lcz", "cat data.lcz | unlcz --recover >data"]
)
@pytest.mark.parametrize("early", [0, 16384])
def test_swapped_blocks_lose_only_the_chunks_at_their_edges(command: str, early: int) -> None:
    chunks = pack()
    packed = bytearray(Path("data.lcz").read_bytes())
    a, b = slice(early, early + 16384), slice(49152, 65536)
    packed[a], packed[b] = packed[b], packed[a]
    Path("data.lcz").write_bytes(packed)
    expected = bytearray(numbers())
    for number, chunk in enumerate(chunks):
        if any(edge in chunk[1:] for edge in (a.start, a.stop, b.start, b.stop)):
            expected[number * CHUNK : (number + 1) * CHUNK] = bytes(CHUNK)
    assert "uncertain" not in messages(command)
    assert Path("data").read_bytes() == expected


def test_what_stands_before_a_read_error_is_kept_and_the_error_named() -> None:
    bad = pack()[30].start + 50
    faulty = f"LCZ_FAULTS=bad-read={bad} lcz_faulty -d"
    assert "--recover saves what is intact" in messages(f"{faulty} data.lcz")
    said = messages(f"{faulty} --recover --rm data.lcz")
    unread = Path("data.lcz").stat().st_size - bad
    assert re.search(f"read error at offset {bad}: .*; {unread} bytes in all could not", said)
    assert Path("data").read_bytes() == numbers()[: 30 * CHUNK]
