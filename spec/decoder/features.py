"""Keeps a note of which parts of the format a file uses. Decoding does not depend on it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

Seen = defaultdict[str, set[int]]
_recordings: list[Seen] = []


def note(**values: int) -> None:
    for seen in _recordings:
        for name, value in values.items():
            seen[name].add(int(value))


@contextmanager
def recording() -> Iterator[Seen]:
    """Gives the values that each feature takes inside the `with` block."""
    _recordings.append(defaultdict(set))
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()
