"""Stands in for CuPy where the library's kernels run in the emulator, whose memory is the host's.

It has what `lcz.cuda`, Zarr's GPU buffers and their tests use. All work is done at once.
"""

from contextlib import nullcontext
from types import SimpleNamespace
from typing import Any

import numpy as np

uint8, int16, float32 = np.uint8, np.int16, np.float32


class ndarray(np.ndarray[Any, Any]):
    @property
    def data(self) -> Any:
        return SimpleNamespace(ptr=self.ctypes.data, device_id=0)

    @property
    def device(self) -> Any:
        return SimpleNamespace(id=0)

    @property
    def __cuda_array_interface__(self) -> Any:
        return self.__array_interface__

    def get(self) -> Any:
        return np.array(self)


class _Stream(nullcontext[None]):
    ptr = 0

    def __init__(self, *number: int, non_blocking: bool = False) -> None:
        super().__init__()

    def synchronize(self) -> None:
        pass


cuda = SimpleNamespace(
    Device=_Stream,
    Stream=_Stream,
    get_current_stream=_Stream,
    runtime=SimpleNamespace(getDeviceCount=lambda: 1),
)


def asarray(values: Any) -> Any:
    return values if isinstance(values, ndarray) else np.array(values).view(ndarray)


asnumpy = np.array


def empty(shape: Any, dtype: Any, order: Any = "C") -> Any:
    return np.empty(shape, dtype, order).view(ndarray)


def frombuffer(data: Any, dtype: Any) -> Any:
    return asarray(np.frombuffer(data, dtype))


def concatenate(vectors: Any) -> Any:
    return np.concatenate(vectors).view(ndarray)
