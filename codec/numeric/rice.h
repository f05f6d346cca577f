/* Rice codes for groups of residuals. A group has k low bits, which are packed, and what lies above
 * them is each element's quotient. A small quotient is its own class, and a class is coded in
 * unary. With a tail, the classes from 4 on each stand for twice as many quotients as the one
 * before, and extra bits tell those apart: so an outlier costs its logarithm, and k can suit the
 * others. */
#ifndef LCZ_CODEC_NUMERIC_RICE_H
#define LCZ_CODEC_NUMERIC_RICE_H

#include "codec/numeric/groups.h"

enum {
    /* A GPU thread holds the codes of half a group in registers. */
    RICE_HALF = LCZ_GROUP / 2,
    RICE_HALF_UNARY_BITS = 64,
    RICE_HALF_EXTRA_BITS = 32,
    RICE_CLASS_BITS = 5,
    RICE_LAST_EXACT = 3,     /* the last class without extra bits */
    RICE_QUOTIENT_BITS = 28, /* the most that keep a class within its bits */
    /* Grades 0 and 1 are bit packing, which takes less than a unary code could. */
    RICE_FIRST_GRADE = 2,
    RICE_LAST_BYTE_CLASS = 9, /* the last whose quotients are all bytes */
};

/* For each class up to that one. */
#define RICE_LEAST_QUOTIENTS 0, 1, 2, 3, 4, 6, 10, 18, 34, 66, 0, 0, 0, 0, 0, 0
#define RICE_EXTRA_MASKS 0, 0, 0, 0, 1, 3, 7, 15, 31, 63, 0, 0, 0, 0, 0, 0

LCZ_INLINE uint32_t rice_low_bits(uint32_t grade) {
    return grade < RICE_FIRST_GRADE ? grade : grade - RICE_FIRST_GRADE;
}

/* For a tail. They are the low bits of the quotient less 2. */
LCZ_INLINE uint32_t rice_extra_bits(uint32_t quotient) {
    return quotient > RICE_LAST_EXACT ? bit_length32(quotient - 2) - 1 : 0;
}

LCZ_INLINE uint32_t rice_class(uint32_t quotient) {
    return min_u32(quotient, RICE_LAST_EXACT) + rice_extra_bits(quotient);
}

/* `extras` starts with those of this class, which is above RICE_LAST_EXACT. */
LCZ_INLINE uint32_t rice_quotient(uint32_t rice_class, uint32_t extras) {
    const uint32_t top = 1U << (rice_class - RICE_LAST_EXACT);
    return 2 + top + (extras & (top - 1));
}

/* What an encoder measures of a group. The scale of a half is the sum, over its four runs of four
 * residuals, of the bit length of the largest. Unlike a mean it hardly moves for one outlier. */
typedef struct {
    uint32_t scales[2];
    uint32_t width; /* the bit length of the largest of all */
} lcz_group_sizes;

LCZ_INLINE uint32_t rice_bits_for_scale(uint32_t both_halves) {
    return minus_or_zero(both_halves, 9) / 8;
}

/* The grade to try first. The second bound spares most groups with a loud half another try. */
LCZ_INLINE uint32_t rice_grade(lcz_group_sizes sizes) {
    const uint32_t k = max_u32(rice_bits_for_scale(sizes.scales[0] + sizes.scales[1]),
                               minus_or_zero(max_u32(sizes.scales[0], sizes.scales[1]), 10) / 4);
    return sizes.width < RICE_FIRST_GRADE ? sizes.width : k + RICE_FIRST_GRADE;
}

/* Raises a grade so that no quotient is too long. */
LCZ_INLINE uint32_t rice_grade_within(uint32_t grade, uint32_t width, bool tail) {
    const uint32_t longest = tail ? RICE_QUOTIENT_BITS : RICE_CLASS_BITS;
    return max_u32(grade, minus_or_zero(width + RICE_FIRST_GRADE, longest));
}

#endif
