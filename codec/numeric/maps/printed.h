/* An f32 that went through text: rounded to a multiple of 1 / b, and read back as an f64. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_PRINTED_H
#define LCZ_CODEC_NUMERIC_MAPS_PRINTED_H

#include "codec/numeric/maps/map.h"

TEAM_FN bool printed_valid_8(const map_8 *map) {
    return map->shift == 0 && moderate_8(map->b);
}

TEAM_FN void printed_prepare_8(map_8 *map) {
    map->reciprocal = as_bits_8(1 / as_real_8(map->b));
}

TEAM_FN uint64_t printed_forward_8(const map_8 *map, uint64_t x) {
    const bool fits = exponent_8(x) < exponent_bias_8 + exponent_bias_4;
    (void)map;
    return (uint64_t)(int64_t)(int32_t)flip_negative_4(as_bits_4((float)as_real_8(fits ? x : 0)));
}

TEAM_FN uint64_t printed_inverse_8(const map_8 *map, uint64_t k) {
    const uint32_t single = flip_negative_4((uint32_t)k);
    const double x = as_real_4(exponent_4(single) == 255 ? 0 : single);
    const double scale = as_real_8(map->b);
    return as_bits_8(
        divide_8(integer_real_8(round_real_8(x * scale)), scale, as_real_8(map->reciprocal)));
}

#endif
