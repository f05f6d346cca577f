"""The file that compresses what is written to it."""

from __future__ import annotations

import ctypes
import errno
import io
import operator
import threading
from collections import deque
from collections.abc import Callable, Sequence
from ctypes import c_size_t, c_void_p
from typing import TYPE_CHECKING, Any

from . import _forks
from ._base import check_is_not_base
from ._bridge import File, Output
from ._context import Context
from ._library import PARAM_BASE_OFFSET, STAT_COMPRESSED_BYTES, STEP_BYTES, library
from ._memory import HeldBuffer, HostData, copy_if_small
from ._options import DEFAULT_LEVEL, CompressOptions, check_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

# A call of the library costs as much as gathering several small writes.
_GATHERED_BYTES = 32 << 10


class Writer(io.BufferedIOBase):
    """Writes one stream to a path or a binary file. It is complete once closed.

    The stream belongs to the process that opened it. A forked child, which closes its copy as it
    exits, must add nothing.

    No Python code runs inside the library: that writes a regular file itself, and queues the output
    for any other. So Ctrl-C strikes between steps, where the stream can still be finished.
    """

    __slots__ = ("_ancestors", "_gathered", "_is_sound")  # quicker to reach than the rest

    mode = "wb"

    def __init__(
        self,
        file: File,
        mode: str = "w",
        level: int = DEFAULT_LEVEL,
        **options: Unpack[CompressOptions],
    ) -> None:
        self._handle = c_void_p()
        self._ancestors = _forks.ancestors
        # A signal handler may close the file in the middle of a write.
        self._lock = threading.RLock()
        self._gathered = bytearray()
        self._coded = 0
        self._queue: deque[bytes] = deque()
        self._callback = self._queue.append
        self._is_sound = True  # open, and with no failure
        check_names(options, CompressOptions)
        if mode not in ("w", "x", "a"):
            raise ValueError(f"the mode must be 'w', 'x' or 'a', not {mode!r}")
        check_is_not_base(file, options.get("base"))
        self._context = Context()
        try:
            self._context.configure({"level": level, **options})
            self._open(file, mode)
        except BaseException:
            self._release()
            raise
        self.name = self._file.name

    def _open(self, file: File, mode: str) -> None:
        context = self._context.handle
        # A bad option or a missing GPU must show before an existing file is emptied.
        probe = ctypes.create_string_buffer(library.lcz_compress_bound(context, 0))
        self._context.check(library.lcz_compress(context, None, 0, probe, len(probe), c_size_t()))
        self._file = Output(file, mode)
        if (descriptor := self._file.descriptor()) is None:
            sink = (library.lcz_python_write, self._callback)
            self._deliver(library.lcz_writer_open(context, *sink, self._handle))
        else:
            self._deliver(library.lcz_writer_open_fd(context, descriptor, self._handle))

    def _deliver(self, status: int) -> None:
        """Follows each call of the library."""
        if status:
            self._is_sound = False
            self._context.check(status)
        while self._queue:
            # After an exception, nobody knows how much the file took.
            self._is_sound = False
            self._file.write(self._queue.popleft())
            self._is_sound = bool(self._handle)

    def _require_open(self) -> None:
        if not self._handle:
            raise ValueError("I/O operation on closed file")

    def _require_sound(self) -> None:
        self._require_open()
        if not self._is_sound:
            raise OSError(errno.EIO, "the stream cannot go on after a failed or interrupted write")

    def _code_gathered(self) -> None:
        self._require_sound()
        size = len(data := bytes(self._gathered))
        # Python looks for signals only after a call, so none comes between these three lines.
        del self._gathered[:size]
        self._coded += size
        self._deliver(library.lcz_writer_write(self._handle, data, size))

    def _require_owner(self) -> None:
        if self._ancestors != _forks.ancestors:
            raise ValueError("the file was opened before a fork, by another process")

    def _code(self, data: HostData) -> int:
        self._require_owner()
        with self._lock, HeldBuffer(data) as (address, size):
            self._code_gathered()
            for done in range(0, size, STEP_BYTES):
                self._require_sound()
                step = min(size - done, STEP_BYTES)
                self._coded += step
                self._deliver(library.lcz_writer_write(self._handle, address + done, step))
        return size

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        """The number of original bytes written to this stream."""
        self._require_open()
        return self._coded + len(self._gathered)

    def write(self, data: HostData) -> int:
        # The usual small write takes no lock and calls nothing, to be as quick as gzip's.
        small = (
            data
            if type(data) is bytes or type(data) is bytearray
            else copy_if_small(data, _GATHERED_BYTES)
        )
        if (
            small is not None
            and len(self._gathered) + (size := len(small)) <= _GATHERED_BYTES
            and self._is_sound
            and self._ancestors == _forks.ancestors
        ):
            self._gathered += small
            return size
        return self._code(data)

    def hint(self, type: Any = "auto", shape: Sequence[int] = ()) -> None:
        """Replaces the hints for what is written from now on. A change ends a chunk."""
        self._require_owner()
        with self._lock:
            self._code_gathered()
            self._context.change({"type": type, "shape": shape})

    def match_base(self, offset: int) -> None:
        """Compares what is written from now on with the base from `offset` on."""
        self._require_owner()
        if abs(offset := operator.index(offset)).bit_length() > 63:
            raise ValueError(f"the offset is out of range: {offset}")
        with self._lock:
            self._code_gathered()
            self._context.check(library.lcz_set(self._context.handle, PARAM_BASE_OFFSET, offset))

    def flush(self, zlib_mode: int | None = None) -> None:
        """Hands over all that a reader at the other end of a pipe needs. It ends a chunk.

        gzip's `zlib_mode` makes no difference, since no chunk depends on another.
        """
        if self._ancestors == _forks.ancestors:
            with self._lock:
                if self._handle:
                    self._code_gathered()
                    self._deliver(library.lcz_writer_flush(self._handle))
                    self._file.flush()
        super().flush()

    def close(self) -> None:
        self._end(self._finish)

    def abort(self) -> None:
        """Closes the file without ending the stream, so that it cannot pass for complete.

        What was appended to a path is taken back. Any other output reads as truncated.
        """
        self._end(self._undo)

    def _end(self, last_step: Callable[[], None]) -> None:
        try:
            if self._ancestors != _forks.ancestors:
                # Another thread may have been inside the handle at the fork, so it is not freed.
                self._handle = c_void_p()
                if hasattr(self, "_file"):
                    self._file.close()
                return
            with self._lock:
                if self._handle:
                    try:
                        last_step()
                    finally:
                        self._release()
        finally:
            super().close()

    def _finish(self) -> None:
        if self._is_sound:
            self._code_gathered()
            self._deliver(library.lcz_writer_finish(self._handle))
            self._file.flush()

    def _undo(self) -> None:
        written = library.lcz_get_stat(self._context.handle, STAT_COMPRESSED_BYTES)
        self._file.undo_append(written if self._is_sound else None)

    def _release(self) -> None:
        self._is_sound = False
        handle, self._handle = self._handle, c_void_p()
        library.lcz_writer_close(handle)
        self._context.destroy()
        if hasattr(self, "_file"):
            self._file.close()
