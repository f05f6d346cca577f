"""Writes bitmaps and the distances of matches, picked at random."""

import struct
from itertools import pairwise

from decoder.bitmap import EDGES, layer_sizes
from decoder.distances import NUDGES
from dice import Dice
from random_series import write_series_of


def pick_bits(dice: Dice, n: int) -> list[int]:
    """Noise of some density, or runs of some length."""
    if dice.chance(0.5):
        density = dice.choice([0, 0.002, 0.05, 0.05, 0.5, 0.5, 0.95, 1])
        return [dice.chance(density) for _ in range(n)]
    longest, bit = dice.size(1, n), dice.getrandbits(1)
    bits: list[int] = []
    while len(bits) < n:
        bits += [bit] * dice.randint(1, longest)
        bit ^= 1
    return bits[:n]


def write_bitmap(dice: Dice, bits: list[int]) -> bytes:
    depth, sizes = dice.randint(0, 3), layer_sizes(len(bits))
    needless = dice.choice([0, 0, 0.1, 1])
    kept = [b"", b"", b""]
    layer = dice.bit_string([(bit, 1) for bit in bits], sizes[0])
    for d in range(depth):
        predicted = [0] + [0xFF * (byte >> 7) for byte in layer]
        keep = [byte != predicted[j] or dice.chance(needless) for j, byte in enumerate(layer)]
        kept[d] = bytes(byte for j, byte in enumerate(layer) if keep[j])
        layer = dice.bit_string([(bit, 1) for bit in keep], sizes[d + 1])
    return struct.pack("<4I", depth, *map(len, kept)) + dice.block(b"".join(kept) + layer)


def write_mask(dice: Dice, bits: list[int]) -> bytes:
    edges = [i for i, (before, bit) in enumerate(pairwise([0, *bits])) if bit != before]
    if dice.extended and 1 <= len(edges) <= len(bits) // 4 and dice.chance(0.7):
        return struct.pack("<4I", EDGES, len(edges), 0, 0) + _write_places(dice, edges)
    return write_bitmap(dice, bits)


def write_distances(dice: Dice, masked: list[int]) -> bytes:
    indices = [i for i, bit in enumerate(masked) if bit]
    if not dice.extended or dice.chance(0.3):
        return _write_classes(dice, indices, bytes(4 * dice.extended), nudges=0)
    runs = dice.choice([dice.size, dice.edgy])(1, len(indices))
    places = [0, *sorted(dice.sample(range(1, len(indices)), runs - 1))]
    classes = _write_classes(dice, [indices[j] for j in places], struct.pack("<I", runs), NUDGES)
    return classes + _write_places(dice, places)


def _write_classes(dice: Dice, indices: list[int], runs: bytes, nudges: int) -> bytes:
    """Picks a distance that each of these elements may have."""
    repeats, reach = dice.choice([0, 0.5, 0.99]), dice.choice([1, 4, 100, 2**19 - 1, 2**19 - 1])
    classes: list[int] = []
    plain: list[tuple[int, int]] = []
    distance = 0
    for i in indices:
        nudge = dice.randint(-8, 8) if nudges else 0
        if 1 <= distance + nudge <= i and dice.chance(repeats):
            distance, t = distance + nudge, 0
            classes.append((2 * abs(nudge) - 1 - (nudge < 0)) if nudge else nudges)
        else:
            distance = dice.choice([dice.size, dice.edgy])(1, min(i, reach))
            t = max(distance.bit_length() - 5, 0)
            classes.append(nudges + 16 * t + (distance >> t))
        plain.append((distance % 2**t, t))
    bits = b"".join(dice.bit_string(plain[at : at + 32]) for at in range(0, len(plain), 32))
    block = dice.block(struct.pack("<I", len(bits)) + runs + bits)
    return block + write_series_of(dice, classes, [0] * len(classes), 4)


def _write_places(dice: Dice, places: list[int]) -> bytes:
    steps = [place - before for before, place in pairwise([0, *places])]
    return write_series_of(dice, steps, [0] * len(steps), 4)
