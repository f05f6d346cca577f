/* Confirms that a region has its span's view and stride, at a small part of a search's cost. The
 * differences of single bytes at the right lag cost about as much as those of the true elements,
 * whatever these are, so bytes at a few lags stand in for all other views. */
#ifndef LCZ_CODEC_PLANNER_VIEW_CHECK_H
#define LCZ_CODEC_PLANNER_VIEW_CHECK_H

#include "codec/planner/windows.h"

enum { RIVAL_LAGS = 8, STRETCH_SPOTS = 4 };
enum { TELLING_COST = 24 }; /* sixteenths of a bit for each byte */
/* In bits: what one spot's costs differ by anyway, and the most that it may count for. */
enum { SPOT_CHANCE = 12, SPOT_VOTE = 16 };

/* All views are scored on the span's windows. Cheap data tells too little of its view, and a
 * stretch that prefers another one holds another type. */
TEAM_FN uint8_t judge_span(const lcz_view_state *state, uint32_t view, uint32_t stride) {
    if (stride > SHORT_STRIDES)
        return SPAN_UNCLEAR;
    const bool floats = has_floats(state, view, 31);
    bool unclear = !floats && state->totals[view] < TELLING_COST * SPOTS * WINDOW_SCORED;
    TEAM_PARTS (stretch, floats ? 0 : SPOTS / STRETCH_SPOTS) {
        uint32_t least = UINT32_MAX;
        uint32_t own = 0;
        PART_FOR (other, VIEWS) {
            uint32_t sum = 0;
            bool all_floats = shape_of(other).width >= 4 && other != view;
            EACH (i, STRETCH_SPOTS) {
                sum += state->costs[other][stretch * STRETCH_SPOTS + i];
                all_floats &= spot_has_floats(state, other, stretch * STRETCH_SPOTS + i);
            }
            sum -= only_if(all_floats, sum * 5 / 16);
            least = min_u32(least, sum);
            own += only_if(other == view, sum);
        }
        least = part_min(least);
        unclear |= part_sum(own) > least + least / 4 + 8 * STRETCH_SPOTS * WINDOW_SCORED;
    }
    return team_any(unclear) ? SPAN_UNCLEAR : floats ? SPAN_FLOATS : SPAN_PLAIN;
}

/* 1, 2, 3, 4, 6, 8, 12 and 24 bytes. */
TEAM_FN uint32_t rival_lag(uint32_t rival) {
    return (uint32_t)(UINT64_C(0x180C080604030201) >> 8 * rival) & 255;
}

/* The bit lengths of four bytes' differences, summed. Their top bits may be signs, and stay out. */
TEAM_FN uint32_t byte_difference_bits(uint32_t own, uint32_t before) {
    const uint32_t tops = packed_tops(8);
    uint32_t bits = packed_zigzag(((own | tops) - (before & ~tops)) << 1 & 0xFEFEFEFEU, 8);
    bits |= bits >> 1 & 0x7F7F7F7FU;
    bits |= bits >> 2 & 0x3F3F3F3FU;
    bits |= bits >> 4 & 0x0F0F0F0FU;
    return count_bits(bits);
}

TEAM_FN uint32_t window_bytes_cost(const uint8_t *window, uint32_t lag) {
    uint32_t own[WINDOW_SCORED / 4];
    uint32_t before[WINDOW_SCORED / 4];
    uint32_t cost = 0;
    window_elements_4(window + WINDOW_TARGET, false, own);
    window_elements_4(window + WINDOW_TARGET - lag, false, before);
    EACH (i, WINDOW_SCORED / 4)
        cost += byte_difference_bits(own[i], before[i]);
    return cost;
}

/* Whether the bytes at `lag` take a little less than `costs` all over, or much less in places.
 * Called by a whole part. */
TEAM_FN bool is_undercut(const lcz_view_state *state, const uint16_t *costs, uint32_t lag,
                         bool in_places) {
    uint32_t sums = 0; /* own, and 16 bits up the rival's */
    uint32_t gains = 0;
    PART_FOR (spot, SPOTS) {
        const uint32_t rival = window_bytes_cost(state->windows[spot], lag);
        sums += costs[spot] + (rival << 16);
        gains += min_u32(minus_or_zero(costs[spot], rival + SPOT_CHANCE), SPOT_VOTE);
    }
    sums = part_sum(sums);
    gains = part_sum(gains);
    return (sums >> 16) * 33 / 32 + SPOTS < (sums & 0xFFFF) ||
           (in_places && gains > 5 * SPOT_VOTE / 2);
}

/* Whether the elements cost clearly more than their `bytes`, which shows a wrong alignment, byte
 * order or width. Called by a whole part. */
TEAM_FN bool splits_elements(const lcz_view_state *state, view_shape shape, uint32_t lag,
                             const uint16_t *bytes) {
    uint32_t losses = 0;
    PART_FOR (spot, shape.width > 1 ? SPOTS : 0) {
        const uint8_t *target = state->windows[spot] + WINDOW_TARGET + shape.head;
        const uint32_t bits = BY_WIDTH(shape.width, window_bits, target, shape.big_endian, lag);
        losses += min_u32(minus_or_zero(bits, bytes[spot] * 9U / 8 + SPOT_VOTE), SPOT_VOTE);
    }
    return part_sum(losses) > 3 * SPOT_VOTE / 2;
}

/* Called by a whole part. */
TEAM_FN bool strays_from_floats(const lcz_view_state *state, view_shape shape, uint32_t lag) {
    uint32_t strays = 0;
    PART_FOR (spot, SPOTS) {
        const uint8_t *target = state->windows[spot] + WINDOW_TARGET + shape.head;
        strays += shape.width == 4 ? window_lacks_floats_4(target, shape.big_endian, lag)
                                   : window_lacks_floats_8(target, shape.big_endian, lag);
    }
    return part_sum(strays) >= SPOTS / 8;
}

/* The windows are taken. Floats are plain to see, so they only need rivals for their stride. */
TEAM_FN bool confirm_view(lcz_view_state *state, lcz_survey survey) {
    const view_shape shape = shape_of(survey.view);
    const uint32_t lag = survey.stride * shape.width;
    const bool floats = survey.verdict == SPAN_FLOATS;
    uint16_t *bytes = state->stride_costs[0];
    if (survey.verdict == SPAN_UNCLEAR)
        return false;
    TEAM_FOR (spot, SPOTS)
        bytes[spot] = (uint16_t)window_bytes_cost(state->windows[spot], lag);
    team_sync();
    bool doubt = false;
    TEAM_PARTS (i, RIVAL_LAGS + 1U) {
        if (i == RIVAL_LAGS)
            doubt |= floats ? strays_from_floats(state, shape, lag)
                            : splits_elements(state, shape, lag, bytes);
        else if (rival_lag(i) != lag && !(floats && rival_lag(i) & (shape.width - 1)))
            doubt |= is_undercut(state, bytes, rival_lag(i), !floats);
    }
    return !team_any(doubt);
}

/* After confirm_view: whether the two halves of the windows cost about the same. */
TEAM_FN bool halves_match(const lcz_view_state *state) {
    uint32_t sums = 0; /* of the first half, and 16 bits up of the second */
    PART_FOR (spot, SPOTS)
        sums += (uint32_t)state->stride_costs[0][spot] << (spot < SPOTS / 2 ? 0 : 16);
    sums = part_sum(sums);
    team_sync();
    const uint32_t least = min_u32(sums >> 16, sums & 0xFFFF);
    return max_u32(sums >> 16, sums & 0xFFFF) <= least + least / 4 + SPOTS;
}

#endif
