/* Chooses the ranks of a ranked map: it sorts the histogram of a sample of the elements. */
#ifndef LCZ_CODEC_PLANNER_RANK_SEARCH_H
#define LCZ_CODEC_PLANNER_RANK_SEARCH_H

#include "codec/pages/layout.h"
#include "codec/planner/samples.h"

enum { RANK_SPOTS = 1024, LAST_TIER = 7, LAST_MAGNITUDE_TIER = 5 };
enum { FEWEST_RANKED = 256 }; /* elements of a page that can pay for a ranking */
enum { STRANGER = 13 };       /* a sample this far on is from another spot */
enum { RANK_SPREAD = 36 };    /* sixteenths of a bit that a symbol's spread is to have */

TEAM_FN void weigh_places(lcz_rank_search *search) {
    uint32_t first = LCZ_RANKED_PLACES - 1;
    uint32_t last = 0;
    TEAM_FOR (place, LCZ_RANKED_PLACES) {
        const uint32_t weight = search->counts[place];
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

/* Sorts the places by counting. Returns how many bits of a rank suit a Rice code's low bits. */
TEAM_FN uint32_t order_places(lcz_rank_search *search, uint32_t first, uint32_t used) {
    uint32_t costs[RANK_CLASS_LOGS] = {0};
    TEAM_FOR (i, used) {
        uint32_t order = 0;
        for (size_t other = first; other < (size_t)first + used; other++)
            order += search->keys[other] > search->keys[first + i];
        search->orders[first + i] = (uint8_t)order;
        EACH (log, RANK_CLASS_LOGS)
            costs[log] += search->counts[first + i] * (log + (order >> log));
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

/* Returns how many runs the tiers make. Only the first PLAN_LONG_RUNS are kept. */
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
        for (uint32_t at = team_advance(&runs, group_count(length)); length && at < PLAN_LONG_RUNS;
             length = minus_or_zero(length, LCZ_GROUP))
            search->runs[at++] = (uint8_t)((uint32_t)tiers[place] << RUN_LENGTH_BITS |
                                           (min_u32(length, LCZ_GROUP) - 1));
    }
    team_sync();
    return runs;
}

/* The places are counted, down from `top`. */
TEAM_STAGE void rank_places(lcz_rank_search *search, uint32_t top, uint32_t bits,
                            lcz_field_plan *plan, uint8_t *long_runs) {
    team_state_is_shared(search);
    const uint32_t symbols = ~(UINT32_MAX << bits);
    const uint32_t sign_bits = ranked_sign_bits(plan->map);
    weigh_places(search);
    const uint32_t first = search->first;
    const uint32_t log =
        min_u32(order_places(search, first, minus_or_zero(~search->last + 1, first)), bits - 1);
    /* A class above the largest sample is kept within reach, for those that were not sampled. */
    const uint32_t start = minus_or_zero(first, 1U << log);
    const uint32_t room = long_runs ? PLAN_LONG_RUNS : PLAN_RUNS;
    uint32_t runs = room + 1;
    /* Where runs have no room, tiers join in pairs. The last magnitudes are rare, and just left
     * out. */
    for (uint32_t pass = 0; runs > room && !(pass && sign_bits); pass++) {
        const uint32_t last_tier = (uint32_t)(sign_bits ? LAST_MAGNITUDE_TIER : LAST_TIER) >> pass;
        TEAM_FOR (i, PLAN_LONG_RUNS)
            search->runs[i] = 0;
        runs = list_runs(
            search, start,
            min_u32(find_tiers(search, start, pass ? 1 : log, last_tier), start + symbols + 1));
    }
    runs = min_u32(runs, room);
    plan->ranks.ranking.top = (uint16_t)((top - start) & symbols);
    plan->ranks.ranking.runs = (uint16_t)runs;
    copy_header(plan->ranks.runs, search->runs, PLAN_RUNS);
    TEAM_FOR (i, only_if(runs > PLAN_RUNS, PLAN_LONG_RUNS))
        long_runs[i] = search->runs[i];
    plan->low_bits = (uint8_t)(plan->shift + sign_bits + log);
}

#define LCZ_TEMPLATE "codec/planner/rank_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH < 8

/* Whether the neighbours say nothing about a value, as with weights: those of other spots then
 * predict it as well. `*spread` gets the sixteenths of a bit that such a difference takes. */
TEAM_FN bool W(is_unordered)(const W(samples) * samples, bool magnitudes, uint32_t *spread) {
    uint32_t sums[3] = {0, 0, 0}; /* of the neighbours, of the strangers, and their count */
    TEAM_FOR (i, SAMPLES) {
        const WORD x = samples->own[i];
        const WORD stranger = samples->own[(i + STRANGER) % SAMPLES];
        if (!W(is_pair)(samples, i) || W(is_fill)(samples, stranger))
            continue;
        sums[0] += W(signed_size)((WORD)((WORD)(x - samples->before[i]) << magnitudes));
        sums[1] += W(signed_size)((WORD)((WORD)(x - stranger) << magnitudes));
        sums[2]++;
    }
    team_sums(sums, 3);
    *spread = sums[1] / max_u32(sums[2], 1);
    return sums[2] >= SPOT_RUN && sums[0] + 10 * sums[2] >= sums[1];
}

#if WIDTH == 1
/* Small floats have the same magnitudes under either sign, and packed or coded values have uneven
 * low bits. What is left is integers around a centre, which need no map. Returns the highest
 * symbol. */
TEAM_FN uint32_t W(choose_symbols)(lcz_field_plan *plan, const W(samples) * samples) {
    uint32_t spread;
    if (!W(is_unordered)(samples, false, &spread))
        return 0;
    /* Negatives, their magnitudes, the others', equal nibbles, and all. */
    uint32_t sums[5] = {0, 0, 0, 0, 0};
    TEAM_FOR (i, SAMPLES) {
        const uint32_t x = samples->own[i];
        if (W(is_fill)(samples, samples->own[i]))
            continue;
        sums[4]++;
        sums[0] += x >> 7;
        sums[1] += only_if(x >> 7, x & 127);
        sums[2] += only_if(!(x >> 7), x);
        EACH (j, 4)
            sums[3] += (x ^ samples->own[(i + STRANGER + j) % SAMPLES]) % 16 == 0;
    }
    team_sums(sums, 5);
    const uint32_t gap = sums[1] / max_u32(sums[0], 1) - sums[2] / max_u32(sums[4] - sums[0], 1);
    const bool magnitudes = plan->map == LCZ_MAP_ROTATED && gap + 8 <= 16;
    plan->map = magnitudes                  ? LCZ_MAP_RANKED_MAGNITUDES
                : 5 * sums[3] > 2 * sums[4] ? LCZ_MAP_RANKED
                                            : LCZ_MAP_IDENTITY;
    plan->shift = 0;
    return 255U >> magnitudes;
}
#else
/* The shift leaves a few dozen symbols with most of the weight. Returns the highest to count. */
TEAM_FN uint32_t W(choose_symbols)(lcz_field_plan *plan, const W(samples) * samples) {
    const uint32_t least = BITS - 1 - LCZ_RANKED_MAX_SYMBOL_BITS;
    uint32_t spread;
    uint32_t sums[2] = {0, 0}; /* of the symbols that are not zero, and their count */
    if (plan->map != LCZ_MAP_ROTATED || plan->shift || !W(is_unordered)(samples, true, &spread))
        return 0;
    const uint32_t shift = minus_or_zero(spread, RANK_SPREAD) / 16;
    /* The spread of noise is BITS - 2.5, and ranks would only add to it. */
    if (shift + 1 < least || spread > 16 * (BITS - 3))
        return 0;
    plan->map = LCZ_MAP_RANKED_MAGNITUDES;
    plan->shift = (uint8_t)max_u32(shift, least);
    TEAM_FOR (i, SAMPLES) {
        const uint32_t symbol = (uint32_t)(samples->own[i] & (WORD)~W(top_bit)()) >> plan->shift;
        sums[0] += symbol;
        sums[1] += symbol != 0;
    }
    team_sums(sums, 2);
    /* Unlike the largest, the mean hardly moves for a wild value. */
    return min_u32(sums[0] / max_u32(sums[1], 1) + LCZ_RANKED_PLACES / 2,
                   (W(top_bit)() - 1U) >> plan->shift);
}
#endif

TEAM_FN void W(choose_ranks)(lcz_rank_search *search, lcz_view view, const W(samples) * samples,
                             lcz_field_plan *plan, uint8_t *long_runs) {
    W(samples) kept = *samples;
    kept.has_fill &= plan->mask == LCZ_MASK_FILL || W(is_mostly_zeros)(samples);
    if (kept.has_fill &&
        min_u32(view.count, LCZ_PAGE_BYTES / WIDTH) * kept.others < FEWEST_RANKED * SAMPLES)
        return;
    /* A rank takes a bit at least, where the groups within a run of one value take none. */
    if (!kept.has_fill && kept.others < SAMPLES * 2 / 3 &&
        kept.pairs > kept.others * (kept.others + SAMPLES / 4) / SAMPLES)
        return;
    const uint32_t top = W(choose_symbols)(plan, &kept);
    if (!map_is_ranked(plan->map))
        return;
    const uint32_t bits = ranked_symbol_bits(plan->map, plan->shift, WIDTH);
    TEAM_FOR (i, offsetof(lcz_rank_search, first) / 4)
        store_word_4((uint8_t *)search + 4 * i, 0);
    if (TEAM_RANK == 0)
        search->first = search->last = search->end = UINT32_MAX;
    team_sync();
    TEAM_FOR (spot, only_if(view.count >= SPOT_RUN, RANK_SPOTS)) {
        WORD run[SPOT_RUN];
        const uint32_t first = spot_place(spot, RANK_SPOTS, sampled_count(view.count) - SPOT_RUN);
        W(gather_run)(view, first, 1, SPOT_RUN, run);
        EACH (i, SPOT_RUN) {
            const uint32_t place =
                (top - (uint32_t)(run[i] >> plan->shift)) & ~(UINT32_MAX << bits);
            if (place < LCZ_RANKED_PLACES && !W(is_fill)(&kept, run[i]))
                team_add(&search->counts[place], 1);
        }
    }
    team_sync();
    rank_places(search, top, bits, plan,
                WIDTH == 1 && plan->map == LCZ_MAP_RANKED ? long_runs : NULL);
}

#endif
