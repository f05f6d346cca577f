"""The pattern of a page's field, which changes elements by their index."""

from typing import NamedTuple

from .arithmetic import ones
from .cursor import Cursor
from .features import note
from .page_list import read_constant
from .verdicts import require

ODD_GROOMED, EVEN_GROOMED, RAMP = 1, 2, 3


class Pattern(NamedTuple):
    kind: int
    bits: int
    term: int
    spared: int

    def apply(self, x: list[int]) -> list[int]:
        if self.kind == RAMP:
            return [(element + i * self.term) & ones(self.bits) for i, element in enumerate(x)]
        groomed = self.kind % 2
        return [
            self._groom(element) if i % 2 == groomed else element for i, element in enumerate(x)
        ]

    def _groom(self, element: int) -> int:
        rest = element & ~self.term
        spared, zero = rest == self.spared & ~self.term, rest & ones(self.bits - 1) == 0
        note(exempt_as_spared=spared and not zero, exempt_as_zero=zero and not spared)
        return element if spared or zero else element ^ self.term


def read_pattern(payload: Cursor, width: int) -> Pattern:
    (kind,) = payload.numbers("I")
    require(ODD_GROOMED <= kind <= RAMP, "a pattern's kind is 1, 2 or 3")
    note(**{f"pattern_of_width_{width}": kind})
    term = read_constant(payload, width)
    return Pattern(kind, 8 * width, term, read_constant(payload, width) if kind != RAMP else 0)
