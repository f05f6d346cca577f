"""A field of a section: its header, and the steps from its series to its elements."""

from .bitmap import read_bitmap
from .cursor import Blocks
from .distances import read_distances
from .features import note
from .maps import DIGITS, GRID, IDENTITY, PRINTED, Map, grid_words, grids_size
from .masks import FILL, MATCH, NO_MASK, REPEAT
from .series import read_series
from .verdicts import Unsupported, require


def read_field(payload: Blocks, n: int, width: int) -> list[int]:
    start = payload.at
    mask, kind, shift, patched, distinct, series_at, size = payload.numbers("BBBBIII")
    sum_lag, patched = divmod(patched, 2) if payload.extended else (0, patched)
    require(mask <= MATCH, "the mask is known", Unsupported)
    require(
        kind <= PRINTED or (kind == DIGITS and payload.extended), "the map is known", Unsupported
    )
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
    masked = read_bitmap(payload, n, is_mask=True) if mask != NO_MASK else [0] * n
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
    if sum_lag:
        note(sum_lag=sum_lag, sum_lag_past_field=sum_lag >= n, mask_before_sum=mask)
        for i in range(sum_lag, n):
            v[i] = (v[i] + v[i - sum_lag]) % 256**width
    return v


def _read_patches(payload: Blocks, m: int, width: int) -> dict[int, int]:
    places = [i for i, bit in enumerate(read_bitmap(payload, m, is_mask=False)) if bit]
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
