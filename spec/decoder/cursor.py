"""Reads bytes in order, and never past their end."""

import struct

from .verdicts import Corrupt, Refusal, require


class Cursor:
    def __init__(self, data: bytes, name: str, at: int = 0, short: type[Refusal] = Corrupt) -> None:
        """`short` is the verdict if the data, which messages call `name`, ends too soon."""
        self.data = data
        self.name = name
        self.at = at
        self.short = short

    @property
    def left(self) -> int:
        return len(self.data) - self.at

    def peek(self, size: int) -> bytes:
        require(size <= self.left, f"a read passes the end of the {self.name}", self.short)
        return self.data[self.at : self.at + size]

    def take(self, size: int) -> bytes:
        data = self.peek(size)
        self.at += size
        return data

    def numbers(self, layout: str) -> tuple[int, ...]:
        """Little-endian integers, in the notation of the struct module."""
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def part(self, size: int) -> bytes:
        """A part of a page; passes over the ignored bytes after it."""
        data = self.take(size)
        self.take(-self.at % 4)
        return data

    def end_block(self) -> None:
        self.take(-self.at % 16)

    def block(self, size: int) -> bytes:
        """The last `size` bytes of a block; passes over the ignored bytes after them."""
        data = self.take(size)
        self.end_block()
        return data


class Blocks(Cursor):
    """A payload of sections, which is `extended` if its pipeline is 6."""

    def __init__(self, data: bytes, extended: bool) -> None:
        super().__init__(data, "payload")
        self.extended = extended
