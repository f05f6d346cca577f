"""The bitmaps of pages, which masks and patches use."""

from itertools import accumulate
from operator import xor

from .arithmetic import bits_of, ceil_div
from .cursor import Cursor
from .features import note
from .page_series import read_series
from .verdicts import require

RAW, SET, CLEAR, CHANGES = range(4)


def read_bitmap(payload: Cursor, n: int, use: str) -> list[int]:
    """Gives n bits. `use` only names the feature."""
    gaps, form = payload.numbers("HH")
    require(form <= CHANGES, "a bitmap's form is at most 3")
    require(gaps <= 4096, "a bitmap has at most 4096 gaps")
    note(empty_bitmap=n == 0, **{f"form_of_{use}": form})
    if form == RAW:
        require(gaps == 0, "a raw bitmap has no gaps")
        return bits_of(payload.part(4 * ceil_div(n, 32)))[:n]

    note(no_gaps=gaps == 0)
    listed = [0] * n
    i = -1
    for gap in read_series(payload, gaps, 2):
        i += gap + 1
        require(i < n, "a listed bit lies within its bitmap")
        listed[i] = 1
    if form == SET:
        return listed
    if form == CLEAR:
        return [1 - bit for bit in listed]
    return list(accumulate(listed, xor))
