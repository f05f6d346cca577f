"""The codec "lcz" for arrays in Zarr's format 3."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from zarr.abc.codec import BytesBytesCodec
from zarr.registry import register_codec

from ._buffers import compress, decompress
from ._chunk_codec import THREADS, ChunkCodec
from ._cuda_jobs import Arrays, decompress_all
from ._errors import Status, check_fits
from ._frameworks import framework_of
from ._memory import is_instance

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


def _decode_on_gpu(batch: list[tuple[Buffer, ArraySpec]]) -> list[Buffer | None]:
    """Gives None for a chunk that needs the host."""
    framework = framework_of(batch[0][0].as_array_like())
    with framework.device:
        streams = Arrays(framework, [chunk.as_array_like() for chunk, _ in batch], writable=False)
        sizes = decompress_all(framework, streams, None).sizes()
        for size, (_, spec) in zip(sizes, batch, strict=True):
            check_fits(size, _most_bytes(spec))
        outputs = Arrays(framework, list(map(framework.empty, sizes)), writable=True)
        job = decompress_all(framework, streams, outputs)
        job.sizes(excused=Status.HOST_ONLY)
    return [
        None if status else spec.prototype.buffer.from_array_like(output)
        for (_, spec), output, status in zip(batch, outputs.dense, job.statuses(), strict=True)
    ]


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

    async def decode(
        self, chunks_and_specs: Iterable[tuple[Buffer | None, ArraySpec]]
    ) -> Iterable[Buffer | None]:
        """The chunks in GPU buffers are decoded together, on this thread's current stream."""
        batch = list(chunks_and_specs)
        on_gpu = {
            number: (chunk, spec)
            for number, (chunk, spec) in enumerate(batch)
            if chunk is not None and is_instance(chunk.as_array_like(), "cupy", "ndarray")
        }
        if not on_gpu:
            return await super().decode(batch)
        tried = zip(on_gpu, _decode_on_gpu(list(on_gpu.values())), strict=True)
        done = {number: chunk for number, chunk in tried if chunk is not None}
        left = [(None if i in done else chunk, spec) for i, (chunk, spec) in enumerate(batch)]
        return [done.get(i, chunk) for i, chunk in enumerate(await super().decode(left))]


register_codec(_NAME, LczCodec)
register_codec(_MIGRATED_NAME, LczCodec)
