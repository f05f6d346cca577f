"""CuPy arrays and PyTorch tensors, coded on their GPU or read into it from a file.

Each call works on the array's device, on its framework's current stream and with that framework's
allocator. No values cross to the host. In place of an array, each takes a list or tuple of arrays
of one device, codes them together, and gives a list. All but the two that end in `_async` wait for
the stream, to read sizes and statuses. A `base` is an array of the same device, and goes with one
array.
"""

from __future__ import annotations

import io
import operator
from array import array as packed
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

from ._bridge import File
from ._context import BorrowedContext
from ._cuda_jobs import (
    Arrays,
    Compression,
    Decompression,
    check_launch,
    check_outputs_apart,
    decompress_all,
    workspace_of_level,
)
from ._errors import check_fits
from ._frameworks import Framework, framework_of
from ._hints import with_hints
from ._library import library
from ._memory import element_count
from ._options import DEFAULT_LEVEL, FormatOptions, check_names
from ._reader import Reader
from ._sources import SeekableSource

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Pending",
    "compress",
    "compress_async",
    "decompress",
    "decompress_into",
    "decompress_into_async",
    "decompressed_size",
    "load_kernels",
    "read_into",
]

_Arrays = TypeVar("_Arrays")  # an array, or a list of them
_Result = TypeVar("_Result")


def _is_list(value: object) -> bool:
    return isinstance(value, (list, tuple))


def _listed(value: Any) -> Sequence[Any]:
    return value if isinstance(value, (list, tuple)) else (value,)


def _unlisted(results: list[Any], is_list: bool) -> Any:
    return results if is_list else results[0]


def _check_paired(first: object, second: object, names: str) -> None:
    if _is_list(first) != _is_list(second) or len(_listed(first)) != len(_listed(second)):
        raise ValueError(f"{names} must be lists of one length, or neither a list")


class Pending(Generic[_Result]):
    """Work that is queued on a stream. A failure shows only in `result`."""

    def __init__(self, framework: Framework | None, conclude: Callable[[], _Result]) -> None:
        self._framework = framework
        self._conclude = conclude

    def result(self) -> _Result:
        """Waits for that stream, and gives or raises what the call that waits would have."""
        if framework := self._framework:
            with framework.device, framework.on_stream():
                result = self._conclude()
                framework.stream.synchronize()
            self._conclude, self._framework = lambda: result, None
        return self._conclude()


def load_kernels(array: Any = None) -> None:
    """Loads lcz's kernels on the device of `array`, by default the current one.

    It may wait for all work there. Without it, so may the first call that needs each kernel, even
    one that ends in `_async`.
    """
    with nullcontext() if array is None else framework_of(array).device:
        check_launch(library.lcz_cuda_load_kernels())


def _base_of(framework: Framework, base: Any) -> Arrays | None:
    return None if base is None else Arrays(framework, [base], writable=False)


def _start_compressing(
    array: Any, level: int, base: Any, options: FormatOptions
) -> tuple[Framework, Callable[[], Any]]:
    check_names(options, FormatOptions)
    framework, is_list = framework_of(_listed(array)[0]), _is_list(array)
    with framework.device:
        settings = with_hints(array, {"level": level, **options})
        job = Compression(framework, _listed(array), settings, _base_of(framework, base))
    return framework, lambda: _unlisted(job.streams(), is_list)


def compress(
    array: _Arrays,
    level: int = DEFAULT_LEVEL,
    *,
    base: Any = None,
    **options: Unpack[FormatOptions],
) -> _Arrays:
    """Returns a uint8 vector of the same framework and device.

    It holds what `lcz.compress` gives for these values with `gpu_decodable=True`. The arrays of a
    list give no hints of their own, and their vectors share one allocation.
    """
    streams: Any = []
    if _listed(array):
        framework, conclude = _start_compressing(array, level, base, options)
        with framework.device:
            streams = conclude()
    return streams  # type: ignore[no-any-return]


def compress_async(
    array: _Arrays,
    level: int = DEFAULT_LEVEL,
    *,
    base: Any = None,
    **options: Unpack[FormatOptions],
) -> Pending[_Arrays]:
    """Queues `compress` and returns. Later work on the stream may change the array."""
    if not _listed(array):
        return Pending(None, lambda: compress(array))
    return Pending(*_start_compressing(array, level, base, options))


def decompress(
    data: _Arrays,
    dtype: object = None,
    shape: int | Sequence[int] = -1,
    *,
    max_size: int | None = None,
    base: Any = None,
) -> _Arrays:
    """Restores a new array of the same framework and device, by default a uint8 vector.

    `dtype` is one of that framework's, and one dimension of `shape` may be -1. With `max_size`,
    they hold for each stream of a list.
    """
    arrays: Any = []
    if _listed(data):
        framework = framework_of(_listed(data)[0])
        with framework.device:
            streams = Arrays(framework, _listed(data), writable=False)
            sizes = decompress_all(framework, streams, None).sizes()
            check_fits(max(sizes), max_size)
            itemsize = framework.empty(0, dtype).itemsize
            arrays = [framework.empty(element_count(size, itemsize), dtype) for size in sizes]
            if shape != -1:
                arrays = [array.reshape(shape) for array in arrays]
            outputs = Arrays(framework, arrays, writable=False)
            decompress_all(framework, streams, outputs, _base_of(framework, base)).sizes()
    return _unlisted(arrays, _is_list(data))  # type: ignore[no-any-return]


def _all_sides(
    framework: Framework, data: Any, out: Any, base: Any
) -> tuple[Arrays, Arrays, Arrays | None]:
    streams = Arrays(framework, _listed(data), writable=False)
    outputs = Arrays(framework, _listed(out), writable=True)
    check_outputs_apart(outputs, streams)
    if earlier := _base_of(framework, base):
        check_outputs_apart(outputs, earlier)
    return streams, outputs, earlier


@overload
def decompress_into(data: list[Any] | tuple[Any, ...], out: Sequence[Any]) -> list[int]: ...  # type: ignore[overload-overlap]
@overload
def decompress_into(data: object, out: object, *, base: Any = None) -> int: ...
def decompress_into(data: Any, out: Any, *, base: Any = None) -> Any:
    """Restores to the start of `out`, and returns the number of bytes written."""
    _check_paired(data, out, "data and out")
    if not _listed(data):
        return []
    framework = framework_of(_listed(data)[0])
    with framework.device:
        job = decompress_all(framework, *_all_sides(framework, data, out, base))
        return _unlisted(job.sizes(), _is_list(data))


def decompress_into_async(
    data: Any, out: Any, *, level: int = DEFAULT_LEVEL, base: Any = None
) -> Pending[Any]:
    """Queues `decompress_into` and returns. Later work on the stream may read `out`.

    It cannot look at the data, so data of levels 6 to 9 is slow unless `level` says so.
    """
    _check_paired(data, out, "data and out")
    if not _listed(data):
        return Pending(None, list)
    framework, is_list = framework_of(_listed(data)[0]), _is_list(data)
    with framework.device:
        streams, outputs, earlier = _all_sides(framework, data, out, base)
        workspace_size = workspace_of_level(level, len(outputs.sizes), sum(outputs.sizes))
        job = Decompression(framework, streams, outputs, workspace_size, earlier)
    return Pending(framework, lambda: _unlisted(job.sizes(), is_list))


@overload
def decompressed_size(data: list[Any] | tuple[Any, ...]) -> list[int]: ...  # type: ignore[overload-overlap]
@overload
def decompressed_size(data: object) -> int: ...
def decompressed_size(data: Any) -> Any:
    """The size of the original in bytes, found without decoding it."""
    if not _listed(data):
        return []
    framework = framework_of(_listed(data)[0])
    with framework.device:
        streams = Arrays(framework, _listed(data), writable=False)
        return _unlisted(decompress_all(framework, streams, None).sizes(), _is_list(data))


def read_into(file: Reader | File, out: Any, offset: int | Sequence[int] = 0) -> None:
    """Fills all of `out` with the original bytes of any lcz file, from `offset` on.

    `file` is a path, a binary file that seeks, or what `lcz.open` gave for one; its position
    stays. A list of arrays takes a list of offsets, in any order.
    """
    if not isinstance(file, Reader):
        with Reader(file) as reader:
            read_into(reader, out, offset)
        return
    _check_paired(out, offset, "out and offset")
    source, offsets = file._source, list(map(operator.index, _listed(offset)))
    if not isinstance(source, SeekableSource):
        raise io.UnsupportedOperation(
            "this needs a file that can seek, not a pipe or a member of an archive"
        )
    if not offsets:
        return
    if min(offsets) < 0 or max(offsets) > source.size:
        raise ValueError(f"an offset must be from 0 to the original's size, {source.size}")
    framework = framework_of(_listed(out)[0])
    with framework.device, source.borrowed() as handle, BorrowedContext({}) as context:
        outputs = Arrays(framework, _listed(out), writable=True)
        check_outputs_apart(outputs)
        rows = zip(offsets, outputs.sizes, outputs.addresses, strict=True)
        ranges = packed("Q", chain.from_iterable(rows))
        address, stream = ranges.buffer_info()[0], framework.stream_handle
        if status := library.lcz_cuda_read(context.handle, handle, address, len(offsets), stream):
            raise source._file.explain(context.failure(status))
