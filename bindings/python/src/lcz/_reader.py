"""The file that gives the original bytes of an lcz file."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from ._base import is_path
from ._bridge import File, Input
from ._options import EngineOptions, check_names
from ._sources import SeekableSource, SizedSource, StreamSource

if TYPE_CHECKING:
    from typing_extensions import Buffer, Self, Unpack


class Reader(io.BufferedIOBase):
    """Reads a path or a binary file, and seeks if that does and `seekable` is not False.

    It is no io.BufferedReader and has no descriptor, or NumPy would read around it.
    """

    mode = "rb"
    mtime: int | None = None  # as in gzip before it has read a time; an lcz file holds none
    _path: str | bytes | None = None

    def __init__(
        self, file: File, *, seekable: bool = True, **options: Unpack[EngineOptions]
    ) -> None:
        check_names(options, EngineOptions)
        bridge = Input(file)
        self.name = bridge.name
        self._path = bridge.path
        self._options: dict[str, Any] = {"seekable": seekable, **options}
        if is_path(base := options.get("base")):
            self._options["base"] = os.path.realpath(base)
        try:
            kind = SeekableSource if seekable and bridge.can_seek else StreamSource
            self._read_from(kind(bridge, options))
        except BaseException:
            bridge.close()
            raise

    def _read_from(self, source: SizedSource | StreamSource) -> None:
        self._source = source
        self._buffered = io.BufferedReader(source)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens the same path again, and seeks to the same position."""
        if self._path is None:
            raise TypeError("only what was opened by the path of a regular file can be pickled")
        return partial(type(self), **self._options), (self._path,), self.tell()

    def __setstate__(self, position: int) -> None:
        self.seek(position)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        """If not, `seek` still works as in gzip: it reads on, or starts again if the file can."""
        return isinstance(self._source, SizedSource)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._buffered.seek(offset, whence)

    def rewind(self) -> None:
        self._buffered.seek(0)

    def tell(self) -> int:
        if self.closed:
            raise ValueError("I/O operation on closed file")
        return self._buffered.tell()

    def read(self, size: int | None = -1) -> bytes:
        return self._buffered.read(size)

    def read1(self, size: int = -1) -> bytes:
        return self._buffered.read1(size)

    def readinto(self, buffer: Buffer, /) -> int:
        return self._buffered.readinto(buffer)

    def readline(self, size: int | None = -1) -> bytes:
        return self._buffered.readline(size)

    def peek(self, n: int = 0) -> bytes:
        return self._buffered.peek(n)

    def pread(self, size: int, offset: int, /) -> bytes:
        """Reads at `offset` and leaves the position alone. Many threads may call it at once."""
        if not isinstance(self._source, SizedSource):
            raise io.UnsupportedOperation("the file cannot seek")
        return self._source.pread(size, offset)

    def flush(self, zlib_mode: int | None = None) -> None:
        super().flush()

    def close(self) -> None:
        # The finalizer also calls this on a reader that failed to open.
        if hasattr(self, "_buffered"):
            self._buffered.close()
        super().close()


class RandomAccess:
    """The base of what reads pieces of a file. It can be pickled if its reader can."""

    _reader: Reader

    @contextmanager
    def _opening(self, file: File, options: EngineOptions) -> Iterator[None]:
        """Opens the file, and closes it again if the `with` block fails."""
        self._reader = Reader(file, **options)
        try:
            if not self._reader.seekable():
                raise io.UnsupportedOperation("this needs a file that can seek, not a pipe")
            yield
        except BaseException:
            self.close()
            raise

    @property
    def _source(self) -> SeekableSource:
        return cast(SeekableSource, self._reader._source)

    def close(self) -> None:
        self._reader.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
