/* Floats that were rounded from base + k * 2^n, as GRIB's are. Every LCZ_GRID_ELEMENTS have a grid
 * of their own: a word that gives the base and n. Within one, the map is the stepped one. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_GRID_H
#define LCZ_CODEC_NUMERIC_MAPS_GRID_H

#include "codec/numeric/groups.h"
#include "codec/numeric/maps/scaled.h"

enum { LCZ_GRID_ELEMENTS = 256, GRID_GROUPS = LCZ_GRID_ELEMENTS / LCZ_GROUP };

LCZ_INLINE uint32_t grid_count(uint32_t count) {
    return (count + LCZ_GRID_ELEMENTS - 1) / LCZ_GRID_ELEMENTS;
}

#define LCZ_TEMPLATE "codec/numeric/maps/grid.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

TEAM_FN bool W(grid_valid)(const W(map) * map) {
    return map->shift == 0;
}

/* A grid's word holds the exponent of its step above a phase of FRACTION_BITS + 1 bits: the
 * base as a fraction of the step. The clamp keeps every result finite and normal. */
TEAM_FN uint32_t W(clamp_step)(uint32_t exponent) {
    return min_u32(max_u32(exponent, FRACTION_BITS + 2), 2 * EXPONENT_BIAS - FRACTION_BITS - 2);
}

TEAM_FN void W(enter_grid)(W(map) * map, WORD grid) {
    uint32_t exponent = W(clamp_step)((uint32_t)(grid >> (FRACTION_BITS + 1)));
    REAL phase = (REAL)(SIGNED_WORD)(grid & (((WORD)2 << FRACTION_BITS) - 1));
    map->a = W(as_bits)(W(power_of_two)(exponent));
    map->c = W(as_bits)(phase * W(power_of_two)(exponent - FRACTION_BITS - 1));
    map->inverse = W(as_bits)(W(power_of_two)(2 * EXPONENT_BIAS - exponent));
}

/* The exponent of the lowest bit in which two floats of one sign and binade differ, or a number
 * above every exponent. On a grid it is never below the step's. */
TEAM_FN uint32_t W(step_bound)(WORD x, WORD y) {
    WORD differing = x ^ y;
    WORD lowest = differing & (0 - differing);
    WORD scaled =
        W(as_bits)(W(as_real)((x ^ lowest) & ~W(top_bit)()) - W(as_real)(x & ~W(top_bit)()));
    bool comparable = (WORD)(differing - 1) >> FRACTION_BITS == 0 &&
                      differing >> FRACTION_BITS == 0 && W(exponent)(x) <= 2 * EXPONENT_BIAS;
    return comparable ? W(exponent)(scaled) : 2 * EXPONENT_BIAS + 1;
}

#endif
