"""The codec "lcz" for numcodecs, and so for arrays in Zarr's format 2."""

from typing import Any

from numcodecs.abc import Codec
from numcodecs.compat import ensure_contiguous_ndarray, ensure_ndarray
from numcodecs.registry import register_codec

from ._buffers import compress, decompress, decompress_into
from ._chunk_codec import THREADS, ChunkCodec

__all__ = ["Lcz"]


class Lcz(ChunkCodec, Codec):  # type: ignore[misc]  # numcodecs has no types
    """Takes `level`, `type`, `row` and `gpu_decodable`, as `lcz.compress` does."""

    codec_id = "lcz"

    def get_config(self) -> dict[str, Any]:
        return {"id": self.codec_id, **self._configuration()}

    def encode(self, buf: Any) -> bytes:
        # Codecs take an array in Fortran order as it lies in memory.
        array = ensure_ndarray(buf)
        options = self._options(array.dtype, (array if array.flags.c_contiguous else array.T).shape)
        data = ensure_contiguous_ndarray(array).view("u1")
        return compress(data, threads=THREADS, **options)

    def decode(self, buf: Any, out: Any = None) -> Any:
        data = ensure_contiguous_ndarray(buf)
        if out is None:
            return decompress(data, threads=THREADS)
        target = ensure_contiguous_ndarray(out)
        size = decompress_into(data, target, threads=THREADS)
        if size != target.nbytes:
            raise ValueError(f"the original has {size} bytes, but `out` has {target.nbytes}")
        return out


register_codec(Lcz)
