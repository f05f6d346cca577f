"""The library's two readers as raw files: one that seeks, and one for pipes."""

from __future__ import annotations

import ctypes
import errno
import io
import operator
import os
from collections.abc import Mapping
from ctypes import c_size_t, c_void_p
from typing import TYPE_CHECKING

from ._bridge import Bridge
from ._context import BorrowedContext, Context
from ._errors import exception_for
from ._library import PreadCallback, ReadCallback, library
from ._memory import HeldBuffer, grown_bytes

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Seekable:
    """A lcz_seekable. It lasts until its last user is done, so any thread may close the file."""

    def __init__(self, bridge: Bridge, options: Mapping[str, object]) -> None:
        self._bridge = bridge
        self._handle = c_void_p()
        self._callback = PreadCallback(bridge.guarded(bridge.pread))
        descriptor = bridge.descriptor()
        # Threads that read ahead would move a borrowed file while its owner uses it.
        threads = {"threads": 1} if descriptor is None else {}
        with BorrowedContext({**options, **threads}) as context:
            if descriptor is None:
                status = library.lcz_seekable_open_callback(
                    context.handle, self._callback, None, bridge.measure(), self._handle
                )
            else:
                status = library.lcz_seekable_open_fd(context.handle, descriptor, self._handle)
            bridge.raise_failure()
            context.check(status)
        self.size: int = library.lcz_seekable_size(self._handle)

    def pread(self, address: int, size: int, offset: int, *, partial: bool = False) -> int:
        """With `partial`, the good bytes before damage are a short read, not a failure."""
        got = c_size_t()
        status = library.lcz_seekable_pread(
            self._handle, address, size, min(offset, self.size), got
        )
        self._bridge.raise_failure()
        if status and not (partial and got.value):
            text = ctypes.create_string_buffer(512)
            library.lcz_seekable_message(self._handle, text, len(text))
            raise exception_for(status, text.value.decode(errors="replace"))
        return got.value

    def __del__(self) -> None:
        handle, self._handle = self._handle, c_void_p()
        library.lcz_seekable_close(handle)
        self._bridge.close()


class SeekableSource(io.RawIOBase):
    def __init__(self, bridge: Bridge, options: Mapping[str, object]) -> None:
        self._seekable: _Seekable | None = _Seekable(bridge, options)
        self._position = 0

    def _open(self) -> _Seekable:
        if (seekable := self._seekable) is None:
            raise ValueError("I/O operation on closed file")
        return seekable

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET, /) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._open().size}
        if whence not in origins:
            raise ValueError(f"whence must be 0, 1 or 2, not {whence}")
        position = origins[whence] + offset
        if position < 0:
            # As for a real file; zipfile relies on the type.
            raise OSError(errno.EINVAL, "cannot seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Buffer, /) -> int:
        with HeldBuffer(buffer, writable=True) as target:
            got = self._open().pread(*target, self._position, partial=True)
        self._position += got
        return got

    def readall(self) -> bytes:
        data = self.pread(self._open().size, self._position)
        self._position += len(data)
        return data

    def pread(self, size: int, offset: int) -> bytes:
        seekable = self._open()
        size, offset = operator.index(size), operator.index(offset)
        if size < 0 or offset < 0:
            raise ValueError("the size and the offset must not be negative")
        size = max(0, min(size, seekable.size - offset))
        return grown_bytes(size, lambda at, step, done: seekable.pread(at, step, offset + done))

    def close(self) -> None:
        self._seekable = None
        super().close()


class StreamSource(io.RawIOBase):
    """A lcz_reader. The buffered reader around it lets one thread in at a time."""

    def __init__(self, bridge: Bridge, options: Mapping[str, object]) -> None:
        self._bridge = bridge
        self._handle = c_void_p()
        self._position = 0
        self._callback = ReadCallback(bridge.guarded(bridge.read))
        self._context = Context()
        self._context.configure(options)
        self._context.check(
            library.lcz_reader_open(self._context.handle, self._callback, None, self._handle)
        )

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Buffer, /) -> int:
        got = c_size_t()
        with HeldBuffer(buffer, writable=True) as target:
            status = library.lcz_reader_read(self._handle, *target, got)
        if status:
            self._bridge.raise_failure()
            self._context.check(status)
        self._position += got.value
        return got.value

    def close(self) -> None:
        handle, self._handle = self._handle, c_void_p()
        library.lcz_reader_close(handle)
        self._context.destroy()
        self._bridge.close()
        super().close()
