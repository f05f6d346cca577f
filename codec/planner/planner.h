/* Plans a region: where its type changes, and the view and the fields of each section. */
#ifndef LCZ_CODEC_PLANNER_PLANNER_H
#define LCZ_CODEC_PLANNER_PLANNER_H

#include "codec/planner/view_search.h"

#define LCZ_TEMPLATE "codec/planner/map_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/step_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/field_search.h"
#include "codec/pipeline/each_width.h"
#define LCZ_TEMPLATE "codec/planner/lean_search.h"
#include "codec/pipeline/each_width.h"

enum { SECTION_MIN_BYTES = 2048, FIELD_MIN_BYTES = 1024 };

TEAM_FN lcz_section_header shape_section(view_shape shape, uint32_t size, uint32_t fields) {
    lcz_section_header section = {size, (uint8_t)shape.width, shape.big_endian, (uint8_t)fields,
                                  (uint8_t)shape.head};
    return section;
}

TEAM_FN uint32_t plan_any_field(lcz_plan_state *state, const lcz_effort *effort,
                                const lcz_section_header *section, const uint8_t *src,
                                uint32_t field, uint32_t stride, lcz_field_plan *plan) {
    const lcz_view view = field_view(section, src, field);
    return BY_WIDTH(section->width, plan_field, &state->field, effort, &view, stride, plan);
}

/* Plans each field of the records. Returns whether they differ enough to be coded apart. */
TEAM_FN bool plan_split(lcz_plan_state *state, const lcz_effort *effort,
                        const lcz_section_header *section, const uint8_t *src, uint32_t joint_cost,
                        lcz_field_plan *plans) {
    uint32_t sum = 0;
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (uint32_t field = 0; field < section->fields; field++) {
        lcz_field_plan plan;
        uint32_t cost = plan_any_field(state, effort, section, src, field, 1, &plan);
        if (TEAM_RANK == 0)
            plans[field] = plan;
        sum += cost;
        least = min_u32(least, cost);
        most = max_u32(most, cost);
    }
    return most - least > 12 || sum + 6U * section->fields < joint_cost * section->fields;
}

/* `room`: how many field plans it may use from `first` on. */
TEAM_FN lcz_section_plan plan_section(lcz_plan_state *state, const lcz_effort *effort,
                                      const view_choice *choice, const uint8_t *src, uint32_t size,
                                      uint32_t first, uint32_t room, lcz_plan *out) {
    const view_shape best = shape_of(choice->view);
    const lcz_section_header whole = shape_section(best, size, 1);
    lcz_section_plan own = {0,
                            (uint8_t)best.width,
                            best.big_endian,
                            (uint8_t)best.head,
                            (uint8_t)choice->stride,
                            (uint8_t)first,
                            0,
                            0};
    if (effort->lean) {
        const lcz_view view = field_view(&whole, src, 0);
        BY_WIDTH(best.width, plan_lean_field, &state->field, &view, choice->stride, out);
        return own;
    }
    lcz_field_plan plan;
    const uint32_t best_cost = plan_any_field(state, effort, &whole, src, 0, choice->stride, &plan);
    if (TEAM_RANK == 0)
        out->fields[first] = plan;
    if (choice->stride > 1 && choice->stride < room && size / choice->stride >= FIELD_MIN_BYTES) {
        const lcz_section_header section = shape_section(best, size, choice->stride);
        own.split = own.stride;
        own.prefer_split =
            plan_split(state, effort, &section, src, best_cost, &out->fields[first + 1]);
    }
    return own;
}

/* Looks again between the two spots at which the view changed. */
TEAM_FN uint32_t refine_change(lcz_view_state *state, const lcz_codec_options *options,
                               const lcz_survey *survey, const uint8_t *src, uint32_t size,
                               uint32_t change) {
    const uint32_t reach = min_u32(size / SPOTS, min_u32(change, size - change) - 512) & ~15U;
    if (2 * reach < SECTION_MIN_BYTES)
        return change;
    const view_choice near =
        choose_view(state, options, survey, src + change - reach, 2 * reach, 1, true);
    return near.change ? change - reach + near.change : change;
}

/* Sections and split records are tied to their place, so a plan that serves several chunks has
 * none. */
TEAM_FN void plan_region(lcz_plan_state *state, const lcz_codec_options *options,
                         const lcz_survey *survey, const uint8_t *src, uint32_t size,
                         lcz_plan *out) {
    lcz_effort effort = level_effort(options->level);
    effort.any_step = effort.any_step || (survey && survey->stepped);
    const bool one_chunk = options->level >= 5 && size <= options->chunk_size;
    const lcz_survey none = {{0, 0}, 0, 0, 0, 0};
    uint32_t sections = 0;
    uint32_t fields = 0;
    for (uint32_t at = 0, end = size; at < size && size >= PLAN_MIN_BYTES;) {
        const bool may_change = one_chunk && sections + 1 < PLAN_SECTIONS;
        const view_choice choice = choose_view(&state->view, options, survey, src + at, end - at,
                                               SHORT_STRIDES, may_change);
        if (choice.change >= SECTION_MIN_BYTES && choice.change + SECTION_MIN_BYTES <= end - at) {
            end = at +
                  refine_change(&state->view, options, survey, src + at, end - at, choice.change);
            continue;
        }
        const uint32_t room = one_chunk ? PLAN_FIELDS - fields - (PLAN_SECTIONS - 1 - sections) : 1;
        lcz_section_plan own =
            plan_section(state, &effort, &choice, src + at, end - at, fields, room, out);
        own.end = end;
        if (TEAM_RANK == 0)
            out->sections[sections] = own;
        sections++;
        fields += 1U + own.split;
        at = end;
        end = size;
    }
    if (TEAM_RANK == 0) {
        out->section_count = sections;
        out->lags = survey ? *survey : none;
    }
}

#endif
