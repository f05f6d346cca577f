"""The Rice codes of pages: classes in unary, and the extra bits of a tail."""

from itertools import pairwise

from .arithmetic import bits_of, number_of
from .features import note
from .verdicts import require


def decode_quotients(
    unary: bytes, extras: bytes, ks: dict[int, int], bits: int
) -> dict[int, list[int]]:
    """Gives 32 quotients for each group that has Rice codes; `ks` holds the k of each."""
    classes = _read_classes(unary, 32 * len(ks))
    for j, k in enumerate(ks.values()):
        require(max(classes[32 * j : 32 * j + 32]) < 2 ** (bits - k), "a class is below 2^(B - k)")
    note(rice_tail=len(extras) > 0)
    quotients = _add_tail(classes, extras) if extras else classes
    return {g: quotients[32 * j : 32 * j + 32] for j, g in enumerate(ks)}


def _read_classes(unary: bytes, count: int) -> list[int]:
    ends = [i for i, bit in enumerate(bits_of(unary)) if bit]
    require(len(ends) == count, "the unary words have a set bit for each class")
    require(any(unary[-4:]), "the last unary word is not 0")
    classes = [end - before - 1 for before, end in pairwise([-1, *ends])]
    require(max(classes) < 32, "a class is below 32")
    longest = 16 + _largest_half(classes)
    require(longest <= 64, "a half takes at most 64 unary bits")
    note(highest_class=31 in classes, half_of_64_unary_bits=longest == 64)
    return classes


def _add_tail(classes: list[int], extras: bytes) -> list[int]:
    sizes = [max(c - 3, 0) for c in classes]
    string = bits_of(extras)
    longest = _largest_half(sizes)
    require(longest <= 32, "a half takes at most 32 extra bits")
    require(sum(sizes) <= len(string), "the extra bits lie within the extras")
    note(half_of_32_extra_bits=longest == 32, unused_extra_word=len(string) - sum(sizes) >= 32)
    quotients = []
    at = 0
    for c, e in zip(classes, sizes, strict=True):
        quotients.append(2 + 2**e + number_of(string[at : at + e]) if e else c)
        at += e
    return quotients


def _largest_half(sizes: list[int]) -> int:
    return max(sum(sizes[first : first + 16]) for first in range(0, len(sizes), 16))
