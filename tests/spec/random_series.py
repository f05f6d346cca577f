"""Writes a series of sections with its options picked at random."""

import struct
from collections.abc import Callable
from dataclasses import dataclass

from decoder.arithmetic import ceil_div, ones, signed
from decoder.cursor import Cursor
from decoder.filters import read_filters
from decoder.series import SWEPT
from decoder.walk import Cell
from dice import Dice
from random_sweep import any_residuals, pick_sweep, residuals_for, write_sweep
from random_symbols import write_entropy_coded


@dataclass
class Options:
    width: int
    lags: list[int]
    filters: bytes
    bias: int
    zigzag: bool
    tables: int
    swept: bool


def write_any_series(dice: Dice, masked: list[int], width: int, plain: bool = False) -> bytes:
    """A series of whatever elements its random residuals give. Plain ones are only bit-packed."""
    options = _pick_options(dice, len(masked), width, plain)
    if options.swept:
        return _write_swept(dice, options, masked, any_residuals(dice, 8 * width))
    count = masked.count(0)
    widest = dice.choice([dice.size(0, 8 * width), dice.edgy(0, 8 * width)])
    narrowest = dice.edgy(0, widest)
    outliers = dice.choice([0, 0.01]) if options.tables else 0
    residuals = []
    for _ in range(ceil_div(count, 32)):
        bits = dice.randint(narrowest, widest)
        for _ in range(32):
            outlier = dice.chance(outliers)
            residuals.append(
                dice.word(8 * dice.randint(1, width)) if outlier else dice.getrandbits(bits)
            )
    return _write(dice, options, residuals)


def write_series_of(dice: Dice, values: list[int], masked: list[int], width: int) -> bytes:
    """A series that gives these values where it is not masked."""
    options = _pick_options(dice, len(values), width, plain=False)
    bits = 8 * width
    present = [i for i, bit in enumerate(masked) if not bit]
    s = _undo_lags(values, masked, options.lags, bits)
    if options.swept:
        return _write_swept(dice, options, masked, residuals_for(s, bits))
    if options.filters:
        for guess_at in reversed(read_filters(Cursor(options.filters, "filters")).passes()):
            for i in reversed(present):
                s[i] = signed(s[i] - guess_at(s, i), bits)
    if present and dice.chance(0.9):
        options.bias = (dice.randint(-2, 2) if options.zigzag else min(s)) & ones(bits)
    residuals = [signed(s[i] - options.bias, bits) for i in present]
    if options.zigzag:
        residuals = [~(2 * z) if z < 0 else 2 * z for z in residuals]
    residuals += [dice.choice(residuals) for _ in range(-len(residuals) % 32)]
    return _write(dice, options, [z & ones(bits) for z in residuals])


def _pick_options(dice: Dice, n: int, width: int, plain: bool) -> Options:
    lags = [
        min(dice.choice([1, 1, dice.randint(1, 40), 2 ** dice.randint(0, 14)]), n - 1)
        if dice.chance(0.7)
        else dice.choice([dice.size(1, n), dice.edgy(1, n)]) % n
        for _ in range(dice.choice([0, 1, 1, 2, 2, 3, 4]))
    ]
    swept = dice.extended and n >= 4 and dice.chance(min(n * width / 2000, 0.5))
    return Options(
        width,
        lags=[] if swept and dice.chance(0.6) else [lag for lag in lags if lag],
        filters=_pick_filters(dice, n) if not plain and dice.chance(0.25) else b"",
        bias=dice.choice([0, dice.word(8 * width)]),
        zigzag=dice.chance(0.5),
        tables=0 if plain or dice.chance(0.4) else dice.randint(1, 4),
        swept=swept,
    )


def _pick_filters(dice: Dice, n: int) -> bytes:
    def weights(count: int) -> list[int]:
        limit, share = dice.choice([64, 1024, 32768]), dice.choice([0, 0.2, 1, 1])
        return [dice.edgy(-limit, limit - 1) * dice.chance(share) for _ in range(count)]

    def offset() -> int:
        return dice.choice([dice.edgy(16, 33), dice.size(16, 16 + n), max(dice.word(32), 16)])

    near, far = weights(8), weights(16)
    offsets = [offset() if weight else dice.word(32) for weight in far]
    return struct.pack("<8h16h16I", *near, *far, *offsets)


def _undo_lags(values: list[int], masked: list[int], lags: list[int], bits: int) -> list[int]:
    s = list(values)
    for i, bit in enumerate(masked):
        if bit:
            s[i] = s[i - lags[0]] if lags and i >= lags[0] else 0
    for lag in lags:
        s = [0 if masked[i] else x - (s[i - lag] if i >= lag else 0) for i, x in enumerate(s)]
    return [signed(x, bits) for x in s]


def _write(dice: Dice, options: Options, residuals: list[int]) -> bytes:
    width, tables = options.width, options.tables
    base, grade_bits = dice.randbytes(2)
    blocks = b""
    if residuals:
        groups = [residuals[at : at + 32] for at in range(0, len(residuals), 32)]
        grades = _pick_grades(dice, groups, 8 * width, tables)
        base = dice.choice([min(grades), dice.edgy(0, min(grades))])
        grade_bits = (max(grades) - base).bit_length()
        grade_bits = dice.choice([grade_bits, dice.randint(grade_bits, 7)])
        size = ceil_div(len(groups), 8) * grade_bits
        blocks = dice.block(dice.bit_string([(x - base, grade_bits) for x in grades], size))
        if tables:
            header, rest = _write_with_tables(dice, options, groups, grades)
            blocks = header + blocks + rest
        else:
            blocks += dice.block(pack_low_bits(groups, grades))
    return (
        _header(dice, options, base, grade_bits, bool(options.filters)) + options.filters + blocks
    )


def _write_swept(
    dice: Dice, options: Options, masked: list[int], z_of: Callable[[Cell], int]
) -> bytes:
    sweep = pick_sweep(dice, len(masked), 8 * options.width)
    header = _header(dice, options, dice.getrandbits(8), dice.getrandbits(3), SWEPT)
    return header + write_sweep(dice, sweep, masked, None if options.lags else options.bias, z_of)


def _header(dice: Dice, options: Options, base: int, grade_bits: int, filtered: int) -> bytes:
    return (
        struct.pack("<4I", *(*options.lags, 0, 0, 0, 0)[:4])
        + dice.wide_word(options.bias, options.width)
        + struct.pack("<4BI", options.tables, options.zigzag, base, grade_bits, filtered)
    )


def _pick_grades(dice: Dice, groups: list[list[int]], bits: int, tables: int) -> list[int]:
    if tables == 0:
        slack = dice.choice([0, 0, 1, 3])
        needed = [max(group).bit_length() for group in groups]
        if dice.chance(0.2):
            return [max(needed)] * len(groups)
        return [min(k + dice.randint(0, slack), bits) for k in needed]
    symbol_bits = dice.choice([0, 2, 4, 6, 6, 12])
    ks = [sorted(group)[24].bit_length() - dice.randint(0, symbol_bits) for group in groups]
    return [min(k, bits - 1) + tables - 1 if k > 0 else dice.randrange(tables) for k in ks]


def _write_with_tables(
    dice: Dice, options: Options, groups: list[list[int]], grades: list[int]
) -> tuple[bytes, bytes]:
    bits = 8 * options.width
    table_of_group = [min(grade, options.tables - 1) for grade in grades]
    ks = [grade - t for grade, t in zip(grades, table_of_group, strict=True)]
    # The top k bits of `high` are shifted out of the element, so they may hold anything.
    overflows = dice.choice([0, 0, 0.02])
    highs = [
        (z >> k) + (dice.getrandbits(k) << bits - k if dice.chance(overflows) else 0)
        for group, k in zip(groups, ks, strict=True)
        for z in group
    ]
    low = pack_low_bits(groups, ks)
    return write_entropy_coded(dice, options.width, options.tables, highs, table_of_group, low)


def pack_low_bits(groups: list[list[int]], ks: list[int]) -> bytes:
    arrays = {8: bytearray(), 4: bytearray(), 2: bytearray(), 1: bytearray()}
    for group, k in zip(groups, ks, strict=True):
        at = 0
        for bits in [8] * (k // 8) + [bits for bits in (4, 2, 1) if k & bits]:
            piece = bytearray(4 * bits)
            for i, z in enumerate(group):
                piece[i % len(piece)] |= (z >> at & ones(bits)) << bits * (i // len(piece))
            arrays[bits] += piece
            at += bits
    return b"".join(arrays.values())
