"""The codec "lcz" for arrays in Zarr's format 3."""

from __future__ import annotations

import asyncio
import math
from typing import TYPE_CHECKING, Any

from zarr.abc.codec import BytesBytesCodec
from zarr.registry import register_codec

from ._buffers import compress, decompress
from ._chunk_codec import THREADS, ChunkCodec

if TYPE_CHECKING:
    from zarr.abc.buffer import Buffer
    from zarr.core.array_spec import ArraySpec

__all__ = ["LczCodec"]

_NAME = "lcz"
# What Zarr looks for when it migrates an array from format 2.
_MIGRATED_NAME = "numcodecs.lcz"


def _most_bytes(spec: ArraySpec) -> int | None:
    """Bounds what the codecs before this one make of a chunk, unless its elements vary in size.

    Zarr does not say which those are, and checks the exact size after them. A checksum or a
    compressor adds little, and a shard adds an index of up to 16 bytes for each element.
    """
    dtype = spec.dtype.to_native_dtype()
    if dtype.hasobject:
        return None
    return int(math.prod(spec.shape) * (2 * dtype.itemsize + 16) + (64 << 10))


class LczCodec(ChunkCodec, BytesBytesCodec):
    """Takes `level`, `type`, `row` and `gpu_decodable`, as `lcz.compress` does."""

    is_fixed_size = False

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> LczCodec:
        if data.get("name") not in (_NAME, _MIGRATED_NAME):
            raise ValueError(f"expected the codec {_NAME!r}, not {data.get('name')!r}")
        settings = dict(data.get("configuration", {}))
        settings.pop("id", None)
        return cls(**settings)

    def to_dict(self) -> dict[str, Any]:
        return {"name": _NAME, "configuration": self._configuration()}

    def compute_encoded_size(self, input_byte_length: int, chunk_spec: ArraySpec) -> int:
        raise NotImplementedError("the size of a compressed chunk depends on its values")

    def _options_for(self, chunk: Buffer, spec: ArraySpec) -> dict[str, Any]:
        """Zarr tells a codec neither which ones came before it, nor the byte order that they wrote.

        So a chunk of another size gives no hints, and plain numbers give only their shape.
        """
        dtype = spec.dtype.to_native_dtype()
        if len(chunk) != math.prod(spec.shape) * dtype.itemsize:
            return self._configuration()
        options = self._options(dtype, spec.shape)
        return options if dtype.names or dtype.itemsize == 1 else {**options, "type": self.type}

    def _encode_sync(self, chunk: Buffer, spec: ArraySpec) -> Buffer:
        data = compress(chunk.as_numpy_array(), threads=THREADS, **self._options_for(chunk, spec))
        return spec.prototype.buffer.from_bytes(data)

    def _decode_sync(self, chunk: Buffer, spec: ArraySpec) -> Buffer:
        data = decompress(chunk.as_numpy_array(), max_size=_most_bytes(spec), threads=THREADS)
        return spec.prototype.buffer.from_bytes(data)

    async def _encode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._encode_sync, chunk_data, chunk_spec)

    async def _decode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._decode_sync, chunk_data, chunk_spec)


register_codec(_NAME, LczCodec)
register_codec(_MIGRATED_NAME, LczCodec)
