/* Floats that keep some significant decimal digits, as netCDF's GranularBitRound leaves them: each
 * decade has a step of its own, which is a power of two. An integer holds the decade, counted from
 * a, above `shift` bits of steps. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_SIGNIFICANT_H
#define LCZ_CODEC_NUMERIC_MAPS_SIGNIFICANT_H

#include "codec/numeric/maps/grid.h"
#include "codec/numeric/maps/ordered.h"

/* A decade n stands for 10^(n - DECADE_BIAS). */
enum { DECADE_BIAS = 512, DECADE_BITS = 6 };

/* The bits that hold the steps of so many digits, and the reverse. */
LCZ_INLINE uint32_t digits_shift(uint32_t digits) {
    return (digits * 851 + 547) >> 8;
}

LCZ_INLINE uint32_t shift_digits(uint32_t shift) {
    return shift * 77 >> 8;
}

#define LCZ_TEMPLATE "codec/numeric/maps/significant.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

TEAM_FN bool W(significant_valid)(const W(map) * map) {
    return map->shift < FRACTION_BITS && map->a < 2 * DECADE_BIAS;
}

/* The exponent field of the largest power of two within a decade's power of ten. */
TEAM_FN uint32_t W(decade_step)(uint32_t decade) {
    return W(clamp_step)(minus_or_zero(((decade * 217706 + 11264) >> 16) + EXPONENT_BIAS, 1701));
}

/* The last decade whose step has at most this exponent field. */
TEAM_FN uint32_t W(decade_with_step)(uint32_t exponent) {
    return ((exponent + 1702 - EXPONENT_BIAS) * 65536 - 11265) / 217706;
}

/* The first decade above a float. The top of that is up to 0.15 below its logarithm, so one just
 * past a power of ten may get the decade before, whose finer step holds it too. */
TEAM_FN uint32_t W(decade_above)(WORD x) {
    const uint32_t log = (uint32_t)(x << 1 >> (FRACTION_BITS - 3)) + 16 * (1701 - EXPONENT_BIAS);
    return ((log * 78913 - 220000) >> 22) + 1;
}

TEAM_FN WORD W(significant_forward)(const W(map) * map, WORD x) {
    const uint32_t first = (uint32_t)map->a;
    const uint32_t index =
        min_u32(minus_or_zero(W(decade_above)(x), first + shift_digits(map->shift)),
                (1 << DECADE_BITS) - 1);
    const REAL inverse = W(power_of_two)(2 * EXPONENT_BIAS - W(decade_step)(first + index));
    const WORD steps = W(round_real)(W(magnitude)(W(as_real)(x)) * inverse);
    return (((WORD)index << map->shift) + steps) ^ W(shift_signed)(x, BITS - 1);
}

TEAM_FN WORD W(significant_inverse)(const W(map) * map, WORD k) {
    const WORD size = k ^ W(shift_signed)(k, BITS - 1);
    const uint32_t index = (uint32_t)(size >> map->shift) % (1 << DECADE_BITS);
    const REAL steps = W(integer_real)(size & ~(~(WORD)0 << map->shift));
    return W(with_sign_of)(
        k, W(as_bits)(steps * W(power_of_two)(W(decade_step)((uint32_t)map->a + index))));
}

#endif
