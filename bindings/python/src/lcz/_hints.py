"""Turns what NumPy and PyTorch know of an array into the options `type` and `shape`."""

import math
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import Any

from ._memory import is_instance

_MOST_FIELDS = 128
_BYTE = "u8"


def _is_opaque(dtype: Any) -> bool:
    """Strings and raw bytes. The numbers of ml_dtypes have the kind "V" too."""
    return dtype.kind in "SUOT" or (dtype.type.__name__ == "void" and not dtype.base.names)


def _numbers(dtype: Any, offset: int) -> Iterator[tuple[int, int, bool]]:
    """The offset, the width and whether it is big-endian, of each number in an element."""
    if dtype.subdtype:
        for index in range(math.prod(dtype.shape) if dtype.itemsize else 0):
            yield from _numbers(dtype.base, offset + index * dtype.base.itemsize)
    elif dtype.names:
        for name in dtype.names:
            yield from _numbers(dtype[name], offset + dtype.fields[name][1])
    elif dtype.kind == "U" or not _is_opaque(dtype):
        width = {"U": 4, "c": dtype.itemsize // 2}.get(dtype.kind, dtype.itemsize)
        if width in (2, 4, 8):
            for start in range(offset, offset + dtype.itemsize, width):
                yield start, width, dtype.byteorder == ">"


@lru_cache(256)
def _numpy_type(dtype: Any) -> str:
    """What lies between numbers is bytes. Past lcz's limit, the planner must find the fields."""
    if not 0 < dtype.itemsize <= 8 * _MOST_FIELDS:
        return "auto"
    numbers = {offset: rest for offset, *rest in _numbers(dtype, 0)}
    fields, offset = [], 0
    while offset < dtype.itemsize:
        width, is_big_endian = numbers.get(offset, (1, False))
        fields.append(f"u{8 * width}{'be' if is_big_endian else ''}")
        offset += width
    runs = ((name, len(list(run))) for name, run in groupby(fields))
    names = (name if count == 1 else f"{name}x{count}" for name, count in runs)
    return ",".join(names) if len(fields) <= _MOST_FIELDS else "auto"


def type_name(kind: Any) -> str:
    """lcz's name for a type of NumPy or PyTorch. A string is one already."""
    if isinstance(kind, str):
        return kind
    if is_instance(kind, "numpy", "dtype"):
        return _numpy_type(kind)
    if is_instance(kind, "torch", "dtype"):
        bits = 8 * sys.modules["torch"].empty(0, dtype=kind, device="cpu").element_size()
        return f"u{bits // 2}x2" if kind.is_complex else f"u{bits}"
    if isinstance(kind, type) and "numpy" in sys.modules:
        numpy = sys.modules["numpy"]
        if issubclass(kind, numpy.generic):
            return _numpy_type(numpy.dtype(kind))
    raise TypeError(f"type must be a str or a numpy.dtype, not {type(kind).__name__}")


def array_hints(dtype: Any, shape: tuple[int, ...], options: Mapping[str, Any]) -> dict[str, Any]:
    """The `options`, with the hints that they leave open taken from an array in C order."""
    own = type_name(dtype)
    # A vector of bytes may hold anything, and strings are no numbers.
    is_opaque = is_instance(dtype, "numpy", "dtype") and _is_opaque(dtype)
    if own == "auto" or is_opaque or (own == _BYTE and len(shape) < 2):
        return dict(options)
    # The shape counts elements of the array's own type.
    if "row" in options or type_name(options.get("type", own)) != own:
        return {"type": own, **options}
    return {"type": own, "shape": shape, **options}


def with_hints(data: Any, options: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same for an array or a tensor of any device. A plain buffer gives no hints."""
    dtype = getattr(data, "dtype", None)
    if is_instance(dtype, "numpy", "dtype") or is_instance(dtype, "torch", "dtype"):
        return array_hints(dtype, tuple(data.shape), options)
    return options
