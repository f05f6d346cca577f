"""A series of a section: its header, its grades, and the steps from residuals to elements."""

from .arithmetic import ceil_div, ones, undo_zigzag
from .cursor import Blocks, Cursor
from .features import note
from .filters import read_filters
from .grades import grades_size, unpack_grades
from .low_bits import unpack_low_bits
from .sweep import read_sweep
from .symbols import read_entropy_header, read_symbols
from .verdicts import require

FILTERED, SWEPT = 1, 2


def read_series(payload: Blocks, n: int, width: int, masked: list[int] | None = None) -> list[int]:
    lags = payload.numbers("4I")
    bias, tables, zigzag, grade_base, grade_bits, filtered = payload.numbers("QBBBBI")
    used_lags = [lag for lag in lags if lag]
    require(max(lags) < n, "a lag is below n")
    require(not any(lags[len(used_lags) :]), "only zeros follow a lag of zero")
    require(tables <= 4, "a series has at most 4 tables")
    require(zigzag <= 1, "zigzag is 0 or 1")
    require(filtered <= FILTERED + payload.extended, "filtered is 0, 1, or if extended 2")
    filters = read_filters(payload) if filtered == FILTERED else None

    bits = 8 * width
    every = ones(bits)
    masked = masked or [0] * n
    present = [i for i in range(n) if not masked[i]]
    note(lags=len(used_lags), zigzag=zigzag, bias=bias & every > 0, no_residuals=not present)
    if len(present) < n:
        note(lags_with_mask=len(used_lags), filters_with_mask=filtered == FILTERED)

    s = [0] * n
    if filtered == SWEPT:
        s = read_sweep(payload, masked, width, None if used_lags else bias)
    elif present:
        groups = ceil_div(len(present), 32)
        residuals = _read_residuals(payload, groups, width, tables, grade_base, grade_bits)
        for i, z in zip(present, residuals, strict=False):
            if zigzag:
                z = undo_zigzag(z)
            s[i] = (z + bias) & every
    if filters:
        note(filtered_width=width)
        filters.apply(s, present, bits)
    for j, lag in reversed(list(enumerate(used_lags))):
        for i in range(lag, n):
            if j == 0 or not masked[i]:
                s[i] = (s[i] + s[i - lag]) & every
    return s


def _read_residuals(
    payload: Cursor, groups: int, width: int, tables: int, grade_base: int, grade_bits: int
) -> list[int]:
    require(grade_bits < 8, "grade_bits is below 8")
    note(level_bits=grade_bits, **{f"tables_of_width_{width}": tables})
    bits = 8 * width
    if tables == 0:
        ks = _read_grades(payload, groups, grade_base, grade_bits)
        require(max(ks) <= bits, "without tables, k is at most B")
        return unpack_low_bits(payload.block(4 * sum(ks)), ks)

    header = read_entropy_header(payload, tables, width)
    grades = _read_grades(payload, groups, grade_base, grade_bits)
    table_of_group = [min(grade, tables - 1) for grade in grades]
    ks = [grade - t for grade, t in zip(grades, table_of_group, strict=True)]
    require(max(ks) < bits, "with tables, k is below B")
    stored = payload.block(header.stored_low_bytes(4 * sum(ks), groups))
    highs, seeds = read_symbols(payload, header, table_of_group)
    note(low_bits_in_block=len(stored) > 0, low_bits_in_seeds=4 * sum(ks) > len(stored))
    lows = unpack_low_bits(stored + seeds, ks)
    every = ones(bits)
    return [((highs[i] << ks[i // 32]) + low) & every for i, low in enumerate(lows)]


def _read_grades(payload: Cursor, groups: int, base: int, size: int) -> list[int]:
    return unpack_grades(payload.block(grades_size(groups, size)), groups, base, size)
