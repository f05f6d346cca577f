"""The hex examples in spec/*.md mean what the pages say."""

import re
import struct
from itertools import accumulate
from pathlib import Path

import pytest
from decoder.base import Form, restore_page
from decoder.from_front import Stream, read_from_front
from decoder.members import read_piece
from decoder.pipelines import decode_chunks
from decoder.structures import BASED, EXTENDED, PAGES, SECTIONS
from frame_writer import Frame
from manifest import SPEC
from shell import output

PAGE_OF_PIPELINE = {SECTIONS: "sections.md", PAGES: "pages.md", EXTENDED: "extended.md"}
HEX_LINE = re.compile(r" {4}(?:([0-9A-F]{4}): )?([0-9A-F]{2}(?: [0-9A-F]{2})*)(?:  .*)?")


def examples(page: str) -> list[bytes]:
    """Each indented paragraph under the page's heading for examples."""
    text = (SPEC / page).read_text().split("\n## Example")[1]
    found = []
    for paragraph in re.findall(r"(?:^ {4}.*\n)+", text, re.MULTILINE):
        data = b""
        for line in paragraph.splitlines():
            match = HEX_LINE.fullmatch(line)
            assert match, line
            assert match[1] in (None, f"{len(data):04X}"), line
            data += bytes.fromhex(match[2])
        found.append(data)
    return found


@pytest.mark.parametrize("number", [0, 1], ids=["version-1", "short-form"])
def test_the_file_holds_three_bytes(number: int) -> None:
    file = examples("container.md")[number]
    assert list(decode_chunks(read_from_front(file))) == [b"lcz"]
    assert output("unlcz --device=cpu", stdin=file) == b"lcz"


def test_the_differences_give_their_bytes() -> None:
    (payload,) = examples("base.md")
    Path("base").write_bytes(base := bytes(256) + bytes(range(64)))
    frame = Frame(Stream())
    assert frame.add_chunk(BASED, payload, 64, base) == bytes(range(64))
    assert output("unlcz --device=cpu --base=base", stdin=frame.finish()) == bytes(range(64))
    lists = re.findall(r"`((?:[0-9A-F]{4} ?){4})`", (SPEC / "base.md").read_text())
    old, differences, original = (bytes.fromhex(numbers) for numbers in lists)
    assert restore_page(Form(2, 0, True, True, True, 1), differences, old) == original


def test_the_piece_lists_its_members() -> None:
    (piece,) = examples("members.md")
    assert [tuple(member) for member in read_piece(piece, 0, 105_472)] == [
        (0, 512, b"run/"),
        (512, 201 * 512, b"run/a.f32"),
        (103_424, 1024, b"run/b"),
        (104_448, 1024, b""),
    ]


@pytest.mark.parametrize(
    ("pipeline", "number", "original"),
    [
        (SECTIONS, 0, struct.pack("<64H", *accumulate([101, 102, 100, 99] * 16))),
        (SECTIONS, 1, b"\3" + bytes(31) + b"\2" + bytes(223)),
        (PAGES, 0, struct.pack("<64H", *(1000 + x for x in accumulate([1, 2, 0, -1] * 16)))),
        (PAGES, 1, struct.pack("<64i", 27, *(i % 4 for i in range(1, 32)), *[-1] * 32)),
        (PAGES, 2, bytes([0xF0, 0xE0, 0xD0, 0x10, 0x00, 0xC7] + [0xF0] * 58)),
        (PAGES, 3, bytes(5) + b"\2" + bytes(34) + b"\1" + bytes(23)),
        (EXTENDED, 0, b"".join(bytes([0, 0, i, 7]) for i in range(1, 65)) + b"ok"),
        (EXTENDED, 1, struct.pack("<256H", *(r * c for r in range(1, 5) for c in range(1, 65)))),
    ],
    ids=[
        "sections-packed",
        "sections-rans",
        "pages-packed",
        "pages-rice",
        "pages-ranked",
        "counts",
        "records",
        "sweep",
    ],
)
def test_the_payloads_give_their_elements(pipeline: int, number: int, original: bytes) -> None:
    payload = examples(PAGE_OF_PIPELINE[pipeline])[number]
    frame = Frame(Stream())
    assert frame.add_chunk(pipeline, payload, len(original)) == original
    assert output("unlcz --device=cpu", stdin=frame.finish()) == original
