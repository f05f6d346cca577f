/* Template: encodes one field: its front, and then its main series. */

#ifndef LCZ_CODEC_PIPELINE_FIELD_ENCODE_H
#define LCZ_CODEC_PIPELINE_FIELD_ENCODE_H
/* A field of the input, and the lags that may predict it. */
typedef struct {
    lcz_view view;
    lcz_series_plan series;
} lcz_field_job;
#endif

/* Writes the main series of the field that starts at `start`, and its header. */
TEAM_FN bool W(close_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                            const lcz_field_job *job, lcz_field_front front, uint32_t start,
                            bool sliced) {
    const uint32_t count = job->view.count;
    lcz_series_plan series = job->series;
    series.range = front.header.distinct;
    series.counted =
        team->effort.sorts && !front.masked && series.range && series.range <= 256 - WIDTH;
    series.predictors = plan->unpredicted ? 1 : series.predictors;
    series.other_scale = plan->other_scale;
    series.rotated = plan->map == LCZ_MAP_ROTATED && !series.range;
    series.filter = plan->filter;
    series.source = front.source;
    WORD *elements = (WORD *)(front.source ? job->view.first : team->work);
    if (front.masked && !front.held && mask_needs_hold(plan->mask, plan->map, series.stride))
        W(hold)(team, elements, count, series.stride, team->mask);
    front.header.series_at = out->at - start;
    if (TEAM_RANK == 0)
        copy_header(out->base + start, &front.header, sizeof front.header);
    const uint32_t *mask = front.masked ? team->mask : NULL;
    if (!(sliced ? W(write_series)(team, out, elements, count, mask, front.masked, &series, true)
                 : CALL_STEP(W(encode_series), team, out, elements, count, mask, front.masked,
                             &series)))
        return false;
    if (TEAM_RANK == 0)
        store_u32(out->base + start + offsetof(lcz_field_header, size), out->at - start);
    return true;
}

TEAM_STEP bool W(encode_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                               const lcz_field_job *job) {
    team_is_near(team);
    const uint32_t start = out->at;
    lcz_field_front front = {{0, 0, 0, 0, 0, 0, 0}, 0, false, SOURCE_BUFFER};
    return CALL_STEP(W(encode_front), team, out, plan, &job->view, &front) &&
           W(close_field)(team, out, plan, job, front, start, false);
}
