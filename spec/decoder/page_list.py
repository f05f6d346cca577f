"""A list of a page: its predictor, and the steps from residuals to elements."""

from itertools import accumulate

from .arithmetic import bit_fields, little, ones, undo_zigzag
from .cursor import Cursor
from .features import note
from .page_series import read_series
from .verdicts import require


def read_constant(payload: Cursor, width: int) -> int:
    """A part is padded to a word, which passes over the bytes that do not count."""
    return little(payload.part(width))


def read_list(
    payload: Cursor, count: int, width: int, masked: list[int] | None = None, column: int = 0
) -> list[int]:
    """Gives `count` elements. A mask has that many clear bits, and only the lags see it.

    `column` is R for a list whose second lag keeps to columns, and else 0.
    """
    order, zigzag, biased, *lags = bit_fields(little(payload.part(4)), 2, 1, 1, 14, 14)
    require(lags[0] != 0 or lags[1] == 0, "only a zero follows a lag of zero")
    bias = read_constant(payload, width) if biased else 0
    masked = masked or [0] * count
    lags = [lag for lag in lags if lag]
    note(order=order, zigzag=zigzag, biased=biased, lags=len(lags), empty_list=count == 0)
    note(lag_past_list=any(lag >= len(masked) for lag in lags))
    if any(masked):
        note(order_with_mask=order, lags_with_mask=len(lags))

    # The steps only add, so one cut to B bits at the end does for all of them.
    s = read_series(payload, count, width)
    if zigzag:
        s = [undo_zigzag(z) for z in s]
    for _ in range(order if column else order - 1):
        s = list(accumulate(s))
    if column:
        note(lags_by_column=len(lags), order_by_column=order)
    if column and len(lags) == 2:
        lag, starts = lags.pop(), range(0, count, column)
        s = [x for at in starts for x in _apply_lag(s[at : at + column], lag, [0] * column)]
    for lag in reversed(lags):
        s = _apply_lag(s, lag, masked)
    if order and not column:
        s = list(accumulate(s))
    every = ones(8 * width)
    return [(x + bias) & every for x in s]


def _apply_lag(s: list[int], lag: int, masked: list[int]) -> list[int]:
    kept = [i for i, bit in enumerate(masked) if not bit]
    places = [0] * len(masked)
    for i, x in zip(kept, s, strict=True):
        places[i] = x + places[i - lag] if i >= lag else x
    return [places[i] for i in kept]
