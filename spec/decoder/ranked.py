"""Maps 8 and 9 of pages, which turn the ranks in the top bits of residuals into symbols."""

from .arithmetic import ones
from .cursor import Cursor
from .features import note
from .page_series import read_series
from .verdicts import require

RANKED_MAPS = RANKED, RANKED_MAGNITUDES = 8, 9


def read_ranked(payload: Cursor, kept: int, width: int, kind: int, shift: int) -> list[int]:
    """Gives the kept elements."""
    symbol_bits = 8 * width - shift - (kind == RANKED_MAGNITUDES)
    require(width <= 4, "a ranked map needs W of 1, 2 or 4")
    require(1 <= symbol_bits <= 11, "a symbol has 1 to 11 bits")
    note(symbol_bits=symbol_bits)
    if shift:
        note(shifted_map=kind)
    symbols = _read_ranking(payload, 2**symbol_bits)

    u = []
    for z in read_series(payload, kept, width):
        t = z >> shift
        high = symbols[t] if kind == RANKED else symbols[t // 2] + (t % 2 << symbol_bits)
        u.append(high << shift | z & ones(shift))
    return u


def _read_ranking(payload: Cursor, places: int) -> list[int]:
    """Gives the symbol of each rank."""
    top, runs = payload.numbers("HH")
    require(top < places, "top is a symbol")
    require(runs <= 256, "a ranking has at most 256 runs")
    tiers = [c // 32 for c in payload.part(runs) for _ in range(c % 32 + 1)]
    require(len(tiers) <= 256, "at most 256 places get a tier")
    require(len(tiers) <= places, "the runs end within the places")
    note(no_runs=runs == 0, places_without_tier=len(tiers) < places)
    for tier in set(tiers):
        note(tier=tier)
    order = sorted(range(len(tiers)), key=lambda p: (tiers[p], p))
    return [(top - p) % places for p in [*order, *range(len(tiers), places)]]
