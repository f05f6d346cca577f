/* Encodes one field: its mask, dictionary and map, and then its main series. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_ENCODE_H
#define LCZ_CODEC_SECTIONS_FIELD_ENCODE_H

#include "codec/sections/dictionary.h"
#include "codec/sections/distances.h"
#include "codec/sections/mapping.h"
#include "codec/sections/match.h"
#include "codec/sections/members.h"

/* A field of the input, and the lags that may predict it. */
typedef struct {
    lcz_member_view member;
    lcz_series_plan series;
} lcz_field_job;

#define LCZ_TEMPLATE "codec/sections/field_encode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Fills team->mask, and returns how many elements it marks: 0 where too few would pay for it. */
TEAM_FN uint32_t W(find_mask)(lcz_team *team, const lcz_field_plan *plan, uint32_t count) {
    const WORD *elements = (const WORD *)team->work;
    if (plan->mask == LCZ_MASK_NONE ||
        (plan->mask == LCZ_MASK_MATCH && count > MATCH_MOST_ELEMENTS))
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
    if (WIDTH >= 4 && plan->mask == LCZ_MASK_MATCH)
        gather_marked_4((const uint32_t *)team->each, team->mask, count, (uint32_t *)team->values);
    return mask_pays(plan->mask, masked, count) ? masked : 0;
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

TEAM_STAGE bool W(encode_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                                const lcz_field_job *job) {
    const uint32_t start = out->at;
    const uint32_t count = member_elements(&job->member);
    WORD *elements = (WORD *)team->work;
    W(move_member)(&job->member, team->work, true);
    const uint32_t sum_lag =
        only_if(plan->summed && job->series.stride < min_u32(count, 128), job->series.stride);
    if (sum_lag)
        W(difference)(elements, count, sum_lag, NULL);
    const uint32_t masked = W(find_mask)(team, plan, count);
    lcz_field_header header = {
        (uint8_t)only_if(masked, plan->mask), plan->map, plan->shift, 0, 0, 0, 0};
    if (!payload_reserve(out, sizeof header) ||
        (field_has_constants(&header) &&
         !payload_write(out, &plan->constants, sizeof plan->constants)) ||
        (masked && !encode_mask(team, out, count)) ||
        (header.mask == LCZ_MASK_MATCH && WIDTH >= 4 &&
         !encode_distances(team, out, count, masked)))
        return false;
#if WIDTH >= 2
    if (plan->dictionary)
        header.distinct = W(rank_by_sorting)(team, elements, count, plan->is_float);
#endif
    if (!W(encode_values)(team, out, plan, count, &header))
        return false;

    lcz_series_plan series = job->series;
    series.range = header.distinct;
    series.counted = !masked && series.range && series.range <= 256 - WIDTH;
    series.predictors = plan->unpredicted ? 1 : series.predictors;
    series.other_scale = plan->other_scale;
    series.rotated = plan->map == LCZ_MAP_ROTATED && !series.range;
    series.sweep = plan->sweep;
    /* Repeats at a stride of 1 hold their value already, unless a grid has told them apart. */
    if (masked &&
        (plan->mask != LCZ_MASK_REPEAT || series.stride != 1 || plan->map == LCZ_MAP_GRID))
        W(hold)(elements, count, series.stride, team->mask);
    header.patched = (uint8_t)(header.patched | sum_lag << 1);
    header.series_at = out->at - start;
    if (!W(encode_series)(team, out, elements, count, masked ? team->mask : NULL, masked, &series))
        return false;
    header.size = out->at - start;
    if (TEAM_RANK == 0)
        copy_header(out->base + start, &header, sizeof header);
    return true;
}

#endif
