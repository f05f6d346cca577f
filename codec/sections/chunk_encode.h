/* Encodes a chunk as sections of fields. It measures other plans too, and keeps the best. */
#ifndef LCZ_CODEC_SECTIONS_CHUNK_ENCODE_H
#define LCZ_CODEC_SECTIONS_CHUNK_ENCODE_H

#include "codec/sections/field_encode.h"

/* Returns whether the trial changes the plan. */
TEAM_FN bool apply_trial(lcz_field_plan *plan, uint32_t trial, uint32_t width) {
    switch (trial) {
    case LCZ_TRIAL_DICTIONARY:
        plan->dictionary = !plan->dictionary;
        return width >= 2;
    case LCZ_TRIAL_MATCH_PAIRS:
    case LCZ_TRIAL_MATCH_SINGLES:
    case LCZ_TRIAL_MATCH_RUNS:
        plan->mask = LCZ_MASK_MATCH;
        plan->match_run = trial == LCZ_TRIAL_MATCH_SINGLES ? 1
                          : trial == LCZ_TRIAL_MATCH_PAIRS ? 2
                                                           : 5;
        plan->dictionary = plan->dictionary && trial != LCZ_TRIAL_MATCH_SINGLES;
        return width >= 4;
    case LCZ_TRIAL_REPEAT:
        plan->mask = plan->mask == LCZ_MASK_NONE ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
        return true;
    case LCZ_TRIAL_FILL: {
        bool filled = plan->mask == LCZ_MASK_FILL;
        plan->mask = LCZ_MASK_FILL;
        return !filled;
    }
    case LCZ_TRIAL_UNPREDICTED:
        plan->unpredicted = 1;
        return true;
    case LCZ_TRIAL_OTHER_SCALE:
        plan->other_scale = 1;
        return true;
    case LCZ_TRIAL_FILTER_SLOPES:
    case LCZ_TRIAL_FILTER_RESIDUALS:
        plan->filter = trial == LCZ_TRIAL_FILTER_SLOPES ? FILTER_SLOPES : FILTER_RESIDUALS;
        plan->unpredicted = 0;
        return true;
    default: { /* LCZ_TRIAL_UNMAPPED */
        bool mapped = plan->map != LCZ_MAP_IDENTITY;
        plan->map = LCZ_MAP_IDENTITY;
        plan->shift = 0;
        return mapped;
    }
    }
}

TEAM_FN bool encode_any_field(lcz_team *team, payload_out *out, const lcz_field_plan *plan,
                              const lcz_field_job *job, uint32_t width) {
    bool fits = BY_WIDTH(width, encode_field, team, out, plan, job);
    team_sync();
    return fits;
}

/* Keeps each change that makes the field smaller. */
TEAM_STAGE bool encode_best_field(lcz_team *team, payload_out *out, const lcz_field_plan *first,
                                  const lcz_field_job *job, uint32_t width) {
    const payload_out start = *out;
    lcz_field_plan best = *first;
    bool fits = encode_any_field(team, out, &best, job, width);
    bool stands = true;
    for (uint32_t trial = 0; trial < LCZ_TRIALS; trial++) {
        lcz_field_plan plan = best;
        if (!(team->level.trials >> trial & 1) || !apply_trial(&plan, trial, width))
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
                            const lcz_section_plan *own, bool split, const uint8_t *src,
                            uint32_t size) {
    lcz_section_header section = {size, own->width, own->big_endian,
                                  split ? own->split : (uint8_t)1, own->head};
    if (!section_valid(&section, size) || !write_section_header(out, &section, src))
        return false;
    const uint32_t step = (uint32_t)section.fields * section.width;
    lcz_field_job job = {field_view(&section, src, 0), side_plan(TEAM_MAX_PREDICTORS)};
    job.series.stride = split ? 1U : own->stride;
    EACH (i, SURVEY_ROWS)
        job.series.rows[i] = lag_in_elements(plan->survey.rows[i], step);
    job.series.plane = lag_in_elements(plan->survey.plane, step);
    for (uint32_t field = 0; field < section.fields; field++) {
        const lcz_field_plan *fields = &plan->fields[own->first + (split ? 1 + field : 0)];
        job.view = field_view(&section, src, field);
        if (!encode_best_field(team, out, fields, &job, section.width))
            return false;
        team_sync();
    }
    return true;
}

/* Records are encoded both ways, and the smaller one again if it came first. */
TEAM_FN bool encode_best_section(lcz_team *team, payload_out *out, const lcz_plan *plan,
                                 const lcz_section_plan *own, const uint8_t *src, uint32_t size) {
    const payload_out start = *out;
    uint32_t other_end = UINT32_MAX;
    for (uint32_t pass = own->split ? 0 : 1;; pass++) {
        *out = start;
        bool fits = encode_section(team, out, plan, own, (own->prefer_split != 0) == (pass == 1),
                                   src, size);
        team_sync();
        uint32_t end = fits ? out->at : UINT32_MAX;
        if (pass == 2 || (pass == 1 && end <= other_end))
            return fits;
        other_end = end;
    }
}

/* Returns the payload's size, or 0 where it would be no smaller than the chunk. At most `size`
 * bytes of `payload` are written. */
TEAM_FN uint32_t encode_section_payload(lcz_team *team, const lcz_plan *plan, const uint8_t *src,
                                        uint32_t size, uint8_t *payload) {
    payload_out out = {payload, 0, (size - 1) & ~15U};
    for (uint32_t i = 0, at = 0; i < plan->section_count && size >= PLAN_MIN_BYTES; i++) {
        const uint32_t end = i + 1 < plan->section_count ? plan->sections[i].end : size;
        if (!encode_best_section(team, &out, plan, &plan->sections[i], src + at, end - at))
            return 0;
        at = end;
    }
    return out.at;
}

#endif
