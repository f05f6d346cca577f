"""`open`, in the manner of gzip.open."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any, Literal, overload

from ._bridge import File
from ._options import CompressOptions, EngineOptions
from ._reader import Reader
from ._writer import Writer

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _open_binary(file: File, action: str, options: dict[str, Any]) -> Reader | Writer:
    return Reader(file, **options) if action == "r" else Writer(file, action, **options)


@overload
def open(
    file: File,
    mode: Literal["r", "rb"] = "rb",
    *,
    seekable: bool = ...,
    **options: Unpack[EngineOptions],
) -> Reader: ...
@overload
def open(
    file: File,
    mode: Literal["w", "wb", "x", "xb", "a", "ab"],
    *,
    level: int = ...,
    **options: Unpack[CompressOptions],
) -> Writer: ...
@overload
def open(
    file: File,
    mode: Literal["rt", "wt", "xt", "at"],
    *,
    encoding: str | None = ...,
    errors: str | None = ...,
    newline: str | None = ...,
    seekable: bool = ...,
    level: int = ...,
    **options: Unpack[CompressOptions],
) -> io.TextIOWrapper: ...
def open(file: File, mode: str = "rb", **options: Any) -> Reader | Writer | io.TextIOWrapper:
    """Opens an lcz file by its path, or on a binary file, which stays open afterwards.

    The mode is "r", "w", "x" or "a", with "b" (the default) or "t" after it.
    """
    action, form = mode[:1], mode[1:]
    if action not in ("r", "w", "x", "a") or form not in ("", "b", "t"):
        raise ValueError(f"invalid mode: {mode!r}")
    if form != "t":
        return _open_binary(file, action, options)
    text = {name: options.pop(name, None) for name in ("encoding", "errors", "newline")}
    # A bad encoding must show before an existing file is emptied.
    io.TextIOWrapper(io.BytesIO(), **text)
    binary: Any = _open_binary(file, action, options)
    return io.TextIOWrapper(binary, **text)
