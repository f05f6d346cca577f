"""Picks maps at random, and elements that put them to work."""

from decoder.arithmetic import ones
from decoder.maps import DIGITS, FLOATS, GRID, IDENTITY, ORDERED, PRINTED, ROTATED, SCALED, Map
from dice import Dice


def pick_map(dice: Dice, width: int, identity: bool) -> Map:
    last = {1: ROTATED, 2: ROTATED, 4: GRID, 8: PRINTED}[width]
    kind = IDENTITY if identity else dice.randint(IDENTITY, last)
    a, b, c = (dice.word(8 * width) * dice.chance(0.8) for _ in range(3))
    shift = 0
    if kind in (ORDERED, ROTATED):
        shift = dice.choice([0, dice.edgy(0, 8 * width - 2)])
    if kind in (SCALED, PRINTED):
        b = _pick_moderate(dice, width)
    if kind == SCALED:
        a, c = _pick_moderate(dice, width), dice.choice([0, _pick_moderate(dice, width)])
        shift = width == 8 and dice.chance(0.5)
    return Map(kind, width, shift, a, b, c)


def pick_digits(dice: Dice, width: int) -> Map:
    shift = dice.edgy(0, FLOATS[width].fraction_bits - 1)
    a = dice.choice([dice.edgy(0, 1023), dice.randint(440, 540)])
    b, c = (dice.choice([0, 0, dice.word(8 * width)]) for _ in range(2))
    return Map(DIGITS, width, shift, a, b, c)


def _pick_moderate(dice: Dice, width: int) -> int:
    f = FLOATS[width]
    # Near -150 a binary64 rounds to a subnormal binary32, and near 128 to an infinity.
    near = f.exponent_bias + dice.choice([0, 0, 0, -150, 100]) + dice.randint(-12, 12)
    exponent = (
        near
        if near in f.moderate and dice.chance(0.7)
        else dice.edgy(f.moderate[0], f.moderate[-1])
    )
    sign = dice.getrandbits(1) << 8 * width - 1
    return sign | exponent << f.fraction_bits | dice.word(f.fraction_bits)


def pick_values(dice: Dice, n: int, chosen: Map, distinct: int) -> list[int]:
    """Elements for the fields in which nearly all random ones would mean the same."""
    bits = 8 * chosen.width
    if distinct:
        strays = dice.choice([0, 0.01])
        highest = min(distinct, ones(bits))
        return [
            dice.word(bits) if dice.chance(strays) else dice.randint(0, highest) for _ in range(n)
        ]
    if chosen.kind == PRINTED:
        # Floats whose products with b lie from below 1 to past 2^51.
        lowest = 127 + 1023 - (chosen.b >> 52 & 0x7FF) - 2
        exponents = [min(max(lowest + dice.randint(0, 56), 0), 255) for _ in range(n)]
        floats = [exponent << 23 | dice.word(23) for exponent in exponents]
        return [dice.choice([x, ~x & ones(32)]) for x in floats]
    return []
