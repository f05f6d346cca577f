"""Writes the structures of spec/container.md, with every choice left to the caller."""

import struct

from decoder.base import Form
from decoder.checks import check, index_check, payload_check
from decoder.from_front import Stream
from decoder.pipelines import decode_payload
from decoder.structures import (
    CHUNK,
    FOOTER,
    INDEX,
    MAGIC,
    SHORT_FORM,
    SKIPPABLE,
    SKIPPABLE_END,
    Entry,
)
from decoder.xxh3 import xxh3


def sealed(fields: bytes) -> bytes:
    return fields + struct.pack("<I", check(fields))


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % 16)


def skippable(kind: int, data: bytes) -> bytes:
    body = sealed(SKIPPABLE + struct.pack("<II", kind, len(data))) + padded(data)
    return body + sealed(struct.pack("<II", check(body), len(data)) + SKIPPABLE_END)


def short_form(pipeline: int, payload: bytes, raw_size: int, raw_hash: int) -> bytes:
    header = sealed(SHORT_FORM + struct.pack("<HB", len(payload), pipeline))
    saved, body = raw_size - len(payload), padded(payload)
    return header + body + struct.pack("<QHHI", raw_hash, saved, raw_size, payload_check(body))


def base_tail(differences: bytes, offset: int, form: Form, inner: int) -> bytes:
    fields = (form.head, form.big_endian, form.is_float, form.zigzag, form.order, inner)
    bits = sum(field << shift for field, shift in zip(fields, (2, 5, 6, 7, 8, 10), strict=True))
    return struct.pack(
        "<QQ", xxh3(differences), offset | (bits | form.width.bit_length() - 1) << 48
    )


class Frame:
    def __init__(self, stream: Stream, chunk_log: int = 21, optional_flags: int = 0) -> None:
        self.stream = stream
        self.position = stream.position
        self.continues = stream.frames > 0
        self.data = bytearray(sealed(MAGIC + bytes([1, self.continues, optional_flags, chunk_log])))
        self.chunks: list[Entry] = []
        self.skippables: list[Entry] = []

    def add_chunk(self, pipeline: int, payload: bytes, raw_size: int, base: bytes = b"") -> bytes:
        """Gives the chunk's original bytes."""
        original = decode_payload(pipeline, payload, raw_size, base)
        self.add_hashed_chunk(pipeline, payload, raw_size, xxh3(original))
        return original

    def add_hashed_chunk(self, pipeline: int, payload: bytes, raw_size: int, raw_hash: int) -> None:
        self.chunks.append(self._next_entry())
        fields = struct.pack(
            "<IIIQQ", pipeline, raw_size, len(payload), raw_hash, self.stream.position
        )
        self.stream.add(raw_size, raw_hash)
        fields += struct.pack("<III", payload_check(padded(payload)), self.stream.tag, 0)
        self.data += sealed(CHUNK + fields) + padded(payload)

    def add_skippable(self, kind: int, data: bytes) -> None:
        self.skippables.append(self._next_entry())
        self.data += skippable(kind, data)

    def finish(self, continued: bool = False) -> bytes:
        stream, entries = self.stream, self.chunks + self.skippables
        counts = struct.pack("<HH", len(self.chunks), len(self.skippables))
        self.data += padded(INDEX + counts + b"".join(struct.pack("<II", *e) for e in entries))
        raw_size, flags = stream.position - self.position, continued + 2 * self.continues
        self.data += sealed(
            struct.pack("<QQII", self.position, stream.digest, len(self.data) + 48, raw_size)
            + counts
            + struct.pack("<HHII", stream.frames % 2**16, flags, stream.tag, index_check(entries))
            + FOOTER
        )
        stream.frames += 1
        return bytes(self.data)

    def _next_entry(self) -> Entry:
        return self.stream.position - self.position, len(self.data)
