"""The rows of tab-separated text that the benchmark programs print."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from statistics import geometric_mean


@dataclass(frozen=True)
class Row:
    section: str
    file: str
    codec: str
    threads: int
    size: int
    compressed: int
    encode_seconds: float
    decode_seconds: float

    def ratio(self) -> float:
        return self.size / self.compressed

    def encode_speed(self) -> float:
        """In 10^9 original bytes a second, as is decode_speed."""
        return self.size / self.encode_seconds / 1e9

    def decode_speed(self) -> float:
        return self.size / self.decode_seconds / 1e9

    def line(self) -> str:
        return "\t".join(map(str, astuple(self))) + "\n"


def parse(lines: Iterable[str]) -> list[Row]:
    """Passes over headings, comments and any other text, so that logs can be joined."""
    rows = []
    for line in lines:
        fields = line.rstrip("\n").split("\t")
        if len(fields) == 8 and fields[3].isdigit():
            section, file, codec, threads, size, compressed, encode, decode = fields
            counts = int(threads), int(size), int(compressed)
            rows.append(Row(section, file, codec, *counts, float(encode), float(decode)))
    return rows


def grouped(rows: Iterable[Row], key: Callable[[Row], str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def mean(rows: Sequence[Row], measure: Callable[[Row], float]) -> float:
    return geometric_mean(map(measure, rows))
