"""The structures of container.md, each with the rules that it must keep on its own."""

from typing import NamedTuple

from .arithmetic import pad
from .checks import check, is_sealed, payload_check
from .cursor import Cursor
from .features import note
from .verdicts import NotLcz, Truncated, Unsupported, require

MAGIC = b"\x8cLCZ\r\n\x1a\n"
CHUNK = b"\x8cCHK"
SKIPPABLE = b"\x8cSKP"
SKIPPABLE_END = b"\x8cSKE"
INDEX = b"\x8cIDX"
FOOTER = b"\x8cEND"
SHORT_FORM = MAGIC + b"\3"

ZEROS, STORED, ZSTD, SECTIONS, PAGES, EXTENDED, PARTED, BASED = 0, 1, 2, 3, 5, 6, 7, 8
WITH_ZSTD = ZSTD, PARTED
CONTINUED, CONTINUES = 1, 2

MAX_CHUNKS = 16384
MAX_SKIPPABLES = 1024
MAX_FRAME_RAW_SIZE = 2**30
MAX_SKIPPABLE_SIZE = 2**20
MAX_SHORT_SIZE = 32768


class Header(NamedTuple):
    continues: bool
    gpu_decodable: bool
    chunk_log: int


class Chunk(NamedTuple):
    pipeline: int
    raw_size: int
    raw_hash: int
    position: int
    tag: int
    payload: bytes


class Skippable(NamedTuple):
    kind: int
    data: bytes


class Footer(NamedTuple):
    position: int
    digest: int
    frame_size: int
    raw_size: int
    chunks: int
    skippables: int
    frame_number: int
    flags: int
    tag: int
    index_check: int


# A stream's first header stands among the records, to mark where the stream starts.
Record = Header | Chunk | Skippable
Entry = tuple[int, int]  # raw_offset, record_offset


def open_file(data: bytes) -> Cursor:
    require(MAGIC.startswith(data[:8]), "a file starts with the magic number", NotLcz)
    return Cursor(data, "file", short=Truncated)


def read_header(file: Cursor) -> Header:
    require(is_sealed(file.peek(16)), "a frame header passes its check")
    require(file.take(8) == MAGIC, "a frame starts with the magic number")
    version, required, optional, chunk_log = file.numbers("4B4x")
    require(version == 1, "the version is 1", Unsupported)
    require(required <= 1, "no reserved required flag is set", Unsupported)
    require(chunk_log <= 21, "chunk_log is at most 21", Unsupported)
    require(chunk_log >= 12, "chunk_log is at least 12")
    note(chunk_log=chunk_log, gpu_decodable=optional & 1, unknown_optional_flags=optional > 1)
    return Header(bool(required), bool(optional & 1), chunk_log)


def read_chunk(file: Cursor, frame: Header) -> Chunk:
    require(is_sealed(file.peek(48)), "a chunk header passes its check")
    pipeline, raw_size, stored_size, raw_hash, position = file.numbers("4xIIIQQ")
    expected_check, tag, reserved = file.numbers("III4x")
    require(reserved == 0, "a chunk's reserved field is 0", Unsupported)
    require(1 <= raw_size <= 2**frame.chunk_log, "raw_size is from 1 to 2^chunk_log")
    require(stored_size <= raw_size, "stored_size is at most raw_size")
    require(
        not (frame.gpu_decodable and pipeline in WITH_ZSTD), "a GPU-decodable frame has no zstd"
    )
    payload = _checked_payload(file.take(pad(stored_size)), stored_size, expected_check)
    note(full_chunk_of_log=frame.chunk_log if raw_size == 2**frame.chunk_log else 0)
    return Chunk(pipeline, raw_size, raw_hash, position, tag, payload)


def _checked_payload(padded: bytes, stored_size: int, expected_check: int) -> bytes:
    require(payload_check(padded) == expected_check, "a payload passes its check")
    require(not any(padded[stored_size:]), "a payload's padding is zero")
    return padded[:stored_size]


def is_short_form(file: Cursor) -> bool:
    return file.data.startswith(SHORT_FORM, file.at)


def read_short_header(file: Cursor) -> tuple[int, int]:
    """Gives stored_size and pipeline."""
    require(is_sealed(file.peek(16)), "a short form's header passes its check")
    stored_size, pipeline = file.numbers("9xHB4x")
    require(stored_size <= MAX_SHORT_SIZE, "a short form's stored_size is at most 32,768")
    return stored_size, pipeline


def read_short_form(file: Cursor) -> tuple[Header, Chunk]:
    """Gives the records of the frame of version 1 that would hold the same."""
    stored_size, pipeline = read_short_header(file)
    padded = file.take(pad(stored_size))
    raw_hash, saved, raw_size, expected_check = file.numbers("QHHI")
    require(saved == raw_size - stored_size, "saved is raw_size less stored_size")
    require(1 <= raw_size <= MAX_SHORT_SIZE, "a short form's raw_size is from 1 to 32,768")
    payload = _checked_payload(padded, stored_size, expected_check)
    note(short_pipeline=pipeline, full_short_form=raw_size == MAX_SHORT_SIZE)
    header = Header(continues=False, gpu_decodable=pipeline not in WITH_ZSTD, chunk_log=15)
    return header, Chunk(pipeline, raw_size, raw_hash, 0, raw_hash % 2**32, payload)


def read_skippable(file: Cursor) -> Skippable:
    start = file.at
    require(is_sealed(file.peek(16)), "a skippable record's header passes its check")
    kind, size = file.numbers("4xII4x")
    require(size <= MAX_SKIPPABLE_SIZE, "a skippable record has at most 1 MiB of data")
    padded = file.take(pad(size))
    body = file.data[start : file.at]
    require(is_sealed(file.peek(16)), "a skippable record's end passes its check")
    body_check, size_again = file.numbers("II")
    require(file.take(8)[:4] == SKIPPABLE_END, "a skippable record has its end marker")
    require(size_again == size, "a skippable record has the same size at both ends")
    require(check(body) == body_check, "a skippable record's data passes its check")
    require(not any(padded[size:]), "a skippable record's padding is zero")
    note(skippable_kind=kind, empty_skippable=size == 0)
    return Skippable(kind, padded[:size])


def index_size(entries: int) -> int:
    return pad(8 + 8 * entries)


def read_index(file: Cursor, chunks: int, skippables: int) -> list[Entry]:
    """An index has no check of its own, so the caller says how many entries to expect."""
    index = Cursor(file.take(index_size(chunks + skippables)), "index")
    require(index.take(4) == INDEX, "an index starts with its marker")
    require(index.numbers("HH") == (chunks, skippables), "an index counts its frame's records")
    numbers = index.numbers(f"{2 * (chunks + skippables)}I")
    note(index_padding=index.left)
    require(not any(index.take(index.left)), "an index's padding is zero")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def read_footer(file: Cursor) -> Footer:
    require(is_sealed(file.peek(48)), "a footer passes its check")
    footer = Footer(*file.numbers("QQIIHHHHII"))
    require(file.take(8)[:4] == FOOTER, "a footer has its marker")
    require(footer.flags <= CONTINUED | CONTINUES, "no reserved footer flag is set", Unsupported)
    require(footer.position < 2**63, "a footer's position is below 2^63")
    check_limits(footer.chunks, footer.skippables, footer.raw_size)
    note(footer_flags=footer.flags)
    return footer


def check_limits(chunks: int, skippables: int, raw_size: int) -> None:
    require(chunks <= MAX_CHUNKS, "a frame has at most 16,384 chunks")
    require(skippables <= MAX_SKIPPABLES, "a frame has at most 1,024 skippable records")
    require(raw_size <= MAX_FRAME_RAW_SIZE, "a frame has at most 1 GiB of original bytes")
