"""Lossless compression of numeric data, with the same bytes on the GPU and the CPU.

This module codes host memory and files. `lcz.cuda` codes CuPy arrays and PyTorch tensors on the
device, `lcz.safetensors` loads and saves models, and `lcz.zarr` and `lcz.numcodecs` hold the codecs
for those libraries.
"""

from . import _fsspec, cuda, safetensors
from ._archive import Archive, open_archive
from ._array import Array, open_array
from ._buffers import compress, decompress, decompress_array, decompress_into, decompressed_size
from ._context import release_memory
from ._errors import (
    CorruptError,
    Error,
    GpuError,
    HostOnlyError,
    MissingBaseError,
    NotLczError,
    OutputFullError,
    TruncatedError,
    UnsupportedError,
    WrongBaseError,
)
from ._library import library as _library
from ._open import open
from ._reader import Reader
from ._writer import Writer

__version__: str = _library.lcz_version().decode()

_fsspec.register()

__all__ = [
    "Archive",
    "Array",
    "CorruptError",
    "Error",
    "GpuError",
    "HostOnlyError",
    "MissingBaseError",
    "NotLczError",
    "OutputFullError",
    "Reader",
    "TruncatedError",
    "UnsupportedError",
    "Writer",
    "WrongBaseError",
    "compress",
    "cuda",
    "decompress",
    "decompress_array",
    "decompress_into",
    "decompressed_size",
    "open",
    "open_archive",
    "open_array",
    "release_memory",
    "safetensors",
]
