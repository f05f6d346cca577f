/* Chooses the ranks of a ranked map: it sorts the histogram of a sample of the elements. */
#ifndef LCZ_CODEC_PAGES_RANKING_H
#define LCZ_CODEC_PAGES_RANKING_H

#include "codec/numeric/elements.h"
#include "codec/numeric/maps/ranked.h"
#include "codec/pages/choices.h"

enum { RANK_SAMPLES = 4096, RANK_CLASS_LOGS = 7, LAST_TIER = 7 };

typedef struct {
    /* By place, counted down from the plan's top. Each has a neighbour on both sides. */
    uint32_t counts[1 + LCZ_RANKED_PLACES + 1];
    uint32_t keys[LCZ_RANKED_PLACES];
    uint32_t costs[RANK_CLASS_LOGS];
    uint32_t first, last, end; /* the places in use, and those that the runs cover */
    uint8_t orders[LCZ_RANKED_PLACES];
    uint8_t runs[LCZ_RANKED_PLACES] __attribute__((aligned(4))); /* padded with zeros */
} lcz_rank_search;

/* Magnitudes have many symbols of nearly one frequency, which chance would shuffle. */
TEAM_FN void weigh_places(lcz_rank_search *search, bool smooth) {
    uint32_t first = LCZ_RANKED_PLACES - 1;
    uint32_t last = 0;
    TEAM_FOR (place, LCZ_RANKED_PLACES) {
        const uint32_t *counts = search->counts + place;
        const uint32_t weight = 2 * counts[1] + only_if(smooth, counts[0] + counts[2]);
        search->keys[place] = weight << 8 | (255 - place);
        first = weight ? min_u32(first, place) : first;
        last = weight ? place : last;
    }
    first = warp_min(first);
    last = warp_min(~last);
    if (WARP_RANK == 0) {
        team_lower(&search->first, first);
        team_lower(&search->last, last);
    }
    team_sync();
}

/* Sorts the places by counting, and returns how many bits of a rank suit the Rice code's low bits.
 */
TEAM_FN uint32_t order_places(lcz_rank_search *search, uint32_t first, uint32_t used) {
    uint32_t costs[RANK_CLASS_LOGS] = {0};
    TEAM_FOR (i, used) {
        uint32_t order = 0;
        for (size_t other = first; other < (size_t)first + used; other++)
            order += search->keys[other] > search->keys[first + i];
        search->orders[first + i] = (uint8_t)order;
        EACH (log, RANK_CLASS_LOGS)
            costs[log] += search->counts[1 + first + i] * (log + (order >> log));
    }
    EACH (log, RANK_CLASS_LOGS) {
        const uint32_t cost = warp_sum(costs[log]);
        if (WARP_RANK == 0)
            team_add(&search->costs[log], cost);
    }
    team_sync();
    uint32_t best = UINT32_MAX;
    EACH (log, RANK_CLASS_LOGS)
        best = min_u32(best, search->costs[log] << 3 | log);
    return best & 7;
}

/* Turns the orders from `start` on into tiers, and returns where the last tier takes over. */
TEAM_FN uint32_t find_tiers(lcz_rank_search *search, uint32_t start, uint32_t log,
                            uint32_t last_tier) {
    uint32_t end = start;
    TEAM_FOR (place, LCZ_RANKED_PLACES) {
        const uint32_t tier = search->keys[place] >> 8
                                  ? min_u32((uint32_t)search->orders[place] >> log, last_tier)
                                  : last_tier;
        search->orders[place] = (uint8_t)tier;
        end = tier < last_tier ? place + 1 : end;
    }
    end = warp_min(~end);
    if (WARP_RANK == 0)
        team_lower(&search->end, end);
    team_sync();
    return ~search->end;
}

/* Returns how many runs the tiers make. */
TEAM_FN uint32_t list_runs(lcz_rank_search *search, uint32_t start, uint32_t end) {
    const uint8_t *tiers = search->orders;
    uint32_t runs = 0;
    TEAM_ROUNDS (i, end - start) {
        const uint32_t place = start + i;
        uint32_t length = 0;
        if (place < end && (i == 0 || tiers[place] != tiers[place - 1])) {
            while (place + length < end && tiers[place + length] == tiers[place])
                length++;
        }
        for (uint32_t at = team_advance(&runs, group_count(length)); length;
             length = minus_or_zero(length, LCZ_GROUP))
            search->runs[at++] = (uint8_t)((uint32_t)tiers[place] << RUN_LENGTH_BITS |
                                           (min_u32(length, LCZ_GROUP) - 1));
    }
    team_sync();
    return runs;
}

/* Quotients that all stay below 16 need no tail. */
TEAM_FN uint64_t most_without_tail(uint32_t low_bits) {
    return (UINT64_C(16) << low_bits) - 1;
}

TEAM_FN lcz_series_style ranked_style(uint32_t low_bits, bool tail) {
    const lcz_series_style style = {0, (uint8_t)(low_bits + RICE_FIRST_GRADE), tail, true};
    return style;
}

#define LCZ_TEMPLATE "codec/pages/ranking.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH < 8

/* Leaves the runs in `search`, and in `*low_bits` the k that suits the ranks. */
TEAM_FN lcz_ranking W(choose_ranking)(lcz_rank_search *search, const WORD *elements, uint32_t count,
                                      const lcz_field_plan *plan, uint32_t *low_bits) {
    const uint32_t bits = ranked_symbol_bits(plan->map, plan->shift, WIDTH);
    const uint32_t symbols = ~(UINT32_MAX << bits);
    const uint32_t top = (uint32_t)plan->constants.a;
    const uint32_t shift = plan->shift;
    TEAM_FOR (i, sizeof search->counts / 4)
        search->counts[i] = 0;
    TEAM_FOR (i, sizeof search->runs / 4)
        store_word_4(search->runs + 4 * i, 0);
    TEAM_FOR (i, RANK_CLASS_LOGS)
        search->costs[i] = 0;
    if (TEAM_RANK == 0)
        search->first = search->last = search->end = UINT32_MAX;
    team_sync();
    const uint32_t step = (count / RANK_SAMPLES) | 1;
    TEAM_FOR (i, count / step) {
        const uint32_t place =
            (top - (uint32_t)(W(element_at)(elements, i * step) >> shift)) & symbols;
        if (place < LCZ_RANKED_PLACES)
            team_add(&search->counts[1 + place], 1);
    }
    team_sync();
    weigh_places(search, ranked_sign_bits(plan->map) != 0);
    const uint32_t first = search->first;
    const uint32_t log =
        min_u32(order_places(search, first, minus_or_zero(~search->last + 1, first)), bits - 1);
    /* A class above the largest sample is kept within reach, for those that were not sampled. */
    const uint32_t start = minus_or_zero(first, 1U << log);
    const uint32_t end =
        min_u32(find_tiers(search, start, log, ranked_sign_bits(plan->map) ? 4 : LAST_TIER),
                start + symbols + 1);
    const lcz_ranking ranking = {(uint16_t)((top - start) & symbols),
                                 (uint16_t)list_runs(search, start, end)};
    *low_bits = shift + ranked_sign_bits(plan->map) + log;
    return ranking;
}

#endif
