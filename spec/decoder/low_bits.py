"""The low bits of residuals: planes, nibbles, pairs and singles."""

from .cursor import Cursor
from .features import note


def unpack_low_bits(data: bytes, ks: list[int]) -> list[int]:
    """Gives 32 numbers of k bits for each k."""
    arrays = Cursor(data, "low bits")
    planes = Cursor(arrays.take(sum(32 * (k // 8) for k in ks)), "planes")
    nibbles = Cursor(arrays.take(sum(16 for k in ks if k & 4)), "nibbles")
    pairs = Cursor(arrays.take(sum(8 for k in ks if k & 2)), "pairs")
    singles = Cursor(arrays.take(sum(4 for k in ks if k & 1)), "singles")

    lows = []
    for k in ks:
        note(k=k)
        low = [0] * 32
        for j in range(k // 8):
            piece = planes.take(32)
            low = [x | piece[i] << 8 * j for i, x in enumerate(low)]
        y = 8 * (k // 8)
        if k & 4:
            piece = nibbles.take(16)
            low = [x | (piece[i % 16] >> 4 * (i // 16) & 15) << y for i, x in enumerate(low)]
        if k & 2:
            piece, at = pairs.take(8), y + (k & 4)
            low = [x | (piece[i % 8] >> 2 * (i // 8) & 3) << at for i, x in enumerate(low)]
        if k & 1:
            piece, at = singles.take(4), y + (k & 6)
            low = [x | (piece[i % 4] >> i // 4 & 1) << at for i, x in enumerate(low)]
        lows += low
    return lows
