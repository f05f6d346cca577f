"""The member table of members.md."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .cursor import Cursor
from .features import note
from .structures import Chunk, Header, Record
from .verdicts import require

MEMBER_TABLE = 1


class Member(NamedTuple):
    offset: int  # in the original bytes of the whole file
    extent: int
    name: bytes  # empty for blocks that hold no member


def list_members(records: Iterable[Record]) -> Iterator[Member]:
    """The entries of all pieces. Stops at a corrupt piece, without giving any of its entries."""
    end = earliest = 0
    for record in records:
        if isinstance(record, Header):
            earliest = end
        elif isinstance(record, Chunk):
            end += record.raw_size
        elif record.kind == MEMBER_TABLE:
            yield from read_piece(record.data, earliest, end)
            earliest = end


def read_piece(data: bytes, earliest: int, end: int) -> list[Member]:
    piece = Cursor(data, "piece")
    entries: list[tuple[int, bytes]] = []
    name = b""
    while piece.left:
        blocks, kept, added = _number(piece), _number(piece), _number(piece)
        require(blocks >= 1, "an entry has at least one block")
        require(kept <= len(name), "an entry keeps no more than the name before it")
        name = name[:kept] + piece.take(added)
        require(0 not in name, "a name has no zero byte")
        require(len(name) <= 65535, "a name has at most 65,535 bytes")
        require(len(name) <= 512 * blocks, "a name is no longer than its extent")
        note(name_keeps_bytes=kept > 0, empty_name=not name)
        entries.append((512 * blocks, name))

    offset = end - sum(extent for extent, _ in entries)
    require(offset >= earliest, "a piece starts in its stream, and after the piece before")
    note(empty_piece=not entries, unlisted_range=offset > earliest)
    members = []
    for extent, name in entries:
        members.append(Member(offset, extent, name))
        offset += extent
    return members


def _number(piece: Cursor) -> int:
    number = size = 0
    byte = 0x80
    while byte & 0x80:
        require(size < 8, "a number has at most 8 bytes")
        (byte,) = piece.take(1)
        number |= (byte & 0x7F) << 7 * size
        size += 1
    note(number_size=size)
    return number
