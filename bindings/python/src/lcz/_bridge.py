"""The compressed file, as the library's readers and its writer need it."""

from __future__ import annotations

import builtins
import ctypes
import errno
import io
import os
import stat
import threading
from typing import Any, Protocol, TypeAlias

from . import _forks
from ._errors import CorruptError, NotLczError, TruncatedError
from ._memory import is_instance


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class _Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


File: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes] | _Readable | _Writable"


def _is_plain(file: Any) -> bool:
    """Whether its bytes are those of a regular file at its descriptor, as gzip's are not."""
    if is_instance(file, "tempfile", "_TemporaryFileWrapper"):
        file = file.file
    if type(file) in (io.BufferedReader, io.BufferedRandom):
        file = file.raw
    return type(file) is io.FileIO and stat.S_ISREG(os.fstat(file.fileno()).st_mode)


class Bridge:
    """Opened here if given by its path, or else borrowed."""

    def __init__(self, file: File, mode: str) -> None:
        self._owned = False
        self._file: Any = file
        if isinstance(file, str | bytes | os.PathLike):
            # A forked child would write what a buffer held a second time.
            self._file = builtins.open(file, mode + "b", buffering=0)  # noqa: SIM115
            self._owned = True
        elif isinstance(file, io.TextIOBase) or not hasattr(
            file, "read" if mode == "r" else "write"
        ):
            raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
        name = getattr(self._file, "name", "")
        self.name = name if isinstance(name, str | bytes) else ""
        self._is_plain = _is_plain(self._file)

    def descriptor(self) -> int | None:
        """A regular file's, which stays open as long as the library needs it."""
        return int(self._file.fileno()) if self._owned and self._is_plain else None

    def close(self) -> None:
        if self._owned:
            self._file.close()


class Input(Bridge):
    """Starts at the file's position.

    Forked processes share that position, so a plain file is read without it.
    """

    def __init__(self, file: File) -> None:
        super().__init__(file, "r")
        self._forks = _forks.total
        self._position_lock = threading.Lock()
        self.can_seek = bool(hasattr(self._file, "seekable") and self._file.seekable())
        self._start = self._next = self._file.tell() if self.can_seek else 0
        if self._is_plain:
            self._file.flush()
        # The working directory may change, and a link may come to name another file.
        self.path = None if self.descriptor() is None else os.path.realpath(self.name)

    def measure(self) -> int:
        if self._is_plain:
            end = os.fstat(self._file.fileno()).st_size
        else:
            self._file.seek(0, os.SEEK_END)
            end = self._file.tell()
        return max(0, int(end - self._start))

    def rewind(self) -> None:
        if not self.can_seek:
            raise io.UnsupportedOperation("the file cannot seek back")
        self._next = self._start
        if not self._is_plain:
            self._file.seek(self._start)

    def _read_at(self, size: int, position: int) -> bytes | None:
        if self._is_plain:
            return os.pread(self._file.fileno(), size, position)
        with self._position_lock:
            self._file.seek(position)
            data: bytes | None = self._file.read(size)
            return data

    def pread(self, address: int, size: int, offset: int) -> None:
        done = 0
        while done < size:
            data = self._read_at(size - done, self._start + offset + done)
            if (got := _store(data, address + done, size - done)) == 0:
                raise OSError(errno.EIO, "the file became shorter while it was read")
            done += got

    def _read_next(self, size: int) -> Any:
        if self._is_plain:
            return self._read_at(size, self._next)
        # Unlike `read`, `read1` does not hold back the bytes of a slow pipe.
        try:
            return self._file.read1(size)
        except (AttributeError, io.UnsupportedOperation):
            pass
        return self._file.read(size)

    def read(self, address: int, capacity: int, got_address: int) -> None:
        got = _store(self._read_next(capacity), address, capacity)
        ctypes.c_size_t.from_address(got_address).value = got
        self._next += got

    def explain(self, failure: Exception) -> Exception:
        """What looks like damage may be the work of a process that moved the file."""
        has_own_position = self._is_plain or isinstance(self._file, io.BytesIO)
        is_damage = isinstance(failure, CorruptError | NotLczError | TruncatedError)
        if has_own_position or self._forks == _forks.total or not is_damage:
            return failure
        doubt = OSError(
            errno.EIO,
            "a read gave the wrong bytes: either the file is damaged, or a forked process "
            "shares its position; open it in each process",
        )
        doubt.__cause__ = failure
        return doubt


class Output(Bridge):
    def __init__(self, file: File, mode: str) -> None:
        super().__init__(file, mode)
        appends = mode == "a" and self.descriptor() is not None
        self._earlier_size: int | None = self._file.tell() if appends else None

    def write(self, data: bytes) -> None:
        while data:
            taken = self._file.write(data)
            if not isinstance(self._file, io.RawIOBase):
                break
            if not taken:
                raise _would_block()
            data = data[taken:]

    def flush(self) -> None:
        if hasattr(self._file, "flush"):
            self._file.flush()

    def undo_append(self, size: int | None) -> None:
        """Takes back what was appended to a path, unless its `size` shows that another did too."""
        if self._earlier_size is not None and (
            size is None or os.fstat(self._file.fileno()).st_size == self._earlier_size + size
        ):
            self._file.truncate(self._earlier_size)


def _would_block() -> OSError:
    return BlockingIOError(errno.EAGAIN, "lcz needs a file that blocks")


def _store(data: bytes | None, address: int, capacity: int) -> int:
    if data is None:
        raise _would_block()
    data = bytes(data)
    if len(data) > capacity:
        raise OSError(errno.EIO, "the file's read() gave more bytes than were asked for")
    ctypes.memmove(address, data, len(data))
    return len(data)
