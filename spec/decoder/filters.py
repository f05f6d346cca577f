"""The near and far filters of a series."""

from collections.abc import Callable
from operator import mul
from typing import NamedTuple

from .arithmetic import ones, signed
from .cursor import Cursor
from .verdicts import require


def guess(total: int) -> int:
    return signed(2048 + total, 64) >> 12


class Filters(NamedTuple):
    near: tuple[int, ...]
    far: list[tuple[int, int]]  # each weight that is not 0, with its offset

    def near_guess(self, s: list[int], i: int) -> int:
        before = s[i - min(i % 512, 8) : i]
        return guess(sum(map(mul, self.near, reversed(before))))

    def far_guess(self, s: list[int], i: int) -> int:
        reach = i - i % 16
        return guess(sum([weight * s[i - at] for weight, at in self.far if at <= reach]))

    def passes(self) -> list[Callable[[list[int], int], int]]:
        """Each gives the guess for element i from the signed elements before it."""
        return [self.near_guess, self.far_guess]

    def apply(self, s: list[int], present: list[int], bits: int) -> None:
        values = [signed(x, bits) for x in s]
        for guess_at in self.passes():
            for i in present:
                values[i] = signed(values[i] + guess_at(values, i), bits)
        s[:] = [x & ones(bits) for x in values]


def read_filters(payload: Cursor) -> Filters:
    near, weights, offsets = payload.numbers("8h"), payload.numbers("16h"), payload.numbers("16I")
    far = [(weight, at) for weight, at in zip(weights, offsets, strict=True) if weight]
    require(all(at >= 16 for _, at in far), "a far offset is at least 16")
    return Filters(near, far)
