"""A field of a page: its header, and the steps from its lists to its elements."""

from typing import NamedTuple

from .arithmetic import bits_of
from .counts import COUNTS, read_counts
from .cursor import Cursor
from .features import note
from .maps import (
    AFFINE,
    DIGITS,
    GRID,
    IDENTITY,
    ORDERED,
    PRINTED,
    SCALED,
    Map,
    grid_words,
    grids_size,
)
from .masks import FILL, MATCH, NO_MASK, REPEAT
from .page_bitmap import read_bitmap
from .page_list import read_constant, read_list
from .patterns import read_pattern
from .ranked import RANKED_MAPS, read_ranked
from .verdicts import Unsupported, require

CONSTANTS_OF_MAP = {AFFINE: "ab", ORDERED: "a", SCALED: "abc", PRINTED: "b", DIGITS: "a"}
MAPS_WITHOUT_LIST = (*RANKED_MAPS, COUNTS)


class FieldHeader(NamedTuple):
    stored_width: int  # E
    width: int  # W
    columns: int
    mask: int
    kind: int  # the map
    shift: int
    distinct: int
    big_endian: bool
    patched: bool
    has_fill: bool
    has_a: bool
    has_b: bool
    has_c: bool
    by_column: bool
    patterned: bool


def read_field_header(payload: Cursor) -> FieldHeader:
    """Verifies the rules that need nothing but the header."""
    stored, columns, mask, kind, shift, flags, distinct = payload.numbers("6BH")
    require(stored in (1, 2, 3, 4, 8), "E is 1, 2, 3, 4 or 8", Unsupported)
    width = 4 if stored == 3 else stored
    require(mask <= MATCH, "the mask is known", Unsupported)
    require(
        kind <= PRINTED or kind in (DIGITS, *MAPS_WITHOUT_LIST), "the map is known", Unsupported
    )
    header = FieldHeader(
        stored, width, columns, mask, kind, shift, distinct, *map(bool, bits_of([flags]))
    )
    require(columns >= 1, "a field has a column")
    require(mask != MATCH or width > 1, "matches need W of 2, 4 or 8")
    require(distinct * width <= 8192, "a dictionary has at most 8192 bytes")
    require(not distinct or width > 1, "a dictionary needs W of 2, 4 or 8")
    require(not distinct or kind not in MAPS_WITHOUT_LIST, "this map has no dictionary")
    require(
        not header.patched or kind not in (IDENTITY, *MAPS_WITHOUT_LIST), "this map has no patches"
    )
    one_list = not (mask or distinct or header.patched or kind in MAPS_WITHOUT_LIST)
    require(one_list or not header.by_column, "only a field of one list keeps to columns")
    note(**{f"mask_of_width_{stored}": mask, f"map_of_width_{stored}": kind})
    note(patched=header.patched, dictionary=distinct > 0)
    note(patched_dictionary=header.patched and distinct > 0)
    return header


def read_field(payload: Cursor, header: FieldHeader, records: int) -> list[int]:
    width, mask, n = header.width, header.mask, records * header.columns
    pattern = read_pattern(payload, width) if header.patterned else None
    fill = _read_constant(payload, width, "fill", header.has_fill, mask == FILL)
    masked = read_bitmap(payload, n, "mask") if mask != NO_MASK else [0] * n
    require(mask not in (REPEAT, MATCH) or not masked[0], "a copy does not come first")
    kept = n - sum(masked)
    require(header.distinct <= kept, "a dictionary has no more entries than elements are kept")
    if mask != NO_MASK:
        note(nothing_masked=kept == n, nothing_kept=kept == 0)
    distances = read_list(payload, n - kept, width) if mask == MATCH else []

    used = CONSTANTS_OF_MAP.get(header.kind, "")
    a = _read_constant(payload, width, "a", header.has_a, "a" in used)
    b = _read_constant(payload, width, "b", header.has_b, "b" in used)
    c = _read_constant(payload, width, "c", header.has_c, "c" in used)
    if header.kind in RANKED_MAPS:
        note(ranked_with_mask=kept < n)
        u = read_ranked(payload, kept, width, header.kind, header.shift)
    elif header.kind == COUNTS:
        note(counts_with_mask=kept < n)
        u = read_counts(payload, kept, width, header.shift)
    else:
        u = _read_mapped(payload, header, Map(header.kind, width, header.shift, a, b, c), masked)
    x = _unmask(u, masked, mask, fill, distances)
    if pattern:
        note(mask_before_pattern=mask)
    return pattern.apply(x) if pattern else x


def _read_constant(payload: Cursor, width: int, name: str, present: bool, used: bool) -> int:
    note(**{f"has_{name}" if used else f"has_unused_{name}": present})
    return read_constant(payload, width) if present else 0


def _read_mapped(
    payload: Cursor, header: FieldHeader, element_map: Map, masked: list[int]
) -> list[int]:
    """Gives the kept elements."""
    element_map.check()
    width, distinct, kept = header.width, header.distinct, masked.count(0)
    m = distinct or kept
    grids = grid_words(payload.part(grids_size(m, width)), width) if header.kind == GRID else []
    patches = _read_patches(payload, m, width) if header.patched else {}
    dictionary = read_list(payload, distinct, width) if distinct else []
    column = kept // header.columns if header.by_column else 0
    main = read_list(payload, kept, width, masked, column)

    v = element_map.apply(dictionary or main, grids)
    for i, patch in patches.items():
        v[i] = (v[i] + patch) % 256**width
    if not distinct:
        return v
    note(index_past_dictionary=max(main) >= distinct, dictionary_with_mask=any(masked))
    return [v[min(index, distinct - 1)] for index in main]


def _read_patches(payload: Cursor, m: int, width: int) -> dict[int, int]:
    places = [i for i, bit in enumerate(read_bitmap(payload, m, "patches")) if bit]
    note(nothing_patched=not places)
    return dict(zip(places, read_list(payload, len(places), width), strict=True))


def _unmask(
    u: list[int], masked: list[int], mask: int, fill: int, distances: list[int]
) -> list[int]:
    x: list[int] = []
    j = 0
    for i, bit in enumerate(masked):
        if not bit:
            x.append(u[j])
            j += 1
        elif mask == FILL:
            x.append(fill)
        elif mask == REPEAT:
            x.append(x[i - 1])
        else:
            d = distances[i - j]
            require(d < j, "a match lies within its field")
            x.append(u[j - 1 - d])
    return x
