"""Input files of the benchmarks. The suffix of a name gives the type: wind.f32."""

from collections.abc import Iterable
from pathlib import Path

# NumPy has no bf16 or fp8, so those are given as integers of their width.
DTYPES = {
    **{f".{kind}{8 * width}": f"<{kind}{width}" for kind in "iu" for width in (1, 2, 4, 8)},
    **{f".f{8 * width}": f"<f{width}" for width in (2, 4, 8)},
    ".bf16": "<u2",
    ".fp8": "<u1",
}


def dtype_of(path: Path) -> str:
    return DTYPES.get(path.suffix, "<u1")


def width_of(path: Path) -> int:
    return int(dtype_of(path)[2:])


def files_in(paths: Iterable[Path]) -> list[Path]:
    """The given files and the files directly in the given folders, less the empty ones."""
    found = [
        file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]
    return [file for file in found if not file.is_dir() and file.stat().st_size > 0]
