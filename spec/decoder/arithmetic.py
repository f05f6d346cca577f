"""The integer operations that the specification takes for granted."""

from collections.abc import Iterable


def ceil_div(a: int, b: int) -> int:
    return -(-a // b)


def pad(size: int, unit: int = 16) -> int:
    return unit * ceil_div(size, unit)


def ones(bits: int) -> int:
    return (1 << bits) - 1


def signed(x: int, bits: int) -> int:
    """The low bits of x, read as two's complement."""
    half = 1 << (bits - 1)
    return (x + half) % (2 * half) - half


def undo_zigzag(z: int) -> int:
    """Gives a signed number, for the caller to cut to its elements' bits."""
    return ~(z >> 1) if z & 1 else z >> 1


def little(data: bytes) -> int:
    return int.from_bytes(data, "little")


def bits_of(data: Iterable[int]) -> list[int]:
    return [byte >> i & 1 for byte in data for i in range(8)]


def number_of(bits: list[int]) -> int:
    return sum(bit << i for i, bit in enumerate(bits))


def bit_fields(x: int, *sizes: int) -> list[int]:
    """Cuts x into numbers of so many bits, from its lowest bit up."""
    return [x >> sum(sizes[:i]) & ones(size) for i, size in enumerate(sizes)]
