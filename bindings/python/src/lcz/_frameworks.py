"""What `lcz.cuda` needs of PyTorch and of CuPy: memory, the stream and the device."""

import sys
from array import array as packed
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import accumulate, pairwise
from typing import Any, Protocol

from ._memory import dense_array, dense_tensor, is_instance


class Framework(Protocol):
    """The owner of one device's arrays, and the stream that was current there when this was made.

    Its allocator orders the reuse of memory on that stream.
    """

    device: AbstractContextManager[object]
    stream: Any
    stream_handle: int

    def on_stream(self) -> AbstractContextManager[object]:
        """Makes the stream current again."""

    def empty(self, count: int, dtype: object = None) -> Any:
        """An uninitialised vector, by default of bytes."""

    def words(self, count: int) -> Any:
        """An uninitialised vector of int64. Its `tolist` waits for the current stream."""

    def upload(self, words: list[int]) -> Any:
        """Does not wait."""

    def dense(self, array: Any, writable: bool) -> Any:
        """An array of this device whose memory holds the values of `array` in C order."""

    def address(self, array: Any) -> int: ...

    def as_bytes(self, array: Any) -> Any:
        """A view of a dense array."""

    def split(self, vector: Any, sizes: list[int]) -> Sequence[Any]:
        """Views that cover `vector`."""

    def join(self, vectors: Sequence[Any]) -> Any:
        """Always a new vector."""


def _stranger(writable: bool, kind: str) -> ValueError:
    return ValueError(f"{'the output' if writable else 'each input'} must be a {kind}")


class _Torch:
    def __init__(self, tensor: Any) -> None:
        self._torch = sys.modules["torch"]
        self._place = tensor.device
        self.device: AbstractContextManager[object] = self._torch.cuda.device(self._place.index)
        self.stream = self._torch.cuda.current_stream(self._place.index)
        self.stream_handle: int = self.stream.cuda_stream

    def on_stream(self) -> Any:
        return self._torch.cuda.stream(self.stream)

    def empty(self, count: int, dtype: object = None) -> Any:
        dtype = self._torch.uint8 if dtype is None else dtype
        return self._torch.empty(count, dtype=dtype, device=self._place)

    def words(self, count: int) -> Any:
        return self.empty(count, self._torch.int64)

    def upload(self, words: list[int]) -> Any:
        host = self._torch.frombuffer(packed("q", words), dtype=self._torch.int64)
        return host.pin_memory().to(self._place, non_blocking=True)

    def dense(self, array: Any, writable: bool) -> Any:
        if not isinstance(array, self._torch.Tensor) or array.device != self._place:
            raise _stranger(writable, f"PyTorch tensor on {self._place}")
        if not array.is_contiguous() or array.is_conj() or array.is_neg():
            return dense_tensor(array, writable)
        # That takes several microseconds, which a list would pay for each tensor.
        if writable and not array.is_inference():
            self._torch.autograd.graph.increment_version(array)
        return array

    def address(self, array: Any) -> Any:
        return array.data_ptr()

    def as_bytes(self, array: Any) -> Any:
        return array.detach().as_strided((array.numel(),), (1,)).view(self._torch.uint8)

    def split(self, vector: Any, sizes: list[int]) -> Any:
        return vector.unsafe_split_with_sizes(sizes)

    def join(self, vectors: Sequence[Any]) -> Any:
        return self._torch.cat(vectors)


class _Cupy:
    def __init__(self, array: Any) -> None:
        self._cupy = sys.modules["cupy"]
        self._number = array.device.id
        self.device: AbstractContextManager[object] = self._cupy.cuda.Device(self._number)
        self.stream = self._cupy.cuda.get_current_stream(self._number)
        self.stream_handle: int = self.stream.ptr

    def on_stream(self) -> Any:
        return self.stream

    def empty(self, count: int, dtype: object = None) -> Any:
        return self._cupy.empty(count, "uint8" if dtype is None else dtype)

    def words(self, count: int) -> Any:
        return self.empty(count, "int64")

    def upload(self, words: list[int]) -> Any:
        return self._cupy.asarray(sys.modules["numpy"].frombuffer(packed("q", words), "int64"))

    def dense(self, array: Any, writable: bool) -> Any:
        if not isinstance(array, self._cupy.ndarray) or array.data.device_id != self._number:
            raise _stranger(writable, f"CuPy array on device {self._number}")
        return dense_array(array, writable)

    def address(self, array: Any) -> Any:
        return array.data.ptr

    def as_bytes(self, array: Any) -> Any:
        return array.reshape(-1).view("uint8")

    def split(self, vector: Any, sizes: list[int]) -> Any:
        return [vector[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]

    def join(self, vectors: Sequence[Any]) -> Any:
        return self._cupy.concatenate(vectors)


def framework_of(array: Any) -> Framework:
    if is_instance(array, "torch", "Tensor") and array.is_cuda:
        return _Torch(array)
    if is_instance(array, "cupy", "ndarray"):
        return _Cupy(array)
    raise TypeError(
        f"expected a CuPy array or a PyTorch tensor on a GPU, not this {type(array).__name__}; "
        "lcz.compress and lcz.decompress take host memory"
    )
