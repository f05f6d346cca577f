"""Writes payloads of pages with every option picked at random."""

from collections import Counter

from decoder.arithmetic import ceil_div, ones
from decoder.counts import COUNTS
from decoder.maps import DIGITS, GRID, IDENTITY, Map
from decoder.masks import FILL, MATCH, NO_MASK, REPEAT
from decoder.page_field import MAPS_WITHOUT_LIST
from decoder.pages import PAGE_SIZE
from decoder.patterns import ODD_GROOMED, RAMP
from decoder.ranked import RANKED, RANKED_MAGNITUDES
from dice import Dice
from page_writer import BIG_ENDIAN, BY_COLUMN, HAS_FILL, PATCHED, PATTERNED, PageWriter
from random_maps import pick_digits, pick_map, pick_values
from random_masks import pick_bits
from random_page_series import write_any_list, write_any_series, write_bitmap, write_list_of

FIELD_BYTES = 64  # about the least that pays for a field's headers


def write_pages(dice: Dice, raw_size: int) -> bytes:
    """Draws payloads until one is no longer than its chunk. A page may be longer than its bytes."""
    while True:
        out = PageWriter(dice)
        for at in range(0, raw_size, PAGE_SIZE):
            _write_page(out, min(raw_size - at, PAGE_SIZE))
        if len(out.data) <= raw_size:
            return bytes(out.data)


def _write_page(out: PageWriter, size: int) -> None:
    dice = out.dice
    blocks = 2 if size > 1 and dice.chance(0.2) else 1
    fields = [] if dice.chance(0.05) else _pick_fields(dice, size // blocks)
    record = sum(width * columns for width, columns in fields)
    if any(width == 3 and size // record * columns * 4 > PAGE_SIZE for width, columns in fields):
        blocks = 2
    head = dice.choice([0, 0, dice.size(0, 8), dice.edgy(0, 255)]) % (size - blocks * record + 1)
    records = (size - head) // (blocks * record) if record else 0
    out.pack("HBB", record, head, 2 * (blocks - 1))
    out.part(dice.randbytes(size - blocks * records * record))
    for _ in range(blocks):
        for width, columns in dice.sample(fields, len(fields)):
            _write_field(out, records, width, columns)
    out.align()


def _pick_fields(dice: Dice, size: int) -> list[tuple[int, int]]:
    """The width and columns of each."""
    room = min(size, 1024)
    fields = []
    for _ in range(dice.choice([1, 1, 2, dice.size(1, ceil_div(size, FIELD_BYTES))])):
        if room:
            width = dice.choice([w for w in (1, 2, 3, 4, 8) if w <= room])
            most = min(room // width, 255)
            columns = dice.choice([1, 1, 1, dice.randint(1, 4), dice.size(1, most), most])
            fields.append((width, min(columns, most)))
            room -= width * fields[-1][1]
    return fields


def _write_field(out: PageWriter, records: int, stored: int, columns: int) -> None:
    dice, n, width = out.dice, records * columns, stored + (stored == 3)
    mask = dice.choice([NO_MASK, NO_MASK, FILL, REPEAT] + [MATCH] * (width > 1))
    masked = pick_bits(dice, n) if mask != NO_MASK else [0] * n
    if mask in (REPEAT, MATCH):
        masked[0] = 0
    kept = masked.count(0)

    chosen = _pick_page_map(dice, width)
    listed = chosen.kind not in MAPS_WITHOUT_LIST
    patched = listed and chosen.kind != IDENTITY and dice.chance(0.3)
    distinct = 0
    if listed and width > 1 and kept and dice.chance(0.25):
        distinct = dice.choice([dice.size, dice.edgy])(1, min(kept, 8192 // width))
    constants = [dice.choice([0, dice.word(8 * width)]), chosen.a, chosen.b, chosen.c]
    fill, *abc = present = [value if value or dice.chance(0.2) else None for value in constants]
    flags = sum(HAS_FILL << i for i, value in enumerate(present) if value is not None)
    flags |= BIG_ENDIAN * dice.chance(0.3) | PATCHED * patched | PATTERNED * dice.chance(0.25)
    if mask == NO_MASK and listed and not (patched or distinct) and dice.chance(0.4):
        flags |= BY_COLUMN

    out.pack("6BH", stored, columns, mask, chosen.kind, chosen.shift, flags, distinct)
    if flags & PATTERNED:
        _write_pattern(out, width, fill or 0)
    out.constant(fill, width)
    if mask != NO_MASK:
        write_bitmap(out, masked)
    if mask == MATCH:
        write_list_of(out, _pick_distances(dice, masked), [0] * (n - kept), width)
    for value in abc:
        out.constant(value, width)
    if listed:
        _write_mapped(out, masked, chosen, patched, distinct)
    elif chosen.kind == COUNTS:
        out.events(_pick_events(dice, kept, width), kept)
    else:
        _write_ranking(out, 8 * width - chosen.shift - (chosen.kind == RANKED_MAGNITUDES))
        write_any_series(out, kept, width)


def _write_pattern(out: PageWriter, width: int, fill: int) -> None:
    dice, bits = out.dice, 8 * width
    kind = dice.randint(ODD_GROOMED, RAMP)
    term = dice.choice([dice.word(bits), ones(dice.edgy(0, bits))])
    out.pack("I", kind)
    out.constant(term, width)
    if kind != RAMP:
        out.constant(dice.choice([dice.word(bits), fill ^ dice.getrandbits(bits) & term]), width)


def _pick_events(dice: Dice, kept: int, width: int) -> list[int]:
    """Spread evenly, or crowded on a few elements."""
    count = dice.choice([dice.size, dice.edgy])(0, kept)
    if not count:
        return []
    owners = [dice.edgy(0, kept - 1) for _ in range(dice.choice([count, dice.size(1, count)]))]
    counts = Counter(dice.choices(owners, k=count))
    places = [place for place, n in counts.items() for _ in range(min(n, ones(8 * width)))]
    return dice.sample(places, len(places))


def _write_mapped(
    out: PageWriter, masked: list[int], chosen: Map, patched: bool, distinct: int
) -> None:
    dice, width, kept = out.dice, chosen.width, masked.count(0)
    m = distinct or kept
    for _ in range(ceil_div(m, 256) if chosen.kind == GRID else 0):
        out.constant(dice.word(8 * width), width)
    if patched:
        places = pick_bits(dice, m) if m else []
        write_bitmap(out, places)
        write_any_list(out, [0] * sum(places), width)
    if distinct:
        write_any_list(out, [0] * distinct, width)
    values = pick_values(dice, kept, chosen, distinct) if dice.chance(0.8) else []
    if values:
        write_list_of(out, values, masked, width)
    else:
        write_any_list(out, masked, width)


def _pick_distances(dice: Dice, masked: list[int]) -> list[int]:
    reach = dice.choice([1, 4, 100, PAGE_SIZE, PAGE_SIZE])
    distances: list[int] = []
    for i, bit in enumerate(masked):
        if bit:
            kept = i - len(distances)
            distances.append(dice.choice([dice.size, dice.edgy])(0, min(kept, reach) - 1))
    return distances


def _pick_page_map(dice: Dice, width: int) -> Map:
    if dice.chance(0.65):
        return pick_map(dice, width, dice.chance(0.1))
    kind = dice.choice(
        [COUNTS] + [RANKED, RANKED_MAGNITUDES] * (width < 8) + [DIGITS] * (width > 2)
    )
    if kind == DIGITS:
        return pick_digits(dice, width)
    a, b, c = (dice.choice([0, 0, dice.word(8 * width)]) for _ in range(3))
    if kind == COUNTS:
        return Map(kind, width, 0, a, b, c)
    bits = 8 * width - (kind == RANKED_MAGNITUDES)
    return Map(kind, width, bits - dice.edgy(1, min(bits, 11)), a, b, c)


def _write_ranking(out: PageWriter, symbol_bits: int) -> None:
    dice = out.dice
    places, longest = dice.edgy(0, min(2**symbol_bits, 256)), dice.edgy(1, 32)
    runs = []
    while places:
        length = min(dice.edgy(1, longest), places)
        runs.append(dice.getrandbits(3) << 5 | length - 1)
        places -= length
    out.pack("HH", dice.edgy(0, ones(symbol_bits)), len(runs))
    out.part(bytes(runs))
