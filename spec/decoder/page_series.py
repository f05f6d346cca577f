"""A series of a page: its header, and the parts that make up its residuals."""

from .arithmetic import bit_fields, ceil_div, little, ones
from .cursor import Cursor
from .features import note
from .grades import grades_size, unpack_grades
from .low_bits import unpack_low_bits
from .rice import decode_quotients
from .verdicts import require


def read_series(payload: Cursor, n: int, width: int) -> list[int]:
    """Gives n residuals."""
    if n == 0:
        return []
    header = little(payload.part(4))
    grade_base, grade_bits, unary_words, extra_words = bit_fields(header, 7, 3, 12, 10)
    bits, groups = 8 * width, ceil_div(n, 32)
    packed_grades = payload.part(grades_size(groups, grade_bits))
    grades = unpack_grades(packed_grades, groups, grade_base, grade_bits)
    unary, extras = payload.part(4 * unary_words), payload.part(4 * extra_words)
    payload.end_block()
    note(grade_bits=grade_bits, dropped_residuals=n % 32 > 0)
    note(**{f"rice_of_width_{width}": unary_words > 0})

    if unary:
        require(max(grades) <= bits + 1, "with Rice codes, a grade is at most B + 1")
        ks = [grade - 2 if grade >= 2 else grade for grade in grades]
        rice_ks = {g: ks[g] for g in range(groups) if grades[g] >= 2}
        quotients = decode_quotients(unary, extras, rice_ks, bits)
        for grade in set(grades) & {0, 1}:
            note(plain_grade_among_rice=grade)
    else:
        require(max(grades) <= bits, "without Rice codes, a grade is at most B")
        note(extras_without_unary=extra_words > 0)
        ks, quotients = grades, {}

    lows = unpack_low_bits(payload.part(4 * sum(ks)), ks)
    residuals = [
        (quotient << k) + lows[32 * g + i]
        for g, k in enumerate(ks)
        for i, quotient in enumerate(quotients.get(g, [0] * 32))
    ]
    every = ones(bits)
    note(residual_loses_bits=max(residuals) > every)
    return [z & every for z in residuals[:n]]
