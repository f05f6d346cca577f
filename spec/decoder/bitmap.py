"""The bitmaps of sections, which masks and patches use."""

from itertools import accumulate
from operator import xor

from .arithmetic import bits_of, ceil_div
from .cursor import Blocks
from .features import note
from .places import read_places
from .verdicts import require

EDGES = 4


def layer_sizes(n: int) -> list[int]:
    sizes = []
    for _ in range(4):
        n = 8 * ceil_div(n, 64)
        sizes.append(n)
    return sizes


def read_bitmap(payload: Blocks, n: int, is_mask: bool) -> list[int]:
    """Gives n bits."""
    depth, *kept = payload.numbers("4I")
    if depth == EDGES and is_mask and payload.extended:
        return _read_edges(payload, n, kept)
    sizes = layer_sizes(n)
    require(depth <= 3, "a bitmap's depth is at most 3")
    require(not any(kept[depth:]), "layers past the depth keep no bytes")
    require(all(kept[d] <= sizes[d] for d in range(3)), "a layer keeps no more than it has")
    note(bitmap_depth=depth)
    kept_bytes = [payload.take(count) for count in kept]
    layer = payload.block(sizes[depth])
    for d in reversed(range(depth)):
        layer = _expand(bits_of(layer)[: sizes[d]], kept_bytes[d])
    return bits_of(layer)[:n]


def _read_edges(payload: Blocks, n: int, kept: list[int]) -> list[int]:
    require(1 <= kept[0] <= n // 4, "a mask has 1 to n / 4 edges")
    require(not any(kept[1:]), "a mask of edges keeps no bytes")
    note(bitmap_depth=EDGES, odd_edges=kept[0] % 2)
    edges = set(read_places(payload, kept[0], n))
    return list(accumulate((int(i in edges) for i in range(n)), xor))


def _expand(is_kept: list[int], kept: bytes) -> bytes:
    require(sum(is_kept) == len(kept), "a layer has a set bit for each kept byte")
    source = iter(kept)
    layer = bytearray()
    for bit in is_kept:
        if bit:
            layer.append(next(source))
        else:
            layer.append(0xFF if layer and layer[-1] & 0x80 else 0x00)
            note(bitmap_run_of=layer[-1])
    return bytes(layer)
