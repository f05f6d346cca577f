/* Applies a map to an array of elements and undoes it, with the patches. */
#ifndef LCZ_CODEC_SECTIONS_MAPPING_H
#define LCZ_CODEC_SECTIONS_MAPPING_H

#include "codec/numeric/maps/grid_search.h"
#include "codec/numeric/maps/maps.h"
#include "codec/numeric/patches.h"
#include "codec/sections/bitmap.h"
#include "codec/sections/series_decode.h"
#include "codec/sections/series_encode.h"

enum { PATCHES_WORTH_A_SEARCH = 768 };

#define LCZ_TEMPLATE "codec/sections/mapping.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Writes what map_elements found. */
TEAM_STAGE bool W(encode_patches)(lcz_team *team, payload_out *out, uint32_t count) {
    const uint32_t patches = trim_bitmap(team->marks, count);
    W(gather_marked)((const WORD *)team->each, team->marks, count, (WORD *)team->list);
    /* A few patches are not worth a search. */
    lcz_series_plan side = side_plan(patches < PATCHES_WORTH_A_SEARCH ? 0 : 2);
    side.stride = side.predictors != 0;
    if (TEAM_RANK == 0)
        team->centre = 0;
    return encode_bitmap(team, out, team->marks, count) &&
           W(encode_series)(team, out, (WORD *)team->list, patches, NULL, 0, &side);
}

/* Replaces the elements by their integers, and writes the grids and the patches. Masked elements
 * get no patch. */
TEAM_STAGE bool W(encode_map)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                              WORD *elements, uint32_t count, const uint32_t *mask, bool *patched) {
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    uint8_t *grids = NULL;
#if WIDTH >= 4
    if (plan->map == LCZ_MAP_GRID) {
        if (!(grids = payload_reserve(out, grid_count(count) * WIDTH)))
            return false;
        W(pad_group)(elements, count, elements[count - 1]);
        W(find_grids)(elements, count, (uint32_t)plan->constants.a, grids, team->list);
    }
#endif
    *patched =
        W(map_elements)(&map, grids, elements, count, mask, team->marks, (WORD *)team->each) != 0;
    return !*patched || W(encode_patches)(team, out, count);
}

/* Reads what encode_map wrote: the patches go to team->marks and team->list. */
TEAM_FN bool W(decode_patches)(lcz_team *team, payload_in *in, const lcz_field_header *header,
                               uint32_t count, const uint8_t **grids) {
    if (header->map == LCZ_MAP_GRID && !(*grids = payload_take(in, grid_count(count) * WIDTH)))
        return false;
    uint32_t patches;
    uint32_t lag;
    return !header->patched ||
           (decode_bitmap(team, in, team->marks, count, &patches) && patches &&
            W(decode_series)(team, in, (WORD *)team->list, patches, NULL, 0, &lag));
}

TEAM_STAGE void W(undo_map)(lcz_team *team, const lcz_field_header *header,
                            const lcz_field_constants *constants, WORD *elements, uint32_t count,
                            const uint8_t *grids) {
    const W(map) map = W(make_map)(header->map, header->shift, constants);
    W(unmap_elements)(&map, grids, elements, count);
    if (header->patched)
        W(add_marked)(elements, team->marks, count, (const WORD *)team->list);
}

#endif
