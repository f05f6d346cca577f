"""The grades of a series' groups, which sections and pages share."""

from .arithmetic import bits_of, ceil_div, number_of


def grades_size(groups: int, grade_bits: int) -> int:
    return ceil_div(groups, 8) * grade_bits


def unpack_grades(data: bytes, groups: int, grade_base: int, grade_bits: int) -> list[int]:
    bits = bits_of(data)
    return [
        grade_base + number_of(bits[g * grade_bits : (g + 1) * grade_bits]) for g in range(groups)
    ]
