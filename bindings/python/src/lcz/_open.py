"""`open`, in the manner of gzip.open."""

from __future__ import annotations

import io
import operator
from typing import TYPE_CHECKING, Any, Literal, overload

from ._bridge import File
from ._options import DEFAULT_LEVEL, CompressOptions, EngineOptions
from ._reader import Reader
from ._writer import Writer

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _TextOptionError(TypeError, ValueError):
    """gzip raises the second for this mistake, and lcz the first for any option out of place."""


class _TextSink(Writer):
    """Only over a file that seems to seek does TextIOWrapper write a byte order mark, and tell."""

    def seekable(self) -> bool:
        return True


def _level(compresslevel: int) -> int:
    """zlib's -1 is its default, and its 0 the fastest."""
    level = operator.index(compresslevel)
    return {-1: DEFAULT_LEVEL, 0: 1}.get(level, level)


@overload
def open(
    file: File,
    mode: Literal["r", "rb"] = "rb",
    compresslevel: int | None = ...,
    *,
    seekable: bool = ...,
    **options: Unpack[EngineOptions],
) -> Reader: ...
@overload
def open(
    file: File,
    mode: Literal["w", "wb", "x", "xb", "a", "ab"],
    compresslevel: int | None = ...,
    *,
    level: int = ...,
    **options: Unpack[CompressOptions],
) -> Writer: ...
@overload
def open(
    file: File,
    mode: Literal["rt", "wt", "xt", "at"],
    compresslevel: int | None = ...,
    encoding: str | None = ...,
    errors: str | None = ...,
    newline: str | None = ...,
    *,
    seekable: bool = ...,
    level: int = ...,
    **options: Unpack[CompressOptions],
) -> io.TextIOWrapper: ...
def open(
    file: File | None = None,
    mode: str = "rb",
    compresslevel: int | None = None,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    **options: Any,
) -> Reader | Writer | io.TextIOWrapper:
    """Opens an lcz file by its path, or on a binary file, which stays open afterwards.

    The mode is "r", "w", "x" or "a", with "b" (the default) or "t" after it. gzip's names
    `filename` and `compresslevel` may stand for `file` and `level`.
    """
    target = options.pop("filename", None) if file is None else file
    is_text = "t" in mode
    action = mode.replace("t", "", 1) if is_text else mode.removesuffix("b")
    if action not in ("r", "w", "x", "a"):
        raise ValueError(f"invalid mode: {mode!r}")
    if is_text:
        encoding = io.text_encoding(encoding)
        # A bad encoding must show before an existing file is emptied.
        io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)
    elif (encoding, errors, newline) != (None, None, None):
        raise _TextOptionError("encoding, errors and newline need a text mode")
    binary: Any
    if action == "r":
        binary = Reader(target, **options)
    else:
        level: dict[str, Any] = {} if compresslevel is None else {"level": _level(compresslevel)}
        binary = (_TextSink if is_text else Writer)(target, action, **level, **options)
    return io.TextIOWrapper(binary, encoding, errors, newline) if is_text else binary
