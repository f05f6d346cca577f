"""NumPy's indexing of an array that lies in a file, reading only the chunks that it needs."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np

from ._library import STEP_BYTES, library
from ._sources import SeekableSource

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What each place along one axis of the result adds to an element's offset.
_Offsets: TypeAlias = "range | NDArray[np.int64]"

_RUNS_AT_ONCE = 1 << 18  # bounds the memory for their offsets
_PAGE_BYTES = 32 << 10


class Layout(NamedTuple):
    """Where a dense array lies in the original bytes."""

    offset: int
    shape: tuple[int, ...]
    itemsize: int
    fortran_order: bool = False

    def strides(self) -> list[int]:
        return [
            self.itemsize * math.prod(self.shape[:i] if self.fortran_order else self.shape[i + 1 :])
            for i in range(len(self.shape))
        ]


class _Axis(NamedTuple):
    offsets: _Offsets
    stride: int  # of the array's axis, or the largest of those that index arrays pick from


def _parts(key: Any) -> list[Any]:
    """Makes an array of each part that is no slice, None or ellipsis."""
    parts = []
    for part in key if isinstance(key, tuple) else (key,):
        if part is not None and part is not ... and not isinstance(part, slice):
            is_number = not isinstance(part, bool) and not hasattr(part, "shape")
            part = np.asarray(
                operator.index(part) if is_number and hasattr(part, "__index__") else part
            )
        parts.append(part)
    return parts


def _axes_taken(part: Any) -> int:
    if isinstance(part, np.ndarray):
        return part.ndim if part.dtype == bool else 1
    return isinstance(part, slice)


def _axes(layout: Layout, key: Any) -> list[_Axis]:
    """The result's axes, for a valid key that selects something.

    All numbers and index arrays together give one. As in NumPy, it stands in their place if they
    are neighbours, and else first.
    """
    parts = _parts(key)
    if not any(part is ... for part in parts):
        parts.append(...)
    left_out = len(layout.shape) - sum(map(_axes_taken, parts))
    dimensions = zip(layout.shape, layout.strides(), strict=True)
    axes: list[_Axis] = []
    points, widest, picking, place = np.zeros((), np.int64), 0, [], 0
    for number, part in enumerate(parts):
        if isinstance(part, np.ndarray):
            picking.append(number)
            place = len(axes)
            is_mask = part.dtype == bool
            for indices in (part.nonzero() if part.ndim else ()) if is_mask else (part,):
                length, stride = next(dimensions)
                points = points + indices.astype(np.int64) % length * stride
                widest = max(widest, stride)
        elif part is not None:
            for piece in [slice(None)] * left_out if part is ... else [part]:
                length, stride = next(dimensions)
                axes.append(_Axis(range(0, length * stride, stride)[piece], stride))
    if picking:
        are_neighbours = picking[-1] - picking[0] < len(picking)
        axes.insert(place if are_neighbours else 0, _Axis(np.ravel(points), widest))
    return axes


def _read_runs(source: SeekableSource, offsets: NDArray[Any], out: NDArray[Any], gap: int) -> None:
    """Fills each row of bytes in `out`. Those under `gap` bytes apart share a read."""
    order = np.argsort(offsets, kind="stable")
    offsets = offsets[order]
    run = out.shape[1]
    apart = (np.diff(offsets) >= run + gap) | (np.diff(offsets // STEP_BYTES) != 0)
    apart |= run > STEP_BYTES
    for first, end in pairwise([0, *(np.flatnonzero(apart) + 1).tolist(), len(offsets)]):
        start = int(offsets[first])
        if end - first == 1:
            source.fill(out.ctypes.data + int(order[first]) * run, run, start)
        else:
            places = offsets[first:end] - start
            window = source.pread(int(places[-1]) + run, start)
            runs = np.ndarray(places[-1] + 1, f"V{run}", window, strides=(1,))
            out.view(runs.dtype)[:, 0][order[first:end]] = runs[places]


def _gather(
    source: SeekableSource, start: int, axes: Sequence[_Offsets], out: NDArray[Any], gap: int
) -> None:
    """`out` has a row for each combination of places along the `axes`."""
    if len(out) <= _RUNS_AT_ONCE:
        offsets = np.array([start])
        for axis in axes:
            steps = np.arange(axis.start, axis.stop, axis.step) if type(axis) is range else axis
            offsets = np.add.outer(offsets, steps).ravel()
        _read_runs(source, offsets, out, gap)
    elif len(axes[0]) == 1:
        _gather(source, start + int(axes[0][0]), axes[1:], out, gap)
    else:
        half = len(axes[0]) // 2
        middle = len(out) // len(axes[0]) * half
        _gather(source, start, [axes[0][:half], *axes[1:]], out[:middle], gap)
        _gather(source, start, [axes[0][half:], *axes[1:]], out[middle:], gap)


def _harmless_gap(source: SeekableSource) -> int:
    """Reading across fewer bytes than this takes in no chunk of the usual size."""
    with source.borrowed() as handle:
        return min(_PAGE_BYTES, source.size // int(library.lcz_seekable_chunk_count(handle)))


def _read(source: SeekableSource, layout: Layout, axes: list[_Axis], dtype: np.dtype[Any]) -> Any:
    # Going through the file in its own order decodes each chunk once.
    order = sorted(range(len(axes)), key=lambda i: -axes[i].stride)
    values = np.empty([len(axes[i].offsets) for i in order], dtype)
    start, run = layout.offset, layout.itemsize
    outer: list[_Offsets] = []
    for offsets in (axes[i].offsets for i in reversed(order)):
        if len(offsets) == 1:
            start += int(offsets[0])
        elif not outer and isinstance(offsets, range) and offsets.step == run:
            start += offsets.start
            run *= len(offsets)
        else:
            outer.insert(0, offsets)
    if outer:
        rows = values.reshape(-1).view(np.uint8).reshape(-1, run)
        _gather(source, start, outer, rows, _harmless_gap(source))
    else:
        source.fill(values.ctypes.data, run, start)
    return values.transpose(np.argsort(order).tolist())


def result_of(shape: Sequence[int], key: Any) -> Any:
    """What the key gives of an array whose elements take no room. It raises NumPy's errors."""
    return np.broadcast_to(np.empty((), []), shape)[key]


def select(source: SeekableSource, layout: Layout, key: Any, dtype: np.dtype[Any]) -> Any:
    """A new array, or a scalar where NumPy would give one."""
    result = result_of(layout.shape, key)
    if result.size and layout.itemsize:
        values = _read(source, layout, _axes(layout, key), dtype).reshape(result.shape)
    else:
        values = np.empty(result.shape, dtype)
    return values if isinstance(result, np.ndarray) else values[()]
