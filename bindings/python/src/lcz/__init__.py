"""Lossless compression of numeric data, with the same bytes on the GPU and the CPU.

This module codes host memory and files. `lcz.cuda` codes CuPy arrays and PyTorch tensors on the
device, and `lcz.zarr` and `lcz.numcodecs` hold the codecs for those libraries.
"""

from . import cuda
from ._buffers import compress, decompress, decompress_array, decompress_into, decompressed_size
from ._context import release_memory
from ._errors import (
    CorruptError,
    Error,
    GpuError,
    HostOnlyError,
    NotLczError,
    OutputFullError,
    TruncatedError,
    UnsupportedError,
)
from ._library import library as _library
from ._open import open
from ._reader import Reader
from ._writer import Writer

__version__: str = _library.lcz_version().decode()

__all__ = [
    "CorruptError",
    "Error",
    "GpuError",
    "HostOnlyError",
    "NotLczError",
    "OutputFullError",
    "Reader",
    "TruncatedError",
    "UnsupportedError",
    "Writer",
    "compress",
    "cuda",
    "decompress",
    "decompress_array",
    "decompress_into",
    "decompressed_size",
    "open",
    "release_memory",
]
