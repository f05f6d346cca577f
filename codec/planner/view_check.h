/* Confirms that a region has its span's view and stride, at a small part of a search's cost. The
 * differences of single bytes at the right lag cost about as much as those of the true elements,
 * whatever these are, so bytes at a few lags stand in for all other views. */
#ifndef LCZ_CODEC_PLANNER_VIEW_CHECK_H
#define LCZ_CODEC_PLANNER_VIEW_CHECK_H

#include "codec/numeric/packed_lanes.h"
#include "codec/planner/windows.h"

enum { RIVAL_LAGS = 8, STRETCH_SPOTS = 4 };
enum { TELLING_COST = 24 }; /* sixteenths of a bit for each byte */
/* In bits: what one spot's costs differ by anyway, and the most that it may count for. */
enum { SPOT_CHANCE = 12, SPOT_VOTE = 16 };

/* Whether one view clearly suits all of a span, and whether its elements are then floats. */
enum { SPAN_UNCLEAR, SPAN_PLAIN, SPAN_FLOATS };

/* All views are scored on the span's windows. Cheap data tells too little of its view, and a
 * stretch that prefers another one holds another type. */
TEAM_FN uint32_t judge_span(const lcz_view_state *state, uint32_t view, uint32_t stride) {
    if (stride > SHORT_STRIDES)
        return SPAN_UNCLEAR;
    const bool floats = has_floats(state, view, 31);
    bool unclear = !floats && state->totals[view] < TELLING_COST * SPOTS * WINDOW_SCORED;
    TEAM_WARPS (stretch, floats ? 0 : SPOTS / STRETCH_SPOTS) {
        uint32_t least = UINT32_MAX;
        uint32_t own = 0;
        WARP_FOR (other, VIEWS) {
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
        least = warp_min(least);
        unclear |= warp_sum(own) > least + least / 4 + 8 * STRETCH_SPOTS * WINDOW_SCORED;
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

TEAM_FN uint32_t glimpse_bytes_cost(const uint8_t *glimpse, uint32_t lag) {
    uint32_t own[WINDOW_SCORED / 4];
    uint32_t before[WINDOW_SCORED / 4];
    uint32_t cost = 0;
    window_elements_4(glimpse + GLIMPSE_TARGET, false, own);
    window_elements_4(glimpse + GLIMPSE_TARGET - lag, false, before);
    EACH (i, WINDOW_SCORED / 4)
        cost += byte_difference_bits(own[i], before[i]);
    return cost;
}

/* Whether the bytes at `lag` take a little less than `costs` all over, or much less in places. */
TEAM_FN bool is_undercut(lcz_glimpse *glimpses, const uint32_t *costs, uint32_t lag,
                         bool in_places) {
    uint32_t sums = 0; /* own, and 16 bits up the rival's */
    uint32_t gains = 0;
    WARP_FOR (spot, SPOTS) {
        const uint32_t rival = glimpse_bytes_cost(glimpses[spot], lag);
        sums += costs[WARP_SLOT(spot)] + (rival << 16);
        gains += min_u32(minus_or_zero(costs[WARP_SLOT(spot)], rival + SPOT_CHANCE), SPOT_VOTE);
    }
    sums = warp_sum(sums);
    gains = warp_sum(gains);
    return (sums >> 16) * 33 / 32 + 2 * SPOTS < (sums & 0xFFFF) ||
           (in_places && gains > 5 * SPOT_VOTE / 2);
}

/* Whether the elements cost clearly more than their `bytes`, which shows a wrong alignment, byte
 * order or width. */
TEAM_FN bool splits_elements(lcz_glimpse *glimpses, view_shape shape, uint32_t lag,
                             const uint32_t *bytes) {
    uint32_t losses = 0;
    WARP_FOR (spot, shape.width > 1 ? SPOTS : 0) {
        const uint8_t *target = glimpses[spot] + GLIMPSE_TARGET + shape.head;
        const uint32_t bits = BY_WIDTH(shape.width, window_bits, target, shape.big_endian, lag);
        losses +=
            min_u32(minus_or_zero(bits, bytes[WARP_SLOT(spot)] * 9U / 8 + SPOT_VOTE), SPOT_VOTE);
    }
    return warp_sum(losses) > 3 * SPOT_VOTE / 2;
}

TEAM_FN bool strays_from_floats(lcz_glimpse *glimpses, view_shape shape, uint32_t lag) {
    uint32_t strays = 0;
    WARP_FOR (spot, SPOTS) {
        const uint8_t *target = glimpses[spot] + GLIMPSE_TARGET + shape.head;
        strays += shape.width == 4 ? window_lacks_floats_4(target, shape.big_endian, lag)
                                   : window_lacks_floats_8(target, shape.big_endian, lag);
    }
    return warp_sum(strays) >= SPOTS / 8;
}

/* Each lane takes the glimpse that it will look at, so no barrier is needed. */
TEAM_FN void take_glimpses(lcz_glimpse *glimpses, const uint8_t *src, uint32_t size) {
    const lcz_view words = {(uint8_t *)src + WINDOW_TARGET - GLIMPSE_TARGET, size / 8, 8, false};
    WARP_FOR (spot, SPOTS) {
        uint64_t taken[GLIMPSE_BYTES / 8];
        gather_run_8(words, window_place(src, size, spot) / 8, 1, GLIMPSE_BYTES / 8, taken);
        EACH (i, GLIMPSE_BYTES / 8)
            store_word_8(glimpses[spot] + 8 * i, taken[i]);
    }
}

/* Called by a whole warp. Returns 0 if the view is in doubt, and else a measure of the region's
 * cost. Floats are plain to see, so they only need rivals for their stride. */
TEAM_FN uint32_t check_region(lcz_glimpse *glimpses, view_shape shape, uint32_t lag, bool floats) {
    uint32_t bytes[WARP_SHARE(SPOTS)] = {0};
    uint32_t cost = 0;
    WARP_FOR (spot, SPOTS)
        cost += bytes[WARP_SLOT(spot)] = glimpse_bytes_cost(glimpses[spot], lag);
    bool doubt = floats ? strays_from_floats(glimpses, shape, lag)
                        : splits_elements(glimpses, shape, lag, bytes);
    ROLLED for (uint32_t i = 0; i < RIVAL_LAGS && !doubt; i++) {
        if (rival_lag(i) != lag && !(floats && rival_lag(i) & (shape.width - 1)))
            doubt = is_undercut(glimpses, bytes, rival_lag(i), !floats);
    }
    cost = warp_sum(cost) + 8 * SPOTS;
    return doubt ? 0 : cost;
}

/* Returns lcz_survey's `confirmed`, and 16 bits up its `paired`. Only whole regions of the shortest
 * kind pair up. */
TEAM_STAGE uint32_t check_regions(lcz_check_state *state, const uint8_t *src, uint32_t size,
                                  uint32_t region, uint32_t view, uint32_t stride, bool floats) {
    team_state_is_shared(state);
    const view_shape shape = shape_of(view);
    const uint32_t count = (size + region - PLAN_MIN_BYTES) >> lowest_bit(region);
    for (uint32_t first = 0; first < count; first += CHECKS_AT_ONCE) {
        TEAM_WARPS (i, min_u32(count - first, CHECKS_AT_ONCE)) {
            const uint32_t at = (first + i) * region;
            take_glimpses(state->glimpses[i], src + at, min_u32(size - at, region));
            const uint32_t cost =
                check_region(state->glimpses[i], shape, stride * shape.width, floats);
            if (WARP_RANK == 0)
                state->costs[first + i] = cost;
        }
    }
    team_sync();
    const uint32_t pairable =
        region == PLAN_SHORTEST_REGION ? size / (2 * PLAN_SHORTEST_REGION) * 2 : 0;
    uint32_t masks = 0;
    WARP_FOR (i, count) {
        const uint32_t twin = i < pairable ? state->costs[i ^ 1] : 0;
        const uint32_t least = min_u32(state->costs[i], twin);
        const bool alike = least && max_u32(state->costs[i], twin) <= least + least / 4;
        masks += ((uint32_t)(state->costs[i] != 0) | (uint32_t)alike << 16) << i;
    }
    masks = warp_sum(masks);
    team_sync();
    return masks;
}

#endif
