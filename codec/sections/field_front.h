/* Encodes what comes before a field's main series: its mask, dictionary and map. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_FRONT_H
#define LCZ_CODEC_SECTIONS_FIELD_FRONT_H

#include "codec/sections/dictionary.h"
#include "codec/sections/distances.h"
#include "codec/sections/mapping.h"
#include "codec/sections/match.h"

typedef struct {
    lcz_field_header header;
    uint32_t masked;
} lcz_field_front;

TEAM_FN bool mask_needs_hold(uint32_t kind, uint32_t map, uint32_t stride) {
    return kind != LCZ_MASK_REPEAT || stride != 1 || map == LCZ_MAP_GRID;
}

#define LCZ_TEMPLATE "codec/sections/field_front.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Fills team->mask, and returns how many elements it marks: 0 where too few would pay for it. */
TEAM_FN uint32_t W(find_mask)(lcz_team *team, const lcz_field_plan *plan, uint32_t count) {
    const WORD *elements = (const WORD *)team->work;
    if (plan->mask == LCZ_MASK_NONE)
        return 0;
    if (plan->mask == LCZ_MASK_FILL)
        W(mark_equal)(elements, count, (WORD)plan->constants.fill, team->mask);
    if (plan->mask == LCZ_MASK_REPEAT)
        W(mark_repeats)(elements, count, team->mask);
#if WIDTH >= 4
    if (plan->mask == LCZ_MASK_MATCH)
        W(find_matches)(team, elements, count, plan->match_run);
#endif
    uint32_t masked = trim_bitmap(team->mask, count);
    return mask_pays(plan->mask, masked, count) ? masked : 0;
}

TEAM_FN bool W(encode_mask)(lcz_team *team, payload_out *out, uint32_t kind, uint32_t count,
                            uint32_t masked) {
    if (!encode_bitmap(team, out, team->mask, count))
        return false;
#if WIDTH >= 4
    if (kind == LCZ_MASK_MATCH)
        return encode_distances(team, out, count, masked);
#endif
    (void)kind, (void)masked;
    return true;
}

/* Leaves room for the header, and writes the constants and the mask. */
TEAM_FN bool W(open_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                           uint32_t count, uint32_t masked, lcz_field_front *front) {
    const lcz_field_front opened = {
        {masked ? plan->mask : (uint8_t)LCZ_MASK_NONE, plan->map, plan->shift, 0, 0, 0, 0}, masked};
    *front = opened;
    return payload_reserve(out, sizeof opened.header) &&
           (!field_has_constants(&opened.header) ||
            payload_write(out, &plan->constants, sizeof plan->constants)) &&
           (!masked || W(encode_mask)(team, out, plan->mask, count, masked));
}

/* The map goes to the dictionary where there is one, and else to the elements. */
TEAM_FN bool W(encode_values)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                              uint32_t count, lcz_field_header *header) {
    const uint32_t *mask = header->mask && !header->distinct ? team->mask : NULL;
    WORD *values = (WORD *)(header->distinct ? team->values : team->work);
    count = header->distinct ? header->distinct : count;
    /* A fill value lies on no grid. */
    if (mask && header->map == LCZ_MAP_GRID)
        W(hold)(values, count, 1, mask);
    bool patched;
    if (header->map && !W(encode_map)(team, out, plan, values, count, mask, &patched))
        return false;
    header->patched = header->map && patched;
    const lcz_series_plan side = side_plan(4);
    return !header->distinct || W(encode_series)(team, out, values, count, NULL, 0, &side);
}

/* Leaves the elements of the main series in team->work. */
TEAM_STAGE bool W(encode_front)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                                const lcz_view *view, lcz_field_front *front) {
    W(load_view)(view, (WORD *)team->work);
    if (!W(open_field)(team, out, plan, view->count, W(find_mask)(team, plan, view->count), front))
        return false;
#if WIDTH >= 2
    if (plan->dictionary)
        front->header.distinct =
            W(rank_by_sorting)(team, (WORD *)team->work, view->count, plan->is_float);
#endif
    return W(encode_values)(team, out, plan, view->count, &front->header);
}

#endif
