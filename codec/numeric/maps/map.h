/* What all maps share. A map turns an element x into the integer k that is coded for it. Its
 * forward direction only has to be right mostly: what the inverse then misses becomes a patch. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_MAP_H
#define LCZ_CODEC_NUMERIC_MAPS_MAP_H

#include "codec/numeric/maps/kinds.h"
#include "codec/numeric/real.h"

#define LCZ_TEMPLATE "codec/numeric/maps/map.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

typedef struct {
    uint32_t form, shift;
    WORD a, b, c;
    WORD inverse;    /* of the step */
    WORD reciprocal; /* of b */
} W(map);

#endif
