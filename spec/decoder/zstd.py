"""Pipelines 2 and 7. RFC 8878 is a standard of its own, so the system's libzstd decodes it."""

import ctypes
import ctypes.util
from functools import cache

from .cursor import Cursor
from .features import note
from .verdicts import require

MAGIC = bytes.fromhex("28 B5 2F FD")


@cache
def libzstd() -> ctypes.CDLL:
    library = ctypes.CDLL(ctypes.util.find_library("zstd") or "libzstd.so.1")
    buffer = (ctypes.c_char_p, ctypes.c_size_t)
    library.ZSTD_findFrameCompressedSize.argtypes = buffer
    library.ZSTD_findFrameCompressedSize.restype = ctypes.c_size_t
    library.ZSTD_decompress.argtypes = buffer + buffer
    library.ZSTD_decompress.restype = ctypes.c_size_t
    return library


def decode_zstd(payload: bytes, raw_size: int) -> bytes:
    _check_frame_header(Cursor(payload, "payload"))
    # libzstd's error codes are sizes close to 2^64, so the comparisons refuse them too.
    frame_size = libzstd().ZSTD_findFrameCompressedSize(payload, len(payload))
    require(frame_size == len(payload), "a zstd payload is exactly one frame")
    original = ctypes.create_string_buffer(raw_size)
    size = libzstd().ZSTD_decompress(original, raw_size, payload, len(payload))
    require(size == raw_size, "a zstd frame is valid and gives raw_size bytes")
    return original.raw


def decode_parted(payload: bytes, raw_size: int) -> bytes:
    (busy,) = Cursor(payload, "payload").take(1)
    parted = decode_zstd(payload[1:], raw_size)
    note(busy=busy, parted_tail=raw_size % 8)
    offsets = sorted(range(raw_size), key=lambda i: not busy >> i % 8 & 1)
    original = bytearray(raw_size)
    for i, byte in zip(offsets, parted, strict=True):
        original[i] = byte
    return bytes(original)


def _check_frame_header(frame: Cursor) -> None:
    require(frame.take(4) == MAGIC, "a zstd payload is neither a skippable nor a legacy frame")
    (descriptor,) = frame.take(1)
    single_segment = descriptor >> 5 & 1
    if not single_segment:
        (window,) = frame.take(1)
        require(10 + (window >> 3) < 32, "a zstd window is below 4 GiB")
    require(not any(frame.take([0, 1, 2, 4][descriptor & 3])), "a zstd frame has no dictionary")
    note(zstd_content_size=descriptor >> 5 > 0, zstd_checksum=descriptor >> 2 & 1)
