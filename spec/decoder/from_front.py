"""Reads a file from the front, and verifies all of it but what the payloads decode to."""

from collections.abc import Iterator
from dataclasses import dataclass

from .checks import index_check, term
from .cursor import Cursor
from .features import note
from .structures import (
    CHUNK,
    CONTINUED,
    CONTINUES,
    INDEX,
    MAGIC,
    SKIPPABLE,
    Chunk,
    Entry,
    Footer,
    Header,
    Record,
    check_limits,
    is_short_form,
    open_file,
    read_chunk,
    read_footer,
    read_header,
    read_index,
    read_short_form,
    read_skippable,
)
from .verdicts import Truncated, require


@dataclass
class Stream:
    """What a stream has held so far."""

    position: int = 0
    digest: int = 0
    tag: int = 0
    frames: int = 0
    continued: bool = False

    def add(self, raw_size: int, raw_hash: int) -> None:
        if self.position == 0:
            self.tag = raw_hash % 2**32
        self.digest = (self.digest + term(raw_hash, self.position)) % 2**64
        self.position += raw_size


def read_from_front(data: bytes) -> Iterator[Record]:
    file = open_file(data)
    stream = Stream()
    while file.left or file.at == 0:
        require(
            _may_start(file, MAGIC) or _may_start(file, SKIPPABLE), "no garbage follows a frame"
        )
        if file.peek(4) == SKIPPABLE:
            note(skippable_between_frames=stream.continued)
            yield read_skippable(file)
            continue
        if is_short_form(file):
            records = read_short_form(file)  # its version counts only once it has passed its check
            require(not stream.continued, "no short form follows a continued frame", Truncated)
            yield from records
            continue
        start = file.at
        header = read_header(file)
        if stream.continued:
            require(header.continues, "the frame after a continued one continues it", Truncated)
        else:
            require(not header.continues, "only a continued frame is continued")
            note(later_stream=start > 0)
            stream = Stream()
            yield header
        yield from _read_frame(file, start, header, stream)
    require(not stream.continued, "a file does not end with a continued frame", Truncated)


def _may_start(file: Cursor, marker: bytes) -> bool:
    """Whether the input goes on with the marker, or ends inside it."""
    return marker.startswith(file.data[file.at : file.at + len(marker)])


def _read_frame(file: Cursor, start: int, header: Header, stream: Stream) -> Iterator[Record]:
    position = stream.position
    chunks: list[Entry] = []
    skippables: list[Entry] = []
    while (marker := file.peek(4)) != INDEX:
        require(marker in (CHUNK, SKIPPABLE), "a frame holds chunks and skippable records")
        entry = (stream.position - position, file.at - start)
        record = read_chunk(file, header) if marker == CHUNK else read_skippable(file)
        if isinstance(record, Chunk):
            require(record.position == stream.position, "a chunk follows the one before")
            stream.add(record.raw_size, record.raw_hash)
            require(record.tag == stream.tag, "a chunk has its stream's tag")
            chunks.append(entry)
        else:
            skippables.append(entry)
        check_limits(len(chunks), len(skippables), stream.position - position)
        yield record

    entries = read_index(file, len(chunks), len(skippables))
    require(entries == chunks + skippables, "an index lists its frame's records")
    footer = read_footer(file)
    expected = Footer(
        position=position,
        digest=stream.digest,
        frame_size=file.at - start,
        raw_size=stream.position - position,
        chunks=len(chunks),
        skippables=len(skippables),
        frame_number=stream.frames % 2**16,
        flags=footer.flags & CONTINUED | CONTINUES * header.continues,
        tag=stream.tag,
        index_check=index_check(entries),
    )
    for name, found, computed in zip(Footer._fields, footer, expected, strict=True):
        require(found == computed, f"a footer's {name} follows from what came before")
    note(skippable_in_frame=bool(skippables))
    if not chunks:
        note(empty_frame_flags=footer.flags)
    stream.frames += 1
    stream.continued = bool(footer.flags & CONTINUED)
