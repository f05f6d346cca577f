"""Turns chunks into original bytes, by the table at the top of pipelines.md."""

from collections.abc import Iterable, Iterator

from .base import decode_based
from .features import note, prefixed
from .pages import decode_pages
from .sections import decode_sections
from .structures import BASED, EXTENDED, PAGES, PARTED, SECTIONS, STORED, ZEROS, ZSTD, Chunk, Record
from .verdicts import Corrupt, NoBase, Unsupported, WrongBase, require
from .xxh3 import xxh3
from .zstd import decode_parted, decode_zstd

KNOWN = ZEROS, STORED, ZSTD, SECTIONS, PAGES, EXTENDED, PARTED, BASED


def decode_chunks(records: Iterable[Record], base: bytes | None = None) -> Iterator[bytes]:
    for record in records:
        if isinstance(record, Chunk):
            original = decode_payload(record.pipeline, record.payload, record.raw_size, base)
            blamed = WrongBase if record.pipeline == BASED else Corrupt
            require(xxh3(original) == record.raw_hash, "a chunk passes its checksum", blamed)
            yield original


def decode_payload(
    pipeline: int, payload: bytes, raw_size: int, base: bytes | None = None
) -> bytes:
    require(pipeline in KNOWN, "the pipeline is known", Unsupported)
    if pipeline == BASED:
        require(base is not None, "a chunk of differences is given its base", NoBase)
        return decode_based(payload, raw_size, base or b"", decode_payload, KNOWN)
    note(pipeline=pipeline)
    if pipeline == ZEROS:
        require(not payload, "a chunk of zeros has no payload")
        return bytes(raw_size)
    if pipeline == STORED:
        require(len(payload) == raw_size, "a stored chunk's sizes are equal")
        return payload
    if pipeline == ZSTD:
        return decode_zstd(payload, raw_size)
    if pipeline == PARTED:
        return decode_parted(payload, raw_size)
    if pipeline in (SECTIONS, EXTENDED):
        return decode_sections(payload, raw_size, extended=pipeline == EXTENDED)
    with prefixed("page_"):
        return decode_pages(payload, raw_size)
