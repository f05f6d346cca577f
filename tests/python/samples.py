"""Data for the tests."""

import subprocess
import sys
from typing import Any

from needs import need_modules

need_modules("numpy")

import numpy as np
from numpy.typing import DTypeLike, NDArray


def field(rows: int = 300, columns: int = 500, dtype: DTypeLike = "f4") -> NDArray[Any]:
    """A smooth grid of whole numbers with a little noise: it compresses well as any type."""
    y, x = np.ogrid[:rows, :columns]
    noise = np.random.default_rng(1).integers(0, 3, (rows, columns))
    return np.asarray(np.rint(60 + 50 * np.sin(x / 40) * np.cos(y / 30)) + noise).astype(dtype)


# Its fields are out of order, and leave gaps.
RECORD = np.dtype(
    {
        "names": ["time", "place", "label", "inner"],
        "formats": [">f8", ("<f4", 3), "S3", [("count", ">u2"), ("flag", "?")]],
        "offsets": [12, 0, 20, 24],
        "itemsize": 29,
    }
)
RECORD_NAME = "f32x3,f64be,u8x4,u16be,u8x3"


def walks(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Each field drifts by itself, and each row resembles the one before."""
    values, chance = np.zeros(shape, dtype), np.random.default_rng(1)

    def fill(part: NDArray[Any]) -> None:
        for name in part.dtype.names or ():
            fill(part[name])
        if not part.dtype.names:
            steps = chance.integers(-1, 2, part.shape).cumsum(0)
            part[...] = steps + chance.integers(0, 100, part.shape[1:])

    fill(values)
    return values


def flipped(data: bytes, offset: int) -> bytes:
    return data[:offset] + bytes([data[offset] ^ 0x10]) + data[offset + 1 :]


def run_python(code: str, *arguments: object) -> str:
    """Runs `code` in a new process, and returns what it printed."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


def chunks_decoded(opened: Any) -> int:
    """By a reader, an array, an archive or a file of tensors, since it was opened."""
    with opened._source.borrowed() as handle:
        return int(sys.modules["lcz._library"].library.lcz_seekable_chunks_decoded(handle))
