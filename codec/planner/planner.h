/* Plans a region: where its type changes, and the view and the fields of each section. */
#ifndef LCZ_CODEC_PLANNER_PLANNER_H
#define LCZ_CODEC_PLANNER_PLANNER_H

#include "codec/planner/view_search.h"

#define LCZ_TEMPLATE "codec/planner/samples.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/map_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/step_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/field_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/lean_search.h"
#include "codec/pipeline/each_width.h"

enum { SECTION_MIN_BYTES = 2048, FIELD_MIN_BYTES = 1024 };

TEAM_FN lcz_section_plan section_of(view_choice choice, uint32_t end, uint32_t first) {
    const view_shape shape = shape_of(choice.view);
    const lcz_section_plan section = {end,
                                      (uint8_t)shape.width,
                                      shape.big_endian,
                                      (uint8_t)shape.head,
                                      (uint8_t)choice.stride,
                                      (uint8_t)first,
                                      0,
                                      0};
    return section;
}

/* One of `fields` that the elements of a section are dealt to. */
TEAM_FN lcz_view field_of(uint32_t view, const uint8_t *src, uint32_t size, uint32_t field,
                          uint32_t fields) {
    const view_shape shape = shape_of(view);
    const lcz_section_header section = {size, (uint8_t)shape.width, shape.big_endian,
                                        (uint8_t)fields, (uint8_t)shape.head};
    return field_view(&section, src, field);
}

/* Plans the elements as one field, and then as `split` fields, if any. Returns whether those
 * differ enough to be coded apart. */
TEAM_FN bool plan_fields(lcz_field_state *state, field_effort effort, view_choice choice,
                         uint32_t split, const uint8_t *src, uint32_t size, lcz_field_plan *plans) {
    uint32_t joint = 0;
    uint32_t sum = 0;
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    ROLLED for (uint32_t i = 0; i <= split; i++) {
        const lcz_view view = field_of(choice.view, src, size, minus_or_zero(i, 1), i ? split : 1);
        const uint32_t cost = BY_WIDTH(shape_of(choice.view).width, plan_field, state, effort, view,
                                       i ? 1 : choice.stride, &plans[i]);
        if (i == 0) {
            joint = cost;
            continue;
        }
        sum += cost;
        least = min_u32(least, cost);
        most = max_u32(most, cost);
    }
    return split && (most - least > 12 || sum + 6 * split < joint * split);
}

/* Looks again between the two spots at which the view changed. */
TEAM_FN uint32_t refine_change(lcz_view_state *state, const lcz_codec_options *options,
                               lcz_survey survey, const uint8_t *src, uint32_t size,
                               uint32_t change) {
    const uint32_t reach = min_u32(size / SPOTS, min_u32(change, size - change) - 512) & ~15U;
    if (2 * reach < SECTION_MIN_BYTES)
        return change;
    take_windows(state, src + change - reach, 2 * reach);
    const view_choice near =
        search_views(state, options, survey, src + change - reach, 2 * reach, 1, true);
    return near.change ? change - reach + near.change : change;
}

/* The windows are taken. Lowers `*size` to where the type changes, if `may_change`. */
TEAM_FN view_choice find_section(lcz_view_state *state, const lcz_codec_options *options,
                                 lcz_survey survey, const uint8_t *src, uint32_t *size,
                                 bool may_change) {
    for (;;) {
        const view_choice choice =
            search_views(state, options, survey, src, *size, SHORT_STRIDES, may_change);
        if (choice.change < SECTION_MIN_BYTES || choice.change + SECTION_MIN_BYTES > *size)
            return choice;
        *size = refine_change(state, options, survey, src, *size, choice.change);
        take_windows(state, src, *size);
    }
}

/* Returns how many sections there are, or 0 for a pair of regions that may differ. */
TEAM_FN uint32_t plan_sections(lcz_plan_state *state, const lcz_codec_options *options,
                               lcz_survey survey, const uint8_t *src, uint32_t size,
                               lcz_plan *out) {
    const lcz_effort effort = level_effort(options->level);
    const field_effort own = {effort.entropy, effort.dictionary, effort.near_matches,
                              effort.any_step || survey.steps != STEPS_NONE};
    /* Sections and split records are tied to their place, so a region of several chunks has none.
     */
    const bool placed =
        options->level >= 5 && min_u32(size, lcz_plan_bytes(options)) <= options->chunk_size;
    uint32_t sections = 0;
    uint32_t fields = 0;
    for (uint32_t at = 0; at < size; sections++) {
        view_choice choice = {survey.view, survey.stride, 0};
        uint32_t length = size - at;
        take_windows(&state->view, src + at, length);
        const bool confirmed =
            at == 0 && effort.trusts_survey && confirm_view(&state->view, survey);
        if (size > lcz_plan_bytes(options) && !(confirmed && halves_match(&state->view)))
            return 0;
        if (!confirmed) {
            choice = find_section(&state->view, options, survey, src + at, &length,
                                  placed && sections + 1 < PLAN_SECTIONS);
        }
        const uint32_t room = placed ? PLAN_FIELDS - fields - (PLAN_SECTIONS - 1 - sections) : 1;
        const uint32_t split = only_if(choice.stride > 1 && choice.stride < room &&
                                           length >= choice.stride * FIELD_MIN_BYTES,
                                       choice.stride);
        const bool apart =
            plan_fields(&state->field, own, choice, split, src + at, length, &out->fields[fields]);
        at += length;
        if (TEAM_RANK == 0) {
            out->sections[sections] = section_of(choice, at, fields);
            out->sections[sections].split = (uint8_t)split;
            out->sections[sections].prefer_split = apart;
        }
        fields += 1 + split;
    }
    return sections;
}

TEAM_FN void plan_lean_section(lcz_plan_state *state, const lcz_codec_options *options,
                               lcz_survey survey, const uint8_t *src, uint32_t size,
                               lcz_plan *out) {
    take_windows(&state->view, src, size);
    const view_choice choice = find_section(&state->view, options, survey, src, &size, false);
    const lcz_view view = whole_view(src, size, shape_of(choice.view));
    if (TEAM_RANK == 0)
        out->sections[0] = section_of(choice, size, 0);
    BY_WIDTH(view.step, plan_lean_field, &state->field, view, choice.stride, out);
}

/* For one thread. A record may straddle the two regions, and the second then starts at a later
 * field. */
TEAM_FN void copy_to_twin(lcz_plan *pair, uint32_t region_bytes) {
    const lcz_section_plan section = pair[0].sections[0];
    pair[1].section_count = 1;
    pair[1].lags = pair[0].lags;
    pair[1].sections[0] = section;
    pair[1].fields[0] = pair[0].fields[0];
    ROLLED for (uint32_t field = 0; field < section.split; field++) {
        const uint32_t same = (field + region_bytes / section.width) % section.split;
        pair[1].fields[1 + field] = pair[0].fields[1 + same];
    }
}

/* Plans one region, or two if lcz_planned_together gave that much. */
TEAM_FN void plan_regions(lcz_plan_state *state, const lcz_codec_options *options,
                          lcz_survey survey, const uint8_t *src, uint32_t size, lcz_plan *out) {
    const uint32_t region = lcz_plan_bytes(options);
    for (uint32_t at = 0, length = size; at < size;) {
        uint32_t sections = length >= PLAN_MIN_BYTES;
        if (sections && level_effort(options->level).lean)
            plan_lean_section(state, options, survey, src, size, out);
        else if (sections)
            sections = plan_sections(state, options, survey, src + at, length, out);
        if (length > region && sections == 0) {
            length = region;
            continue;
        }
        if (TEAM_RANK == 0) {
            out->section_count = sections;
            out->lags = survey;
            if (length > region)
                copy_to_twin(out, region);
        }
        at += length;
        out++;
    }
}

#endif
