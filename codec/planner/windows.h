/* The windows of bytes from which views are judged, and what an element in one would cost. */
#ifndef LCZ_CODEC_PLANNER_WINDOWS_H
#define LCZ_CODEC_PLANNER_WINDOWS_H

#include "codec/planner/state.h"

/* An engine may compile the statement once for each value of the variable `width`. */
#ifndef FOR_KNOWN_WIDTH
#define FOR_KNOWN_WIDTH(width, statement) statement;
#endif

/* A GPU hides the wait behind its other threads. */
TEAM_FN void prefetch(const uint8_t *at) {
#ifdef __CUDACC__
    (void)at;
#else
    __builtin_prefetch(at);
#endif
}

enum { WINDOW_TRIES = 4, DECIMAL_BITS = 8 };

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

/* An element in the top bits of 64, so that one code serves all widths. */
TEAM_FN uint64_t window_element(const uint8_t *at, view_shape shape) {
    uint64_t bytes = load_window(at);
    uint32_t unused = 64 - 8 * shape.width;
    return shape.big_endian ? swap_bytes_8(bytes) >> unused << unused : bytes << unused;
}

/* The same from the input, where nothing may be read past the element. */
TEAM_FN uint64_t input_element(const uint8_t *src, view_shape shape, uint32_t index) {
    uint64_t x = BY_WIDTH(shape.width, load_loose, src + shape.head + index * shape.width);
    return shape.big_endian ? swap_bytes_8(x) : x << (64 - 8 * shape.width);
}

/* The first of a few places for a spot at which the bytes are not constant: a constant says
 * nothing about its view. */
TEAM_FN uint32_t window_place(const uint8_t *src, uint32_t size, uint32_t spot) {
    uint32_t place = 0;
    for (uint32_t attempt = 0; attempt < WINDOW_TRIES; attempt++) {
        place = 16 * spot_place(WINDOW_TRIES * spot + (attempt ^ 2), WINDOW_TRIES * SPOTS,
                                (size - WINDOW_BYTES) / 16);
        const uint8_t *target = src + place + WINDOW_TARGET;
        if (load_loose_8(target) != load_loose_8(target + 8))
            break;
    }
    return place;
}

/* `size` is at least WINDOW_BYTES. */
TEAM_FN void take_windows(lcz_view_state *state, const uint8_t *src, uint32_t size) {
    TEAM_FOR (spot, SPOTS)
        state->places[spot] = window_place(src, size, spot);
    TEAM_FOR (lag, BYTE_LAGS)
        state->distances[lag] = 0;
    team_sync();
    TEAM_FOR (i, SPOTS * WINDOW_BYTES / 8) {
        uint32_t spot = i / (WINDOW_BYTES / 8);
        uint32_t at = i % (WINDOW_BYTES / 8) * 8;
        store_u64(&state->windows[spot][at], load_loose_8(src + state->places[spot] + at));
    }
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

/* The stride's first multiple that holds whole elements. */
TEAM_FN uint32_t view_lag(uint32_t byte_stride, uint32_t width) {
    uint32_t lag = byte_stride << minus_or_zero(lowest_bit(width), lowest_bit(byte_stride));
    return lag <= WINDOW_TARGET ? lag : width;
}

/* Whether the top of an element is the exponent of an everyday float. */
TEAM_FN bool looks_like_float(uint64_t top, uint32_t width) {
    uint32_t high = (uint32_t)(top >> 32) << 1;
    return width == 8 ? (high >> 21) - 900 < 224 : width == 4 && (high >> 24) - 72 < 96;
}

/* Whether an f64 has about 9 decimal digits or fewer. Its bytes recur, which would make a view of
 * bytes look better than the true one. */
TEAM_FN bool is_short_decimal(uint64_t bits) {
    const uint32_t exponent = exponent_8(bits);
    const double x = as_real_8(bits) * (exponent > 1036 ? 1e2 : exponent > 1023 ? 1e6 : 1e10);
    const double whole = integer_real_8(round_real_8(x));
    return exponent - 1000 < 56 && as_bits_8(x) - as_bits_8(whole) + 2 <= 4;
}

/* Without the top bit, which may be a float's sign. */
TEAM_FN uint64_t element_distance(uint64_t x, uint64_t before, uint32_t width) {
    uint64_t step = (x - before) << 1;
    return (step >> 63 ? 0 - step : step) >> (64 - 8 * width);
}

/* In sixteenths of a bit. Equal low bits are nearly free after a map, and a zero among other
 * values is most likely masked. */
TEAM_FN uint32_t element_cost(uint64_t x, uint64_t before, uint32_t width) {
    const uint64_t distance = element_distance(x, before, width);
    const uint32_t sign = 16 * (uint32_t)((x ^ before) >> 63);
    const uint32_t zeros = width > 1 ? trailing_zeros64(distance >> 1) : 0;
    const uint32_t bits =
        log2_sixteenths(distance + (distance == 0)) - 16 * minus_or_zero(zeros, 1U + (zeros >= 8));
    return 8 + sign + only_if(distance != 0, 24 + only_if((x != 0) | (width == 1), bits));
}

/* The cost of WINDOW_SCORED bytes. `floats` counts the elements that change, and 16 bits up those
 * of them that look like floats. */
TEAM_FN uint32_t cost_in_window(const uint8_t *window, view_shape shape, uint32_t lag,
                                uint32_t *floats) {
    uint32_t cost = 0;
    uint32_t changed = 0;
    uint32_t decimals = 0;
    for (uint32_t at = 0; at < WINDOW_SCORED; at += shape.width) {
        const uint8_t *own = window + WINDOW_TARGET + shape.head + at;
        const uint64_t x = window_element(own, shape);
        const uint64_t before = window_element(own - lag, shape);
        const uint64_t distance = element_distance(x, before, shape.width);
        /* A constant f32 beside a changing one is no f64. */
        const bool paired = shape.width == 8 && (uint32_t)x == (uint32_t)before &&
                            (uint16_t)x != 0 && looks_like_float(x << 32, 4) &&
                            !is_short_decimal(x);
        const bool is_float = looks_like_float(x, shape.width) && !paired;
        cost += element_cost(x, before, shape.width);
        changed += distance != 0;
        *floats += only_if((distance != 0) & (x != 0), 1 + ((uint32_t)is_float << 16));
        decimals += shape.width == 8 && (x == 0 || (is_float && is_short_decimal(x)));
    }
    cost = changed ? cost : 0;
    return decimals == WINDOW_SCORED / 8 ? min_u32(cost, 16 * DECIMAL_BITS * changed) : cost;
}

TEAM_FN uint32_t window_cost(const uint8_t *window, view_shape shape, uint32_t lag,
                             uint32_t *floats) {
    uint32_t cost = 0;
    FOR_KNOWN_WIDTH(shape.width, cost = cost_in_window(window, shape, lag, floats))
    return cost;
}

#endif
