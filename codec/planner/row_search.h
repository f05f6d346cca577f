/* Finds the row length of a span. Slopes are cut to a byte each, so that the sum of absolute
 * differences can try thousands of lags; the best of each octave is then scored in full. */
#ifndef LCZ_CODEC_PLANNER_ROW_SEARCH_H
#define LCZ_CODEC_PLANNER_ROW_SEARCH_H

#include "codec/planner/planner.h"

enum {
    ROW_SAMPLES = 256,
    ROW_SPOT = 4,
    ROW_PREFETCH = 8,
    ROW_NEIGHBOURS = 5,
    ROW_MIN_ELEMENTS = 1024
};
enum { ROW_MOST_GAIN = 128, ROW_MOST_LOSS = 48 }; /* sixteenths of a bit */

typedef struct {
    const uint8_t *src;
    view_shape shape;
    uint32_t count;
    uint32_t stride;
    uint32_t longest; /* lag that leaves a chunk something to predict */
} row_span;

/* In the top bits of 64. */
TEAM_FN uint64_t span_slope(const row_span *span, uint32_t index) {
    return input_element(span->src, span->shape, index) -
           input_element(span->src, span->shape, index - span->stride);
}

TEAM_FN uint32_t slope_size(const row_span *span, uint64_t slope) {
    uint64_t size = (slope >> 63 ? 0 - slope : slope) >> (64 - 8 * span->shape.width);
    return log2_sixteenths(size + 1);
}

/* Where a window's probes start: the first of a few places that is not mostly flat. */
TEAM_FN uint32_t find_zone(const row_span *span, uint32_t window, uint32_t windows, uint32_t reach,
                           uint32_t zone, uint32_t *typical) {
    const uint32_t low = reach + span->stride;
    uint32_t start = low;
    for (uint32_t attempt = 0; attempt < 4; attempt++) {
        start =
            low + spot_place(4 * window + (attempt + 2) % 4, 4 * windows, span->count - low - zone);
        uint32_t sums[2] = {0, 0};
        TEAM_FOR (i, 128) {
            uint32_t size =
                slope_size(span, span_slope(span, start + spot_place(i, 128, zone - 1)));
            sums[0] += size;
            sums[1] += size != 0;
        }
        team_sums(sums, 2);
        *typical = sums[0] / max_u32(sums[1], 1);
        if (sums[1] > 56)
            break;
    }
    return start;
}

TEAM_FN void take_slopes(lcz_row_state *state, const row_span *span, uint32_t start, uint32_t count,
                         uint32_t floor) {
    TEAM_FOR (i, count) {
        uint64_t slope = span_slope(span, start + i);
        uint32_t size = min_u32(max_u32(slope_size(span, slope), floor) - floor, 127);
        state->slopes[i] = (uint8_t)(slope >> 63 ? 128 - size : 128 + size);
    }
}

/* Leaves in `best` the lag that fits best in each octave, with its distance above it. */
TEAM_FN void search_window(lcz_row_state *state, const row_span *span, uint32_t window,
                           uint32_t windows, uint32_t *best) {
    const uint32_t zone = min_u32(ROW_ZONE, span->count / 4 / 256 * 256);
    const uint32_t most = 1U << (ROW_MAX_LOG - (span->shape.width > 1 && windows <= 2));
    const uint32_t reach = min_u32(min_u32(most, span->longest), span->count / 2) / 32 * 32;
    uint32_t typical;
    const uint32_t start = find_zone(span, window, windows, reach, zone, &typical) - reach;
    const uint32_t floor = minus_or_zero(typical, 64);
    row_span known = *span;
    FOR_KNOWN_WIDTH(known.shape.width, take_slopes(state, &known, start, reach + zone, floor))
    TEAM_FOR (octave, ROW_OCTAVES)
        best[octave] = UINT32_MAX;
    team_sync();
    TEAM_FOR (item, minus_or_zero(reach, 1 << ROW_MIN_LOG) / 4) {
        const uint32_t lag = (1 << ROW_MIN_LOG) + 4 * item;
        uint32_t sums[4];
        uint32_t key = UINT32_MAX;
        lag_distances(state->slopes + reach, zone / ROW_PROBES, ROW_PROBES, lag, sums);
        EACH (i, 4)
            key = min_u32(key, sums[i] << 16 | (lag + i));
        team_lower(&best[bit_length32(lag) - 1 - ROW_MIN_LOG], key);
    }
    team_sync();
}

/* The edge of a mask would outweigh many ordinary samples, so each one's change is bounded. */
TEAM_FN uint32_t lag_cost(const row_span *span, uint32_t first, uint32_t lag) {
    uint32_t cost = 0;
    for (uint32_t at = first; at != first + ROW_SPOT; at++) {
        const uint64_t slope = span_slope(span, at);
        const uint32_t size = slope_size(span, slope - span_slope(span, at - lag));
        cost += min_u32(minus_or_zero(size + ROW_MOST_GAIN, slope_size(span, slope)),
                        ROW_MOST_GAIN + ROW_MOST_LOSS);
    }
    return cost;
}

/* Scores state->lags[first..end) by the two-dimensional residual, all on the same samples. */
TEAM_STAGE void score_lags(lcz_row_state *state, const row_span *span, uint32_t first, uint32_t end,
                           uint32_t samples) {
    const uint32_t low = span->longest + span->stride;
    row_span known = *span;
    const uint32_t spots = samples / ROW_SPOT;
    team_is_near(state);
    team_sync();
    TEAM_FOR (spot, spots)
        state->spots[spot] = low + spot_place(spot, spots, span->count - low - ROW_SPOT);
    team_sync();
    TEAM_PARTS (i, end - first) {
        const uint32_t lag = state->lags[first + i];
        const bool usable = lag > span->stride && lag <= span->longest;
        uint32_t cost = 0;
        PART_FOR (spot, usable ? spots : 0) {
            const uint32_t at = state->spots[spot];
            const uint32_t soon = state->spots[min_u32(spot + ROW_PREFETCH, spots - 1)];
            prefetch(span->src + (soon - lag) * span->shape.width);
            FOR_KNOWN_WIDTH(known.shape.width, cost += lag_cost(&known, at, lag))
        }
        cost = part_sum(cost);
        if (PART_RANK == 0)
            state->costs[first + i] = usable ? cost : UINT32_MAX;
    }
    team_sync();
}

/* Whether a lag only restates `row`: it lies near it, or near a small multiple. */
TEAM_FN bool restates(uint32_t lag, uint32_t row, uint32_t stride) {
    uint32_t reach = 2 * stride;
    return row && lag + reach >= row && lag < 9 * row && (lag + reach) % row <= 2 * reach;
}

TEAM_FN uint32_t best_lag(const lcz_row_state *state, uint32_t first, uint32_t end, uint32_t row,
                          uint32_t stride) {
    uint32_t best = UINT32_MAX;
    PART_FOR (i, end - first) {
        uint32_t cost = state->costs[first + i];
        if (cost != UINT32_MAX && !restates(state->lags[first + i], row, stride))
            best = min_u32(best, cost << 10 | (first + i));
    }
    best = part_min(best);
    return best == UINT32_MAX ? 0 : state->lags[best % ROW_CANDIDATES];
}

/* A slanted feature or a lucky multiple can win a window, so the winner's kin are scored too. */
TEAM_FN uint32_t refine_lag(lcz_row_state *state, const row_span *span, uint32_t lag,
                            uint32_t first, uint32_t samples) {
    const uint32_t kin = ROW_NEIGHBOURS + 3;
    team_sync();
    TEAM_FOR (i, kin) {
        uint32_t divisor = i - ROW_NEIGHBOURS + 2;
        state->lags[first + i] = i < ROW_NEIGHBOURS
                                     ? minus_or_zero(lag + i * span->stride, 2 * span->stride)
                                     : (lag + divisor / 2) / divisor;
    }
    score_lags(state, span, first, first + kin, samples);
    return best_lag(state, first, first + kin, 0, 0);
}

/* The multiple of the row that predicts best: the size of a plane. */
TEAM_FN uint32_t find_plane(lcz_row_state *state, const row_span *span, uint32_t row) {
    const uint32_t count = min_u32(minus_or_zero(span->longest / row, 3), ROW_CANDIDATES);
    team_sync();
    TEAM_FOR (i, count)
        state->lags[i] = (i + 4) * row;
    score_lags(state, span, 0, count, ROW_SAMPLES);
    return best_lag(state, 0, count, 0, 0);
}

TEAM_FN void find_rows(lcz_row_state *state, const row_span *span, uint32_t windows,
                       uint32_t *rows) {
    const uint32_t found = windows * ROW_OCTAVES;
    for (uint32_t window = 0; window < windows; window++)
        search_window(state, span, window, windows, state->lags + window * ROW_OCTAVES);
    TEAM_FOR (i, found)
        state->lags[i] = state->lags[i] == UINT32_MAX ? 0 : state->lags[i] & 0xFFFF;
    score_lags(state, span, 0, found, ROW_SAMPLES * windows / 2);
    rows[0] =
        refine_lag(state, span, best_lag(state, 0, found, 0, 0), found, 2 * ROW_SAMPLES * windows);
    rows[1] = refine_lag(state, span, best_lag(state, 0, found, rows[0], span->stride), found,
                         ROW_SAMPLES);
}

/* Whether any of a few stretches of a span has floats in steps. */
TEAM_FN bool shows_steps(lcz_field_state *state, const row_span *span, uint32_t stretches) {
    const uint32_t width = span->shape.width;
    const uint32_t spacing = span->count / stretches;
    const uint32_t count = min_u32(spacing, 2 * GAPS);
    bool found = false;
    for (uint32_t i = 0; i < stretches && width >= 4 && !found; i++) {
        const uint8_t *first = span->src + span->shape.head + ((i + 1) * spacing - count) * width;
        const lcz_view view = {(uint8_t *)first, count, width, span->shape.big_endian};
        found =
            (width == 4 ? find_step_4(state, &view, true) : find_step_8(state, &view, false)) > 0;
        team_sync();
    }
    return found;
}

TEAM_FN void survey_span(lcz_survey_state *both, const lcz_codec_options *options,
                         const uint8_t *src, uint32_t size, lcz_survey *out) {
    lcz_survey survey = {{0, 0}, 0, 0, 0, 0};
    if (size >= PLAN_MIN_BYTES) {
        const view_choice choice =
            choose_view(&both->plan.view, options, NULL, src, size, MOST_STRIDES, false);
        const view_shape shape = shape_of(choice.view);
        const uint32_t count = sampled_count((size - shape.head) / shape.width);
        const row_span span = {src, shape, count, choice.stride,
                               min_u32(options->chunk_size / shape.width, count) / 2};
        const bool searchable = size >= 8 * ROW_MIN_ELEMENTS + 8;
        uint32_t rows[SURVEY_ROWS] = {options->row < count ? options->row : 0, 0};
        survey.stepped = options->level >= 3 && options->level <= 5 &&
                         shows_steps(&both->plan.field, &span, options->level - 1U);
        if (searchable && !options->row)
            find_rows(&both->rows, &span, level_effort(options->level).survey_windows, rows);
        survey.view = (uint8_t)choice.view;
        survey.stride = (uint16_t)choice.stride;
        survey.rows[0] = rows[0] * shape.width;
        survey.rows[1] = rows[1] != rows[0] ? rows[1] * shape.width : 0;
        if (searchable && rows[0] && options->level >= 6)
            survey.plane = find_plane(&both->rows, &span, rows[0]) * shape.width;
    }
    if (TEAM_RANK == 0)
        *out = survey;
}

#endif
