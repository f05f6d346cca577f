/* Integers in steps: x = k * a + b. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_AFFINE_H
#define LCZ_CODEC_NUMERIC_MAPS_AFFINE_H

#include "codec/numeric/maps/map.h"

#define LCZ_TEMPLATE "codec/numeric/maps/affine.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN bool W(affine_valid)(const W(map) * map) {
    return map->shift == 0;
}

TEAM_FN void W(affine_prepare)(W(map) * map) {
    map->shift = trailing_zeros64(map->a);
    map->inverse = (WORD)odd_inverse((uint64_t)map->a >> map->shift);
    if (WIDTH >= 4 && map->a >> map->shift == 1)
        map->form = MAP_SHIFTED;
}

TEAM_FN WORD W(affine_forward)(const W(map) * map, WORD x) {
    return W(shift_signed)(W(multiply)((WORD)(x - map->b), map->inverse), map->shift);
}

TEAM_FN WORD W(affine_inverse)(const W(map) * map, WORD k) {
    return (WORD)(W(multiply)(k, map->a) + map->b);
}

/* The step is a power of two. */
TEAM_FN WORD W(shifted_forward)(const W(map) * map, WORD x) {
    return W(shift_signed)((WORD)(x - map->b), map->shift);
}

TEAM_FN WORD W(shifted_inverse)(const W(map) * map, WORD k) {
    return (WORD)((WORD)(k << map->shift) + map->b);
}

#endif
