/* Surveys a span: its view, the regions that share it, its steps and its rows. */
#ifndef LCZ_CODEC_PLANNER_SURVEY_H
#define LCZ_CODEC_PLANNER_SURVEY_H

#include "codec/planner/planner.h"
#include "codec/planner/row_search.h"
#include "codec/planner/view_check.h"

/* Whether a span has floats in steps. An odd step comes of scaling, and tends to change often. */
enum { STEPS_NONE, STEPS_ROUND, STEPS_ODD };

/* Whether a step is a power of two or has two decimal digits, as far as it was measured. */
TEAM_FN bool is_round_step(float step) {
    if ((as_bits_4(step) + (1U << 12)) % (1U << fraction_bits_4) < 1U << 13)
        return true;
    while (step < 9.5F || step > 99.5F)
        step *= step < 9.5F ? 10 : 0.1F;
    return magnitude_4(step - integer_real_4(round_real_4(step))) < 0.02F;
}

/* Returns a STEPS_, from the first of a few stretches of a span that has floats in steps. */
TEAM_FN uint32_t survey_steps(lcz_field_state *state, lcz_view span, uint32_t stretches) {
    const uint32_t spacing = span.count / stretches;
    lcz_view view = span;
    view.count = min_u32(spacing, 4096);
    for (uint32_t i = 0; i < stretches && span.step >= 4; i++) {
        view.first = span.first + ((i + 1) * spacing - view.count) * span.step;
        const float step =
            span.step == 4 ? find_step_4(state, view, true) : find_step_8(state, view, false);
        team_sync();
        if (step > 0)
            return is_round_step(step) ? STEPS_ROUND : STEPS_ODD;
    }
    return STEPS_NONE;
}

/* Whether a hinted row of `bytes` predicts about as well as the one that was found. One that cuts
 * elements belongs to packed records, which this view cannot judge. */
TEAM_FN bool hint_leads(lcz_row_state *state, row_span span, uint32_t bytes, uint32_t found) {
    if (bytes % span.view.step)
        return true;
    team_sync();
    TEAM_FOR (i, 2)
        state->lags[i] = i ? found : bytes / span.view.step;
    score_lags(state, span, 0, 2, 2 * ROW_SAMPLES);
    return state->costs[0] - state->costs[0] / 64 <= state->costs[1];
}

TEAM_FN void survey_rows(lcz_row_state *state, const lcz_codec_options *options, lcz_view view,
                         uint32_t stride, bool searchable, lcz_survey *out) {
    /* Pages are short, so a lag may leave them as little as a quarter to predict. */
    const uint32_t count = min_u32(options->chunk_size / view.step, view.count);
    const uint32_t longest =
        options->level.pipeline == LCZ_PIPELINE_PAGES
            ? min_u32(min_u32(count, LCZ_PAGE_BYTES / view.step) / 4 * 3, view.count / 2)
            : count / 2;
    const row_span span = {view, stride, longest};
    const uint32_t hint = hinted_bytes(options, options->row, view.step);
    uint32_t rows[SURVEY_ROWS] = {0, 0};
    if (searchable)
        find_rows(state, span, options->level.row_windows, rows);
    if (rows[0] && lcz_level_finds(options, LCZ_FIND_PLANES))
        rows[1] = find_inner_row(state, span, rows[0], rows[1]);
    const bool leads = hint && (!searchable || hint_leads(state, span, hint, rows[0]));
    const uint32_t first = leads ? hint : rows[0] * view.step;
    const uint32_t other =
        leads ? rows[0] * view.step
              : only_if(hint > stride * view.step && hint <= longest * view.step, hint);
    const uint32_t second = other && other != first ? other : rows[1] * view.step;
    uint32_t plane = hinted_bytes(options, options->plane, view.step);
    if (!plane && searchable && first >= view.step && lcz_level_finds(options, LCZ_FIND_PLANES))
        plane = find_plane(state, span, first / view.step) * view.step;
    if (TEAM_RANK == 0) {
        out->rows[0] = first;
        out->rows[1] = only_if(second != first, second);
        out->plane = plane;
    }
}

/* The field whose slopes are least like those of the element before it: that is where one pixel or
 * frame ends and the next starts. */
TEAM_FN uint32_t find_first_field(lcz_view view, uint32_t stride) {
    const row_span span = {view, stride, 0};
    uint32_t worst = 0;
    TEAM_WARPS (field, stride) {
        uint32_t cost = 0;
        WARP_FOR (spot, 4 * SPOTS) {
            const uint32_t record = 2 + spot_place(spot, 4 * SPOTS, view.count / stride - 3);
            cost += BY_WIDTH(view.step, slope_change, span, record * stride + field);
        }
        worst = max_u32(worst, warp_sum(cost) << 8 | field);
    }
    team_maxima(&worst, 1);
    return worst & 255;
}

/* Whether elements of 8 bytes have a byte that changes much less than a higher one, as the members
 * of a record may. An f64 does so only if it ends in zeros, is a short decimal, or was printed from
 * an f32. */
TEAM_FN bool has_calm_low_byte(const lcz_view_state *state, view_shape shape) {
    enum { TAKEN = 4, CALMER_BITS = 2 };
    uint32_t sums[WIDEST_FIELD / 2] = {0}; /* of the bits of each byte's changes, two to a word */
    uint32_t count = 0;
    WARP_FOR (i, TAKEN * SPOTS) {
        const uint8_t *at = state->windows[i % SPOTS] + WINDOW_TARGET + shape.head + i / SPOTS * 8;
        const uint64_t own = window_element(at, shape);
        const uint64_t before = window_element(at - 8, shape);
        const uint32_t above_single = ((uint32_t)own + (1U << 20)) >> 21;
        const bool printed = above_single != 0 && above_single % 256 == 0;
        const bool tells = own != before && (uint16_t)own && (uint16_t)before && !printed &&
                           !is_short_decimal(own);
        count += tells;
        EACH (j, WIDEST_FIELD)
            sums[j / 2] += only_if(
                tells, byte_difference_bits((uint8_t)(own >> 8 * j), (uint8_t)(before >> 8 * j))
                           << j % 2 * 16);
    }
    count = warp_sum(count);
    uint32_t calmest = UINT16_MAX;
    bool calm = false;
    EACH (j, WIDEST_FIELD) {
        const uint32_t bits = warp_sum(sums[j / 2]) >> j % 2 * 16 & 0xFFFF;
        calm |= bits > calmest + CALMER_BITS * count;
        calmest = min_u32(calmest, bits);
    }
    return calm && count >= TAKEN * SPOTS / 2;
}

/* Spares plain arrays the search for records, from what the search for their view has left. Under
 * a wrong view a table's bytes are hardly closer at the view's lag than at any other, or no closer
 * at its far multiples. What looks like the widest integers may be records of that length. */
TEAM_FN bool may_hold_records(const lcz_view_state *state, view_choice choice) {
    if (state->evident || choice.stride > SHORT_STRIDES)
        return !state->evident;
    const uint32_t lag = choice.stride * shape_of(choice.view).width;
    const bool widest = lag == WIDEST_FIELD && choice.stride == 1;
    if (has_floats(state, choice.view, 31))
        return widest && has_calm_low_byte(state, shape_of(choice.view));
    if (widest)
        return true;
    uint32_t sum = 0;
    WARP_FOR (i, BYTE_LAGS)
        sum += state->distances[i];
    const uint32_t percent = warp_sum(sum) / (100 * BYTE_LAGS);
    const uint32_t last = (BYTE_LAGS - 1) / lag * lag;
    const uint32_t far = (state->distances[last] + state->distances[last - lag]) / 2;
    const uint32_t near = choice.stride > 1 ? 25 : far > 90 * percent ? 35 : 66;
    return state->distances[lag] > near * percent;
}

/* A span may hold a table in either half, unless it is `uniform` and shows no period, or has one
 * that its view explains. */
TEAM_FN bool survey_records(lcz_plan_state *state, const lcz_codec_options *options,
                            view_choice choice, bool uniform, const uint8_t *src, uint32_t size) {
    const uint32_t half = size / 2 & ~15U;
    const bool halves = half >= PLAN_SHORTEST_REGION;
    bool found = false;
    ROLLED for (uint32_t part = halves && !uniform; part < 3 && !found; part++) {
        found = find_record(state, options, choice, 0, src + only_if(part == 2, half),
                            part ? half : size);
        team_sync();
        const bool periodic = state->layout.bytes != 0;
        const bool explained = periodic && has_one_shape(&state->layout, shape_of(choice.view));
        team_sync();
        if (explained || (part == 0 && !(halves && periodic)))
            break;
    }
    return found;
}

/* Returns lcz_survey's `paired` for the records that were found: they take long to plan, which
 * counts in a large input. */
TEAM_FN uint32_t pair_records(lcz_plan_state *state, const lcz_codec_options *options,
                              const uint8_t *src, uint32_t size) {
    enum { PAIRS = LCZ_SPAN_BYTES / PLAN_SHORTEST_REGION / 2 };
    byte_range range = {0, size};
    if (options->level.pipeline != LCZ_PIPELINE_PAGES || size < LCZ_SPAN_BYTES ||
        lcz_region_bytes(options) != PLAN_SHORTEST_REGION ||
        !find_periodic_range(&state->period, src, state->layout.bytes, &range))
        return 0;
    uint32_t pairs = 0;
    WARP_FOR (pair, PAIRS) {
        bool periodic = true;
        EACH (i, SPOTS / PAIRS)
            periodic &= state->period.costs[pair * (SPOTS / PAIRS) + i] == VOTE_FOR;
        pairs += only_if(periodic, 3U << 2 * pair);
    }
    return warp_sum(pairs);
}

TEAM_FN void survey_span(lcz_survey_state *state, const lcz_codec_options *options,
                         const uint8_t *src, uint32_t size, lcz_survey *out) {
    const lcz_survey none = {0, {0, 0}, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    if (TEAM_RANK == 0)
        *out = none;
    if (size < PLAN_MIN_BYTES)
        return;
    take_windows(&state->plan.view, src, size);
    const view_choice unknown = {VIEWS, 0, 0};
    view_choice choice =
        search_views(&state->plan.view, options, unknown, src, size, MOST_STRIDES, false);
    const bool may_pack = lcz_finds_records(options) &&
                          (options->record.count || may_hold_records(&state->plan.view, choice));
    const bool has_reals = state->plan.view.float_shares[choice.view] != 0;
    team_sync();
    const bool brief = is_brief(options, VIEWS, size);
    const uint32_t clarity = !lcz_level_finds(options, LCZ_FIND_EVERYWHERE) && !brief
                                 ? judge_span(&state->plan.view, choice.view, choice.stride)
                                 : (uint32_t)SPAN_UNCLEAR;
    /* A brief span is its only region, which need not search again. */
    const uint32_t masks = clarity == SPAN_UNCLEAR
                               ? (uint32_t)brief
                               : check_regions(&state->check, src, size, lcz_region_bytes(options),
                                               choice.view, choice.stride, clarity == SPAN_FLOATS);
    lcz_view view = whole_view(src, size, shape_of(choice.view));
    view.count = sampled_count(view.count);
    const uint32_t steps =
        has_reals && options->level.step_stretches
            ? survey_steps(&state->plan.field, view, options->level.step_stretches)
            : (uint32_t)STEPS_NONE;
    const uint64_t fill = !has_reals || size <= 2 * lcz_region_bytes(options) ? 0
                          : view.step == 4 ? find_far_fill_4(&state->plan.field, view)
                                           : find_far_fill_8(&state->plan.field, view);
    const bool short_records =
        choice.stride > 1 && choice.stride <= SHORT_STRIDES && size >= RECORDS_MIN_BYTES;
    const uint32_t first_field = short_records ? find_first_field(view, choice.stride) : 0;
    const bool uniform = count_bits(masks & 0xFFFF) >= size / lcz_region_bytes(options);
    const bool records =
        may_pack && survey_records(&state->plan, options, choice, uniform, src, size);
    const uint32_t pairs = records ? pair_records(&state->plan, options, src, size)
                                   : only_if(steps != STEPS_ODD, masks >> 16);
    const uint32_t period = only_if(may_pack, state->plan.layout.bytes);
    choice.stride = stride_within(choice, period);
    if (TEAM_RANK == 0) {
        out->fill = fill;
        out->has_records = records;
        out->period = (uint16_t)period;
        out->record = (uint8_t)only_if(short_records, choice.stride * view.step);
        out->record_start = (uint8_t)(shape_of(choice.view).head + first_field * view.step);
        out->view = (uint8_t)choice.view;
        out->stride = (uint8_t)choice.stride;
        out->stepped = steps != STEPS_NONE;
        out->confirmed = (uint16_t)masks;
        out->paired = (uint16_t)pairs;
    }
    team_sync();
    survey_rows(&state->rows, options, view, choice.stride, size >= 8 * ROW_MIN_ELEMENTS + 8, out);
}

#endif
