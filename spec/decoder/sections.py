"""Pipelines 3 and 6: sections, and how their fields make up bytes."""

from typing import Literal

from .arithmetic import ceil_div
from .cursor import Blocks
from .features import note
from .section_field import read_field
from .verdicts import require


def decode_sections(data: bytes, raw_size: int, extended: bool) -> bytes:
    require(len(data) % 16 == 0, "a payload of sections is a multiple of 16 bytes long")
    payload = Blocks(data, extended)
    original = b""
    sections = 0
    while len(original) < raw_size:
        sections += 1
        require(sections <= (256 if extended else 16), "a payload has at most 16 or 256 sections")
        original += _read_section(payload, raw_size - len(original))
    require(payload.left == 0, "the last block ends the payload")
    note(sections=sections, payload_as_long_as_chunk=len(data) == raw_size)
    return original


def _read_section(payload: Blocks, bytes_left: int) -> bytes:
    size, width, big_endian, fields, head_size = payload.numbers("IBBBB")
    require(size <= bytes_left, "a section lies within its chunk")
    if width == 0 and payload.extended:
        require(size >= 1, "a section has a byte")
        require(big_endian == head_size == 0, "a section of width 0 has no byte order and no head")
        return _read_records(payload, size, fields)
    require(width in (1, 2, 4, 8), "W is 1, 2, 4 or 8")
    require(big_endian <= 1, "big_endian is 0 or 1")
    require(1 <= fields <= 64, "a section has 1 to 64 fields")
    require(head_size < width, "a head is shorter than an element")
    require(size >= head_size + fields * width, "each field has an element")
    count, tail_size = divmod(size - head_size, width)
    head, tail = payload.take(head_size), payload.block(tail_size)
    note(fields=fields, head=head_size, tail=tail_size, uneven_fields=count % fields > 0)
    note(**{"big_endian_width" if big_endian else "little_endian_width": width})

    elements = [0] * count
    for f in range(fields):
        elements[f::fields] = read_field(payload, ceil_div(count - f, fields), width)
    order: Literal["big", "little"] = "big" if big_endian else "little"
    return head + b"".join([x.to_bytes(width, order) for x in elements]) + tail


def _read_records(payload: Blocks, size: int, fields: int) -> bytes:
    """A section of width 0, from offset 8 on."""
    note(members=fields)
    if fields == 0:
        return payload.block(size)
    packed = payload.block(2 * fields)
    members = [(packed[j] % 128, packed[j] // 128, packed[j + 1]) for j in range(0, len(packed), 2)]
    require(all(m[0] in (1, 2, 3, 4, 8) for m in members), "a member has 1, 2, 3, 4 or 8 bytes")
    require(all(columns for _, _, columns in members), "a member has a column")
    count, rest = divmod(size, sum(width * columns for width, _, columns in members))
    require(rest == 0, "a section holds whole records")

    records = [b""] * count
    for width, big_endian, columns in members:
        order: Literal["big", "little"] = "big" if big_endian else "little"
        note(columns=columns, **{f"{order}_endian_member": width})
        for i, x in enumerate(read_field(payload, columns * count, 4 if width == 3 else width)):
            records[i // columns] += (x % 256**width).to_bytes(width, order)
    return b"".join(records)
