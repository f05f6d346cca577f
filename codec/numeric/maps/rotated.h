/* Floats whose signs are random: the sign moves to the low bit, and the `shift` lowest go. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_ROTATED_H
#define LCZ_CODEC_NUMERIC_MAPS_ROTATED_H

#include "codec/numeric/maps/map.h"

#define LCZ_TEMPLATE "codec/numeric/maps/rotated.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN bool W(rotated_valid)(const W(map) * map) {
    return map->shift < BITS - 1;
}

TEAM_FN WORD W(rotated_forward)(const W(map) * map, WORD x) {
    return (WORD)(((WORD)(x << 1) >> map->shift & (WORD)~1) | x >> (BITS - 1));
}

TEAM_FN WORD W(rotated_inverse)(const W(map) * map, WORD k) {
    return (WORD)((WORD)((WORD)(k & (WORD)~1) << map->shift) >> 1 | (WORD)(k << (BITS - 1)));
}

#endif
