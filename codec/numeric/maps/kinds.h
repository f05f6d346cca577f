/* The kinds of map, and the constants that a payload gives them. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_KINDS_H
#define LCZ_CODEC_NUMERIC_MAPS_KINDS_H

#include <stdint.h>

enum {
    LCZ_MAP_IDENTITY,
    LCZ_MAP_AFFINE,
    LCZ_MAP_ORDERED,
    LCZ_MAP_ROTATED,
    LCZ_MAP_SCALED,
    LCZ_MAP_GRID,
    LCZ_MAP_PRINTED,
    LCZ_MAP_KINDS, /* those up to here work on one element alone, in every pipeline */
    LCZ_MAP_RANKED = 8,
    LCZ_MAP_RANKED_MAGNITUDES,
    LCZ_MAP_SIGNIFICANT = 11,
    LCZ_MAP_COUNTS,
    /* Cheaper forms of a kind. No payload holds these numbers. */
    MAP_SHIFTED = 256,
    MAP_STEPPED,
    MAP_SCALED_SINGLE,
};

/* A field's fill value, and its map's constants. */
typedef struct {
    uint64_t fill, a, b, c;
} lcz_field_constants;

/* For a ranked map. Symbols have places, counted down from `top`. Runs give the first places a tier
 * each, and those are ranked by tier and then by place. The other places are their own ranks. */
typedef struct {
    uint16_t top;
    uint16_t runs;
} lcz_ranking;

#endif
