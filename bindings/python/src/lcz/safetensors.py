"""Safetensors files inside lcz, with the calls of the package safetensors.

`lcz model.safetensors` makes such a file, and `unlcz` gives the plain one back.
"""

from __future__ import annotations

import importlib
import io
import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import cuda
from ._base import BaseData, is_path
from ._bridge import File
from ._hints import with_hints
from ._memory import is_instance
from ._options import DEFAULT_LEVEL, CompressOptions
from ._reader import RandomAccess
from ._tensor_header import (
    METADATA_KEY,
    TYPES,
    Entry,
    SafetensorError,
    byte_size,
    header_bytes,
    is_text_map,
    read_header,
)
from ._tensor_moves import Moves, choose_moves
from ._writer import Writer

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["SafetensorError", "TensorSlice", "load_file", "safe_open", "save_file"]

_MODULES = {"pt": "torch", "torch": "torch", "pytorch": "torch", "np": "numpy", "numpy": "numpy"}
_CODES = {kind.name: code for code, kind in TYPES.items()}
_PAIRED = "F4"
_MAGIC = b"\x8cLCZ\r\n\x1a\n"
_LEAST_HINTED_ELEMENTS = 16 << 10


class safe_open(RandomAccess):
    """Reads the header, and later only the chunks of the tensors and slices that are asked for.

    `framework` is "pt" or "numpy". `device` is any of PyTorch's; a CUDA device decodes for itself.
    """

    def __init__(
        self,
        filename: File,
        framework: str = "pt",
        device: Any = "cpu",
        *,
        threads: int = 0,
        base: BaseData | None = None,
    ) -> None:
        if framework not in _MODULES:
            raise SafetensorError(f"the framework must be 'pt' or 'numpy', not {framework!r}")
        self._is_torch = _MODULES[framework] == "torch"
        self._device: Any = "cpu" if device is None else device
        if self._is_torch:
            self._device = self._module.device(self._device)
        elif self._device != "cpu":
            raise SafetensorError(f"NumPy has no device {device!r}; use framework='pt'")
        with self._opening(filename, {"threads": threads, "base": base}):
            self._entries, self._metadata = read_header(self._source)

    @property
    def _module(self) -> Any:
        return importlib.import_module("torch" if self._is_torch else "numpy")

    @property
    def _on_gpu(self) -> bool:
        return self._is_torch and self._device.type == "cuda"

    def keys(self) -> list[str]:
        return sorted(self._entries)

    def offset_keys(self) -> list[str]:
        """The names in the order of the tensors' bytes, which is the fastest to read them in."""
        return list(self._entries)

    def metadata(self) -> dict[str, str] | None:
        return None if self._metadata is None else dict(self._metadata)

    def get_tensor(self, name: str) -> Any:
        return self._load([self._entry(name)])[0]

    def get_tensors(self) -> dict[str, Any]:
        return dict(zip(self._entries, self._load(self._entries.values()), strict=True))

    def get_slice(self, name: str) -> TensorSlice:
        return TensorSlice(self, self._entry(name))

    def _entry(self, name: str) -> Entry:
        if name not in self._entries:
            raise SafetensorError(f"the file has no tensor {name!r}")
        return self._entries[name]

    def _form(self, entry: Entry) -> tuple[Any, tuple[int, ...]]:
        """The framework's type and shape."""
        name = TYPES[entry.code].name if entry.code in TYPES else entry.code
        module, shape = self._module, entry.shape
        if not self._is_torch and name.startswith(("bfloat", "float8")):
            module = importlib.import_module("ml_dtypes")
        if not self._is_torch and name == "bool":
            name = "bool_"
        if entry.code not in TYPES or not hasattr(module, name):
            raise SafetensorError(f"{module.__name__} has no type for {entry.code}")
        if entry.code == _PAIRED:
            if shape[-1] % 2:
                raise SafetensorError(f"the rows of {list(shape)} do not hold pairs of {_PAIRED}")
            shape = (*shape[:-1], shape[-1] // 2)
        return getattr(module, name), shape

    def _load(self, entries: Iterable[Entry]) -> list[Any]:
        if not self._on_gpu:
            return [self._select_on_host(entry, ...) for entry in entries]
        tensors, offsets = [], []
        for entry in entries:
            dtype, shape = self._form(entry)
            tensors.append(self._module.empty(shape, dtype=dtype, device=self._device))
            offsets.append(entry.offset)
        cuda.read_into(self._reader, tensors, offsets)
        return tensors

    def _select_on_host(self, entry: Entry, key: Any) -> Any:
        import numpy

        from ._selection import Layout, select

        dtype, shape = self._form(entry)
        itemsize = max(1, TYPES[entry.code].bits // 8)
        stored = numpy.dtype(f"i{itemsize}" if self._is_torch else dtype)
        values = select(self._source, Layout(entry.offset, shape, itemsize), key, stored)
        values = numpy.asarray(values, order="C")
        if not self._is_torch:
            return values
        return self._module.from_numpy(values).view(dtype).to(self._device)

    def _select(self, entry: Entry, key: Any) -> Any:
        """A GPU decodes the rows that cover a plain slice, and then cuts it from them."""
        from ._selection import result_of

        dtype, shape = self._form(entry)
        first, *others = (key if isinstance(key, tuple) else (key,)) or (...,)
        is_plain = all(map(_is_plain, (first, *others)))
        if not (self._on_gpu and is_plain and result_of(shape, key).size):
            return self._select_on_host(entry, key)
        offset = entry.offset
        if first is not ...:
            rows: Any = range(shape[0])[first]
            if isinstance(rows, range):
                first = slice(None, None, rows.step)
            else:
                first, rows = 0, range(rows, rows + 1)
            offset += entry.size // shape[0] * rows[0]
            shape = (rows[-1] + 1 - rows[0], *shape[1:])
        covering = self._module.empty(shape, dtype=dtype, device=self._device)
        cuda.read_into(self._reader, covering, offset)
        part = covering[(first, *others)]
        # A view would keep all of the rows allocated.
        dense = self._module.contiguous_format
        return part if part.numel() == covering.numel() else part.clone(memory_format=dense)


def _is_plain(part: object) -> bool:
    return part is ... or type(part) is int or (isinstance(part, slice) and (part.step or 1) > 0)


class TensorSlice:
    """A tensor that is not read yet. Indexing it, as in NumPy, gives a new tensor."""

    def __init__(self, file: safe_open, entry: Entry) -> None:
        self._file = file
        self._entry = entry

    def get_shape(self) -> list[int]:
        return list(self._entry.shape)

    def get_dtype(self) -> str:
        return self._entry.code

    def __getitem__(self, key: Any) -> Any:
        return self._file._select(self._entry, key)


def load_file(
    filename: File,
    device: Any = "cpu",
    *,
    framework: str = "pt",
    threads: int = 0,
    base: BaseData | None = None,
) -> dict[str, Any]:
    """All tensors, by their names."""
    with safe_open(filename, framework, device, threads=threads, base=base) as file:
        return file.get_tensors()


def _describe(name: object, tensor: Any) -> tuple[str, list[int]]:
    """The format's code and shape for a tensor that it can hold."""
    if not isinstance(name, str) or name == METADATA_KEY:
        raise ValueError(f"a tensor cannot be named {name!r}")
    if is_instance(tensor, "torch", "Tensor"):
        if str(tensor.layout) != "torch.strided" or tensor.is_meta:
            raise ValueError(f"{name!r} must be a dense tensor that has values")
        type_name = str(tensor.dtype).removeprefix("torch.")
    elif is_instance(tensor, "numpy.ma", "MaskedArray"):
        raise TypeError(f"{name!r} would lose its mask: pass its data or filled()")
    elif is_instance(tensor, "numpy", "ndarray") or is_instance(tensor, "numpy", "generic"):
        type_name = tensor.dtype.name
    else:
        raise TypeError(f"{name!r} must be a tensor or a NumPy array, not {type(tensor).__name__}")
    code, shape = _CODES.get(type_name), list(tensor.shape)
    if code is None or (code == _PAIRED and not shape):
        raise TypeError(f"safetensors cannot hold {name!r}, of the type {type_name}")
    if code == _PAIRED:
        shape[-1] *= 2
    return code, shape


def _on_host(tensor: Any) -> Any:
    """Little-endian, as the format is."""
    if is_instance(tensor, "torch", "Tensor"):
        return tensor.detach().cpu()
    values = tensor[...]
    return values.astype(values.dtype.newbyteorder()) if values.dtype.byteorder == ">" else values


class _PlainFile:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.size = os.fstat(descriptor).st_size

    def pread(self, size: int, offset: int) -> bytes:
        return os.pread(self._descriptor, size, offset)


def _tensors_of_base(base: object) -> dict[str, Entry]:
    if base is None:
        return {}
    if not is_path(base):
        raise TypeError("the base must be the path of a safetensors file, plain or compressed")
    try:
        with open(base, "rb") as file:
            if file.peek(len(_MAGIC)).startswith(_MAGIC):
                with safe_open(base, "numpy") as packed:
                    return packed._entries
            return read_header(_PlainFile(file.fileno()))[0]
    except SafetensorError as error:
        raise SafetensorError(f"in the base: {error}") from None


def save_file(
    tensors: Mapping[str, Any],
    filename: File,
    metadata: Mapping[str, str] | None = None,
    *,
    level: int = DEFAULT_LEVEL,
    **options: Unpack[CompressOptions],
) -> None:
    """Saves PyTorch tensors of any device, and NumPy arrays.

    They may share memory and have any strides. All are checked before the file is opened, and a
    failure after that leaves a file that reads as truncated. With a `base`, each is compared with
    the tensor of its name there, unless it is small and that saves nothing.
    """
    if metadata is not None and not is_text_map(metadata):
        raise TypeError("the metadata must map str to str")
    forms = {name: _describe(name, tensor) for name, tensor in tensors.items()}
    codes = list(TYPES)
    names = sorted(forms, key=lambda name: (codes.index(forms[name][0]), name))
    header = header_bytes({name: forms[name] for name in names}, metadata)
    earlier = {name: entry.offset for name, entry in _tensors_of_base(options.get("base")).items()}
    # The header goes by the one name that no tensor can have.
    sizes = {METADATA_KEY: len(header), **{name: byte_size(*forms[name]) for name in names}}

    def write(file: Writer, part: list[str], moves: Moves) -> None:
        for name in part:
            values: Any = header if name == METADATA_KEY else _on_host(tensors[name])
            # Small tensors share their chunks, which a change of hints would end.
            is_large = math.prod(getattr(values, "shape", ())) >= _LEAST_HINTED_ELEMENTS
            if options.keys().isdisjoint(("type", "row", "shape")):
                file.hint(**(with_hints(values, {}) if is_large else {}))
            if name in moves:
                file.match_base(moves[name])
            file.write(values)

    def trial(part: list[str], moves: Moves) -> int:
        with Writer(packed := io.BytesIO(), "w", level, **options) as file:
            write(file, part, moves)
        return packed.tell()

    moves = choose_moves(sizes, earlier, trial) if options.get("base") is not None else {}
    with Writer(filename, "w", level, **options) as file:
        try:
            write(file, list(sizes), moves)
        except BaseException:
            file.abort()
            raise
