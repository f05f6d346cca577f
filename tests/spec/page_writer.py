"""Writes the structures of spec/pages.md. Every choice is the caller's, and no rule is checked."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

from decoder.arithmetic import ceil_div, ones
from decoder.counts import low_bits_of_places
from decoder.page_bitmap import CHANGES, CLEAR, SET
from dice import Dice
from random_series import pack_low_bits

BIG_ENDIAN, PATCHED, HAS_FILL, HAS_A, HAS_B, HAS_C, BY_COLUMN, PATTERNED = (
    1 << bit for bit in range(8)
)


class Group(NamedTuple):
    grade: int
    residuals: list[int]  # with any bits from B up that decoding is to lose


class Series(NamedTuple):
    grade_base: int
    grade_bits: int
    grades: bytes
    unary: bytes
    extras: bytes
    low_bits: bytes


class Predictor(NamedTuple):
    order: int = 0
    zigzag: bool = False
    bias: int | None = None
    lags: tuple[int, int] = (0, 0)

    def residuals_of(self, values: list[int], masked: Sequence[int], bits: int) -> list[int]:
        """`values` are the kept elements."""
        s = [value - (self.bias or 0) for value in values]
        if self.order:
            s = _differences(s, 1)
        for lag in filter(None, self.lags):
            kept = iter(s)
            spread = _differences([0 if bit else next(kept) for bit in masked], lag)
            s = [x for x, bit in zip(spread, masked, strict=True) if not bit]
        for _ in range(self.order - 1):
            s = _differences(s, 1)
        if self.zigzag:
            s = [~(2 * x) if x >> bits - 1 & 1 else 2 * x for x in s]
        return [x & ones(bits) for x in s]


def _differences(s: list[int], lag: int) -> list[int]:
    return [x - s[i - lag] if i >= lag else x for i, x in enumerate(s)]


def rice_code(quotient: int, tail: bool) -> tuple[int, int]:
    """The class, and how many extra bits it takes."""
    if not tail or quotient <= 3:
        return quotient, 0
    extra = (quotient - 2).bit_length() - 1
    return 3 + extra, extra


def gaps_of(bits: Sequence[int], form: int) -> list[int]:
    before = {SET: [0] * len(bits), CLEAR: [1] * len(bits), CHANGES: [0, *bits]}[form]
    listed = [i for i, bit in enumerate(bits) if bit != before[i]]
    return [i - last - 1 for last, i in zip([-1, *listed], listed, strict=False)]


def code_series(
    dice: Dice, groups: list[Group], rice: bool, tail: bool, base: int, grade_bits: int
) -> Series:
    """With as few words as its codes need. So a tail that takes no bits has none yet."""
    unary = ""
    extras = []
    ks = []
    for grade, residuals in groups:
        coded = rice and grade >= 2
        ks.append(grade - 2 * coded)
        for quotient in (z >> ks[-1] for z in residuals if coded):
            zeros, extra = rice_code(quotient, tail)
            unary += "0" * zeros + "1"
            extras.append((quotient - 2, extra))
    numbers = [(group.grade - base, grade_bits) for group in groups]
    return Series(
        base,
        grade_bits,
        dice.bit_string(numbers, ceil_div(len(groups), 8) * grade_bits),
        int("0" + unary[::-1], 2).to_bytes(4 * ceil_div(len(unary), 32), "little"),
        dice.bit_string(extras, 4 * ceil_div(sum(count for _, count in extras), 32)),
        pack_low_bits([group.residuals for group in groups], ks),
    )


class PageWriter:
    """Fills all that is ignored with garbage."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.data = bytearray()

    def part(self, data: bytes) -> None:
        self.data += data + self.dice.randbytes(-len(data) % 4)

    def pack(self, layout: str, *values: int) -> None:
        self.part(struct.pack("<" + layout, *values))

    def align(self) -> None:
        self.data += self.dice.randbytes(-len(self.data) % 16)

    def constant(self, value: int | None, width: int) -> None:
        if value is not None:
            self.part(value.to_bytes(width, "little"))

    def predictor(self, predictor: Predictor, width: int) -> None:
        order, zigzag, bias, lags = predictor
        self.pack("I", order | zigzag << 2 | (bias is not None) << 3 | lags[0] << 4 | lags[1] << 18)
        self.constant(bias, width)

    def series(self, series: Series) -> None:
        words = len(series.unary) // 4 << 10 | len(series.extras) // 4 << 22
        self.pack("I", series.grade_base | series.grade_bits << 7 | words)
        self.part(series.grades)
        self.part(series.unary + series.extras)
        self.align()
        self.part(series.low_bits)

    def raw_bits(self, bits: Sequence[int]) -> None:
        self.part(self.dice.bit_string([(bit, 1) for bit in bits], 4 * ceil_div(len(bits), 32)))

    def events(self, places: list[int], kept: int) -> None:
        """Events with the same high part keep their order."""
        k = low_bits_of_places(kept, len(places))
        places = sorted(places, key=lambda place: place >> k)
        unary = [0] * (len(places) + (kept >> k))
        for j, place in enumerate(places):
            unary[(place >> k) + j] = 1
        self.pack("I", len(places))
        self.raw_bits(unary + [place >> bit & 1 for place in places for bit in range(k)])
