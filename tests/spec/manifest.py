"""Reads spec/vectors/manifest.tsv."""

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


HEADER, *VECTORS = (
    Vector(*line.split("\t")) for line in (FOLDER / "manifest.tsv").read_text().splitlines()
)
