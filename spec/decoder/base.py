"""Pipeline 8, by base.md: the tail, and restoring pages from their differences."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from .arithmetic import little
from .features import note
from .structures import BASED, WITH_ZSTD
from .verdicts import Unsupported, WrongBase, require
from .xxh3 import xxh3

PAGE_SIZE = 32768
SHIFTS = {(1, 2): 7, (1, 4): 23, (1, 8): 52, (2, 2): 10}  # by order and width


class Form(NamedTuple):
    width: int
    head: int
    big_endian: bool
    is_float: bool
    zigzag: bool
    order: int


def decode_based(
    payload: bytes,
    raw_size: int,
    base: bytes,
    decode_inner: Callable[[int, bytes, int], bytes],
    pipelines: tuple[int, ...],
) -> bytes:
    require(len(payload) > 0 and len(payload) % 16 == 0, "a payload with a base has a tail")
    tail = payload[-16:]
    offset, bits = little(tail[8:14]), little(tail[14:])
    big_endian, is_float, zigzag = (bool(bits >> bit & 1) for bit in (5, 6, 7))
    form = Form(2 ** (bits & 3), bits >> 2 & 7, big_endian, is_float, zigzag, bits >> 8 & 3)
    inner = bits >> 10
    require(form.order != 3 and inner in pipelines, "a tail has no reserved value", Unsupported)
    require(form.head < form.width, "head is below the width")
    require(not form.order or (form.order, form.width) in SHIFTS, "the order suits the width")
    require(inner not in (*WITH_ZSTD, BASED), "the inner pipeline is not 2, 7 or 8")
    differences = decode_inner(inner, payload[:-16], raw_size)
    require(xxh3(differences) == little(tail[:8]), "the differences pass their checksum")
    require(offset + raw_size <= len(base), "the range lies in the base", WrongBase)
    note(base_inner=inner, base_head=form.head > 0, base_pages=raw_size > PAGE_SIZE)
    note(base_big_endian=form.big_endian, base_float=form.is_float, base_zigzag=form.zigzag)
    note(**{f"base_order_of_width_{form.width}": form.order})
    old = base[offset : offset + raw_size]
    return b"".join(
        restore_page(form, differences[at : at + PAGE_SIZE], old[at : at + PAGE_SIZE])
        for at in range(0, raw_size, PAGE_SIZE)
    )


def restore_page(form: Form, differences: bytes, base: bytes) -> bytes:
    page = bytearray((d + b) % 256 for d, b in zip(differences, base, strict=True))
    width, top = form.width, 1 << 8 * form.width - 1
    byte_order: Literal["big", "little"] = "big" if form.big_endian else "little"
    starts = range(form.head, len(base) - width + 1, width)

    def elements(data: bytes) -> list[int]:
        return [int.from_bytes(data[at : at + width], byte_order) for at in starts]

    def ordered(x: int) -> int:
        return -x % top + top if form.is_float and x & top else x

    old = elements(base)
    by_place = list(range(len(old)))
    if form.order:
        by_place.sort(key=lambda i: (old[i] >> SHIFTS[form.order, width]) % 16)
    for i, stored in zip(by_place, elements(differences), strict=True):
        difference = stored >> 1 ^ -(stored & 1) if form.zigzag else stored
        original = ordered((ordered(old[i]) + difference) % (2 * top))
        page[starts[i] : starts[i] + width] = original.to_bytes(width, byte_order)
    return bytes(page)
