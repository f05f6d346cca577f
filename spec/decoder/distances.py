"""The distances of mask 3, match, in sections."""

from .arithmetic import bits_of, ceil_div, number_of
from .cursor import Cursor
from .features import note
from .series import read_series
from .verdicts import require


def read_distances(payload: Cursor, count: int) -> list[int]:
    require(count > 0, "a field with matches has a masked element")
    (size,) = payload.numbers("I")
    plain = Cursor(payload.block(size), "plain bits")
    classes = read_series(payload, count, 4)
    require(max(classes) < 256, "a class is below 256")
    require(classes[0] != 0, "class 0 does not come first")
    note(repeated_distance=0 in classes, several_groups_of_classes=count > 32)

    distances: list[int] = []
    for first in range(0, count, 32):
        group = [(c, max(c // 16 - 1, 0)) for c in classes[first : first + 32]]
        bits = bits_of(plain.take(ceil_div(sum(t for _, t in group), 8)))
        for c, t in group:
            p, bits = number_of(bits[:t]), bits[t:]
            distances.append(((c - 16 * t) << t) + p if c else distances[-1])
            note(plain_bits=t)
    require(plain.left == 0, "the plain bits are used up")
    return distances
