"""The distances of mask 3, match, in sections."""

from itertools import pairwise

from .arithmetic import bits_of, ceil_div, number_of, undo_zigzag
from .cursor import Blocks, Cursor
from .features import note
from .places import read_places
from .series import read_series
from .verdicts import require

NUDGES = 16  # the classes of runs that come before those of sections


def read_distances(payload: Blocks, count: int) -> list[int]:
    require(count > 0, "a field with matches has a masked element")
    (size,) = payload.numbers("I")
    (runs,) = payload.numbers("I") if payload.extended else (0,)
    require(runs <= count, "there are no more runs than masked elements")
    plain = Cursor(payload.block(size), "plain bits")
    classes = read_series(payload, runs or count, 4)
    if payload.extended:
        note(distances_in_runs=runs > 0)
    if not runs:
        require(classes[0] != 0, "class 0 does not come first")
        return _distances_of(classes, plain, nudges=0)

    distances = _distances_of(classes, plain, NUDGES)
    require(min(distances) >= 1, "the distance of a run is at least 1")
    places = read_places(payload, runs, count)
    require(places[0] == 0, "the first run starts at 0")
    lengths = [end - start for start, end in pairwise([*places, count])]
    return [d for d, length in zip(distances, lengths, strict=True) for _ in range(length)]


def _distances_of(classes: list[int], plain: Cursor, nudges: int) -> list[int]:
    """Here a class below 0 is one that nudges the distance before it."""
    classes = [c - nudges for c in classes]
    require(max(classes) < 256, "a class is below 256, or in runs below 272")
    note(repeated_distance=0 in classes, several_groups_of_classes=len(classes) > 32)
    distances = [0]
    for first in range(0, len(classes), 32):
        group = [(c, max(c // 16 - 1, 0)) for c in classes[first : first + 32]]
        bits = bits_of(plain.take(ceil_div(sum(t for _, t in group), 8)))
        for c, t in group:
            p, bits = number_of(bits[:t]), bits[t:]
            if c > 0:
                distances.append(((c - 16 * t) << t) + p)
            else:
                distances.append(distances[-1] + (undo_zigzag(c + nudges + 1) if c else 0))
            note(plain_bits=t)
            if nudges:
                note(class_of_run=c + nudges)
    require(plain.left == 0, "the plain bits are used up")
    return distances[1:]
