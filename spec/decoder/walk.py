"""The walk over the cells of a swept series: what it expects of each, and what it makes of d.

As in maps.py, an operation in binary32 is one in binary64 whose result is rounded again.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .arithmetic import ceil_div, ones, signed
from .features import note
from .maps import BINARY32

Lane = tuple[int, int, int]  # its number, row and column
single = BINARY32.round


class Cell(NamedTuple):
    """What is known of a cell before its residual d. Its value is `guess + sign * d`."""

    lane: int
    element: int
    table: int
    k: int
    guess: int
    sign: int


class Sweep(NamedTuple):
    bits: int  # B
    columns: int  # R
    skew: int
    plane: int
    channels: int  # C
    set_log: int
    rate: int
    first_grade: int
    taps: Sequence[tuple[int, ...]]  # rows and columns of plus, and then of minus
    weights: Sequence[int]

    def walk(
        self, masked: list[int], bias: int | None, residual_of: Callable[[Cell], int]
    ) -> list[int]:
        """Gives the values. `bias` is None if every base is 0."""
        n = len(masked)
        values = [0] * (ceil_div(n, self.columns) * self.columns)
        sizes = [0.0] * n
        for lanes in self._steps(n):
            found = {}
            for lane, r, c in lanes:
                i = r * self.columns + c
                neighbours = self._neighbours(r, c)
                # Only left and above can come first: the others never hold without above.
                value = 0 if bias is None else values[neighbours[0]] if neighbours else bias
                size = self._expected_size([sizes[j] for j in neighbours])
                if not masked[i]:
                    g = max((BINARY32.bits(size) >> 22) - 242, 0)
                    k = max(g - 14, 0) // 2
                    h = self._half_units(values, r, c)
                    cell = Cell(lane, i, g - 2 * k, k, value + (h + 1) // 2, 1 if h % 2 else -1)
                    d = residual_of(cell)
                    value, size = cell.guess + cell.sign * d, self._new_size(size, d, c)
                found[i] = value & ones(self.bits), BINARY32.value(BINARY32.bits(size) >> 15 << 15)
            for i, (value, size) in found.items():
                values[i], sizes[i] = value, size
        return values[:n]

    def _steps(self, n: int) -> Iterator[list[Lane]]:
        """Gives the lanes of each step that are not idle."""
        for band in range(0, n, 32 * self.columns):
            steps: list[list[Lane]] = [[] for _ in range(self.columns + 31 * self.skew)]
            for i in range(band, min(band + 32 * self.columns, n)):
                r, c = divmod(i, self.columns)
                steps[c + r % 32 * self.skew].append((r % 32, r, c))
            yield from steps

    def _reach(self, r: int, c: int, rows: int, columns: int) -> int | None:
        """The cell that a reach leads to, if it holds."""
        holds = r >= rows and 0 <= c - columns < self.columns
        return (r - rows) * self.columns + c - columns if holds else None

    def _neighbours(self, r: int, c: int) -> list[int]:
        reaches = [(0, self.channels)]
        if self.skew:
            reaches += [(1, 0), (1, -self.channels)]
        if self.plane:
            reaches += [(self.plane, 0)]
        return [j for reach in reaches if (j := self._reach(r, c, *reach)) is not None]

    def _expected_size(self, sizes: list[float]) -> float:
        if not sizes:
            return BINARY32.value(242 + self.first_grade << 22)
        total = sizes[0]
        for size in sizes[1:]:
            total = single(total + size)
        return single(total / len(sizes))

    def _half_units(self, values: list[int], r: int, c: int) -> int:
        """Gives h."""
        rounded: Callable[[float], float] = float if self.bits == 64 else single
        sets = ceil_div(len(values) // self.columns, 2**self.set_log)
        first = c % self.channels * len(self.taps) * sets + (r >> self.set_log)
        total = 0.0
        for t, tap in enumerate(self.taps):
            plus, minus = self._reach(r, c, *tap[:2]), self._reach(r, c, *tap[2:])
            if plus is not None and minus is not None:
                difference = rounded(signed(values[plus] - values[minus], self.bits))
                total = rounded(total + rounded(self.weights[first + t * sets] * difference))
        limit = 2**62 if self.bits == 64 else 2**30
        if abs(total) > 2048 * limit:
            note(limited_sum_of_bits=self.bits if total > 0 else -self.bits)
        u = min(max(total / 2048, -limit), limit)
        return int(u) - (u < 0)

    def _new_size(self, e: float, d: int, c: int) -> float:
        a = self.rate if self.skew else max(self.rate, 256 // (c // self.channels + 1))
        f = single(_single_of(abs(signed(d, self.bits))) + 1 / 64)
        return single(e + single(a / 256 * single(f - e)))


def _single_of(x: int) -> float:
    """Rounds once. The bits that binary64 would round away first are folded into one."""
    lost = max(x.bit_length() - 53, 0)
    return single((x >> lost | (x & ones(lost) > 0)) << lost)
