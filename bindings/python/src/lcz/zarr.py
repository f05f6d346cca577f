"""The codec "lcz" for arrays in Zarr's format 3."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from zarr.abc.codec import BytesBytesCodec
from zarr.registry import register_codec

from ._buffers import decompress
from ._chunk_codec import THREADS, ChunkCodec

if TYPE_CHECKING:
    from zarr.abc.buffer import Buffer
    from zarr.core.array_spec import ArraySpec

__all__ = ["LczCodec"]

_NAME = "lcz"


class LczCodec(ChunkCodec, BytesBytesCodec):
    """Takes `level`, `type`, `row` and `gpu_decodable`, as `lcz.compress` does."""

    is_fixed_size = False

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> LczCodec:
        if data.get("name") != _NAME:
            raise ValueError(f"expected the codec {_NAME!r}, not {data.get('name')!r}")
        return cls(**data.get("configuration", {}))

    def to_dict(self) -> dict[str, Any]:
        return {"name": _NAME, "configuration": self._configuration()}

    def compute_encoded_size(self, input_byte_length: int, chunk_spec: ArraySpec) -> int:
        raise NotImplementedError("the size of a compressed chunk depends on its values")

    def _encode_sync(self, chunk: Buffer, spec: ArraySpec) -> Buffer:
        return spec.prototype.buffer.from_bytes(self._compress(chunk.as_numpy_array()))

    def _decode_sync(self, chunk: Buffer, spec: ArraySpec) -> Buffer:
        return spec.prototype.buffer.from_bytes(decompress(chunk.as_numpy_array(), threads=THREADS))

    async def _encode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._encode_sync, chunk_data, chunk_spec)

    async def _decode_single(self, chunk_data: Buffer, chunk_spec: ArraySpec) -> Buffer:
        return await asyncio.to_thread(self._decode_sync, chunk_data, chunk_spec)


register_codec(_NAME, LczCodec)
