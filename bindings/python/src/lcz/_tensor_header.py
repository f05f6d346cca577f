"""The header of a safetensors file: its length in 8 bytes, and then JSON that lists the tensors."""

import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from ._errors import Error

METADATA_KEY = "__metadata__"
_LENGTH_BYTES = 8
_MOST_HEADER_BYTES = 100_000_000  # the format's own limit


class SafetensorError(Error, ValueError):
    """The original is no safetensors file, or lacks the tensor that was asked for."""


class TensorType(NamedTuple):
    bits: int
    name: str  # the same in PyTorch as in NumPy or ml_dtypes


# safetensors writes its tensors in this order, which keeps each aligned.
TYPES = {
    "U64": TensorType(64, "uint64"),
    "I64": TensorType(64, "int64"),
    "F64": TensorType(64, "float64"),
    "C64": TensorType(64, "complex64"),
    "F32": TensorType(32, "float32"),
    "U32": TensorType(32, "uint32"),
    "I32": TensorType(32, "int32"),
    "BF16": TensorType(16, "bfloat16"),
    "F16": TensorType(16, "float16"),
    "U16": TensorType(16, "uint16"),
    "I16": TensorType(16, "int16"),
    "F8_E5M2FNUZ": TensorType(8, "float8_e5m2fnuz"),
    "F8_E4M3FNUZ": TensorType(8, "float8_e4m3fnuz"),
    "F8_E8M0": TensorType(8, "float8_e8m0fnu"),
    "F8_E4M3": TensorType(8, "float8_e4m3fn"),
    "F8_E5M2": TensorType(8, "float8_e5m2"),
    "I8": TensorType(8, "int8"),
    "U8": TensorType(8, "uint8"),
    "F4": TensorType(4, "float4_e2m1fn_x2"),  # two to an element, in PyTorch alone
    "BOOL": TensorType(8, "bool"),
}


class Entry(NamedTuple):
    code: str
    shape: tuple[int, ...]
    offset: int  # in the original bytes
    size: int


def _are_counts(values: object) -> bool:
    return isinstance(values, list) and all(type(value) is int and value >= 0 for value in values)


def is_text_map(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(text, str) for pair in value.items() for text in pair
    )


def _entry(name: str, fields: Any, data_start: int) -> Entry:
    match fields:
        case {"dtype": str(code), "shape": shape, "data_offsets": [begin, end]} if (
            _are_counts(shape) and _are_counts([begin, end]) and begin <= end
        ):
            # A type from a later version of the format fails only when its tensor is read.
            if code in TYPES and math.prod(shape) * TYPES[code].bits != 8 * (end - begin):
                raise SafetensorError(f"{name!r} has {end - begin} bytes for {shape} of {code}")
            return Entry(code, tuple(shape), data_start + begin, end - begin)
    raise SafetensorError(f"the header gives {name!r} no valid dtype, shape and data_offsets")


class Original(Protocol):
    size: int

    def pread(self, size: int, offset: int) -> bytes: ...


def read_header(source: Original) -> tuple[dict[str, Entry], dict[str, str] | None]:
    """The tensors in the order of their bytes, and the metadata."""
    length = int.from_bytes(source.pread(_LENGTH_BYTES, 0), "little")
    end = _LENGTH_BYTES + length
    if length > _MOST_HEADER_BYTES or end > source.size:
        raise SafetensorError(
            f"the original is not a safetensors file: it has {source.size} bytes, and would start "
            f"with a header of {length}"
        )
    try:
        header = json.loads(source.pread(length, _LENGTH_BYTES).decode())
    except (ValueError, RecursionError) as error:
        raise SafetensorError(f"the safetensors header is not JSON: {error}") from None
    if not isinstance(header, dict):
        raise SafetensorError("the safetensors header is not a JSON object")
    metadata = header.pop(METADATA_KEY, None)
    if metadata is not None and not is_text_map(metadata):
        raise SafetensorError("the safetensors metadata does not map text to text")
    listed = ((name, _entry(name, fields, end)) for name, fields in header.items())
    entries = dict(sorted(listed, key=lambda item: (item[1].offset, item[1].size)))
    for name, entry in entries.items():
        if entry.offset != end:
            raise SafetensorError(f"{name!r} does not start where the tensor before it ends")
        end += entry.size
    if end != source.size:
        raise SafetensorError(f"the tensors end at {end}, and the original at {source.size}")
    return entries, metadata


def byte_size(code: str, shape: list[int]) -> int:
    return math.prod(shape) * TYPES[code].bits // 8


def header_bytes(
    tensors: Mapping[str, tuple[str, list[int]]], metadata: Mapping[str, str] | None
) -> bytes:
    """For tensors of these codes and shapes, which follow in this order."""
    header: dict[str, object] = {} if metadata is None else {METADATA_KEY: dict(metadata)}
    end = 0
    for name, (code, shape) in tensors.items():
        begin, end = end, end + byte_size(code, shape)
        header[name] = {"dtype": code, "shape": shape, "data_offsets": [begin, end]}
    text = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % _LENGTH_BYTES)
    if len(text) > _MOST_HEADER_BYTES:
        raise ValueError(f"the header has {len(text)} bytes, and the limit is {_MOST_HEADER_BYTES}")
    return len(text).to_bytes(_LENGTH_BYTES, "little") + text
