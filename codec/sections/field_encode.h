/* Encodes one field: its front, and then its main series. */
#ifndef LCZ_CODEC_SECTIONS_FIELD_ENCODE_H
#define LCZ_CODEC_SECTIONS_FIELD_ENCODE_H

#include "codec/sections/field_front.h"

/* A field of the input, and the lags that may predict it. */
typedef struct {
    lcz_view view;
    lcz_series_plan series;
} lcz_field_job;

#define LCZ_TEMPLATE "codec/sections/field_encode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_STAGE bool W(encode_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                                const lcz_field_job *job) {
    const uint32_t start = out->at;
    const uint32_t count = job->view.count;
    WORD *elements = (WORD *)team->work;
    lcz_field_front front;
    if (!W(encode_front)(team, out, plan, &job->view, &front))
        return false;
    lcz_series_plan series = job->series;
    series.range = front.header.distinct;
    series.counted = !front.masked && series.range && series.range <= 256 - WIDTH;
    series.predictors = plan->unpredicted ? 1 : series.predictors;
    series.other_scale = plan->other_scale;
    series.rotated = plan->map == LCZ_MAP_ROTATED && !series.range;
    series.filter = plan->filter;
    if (front.masked && mask_needs_hold(plan->mask, plan->map, series.stride))
        W(hold)(elements, count, series.stride, team->mask);
    front.header.series_at = out->at - start;
    const uint32_t *mask = front.masked ? team->mask : NULL;
    if (!W(encode_series)(team, out, elements, count, mask, front.masked, &series))
        return false;
    front.header.size = out->at - start;
    if (TEAM_RANK == 0)
        copy_header(out->base + start, &front.header, sizeof front.header);
    return true;
}

#endif
