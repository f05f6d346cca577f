"""The library's two readers as raw files, one that seeks and one for pipes, and parts of them."""

from __future__ import annotations

import ctypes
import errno
import io
import operator
import os
import sys
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from ctypes import c_size_t, c_void_p
from typing import TYPE_CHECKING

from ._bridge import Input
from ._context import BorrowedContext, Context
from ._errors import Status, TruncatedError, exception_for
from ._library import STEP_BYTES, library
from ._memory import HeldBuffer, grown_bytes

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Source(io.RawIOBase):
    """Seeks as gzip does: never past either end."""

    _position = 0

    def _measure(self) -> int:
        raise NotImplementedError

    def _move_to(self, position: int) -> None:
        raise NotImplementedError

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        if whence == os.SEEK_CUR:
            offset += self._position
        elif whence == os.SEEK_END:
            offset += self._measure()
            if offset < 0:
                # As for a real file; zipfile relies on the type.
                raise OSError(errno.EINVAL, "cannot seek before the start")
        elif whence != os.SEEK_SET:
            raise ValueError(f"whence must be 0, 1 or 2, not {whence}")
        self._move_to(max(0, offset))
        return self._position


class SizedSource(_Source):
    """Has a known size, and reads at any offset."""

    size: int

    def _read_step(self, address: int, size: int, offset: int) -> int:
        """Reads at least one byte, unless the offset is at the end."""
        raise NotImplementedError

    def _measure(self) -> int:
        return self.size

    def _move_to(self, position: int) -> None:
        self._position = min(position, self.size)

    def readinto(self, buffer: Buffer, /) -> int:
        with HeldBuffer(buffer, writable=True) as target:
            got = self._read_step(*target, self._position)
        self._position += got
        return got

    def readall(self) -> bytes:
        data = self.pread(self.size, self._position)
        self._position += len(data)
        return data

    def pread(self, size: int, offset: int) -> bytes:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        size, offset = operator.index(size), operator.index(offset)
        if size < 0 or offset < 0:
            raise ValueError("the size and the offset must not be negative")
        size = max(0, min(size, self.size - offset))
        return grown_bytes(size, lambda at, room, done: self._read_step(at, room, offset + done))

    def fill(self, address: int, size: int, offset: int) -> None:
        if offset + size > self.size:
            raise TruncatedError(f"the data ends at {self.size}, before offset {offset + size}")
        done = 0
        while done < size:
            done += self._read_step(address + done, size - done, offset + done)


class Part(SizedSource):
    """Ranges of another source, as one file with zeros between them.

    Each of the `ranges`, which are in order, gives its place here, its size and its offset there.
    """

    def __init__(self, whole: SizedSource, size: int, ranges: list[tuple[int, int, int]]) -> None:
        self._whole = whole
        self._ranges = [(0, 0, 0), *ranges, (size, 0, 0)]
        self.size = size

    def _read_step(self, address: int, size: int, offset: int) -> int:
        if offset >= self.size:
            return 0
        after = bisect_right(self._ranges, offset, key=operator.itemgetter(0))
        start, length, source = self._ranges[after - 1]
        size = min(size, self.size - offset)
        if offset < start + length:
            size = min(size, start + length - offset)
            return self._whole._read_step(address, size, source + offset - start)
        size = min(size, self._ranges[after][0] - offset)
        ctypes.memset(address, 0, size)
        return size


class SeekableSource(SizedSource):
    """A lcz_seekable. Its last user frees it, so any thread may close the file.

    A finalizer could do that, but would swallow a Ctrl-C.
    """

    def __init__(self, file: Input, options: Mapping[str, object]) -> None:
        self._file = file
        self._handle = c_void_p()
        # Lists, since their changes are atomic with no lock that a fork could leave held.
        self._users: list[None] = []
        self._unfreed = [self._handle]
        self._callback = file.pread
        self._base = None
        descriptor = file.descriptor()
        # Threads that read ahead would move a borrowed file while its owner uses it.
        threads = {"threads": 1} if descriptor is None else {}
        with BorrowedContext({**options, **threads}) as context:
            if descriptor is None:
                source = (library.lcz_python_pread, self._callback, file.measure())
                status = library.lcz_seekable_open_callback(context.handle, *source, self._handle)
            else:
                status = library.lcz_seekable_open_fd(context.handle, descriptor, self._handle)
            context.check(status)
            self._base = context.take_base()
        self.size = library.lcz_seekable_size(self._handle)

    @contextmanager
    def borrowed(self) -> Iterator[c_void_p]:
        """Lends the handle to a `with` block. Closing the file meanwhile does not free it."""
        self._users.append(None)
        try:
            if self.closed:
                raise ValueError("I/O operation on closed file")
            yield self._handle
        finally:
            self._users.pop()
            self._free_if_done()

    def failure(self, status: int) -> Exception:
        """Needs the handle borrowed."""
        text = ctypes.create_string_buffer(512)
        library.lcz_seekable_message(self._handle, text, len(text))
        return self._file.explain(exception_for(status, text.value.decode(errors="replace")))

    def _read_step(self, address: int, size: int, offset: int) -> int:
        """The good bytes before damage are a short read. The next step then meets the damage."""
        got = c_size_t()
        with self.borrowed() as handle:
            status = library.lcz_seekable_pread(handle, address, min(size, STEP_BYTES), offset, got)
            if status and not got.value:
                raise self.failure(status)
        return got.value

    def _free_if_done(self) -> None:
        if self.closed and not self._users:
            with suppress(IndexError):
                library.lcz_seekable_close(self._unfreed.pop())
                if self._base:
                    self._base.close()
                self._file.close()

    def close(self) -> None:
        super().close()
        self._free_if_done()


class StreamSource(_Source):
    """A lcz_reader. The buffered reader around it lets one thread in at a time."""

    def __init__(self, file: Input, options: Mapping[str, object]) -> None:
        self._file = file
        self._handle = c_void_p()
        self._callback = file.read
        self._context = Context()
        self._context.configure(options)
        self._start()

    def _start(self) -> None:
        self._position = 0
        source = (library.lcz_python_read, self._callback)
        self._context.check(library.lcz_reader_open(self._context.handle, *source, self._handle))

    def _stop(self) -> None:
        handle, self._handle = self._handle, c_void_p()
        library.lcz_reader_close(handle)

    def _measure(self) -> int:
        self._move_to(sys.maxsize)
        return self._position

    def _move_to(self, position: int) -> None:
        if position < self._position:
            self._file.rewind()
            self._stop()
            self._start()
        unwanted = memoryview(bytearray(min(position - self._position, STEP_BYTES)))
        while self._position < position and self.readinto(unwanted[: position - self._position]):
            pass

    def readinto(self, buffer: Buffer, /) -> int:
        got = c_size_t()
        with HeldBuffer(buffer, writable=True) as target:
            try:
                status = library.lcz_reader_read(self._handle, *target, got)
            finally:
                self._position += got.value
        # The first time, the file's own exception has come instead.
        if status == Status.READ:
            raise OSError(errno.EIO, "the stream cannot go on after a failed or interrupted read")
        if status:
            raise self._file.explain(self._context.failure(status))
        return got.value

    def close(self) -> None:
        self._stop()
        self._context.destroy()
        self._file.close()
        super().close()
