"""The calls of <lcz/cuda.h> on lists of arrays. A job queues its kernels when it is made.

The framework's device is current throughout. A lone array needs no table, so nothing is uploaded.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from ctypes import c_size_t
from itertools import accumulate, chain, repeat
from operator import sub
from typing import Any

from ._context import BorrowedContext
from ._errors import GpuError, Status, check_fits, exception_for, status_text
from ._frameworks import Framework
from ._library import CudaBase, CudaWorkspace, library

_BUFFER_BYTES = 32  # a lcz_cuda_buffer
_RESULT_WORDS = 3  # a lcz_cuda_result: size, offset, status
_HEAD_BYTES = 64
_ALIGNMENT = 16

# A workspace has room for a chunk in each 4 KiB of output, and a chunk takes 32 bytes or more.
_OUTPUT_PER_CHUNK = 4096
_LEAST_RECORD_BYTES = 32

# Sections need more workspace than pages to fill a GPU. From this size on, that is worth a wait.
_LARGE_OUTPUT = 4 << 20


class Arrays:
    """Dense arrays with their addresses and sizes. It keeps any copies alive."""

    def __init__(self, framework: Framework, arrays: Sequence[Any], *, writable: bool) -> None:
        self.dense = [framework.dense(array, writable) for array in arrays]
        self.addresses = list(map(framework.address, self.dense))
        self.sizes: list[int] = [array.nbytes for array in self.dense]


def check_outputs_apart(outputs: Arrays, inputs: Arrays | None = None) -> None:
    spans = list(zip(outputs.addresses, outputs.sizes, repeat(True)))
    if inputs:
        spans += zip(inputs.addresses, inputs.sizes, repeat(False))
    output_end = input_end = 0
    for start, size, is_output in sorted(spans):
        if not size:
            continue
        if start < output_end and is_output:
            raise ValueError("two outputs overlap")
        if start < (input_end if is_output else output_end):
            raise ValueError("the input and the output overlap")
        if is_output:
            output_end = start + size
        elif start + size > input_end:
            input_end = start + size


def _base_span(base: Arrays, count: int) -> CudaBase:
    if count > 1:
        raise ValueError("a base goes with one array, not with a list")
    return CudaBase(base.addresses[0], base.sizes[0])


def check_launch(status: int) -> None:
    if status == Status.NO_GPU:
        raise GpuError(
            "no usable GPU: lcz was built without CUDA or for other GPUs, or the driver is too old"
        )
    if status:
        raise exception_for(status)


def _ask(query: Callable[..., int], *arguments: object) -> int:
    size = c_size_t()
    check_launch(query(*arguments, size))
    return size.value


def _table(framework: Framework, *columns: Sequence[int]) -> Any:
    return framework.upload(list(chain.from_iterable(zip(*columns, strict=True))))


def _batches(sizes: list[int]) -> Iterator[tuple[int, int, int]]:
    """The start, count and largest size of each launch.

    One counts each array as if it were the largest, so a very uneven list takes several.
    """

    def fits(count: int, largest: int, total: int) -> bool:
        return count * largest <= 4 * total + (1 << 30)

    if fits(len(sizes), max(sizes), sum(sizes)):
        yield 0, len(sizes), max(sizes)
        return
    start = largest = total = 0
    for end, size in enumerate(sizes):
        if not fits(end + 1 - start, max(largest, size), total + size):
            yield start, end - start, largest
            start, largest, total = end, 0, 0
        largest, total = max(largest, size), total + size
    yield start, len(sizes) - start, largest


class Compression:
    def __init__(
        self,
        framework: Framework,
        arrays: Sequence[Any],
        options: Mapping[str, object],
        base: Arrays | None,
    ) -> None:
        self._framework = framework
        inputs = Arrays(framework, arrays, writable=False)
        with BorrowedContext(options) as context:
            bounds = {
                size: -(-library.lcz_compress_bound(context.handle, size) // _ALIGNMENT)
                * _ALIGNMENT
                for size in set(inputs.sizes)
            }
            self._capacities = [bounds[size] for size in inputs.sizes]
            self._room = framework.empty(sum(self._capacities))
            self._results = framework.words(_RESULT_WORDS * len(arrays))
            if base:
                self._launch_with_base(context.handle, inputs, _base_span(base, len(arrays)))
            else:
                self._launch(context.handle, inputs)

    def _launch_with_base(self, context: object, inputs: Arrays, base: CudaBase) -> None:
        framework, query = self._framework, library.lcz_cuda_compress_with_base_workspace_size
        memory = framework.empty(_ask(query, context, inputs.sizes[0]))
        room = framework.address(self._room), self._capacities[0]
        buffer = inputs.addresses[0], inputs.sizes[0], *room, framework.address(self._results)
        place = CudaWorkspace(framework.address(memory), memory.nbytes), framework.stream_handle
        check_launch(library.lcz_cuda_compress_with_base(context, base, *buffer, *place))

    def _launch(self, context: object, inputs: Arrays) -> None:
        framework, query = self._framework, library.lcz_cuda_compress_workspace_size
        batches = list(_batches(inputs.sizes))
        memory = framework.empty(max(_ask(query, context, *batch[1:]) for batch in batches))
        place = CudaWorkspace(framework.address(memory), memory.nbytes), framework.stream_handle
        results = framework.address(self._results)
        targets = list(accumulate(self._capacities[:-1], initial=framework.address(self._room)))
        columns = inputs.addresses, inputs.sizes, targets, self._capacities
        if len(targets) == 1:
            buffer = (column[0] for column in columns)
            check_launch(library.lcz_cuda_compress(context, *buffer, results, *place))
            return
        table = _table(framework, *columns)
        for start, count, largest in batches:
            buffers = framework.address(table) + start * _BUFFER_BYTES
            own = results + start * _RESULT_WORDS * 8
            check_launch(
                library.lcz_cuda_compress_batch(context, buffers, count, largest, own, *place)
            )

    def streams(self) -> list[Any]:
        """Waits. They are copies, since a view would keep all of the room allocated."""
        framework, words = self._framework, self._results.tolist()
        check_launch(max(words[2::_RESULT_WORDS]))
        sizes = words[::_RESULT_WORDS]
        if len(sizes) == 1:
            return [framework.join([self._room[: sizes[0]]])]
        parts = [0] * (2 * len(sizes))
        parts[::2] = sizes
        parts[1::2] = map(sub, self._capacities, sizes)
        joined = framework.join(framework.split(self._room, parts)[::2])
        return list(framework.split(joined, sizes))


def workspace_of_level(level: int, count: int, total: int) -> int:
    """For `count` streams that restore to `total` bytes."""
    with BorrowedContext({"level": level}) as context:
        query = library.lcz_cuda_decompress_workspace_size
        return _ask(query, context.handle, 1, total + count * _OUTPUT_PER_CHUNK)


def fitting_workspace(framework: Framework, streams: Arrays, total: int) -> int:
    """For a large output, it waits to read the head of the largest stream."""
    head = b""
    if total >= _LARGE_OUTPUT:
        largest = streams.dense[streams.sizes.index(max(streams.sizes))]
        head = bytes(framework.as_bytes(largest)[:_HEAD_BYTES].tolist())
    total += len(streams.sizes) * _OUTPUT_PER_CHUNK
    return _ask(library.lcz_cuda_decompress_workspace_size_for, head, len(head), 1, total)


class Decompression:
    """Without `outputs` it only finds the sizes."""

    def __init__(
        self,
        framework: Framework,
        streams: Arrays,
        outputs: Arrays | None,
        workspace_size: int,
        base: Arrays | None,
    ) -> None:
        count = len(streams.sizes)
        self._capacities = outputs.sizes if outputs else None
        self._results = framework.words(_RESULT_WORDS * count)
        self._words: list[int] = []
        memory = framework.empty(workspace_size)
        workspace = CudaWorkspace(framework.address(memory), workspace_size)
        place = framework.address(self._results), workspace, framework.stream_handle
        targets = (outputs.addresses, outputs.sizes) if outputs else ([0] * count,) * 2
        columns = streams.addresses, streams.sizes, *targets
        first = (column[0] for column in columns)
        if base:
            span = _base_span(base, count)
            check_launch(library.lcz_cuda_decompress_with_base(span, *first, *place))
        elif count == 1:
            check_launch(library.lcz_cuda_decompress(*first, *place))
        else:
            table = _table(framework, *columns)
            check_launch(library.lcz_cuda_decompress_batch(framework.address(table), count, *place))

    def statuses(self) -> list[int]:
        """Waits."""
        self._words = self._words or self._results.tolist()
        return self._words[2::_RESULT_WORDS]

    def sizes(self, *, excused: int = 0) -> list[int]:
        """Waits, and raises the first failure whose status is not `excused`."""
        statuses, sizes = self.statuses(), self._words[::_RESULT_WORDS]
        harmless = {0, excused, 0 if self._capacities else Status.OUTPUT_FULL}
        if harmless.issuperset(statuses):
            return sizes
        number = next(i for i, status in enumerate(statuses) if status not in harmless)
        status, offset = statuses[number], self._words[number * _RESULT_WORDS + 1]
        which = f"stream {number}: " if len(sizes) > 1 else ""
        cause = f"{which}{status_text(status)} at offset {offset}"
        if status == Status.OUTPUT_FULL and self._capacities:
            check_fits(sizes[number], self._capacities[number], which)
        elif status == Status.HOST_ONLY:
            cause += "; use lcz.cuda.read_into, or compress with gpu_decodable=True"
        elif status == Status.MEMORY:
            cause = "the chunks are too many for a call that does not wait; use decompress_into"
        raise exception_for(status, cause)


def decompress_all(
    framework: Framework, streams: Arrays, outputs: Arrays | None, base: Arrays | None = None
) -> Decompression:
    """A job that has ended, in a workspace that was large enough."""
    total = sum(outputs.sizes) if outputs else 0
    workspace_size = fitting_workspace(framework, streams, total)
    job = Decompression(framework, streams, outputs, workspace_size, base)
    if Status.MEMORY not in job.statuses():
        return job
    # Frequent flushes leave more chunks than the original's size suggests.
    spread = sum(streams.sizes) // _LEAST_RECORD_BYTES * _OUTPUT_PER_CHUNK
    workspace_size = fitting_workspace(framework, streams, max(spread, total))
    return Decompression(framework, streams, outputs, workspace_size, base)
