"""The maps of pipelines.md, and map 11 of pages.md.

Python's floats are binary64. A sum, product or quotient of two binary32 floats that is taken in
binary64 and then rounded to binary32 equals the one taken in binary32, because 53 >= 2 * 24 + 2.
"""

import math
import struct
from typing import NamedTuple

from .arithmetic import ceil_div, little, ones, signed
from .features import note
from .verdicts import require

IDENTITY, AFFINE, ORDERED, ROTATED, SCALED, GRID, PRINTED = range(7)
DIGITS = 11


class FloatFormat(NamedTuple):
    layout: struct.Struct
    fraction_bits: int
    exponent_bias: int
    moderate: range

    def value(self, bits: int) -> float:
        return float(self.layout.unpack(bits.to_bytes(self.layout.size, "little"))[0])

    def bits(self, value: float) -> int:
        """Rounds to nearest even. The struct module refuses to round to an infinity."""
        try:
            return little(self.layout.pack(value))
        except OverflowError:
            note(rounds_to_infinity=True)
            return little(self.layout.pack(math.copysign(math.inf, value)))

    def round(self, value: float) -> float:
        return self.value(self.bits(value))

    def whole(self, k: int) -> float:
        return float(signed(k, self.fraction_bits))

    def is_moderate(self, bits: int) -> bool:
        return (bits & ones(8 * self.layout.size - 1)) >> self.fraction_bits in self.moderate


BINARY32 = FloatFormat(struct.Struct("<f"), 23, 127, range(79, 175))
BINARY64 = FloatFormat(struct.Struct("<d"), 52, 1023, range(767, 1279))
FLOATS = {4: BINARY32, 8: BINARY64}


def grids_size(m: int, width: int) -> int:
    return width * ceil_div(m, 256)


def grid_words(data: bytes, width: int) -> list[int]:
    return [little(data[at : at + width]) for at in range(0, len(data), width)]


class Map(NamedTuple):
    kind: int
    width: int
    shift: int
    a: int
    b: int
    c: int

    def check(self) -> None:
        kind, width, shift, a, b, c = self
        if kind in (ORDERED, ROTATED):
            require(shift < 8 * width - 1, "a shift is below B - 1")
        elif kind == SCALED and width == 8:
            require(shift <= 1, "the shift of a scaled binary64 is 0 or 1")
        elif kind == DIGITS:
            require(width >= 4, "significant digits need W of 4 or 8")
            require(shift < FLOATS[width].fraction_bits, "a shift is below F")
            require(a < 1024, "the first decade is below 1024")
        else:
            require(shift == 0, "this map has no shift")
        require(kind not in (SCALED, GRID) or width >= 4, "a map to floats needs W of 4 or 8")
        require(kind != PRINTED or width == 8, "the printed map needs W of 8")
        if kind in (SCALED, PRINTED):
            require(FLOATS[width].is_moderate(b), "b is moderate")
        if kind == SCALED:
            require(FLOATS[width].is_moderate(a), "a is moderate")
            require(c == 0 or FLOATS[width].is_moderate(c), "c is moderate or has no bit set")
        if shift:
            note(shifted_map=kind)

    def apply(self, v: list[int], grids: list[int]) -> list[int]:
        if self.kind == IDENTITY:
            return list(v)
        if self.kind == GRID:
            note(several_grids=len(grids) > 1)
            return [self._grid(k, grids[i // 256]) for i, k in enumerate(v)]
        function = {
            AFFINE: self._affine,
            ORDERED: self._ordered,
            ROTATED: self._rotated,
            SCALED: self._scaled,
            PRINTED: self._printed,
            DIGITS: self._digits,
        }[self.kind]
        return [function(k) for k in v]

    def _affine(self, k: int) -> int:
        return (k * self.a + self.b) & ones(8 * self.width)

    def _ordered(self, k: int) -> int:
        top = 8 * self.width - 1
        u = ~k if k >> top else k
        return k >> top << top | ((u << self.shift) + self.a) & ones(top)

    def _rotated(self, k: int) -> int:
        top = 8 * self.width - 1
        return (k & 1) << top | (k >> 1 << self.shift) & ones(top)

    def _scaled(self, k: int) -> int:
        f = FLOATS[self.width]
        product = f.round(f.whole(k) * f.value(self.a))
        quotient = f.round(product / f.value(self.b))
        x = quotient + f.value(self.c)
        return f.bits(BINARY32.round(x) if self.shift else x)

    def _grid(self, k: int, g: int) -> int:
        f = FLOATS[self.width]
        fraction, bias = f.fraction_bits, f.exponent_bias
        e = min(max(g >> (fraction + 1), fraction + 2), 2 * bias - fraction - 2)
        step = math.ldexp(1, e - bias)
        base = math.ldexp(g & ones(fraction + 1), e - bias - fraction - 1)
        return f.bits(f.whole(k) * step + base)

    def _printed(self, k: int) -> int:
        bits = k & ones(32)
        s = BINARY32.value(bits ^ ones(31) if bits >> 31 else bits)
        b = BINARY64.value(self.b)
        y = s * b if math.isfinite(s) else 0.0
        r = round(y) if abs(y) < 2**51 else 0
        return BINARY64.bits(BINARY64.whole(r) / b)

    def _digits(self, k: int) -> int:
        f, top = FLOATS[self.width], 8 * self.width - 1
        fraction, bias = f.fraction_bits, f.exponent_bias
        u = ~k if k >> top else k
        d = self.a + (u >> self.shift) % 64
        free = (217706 * d + 11264) // 65536 - 1701 + bias
        e = min(max(free, fraction + 2), 2 * bias - fraction - 2)
        note(**{f"step_moved_at_width_{self.width}": (e > free) - (e < free)})
        return k >> top << top | f.bits(math.ldexp(u % 2**self.shift, e - bias))
