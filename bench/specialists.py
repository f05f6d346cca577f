"""The codec that is made for a file's kind. A table names it, and tells it where the array lies.

Each size is checked by decoding. The bytes outside the array count as xz makes them.
"""

import csv
import io
import lzma
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from itertools import permutations
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from peers import Peer, checked, has_module

Layout = dict[str, str]
Array = NDArray[Any]


def array_size(array: Array, encode: Callable[[Any], bytes], decode: Callable[[bytes], Any]) -> int:
    compressed = encode(np.ascontiguousarray(array))
    return checked(array.tobytes(), compressed, decode(compressed).astype(array.dtype).tobytes())


def flac_size(frames: Array) -> int:
    """At level 8, in streams of at most 8 channels."""
    raw = ["flac", "-sc", "--force-raw-format", "--endian=little", "--sign=signed", "-"]

    def size(part: Array) -> int:
        form = [f"--channels={part.shape[1]}", f"--bps={8 * part.itemsize}", "--sample-rate=44100"]
        form += ["-8", "--no-padding", "--no-seektable", f"--input-size={part.nbytes}"]
        packed = subprocess.run(
            [*raw, *form], input=part.tobytes(), capture_output=True, check=True
        )
        back = subprocess.run([*raw, "-d"], input=packed.stdout, capture_output=True, check=True)
        return checked(part.tobytes(), packed.stdout, back.stdout)

    return sum(size(frames[:, first : first + 8]) for first in range(0, frames.shape[1], 8))


def jpeg_xl_size(images: Array) -> int:
    """At effort 7, as one tall image. Signed pixels are moved to start at 0."""
    from imagecodecs import jpegxl_decode, jpegxl_encode

    pixels = np.concatenate(images - min(images.min(), 0)).view(f"u{images.itemsize}")
    return array_size(pixels, lambda x: jpegxl_encode(x, lossless=True, effort=7), jpegxl_decode)


def fpzip_size(array: Array) -> int:
    """In the best order of the axes."""
    import fpzip

    orders = map(array.transpose, permutations(range(array.ndim)))
    return min(array_size(each, fpzip.compress, fpzip.decompress) for each in orders)


def laz_size(data: bytes) -> int:
    import laspy

    cloud, packed = laspy.read(io.BytesIO(data)), io.BytesIO()
    cloud.write(packed, do_compress=True)
    restored = laspy.read(io.BytesIO(packed.getvalue()))
    return checked(cloud.points.array.tobytes(), packed.getvalue(), restored.points.array.tobytes())


def program_size(data: bytes, suffix: str, pack: list[str], unpack: list[str], same: bool) -> int:
    """Runs them on a file; {0} to {2} name it, its packed form and what comes back."""
    with tempfile.TemporaryDirectory() as folder:
        packed = ".wv" if suffix == ".wav" else ".fz"
        paths = [Path(folder, name) for name in (f"a{suffix}", f"b{packed}", f"c{suffix}")]
        paths[0].write_bytes(data)
        for command in (pack, unpack):
            subprocess.run(
                [word.format(*paths) for word in command], capture_output=True, check=True
            )
        # funpack writes headers of its own, so only the table at the end can be compared.
        tail = slice(0 if same else -len(data) // 2, None)
        return checked(data[tail], paths[1].read_bytes(), paths[2].read_bytes()[tail])


def wavpack_size(data: bytes) -> int:
    pack, unpack = "wavpack -q -hh {0} -o {1}", "wvunpack -q {1} -o {2}"
    return program_size(data, ".wav", pack.split(), unpack.split(), same=True)


def fpack_size(data: bytes) -> int:
    pack, unpack = "fpack -table -O {1} {0}", "funpack -O {2} {1}"
    return program_size(data, ".fits", pack.split(), unpack.split(), same=False)


# Whether each is installed, and its size for an array or, without a type, for the whole file.
SPECIALISTS: dict[str, tuple[bool, Callable[[Any], int]]] = {
    "FLAC": (shutil.which("flac") is not None, flac_size),
    "JPEG XL": (has_module("imagecodecs"), jpeg_xl_size),
    "fpzip": (has_module("fpzip"), fpzip_size),
    "LAZ": (has_module("laspy") and has_module("lazrs"), laz_size),
    "WavPack": (shutil.which("wavpack") is not None, wavpack_size),
    "fpack": (shutil.which("fpack") is not None, fpack_size),
}


def size_by_layout(layout: Layout, data: bytes) -> int:
    size = SPECIALISTS[layout["specialist"]][1]
    if layout["type"] == "-":
        return size(data)
    dtype, shape = np.dtype(layout["type"]), [int(n) for n in layout["shape"].split("x")]
    entry = prod(shape[1:]) * dtype.itemsize
    step = entry if layout["step"] == "-" else int(layout["step"])
    places = int(layout["offset"]) + np.add.outer(step * np.arange(shape[0]), np.arange(entry))
    whole = np.frombuffer(data, np.uint8)
    array = whole[places].view(dtype).astype(dtype.newbyteorder("=")).reshape(shape)
    rest = np.delete(whole, places.ravel()).tobytes()
    return size(array) + min(len(lzma.compress(rest)), len(rest))


def specialists_in(table: Path) -> dict[str, Peer]:
    """By the name of the file."""

    def peer(layout: Layout) -> Peer:
        name = layout["specialist"]
        return Peer(name, lambda _, data: size_by_layout(layout, data), SPECIALISTS[name][0])

    rows = csv.DictReader(table.read_text().splitlines(), delimiter="\t")
    return {row["file"]: peer(row) for row in rows if row["specialist"] != "-"}
