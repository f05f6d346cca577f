/* Floats in steps, such as decimals: x = k * a / b + c. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_SCALED_H
#define LCZ_CODEC_NUMERIC_MAPS_SCALED_H

#include "codec/numeric/maps/map.h"

#define LCZ_TEMPLATE "codec/numeric/maps/scaled.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

TEAM_FN bool W(scaled_valid)(const W(map) * map) {
    return map->shift <= (WIDTH == 8) && W(moderate)(map->a) && W(moderate)(map->b) &&
           (map->c == 0 || W(moderate)(map->c));
}

TEAM_FN void W(scaled_prepare)(W(map) * map) {
    map->reciprocal = W(as_bits)(1 / W(as_real)(map->b));
    map->inverse = W(as_bits)(W(as_real)(map->b) / W(as_real)(map->a));
    if (map->shift)
        map->form = MAP_SCALED_SINGLE;
    else if (map->b == W(as_bits)(1))
        map->form = MAP_STEPPED;
}

TEAM_FN WORD W(scaled_forward)(const W(map) * map, WORD x) {
    return W(round_real)((W(as_real)(x) - W(as_real)(map->c)) * W(as_real)(map->inverse));
}

TEAM_FN WORD W(scaled_inverse)(const W(map) * map, WORD k) {
    const REAL product = W(integer_real)(k) * W(as_real)(map->a);
    return W(as_bits)(W(divide)(product, W(as_real)(map->b), W(as_real)(map->reciprocal)) +
                      W(as_real)(map->c));
}

/* The result is rounded to an f32. */
TEAM_FN WORD W(single_inverse)(const W(map) * map, WORD k) {
    return W(as_bits)((float)W(as_real)(W(scaled_inverse)(map, k)));
}

/* b is 1. */
TEAM_FN WORD W(stepped_inverse)(const W(map) * map, WORD k) {
    return W(as_bits)(W(integer_real)(k) * W(as_real)(map->a) + W(as_real)(map->c));
}

#endif
