"""Codes the high parts of residuals by rANS, with tables and tiles picked at random."""

import struct
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from typing import NamedTuple

from decoder.arithmetic import ceil_div
from decoder.symbols import EntropyHeader, frequency_of
from dice import Dice

FREQUENCIES = [frequency_of(code) for code in range(256)]


class Table(NamedTuple):
    codes: bytes
    leader: int
    frequencies: list[int]
    starts: list[int]


def write_entropy_coded(
    dice: Dice, width: int, tables: int, highs: list[int], table_of_group: list[int], low: bytes
) -> tuple[bytes, bytes]:
    """Gives the entropy header, and the blocks from the low bits to the tiles."""
    precision = dice.edgy(8, 12 if tables <= 2 else 11)
    tile_log = dice.choice([6, 6, 7, dice.edgy(6, 16)])
    last_plain = dice.choice([0, 3, 15, 63, dice.randint(0, 255 - width), 255 - width])
    if max(highs) < 256 and dice.chance(0.1):
        last_plain = 255
    symbols, escapes = _escape(dice, highs, last_plain, width)

    counts = [Counter[int]() for _ in range(tables)]
    for g, t in enumerate(table_of_group):
        counts[t].update(symbols[32 * g : 32 * g + 32])
    made = [make_table(dice, c, min(last_plain + width, 255), precision) for c in counts]
    last_symbols = [len(table.codes) - 1 for table in made] + list(dice.randbytes(4 - tables))
    leaders = [table.leader for table in made] + list(dice.randbytes(4 - tables))
    header = EntropyHeader(
        len(escapes), precision, tile_log, last_plain, tuple(last_symbols), tuple(leaders)
    )

    stored = header.stored_low_bytes(len(low), len(table_of_group))
    count = header.tiles(len(table_of_group))
    low += dice.randbytes(stored + 64 * count - len(low))
    tiles = []
    for j in range(count):
        groups = range(len(table_of_group))[j << tile_log : (j + 1) << tile_log]
        steps = [
            (i, made[table_of_group[g]], symbols[32 * g + i]) for g in groups for i in range(32)
        ]
        seeds = struct.unpack_from("<32H", low, stored + 64 * j)
        tiles.append(write_words(dice, steps, precision, [2**16 + seed for seed in seeds]))
    codes = dice.block(b"".join(table.codes for table in made) + escapes)
    packed = struct.pack("<IBBBx8B", *header[:4], *last_symbols, *leaders)
    return packed, low[:stored] + codes + _place_tiles(dice, tiles)


def _escape(dice: Dice, highs: list[int], last_plain: int, width: int) -> tuple[list[int], bytes]:
    longest = min(width, 255 - last_plain)
    needless = dice.choice([0, 0, 0.02])
    symbols, escapes = [], bytearray()
    for high in highs:
        size = ceil_div(high.bit_length(), 8) if high > last_plain else 0
        if dice.chance(needless):
            size = dice.randint(size, longest)
        symbols.append(last_plain + size if size else high)
        escapes += high.to_bytes(size, "little") if size else b""
    return symbols, bytes(escapes)


def make_table(dice: Dice, counts: Counter[int], highest: int, precision: int) -> Table:
    last = max(counts, default=0)
    if dice.chance(0.3):
        last = dice.edgy(last, highest)
    leader = dice.edgy(0, last) if dice.chance(0.3) or not counts else counts.most_common(1)[0][0]
    noise = dice.choice([0, 0, 3, 100])
    weights = [counts[s] + dice.randint(0, noise) for s in range(last + 1)]
    scale = 2**precision / max(sum(weights), 1)
    while True:
        wanted = [max(int(weight * scale), counts[s] > 0) for s, weight in enumerate(weights)]
        codes = bytearray(bisect_right(FREQUENCIES, frequency) - 1 for frequency in wanted)
        frequencies = [FREQUENCIES[code] for code in codes]
        frequencies[leader] += 2**precision - sum(frequencies)
        if frequencies[leader] >= 1:
            codes[leader] = dice.getrandbits(8)
            return Table(bytes(codes), leader, frequencies, [0, *accumulate(frequencies)])
        scale *= 0.9


def write_words(
    dice: Dice, steps: list[tuple[int, Table, int]], precision: int, states: list[int]
) -> bytes:
    """Runs the decoder's steps, each a state's number, a table and a symbol, back from `states`.

    A word must be given off if the state would pass 2^31, or is below 2^15. It may be given off at
    any other step too, which no sensible encoder does: that leads to small states, and to 0.
    """
    needless = dice.choice([0, 0, 0.01, 0.1])
    words = []
    for i, table, symbol in reversed(steps):
        state, frequency = states[i], table.frequencies[symbol]
        if not 2**15 <= state < frequency << (31 - precision) or dice.chance(needless):
            words.append(state % 2**16)
            state >>= 16
        states[i] = (state // frequency << precision) + state % frequency + table.starts[symbol]
    halves = [state % 2**16 for state in states] + [state >> 16 for state in states]
    return struct.pack(f"<{64 + len(words)}H", *halves, *reversed(words))


def _place_tiles(dice: Dice, tiles: list[bytes]) -> bytes:
    block = dice.randbytes(dice.choice([0, 0, 16, 48]))
    starts = []
    for tile in tiles:
        block += dice.randbytes(-len(tile) % 16)
        starts.append(len(block))
        block += tile
    return dice.block(struct.pack(f"<{len(tiles) + 1}I", *starts, len(block))) + block
