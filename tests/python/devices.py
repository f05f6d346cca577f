"""PyTorch and CuPy behind one face, for the tests of lcz.cuda."""

import importlib
import importlib.util
from abc import ABC, abstractmethod
from typing import Any

import pytest


def import_or_skip(name: str) -> Any:
    """For what not even CI has, since it is large or of use only with a GPU."""
    if not importlib.util.find_spec(name):
        pytest.skip(f"needs the module {name}")
    return importlib.import_module(name)


class Gpu(ABC):
    module: Any

    @abstractmethod
    def upload(self, values: Any) -> Any: ...

    @abstractmethod
    def download(self, array: Any) -> Any: ...

    @abstractmethod
    def side_stream(self) -> Any:
        """Makes current, in a `with` block, a stream that the default one does not wait for."""

    @abstractmethod
    def is_idle(self) -> bool:
        """Whether the current stream has run all its work."""

    @abstractmethod
    def allocated(self) -> int: ...


class Torch(Gpu):
    def __init__(self) -> None:
        self.module = import_or_skip("torch")
        if not self.module.cuda.is_available():
            pytest.skip("needs a GPU, and PyTorch finds none")

    def upload(self, values: Any) -> Any:
        return self.module.from_numpy(values.copy()).cuda()

    def download(self, array: Any) -> Any:
        assert array.is_cuda
        return array.cpu().numpy()

    def side_stream(self) -> Any:
        self.module.cuda.synchronize()
        return self.module.cuda.stream(self.module.cuda.Stream())

    def is_idle(self) -> bool:
        return bool(self.module.cuda.current_stream().query())

    def allocated(self) -> int:
        return int(self.module.cuda.memory_allocated())


class Cupy(Gpu):
    def __init__(self) -> None:
        self.module = import_or_skip("cupy")
        try:
            self.module.cuda.runtime.getDeviceCount()
        except self.module.cuda.runtime.CUDARuntimeError as error:
            pytest.skip(f"needs a GPU: {error}")

    def upload(self, values: Any) -> Any:
        return self.module.asarray(values)

    def download(self, array: Any) -> Any:
        return array.get()

    def side_stream(self) -> Any:
        self.module.cuda.Device().synchronize()
        return self.module.cuda.Stream(non_blocking=True)

    def is_idle(self) -> bool:
        return bool(self.module.cuda.get_current_stream().done)

    def allocated(self) -> int:
        return int(self.module.get_default_memory_pool().used_bytes())


@pytest.fixture(params=[Torch, Cupy])
def gpu(request: pytest.FixtureRequest) -> Gpu:
    framework: Gpu = request.param()
    return framework


def put(gpu: Gpu, data: bytes) -> Any:
    return gpu.upload(importlib.import_module("numpy").frombuffer(data, "u1"))


def get(gpu: Gpu, array: Any) -> bytes:
    return bytes(gpu.download(array).tobytes())
