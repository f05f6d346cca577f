"""Writes bitmaps and the distances of matches, picked at random."""

import struct

from decoder.bitmap import layer_sizes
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


def write_distances(dice: Dice, masked: list[int]) -> bytes:
    repeats, reach = dice.choice([0, 0.5, 0.99]), dice.choice([1, 4, 100, 2**19 - 1, 2**19 - 1])
    classes: list[int] = []
    plain: list[tuple[int, int]] = []
    for i in (i for i, bit in enumerate(masked) if bit):
        if classes and dice.chance(repeats):
            distance = 0
        else:
            distance = dice.choice([dice.size, dice.edgy])(1, min(i, reach))
        t = max(distance.bit_length() - 5, 0)
        classes.append(16 * t + (distance >> t))
        plain.append((distance % 2**t, t))
    bits = b"".join(dice.bit_string(plain[at : at + 32]) for at in range(0, len(plain), 32))
    block = dice.block(struct.pack("<I", len(bits)) + bits)
    return block + write_series_of(dice, classes, [0] * len(classes), 4)
