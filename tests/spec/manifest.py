"""Reads the manifests of spec/vectors."""

from pathlib import Path
from typing import NamedTuple

SPEC = Path(__file__).resolve().parents[2] / "spec"
FOLDER = SPEC / "vectors"


class Vector(NamedTuple):
    file: str
    verdict: str
    original_size: str
    original_xxh3: str
    file_xxh3: str
    shows: str

    @property
    def path(self) -> Path:
        return FOLDER / self.file


def _read(name: str) -> list[Vector]:
    return [Vector(*line.split("\t")) for line in (FOLDER / name).read_text().splitlines()]


HEADER, *VECTORS = _read("manifest.tsv")
_, *BASED_VECTORS = _read("manifest-base.tsv")
BASE = FOLDER / "base/base.bin"
