/* Finds the element width, byte order, alignment and record stride of a range of bytes. */
#ifndef LCZ_CODEC_PLANNER_VIEW_SEARCH_H
#define LCZ_CODEC_PLANNER_VIEW_SEARCH_H

#include "codec/planner/state.h"

enum { VIEW_FINALISTS = 3 };

typedef struct {
    uint32_t width, head;
    bool big_endian;
} view_shape;

/* View 0 is bytes; then come 4 views of width 2, 8 of width 4 and 16 of width 8. */
TEAM_FN view_shape shape_of(uint32_t view) {
    uint32_t width = view ? 1U << (bit_length32(view + 3) - 2) : 1;
    uint32_t index = view ? view + 3 - 2 * width : 0;
    view_shape shape = {width, index / 2, index % 2 != 0};
    return shape;
}

TEAM_FN uint32_t window_place(uint32_t spot, uint32_t size) {
    return spot_place(spot, SPOTS, minus_or_zero(size, WINDOW_BYTES) / 16) * 16;
}

/* `size` is at least WINDOW_BYTES. */
TEAM_FN void take_windows(lcz_view_state *state, const uint8_t *src, uint32_t size) {
    TEAM_FOR (i, SPOTS * WINDOW_BYTES / 8) {
        uint32_t spot = i / (WINDOW_BYTES / 8);
        uint32_t at = i % (WINDOW_BYTES / 8) * 8;
        store_u64(&state->windows[spot][at], load_loose_8(src + window_place(spot, size) + at));
    }
    TEAM_FOR (lag, BYTE_LAGS)
        state->distances[lag] = 0;
    team_sync();
}

/* The shortest byte lag whose sum of absolute differences is close to the least. */
TEAM_FN uint32_t find_byte_stride(lcz_view_state *state) {
    TEAM_FOR (item, BYTE_LAGS) {
        uint32_t sums[4];
        lag_distances(&state->windows[item % 4 * (SPOTS / 4)][WINDOW_TARGET], WINDOW_BYTES,
                      SPOTS / 4, item / 4 * 4, sums);
        EACH (i, 4)
            team_add(&state->distances[item / 4 * 4 + i], sums[i]);
    }
    team_sync();
    uint32_t least = UINT32_MAX;
    PART_FOR (i, BYTE_LAGS - 1)
        least = min_u32(least, state->distances[i + 1]);
    least = part_min(least);
    uint32_t stride = UINT32_MAX;
    PART_FOR (i, BYTE_LAGS - 1)
        stride = state->distances[i + 1] <= least + least / 8 ? min_u32(stride, i + 1) : stride;
    return part_min(stride);
}

/* An element in the top bits of 64, so that one code serves all widths. */
TEAM_FN uint64_t window_element(const uint8_t *at, view_shape shape) {
    uint64_t bytes = load_window(at);
    uint32_t unused = 64 - 8 * shape.width;
    return shape.big_endian ? swap_bytes_8(bytes) >> unused << unused : bytes << unused;
}

/* Whether the top of an element is the exponent of an everyday float. */
TEAM_FN bool looks_like_float(uint64_t top, uint32_t width) {
    uint32_t high = (uint32_t)(top >> 32) << 1;
    return width == 8 ? (high >> 21) - 900 < 224 : width == 4 && (high >> 24) - 72 < 96;
}

/* Sixteenths of a bit for WINDOW_SCORED bytes. The top bit counts by itself, as a float's sign.
 * `floats` counts the elements that change, and 16 bits up those of them that look like floats. */
TEAM_FN uint32_t window_cost(const uint8_t *window, view_shape shape, uint32_t lag,
                             uint32_t *floats) {
    const uint32_t unused = 64 - 8 * shape.width;
    uint32_t cost = 0;
    uint32_t changed = 0;
    uint64_t all = 0;
    for (uint32_t at = 0; at < WINDOW_SCORED; at += shape.width) {
        const uint8_t *own = window + WINDOW_TARGET + shape.head + at;
        uint64_t x = window_element(own, shape);
        uint64_t before = window_element(own - lag, shape);
        uint64_t step = (x - before) << 1;
        uint64_t distance = (step >> 63 ? 0 - step : step) >> unused;
        cost += log2_sixteenths(distance | 1) + (step ? 32 : 8) + 16 * (uint32_t)((x ^ before) >> 63);
        changed += step != 0;
        all |= distance;
        *floats += step && x ? 1 + ((uint32_t)looks_like_float(x, shape.width) << 16) : 0;
    }
    /* Constant low bits are nearly free after a map; constant high bits are free without one. */
    return all ? minus_or_zero(cost, 14 * changed * trailing_zeros64(all >> 1)) : 0;
}

/* The stride's first multiple that holds whole elements. */
TEAM_FN uint32_t view_lag(uint32_t byte_stride, uint32_t width) {
    uint32_t lag = byte_stride << minus_or_zero(lowest_bit(width), lowest_bit(byte_stride));
    return lag <= WINDOW_TARGET ? lag : width;
}

TEAM_FN bool view_allowed(view_shape shape, const lcz_codec_options *options) {
    return !options->width || (shape.width == options->width &&
                               (shape.width == 1 || shape.big_endian == options->big_endian));
}

/* In eighths. */
TEAM_FN uint32_t float_share(const lcz_view_state *state, uint32_t view) {
    return 8 * (state->floats[view] >> 16) / max_u32(state->floats[view] & 0xFFFF, 4);
}

/* The weight of a view's costs, in 256ths. Maps save bits on floats that no difference shows. A
 * view has floats of its own width where the one half an element away has none. Ties go to aligned
 * little-endian elements. */
TEAM_FN uint32_t view_weight(const lcz_view_state *state, uint32_t view) {
    const view_shape shape = shape_of(view);
    const uint32_t first = shape.width == 1 ? 0 : 2 * shape.width - 3;
    const uint32_t away = shape.width == 1 ? 0 : first + ((view - first) ^ shape.width);
    bool floats = float_share(state, view) >= 6 && float_share(state, away) + 2 <= float_share(state, view);
    return (floats ? 176U : 256U) + (shape.head != 0) + shape.big_endian;
}

TEAM_FN void score_views(lcz_view_state *state, const lcz_codec_options *options,
                         uint32_t byte_stride) {
    TEAM_PARTS (view, VIEWS) {
        const view_shape shape = shape_of(view);
        const uint32_t lag = view_lag(byte_stride, shape.width);
        const bool allowed = view_allowed(shape, options);
        uint32_t floats = 0;
        PART_FOR (spot, SPOTS)
            state->costs[view][spot] =
                (uint16_t)(allowed ? window_cost(state->windows[spot], shape, lag, &floats) : 8000);
        floats = part_sum(floats);
        if (PART_RANK == 0)
            state->floats[view] = floats;
    }
    team_sync();
    TEAM_PARTS (view, VIEWS) {
        const uint32_t weight = view_weight(state, view);
        uint32_t total = 0;
        PART_FOR (spot, SPOTS)
            total += state->costs[view][spot] = (uint16_t)(state->costs[view][spot] * weight >> 8);
        total = part_sum(total);
        if (PART_RANK == 0)
            state->totals[view] = total;
    }
    team_sync();
}

/* A view's total above its number, so that the least key is the best view. */
TEAM_FN uint32_t best_view_key(const lcz_view_state *state, uint32_t above, uint32_t width) {
    uint32_t best = UINT32_MAX;
    PART_FOR (view, VIEWS) {
        uint32_t key = (state->totals[view] + 1) << 8 | view;
        if (key > above && (!width || shape_of(view).width == width))
            best = min_u32(best, key);
    }
    return part_min(best);
}

/* The stride in elements: the shortest that is within half a bit an element of the best. */
TEAM_FN uint32_t find_stride(lcz_view_state *state, view_shape shape, uint32_t byte_stride) {
    const uint32_t found = view_lag(byte_stride, shape.width) / shape.width;
    TEAM_PARTS (i, SHORT_STRIDES + 1) {
        uint32_t lag = (i < SHORT_STRIDES ? i + 1 : found) * shape.width;
        uint32_t total = 0;
        uint32_t floats = 0;
        PART_FOR (spot, SPOTS)
            total += window_cost(state->windows[spot], shape, lag, &floats);
        total = part_sum(total);
        if (PART_RANK == 0)
            state->stride_costs[i] = total;
    }
    team_sync();
    uint32_t least = UINT32_MAX;
    EACH (i, SHORT_STRIDES + 1)
        least = min_u32(least, state->stride_costs[i]);
    const uint32_t margin = min_u32(8 * SPOTS * WINDOW_SCORED / shape.width, least / 8);
    uint32_t stride = found;
    for (uint32_t i = SHORT_STRIDES; i-- > 0;)
        stride = state->stride_costs[i] <= least + margin ? i + 1 : stride;
    return stride;
}

/* The first spot of a second kind of data, or 0 where one view serves all. */
TEAM_FN uint32_t find_change(const lcz_view_state *state, uint32_t whole_cost) {
    uint32_t best = UINT32_MAX;
    TEAM_PARTS (part, 1) {
        uint32_t sums[PART_SHARE(VIEWS)] = {0};
        for (uint32_t spot = 1; spot < SPOTS - 1; spot++) {
            uint32_t left = UINT32_MAX / 2;
            uint32_t right = UINT32_MAX / 2;
            PART_FOR (view, VIEWS) {
                uint32_t sum = sums[PART_SLOT(view)] += state->costs[view][spot - 1];
                left = min_u32(left, sum);
                right = min_u32(right, state->totals[view] - sum);
            }
            uint32_t key = (part_min(left) + part_min(right)) << 8 | spot;
            best = spot > 1 ? min_u32(best, key) : best;
        }
    }
    best = ~best;
    team_maxima(&best, 1);
    uint32_t gain = minus_or_zero(whole_cost, ~best >> 8);
    return gain > whole_cost / 12 && gain > 4 * SPOTS * WINDOW_SCORED ? ~best & 255 : 0;
}

typedef struct {
    uint32_t finalists; /* the best views of one width, a byte each, the best lowest */
    uint32_t finalist_count;
    uint32_t stride;
    uint32_t change; /* the offset at which another view starts, or 0 */
} view_choice;

TEAM_STAGE view_choice choose_view(lcz_view_state *state, const lcz_codec_options *options,
                                   const uint8_t *src, uint32_t size, bool may_change) {
    team_is_near(state);
    take_windows(state, src, size);
    const uint32_t byte_stride = find_byte_stride(state);
    score_views(state, options, byte_stride);
    uint32_t key = best_view_key(state, 0, 0);
    const uint32_t cost = (key >> 8) - 1;
    const view_shape shape = shape_of(key & 255);
    view_choice choice = {0, 0, find_stride(state, shape, byte_stride), 0};
    for (; choice.finalist_count < VIEW_FINALISTS && key >> 8 <= cost + cost / 6 + 1 &&
           (choice.finalist_count == 0 || shape.width >= 4);
         key = best_view_key(state, key, shape.width))
        choice.finalists |= (key & 255) << 8 * choice.finalist_count++;
    uint32_t spot = may_change ? find_change(state, cost) : 0;
    if (spot)
        choice.change = (window_place(spot - 1, size) + window_place(spot, size)) / 32 * 16 + 112;
    team_sync();
    return choice;
}

#endif
