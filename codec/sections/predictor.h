/* Chooses the lags of a series by scoring candidates on samples of it. */
#ifndef LCZ_CODEC_SECTIONS_PREDICTOR_H
#define LCZ_CODEC_SECTIONS_PREDICTOR_H

#include "codec/numeric/word.h"
#include "codec/sections/grades.h"
#include "codec/sections/memory.h"

enum { SPOT_ELEMENTS = 16, SLOPE_CANDIDATE = 1 };
enum { LAG_STRIDE = 1, LAG_ROW, LAG_OTHER_ROW, LAG_PLANE, LAG_ONE };

/* Returns how many lags a candidate has, or more than LCZ_MAX_LAGS where it does not apply. */
TEAM_FN uint32_t candidate_lags(uint32_t candidate, const lcz_series_plan *plan, uint32_t count,
                                bool masked, uint32_t *lags) {
    /* Each hex digit is a LAG_, the first lag on the right. Cheap and common ones come first. */
    static const uint16_t recipes[TEAM_MAX_PREDICTORS] = {
        0x0,   0x1,   0x15, 0x11,  0x21,   0x31, 0x2,  0x215, 0x5,  0x111,
        0x211, 0x221, 0x41, 0x421, 0x2211, 0x4,  0x22, 0x3,   0x25, 0x1111};
    uint32_t recipe = recipes[candidate];
    uint32_t used = 0;
    /* Masked cells hold the value one stride back, so only that difference can come first. */
    bool applies = !masked || recipe == 0 || (recipe & 15) == LAG_STRIDE;
    EACH (i, LCZ_MAX_LAGS) {
        uint32_t name = recipe >> 4 * i & 15;
        lags[i] = name == LAG_STRIDE      ? plan->stride
                  : name == LAG_ROW       ? plan->rows[0]
                  : name == LAG_OTHER_ROW ? plan->rows[1]
                  : name == LAG_PLANE     ? plan->plane
                                          : name == LAG_ONE && plan->stride > 1;
        used += name != 0;
        applies = applies && (name == 0 || (lags[i] != 0 && lags[i] < count));
    }
    return applies ? used : LCZ_MAX_LAGS + 1;
}

/* The first of a few places for a spot that is not wholly masked. */
TEAM_FN uint32_t spot_start(uint32_t spot, uint32_t spots, uint32_t count, const uint32_t *mask) {
    const uint32_t places = sampled_count(count) / SPOT_ELEMENTS;
    const uint32_t first = spot_place(spot, spots, places - 1);
    uint32_t start = first * SPOT_ELEMENTS;
    for (uint32_t attempt = 1; attempt < 4 && mask; attempt++) {
        if ((uint16_t) ~(mask[start / LCZ_GROUP] >> start % LCZ_GROUP))
            break;
        start = min_u32(first + attempt * (places / (4 * spots) + 1), places - 1) * SPOT_ELEMENTS;
    }
    return start;
}

/* The caller places a barrier after it. */
TEAM_FN void list_candidates(lcz_team *team, uint32_t count, const uint32_t *mask,
                             const lcz_series_plan *plan, uint32_t spots) {
    lcz_predictor_search *search = &team->tables.search;
    TEAM_FOR (spot, spots)
        search->starts[spot] = spot_start(spot, spots, count, mask);
    TEAM_FOR (i, plan->predictors) {
        lcz_predictor *candidate = &search->candidates[i];
        candidate->lag_count = candidate_lags(i, plan, count, mask != NULL, candidate->lags);
        /* Where few samples tell anything, neighbours are the best guess. */
        candidate->cost = i == SLOPE_CANDIDATE ? 0 : 256;
    }
}

#define LCZ_TEMPLATE "codec/sections/predictor.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Leaves the median of a sample in team->centre, and clears team->counter. */
TEAM_FN void W(find_centre)(lcz_team *team, const WORD *elements, uint32_t count) {
    WORD *samples = (WORD *)team->tables.search.samples;
    TEAM_FOR (i, LCZ_GROUP)
        samples[i] = elements[spot_place(i, LCZ_GROUP, sampled_count(count) - 1)];
    team_sync();
    TEAM_FOR (i, LCZ_GROUP) {
        const SIGNED_WORD own = (SIGNED_WORD)(samples[i] - samples[0]);
        uint32_t below = 0;
        EACH (j, LCZ_GROUP) {
            const SIGNED_WORD other = (SIGNED_WORD)(samples[j] - samples[0]);
            below += (other < own) | ((other == own) & (j < i));
        }
        if (below == LCZ_GROUP / 2) {
            team->centre = samples[i];
            team->counter = 0;
        }
    }
    team_sync();
}

/* The differences of TEAM_SAMPLE elements: each subset of the lags gives one term. */
TEAM_FN void W(sample_residuals)(const WORD *elements, uint32_t start, const uint32_t *lags,
                                 uint32_t lag_count, WORD *__restrict residuals) {
    /* By the spot, not the sample, whose size depends on the engine. */
    const uint32_t reach = start - start % SPOT_ELEMENTS;
    for (uint32_t subset = 0; subset < 1U << lag_count; subset += 2) {
        uint32_t back = 0;
        EACH (i, LCZ_MAX_LAGS)
            back += subset >> i & 1 ? lags[i] : 0;
        if (back > reach)
            continue;
        /* The subsets without the first lag and with it. */
        const bool paired = lag_count && back + lags[0] <= reach;
        const WORD sign = (WORD)(1 - 2 * (WORD)(count_bits(subset) & 1));
        const WORD kept = paired ? (WORD) ~(WORD)0 : 0;
        const WORD *terms = elements + start - back;
        const WORD *before = terms - (paired ? lags[0] : 0);
        EACH (i, TEAM_SAMPLE)
            residuals[i] =
                (WORD)(residuals[i] + W(multiply)((WORD)(terms[i] - (before[i] & kept)), sign));
    }
}

/* What four residuals cost an entropy coder, in sixteenths of a bit each. */
TEAM_FN uint32_t W(quad_cost)(const WORD *residuals) {
    uint32_t sum = 2;
#if WIDTH == 8
    uint64_t all = 0;
    EACH (i, 4)
        all |= W(zigzag)(residuals[i]);
    const uint32_t shift = minus_or_zero(bit_length64(all), 29);
#else
    const uint32_t shift = 0;
#endif
    EACH (i, 4)
        sum += min_u32((uint32_t)(W(zigzag)(residuals[i]) >> shift), (1U << 30) - 1);
    const uint32_t length = bit_length32(sum);
    return 16 * (shift + length - 1) + (sum << (32 - length) >> 27 & 15);
}

TEAM_FN uint32_t W(sample_cost)(const WORD *elements, uint32_t start, const uint32_t *mask,
                                const uint32_t *lags, uint32_t lag_count, WORD centre,
                                uint32_t *weight) {
    uint32_t cost = 0;
    WORD residuals[TEAM_SAMPLE];
    EACH (i, TEAM_SAMPLE)
        residuals[i] = lag_count ? 0 : (WORD)(0 - centre);
    W(sample_residuals)(elements, start, lags, lag_count, residuals);
    uint32_t coded = mask ? ~mask[start / LCZ_GROUP] >> start % LCZ_GROUP : UINT32_MAX;
    EACH (quad, TEAM_SAMPLE / 4) {
        uint32_t cells = count_bits(coded >> 4 * quad & 15);
        cost += cells * W(quad_cost)(residuals + 4 * quad);
        *weight += cells;
    }
    return cost;
}

/* Each warp takes a few samples through all candidates. */
TEAM_FN void W(score_candidates)(lcz_team *team, const WORD *elements, const uint32_t *mask,
                                 const lcz_series_plan *plan, uint32_t spots) {
    lcz_predictor_search *search = &team->tables.search;
    const uint32_t slices = spots * (SPOT_ELEMENTS / TEAM_SAMPLE) / WARP_SAMPLES;
    TEAM_WARPS (slice, slices) {
        for (uint32_t index = 0; index < plan->predictors; index++) {
            lcz_predictor *candidate = &search->candidates[index];
            const uint32_t lag_count = candidate->lag_count;
            const uint32_t lags[LCZ_MAX_LAGS] = {candidate->lags[0], candidate->lags[1],
                                                 candidate->lags[2], candidate->lags[3]};
            if (lag_count > LCZ_MAX_LAGS)
                continue;
            uint32_t cost = 0;
            uint32_t cells = 0;
            WARP_FOR (i, WARP_SAMPLES) {
                const uint32_t place = (slice * WARP_SAMPLES + i) * TEAM_SAMPLE;
                const uint32_t start =
                    search->starts[place / SPOT_ELEMENTS] + place % SPOT_ELEMENTS;
                cost += W(sample_cost)(elements, start, mask, lags, lag_count, (WORD)team->centre,
                                       &cells);
            }
            /* Each lag is a pass in the decoder, so it has to earn a sixteenth of a bit. */
            cost += lag_count * cells;
            /* Exponents are skewed, and take less than their distance from a centre suggests. */
            cost = warp_sum(cost + (plan->rotated && lag_count ? 6 * cells : 0));
            cells = lag_count ? 0 : warp_sum(cells);
            if (WARP_RANK == 0)
                team_add(&candidate->cost, cost);
            if (WARP_RANK == 0 && cells)
                team_add(&team->counter, cells);
        }
    }
    team_sync();
}

/* Sets the header's lags. Returns the typical size of four residuals together, in whole bits. */
TEAM_STAGE uint32_t W(choose_lags)(lcz_team *team, const WORD *elements, uint32_t count,
                                   const uint32_t *mask, const lcz_series_plan *plan,
                                   lcz_series_header *header) {
    if (plan->predictors == 0) {
        header->lags[0] = plan->stride;
        return BITS;
    }
    const uint32_t spots = min_u32(team->level.spots, round_up(count / 64 + 1, 8));
    list_candidates(team, count, mask, plan, count < SPOT_ELEMENTS ? 0 : spots);
    W(find_centre)(team, elements, count);
    if (count < SPOT_ELEMENTS)
        return BITS;
    W(score_candidates)(team, elements, mask, plan, spots);
    const lcz_predictor *candidates = team->tables.search.candidates;
    uint32_t best = UINT32_MAX;
    WARP_FOR (i, plan->predictors)
        best = candidates[i].lag_count > LCZ_MAX_LAGS ? best
                                                      : min_u32(best, candidates[i].cost << 5 | i);
    best = warp_min(best);
    EACH (i, LCZ_MAX_LAGS)
        header->lags[i] = candidates[best % 32].lags[i];
    const uint32_t weight = team->counter;
    team_sync();
    return weight ? (best >> 5) / (16 * weight) : BITS;
}

#endif
