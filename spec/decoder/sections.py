"""Pipeline 3: sections and their fields."""

from typing import Literal

from .arithmetic import ceil_div
from .bitmap import read_bitmap
from .cursor import Cursor
from .distances import read_distances
from .features import note
from .maps import GRID, IDENTITY, PRINTED, Map, grid_words, grids_size
from .masks import FILL, MATCH, NO_MASK, REPEAT
from .series import read_series
from .verdicts import Unsupported, require


def decode_sections(data: bytes, raw_size: int) -> bytes:
    require(len(data) % 16 == 0, "a payload of sections is a multiple of 16 bytes long")
    payload = Cursor(data, "payload")
    original = b""
    sections = 0
    while len(original) < raw_size:
        sections += 1
        require(sections <= 16, "a payload has at most 16 sections")
        original += _read_section(payload, raw_size - len(original))
    require(payload.left == 0, "the last block ends the payload")
    note(sections=sections, payload_as_long_as_chunk=len(data) == raw_size)
    return original


def _read_section(payload: Cursor, bytes_left: int) -> bytes:
    size, width, big_endian, fields, head_size = payload.numbers("IBBBB")
    require(width in (1, 2, 4, 8), "W is 1, 2, 4 or 8")
    require(big_endian <= 1, "big_endian is 0 or 1")
    require(1 <= fields <= 64, "a section has 1 to 64 fields")
    require(head_size < width, "a head is shorter than an element")
    require(size >= head_size + fields * width, "each field has an element")
    require(size <= bytes_left, "a section lies within its chunk")
    count, tail_size = divmod(size - head_size, width)
    head, tail = payload.take(head_size), payload.block(tail_size)
    note(fields=fields, head=head_size, tail=tail_size, uneven_fields=count % fields > 0)
    note(**{"big_endian_width" if big_endian else "little_endian_width": width})

    elements = [0] * count
    for f in range(fields):
        elements[f::fields] = _read_field(payload, ceil_div(count - f, fields), width)
    order: Literal["big", "little"] = "big" if big_endian else "little"
    return head + b"".join([x.to_bytes(width, order) for x in elements]) + tail


def _read_field(payload: Cursor, n: int, width: int) -> list[int]:
    start = payload.at
    mask, kind, shift, patched, distinct, series_at, size = payload.numbers("BBBBIII")
    require(mask <= MATCH, "the mask is known", Unsupported)
    require(kind <= PRINTED, "the map is known", Unsupported)
    require(mask != MATCH or width >= 4, "matches need W of 4 or 8")
    require(patched <= 1, "patched is 0 or 1")
    require(not patched or kind != IDENTITY, "the identity has no patches")
    require(distinct <= n, "a dictionary is no longer than its field")
    note(**{f"mask_of_width_{width}": mask, f"map_of_width_{width}": kind})
    note(patched=patched, dictionary=distinct > 0, patched_dictionary=patched and distinct > 0)
    m = distinct or n

    fill = a = b = c = 0
    if mask == FILL or kind != IDENTITY:
        fill, a, b, c = (word % 256**width for word in payload.numbers("4Q"))
    element_map = Map(kind, width, shift, a, b, c)
    element_map.check()
    masked = read_bitmap(payload, n) if mask != NO_MASK else [0] * n
    distances = read_distances(payload, sum(masked)) if mask == MATCH else []
    grids = grid_words(payload.block(grids_size(m, width)), width) if kind == GRID else []
    patches = _read_patches(payload, m, width) if patched else {}
    dictionary = read_series(payload, distinct, width) if distinct else []
    require(payload.at - start == series_at, "series_at is where the main series starts")
    series = read_series(payload, n, width, masked)
    require(payload.at - start == size, "a field's size is where it ends")

    v = element_map.apply(dictionary or series, grids)
    for i, patch in patches.items():
        v[i] = (v[i] + patch) % 256**width
    if distinct:
        note(index_past_dictionary=max(series) >= distinct)
        v = [v[min(index, distinct - 1)] for index in series]
    _fill_masked(v, masked, mask, fill, distances)
    return v


def _read_patches(payload: Cursor, m: int, width: int) -> dict[int, int]:
    places = [i for i, bit in enumerate(read_bitmap(payload, m)) if bit]
    require(len(places) > 0, "a patched field has a patch")
    return dict(zip(places, read_series(payload, len(places), width), strict=True))


def _fill_masked(
    x: list[int], masked: list[int], mask: int, fill: int, distances: list[int]
) -> None:
    if masked[0]:
        note(first_element_masked_by=mask)
    for j, i in enumerate(i for i, bit in enumerate(masked) if bit):
        if mask == FILL:
            x[i] = fill
        elif mask == REPEAT:
            x[i] = x[i - 1] if i > 0 else 0
        else:
            require(distances[j] <= i, "a match lies within its field")
            x[i] = x[i - distances[j]]
