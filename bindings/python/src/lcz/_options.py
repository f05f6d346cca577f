"""The keyword options of the public calls."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict


class FormatOptions(TypedDict, total=False):
    """With the level, these decide the compressed bytes."""

    type: Any  # a name of lcz's, or a dtype
    row: int
    shape: Sequence[int]
    chunk_size: int


class EngineOptions(TypedDict, total=False):
    threads: int
    device: str
    memory: int
    base: Any  # a path, or the data itself


class CompressOptions(FormatOptions, EngineOptions, total=False):
    gpu_decodable: bool
    verify: bool


DEFAULT_LEVEL = 5

# Each option's lcz_param, or the call that parses its text, and its default.
PARAMETERS: dict[str, tuple[int | str, object]] = {
    "level": (1, DEFAULT_LEVEL),
    "chunk_size": (2, 0),
    "type": ("lcz_set_type", "auto"),
    "row": (5, 0),
    "gpu_decodable": (6, False),
    "threads": (32, 0),
    "device": ("lcz_set_device", "cpu"),
    "memory": (35, 0),
    "verify": (36, False),
}


def check_names(options: Mapping[str, object], kind: type) -> None:
    for name in options:
        if name not in kind.__annotations__:
            known = ", ".join(kind.__annotations__)
            raise TypeError(f"unexpected option {name!r}; this call takes {known}")
