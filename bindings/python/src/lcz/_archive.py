"""The members of a compressed tar, found through its member table."""

from __future__ import annotations

import io
import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from ctypes import c_void_p, create_string_buffer, sizeof
from typing import TYPE_CHECKING, NamedTuple

from ._bridge import File
from ._errors import CorruptError, Status, TruncatedError, exception_for
from ._library import Member, RecordInfo, library
from ._options import EngineOptions
from ._reader import RandomAccess, Reader
from ._sources import Part

if TYPE_CHECKING:
    from tarfile import TarInfo

    from typing_extensions import Unpack

_BLOCK_BYTES = 512
_ZEROS_AT_ONCE = 16 << 10
_RECORD_KIND_LOSS = 2
_LOSS_MARK_BYTES = 8
_MOST_LINKS = 40  # as in Linux

# So much of a member is read at once with its header, since each read may be a request.
_FIRST_READ_BYTES = 256 << 10


class _Entry(NamedTuple):
    name: str
    offset: int  # of its first header
    size: int  # of its headers, data and padding


def _loop_from(name: str | os.PathLike[str]) -> OSError:
    return OSError(f"the links from the member {os.fspath(name)!r} form a loop")


class _MemberFile(Reader):
    def __init__(self, name: str, data: Part, archive: Archive) -> None:
        self.name = name
        self._read_from(data)
        self._archive = archive  # which closes its file once nothing refers to it


class Archive(RandomAccess):
    """Any number of threads may open members at once.

    A name is found as a path, so "a/b" finds "./a/b". Of members with one name, the last counts.
    """

    def __init__(self, file: File, **options: Unpack[EngineOptions]) -> None:
        self._entries: list[_Entry] = []
        with self._opening(file, options):
            self._losses = self._find_losses()
            for name, offset, size in self._walk_table():
                if name is None:
                    self._entries += self._scan(offset, offset + size)
                else:
                    self._entries.append(_Entry(os.fsdecode(name).rstrip("/"), offset, size))
        self._by_path: dict[str, list[_Entry]] = {}
        for entry in self._entries:
            self._by_path.setdefault(posixpath.normpath(entry.name), []).append(entry)
        self._folders = set(map(posixpath.dirname, self._by_path))

    def _walk_table(self) -> list[tuple[bytes | None, int, int]]:
        """A range with no name is one that the table does not list."""
        ranges = []
        walk, member = c_void_p(), Member(sizeof(Member))
        with self._source.borrowed() as handle:
            try:
                if status := library.lcz_members_open(handle, walk):
                    raise exception_for(status)
                while (status := library.lcz_members_next(walk, member)) or member.size:
                    if not status:
                        ranges.append((member.name, member.offset, member.size))
                    # The members of a damaged piece come next, as a range with no name.
                    elif status != Status.CORRUPT:
                        message = library.lcz_members_message(walk).decode(errors="replace")
                        raise exception_for(status, message)
            finally:
                library.lcz_members_close(walk)
        return ranges

    def _find_losses(self) -> list[range]:
        """Where a repair has put zeros for lost bytes, or found that any amount may be missing."""
        losses = []
        info, mark = RecordInfo(sizeof(RecordInfo)), create_string_buffer(_LOSS_MARK_BYTES)
        with self._source.borrowed() as handle:
            for record in range(library.lcz_seekable_record_count(handle)):
                failed = library.lcz_seekable_read_record(handle, record, info, mark, len(mark))
                if not failed and (info.kind, info.size) == (_RECORD_KIND_LOSS, len(mark)):
                    zeros = int.from_bytes(mark.raw, "little")
                    losses.append(range(info.offset, info.offset + zeros))
        return losses

    def _read_header(self, offset: int, end: int) -> tuple[TarInfo | None, int]:
        """The member at `offset` and its size with headers and padding, or None at zeros."""
        import tarfile

        part = Part(self._source, end - offset, [(0, end - offset, offset)])
        try:
            tar = tarfile.TarFile(fileobj=io.BufferedReader(part, _BLOCK_BYTES))
        except tarfile.ReadError as error:
            raise tarfile.ReadError(f"no tar header at offset {offset}: {error}") from None
        header = tar.next() if tar.offset else None
        if header and offset + tar.offset > end:
            raise TruncatedError(f"the tar ends inside the member {header.name!r}")
        return header, max(tar.offset, _BLOCK_BYTES)

    def _scan(self, offset: int, end: int) -> Iterator[_Entry]:
        """Goes on past end markers, since tars may have been joined. Other bytes may follow one."""
        from tarfile import ReadError

        start, header = offset, None
        may_end = False
        while offset < end:
            after_member = header is not None
            try:
                header, size = self._read_header(offset, end)
            except ReadError:
                if may_end and not self._has_loss(start, offset):
                    return
                raise
            if header:
                yield _Entry(header.name, offset, size)
            else:
                ahead = self._source.pread(min(end - offset, _ZEROS_AT_ONCE), offset)
                zeros = len(ahead) - len(ahead.lstrip(b"\0"))
                size = max(size, zeros - zeros % _BLOCK_BYTES)
            may_end = header is None and (may_end or after_member)
            offset += size

    def _has_loss(self, start: int, end: int) -> bool:
        return any(loss.start < end and start < loss.stop for loss in self._losses)

    def _find(self, name: str | os.PathLike[str], before: _Entry | None = None) -> _Entry:
        for entry in reversed(self._by_path.get(posixpath.normpath(name), [])):
            if before is None or entry.offset < before.offset:
                return entry
        raise KeyError(f"the archive has no member {os.fspath(name)!r}")

    def _header_of(self, entry: _Entry) -> TarInfo:
        end = entry.offset + entry.size
        if self._has_loss(entry.offset, end):
            raise CorruptError(f"the member {entry.name!r} lost bytes before the file was repaired")
        header, _ = self._read_header(entry.offset, end)
        if header is None or header.name.rstrip("/") != entry.name:
            raise CorruptError(f"the tar lacks {entry.name!r} where the member table has it")
        return header

    def _find_through_folders(self, name: str | os.PathLike[str]) -> _Entry:
        """Follows the links that stand for folders on the way, but not one at the end."""
        path = os.fspath(name)
        for _ in range(_MOST_LINKS):
            parts = path.split("/")
            for depth in range(1, len(parts)):
                folder = posixpath.normpath("/".join(parts[:depth]))
                # What holds members is a folder, and its header need not be read.
                if folder in self._folders or folder not in self._by_path:
                    continue
                if (header := self._header_of(self._find(folder))).issym():
                    rest = "/".join([header.linkname, *parts[depth:]])
                    path = posixpath.join(posixpath.dirname(folder), rest)
                    break
            else:
                return self._find(path)
        raise _loop_from(name)

    def names(self) -> list[str]:
        """Those of all members, in the archive's order and as `tarfile` gives them."""
        return [entry.name for entry in self._entries]

    def info(self, name: str | os.PathLike[str]) -> TarInfo:
        """The member's header, with its size, kind, mode and time."""
        entry = self._find(name)
        header = self._header_of(entry)
        header.offset += entry.offset
        header.offset_data += entry.offset
        return header

    def open(self, name: str | os.PathLike[str]) -> Reader:
        """A binary file that seeks. For a link, it is the member that the link names."""
        entry = self._find_through_folders(name)
        for _ in range(_MOST_LINKS):
            with suppress(CorruptError):  # the read that needs those bytes will say so
                self._source.pread(min(entry.size, _FIRST_READ_BYTES), entry.offset)
            header = self._header_of(entry)
            if header.islnk():
                entry = self._find(header.linkname, before=entry)
            elif header.issym():
                target = posixpath.join(posixpath.dirname(entry.name), header.linkname)
                entry = self._find_through_folders(target)
            elif header.isreg():
                return _MemberFile(entry.name, self._data_of(entry, header), self)
            else:
                kind = IsADirectoryError if header.isdir() else OSError
                raise kind(f"the member {entry.name!r} is not a regular file")
        raise _loop_from(name)

    def _data_of(self, entry: _Entry, header: TarInfo) -> Part:
        ranges, offset = [], entry.offset + header.offset_data
        stored: list[tuple[int, int]] = header.sparse or [(0, header.size)]  # type: ignore[assignment]
        for place, size in stored:
            if size > 0:
                ranges.append((place, size, offset))
                offset += size
        if offset > entry.offset + entry.size or ranges != sorted(ranges):
            raise CorruptError(f"the member {entry.name!r} has a bad map of its holes")
        return Part(self._source, header.size, ranges)

    def read(self, name: str | os.PathLike[str]) -> bytes:
        with self.open(name) as member:
            return member.read()


def open_archive(file: File, **options: Unpack[EngineOptions]) -> Archive:
    """Opens a compressed tar by its path, or on a binary file that can seek."""
    return Archive(file, **options)
