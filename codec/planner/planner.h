/* Plans a region: where its type changes, and the view and the fields of each section. */
#ifndef LCZ_CODEC_PLANNER_PLANNER_H
#define LCZ_CODEC_PLANNER_PLANNER_H

#include "codec/planner/record_plan.h"

enum { SECTION_MIN_BYTES = 2048, FIELD_MIN_BYTES = 1024 };
enum { UNLIKE_COST = 24 }; /* sixteenths of a bit between the elements of two fields */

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
    const uint32_t elements = (size - shape.head) >> lowest_bit(shape.width);
    const lcz_view own = {(uint8_t *)src + shape.head + field * shape.width,
                          (elements + fields - 1 - field) / fields, fields * shape.width,
                          shape.big_endian};
    return own;
}

/* Spares most records a plan for each field: integers that cost alike gain nothing apart. Floats
 * may hide different maps. */
TEAM_FN bool fields_may_differ(lcz_view view, uint32_t stride) {
    const uint32_t records = sampled_count(view.count) / stride;
    uint32_t peaks[3] = {0, 0, 0}; /* of the costs, of their complements, and of the floats */
    TEAM_WARPS (field, stride) {
        uint32_t cost = 0;
        uint32_t floats = 0;
        WARP_FOR (spot, SPOTS) {
            const uint32_t record = spot_place(spot, SPOTS, records - FIELD_RUN - 1);
            cost +=
                BY_WIDTH(view.step, field_run_cost, view, stride, record * stride + field, &floats);
        }
        cost = warp_sum(cost);
        peaks[0] = max_u32(peaks[0], cost);
        peaks[1] = max_u32(peaks[1], ~cost);
        peaks[2] = max_u32(peaks[2], warp_sum(floats));
    }
    team_maxima(peaks, 3);
    return peaks[2] > SPOTS / 4 || peaks[0] - ~peaks[1] > UNLIKE_COST * SPOTS * FIELD_RUN;
}

/* Whether many channels are packed into fewer bits in the order of memory than a column after the
 * other. Both are tried on the same blocks of records. In a page, each column starts with a jump
 * that widens a group, and the bytes of a cut record are stored as they are. */
TEAM_STAGE bool packs_better_in_order(lcz_view view, uint32_t stride) {
    enum { JUMP_BITS = 4 };
    const uint32_t records = sampled_count(view.count) / stride;
    if (records < LCZ_GROUP + 2)
        return true;
    const uint32_t blocks = 2 + 2 * SPOTS / stride;
    uint32_t widths[6] = {0, 0, 0, 0, 0, 0}; /* in columns, and in order */
    TEAM_FOR (i, blocks * stride) {
        const uint32_t first =
            (2 + spot_place(i / stride, blocks, records - LCZ_GROUP - 2)) * stride;
        ROLLED for (uint32_t in_order = 0; in_order < 2; in_order++) {
            BY_WIDTH(view.step, add_group_widths, view,
                     first + i % stride * (in_order ? LCZ_GROUP : 1), in_order ? 1 : stride, stride,
                     widths + (in_order ? 3 : 0));
        }
    }
    team_sums(widths, 4);
    const uint32_t jumps = blocks * stride * (JUMP_BITS * LCZ_GROUP + 8 * view.step) /
                           min_u32(records, LCZ_PAGE_BYTES / view.step / stride);
    return widths[3] <= min_u32(min_u32(widths[0], widths[1]), widths[2]) + jumps;
}

/* Whether a level that only packs bits is to leave records in the order of memory. That suits a few
 * whole pixels better than a long stretch of one colour does. */
TEAM_FN bool stays_in_order(view_choice choice, const uint8_t *src, uint32_t size) {
    const lcz_view view = whole_view(src, size, shape_of(choice.view));
    if (choice.stride > SHORT_STRIDES)
        return packs_better_in_order(view, choice.stride);
    return choice.view == 0 && choice.stride == 3 && size >= 3 * FIELD_MIN_BYTES &&
           !fields_may_differ(view, 3);
}

/* Plans the elements as one field, and then as `split` fields, if any. Returns whether those
 * differ enough to be coded apart. */
TEAM_FN bool plan_fields(lcz_field_state *state, field_effort effort, view_choice choice,
                         uint32_t split, const uint8_t *src, uint32_t size, lcz_field_plan *plans) {
    field_costs costs = {0, 0, UINT32_MAX, 0};
    ROLLED for (uint32_t i = 0; i <= split; i++) {
        const lcz_view view = field_of(choice.view, src, size, minus_or_zero(i, 1), i ? split : 1);
        const uint32_t cost = BY_WIDTH(shape_of(choice.view).width, plan_field, state, effort, view,
                                       i ? 1 : choice.stride, &plans[i]);
        if (i)
            add_field_cost(&costs, cost);
        else
            costs.joint = cost;
    }
    return split && are_better_apart(costs, split, split * shape_of(choice.view).width);
}

/* Looks again between the two spots at which the view changed. */
TEAM_FN uint32_t refine_change(lcz_view_state *state, const lcz_codec_options *options,
                               view_choice span, const uint8_t *src, uint32_t size,
                               uint32_t change) {
    const uint32_t reach = min_u32(size / SPOTS, min_u32(change, size - change) - 512) & ~15U;
    if (2 * reach < SECTION_MIN_BYTES)
        return change;
    take_windows(state, src + change - reach, 2 * reach);
    const view_choice closer =
        search_views(state, options, span, src + change - reach, 2 * reach, 1, true);
    return closer.change ? change - reach + closer.change : change;
}

/* Lowers `*size` to where the type changes, if `may_change`. */
TEAM_FN view_choice find_section(lcz_view_state *state, const lcz_codec_options *options,
                                 view_choice span, const uint8_t *src, uint32_t *size,
                                 bool may_change) {
    for (;;) {
        take_windows(state, src, *size);
        const view_choice choice =
            search_views(state, options, span, src, *size, SHORT_STRIDES, may_change);
        if (choice.change < SECTION_MIN_BYTES || choice.change + SECTION_MIN_BYTES > *size)
            return choice;
        *size = refine_change(state, options, span, src, *size, choice.change);
    }
}

/* Among many channels, some that lie a few apart are alike by chance. A stride that does not divide
 * the data's `period` of whole elements is such a one, and would hide that period as a row. */
TEAM_FN uint32_t stride_within(view_choice choice, uint32_t period) {
    const uint32_t width = shape_of(choice.view).width;
    return choice.stride > SHORT_STRIDES && period > choice.stride * width && period % width == 0 &&
                   period / width % choice.stride
               ? 1
               : choice.stride;
}

/* Returns how many sections there are. `confirmed`: the survey's view holds for these bytes. */
TEAM_FN uint32_t plan_sections(lcz_plan_state *state, const lcz_codec_options *options,
                               lcz_survey survey, bool confirmed, const uint8_t *src, uint32_t size,
                               lcz_plan *out) {
    const bool thorough = lcz_level_finds(options, LCZ_FIND_EVERYWHERE);
    const bool paged = options->level.pipeline == LCZ_PIPELINE_PAGES;
    field_effort own = {options->level.finds, thorough || survey.stepped, paged, NULL};
    const view_choice span = {survey.stride ? survey.view : (uint32_t)VIEWS, survey.stride, 0};
    /* A page finds its place in any plan. A chunk of sections takes the plan as it is, so one that
     * shares its region gets neither sections nor split records. */
    const bool placed = lcz_level_finds(options, LCZ_FIND_SECTIONS) &&
                        (paged || min_u32(size, lcz_region_bytes(options)) <= options->chunk_size);
    bool records = false;
    uint32_t sections = 0;
    uint32_t fields = 0;
    for (uint32_t at = 0; at < size; sections++) {
        uint32_t length = size - at;
        view_choice choice = confirmed
                                 ? span
                                 : find_section(&state->view, options, span, src + at, &length,
                                                placed && sections + 1 < PLAN_SECTIONS &&
                                                    size <= lcz_region_bytes(options));
        if (at == 0 && lcz_finds_records(options) && (survey.has_records || options->record.count))
            records = find_record(state, options, choice, survey.period, src, size);
        choice.stride = stride_within(choice, survey.period);
        const uint32_t room =
            placed && !records ? lcz_plan_fields(options) - fields - (PLAN_SECTIONS - 1 - sections)
                               : 1;
        const bool splits =
            choice.stride > 1 && choice.stride < room &&
            length >= choice.stride * FIELD_MIN_BYTES &&
            (thorough ||
             fields_may_differ(whole_view(src + at, length, shape_of(choice.view)), choice.stride));
        const uint32_t split = only_if(splits, choice.stride);
        own.long_runs =
            length == size && !split && !records ? (uint8_t *)&out->fields[PLAN_RUNS_AT] : NULL;
        const bool apart =
            plan_fields(&state->field, own, choice, split, src + at, length, &out->fields[fields]);
        if (!lcz_level_finds(options, LCZ_FIND_PREDICTORS) ||
            (!lcz_level_finds(options, LCZ_FIND_FOR_ENTROPY) && !options->row && !records &&
             stays_in_order(choice, src + at, length)))
            BY_WIDTH(shape_of(choice.view).width, plan_predictor, &state->field,
                     field_of(choice.view, src, size, 0, 1), choice.stride, out);
        at += length;
        if (TEAM_RANK == 0) {
            lcz_field_plan *joint = &out->fields[fields];
            if (survey.fill && choice.view == survey.view && !joint->mask &&
                !map_is_ranked(joint->map))
                joint->mask = LCZ_MASK_FILL, joint->constants.fill = survey.fill;
            out->sections[sections] = section_of(choice, at, fields);
            out->sections[sections].split = (uint8_t)split;
            out->sections[sections].prefer_split = apart;
            /* Without a survey, only a hint gives the rows. */
            if (!options->level.row_windows)
                out->survey.rows[0] =
                    hinted_bytes(options, options->row, shape_of(choice.view).width);
        }
        fields += 1 + split;
        /* Packed records keep alike neighbours together, as the colours beside an alpha channel. */
        if (apart && length == size && split > 2 && lcz_finds_records(options) &&
            shape_of(choice.view).width <= 2) {
            const byte_range all = {0, size};
            set_plain_layout(&state->layout, choice, all, false);
            records = true;
            fields = 1;
            if (TEAM_RANK == 0)
                out->sections[0].split = out->sections[0].prefer_split = 0;
        }
    }
    if (records)
        plan_record(state, own, src, fields, lcz_plan_fields(options), out);
    return sections;
}

/* For one thread. A record may straddle the two regions, and the second then starts at a later
 * field. */
TEAM_FN void copy_to_twin(const lcz_plan *plan, lcz_plan *twin, uint32_t fields) {
    const lcz_section_plan section = plan->sections[0];
    twin->section_count = 1;
    twin->record_at = plan->record_at;
    twin->survey = plan->survey;
    twin->predictor = plan->predictor;
    twin->sections[0] = section;
    twin->fields[0] = plan->fields[0];
    ROLLED for (uint32_t field = PLAN_RUNS_AT;
                field < PLAN_LEAST_FIELDS && map_is_ranked(plan->fields[0].map); field++)
        twin->fields[field] = plan->fields[field];
    ROLLED for (uint32_t field = 0; field < section.split; field++) {
        const uint32_t same =
            (field + (uint32_t)PLAN_SHORTEST_REGION / section.width) % section.split;
        twin->fields[1 + field] = plan->fields[1 + same];
    }
    if (!plan->record_at)
        return;
    ROLLED for (uint32_t field = plan->record_at; field < fields; field++) {
        twin->fields[field] = plan->fields[field];
    }
    lcz_record_plan *record = (lcz_record_plan *)&twin->fields[plan->record_at];
    const uint32_t passed =
        round_up(minus_or_zero(PLAN_SHORTEST_REGION, record->start), record->bytes);
    record->start += passed - PLAN_SHORTEST_REGION;
    record->end = max_u32(minus_or_zero(record->end, PLAN_SHORTEST_REGION), record->start);
}

/* Plans the region with this `index` in its span. The first of a pair also fills in `twin`, and so
 * the second has nothing left to do. */
TEAM_FN void plan_region(lcz_plan_state *state, const lcz_codec_options *options, lcz_survey survey,
                         uint32_t index, const uint8_t *src, uint32_t size, lcz_plan *out,
                         lcz_plan *twin) {
    const bool paired = survey.paired >> index & 1;
    if (paired && index % 2)
        return;
    const lcz_planned_predictor none = {0, 0, false};
    if (TEAM_RANK == 0) {
        out->survey = survey;
        out->predictor = none;
        out->record_at = 0;
    }
    uint32_t sections = size >= PLAN_MIN_BYTES;
    if (sections)
        sections = plan_sections(state, options, survey, survey.confirmed >> index & 1, src,
                                 size << paired, out);
    if (TEAM_RANK == 0) {
        out->section_count = (uint16_t)sections;
        if (paired)
            copy_to_twin(out, twin, lcz_plan_fields(options));
    }
}

#endif
