/* Finds how many elements make a record. */
#ifndef LCZ_CODEC_PLANNER_STRIDE_SEARCH_H
#define LCZ_CODEC_PLANNER_STRIDE_SEARCH_H

#include "codec/planner/windows.h"

/* A few lucky repeats must not decide, so a stride has to win at most spots, and in sum. */
TEAM_FN bool clearly_cheaper(const uint16_t *costs, const uint16_t *others) {
    uint32_t votes = 0; /* wins, and 16 bits up losses */
    uint32_t sum = 0;
    uint32_t other_sum = 0;
    WARP_FOR (spot, SPOTS) {
        votes += (costs[spot] < others[spot]) + ((uint32_t)(costs[spot] > others[spot]) << 16);
        sum += costs[spot];
        other_sum += others[spot];
    }
    votes = warp_sum(votes);
    sum = warp_sum(sum);
    return (votes & 0xFFFF) >= 3 * (votes >> 16) + 4 &&
           sum + min_u32(6 * SPOTS * STRIDE_RUN, sum / 8) < warp_sum(other_sum);
}

/* Scores the stride and a stride of 1 once more, a record further on. A window lies where the bytes
 * change, and a lone value there spoils a second difference, which a long stride moves out of
 * sight. One of many strides also wins by chance. It adds to both lists of costs, and ends with a
 * barrier. */
TEAM_FN bool stride_holds(lcz_view_state *state, lcz_view view, uint32_t stride, uint32_t index) {
    TEAM_FOR (i, 2 * SPOTS) {
        const uint32_t spot = i % SPOTS;
        const uint32_t first = (state->places[spot] + WINDOW_TARGET) >> lowest_bit(view.step);
        state->stride_costs[i < SPOTS ? index : 0][spot] += (uint16_t)BY_WIDTH(
            view.step, run_cost, view, i < SPOTS ? stride : 1, first + max_u32(stride, STRIDE_RUN));
    }
    team_sync();
    const bool holds = clearly_cheaper(state->stride_costs[index], state->stride_costs[0]);
    team_sync();
    return holds;
}

/* Tries the strides from 1 to `tried`, and two guesses, of which 0 is none. `thinning` is as in
 * score_view. */
TEAM_FN uint32_t find_stride(lcz_view_state *state, lcz_view view, uint32_t tried, uint32_t guess,
                             uint32_t other, uint32_t thinning) {
    const uint32_t shorter = min_u32(guess, other);
    const uint32_t longer = max_u32(guess, other);
    const uint32_t count = tried + (longer > tried) + (shorter > tried && shorter != longer);
    TEAM_WARPS (i, count) {
        const uint32_t stride = i < tried ? i + 1 : i + 1 < count ? shorter : longer;
        WARP_FOR (batch, (uint32_t)SPOTS / WINDOWS_AT_ONCE >> thinning) {
            const uint32_t first = batch * WINDOWS_AT_ONCE << thinning;
            uint32_t runs[WINDOWS_AT_ONCE];
            EACH (j, WINDOWS_AT_ONCE)
                runs[j] = (state->places[first + (j << thinning)] + WINDOW_TARGET) >>
                          lowest_bit(view.step);
            BY_WIDTH(view.step, cost_runs, view, stride, runs, WINDOWS_AT_ONCE);
            ROLLED for (uint32_t j = 0; j < (uint32_t)WINDOWS_AT_ONCE << thinning; j++)
                state->stride_costs[i][first + j] =
                (uint16_t)runs[(j >> thinning) % WINDOWS_AT_ONCE];
        }
    }
    team_sync();
    /* Few strides beat the first, and only those need to be compared in turn. */
    uint64_t rivals = 0;
    TEAM_WARPS (i, count - 1) {
        if (clearly_cheaper(state->stride_costs[i + 1], state->stride_costs[0]))
            rivals |= (uint64_t)2 << i;
    }
    uint32_t best = 0;
    for (rivals = team_or(rivals); rivals; rivals &= rivals - 1) {
        const uint32_t i = trailing_zeros64(rivals);
        best = clearly_cheaper(state->stride_costs[i], state->stride_costs[best]) ? i : best;
    }
    team_sync();
    const uint32_t stride = best < tried ? best + 1 : best + 1 < count ? shorter : longer;
    return stride <= SHORT_STRIDES || stride_holds(state, view, stride, best) ? stride : 1;
}

#endif
