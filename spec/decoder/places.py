"""The lists of places of extended sections, which edges and runs use."""

from itertools import accumulate, pairwise

from .cursor import Blocks
from .series import read_series
from .verdicts import require


def read_places(payload: Blocks, count: int, limit: int) -> list[int]:
    places = [total % 2**32 for total in accumulate(read_series(payload, count, 4))]
    require(all(a < b for a, b in pairwise(places)), "places rise")
    require(places[-1] < limit, "a place is below its limit")
    return places
