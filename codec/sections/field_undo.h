/* Turns a field's main series into its elements. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_UNDO_H
#define LCZ_CODEC_SECTIONS_FIELD_UNDO_H

#include "codec/sections/dictionary.h"
#include "codec/sections/mapping.h"

/* Whether undoing the first lag has given the repeats their values already. Equal integers become
 * equal elements, unless the map or a patch tells them apart. */
TEAM_FN bool repeats_stand(const lcz_team *team, const lcz_field_header *header,
                           uint32_t first_lag) {
    const bool pointwise = header->distinct || (header->map != LCZ_MAP_GRID && !header->patched);
    return first_lag == 1 && pointwise && !bit_at(team->mask, 0);
}

#define LCZ_TEMPLATE "codec/sections/field_undo.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Undoes the dictionary or else the map, and then the mask, in team->work. */
TEAM_STAGE bool W(undo_front)(lcz_team *team, const lcz_field_header *header,
                              const lcz_field_constants *constants, const uint8_t *grids,
                              uint32_t count, uint32_t first_lag) {
    WORD *elements = (WORD *)team->work;
    if (header->distinct)
        W(look_up_ranks)(elements, count, (const WORD *)team->values, header->distinct);
    else if (header->map)
        W(undo_map)(team, header, constants, elements, count, grids);
    if (header->mask == LCZ_MASK_FILL)
        W(fill_masked)(elements, count, team->mask, (WORD)constants->fill);
    if (header->mask == LCZ_MASK_REPEAT && !repeats_stand(team, header, first_lag))
        W(hold)(elements, count, 1, team->mask);
#if WIDTH >= 4
    if (header->mask == LCZ_MASK_MATCH)
        return W(copy_matches)(elements, count, team->mask, (const uint32_t *)team->each);
#endif
    return true;
}

#endif
