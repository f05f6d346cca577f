"""Both decoders draw the limits of a frame in the same place. Such files are too large to keep."""

from collections.abc import Callable
from pathlib import Path

import pytest
from decoder.from_front import Stream, read_from_front
from decoder.structures import ZEROS
from decoder.verdicts import Corrupt
from decoder.xxh3 import xxh3
from frame_writer import Frame
from shell import messages, output


def add_zeros(frame: Frame, raw_size: int, count: int) -> None:
    raw_hash = xxh3(bytes(raw_size))
    for _ in range(count):
        frame.add_hashed_chunk(ZEROS, b"", raw_size, raw_hash)


def chunks(frame: Frame, excess: int) -> None:
    add_zeros(frame, 1, 16384 + excess)


def original_bytes(frame: Frame, excess: int) -> None:
    add_zeros(frame, 2**21, 512)
    add_zeros(frame, 1, excess)


def skippable_records(frame: Frame, excess: int) -> None:
    for _ in range(1024 + excess):
        frame.add_skippable(65536, b"")


def skippable_data(frame: Frame, excess: int) -> None:
    frame.add_skippable(65536, bytes(2**20 + excess))


@pytest.mark.parametrize("fill", [chunks, original_bytes, skippable_records, skippable_data])
@pytest.mark.parametrize("excess", [0, 1])
def test_a_frame_may_reach_a_limit_but_not_pass_it(
    fill: Callable[[Frame, int], None], excess: int
) -> None:
    frame = Frame(Stream())
    fill(frame, excess)
    file = frame.finish()
    Path("frame.lcz").write_bytes(file)
    if excess:
        assert "corrupt data" in messages("lcz --device=cpu -t frame.lcz")
        with pytest.raises(Corrupt, match="at most"):
            list(read_from_front(file))
    else:
        assert output("lcz --device=cpu -t frame.lcz") == b""
        assert len(list(read_from_front(file))) == 1 + len(frame.chunks + frame.skippables)
