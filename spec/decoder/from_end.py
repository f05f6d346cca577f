"""Reads a file from the end: walks back over the footers, then follows the indexes."""

from collections.abc import Iterator

from .arithmetic import little, pad
from .checks import index_check, is_sealed
from .cursor import Cursor
from .structures import (
    CHUNK,
    CONTINUED,
    CONTINUES,
    FOOTER,
    MAX_SHORT_SIZE,
    SKIPPABLE,
    SKIPPABLE_END,
    Chunk,
    Footer,
    Record,
    index_size,
    is_short_form,
    open_file,
    read_chunk,
    read_footer,
    read_header,
    read_index,
    read_short_form,
    read_short_header,
    read_skippable,
)
from .verdicts import Truncated, require

Part = tuple[int, Footer | None]  # where a frame, or a skippable record outside one, starts
SHORT = Footer(*[0] * len(Footer._fields))  # stands for a short form: a stream in one frame


def read_from_end(data: bytes) -> Iterator[Record]:
    file = open_file(data)
    (read_short_header if is_short_form(file) else read_header)(file)
    parts = _walk(data)
    _check_streams([footer for _, footer in parts if footer])
    for start, footer in parts:
        if footer is SHORT:
            yield from read_short_form(Cursor(data, "file", start))
        elif footer:
            yield from _read_frame(data[start : start + footer.frame_size], footer)
        else:
            yield read_skippable(Cursor(data, "file", start))


def _walk(data: bytes) -> list[Part]:
    parts: list[Part] = []
    end = len(data)
    while end > 0:
        marker = data[end - 8 : end - 4] if end >= 48 else b""
        footer = None
        if marker == FOOTER:
            footer = read_footer(Cursor(data, "file", end - 48))
            size = footer.frame_size
            least = 16 + index_size(footer.chunks + footer.skippables) + 48
            require(size % 16 == 0 and least <= size <= end, "a frame fits where it stands")
        elif marker != SKIPPABLE_END:
            footer, size = SHORT, _size_of_short_form(data, end)
        else:
            require(is_sealed(data[end - 16 : end]), "a skippable record's end passes its check")
            size = 32 + pad(little(data[end - 12 : end - 8]))
            require(size < end, "a skippable record fits where it stands")
            record = Cursor(data[end - size : end], "record")
            require(record.peek(4) == SKIPPABLE, "a skippable record starts where its end says")
            read_skippable(record)
            require(record.left == 0, "a skippable record has the same size at both ends")
        end -= size
        parts.append((end, footer))
    return parts[::-1]


def _size_of_short_form(data: bytes, end: int) -> int:
    saved, raw_size = little(data[end - 8 : end - 6]), little(data[end - 6 : end - 4])
    size = 32 + pad(raw_size - saved)
    possible = 1 <= raw_size <= MAX_SHORT_SIZE and saved <= raw_size and size <= end
    found = possible and is_short_form(Cursor(data, "file", end - size))
    require(found, "a footer, a skippable record or a short form ends here", Truncated)
    stored_size, _ = read_short_header(Cursor(data, "file", end - size))
    require(stored_size == raw_size - saved, "a tail agrees with the header that it leads to")
    return size


def _check_streams(footers: list[Footer]) -> None:
    position, number, tag, continued = 0, 0, 0, False
    for footer in footers:
        if continued:
            require(bool(footer.flags & CONTINUES), "a continued frame is continued", Truncated)
        else:
            require(not footer.flags & CONTINUES, "only a continued frame is continued")
            position, number, tag = 0, 0, 0
        require(footer.position == position, "a footer's position follows from the one before")
        require(footer.frame_number == number % 2**16, "frames are numbered in order")
        if position > 0 or footer.raw_size == 0:
            require(footer.tag == tag, "a footer has its stream's tag")
        position, number, tag = position + footer.raw_size, number + 1, footer.tag
        continued = bool(footer.flags & CONTINUED)
    require(not continued, "a file does not end with a continued frame", Truncated)


def _read_frame(frame: bytes, footer: Footer) -> Iterator[Record]:
    index_at = len(frame) - 48 - index_size(footer.chunks + footer.skippables)
    entries = read_index(Cursor(frame, "frame", index_at), footer.chunks, footer.skippables)
    require(index_check(entries) == footer.index_check, "an index passes its check")
    file = Cursor(frame[:index_at], "frame's records")
    header = read_header(file)
    require(header.continues == bool(footer.flags & CONTINUES), "header and footer agree")
    if not header.continues:
        yield header

    chunks, skippables = entries[: footer.chunks][::-1], entries[footer.chunks :][::-1]
    raw_offset = 0
    while chunks or skippables:
        is_chunk = bool(chunks) and chunks[-1][1] == file.at
        listed = chunks if is_chunk else skippables
        require(listed[-1:] == [(raw_offset, file.at)], "an index lists its frame's records")
        listed.pop()
        require(file.peek(4) == (CHUNK if is_chunk else SKIPPABLE), "an entry leads to a marker")
        record = read_chunk(file, header) if is_chunk else read_skippable(file)
        if isinstance(record, Chunk):
            require(record.position == footer.position + raw_offset, "a chunk is in its place")
            require(record.tag == footer.tag, "a chunk has its stream's tag")
            raw_offset += record.raw_size
        yield record
    require(file.left == 0, "an index lists all of its frame's records")
    require(raw_offset == footer.raw_size, "a frame's chunks add up to its raw_size")
