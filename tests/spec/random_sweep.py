"""Writes the blocks of a swept series, with its options picked at random."""

import struct
from collections import Counter
from collections.abc import Callable

from decoder.arithmetic import ceil_div, ones, undo_zigzag
from decoder.sweep import PRECISION, TABLES, plain_bits_of
from decoder.walk import Cell, Sweep
from dice import Dice
from random_symbols import make_table, write_words

MOST_PRODUCTS = 40_000  # of weights and differences in a series; more only slow the tests


def pick_sweep(dice: Dice, n: int, bits: int) -> Sweep:
    widest = min(n // 4, 65535)
    columns = dice.choice([dice.size(1, widest), dice.edgy(1, widest), max(widest // 20, 1)])
    channels = dice.choice([1, 1, dice.randint(1, 4), dice.edgy(1, 64)])
    most = columns // 4 // channels
    skew = channels * dice.choice([0, 2, dice.edgy(2, most)]) if most >= 2 else 0
    rows = ceil_div(n, columns)
    plane = dice.choice([0, dice.size(1, min(rows, 65535)), dice.word(16)]) if skew else 0
    set_log = dice.choice([0, 5, 6, dice.edgy(5, 21)])
    per_tap = channels * ceil_div(rows, 2**set_log)
    most = min(48, ceil_div(MOST_PRODUCTS, n), n * bits // (64 * per_tap))

    def reach() -> tuple[int, int]:
        if dice.chance(0.1):
            return dice.word(16), dice.word(16) - 2**15
        if dice.chance(0.2):
            return dice.size(0, min(rows, 65535)), dice.edgy(-columns // 2, columns // 2 - 1 | 1)
        return dice.choice([0, 0, 1, 1, 2, plane]), dice.randint(-3, 3) * channels

    taps = [reach() + reach() for _ in range(dice.choice([dice.size, dice.edgy])(0, most))]
    limit = dice.choice([8, 1024, 4096, 32768])
    weights = [dice.edgy(-limit, limit - 1) for _ in range(len(taps) * per_tap)]
    rate, first_grade = dice.edgy(0, 255), dice.choice([dice.size, dice.edgy])(0, 2 * bits + 10)
    return Sweep(bits, columns, skew, plane, channels, set_log, rate, first_grade, taps, weights)


def any_residuals(dice: Dice, bits: int) -> Callable[[Cell], int]:
    """Picks each z. Mostly they are far shorter than an element, so that the series fits."""
    widest, outliers = dice.size(0, bits), dice.choice([0, 0.01, 0.1])
    return lambda _: dice.word(bits) if dice.chance(outliers) else dice.getrandbits(widest)


def residuals_for(values: list[int], bits: int) -> Callable[[Cell], int]:
    """Finds each z that gives these values."""

    def z_of(cell: Cell) -> int:
        d = (values[cell.element] - cell.guess) * cell.sign
        return (~(2 * d) if d >> bits - 1 & 1 else 2 * d) & ones(bits)

    return z_of


def write_sweep(
    dice: Dice, sweep: Sweep, masked: list[int], bias: int | None, z_of: Callable[[Cell], int]
) -> bytes:
    steps: list[tuple[int, int, int]] = []
    plain: list[tuple[int, int]] = []
    counts = [Counter[int]() for _ in range(TABLES)]
    needless = dice.choice([0, 0, 0.05])

    def record(cell: Cell) -> int:
        z = z_of(cell)
        symbol = z >> cell.k if z >> cell.k < 32 else min(z.bit_length() + 26 - cell.k, 63)
        if dice.chance(needless):
            symbol = _any_symbol(dice, z, cell.k, sweep.bits)
        steps.append((cell.lane, cell.table, symbol))
        plain.append((z, plain_bits_of(symbol, cell.k, sweep.bits)[0]))
        counts[cell.table][symbol] += 1
        return undo_zigzag(z)

    sweep.walk(masked, bias, record)
    tables = [make_table(dice, c, 63 if c else 1, PRECISION) for c in counts]
    words = write_words(dice, [(i, tables[t], y) for i, t, y in steps], PRECISION, [2**15] * 32)
    plain_bits = dice.bit_string(plain)
    sizes = struct.pack("<II", len(plain_bits), len(words) // 2)
    shape = struct.pack("<3HBB", *sweep[1:5], len(sweep.taps))
    blocks = [
        sizes + shape + bytes([sweep.set_log, sweep.rate, sweep.first_grade, 0]),
        b"".join(struct.pack("<HhHh", *tap) for tap in sweep.taps),
        struct.pack(f"<{len(sweep.weights)}h", *sweep.weights),
        plain_bits,
        bytes([len(table.codes) - 1 for table in tables] + [table.leader for table in tables]),
        b"".join(table.codes for table in tables),
        words,
    ]
    return b"".join(map(dice.block, blocks))


def _any_symbol(dice: Dice, z: int, k: int, bits: int) -> int:
    """One of all that can give z, also by losing bits."""
    spans = [plain_bits_of(symbol, k, bits) for symbol in range(64)]
    return dice.choice([y for y, (m, least) in enumerate(spans) if (z - least) % 2**bits < 2**m])
