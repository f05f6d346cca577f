"""Map 12 of pages, whose elements count events."""

from .arithmetic import bits_of, ceil_div, number_of
from .cursor import Cursor
from .features import note
from .verdicts import require

COUNTS = 12


def low_bits_of_places(kept: int, events: int) -> int:
    """Gives k."""
    return max((kept // max(events, 1)).bit_length() - 1, 0)


def read_counts(payload: Cursor, kept: int, width: int, shift: int) -> list[int]:
    """Gives the kept elements."""
    require(shift == 0, "counts have no shift")
    (events,) = payload.numbers("I")
    require(events <= kept, "there are no more events than kept elements")
    k = low_bits_of_places(kept, events)
    unary = events + (kept >> k)
    bits = bits_of(payload.part(4 * ceil_div(unary + events * k, 32)))
    ends = [p for p in range(unary) if bits[p]]
    require(len(ends) == events, "the places have a set bit for each event")
    lows = [number_of(bits[unary + j * k : unary + (j + 1) * k]) for j in range(events)]
    places = [(p - j << k) + lows[j] for j, p in enumerate(ends)]
    require(all(place < kept for place in places), "an event belongs to a kept element")
    note(no_events=events == 0, events_in_order=places == sorted(places), low_bits_of_events=k)

    u = [0] * kept
    for place in places:
        u[place] += 1
    require(max(u, default=0) < 256**width, "a count fits its element")
    return u
