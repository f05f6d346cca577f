/* Finds the length of packed records from bytes alone, and where in a range of bytes they lie. */
#ifndef LCZ_CODEC_PLANNER_PERIOD_SEARCH_H
#define LCZ_CODEC_PLANNER_PERIOD_SEARCH_H

#include "codec/planner/view_check.h"

enum { PERIOD_VOTE_BYTES = 64, SHORT_PERIODS = 32 };
enum { VOTE_AGAINST = 0, VOTE_NONE = 1, VOTE_FOR = 3 };

/* Each byte becomes its magnitude, so that small numbers of either sign lie close. */
TEAM_FN void take_period_windows(lcz_period_state *state, const uint8_t *src, uint32_t size) {
    enum { WORDS = PERIOD_WINDOW_BYTES / 8 };
    TEAM_FOR (i, PERIOD_WINDOWS * WORDS) {
        const uint32_t place = spot_place(i / WORDS, PERIOD_WINDOWS, size / 8 - WORDS);
        const uint64_t bytes = load_loose_8(src + 8 * (place + i % WORDS));
        const uint64_t signs = bytes >> 7 & UINT64_C(0x0101010101010101);
        store_word_8(&state->windows[i / WORDS][i % WORDS * 8], bytes ^ signs * 255);
    }
    TEAM_FOR (lag, PERIOD_HISTORY)
        state->distances[lag] = 0;
    team_sync();
}

/* Returns the lag whose sum of absolute differences is least. */
TEAM_FN uint32_t find_closest_lag(lcz_period_state *state, uint32_t longest) {
    TEAM_FOR (item, (longest / 4 + 1) * PERIOD_WINDOWS) {
        const uint32_t lag = item / PERIOD_WINDOWS * 4;
        uint32_t sums[4];
        lag_distances(&state->windows[item % PERIOD_WINDOWS][PERIOD_HISTORY], 32,
                      PERIOD_PROBED / 32, lag, sums);
        EACH (i, 4)
            team_add(&state->distances[lag + i], sums[i]);
    }
    team_sync();
    uint32_t best = UINT32_MAX;
    WARP_FOR (i, longest)
        best = min_u32(best, state->distances[i + 1] << 10 | (i + 1));
    return warp_min(best) % 1024;
}

/* The closest lag is any multiple of a record, or for alike channels even of one field. Bit lengths
 * tell those apart better than distances do, so they choose among its divisors and the short lags.
 */
TEAM_FN uint32_t choose_period(lcz_period_state *state, uint32_t closest) {
    const uint32_t near = state->distances[closest] + state->distances[closest] / 3;
    const uint32_t count = max_u32(closest, SHORT_PERIODS);
    TEAM_WARPS (i, count) {
        const uint32_t lag = i + 1;
        const bool likely =
            state->distances[lag] <= near && (lag <= SHORT_PERIODS || closest % lag == 0);
        uint32_t cost = 0;
        WARP_FOR (word, only_if(likely, PERIOD_WINDOWS * PERIOD_PROBED / 4)) {
            const uint8_t *at =
                &state->windows[word % PERIOD_WINDOWS][PERIOD_HISTORY + word / PERIOD_WINDOWS * 4];
            cost += byte_difference_bits(load_word_4(at), (uint32_t)load_window(at - lag));
        }
        cost = warp_sum(cost);
        if (WARP_RANK == 0)
            state->costs[i] = likely ? (uint16_t)(cost + cost * lag / 2048) : UINT16_MAX;
    }
    team_sync();
    uint32_t least = UINT32_MAX;
    WARP_FOR (i, count)
        least = min_u32(least, state->costs[i]);
    least = warp_min(least);
    uint32_t first = UINT32_MAX;
    WARP_FOR (i, count)
        first = state->costs[i] <= least + least / 24 + 32 ? min_u32(first, i) : first;
    return warp_min(first) + 1;
}

TEAM_FN bool is_closer(const lcz_period_state *state, uint32_t lag, uint32_t other) {
    return 6 * state->distances[lag] < 5 * state->distances[other];
}

/* Returns 0 where no lag is clearly closer than `usual`, which may be 0 for none. A `likely` length
 * gives way to its multiples, and to a clearly closer lag. `size` holds a window, and `longest` is
 * at least that and SHORT_PERIODS. */
TEAM_FN uint32_t find_period(lcz_period_state *state, const uint8_t *src, uint32_t size,
                             uint32_t longest, uint32_t usual, uint32_t likely) {
    take_period_windows(state, src, size);
    const uint32_t closest = find_closest_lag(state, longest);
    uint32_t period =
        !usual || is_closer(state, closest, usual) ? choose_period(state, closest) : 0;
    if (likely && (!period || (period % likely && !is_closer(state, period, likely))))
        period = likely;
    team_sync();
    return period;
}

TEAM_FN uint32_t vote_place(uint32_t spot, uint32_t reach, uint32_t size) {
    return reach + spot_place(spot, SPOTS, size - reach - PERIOD_VOTE_BYTES);
}

typedef struct {
    uint32_t start, end;
} byte_range;

/* Narrows a range that starts at 0 to the stretch in which bytes are mostly closer at `period` than
 * at a rival lag, and returns whether there is one. The rival keeps elements of any width aligned
 * as the period does, so that a file's other arrays stay outside, like its header. state->costs
 * keeps each spot's vote. */
TEAM_FN bool find_periodic_range(lcz_period_state *state, const uint8_t *src, uint32_t period,
                                 byte_range *range) {
    const uint32_t size = range->end;
    const uint32_t rival = period + min_u32(1U << lowest_bit(period | 8), period / 2);
    TEAM_FOR (spot, SPOTS) {
        const uint8_t *at = src + vote_place(spot, rival, size);
        uint32_t own = 0;
        uint32_t other = 0;
        ROLLED for (uint32_t i = 0; i < PERIOD_VOTE_BYTES; i += 4) {
            own += byte_difference_bits(load_loose_4(at + i), load_loose_4(at + i - period));
            other += byte_difference_bits(load_loose_4(at + i), load_loose_4(at + i - rival));
        }
        state->costs[spot] = own + other / 16 + 4 < other ? VOTE_FOR
                             : other                      ? VOTE_AGAINST
                                                          : VOTE_NONE;
    }
    team_sync();
    uint32_t best = 0;
    uint32_t lead = 0;
    uint32_t first = 0;
    ROLLED for (uint32_t spot = 0; spot < SPOTS; spot++) {
        first = lead ? first : spot;
        lead = minus_or_zero(lead + state->costs[spot], VOTE_NONE);
        if (lead >= max_u32(best, SPOTS / 4)) {
            best = lead;
            range->start = first ? vote_place(first, rival, size) & ~7U : 0;
            range->end =
                spot + 1 < SPOTS ? vote_place(spot, rival, size) + PERIOD_VOTE_BYTES : size;
        }
    }
    team_sync();
    return best != 0;
}

#endif
