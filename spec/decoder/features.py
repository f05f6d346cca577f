"""Keeps a note of which parts of the format a file uses. Decoding does not depend on it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

Seen = defaultdict[str, set[int]]
_recordings: list[Seen] = []
_prefixes: list[str] = []


def note(**values: int) -> None:
    for seen in _recordings:
        for name, value in values.items():
            seen["".join(_prefixes) + name].add(int(value))


@contextmanager
def prefixed(prefix: str) -> Iterator[None]:
    """Prefixes the names noted inside the `with` block, so shared code counts for each user."""
    _prefixes.append(prefix)
    try:
        yield
    finally:
        _prefixes.pop()


@contextmanager
def recording() -> Iterator[Seen]:
    """Gives the values that each feature takes inside the `with` block."""
    _recordings.append(defaultdict(set))
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()
