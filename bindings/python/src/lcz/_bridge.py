"""Serves the library's I/O callbacks from a Python file."""

from __future__ import annotations

import builtins
import ctypes
import errno
import io
import os
import stat
import threading
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias


class _Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class _Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


File: TypeAlias = "str | bytes | os.PathLike[str] | os.PathLike[bytes] | _Readable | _Writable"


class Bridge:
    """The compressed file: opened here if given by its path, or else borrowed."""

    def __init__(self, file: File, mode: str) -> None:
        self._owned = False
        self._file: Any = file
        if isinstance(file, str | bytes | os.PathLike):
            # A forked child would write what a buffer held a second time.
            buffering = -1 if mode == "r" else 0
            self._file = builtins.open(file, mode + "b", buffering)  # noqa: SIM115
            self._owned = True
        elif isinstance(file, io.TextIOBase) or not hasattr(
            file, "read" if mode == "r" else "write"
        ):
            raise TypeError(f"expected a path or a binary file, not {type(file).__name__}")
        self.name: object = getattr(self._file, "name", "")
        self.bytes_written = 0
        self._start = 0
        self._position_lock = threading.Lock()
        self._failures: dict[int, BaseException] = {}

    def guarded(self, action: Callable[..., None]) -> Callable[..., int]:
        """Makes a callback of `action`. An exception cannot cross C, so it waits here."""

        def callback(_user: object, *arguments: object) -> int:
            try:
                action(*arguments)
            except BaseException as error:
                self._failures[threading.get_ident()] = error
                return errno.EIO
            return 0

        return callback

    def raise_failure(self) -> None:
        """Raises what the file raised during this thread's last call of the library."""
        if (failure := self._failures.pop(threading.get_ident(), None)) is not None:
            raise failure

    def descriptor(self) -> int | None:
        """A descriptor that the library may read by itself.

        A borrowed file's may lead to other bytes than its `read` gives, as gzip's does.
        """
        if self._owned and stat.S_ISREG(os.fstat(self._file.fileno()).st_mode):
            return int(self._file.fileno())
        return None

    def can_seek(self) -> bool:
        return bool(hasattr(self._file, "seekable") and self._file.seekable())

    def measure(self) -> int:
        """Makes the file's position offset 0 of `pread`, and returns the size from there."""
        self._start = self._file.tell()
        self._file.seek(0, os.SEEK_END)
        return max(0, int(self._file.tell()) - self._start)

    def pread(self, address: int, size: int, offset: int) -> None:
        with self._position_lock:
            self._file.seek(self._start + offset)
            done = 0
            while done < size:
                got = _store(self._file.read(size - done), address + done, size - done)
                if got == 0:
                    raise OSError(errno.EIO, "the file became shorter while it was read")
                done += got

    def read(self, address: int, capacity: int, got: ctypes._Pointer[ctypes.c_size_t]) -> None:
        # Unlike `read`, `read1` does not hold back the bytes of a slow pipe.
        try:
            data = self._file.read1(capacity)
        except (AttributeError, io.UnsupportedOperation):
            data = self._file.read(capacity)
        got[0] = _store(data, address, capacity)

    def write(self, address: int, size: int) -> None:
        # A copy, as the file may keep what it is given.
        data = ctypes.string_at(address, size)
        while data:
            taken = self._file.write(data)
            if not isinstance(self._file, io.RawIOBase):
                break
            if not taken:
                raise _would_block()
            data = data[taken:]
        self.bytes_written += size

    def flush(self) -> None:
        if hasattr(self._file, "flush"):
            self._file.flush()

    def close(self) -> None:
        if self._owned:
            self._file.close()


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
