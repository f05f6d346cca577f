"""CuPy arrays and PyTorch tensors, coded on their GPU.

Each call works on the array's device, on its framework's current stream and with that framework's
allocator. It waits for the stream, to read a size and a status. No values cross to the host.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from ctypes import c_size_t, c_void_p, sizeof
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ._context import BorrowedContext
from ._errors import GpuError, Status, check_fits, exception_for, status_text
from ._frameworks import Framework, framework_of
from ._library import CudaResult, CudaWorkspace, library
from ._memory import check_apart, element_count
from ._options import DEFAULT_LEVEL, FormatOptions, check_names

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["compress", "decompress", "decompress_into", "decompressed_size"]

_Array = TypeVar("_Array")
_Span = tuple[int, int]

# A workspace has room for a chunk in each 4 KiB of output, and a chunk takes 48 bytes or more.
_OUTPUT_PER_CHUNK = 4096
_CHUNK_HEADER_BYTES = 48

# Sections need more workspace than pages to fill a GPU. From this size on, that is worth a wait.
_LARGE_OUTPUT = 4 << 20
_SECTIONS_LEVEL = 6
_SECTIONS_CHUNK_LOGS = range(16, 22)
_CHUNK_LOG_AT = 11


def _check_launch(status: int) -> None:
    if status == Status.NO_GPU:
        raise GpuError(
            "no usable GPU: lcz was built without CUDA or for other GPUs, or the driver is too old"
        )
    if status:
        raise exception_for(status)


def _workspace_size(query: Callable[..., int], context: c_void_p | None, original_size: int) -> int:
    size = c_size_t()
    _check_launch(query(context, 1, original_size, size))
    return size.value


def _run(framework: Framework, launch: Callable[..., int], workspace_size: int) -> CudaResult:
    result, workspace = framework.empty(sizeof(CudaResult)), framework.empty(workspace_size)
    address, _ = framework.span(result)
    _check_launch(launch(address, CudaWorkspace(*framework.span(workspace)), framework.stream()))
    return CudaResult.from_buffer_copy(framework.download(result))


def _fitting_workspace(framework: Framework, data: Any, original_size: int) -> int:
    """Judges a large stream by the chunk size in its first header."""
    query = library.lcz_cuda_decompress_workspace_size
    if original_size >= _LARGE_OUTPUT and data.dtype == framework.empty(0).dtype:
        chunk_log = sum(framework.download(data.reshape(-1)[_CHUNK_LOG_AT : _CHUNK_LOG_AT + 1]))
        if chunk_log in _SECTIONS_CHUNK_LOGS:
            options = {"level": _SECTIONS_LEVEL, "chunk_size": 1 << chunk_log}
            with BorrowedContext(options) as context:
                return _workspace_size(query, context.handle, original_size)
    return _workspace_size(query, None, original_size)


def _decode(framework: Framework, data: Any, target: _Span) -> CudaResult:
    source = framework.span(data)
    launch = partial(library.lcz_cuda_decompress, *source, *target)
    query = library.lcz_cuda_decompress_workspace_size
    result = _run(framework, launch, _fitting_workspace(framework, data, target[1]))
    if result.status == Status.MEMORY:
        # Frequent flushes leave more chunks than the original's size suggests.
        spread = source[1] // _CHUNK_HEADER_BYTES * _OUTPUT_PER_CHUNK
        result = _run(framework, launch, _workspace_size(query, None, max(spread, target[1])))
    if result.status == Status.HOST_ONLY:
        raise exception_for(result.status, "a GPU decodes only streams with gpu_decodable=True")
    if result.status not in (0, Status.OUTPUT_FULL):
        cause = f"{status_text(result.status)} at offset {result.error_offset}"
        raise exception_for(result.status, cause)
    return result


def compress(array: _Array, level: int = DEFAULT_LEVEL, **options: Unpack[FormatOptions]) -> _Array:
    """Returns a uint8 vector of the same framework and device.

    It holds what `lcz.compress` gives for these values with `gpu_decodable=True`.
    """
    check_names(options, FormatOptions)
    framework = framework_of(array)
    with framework.device, BorrowedContext({"level": level, **options}) as context:
        dense = framework.dense(array, writable=False)
        address, size = framework.span(dense)
        workspace = _workspace_size(library.lcz_cuda_compress_workspace_size, context.handle, size)
        room = framework.empty(library.lcz_compress_bound(context.handle, size))
        launch = partial(
            library.lcz_cuda_compress, context.handle, address, size, *framework.span(room)
        )
        result = _run(framework, launch, workspace)
        _check_launch(result.status)
        # A slice alone would keep all of the room allocated.
        compressed: _Array = framework.copy(room[: result.size])
        return compressed


def decompress(
    data: _Array,
    dtype: object = None,
    shape: int | Sequence[int] = -1,
    *,
    max_size: int | None = None,
) -> _Array:
    """Restores a new array of the same framework and device, by default a uint8 vector.

    `dtype` is one of that framework's, and one dimension of `shape` may be -1.
    """
    framework = framework_of(data)
    with framework.device:
        size = decompressed_size(data)
        check_fits(size, max_size)
        _, itemsize = framework.span(framework.empty(1, dtype))
        array: _Array = framework.empty(element_count(size, itemsize), dtype).reshape(shape)
        decompress_into(data, array)
        return array


def decompress_into(data: Any, out: Any) -> int:
    """Restores to the start of `out`, and returns the number of bytes written."""
    framework = framework_of(data)
    with framework.device:
        dense = framework.dense(data, writable=False)
        source = framework.span(dense)
        target = framework.span(framework.dense(out, writable=True))
        check_apart(source, target)
        size: int = _decode(framework, dense, target).size
        check_fits(size, target[1])
        return size


def decompressed_size(data: Any) -> int:
    """The size of the original in bytes, found without decoding it."""
    framework = framework_of(data)
    with framework.device:
        dense = framework.dense(data, writable=False)
        # With no room for output, the result gives the size needed.
        size: int = _decode(framework, dense, (0, 0)).size
        return size
