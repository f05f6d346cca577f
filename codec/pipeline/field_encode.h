/* Template: encodes one field: its mask, dictionary, map and main series. */

#ifndef LCZ_CODEC_PIPELINE_FIELD_ENCODE_H
#define LCZ_CODEC_PIPELINE_FIELD_ENCODE_H
/* A field of the input, and the lags that may predict it. */
typedef struct {
    lcz_view view;
    lcz_series_plan series;
    bool loaded; /* team->work already holds it */
} lcz_field_job;
#endif

TEAM_FN void W(fetch_field)(lcz_team *team, lcz_field_job *job) {
    if (!job->loaded)
        W(load_view)(&job->view, (WORD *)team->work);
    job->loaded = false;
}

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
    return masked > count / (plan->mask == LCZ_MASK_FILL ? 512 : 32) ? masked : 0;
}

TEAM_FN bool W(encode_mask)(lcz_team *team, payload_out *out, uint32_t kind, uint32_t count,
                            uint32_t masked) {
    if (!CALL_STEP(encode_bitmap, team, out, team->mask, count))
        return false;
#if WIDTH >= 4
    if (kind == LCZ_MASK_MATCH)
        return CALL_STEP(encode_distances, team, out, count, masked);
#endif
    (void)kind, (void)masked;
    return true;
}

/* Returns the dictionary's size, or 0 with the field as it was. */
TEAM_FN uint32_t W(find_dictionary)(lcz_team *team, const lcz_field_plan *plan,
                                    lcz_field_job *job) {
#if WIDTH >= 2
    WORD *elements = (WORD *)team->work;
    if (plan->dictionary && team->effort.sorts)
        return W(rank_by_sorting)(team, elements, job->view.count, plan->is_float);
    if (plan->dictionary) {
        uint32_t distinct = W(rank_by_hashing)(team, elements, job->view.count, plan->is_float);
        if (!distinct)
            W(fetch_field)(team, job);
        return distinct;
    }
#endif
    (void)team, (void)plan, (void)job;
    return 0;
}

/* The map goes to the dictionary where there is one, and else to the elements. */
TEAM_FN bool W(encode_values)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                              uint32_t count, lcz_field_header *header) {
    const uint32_t *mask = header->mask && !header->distinct ? team->mask : NULL;
    WORD *values = (WORD *)(header->distinct ? team->values : team->work);
    count = header->distinct ? header->distinct : count;
    /* A fill value lies on no grid. */
    if (mask && header->map == LCZ_MAP_GRID)
        W(hold)(team, values, count, 1, mask);
    bool patched;
    if (header->map && !CALL_STEP(W(encode_map), team, out, plan, values, count, mask, &patched))
        return false;
    header->patched = header->map && patched;
    const lcz_series_plan side = side_plan(team, 4);
    return !header->distinct ||
           CALL_STEP(W(encode_series), team, out, values, count, NULL, 0, &side);
}

TEAM_STEP bool W(encode_field)(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                               const lcz_field_job *given) {
    team_is_near(team);
    lcz_field_job job = *given;
    const uint32_t start = out->at;
    const uint32_t count = job.view.count;
    W(fetch_field)(team, &job);
    const uint32_t masked = W(find_mask)(team, plan, count);
    lcz_field_header header = {
        masked ? plan->mask : (uint8_t)LCZ_MASK_NONE, plan->map, plan->shift, 0, 0, 0, 0};
    uint8_t *header_block = payload_reserve(out, sizeof header);
    if (!header_block ||
        (field_has_constants(&header) &&
         !payload_write(out, &plan->constants, sizeof plan->constants)) ||
        (masked && !W(encode_mask)(team, out, plan->mask, count, masked)))
        return false;
    header.distinct = W(find_dictionary)(team, plan, &job);
    if (!W(encode_values)(team, out, plan, count, &header))
        return false;

    lcz_series_plan series = job.series;
    series.range = header.distinct;
    series.counted = team->effort.sorts && !masked && series.range && series.range <= 256 - WIDTH;
    series.predictors = plan->unpredicted ? 1 : series.predictors;
    series.other_scale = plan->other_scale;
    series.rotated = plan->map == LCZ_MAP_ROTATED && !header.distinct;
    series.filter = plan->filter;
    bool holds_already =
        header.mask == LCZ_MASK_REPEAT && series.stride == 1 && header.map != LCZ_MAP_GRID;
    if (masked && !holds_already)
        W(hold)(team, (WORD *)team->work, count, series.stride, team->mask);
    header.series_at = out->at - start;
    if (!CALL_STEP(W(encode_series), team, out, (WORD *)team->work, count,
                   masked ? team->mask : NULL, masked, &series))
        return false;
    header.size = out->at - start;
    if (TEAM_RANK == 0)
        copy_header(header_block, &header, sizeof header);
    return true;
}
