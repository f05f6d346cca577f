"""Writes the series, lists and bitmaps of pages, with their options picked at random."""

from collections.abc import Callable

from decoder.arithmetic import ceil_div, ones
from decoder.page_bitmap import CHANGES, RAW
from dice import Dice
from page_writer import Group, PageWriter, Predictor, code_series, gaps_of, rice_code

MOST_GAPS, LONGEST_LAG = 4096, 2**14 - 1
MOST_UNARY_WORDS, MOST_EXTRA_WORDS = 4095, 1023
HALF_UNARY_BITS, HALF_EXTRA_BITS = 64, 32


def write_bitmap(out: PageWriter, bits: list[int]) -> None:
    form = out.dice.randint(RAW, CHANGES)
    gaps = gaps_of(bits, form) if form != RAW else []
    if form == RAW or len(gaps) > MOST_GAPS:
        out.pack("HH", 0, RAW)
        out.raw_bits(bits)
    else:
        out.pack("HH", len(gaps), form)
        write_series_of(out, gaps, 2)


def write_any_list(out: PageWriter, masked: list[int], width: int) -> None:
    """A list of whatever elements its random residuals give."""
    out.predictor(_pick_predictor(out.dice, len(masked), width), width)
    write_any_series(out, masked.count(0), width)


def write_list_of(out: PageWriter, values: list[int], masked: list[int], width: int) -> None:
    """A list that has these values in the places that are not masked."""
    predictor = _pick_predictor(out.dice, len(masked), width)
    if out.dice.chance(0.8):
        predictor = predictor._replace(zigzag=True, bias=out.dice.choice([None, 0, 3]))
    out.predictor(predictor, width)
    write_series_of(out, predictor.residuals_of(values, masked, 8 * width), width)


def write_any_series(out: PageWriter, count: int, width: int) -> None:
    dice, bits = out.dice, 8 * width

    def pick_groups(rice: bool, tail: bool) -> list[Group]:
        highest = dice.choice([dice.size, dice.edgy])(0, bits + rice)
        lowest, loud = dice.edgy(0, highest), dice.choice([0, 0.1, 0.5, 1])
        grades = [dice.randint(lowest, highest) for _ in range(ceil_div(count, 32))]
        return [_pick_group(dice, grade, bits, rice, tail, loud) for grade in grades]

    if count:
        _write(out, pick_groups)


def write_series_of(out: PageWriter, residuals: list[int], width: int) -> None:
    dice, bits = out.dice, 8 * width
    whole = residuals + [dice.choice(residuals) for _ in range(-len(residuals) % 32)]
    runs = [whole[at : at + 32] for at in range(0, len(whole), 32)]

    def pick_groups(rice: bool, tail: bool) -> list[Group]:
        slack = dice.choice([0, 0, 1, 3])
        return [Group(_grade_for(dice, run, bits, rice, tail, slack), run) for run in runs]

    if residuals:
        _write(out, pick_groups)


def _pick_predictor(dice: Dice, n: int, width: int) -> Predictor:
    def lag() -> int:
        short = dice.choice([1, dice.randint(1, 40), 2 ** dice.randint(0, 10)])
        long = dice.choice([dice.size(1, n + 1), dice.edgy(1, n + 1), dice.edgy(1, LONGEST_LAG)])
        return min(short if dice.chance(0.6) else long, LONGEST_LAG)

    lags = dice.choice([(0, 0), (0, 0), (lag(), 0), (lag(), lag())])
    bias = dice.choice([None, dice.word(8 * width)])
    return Predictor(dice.randint(0, 3), dice.chance(0.5), bias, lags)


def _write(out: PageWriter, pick_groups: Callable[[bool, bool], list[Group]]) -> None:
    """Draws series until the header can count the words of one."""
    dice = out.dice
    while True:
        rice, tail = dice.chance(0.65), dice.chance(0.6)
        groups = pick_groups(rice, tail)
        grades = [group.grade for group in groups]
        base = dice.choice([min(grades), dice.edgy(0, min(grades))])
        needed = (max(grades) - base).bit_length()
        grade_bits = dice.choice([needed, dice.randint(needed, 7)])
        series = code_series(dice, groups, rice, tail, base, grade_bits)
        spare = dice.choice([0, 0, 0, 1, 3]) if tail else 0
        if tail and series.unary and not series.extras:
            spare += 1
        series = series._replace(extras=series.extras + dice.randbytes(4 * spare))
        if len(series.unary) <= 4 * MOST_UNARY_WORDS and len(series.extras) <= 4 * MOST_EXTRA_WORDS:
            out.series(series)
            return


def _pick_group(dice: Dice, grade: int, bits: int, rice: bool, tail: bool, loud: float) -> Group:
    if not rice or grade < 2:
        return Group(grade, [dice.getrandbits(grade) for _ in range(32)])
    k = grade - 2
    highest = ones(min(bits - k, 5))
    classes = [c for _ in range(2) for c in _pick_half(dice, highest, tail, dice.chance(loud))]
    quotients = [2 + 2 ** (c - 3) + dice.word(c - 3) if tail and c > 3 else c for c in classes]
    return Group(grade, [quotient << k | dice.getrandbits(k) for quotient in quotients])


def _pick_half(dice: Dice, highest: int, tail: bool, loud: bool) -> list[int]:
    """The classes of a loud half often reach one of its limits."""
    if not loud:
        return [min(c, highest) for c in dice.choices([0, 1, 2, 3], [8, 4, 2, 1], k=16)]
    zeros, extras = HALF_UNARY_BITS - 16, HALF_EXTRA_BITS if tail else HALF_UNARY_BITS
    highest = dice.edgy(1, highest)
    classes = []
    for _ in range(16):
        classes.append(dice.edgy(0, min(highest, zeros, extras + 3)))
        zeros -= classes[-1]
        extras -= max(classes[-1] - 3, 0)
    dice.shuffle(classes)
    return classes


def _grade_for(dice: Dice, run: list[int], bits: int, rice: bool, tail: bool, slack: int) -> int:
    """The least grade that holds these residuals, raised by up to `slack`."""
    length = max(run).bit_length()
    if not rice:
        return min(length + dice.randint(0, slack), bits)
    if length < 2 and dice.chance(0.5):
        return dice.randint(length, 1)
    least = next(k for k in range(max(length - 30, 0), bits) if _fits(run, k, tail))
    return min(least + dice.randint(0, slack), bits - 1) + 2


def _fits(run: list[int], k: int, tail: bool) -> bool:
    """No class is above its quotient, so each is below 2^(B - k)."""
    for half in run[:16], run[16:]:
        classes, extras = zip(*(rice_code(z >> k, tail) for z in half), strict=True)
        if (
            max(classes) > 31
            or sum(classes) > HALF_UNARY_BITS - 16
            or sum(extras) > HALF_EXTRA_BITS
        ):
            return False
    return True
