"""The checks and sums of container.md."""

import struct

from .arithmetic import little
from .xxh3 import xxh3

G = 0x9E3779B97F4A7C15


def check(data: bytes) -> int:
    return xxh3(data) % 2**32


def is_sealed(structure: bytes) -> bool:
    """Whether the last four bytes are the check of the others."""
    return little(structure[-4:]) == check(structure[:-4])


def payload_check(padded: bytes) -> int:
    words: tuple[int, ...] = struct.unpack(f"<{len(padded) // 4}I", padded)
    return sum(word * (2 * i + 1) for i, word in enumerate(words)) % 2**32


def term(value: int, place: int) -> int:
    x = (value + (place + 1) * G) % 2**64
    x = (x ^ x >> 32) * G % 2**64
    x = (x ^ x >> 29) * G % 2**64
    return x ^ x >> 32


def index_check(entries: list[tuple[int, int]]) -> int:
    return sum(term(raw + (record << 32), i) for i, (raw, record) in enumerate(entries)) % 2**32
