"""Other codecs' compressed sizes. Each is told the type, and each size is checked by decoding."""

import importlib.util
import lzma
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from arrays import DTYPES, dtype_of, width_of

ZIPNN_TYPES = {".f32": "float32", ".f16": "float16", ".bf16": "bfloat16", ".fp8": "float8_e4m3fn"}


def checked(data: bytes, compressed: bytes, restored: bytes) -> int:
    if bytes(restored) != data:
        raise RuntimeError("the restored bytes differ")
    return len(compressed)


def filter_size(program: str, options: Sequence[str], data: bytes) -> int:
    """For programs that work as gzip does."""

    def through(arguments: Sequence[str], source: bytes) -> bytes:
        command = [program, "-c", *arguments]
        return subprocess.run(command, input=source, stdout=subprocess.PIPE, check=True).stdout

    compressed = through(options, data)
    return checked(data, compressed, through(["-d"], compressed))


def zstd_size(level: int, _path: Path, data: bytes) -> int:
    return filter_size("zstd", [f"-{level}", f"--stream-size={len(data)}"], data)


def xz_size(_path: Path, data: bytes) -> int:
    compressed = lzma.compress(data, preset=6)
    return checked(data, compressed, lzma.decompress(compressed))


def pcodec_functions() -> tuple[Callable[[Any], bytes], Callable[[bytes], Any]]:
    from pcodec import ChunkConfig, standalone

    config = ChunkConfig(compression_level=8, enable_8_bit=True)
    return lambda array: standalone.simple_compress(array, config), standalone.simple_decompress


def pcodec_size(path: Path, data: bytes) -> int:
    compress, decompress = pcodec_functions()
    compressed = compress(np.frombuffer(data, dtype_of(path)))
    return checked(data, compressed, decompress(compressed).tobytes())


def blosc2_size(path: Path, data: bytes) -> int:
    import blosc2

    def size(filters: list[Any]) -> int:
        width = width_of(path)
        meta = [width if step == blosc2.Filter.BYTEDELTA else 0 for step in filters]
        options = {"codec": blosc2.Codec.ZSTD, "clevel": 5, "typesize": width, "nthreads": 1}
        compressed = blosc2.compress2(data, filters=filters, filters_meta=meta, **options)
        return checked(data, compressed, blosc2.decompress2(compressed))

    shuffle, bitshuffle = blosc2.Filter.SHUFFLE, blosc2.Filter.BITSHUFFLE
    return min(map(size, ([shuffle], [bitshuffle], [shuffle, blosc2.Filter.BYTEDELTA])))


def zipnn_size(path: Path, data: bytes) -> int:
    from zipnn import ZipNN

    codec = ZipNN(bytearray_dtype=ZIPNN_TYPES[path.suffix], threads=1)
    # It reorders the bits of its input in place, so it gets a copy.
    compressed = codec.compress(bytearray(data))
    return checked(data, compressed, codec.decompress(compressed))


def openzl_size(path: Path, data: bytes) -> int:
    """The best of its untrained graphs for numbers: generic, field LZ, delta, float split."""
    import openzl.ext as zl

    graphs, nodes = zl.graphs, zl.nodes
    builders: list[Callable[[Any], Any]] = [
        graphs.Compress(),
        graphs.FieldLz(),
        lambda compressor: nodes.DeltaInt()(compressor, graphs.FieldLz()),
    ]
    splitter: Any = {
        ".f32": nodes.Float32Deconstruct,
        ".f16": nodes.Float16Deconstruct,
        ".bf16": nodes.BFloat16Deconstruct,
    }.get(path.suffix)
    if splitter:
        builders.append(lambda compressor: splitter()(compressor, graphs.Store(), graphs.Fse()))

    def size(build: Callable[[Any], Any]) -> int:
        compressor, context = zl.Compressor(), zl.CCtx()
        compressor.select_starting_graph(build(compressor))
        context.ref_compressor(compressor)
        context.set_parameter(zl.CParam.FormatVersion, zl.MAX_FORMAT_VERSION)
        numbers = np.frombuffer(data, f"<u{width_of(path)}")
        compressed = context.compress([zl.Input(zl.Type.Numeric, numbers)])
        return checked(data, compressed, zl.DCtx().decompress(compressed)[0].content.as_bytes())

    return min(map(size, builders))


@dataclass(frozen=True)
class Peer:
    name: str
    size: Callable[[Path, bytes], int]
    installed: bool
    suffixes: frozenset[str] | None = None  # None for any file

    def takes(self, path: Path) -> bool:
        return self.suffixes is None or path.suffix in self.suffixes


def has_module(name: str) -> bool:
    return importlib.util.find_spec(name) is not None


PEERS = [
    Peer("zstd -3", partial(zstd_size, 3), shutil.which("zstd") is not None),
    Peer("zstd -19", partial(zstd_size, 19), shutil.which("zstd") is not None),
    Peer("xz -6", xz_size, True),
    Peer("pcodec", pcodec_size, has_module("pcodec"), frozenset(DTYPES)),
    Peer("Blosc2", blosc2_size, has_module("blosc2"), frozenset(DTYPES)),
    Peer("OpenZL", openzl_size, has_module("openzl"), frozenset(DTYPES)),
    Peer("ZipNN", zipnn_size, has_module("zipnn"), frozenset(ZIPNN_TYPES)),
]
