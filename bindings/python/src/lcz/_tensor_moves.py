"""Chooses where a file of tensors follows its base to another place.

Each such move ends a chunk. Among small tensors that can cost more than the base saves, so there
the moves are tried first.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

# Beside this many bytes, the end of a chunk costs next to nothing.
_LONG_BYTES = 1 << 20
# Each trial moves only for the runs that have so many bytes.
_LEAST_BYTES_TRIED = (_LONG_BYTES, 32 << 10, 1 << 10, 1)
# What the first move of a group costs the chunk before it, which no trial sees.
_CUT_BYTES = 128
# From this offset on, no file reaches the base.
_OUTSIDE = -(1 << 47)

# For each tensor at which a move is made, its offset in the base.
Moves = dict[str, int]
# The compressed size of these tensors with these moves, of which one is at the first.
Trial = Callable[[list[str], Moves], int]


@dataclass
class _Run:
    """Neighbours that all lie `shift` bytes further on in the base."""

    names: list[str]
    offset: int
    shift: int
    size: int = 0


def _runs(sizes: Mapping[str, int], header: _Run, earlier: Mapping[str, int]) -> list[_Run]:
    runs: list[_Run] = []
    offset, shift = header.size, header.shift
    for name, size in sizes.items():
        if size and name in earlier:
            shift = earlier[name] - offset
        if not runs or runs[-1].shift != shift:
            runs.append(_Run([], offset, shift))
        runs[-1].names.append(name)
        runs[-1].size += size
        offset += size
    return runs


def _groups(runs: list[_Run]) -> Iterator[list[_Run]]:
    """Each long run alone, and the short ones until they are long together."""
    group: list[_Run] = []
    for run in runs:
        if group and max(run.size, run.offset - group[0].offset) >= _LONG_BYTES:
            yield group
            group = []
        group.append(run)
    if group:
        yield group


def _worth_moving(group: list[_Run], shift: int, trial: Trial) -> list[_Run]:
    plans: list[list[_Run]] = []
    for least in _LEAST_BYTES_TRIED:
        if (plan := [run for run in group if run.size >= least]) not in plans:
            plans.append(plan)
    names = [name for run in group for name in run.names]

    def cost(plan: list[_Run]) -> int:
        moves = {names[0]: group[0].offset + shift, **_moves(plan)}
        return trial(names, moves) + (_CUT_BYTES if plan else 0)

    return min(plans, key=cost) if len(plans) > 1 else plans[0]


def _moves(runs: list[_Run]) -> Moves:
    return {run.names[0]: run.offset + run.shift for run in runs}


def choose_moves(sizes: Mapping[str, int], earlier: Mapping[str, int], trial: Trial) -> Moves:
    """`sizes` has the header and then the tensors, and `earlier` their offsets in the base."""
    header, *tensors = sizes
    # Differences of text may look good in the samples, and then come out far larger than zstd's.
    start = min(_OUTSIDE, 0, key=lambda offset: trial([header], {header: offset}))
    chosen = [_Run([header], 0, start, sizes[header])]
    for group in _groups(_runs({name: sizes[name] for name in tensors}, chosen[0], earlier)):
        shift = chosen[-1].shift
        if any(run.shift != shift for run in group):
            chosen += _worth_moving(group, shift, trial)
    return _moves(chosen)
