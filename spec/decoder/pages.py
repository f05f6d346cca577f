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
    record, head, reserved = payload.numbers("HBB")
    require(reserved == 0, "byte 3 of a page header is 0", Unsupported)
    require(record <= 1024, "a record has at most 1024 bytes")
    require(head + record <= size, "a page holds its head and a record")
    count = (size - head) // record if record else 0
    edges = payload.part(size - count * record)
    note(full=size == PAGE_SIZE, stored=record == 0)
    if record:
        note(head=head > 0, tail=len(edges) > head, longest_record=record == 1024)
    records = _read_records(payload, record, count)
    payload.end_block()
    return edges[:head] + records + edges[head:]


def _read_records(payload: Cursor, record: int, count: int) -> bytes:
    records = bytearray(count * record)
    taken = 0
    while taken < record:
        header = read_field_header(payload)
        width, columns = header.width, header.columns
        require(width * columns <= record - taken, "a field lies within its record")
        note(several_fields=taken > 0, several_columns=columns > 1)
        order: Literal["big", "little"] = "big" if header.big_endian else "little"
        note(**{f"{order}_endian_width": width})
        for i, x in enumerate(read_field(payload, header, count * columns)):
            j, r = divmod(i, count)
            at = r * record + taken + j * width
            records[at : at + width] = x.to_bytes(width, order)
        taken += width * columns
    return bytes(records)
