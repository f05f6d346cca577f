"""Pipeline 5: pages, and how their fields make up records."""

from typing import Literal

from .cursor import Cursor
from .features import note
from .page_field import read_field, read_field_header
from .verdicts import Unsupported, require

PAGE_SIZE = 32768


def decode_pages(data: bytes, raw_size: int) -> bytes:
    require(len(data) % 16 == 0, "a payload of pages is a multiple of 16 bytes long")
    payload = Cursor(data, "payload")
    sizes = [min(raw_size - at, PAGE_SIZE) for at in range(0, raw_size, PAGE_SIZE)]
    pages = [_read_page(payload, size) for size in sizes]
    require(payload.left == 0, "the last page ends the payload")
    note(several_in_chunk=len(pages) > 1, payload_as_long_as_chunk=len(data) == raw_size)
    return b"".join(pages)


def _read_page(payload: Cursor, size: int) -> bytes:
    record, head, halves = payload.numbers("HBB")
    require(halves in (0, 2), "a page has one block or two", Unsupported)
    blocks = halves or 1
    require(record <= 1024, "a record has at most 1024 bytes")
    require(head + blocks * record <= size, "a page holds its head and a record of each block")
    count = (size - head) // (blocks * record) if record else 0
    edges = payload.part(size - blocks * count * record)
    note(full=size == PAGE_SIZE, stored=record == 0)
    if record:
        note(head=head > 0, tail=len(edges) > head, longest_record=record == 1024)
    note(**{"halves" if record else "halves_of_stored": halves})
    records = b"".join(_read_block(payload, record, count) for _ in range(blocks))
    payload.end_block()
    return edges[:head] + records + edges[head:]


def _read_block(payload: Cursor, record: int, count: int) -> bytes:
    records = bytearray(count * record)
    taken = 0
    while taken < record:
        header = read_field_header(payload)
        width, columns = header.stored_width, header.columns
        require(width * columns <= record - taken, "a field lies within its record")
        require(header.width * count * columns <= PAGE_SIZE, "a field's words fit in a page")
        note(several_fields=taken > 0, several_columns=columns > 1)
        order: Literal["big", "little"] = "big" if header.big_endian else "little"
        note(**{f"{order}_endian_width": width})
        for i, x in enumerate(read_field(payload, header, count)):
            j, r = divmod(i, count)
            at = r * record + taken + j * width
            records[at : at + width] = (x % 256**width).to_bytes(width, order)
        taken += width * columns
    return bytes(records)
