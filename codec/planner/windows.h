/* The windows of bytes from which views are judged. */
#ifndef LCZ_CODEC_PLANNER_WINDOWS_H
#define LCZ_CODEC_PLANNER_WINDOWS_H

#include "codec/planner/element_cost.h"

enum { WINDOW_TRIES = 4 };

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

TEAM_FN bool view_allowed(view_shape shape, const lcz_codec_options *options) {
    return !options->width || (shape.width == options->width &&
                               (shape.width == 1 || shape.big_endian == options->big_endian));
}

/* The view that starts half an element later. */
TEAM_FN uint32_t opposite_view(uint32_t view) {
    const uint32_t width = shape_of(view).width;
    const uint32_t first = 2 * width - 3;
    return view ? first + ((view - first) ^ width) : 0;
}

/* An element in the top bits of 64, so that one code serves all widths. */
TEAM_FN uint64_t window_element(const uint8_t *at, view_shape shape) {
    uint64_t bytes = load_window(at);
    uint32_t unused = 64 - 8 * shape.width;
    return shape.big_endian ? swap_bytes_8(bytes) >> unused << unused : bytes << unused;
}

TEAM_FN lcz_view whole_view(const uint8_t *src, uint32_t size, view_shape shape) {
    const lcz_view view = {(uint8_t *)src + shape.head,
                           (size - shape.head) >> lowest_bit(shape.width), shape.width,
                           shape.big_endian};
    return view;
}

/* The first of a few places for a spot at which the bytes are not constant: a constant says
 * nothing about its view. */
TEAM_FN uint32_t window_place(const uint8_t *src, uint32_t size, uint32_t spot) {
    uint32_t place = 0;
    for (uint32_t attempt = 0; attempt < WINDOW_TRIES; attempt++) {
        place = 16 * spot_place(WINDOW_TRIES * spot + (attempt ^ 2), WINDOW_TRIES * SPOTS,
                                (size - WINDOW_BYTES) / 16);
        const uint32_t offsets[2] = {0, 8};
        uint64_t target[2];
        gather_8(src + place + WINDOW_TARGET, false, offsets, 2, target);
        if (target[0] != target[1])
            break;
    }
    return place;
}

/* `size` is at least WINDOW_BYTES. Two threads share a window. */
TEAM_FN void take_windows(lcz_view_state *state, const uint8_t *src, uint32_t size) {
    const lcz_view words = {(uint8_t *)src, size / 8, 8, false};
    TEAM_FOR (i, 2 * SPOTS) {
        const uint32_t place = window_place(src, size, i / 2);
        uint64_t taken[WINDOW_BYTES / 16];
        gather_run_8(words, place / 8 + i % 2, 2, WINDOW_BYTES / 16, taken);
        EACH (j, WINDOW_BYTES / 16)
            store_word_8(&state->windows[i / 2][16 * j + i % 2 * 8], taken[j]);
        if (i % 2 == 0)
            state->places[i / 2] = place;
    }
    team_sync();
}

/* The shortest byte lag whose sum of absolute differences is close to the least. */
TEAM_FN uint32_t find_byte_stride(lcz_view_state *state) {
    TEAM_FOR (lag, BYTE_LAGS)
        state->distances[lag] = 0;
    team_sync();
    TEAM_FOR (item, BYTE_LAGS) {
        uint32_t sums[4];
        lag_distances(&state->windows[item % 4 * (SPOTS / 4)][WINDOW_TARGET], WINDOW_BYTES,
                      SPOTS / 4, item / 4 * 4, sums);
        EACH (i, 4)
            team_add(&state->distances[item / 4 * 4 + i], sums[i]);
    }
    team_sync();
    uint32_t least = UINT32_MAX;
    WARP_FOR (i, BYTE_LAGS - 1)
        least = min_u32(least, state->distances[i + 1]);
    least = warp_min(least);
    uint32_t stride = UINT32_MAX;
    WARP_FOR (i, BYTE_LAGS - 1)
        stride = state->distances[i + 1] <= least + least / 8 ? min_u32(stride, i + 1) : stride;
    return warp_min(stride);
}

/* The stride's first multiple that holds whole elements. */
TEAM_FN uint32_t view_lag(uint32_t byte_stride, uint32_t width) {
    uint32_t lag = byte_stride << minus_or_zero(lowest_bit(width), lowest_bit(byte_stride));
    return lag <= WINDOW_TARGET ? lag : width;
}

/* Called by a whole warp. `lag` is in bytes. Each spot that is scored stands for 2^`thinning`. */
TEAM_FN void score_view(lcz_view_state *state, uint32_t view, uint32_t lag, uint32_t thinning) {
    const view_shape shape = shape_of(view);
    uint32_t floats = 0;
    WARP_FOR (batch, (uint32_t)SPOTS / WINDOWS_AT_ONCE >> thinning) {
        const uint32_t first = batch * WINDOWS_AT_ONCE << thinning;
        uint32_t scores[WINDOWS_AT_ONCE];
        BY_WIDTH(shape.width, score_windows, state->windows[first] + WINDOW_TARGET + shape.head,
                 (uint32_t)WINDOW_BYTES << thinning, shape.big_endian, lag, scores);
        EACH (i, WINDOWS_AT_ONCE) {
            const uint32_t telling = scores[i] % SCORE_FLOAT / SCORE_TELLING;
            const uint32_t shown = scores[i] % SCORE_DECIMAL / SCORE_FLOAT;
            state->costs[view][first + (i << thinning)] = (uint16_t)cost_of_window(scores[i]);
            state->float_counts[view][first + (i << thinning)] =
                (uint8_t)only_if(shown == telling, shown);
            floats += (telling | shown << 16) << thinning;
        }
        ROLLED for (uint32_t spot = first + 1;
                    thinning && spot < first + ((uint32_t)WINDOWS_AT_ONCE << thinning); spot++) {
            state->costs[view][spot] = state->costs[view][spot >> thinning << thinning];
            state->float_counts[view][spot] =
                state->float_counts[view][spot >> thinning << thinning];
        }
    }
    floats = warp_sum(floats);
    if (WARP_RANK == 0)
        state->float_shares[view] = 32 * (floats >> 16) / max_u32(floats & 0xFFFF, 4);
}

/* A view has floats of its own width where the opposite one has fewer. `share` is in 32nds. */
TEAM_FN bool has_floats(const lcz_view_state *state, uint32_t view, uint32_t share) {
    const uint32_t own = state->float_shares[view];
    return own >= share && state->float_shares[opposite_view(view)] + 8 <= own;
}

/* Where a view has floats only in places, each place needs the proof by itself. */
TEAM_FN bool spot_has_floats(const lcz_view_state *state, uint32_t view, uint32_t spot) {
    const uint32_t all = WINDOW_SCORED >> lowest_bit(shape_of(view).width);
    return state->float_counts[view][spot] == all &&
           state->float_counts[opposite_view(view)][spot] != all;
}

#endif
