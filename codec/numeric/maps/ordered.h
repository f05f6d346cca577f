/* Floats in their order, without the magnitudes below a and the `shift` lowest bits. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_ORDERED_H
#define LCZ_CODEC_NUMERIC_MAPS_ORDERED_H

#include "codec/numeric/maps/map.h"

#define LCZ_TEMPLATE "codec/numeric/maps/ordered.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN bool W(ordered_valid)(const W(map) * map) {
    return map->shift < BITS - 1;
}

TEAM_FN WORD W(with_sign_of)(WORD sign, WORD magnitude) {
    return (WORD)((sign & W(top_bit)()) | (magnitude & (WORD)~W(top_bit)()));
}

TEAM_FN WORD W(ordered_forward)(const W(map) * map, WORD x) {
    return W(shift_signed)(W(flip_negative)(W(with_sign_of)(x, (WORD)(x - map->a))), map->shift);
}

TEAM_FN WORD W(ordered_inverse)(const W(map) * map, WORD k) {
    const WORD magnitude = (WORD)(k ^ W(shift_signed)(k, BITS - 1));
    return W(with_sign_of)(k, (WORD)((WORD)(magnitude << map->shift) + map->a));
}

#endif
