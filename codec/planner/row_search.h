/* Finds the row length of a span. Slopes are cut to a byte each, so that the sum of absolute
 * differences can try thousands of lags; the best of each octave is then scored in full. */
#ifndef LCZ_CODEC_PLANNER_ROW_SEARCH_H
#define LCZ_CODEC_PLANNER_ROW_SEARCH_H

#include "codec/planner/slopes.h"
#include "codec/planner/windows.h"

enum { ROW_NEIGHBOURS = 5, ROW_MIN_ELEMENTS = 1024 };

/* Where a window's probes start: the first of a few places that is not mostly flat. */
TEAM_FN uint32_t find_zone(row_span span, uint32_t window, uint32_t windows, uint32_t reach,
                           uint32_t zone, uint32_t *typical) {
    const uint32_t low = reach + span.stride;
    uint32_t start = low;
    for (uint32_t attempt = 0; attempt < 4; attempt++) {
        start = low + spot_place(4 * window + (attempt + 2) % 4, 4 * windows,
                                 span.view.count - low - zone);
        uint32_t sums[2] = {0, 0};
        TEAM_FOR (i, 128) {
            uint32_t size =
                BY_WIDTH(span.view.step, slope_size, span, start + spot_place(i, 128, zone - 1));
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

/* Leaves in `best` the lag that fits best in each octave, with its distance above it. */
TEAM_FN void search_window(lcz_row_state *state, row_span span, uint32_t window, uint32_t windows,
                           uint32_t *best) {
    /* Few windows mean a hurry. Long rows are rare, so then only the second one reaches far. */
    const bool hurried = windows <= 2;
    const uint32_t zone =
        min_u32(ROW_ZONE >> hurried, span.view.count / 4 / SLOPE_BLOCK * SLOPE_BLOCK);
    const uint32_t probes = hurried ? 4 : 8;
    const uint32_t most =
        1U << (ROW_MAX_LOG - (hurried ? (span.view.step > 1) + (window ? 0U : 2U) : 0));
    const uint32_t reach =
        min_u32(min_u32(most, span.longest), span.view.count / 2) / SLOPE_BLOCK * SLOPE_BLOCK;
    uint32_t typical;
    const uint32_t start = find_zone(span, window, windows, reach, zone, &typical) - reach;
    const uint32_t floor = minus_or_zero(typical, 64);
    BY_WIDTH(span.view.step, take_slopes, state->slopes, span, start, reach + zone, floor);
    TEAM_FOR (octave, ROW_OCTAVES)
        best[octave] = UINT32_MAX;
    team_sync();
    TEAM_FOR (item, minus_or_zero(reach, 1 << ROW_MIN_LOG) / 4) {
        const uint32_t lag = (1 << ROW_MIN_LOG) + 4 * item;
        uint32_t sums[4];
        uint32_t key = UINT32_MAX;
        lag_distances(state->slopes + reach, zone / probes, probes, lag, sums);
        EACH (i, 4)
            key = min_u32(key, sums[i] << 16 | (lag + i));
        team_lower(&best[bit_length32(lag) - 1 - ROW_MIN_LOG], key);
    }
    team_sync();
}

TEAM_FN bool is_usable_lag(row_span span, uint32_t lag) {
    return lag > span.stride && lag <= span.longest;
}

/* Scores state->lags[first..end) by the two-dimensional residual, all on the same samples. */
TEAM_STAGE void score_lags(lcz_row_state *state, row_span span, uint32_t first, uint32_t end,
                           uint32_t samples) {
    team_state_is_shared(state);
    team_sync();
    for (; first < end; first += LAG_BATCH) {
        uint32_t lags[LAG_BATCH];
        uint32_t costs[LAG_BATCH];
        EACH (i, LAG_BATCH) {
            lags[i] = first + i < end ? state->lags[first + i] : 0;
            lags[i] = is_usable_lag(span, lags[i]) ? lags[i] : 0;
            costs[i] = 0;
        }
        BY_WIDTH(span.view.step, add_lag_costs, span, lags, samples, costs);
        team_sums(costs, LAG_BATCH);
        EACH (i, LAG_BATCH) {
            if (TEAM_RANK == 0 && first + i < end)
                state->costs[first + i] = lags[i] ? costs[i] : UINT32_MAX;
        }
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
    WARP_FOR (i, end - first) {
        uint32_t cost = state->costs[first + i];
        if (cost != UINT32_MAX && !restates(state->lags[first + i], row, stride))
            best = min_u32(best, cost << 10 | (first + i));
    }
    best = warp_min(best);
    return best == UINT32_MAX ? 0 : state->lags[best % ROW_CANDIDATES];
}

/* A slanted feature or a lucky multiple can win a window, so the winner's kin are scored too. */
TEAM_FN uint32_t refine_lag(lcz_row_state *state, row_span span, uint32_t lag, uint32_t first,
                            uint32_t samples) {
    const uint32_t kin = ROW_NEIGHBOURS + 3;
    team_sync();
    TEAM_FOR (i, kin) {
        uint32_t divisor = i - ROW_NEIGHBOURS + 2;
        state->lags[first + i] = i < ROW_NEIGHBOURS
                                     ? minus_or_zero(lag + i * span.stride, 2 * span.stride)
                                     : (lag + divisor / 2) / divisor;
    }
    score_lags(state, span, first, first + kin, samples);
    return best_lag(state, first, first + kin, 0, 0);
}

/* The multiple of the row that predicts best: the size of a plane. */
TEAM_FN uint32_t find_plane(lcz_row_state *state, row_span span, uint32_t row) {
    const uint32_t count = min_u32(minus_or_zero(span.longest / row, 3), ROW_CANDIDATES);
    team_sync();
    TEAM_FOR (i, count)
        state->lags[i] = (i + 4) * row;
    score_lags(state, span, 0, count, ROW_SAMPLES);
    return best_lag(state, 0, count, 0, 0);
}

/* A small plane can pass for a row. The true row then divides it, and takes the place of `other`
 * unless that is clearly better. */
TEAM_FN uint32_t find_inner_row(lcz_row_state *state, row_span span, uint32_t row, uint32_t other) {
    enum { MOST_DIVISORS = 64 };
    team_sync();
    for (uint32_t i = 0, parts = 4; i <= MOST_DIVISORS && TEAM_RANK == 0; i++) {
        while (parts << ROW_MIN_LOG <= row && row % parts)
            parts++;
        state->lags[i] = i ? only_if(parts << ROW_MIN_LOG <= row, row / parts) : other;
        parts += i != 0;
    }
    score_lags(state, span, 0, 1 + MOST_DIVISORS, 4 * ROW_SAMPLES);
    const uint32_t inner = best_lag(state, 1, 1 + MOST_DIVISORS, 0, 0);
    uint32_t cost = UINT32_MAX;
    WARP_FOR (i, MOST_DIVISORS)
        cost = min_u32(cost, state->costs[1 + i]);
    const bool kept = !inner || (other && other % row == 0) ||
                      warp_min(cost) - warp_min(cost) / 8 > state->costs[0];
    return kept ? other : inner;
}

TEAM_FN void find_rows(lcz_row_state *state, row_span span, uint32_t windows, uint32_t *rows) {
    const uint32_t found = windows * ROW_OCTAVES;
    for (uint32_t window = 0; window < windows; window++)
        search_window(state, span, window, windows, state->lags + window * ROW_OCTAVES);
    TEAM_FOR (i, found)
        state->lags[i] = state->lags[i] == UINT32_MAX ? 0 : state->lags[i] & 0xFFFF;
    score_lags(state, span, 0, found, ROW_SAMPLES * windows / 2);
    rows[0] =
        refine_lag(state, span, best_lag(state, 0, found, 0, 0), found, 2 * ROW_SAMPLES * windows);
    rows[1] = refine_lag(state, span, best_lag(state, 0, found, rows[0], span.stride), found,
                         ROW_SAMPLES);
}

#endif
