"""The addresses of Python's buffers, so that the library works on them in place."""

from __future__ import annotations

import ctypes
import re
import sys
from collections.abc import Callable
from ctypes import POINTER, PYFUNCTYPE, c_int, c_ssize_t, c_void_p, py_object, pythonapi
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

if TYPE_CHECKING:
    from typing_extensions import Buffer


class _Array(Protocol):
    def __array__(self) -> object: ...


HostData: TypeAlias = "Buffer | _Array"


class _PyBuffer(ctypes.Structure):
    _fields_ = (
        ("buf", c_void_p),
        ("obj", c_void_p),
        ("len", c_ssize_t),
        ("itemsize", c_ssize_t),
        ("readonly", c_int),
        ("ndim", c_int),
        ("format_shape_strides_suboffsets_internal", c_void_p * 5),
    )


# Prototypes of our own, as the attributes of `pythonapi` are shared with every other module.
_get_buffer = PYFUNCTYPE(c_int, py_object, POINTER(_PyBuffer), c_int)(
    ("PyObject_GetBuffer", pythonapi)
)
_release_buffer = PYFUNCTYPE(None, POINTER(_PyBuffer))(("PyBuffer_Release", pythonapi))
_new_bytes = PYFUNCTYPE(c_void_p, c_void_p, c_ssize_t)(("PyBytes_FromStringAndSize", pythonapi))
_bytes_address = PYFUNCTYPE(c_void_p, c_void_p)(("PyBytes_AsString", pythonapi))
_resize_bytes = PYFUNCTYPE(c_int, POINTER(c_void_p), c_ssize_t)(("_PyBytes_Resize", pythonapi))
_drop_reference = PYFUNCTYPE(None, c_void_p)(("Py_DecRef", pythonapi))

_FIRST_CAPACITY = 64 << 20
_OBJECTS_REFUSED = "an array of Python objects holds pointers, not their values"


def filled_bytes(capacity: int, fill: Callable[[int], int]) -> bytes:
    """Makes bytes with no copy. `fill` gets their address and returns how many it wrote."""
    if capacity > sys.maxsize:
        raise MemoryError(f"cannot allocate {capacity} bytes")
    # Resizing in place needs the only reference, so Python gets none until the end.
    reference = c_void_p(_new_bytes(None, capacity))
    try:
        _resize_bytes(reference, fill(_bytes_address(reference)))
        result: bytes = ctypes.cast(reference, py_object).value
        return result
    finally:
        _drop_reference(reference)


def grown_bytes(size: int, fill: Callable[[int, int, int], int]) -> bytes:
    """The same for a size that a file claims: the bytes double only as they prove to be there.

    `fill` gets an address, the room there, and how many bytes came before. It returns how many it
    wrote, and is called until all are there.
    """
    done, capacity = 0, min(size, _FIRST_CAPACITY)
    reference = c_void_p(_new_bytes(None, capacity))
    try:
        while done < size:
            if done == capacity:
                capacity = min(size, 2 * done)
                _resize_bytes(reference, capacity)
            done += fill(_bytes_address(reference) + done, capacity - done, done)
        result: bytes = ctypes.cast(reference, py_object).value
        return result
    finally:
        _drop_reference(reference)


def is_instance(data: object, module: str, name: str) -> bool:
    """Imports nothing: without its module, an object of the class cannot exist."""
    return isinstance(data, getattr(sys.modules.get(module), name, ()))


def _check_output(contiguous: bool) -> None:
    if not contiguous:
        raise ValueError("the output must be contiguous, in C order")


def dense_tensor(tensor: Any, writable: bool) -> Any:
    """A PyTorch tensor whose memory holds the values of `tensor` in C order.

    If it is `writable`, PyTorch is told that it changes, or autograd would use the new values for
    the old.
    """
    dense = tensor.detach().resolve_conj().resolve_neg().contiguous()
    _check_output(not writable or dense.data_ptr() == tensor.data_ptr())
    if writable and not dense.is_inference():
        # Views share the version counter, and a change to an empty one costs nothing.
        dense.as_strided((0,), (1,)).zero_()
    return dense


def dense_array(array: Any, writable: bool) -> Any:
    """The same for NumPy and CuPy."""
    if array.flags.c_contiguous:
        return array
    _check_output(not writable)
    return array.copy(order="C")


def _exporter(data: Any, writable: bool) -> object:
    """An object whose buffer holds the values of `data` in C order."""
    if is_instance(data, "numpy", "ndarray"):
        if data.dtype.hasobject:
            raise TypeError(_OBJECTS_REFUSED)
        if is_instance(data, "numpy.ma", "MaskedArray"):
            raise TypeError("a masked array would lose its mask: pass its data or filled()")
        return dense_array(data, writable)
    is_tensor = is_instance(data, "torch", "Tensor")
    if data.is_cuda if is_tensor else hasattr(data, "__cuda_array_interface__"):
        raise TypeError("this array is in GPU memory: use lcz.cuda, or copy it to the host")
    if is_tensor:
        dense = dense_tensor(data, writable)
        # NumPy lacks some element types, and a lone element may have any stride.
        flat = dense.as_strided((dense.numel(),), (1,))
        return flat.view(sys.modules["torch"].uint8).numpy()
    try:
        view = memoryview(data)
    except TypeError:
        raise TypeError(f"expected a buffer or an array, not {type(data).__name__}") from None
    with view:
        # Field names stand between colons.
        if "O" in re.sub(":[^:]*:", "", view.format):
            raise TypeError(_OBJECTS_REFUSED)
        if view.c_contiguous:
            return data
        _check_output(not writable)
        return view.tobytes()


def copy_if_small(data: Any, limit: int) -> bytes | None:
    """The values of a buffer of up to `limit` bytes. HeldBuffer takes or refuses all else."""
    try:
        view = memoryview(data)
    except (TypeError, ValueError):
        return None
    if view.nbytes > limit or "O" in view.format or hasattr(data, "mask"):
        return None
    return view.tobytes()


class HeldBuffer:
    """Gives a `with` block the address and size of `data`, which cannot be resized meanwhile."""

    def __init__(self, data: HostData, *, writable: bool = False) -> None:
        self._exporter = data if type(data) is bytes else _exporter(data, writable)
        self._writable = writable
        self._view = _PyBuffer()

    def __enter__(self) -> tuple[int, int]:
        _get_buffer(self._exporter, self._view, 0)
        if self._writable and self._view.readonly:
            _release_buffer(self._view)
            raise TypeError("the output is read-only")
        return self._view.buf or 0, self._view.len

    def __exit__(self, *exception: object) -> None:
        _release_buffer(self._view)


def check_apart(source: tuple[int, int], target: tuple[int, int], name: str = "input") -> None:
    if max(source[0], target[0]) < min(sum(source), sum(target)):
        raise ValueError(f"the {name} and the output overlap")


def element_count(size: int, itemsize: int) -> int:
    if itemsize == 0 or size % itemsize:
        raise ValueError(f"the original's {size} bytes are not elements of {itemsize} bytes")
    return size // itemsize
