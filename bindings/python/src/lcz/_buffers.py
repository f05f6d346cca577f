"""Whole buffers and arrays in host memory."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import c_size_t, c_uint64
from typing import TYPE_CHECKING, Any

from ._context import BorrowedContext, Context
from ._errors import check_fits
from ._hints import with_hints
from ._library import library
from ._memory import HeldBuffer, HostData, check_apart, element_count, filled_bytes
from ._options import DEFAULT_LEVEL, CompressOptions, EngineOptions, check_names

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray
    from typing_extensions import Unpack

Span = tuple[int, int]


def _code(call: str, context: Context, source: Span, target: Span) -> int:
    written = c_size_t()
    context.check(getattr(library, call)(context.handle, *source, *target, written))
    return written.value


def _original_size(context: Context, source: Span, limit: int | None) -> int:
    size = c_uint64()
    context.check(library.lcz_decompressed_size(context.handle, *source, size))
    check_fits(size.value, limit)
    return size.value


def compress(
    data: HostData, level: int = DEFAULT_LEVEL, **options: Unpack[CompressOptions]
) -> bytes:
    """Compresses a buffer, a NumPy array or a CPU tensor as one stream.

    The stream holds the bytes of `data.tobytes()`, without the element type or the shape, which
    serve only as hints. Levels run from 1 (fastest) to 9 (smallest). As in every call, the input is
    read in place and without the GIL, so nothing may change it until the call returns.
    """
    check_names(options, CompressOptions)
    settings = with_hints(data, {"level": level, **options})
    with BorrowedContext(settings) as context, HeldBuffer(data) as source:
        bound = library.lcz_compress_bound(context.handle, source[1])
        return filled_bytes(bound, lambda at: _code("lcz_compress", context, source, (at, bound)))


def decompress(
    data: HostData, *, max_size: int | None = None, **options: Unpack[EngineOptions]
) -> bytes:
    """Restores one or more concatenated streams, unless they hold over `max_size` bytes."""
    check_names(options, EngineOptions)
    with BorrowedContext(options) as context, HeldBuffer(data) as source:
        size = _original_size(context, source, max_size)
        return filled_bytes(size, lambda at: _code("lcz_decompress", context, source, (at, size)))


def decompress_into(data: HostData, out: HostData, **options: Unpack[EngineOptions]) -> int:
    """Restores to the start of `out`, and returns the number of bytes written."""
    check_names(options, EngineOptions)
    with (
        BorrowedContext(options) as context,
        HeldBuffer(data) as source,
        HeldBuffer(out, writable=True) as target,
    ):
        check_apart(source, target)
        check_apart(context.base_span, target, "base")
        size = _original_size(context, source, target[1])
        return _code("lcz_decompress", context, source, (target[0], size))


def decompress_array(
    data: HostData,
    dtype: DTypeLike,
    shape: int | Sequence[int] = -1,
    *,
    max_size: int | None = None,
    **options: Unpack[EngineOptions],
) -> NDArray[Any]:
    """Restores a new, writable NumPy array. One dimension of `shape` may be -1."""
    import numpy

    size = decompressed_size(data)
    check_fits(size, max_size)
    count = element_count(size, numpy.dtype(dtype).itemsize)
    array = numpy.empty(count, dtype).reshape(shape)
    decompress_into(data, array, **options)
    return array


def decompressed_size(data: HostData) -> int:
    """The size of the original in bytes, found without decoding it."""
    with BorrowedContext({}) as context, HeldBuffer(data) as source:
        return _original_size(context, source, None)
