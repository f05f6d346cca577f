/* Encodes a chunk as sections of fields. At the high levels it measures other plans first. */
#ifndef LCZ_CODEC_PIPELINE_CHUNK_ENCODE_H
#define LCZ_CODEC_PIPELINE_CHUNK_ENCODE_H

/* Without trials, an engine may have a faster way. */
#ifdef TEAM_FIELD_STAGES
#define ENCODE_PLANNED_FIELD(width, ...) STEP_BY_WIDTH(width, encode_sliced_field, __VA_ARGS__)
#else
#define ENCODE_PLANNED_FIELD(width, ...) STEP_BY_WIDTH(width, encode_field, __VA_ARGS__)
#endif

/* Returns whether the trial changes the plan. */
TEAM_FN bool apply_trial(lcz_field_plan *plan, uint32_t trial, uint32_t width) {
    switch (trial) {
    case TRIAL_DICTIONARY:
        plan->dictionary = !plan->dictionary;
        return width >= 2;
    case TRIAL_MATCH_PAIRS:
    case TRIAL_MATCH_SINGLES:
    case TRIAL_MATCH_RUNS:
        plan->mask = LCZ_MASK_MATCH;
        plan->match_run = trial == TRIAL_MATCH_SINGLES ? 1 : trial == TRIAL_MATCH_PAIRS ? 2 : 5;
        plan->dictionary = plan->dictionary && trial != TRIAL_MATCH_SINGLES;
        return width >= 4;
    case TRIAL_REPEAT:
        plan->mask = plan->mask == LCZ_MASK_NONE ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
        return true;
    case TRIAL_FILL: {
        bool filled = plan->mask == LCZ_MASK_FILL;
        plan->mask = LCZ_MASK_FILL;
        return !filled;
    }
    case TRIAL_UNPREDICTED:
        plan->unpredicted = 1;
        return true;
    case TRIAL_OTHER_SCALE:
        plan->other_scale = 1;
        return true;
    case TRIAL_FILTER_SLOPES:
    case TRIAL_FILTER_RESIDUALS:
        plan->filter = trial == TRIAL_FILTER_SLOPES ? FILTER_SLOPES : FILTER_RESIDUALS;
        plan->unpredicted = 0;
        return true;
    default: {
        bool mapped = plan->map != LCZ_MAP_IDENTITY;
        plan->map = LCZ_MAP_IDENTITY;
        plan->shift = 0;
        return mapped;
    }
    }
}

TEAM_FN bool encode_any_field(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                              const lcz_field_job *job, uint32_t width) {
    bool fits = STEP_BY_WIDTH(width, encode_field, team, out, plan, job);
    team_sync();
    return fits;
}

/* Keeps each change that makes the field smaller. */
TEAM_STEP bool encode_best_field(lcz_team *team, payload_out *out, const lcz_field_plan *first,
                                 const lcz_field_job *job, uint32_t width) {
    const payload_out start = *out;
    lcz_field_plan best = *first;
    bool fits = encode_any_field(team, out, &best, job, width);
    bool stands = true;
    for (uint32_t trial = 0; trial < TRIAL_COUNT; trial++) {
        lcz_field_plan plan = best;
        if (!(team->effort.trials >> trial & 1) || !apply_trial(&plan, trial, width))
            continue;
        payload_out attempt = start;
        stands =
            encode_any_field(team, &attempt, &plan, job, width) && (!fits || attempt.at < out->at);
        if (stands) {
            best = plan;
            fits = true;
            *out = attempt;
        }
    }
    if (!fits || stands)
        return fits;
    *out = start;
    return encode_any_field(team, out, &best, job, width);
}

TEAM_FN uint32_t lag_in_elements(uint32_t bytes, uint32_t step) {
    return bytes % step == 0 ? bytes / step : 0;
}

TEAM_FN bool write_section_header(payload_out *out, const lcz_section_header *section,
                                  const uint8_t *src) {
    const uint32_t edges = section_edge_bytes(section);
    uint8_t *block = payload_reserve(out, (uint32_t)sizeof *section + edges);
    if (!block)
        return false;
    if (TEAM_RANK == 0)
        copy_header(block, section, sizeof *section);
    TEAM_FOR (i, edges)
        block[sizeof *section + i] = src[section_edge_offset(section, i)];
    return true;
}

/* `src` is the section's start. */
TEAM_FN bool encode_section(lcz_team *team, payload_out *out, const lcz_plan *plan,
                            const lcz_section_plan *own, bool split, bool trials,
                            const uint8_t *src, uint32_t size) {
    lcz_section_header section = {size, own->width, own->big_endian,
                                  split ? own->split : (uint8_t)1, own->head};
    if (!section_valid(&section, size) || !write_section_header(out, &section, src))
        return false;
    const uint32_t step = (uint32_t)section.fields * section.width;
    lcz_field_job job = {
        field_view(&section, src, 0),
        {split ? 1U : own->stride,
         {lag_in_elements(plan->lags.rows[0], step), lag_in_elements(plan->lags.rows[1], step)},
         lag_in_elements(plan->lags.plane, step),
         team->effort.predictors,
         0,
         false,
         team->effort.entropy,
         false,
         false,
         FILTER_NONE,
         SOURCE_BUFFER}};
    if (team->effort.lean) {
        out->at = BY_WIDTH(section.width, encode_lean_field, team, *out, plan, job.view);
        return out->at != 0;
    }
    if (split) {
        team_set_aside(&job);
        team_set_aside(&section);
    }
    for (uint32_t field = 0; field < section.fields; field++) {
        const lcz_field_plan *fields = &plan->fields[own->first + (split ? 1 + field : 0)];
        job.view = field_view(&section, src, field);
        if (!(trials ? CALL_STEP(encode_best_field, team, out, fields, &job, section.width)
                     : ENCODE_PLANNED_FIELD(section.width, team, out, fields, &job)))
            return false;
        team_sync();
    }
    return true;
}

/* With trials, records are encoded both ways, and the smaller one again if it came first. */
TEAM_FN bool encode_best_section(lcz_team *team, payload_out *out, const lcz_plan *plan,
                                 const lcz_section_plan *own, const uint8_t *src, uint32_t size) {
    payload_out start = *out;
    const bool compare = team->effort.trials && own->split;
    uint32_t other_end = UINT32_MAX;
    team_set_aside(&start);
    team_set_aside(&other_end);
    team_set_aside(&src);
    team_set_aside(&size);
    for (uint32_t pass = compare ? 0 : 1;; pass++) {
        *out = start;
        bool fits = encode_section(team, out, plan, own, (own->prefer_split != 0) == (pass == 1),
                                   team->effort.trials != 0, src, size);
        team_sync();
        uint32_t end = fits ? out->at : UINT32_MAX;
        if (pass == 2 || (pass == 1 && end <= other_end))
            return fits;
        other_end = end;
    }
}

TEAM_STEP bool encode_sections(lcz_team *team, payload_out *out, const lcz_plan *plan,
                               const uint8_t *src, uint32_t size) {
    team_is_near(team);
    team_is_near(plan);
    team_set_aside(&src);
    team_set_aside(&size);
    for (uint32_t i = 0, at = 0; i < plan->section_count; i++) {
        uint32_t end = i + 1 < plan->section_count ? plan->sections[i].end : size;
        if (!encode_best_section(team, out, plan, &plan->sections[i], src + at, end - at))
            return false;
        at = end;
    }
    return true;
}

/* Returns the payload's size, or 0 where it would be no smaller than the chunk. At most `size`
 * bytes of `payload` are written. */
TEAM_FN uint32_t encode_chunk(lcz_team *team, const lcz_plan *plan, const uint8_t *src,
                              uint32_t size, uint8_t *payload) {
    if (size < PLAN_MIN_BYTES || plan->section_count == 0)
        return 0;
    payload_out out = {payload, 0, (size - 1) & ~15U};
    /* The usual chunk is one field. Outside the loops, nothing has to be kept while it is coded. */
    const lcz_section_plan *first = &plan->sections[0];
    bool fits = plan->section_count == 1 && !first->prefer_split && !team->effort.trials
                    ? encode_section(team, &out, plan, first, false, false, src, size)
                    : CALL_STEP(encode_sections, team, &out, plan, src, size);
    return fits ? out.at : 0;
}

#endif
