"""The file that compresses what is written to it."""

from __future__ import annotations

import ctypes
import errno
import io
import os
import threading
from ctypes import c_size_t, c_void_p
from typing import TYPE_CHECKING

from ._bridge import Bridge, File
from ._context import Context
from ._library import STAT_COMPRESSED_BYTES, WriteCallback, library
from ._memory import HeldBuffer, HostData
from ._options import DEFAULT_LEVEL, CompressOptions, check_names

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Writer(io.BufferedIOBase):
    """Writes one stream to a path or a binary file. It is complete once closed.

    The stream belongs to the process that opened it. A forked child, which closes its copy as it
    exits, must add nothing.
    """

    mode = "wb"

    def __init__(
        self,
        file: File,
        mode: str = "w",
        level: int = DEFAULT_LEVEL,
        **options: Unpack[CompressOptions],
    ) -> None:
        self._handle = c_void_p()
        self._process = os.getpid()
        self._lock = threading.Lock()
        self._position = 0
        self._failed = False
        check_names(options, CompressOptions)
        if mode not in ("w", "x", "a"):
            raise ValueError(f"the mode must be 'w', 'x' or 'a', not {mode!r}")
        self._context = Context()
        try:
            self._context.configure({"level": level, **options})
            self._open(file, mode)
        except BaseException:
            self._release()
            raise
        self.name = self._bridge.name

    def _open(self, file: File, mode: str) -> None:
        # A bad option or a missing GPU must show before an existing file is emptied.
        probe = ctypes.create_string_buffer(library.lcz_compress_bound(self._context.handle, 0))
        self._context.check(
            library.lcz_compress(self._context.handle, None, 0, probe, len(probe), c_size_t())
        )
        self._bridge = Bridge(file, mode)
        self._callback = WriteCallback(self._bridge.guarded(self._bridge.write))
        self._check(
            library.lcz_writer_open(self._context.handle, self._callback, None, self._handle)
        )

    def _check(self, status: int) -> None:
        if status:
            self._failed = True
            self._bridge.raise_failure()
            self._context.check(status)

    def _require_open(self) -> None:
        if not self._handle:
            raise ValueError("I/O operation on closed file")

    def _is_inherited(self) -> bool:
        return os.getpid() != self._process

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        """The number of original bytes written to this stream."""
        self._require_open()
        return self._position

    def write(self, data: HostData, /) -> int:
        if self._is_inherited():
            raise ValueError("the file was opened before a fork, by another process")
        with self._lock, HeldBuffer(data) as (address, size):
            self._require_open()
            self._check(library.lcz_writer_write(self._handle, address, size))
            self._position += size
        return size

    def flush(self) -> None:
        """Hands over all that a reader at the other end of a pipe needs. It ends a chunk."""
        if not self._is_inherited():
            with self._lock:
                if self._handle:
                    self._check(library.lcz_writer_flush(self._handle))
                    self._bridge.flush()
        super().flush()

    def close(self) -> None:
        try:
            if self._is_inherited():
                # Another thread may have been inside the handle at the fork, so it is not freed.
                self._handle = c_void_p()
                if hasattr(self, "_bridge"):
                    self._bridge.close()
                return
            with self._lock:
                if self._handle:
                    self._finish()
        finally:
            super().close()

    def _finish(self) -> None:
        try:
            if not self._failed:
                self._check(library.lcz_writer_finish(self._handle))
                self._check_delivery()
                self._bridge.flush()
        finally:
            self._release()

    def _check_delivery(self) -> None:
        # ctypes swallows a KeyboardInterrupt that strikes before a callback's first line.
        coded = library.lcz_get_stat(self._context.handle, STAT_COMPRESSED_BYTES)
        if coded != self._bridge.bytes_written:
            raise OSError(errno.EIO, "a write was interrupted, so the file is incomplete")

    def _release(self) -> None:
        handle, self._handle = self._handle, c_void_p()
        library.lcz_writer_close(handle)
        self._context.destroy()
        if hasattr(self, "_bridge"):
            self._bridge.close()
