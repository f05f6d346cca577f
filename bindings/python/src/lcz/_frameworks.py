"""What `lcz.cuda` needs of PyTorch and of CuPy: memory, the stream and the device."""

import sys
from contextlib import AbstractContextManager
from typing import Any, Protocol

from ._memory import dense_array, dense_tensor, is_instance


class Framework(Protocol):
    """The owner of one device's arrays. Its allocator orders their reuse on the current stream."""

    device: AbstractContextManager[object]

    def stream(self) -> int: ...

    def empty(self, count: int, dtype: object = None) -> Any:
        """An uninitialised vector, by default of bytes."""

    def dense(self, array: Any, writable: bool) -> Any:
        """An array of this device whose memory holds the values of `array` in C order."""

    def span(self, array: Any) -> tuple[int, int]:
        """The address and the size of a dense array."""

    def copy(self, array: Any) -> Any: ...

    def download(self, array: Any) -> bytes:
        """Waits for the current stream."""


class _Torch:
    def __init__(self, tensor: Any) -> None:
        self._torch = sys.modules["torch"]
        self._place = tensor.device
        self.device: AbstractContextManager[object] = self._torch.cuda.device(self._place)

    def stream(self) -> int:
        return int(self._torch.cuda.current_stream(self._place).cuda_stream)

    def empty(self, count: int, dtype: object = None) -> Any:
        dtype = self._torch.uint8 if dtype is None else dtype
        return self._torch.empty(count, dtype=dtype, device=self._place)

    def dense(self, array: Any, writable: bool) -> Any:
        if not is_instance(array, "torch", "Tensor") or array.device != self._place:
            raise ValueError(f"the output must be a PyTorch tensor on {self._place}")
        return dense_tensor(array, writable)

    def span(self, array: Any) -> tuple[int, int]:
        return array.data_ptr(), array.numel() * array.element_size()

    def copy(self, array: Any) -> Any:
        return array.clone()

    def download(self, array: Any) -> bytes:
        return bytes(array.tolist())


class _Cupy:
    def __init__(self, array: Any) -> None:
        self._cupy = sys.modules["cupy"]
        self._number = array.device.id
        self.device: AbstractContextManager[object] = self._cupy.cuda.Device(self._number)

    def stream(self) -> int:
        return int(self._cupy.cuda.get_current_stream().ptr)

    def empty(self, count: int, dtype: object = None) -> Any:
        return self._cupy.empty(count, "uint8" if dtype is None else dtype)

    def dense(self, array: Any, writable: bool) -> Any:
        if not is_instance(array, "cupy", "ndarray") or array.device.id != self._number:
            raise ValueError(f"the output must be a CuPy array on device {self._number}")
        return dense_array(array, writable)

    def span(self, array: Any) -> tuple[int, int]:
        return array.data.ptr, array.nbytes

    def copy(self, array: Any) -> Any:
        return array.copy()

    def download(self, array: Any) -> bytes:
        return bytes(array.get().tobytes())


def framework_of(array: Any) -> Framework:
    if is_instance(array, "torch", "Tensor") and array.is_cuda:
        return _Torch(array)
    if is_instance(array, "cupy", "ndarray"):
        return _Cupy(array)
    raise TypeError(
        f"expected a CuPy array or a PyTorch tensor on a GPU, not this {type(array).__name__}; "
        "lcz.compress and lcz.decompress take host memory"
    )
