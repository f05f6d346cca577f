"""Writes payloads of sections with every option picked at random."""

import struct
from itertools import pairwise

from decoder.arithmetic import ceil_div
from decoder.maps import GRID, IDENTITY
from decoder.masks import FILL, MATCH, NO_MASK, REPEAT
from dice import Dice
from random_maps import pick_digits, pick_map, pick_values
from random_masks import pick_bits, write_bitmap, write_distances, write_mask
from random_series import write_any_series, write_series_of

SMALLEST_CHUNK = 512  # leaves room for the blocks of a field with every option


def write_sections(dice: Dice, raw_size: int) -> bytes:
    """Draws payloads until one is no longer than its chunk."""
    while True:
        most = min(raw_size // SMALLEST_CHUNK, 256 if dice.extended else 16)
        cuts = dice.sample(range(1, raw_size), dice.edgy(1, most) - 1 if dice.chance(0.3) else 0)
        edges = [0, *sorted(cuts), raw_size]
        payload = b"".join(_write_section(dice, end - start) for start, end in pairwise(edges))
        if len(payload) <= raw_size:
            return payload


def write_extended(dice: Dice, raw_size: int) -> bytes:
    own = Dice(dice.getrandbits(64))
    own.extended = True
    return write_sections(own, raw_size)


def write_plain_section(dice: Dice, raw_size: int) -> bytes:
    """One little-endian field that is only bit-packed: the case that decoders special-case."""
    while True:
        width = dice.choice([1, 2, 4, 8])
        n, tail = divmod(raw_size, width)
        payload = dice.block(struct.pack("<I4B", raw_size, width, 0, 1, 0) + dice.randbytes(tail))
        payload += _write_field(dice, n, width, plain=True)
        if len(payload) <= raw_size:
            return payload


def _write_section(dice: Dice, size: int) -> bytes:
    if dice.extended and dice.chance(0.4):
        return _write_records(dice, size)
    width = dice.choice([w for w in (1, 2, 4, 4, 8, 8) if w <= size])
    head = dice.choice([0, dice.randint(0, min(width - 1, size - width))])
    count, tail = divmod(size - head, width)
    most = max(min(size // SMALLEST_CHUNK, 64), min(count, 2))
    fields = dice.choice([1, 1, dice.size(1, most), dice.edgy(1, most)])
    header = struct.pack("<I4B", size, width, dice.chance(0.3), fields, head)
    parts = [_write_field(dice, ceil_div(count - f, fields), width) for f in range(fields)]
    return dice.block(header + dice.randbytes(head + tail)) + b"".join(parts)


def _write_records(dice: Dice, size: int) -> bytes:
    """A section of width 0."""
    if dice.chance(32 / size):
        return dice.block(struct.pack("<I4x", size) + dice.randbytes(size))
    room = record = dice.choice(
        [r for r in range(1, 1 + min(size // 64 + 1, 255)) if size % r == 0]
    )
    members, parts = b"", b""
    while room:
        width = dice.choice([w for w in (1, 2, 3, 4, 8) if w <= room])
        columns = dice.choice([dice.size, dice.edgy])(1, room // width)
        members += bytes([width + 128 * dice.chance(0.3), columns])
        parts += _write_field(dice, size // record * columns, width + (width == 3))
        room -= width * columns
    return dice.block(struct.pack("<I2xBx", size, len(members) // 2) + members) + parts


def _write_field(dice: Dice, n: int, width: int, plain: bool = False) -> bytes:
    masks = [NO_MASK, NO_MASK, FILL, REPEAT] + [MATCH] * (width >= 4 and n > 1)
    mask = NO_MASK if plain else dice.choice(masks)
    chosen = pick_map(dice, width, identity=dice.chance(0.5 if plain else 0.1))
    if dice.extended and width >= 4 and dice.chance(0.15):
        chosen = pick_digits(dice, width)
    patched = not plain and chosen.kind != IDENTITY and dice.chance(0.3)
    distinct = dice.choice([dice.size, dice.edgy])(1, n) if not plain and dice.chance(0.25) else 0
    m = distinct or n

    parts = b""
    if mask == FILL or chosen.kind != IDENTITY:
        constants = (dice.word(8 * width), chosen.a, chosen.b, chosen.c)
        parts += b"".join(dice.wide_word(value, width) for value in constants)
    masked = pick_bits(dice, n) if mask != NO_MASK else [0] * n
    if mask == MATCH:
        masked[0], masked[dice.randrange(1, n)] = 0, 1
    if mask != NO_MASK:
        parts += write_mask(dice, masked)
    if mask == MATCH:
        parts += write_distances(dice, masked)
    if chosen.kind == GRID:
        words = [dice.word(8 * width) for _ in range(ceil_div(m, 256))]
        parts += dice.block(b"".join(word.to_bytes(width, "little") for word in words))
    if patched:
        places = pick_bits(dice, m)
        places[dice.randrange(m)] = 1
        parts += write_bitmap(dice, places) + write_any_series(dice, [0] * sum(places), width)
    if distinct:
        parts += write_any_series(dice, [0] * distinct, width)

    values = pick_values(dice, n, chosen, distinct) if not plain and dice.chance(0.8) else []
    if values:
        series = write_series_of(dice, values, masked, width)
    else:
        series = write_any_series(dice, masked, width, plain)
    series_at = 16 + len(parts)
    sizes = struct.pack("<3I", distinct, series_at, series_at + len(series))
    sum_lag = dice.choice([0, 0, 1, dice.edgy(1, 127)]) if dice.extended else 0
    return bytes([mask, chosen.kind, chosen.shift, patched + 2 * sum_lag]) + sizes + parts + series
