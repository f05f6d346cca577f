/* Chooses a field's predictor from samples of its integers. Each warp scores one pair of lags, with
 * differences of every order on top. */
#ifndef LCZ_CODEC_PAGES_PREDICTOR_H
#define LCZ_CODEC_PAGES_PREDICTOR_H

#include "codec/numeric/elements.h"
#include "codec/pages/choices.h"

enum {
    SPOT_TARGETS = 4,
    SPOT_SPAN = LCZ_PAGE_MAX_ORDER + SPOT_TARGETS,
    /* The first task scores a bias alone, and the others a pair of lags each. */
    PREDICTOR_TASKS = 7,
    PREDICTOR_MIN_COUNT = 16,
};

typedef struct {
    uint64_t samples[LCZ_GROUP];
    uint64_t centre;
    uint32_t keys[PREDICTOR_TASKS]; /* a cost, above the task and the order */
} lcz_predictor_scores;

typedef struct {
    uint32_t count;             /* of the elements that are kept */
    uint32_t total;             /* of all elements */
    const lcz_kept_group *kept; /* null without a mask, or without rows */
    uint32_t rows[SURVEY_ROWS];
    uint32_t column; /* the elements in one, or 0 if there is only one */
    uint32_t spots;  /* a power of two */
} lcz_predictor_job;

/* For a list beside the field's own integers. */
TEAM_FN lcz_predictor_job side_job(uint32_t count) {
    const lcz_predictor_job job = {count, count, NULL, {0, 0}, 0, LCZ_GROUP};
    return job;
}

TEAM_FN lcz_predictor_job field_job(const lcz_page_cut *cut, uint32_t kept, uint32_t spots) {
    const uint32_t records = cut->shape.records;
    const lcz_predictor_job job = {
        kept,
        records * cut->columns,
        NULL,
        {cut->rows[0], cut->rows[1]},
        only_if(cut->columns > 1 && records <= LCZ_PAGE_MAX_LAG, records),
        spots};
    return job;
}

/* It ends with a barrier. */
TEAM_FN const lcz_kept_group *list_kept_groups(lcz_kept_group *list, const uint32_t *mask,
                                               uint32_t count) {
    uint32_t before = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        const uint32_t kept =
            group < group_count(count) ? ~mask[group] & group_bits(group, count) : 0;
        const lcz_kept_group own = {kept, team_advance(&before, count_bits(kept))};
        list[group] = own;
    }
    team_sync();
    return list;
}

TEAM_FN bool has_lags(const lcz_predictor_job *job) {
    return (job->rows[0] | job->rows[1] | job->column) != 0;
}

/* Returns whether the task applies. */
TEAM_FN bool task_lags(const lcz_predictor_job *job, uint32_t task, uint32_t *lags) {
    const uint32_t row = job->rows[0];
    lags[0] = task == 2 || task == 4 ? row : task == 3 ? job->rows[1] : task > 4 ? job->column : 0;
    lags[1] = task == 4 || task == 6 ? row : 0;
    return task < 2 || (lags[0] && (task != 6 || row));
}

/* The first of a spot's targets. The jitter keeps the spots off the data's periods. */
TEAM_FN uint32_t spot_target(uint32_t spot, uint32_t spots, uint32_t count) {
    const uint32_t fraction = (spot << 8 | (spot * 0x9E3779B1U) >> 24) << 8 >> lowest_bit(spots);
    return SPOT_TARGETS * (1 + (fraction * (count / SPOT_TARGETS - 1) >> 16));
}

/* Where the kept element number `index` stands among all. */
TEAM_FN uint32_t place_of_kept(const lcz_predictor_job *job, uint32_t index) {
    uint32_t group = 0;
    ROLLED for (uint32_t left = group_count(job->total); left > 1; left -= left / 2) group +=
        job->kept[group + left / 2].before <= index ? left / 2 : 0;
    return group * LCZ_GROUP + place_of_bit(job->kept[group].kept, index - job->kept[group].before);
}

/* The first of the SPOT_SPAN elements that lie `lag` before those from `place` on, or UINT32_MAX
 * where there are none. Under a mask it is enough that the first target has one. */
TEAM_FN uint32_t span_before(const lcz_predictor_job *job, uint32_t place, uint32_t lag) {
    if (lag > place)
        return UINT32_MAX;
    if (!job->kept)
        return place - lag;
    const uint32_t target = place - lag + LCZ_PAGE_MAX_ORDER;
    const lcz_kept_group group = job->kept[target / LCZ_GROUP];
    const uint32_t index = kept_before(group, target);
    return group.kept >> target % LCZ_GROUP & 1 && index >= LCZ_PAGE_MAX_ORDER &&
                   index + SPOT_TARGETS <= job->count
               ? index - LCZ_PAGE_MAX_ORDER
               : UINT32_MAX;
}

#define LCZ_TEMPLATE "codec/pages/predictor.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* A warp finds the median of a sample, and returns what the spots cost: with that as their bias, or
 * above a set low bit as they are, without a sign. */
TEAM_FN uint32_t W(score_centre)(lcz_predictor_scores *scores, const WORD *elements,
                                 const lcz_predictor_job *job) {
    SIGNED_WORD *samples = (SIGNED_WORD *)scores->samples;
    const WORD first = W(element_at)(elements, 0);
    WARP_FOR (i, LCZ_GROUP)
        samples[i] =
            (SIGNED_WORD)(W(element_at)(elements, spot_target(i, LCZ_GROUP, job->count) - 1) -
                          first);
    warp_sync();
    uint32_t median = UINT32_MAX;
    WARP_FOR (i, LCZ_GROUP) {
        uint32_t up_to = 0;
        EACH (j, LCZ_GROUP)
            up_to += samples[j] <= samples[i];
        median = min_u32(median, up_to > LCZ_GROUP / 2 ? up_to << 8 | i : UINT32_MAX);
    }
    const WORD centre = (WORD)(first + (WORD)samples[warp_min(median) & 255]);
    uint32_t cost = 0;
    uint32_t plain_cost = 0;
    WARP_FOR (spot, job->spots) {
        const uint32_t target = spot_target(spot, job->spots, job->count);
        WORD residuals[SPOT_TARGETS];
        WORD plain[SPOT_TARGETS];
        UNROLLED (i, SPOT_TARGETS) {
            const WORD x = W(element_at)(elements, target + i);
            residuals[i] = (WORD)(x - centre);
            plain[i] = W(unzigzag)(x);
        }
        cost += W(quad_cost)(residuals);
        plain_cost += W(quad_cost)(plain);
    }
    if (WARP_RANK == 0)
        scores->centre = centre;
    return min_u32(warp_sum(cost) << 5, warp_sum(plain_cost) << 5 | 1);
}

/* The differences at the lags: each subset of them gives one term. */
TEAM_FN void W(take_spot)(const WORD *elements, const lcz_predictor_job *job, const uint32_t *lags,
                          uint32_t target, WORD *span) {
    const WORD bias = W(element_at)(elements, 0);
    UNROLLED (i, SPOT_SPAN)
        span[i] = (WORD)(W(element_at)(elements, target - LCZ_PAGE_MAX_ORDER + i) - bias);
    if (!lags[0])
        return;
    const uint32_t place = (job->kept ? place_of_kept(job, target) : target) - LCZ_PAGE_MAX_ORDER;
    ROLLED for (uint32_t subset = 1; subset < (lags[1] ? 4U : 2U); subset++) {
        const uint32_t first =
            span_before(job, place, only_if(subset & 1, lags[0]) + only_if(subset & 2, lags[1]));
        if (first == UINT32_MAX)
            continue;
        UNROLLED (i, SPOT_SPAN) {
            const WORD term = (WORD)(W(element_at)(elements, first + i) - bias);
            span[i] = (WORD)(subset == 3 ? span[i] + term : span[i] - term);
        }
    }
}

/* A warp returns the cost of the best order on top of the lags, above that order. A pass of the
 * decoder has to earn its time: a sixteenth of a bit, and a lag twice that. */
TEAM_FN uint32_t W(score_lags)(const WORD *elements, const lcz_predictor_job *job,
                               const uint32_t *lags) {
    uint32_t costs[LCZ_PAGE_MAX_ORDER + 1] = {0, 0, 0, 0};
    WARP_FOR (spot, job->spots) {
        WORD span[SPOT_SPAN];
        W(take_spot)(elements, job, lags, spot_target(spot, job->spots, job->count), span);
        UNROLLED (order, LCZ_PAGE_MAX_ORDER + 1) {
            costs[order] += W(quad_cost)(span + LCZ_PAGE_MAX_ORDER);
            UNROLLED (back, SPOT_SPAN - 1)
                span[SPOT_SPAN - 1 - back] =
                    (WORD)(span[SPOT_SPAN - 1 - back] - span[SPOT_SPAN - 2 - back]);
        }
    }
    const uint32_t passes = only_if(lags[0], 2) + only_if(lags[1], 2);
    uint32_t best = UINT32_MAX;
    UNROLLED (order, LCZ_PAGE_MAX_ORDER + 1) {
        const uint32_t cost = warp_sum(costs[order]) + (passes + order) * job->spots;
        best = min_u32(best, order || passes ? cost << 5 | order : UINT32_MAX);
    }
    return best;
}

/* Counts and the like have nothing below their median, and so need no sign. */
TEAM_FN bool W(has_any_below)(const lcz_predictor_scores *scores, const WORD *elements,
                              uint32_t count) {
    const WORD centre = (WORD)scores->centre;
    const SIGNED_WORD own = (SIGNED_WORD)(centre - W(element_at)(elements, 0));
    WORD signs = 0;
    WARP_FOR (i, LCZ_GROUP)
        signs |= ((const SIGNED_WORD *)scores->samples)[i] < own;
    if (warp_sum((uint32_t)signs))
        return true;
    TEAM_FOR (i, count)
        signs |= (WORD)(W(element_at)(elements, i) - centre);
    return team_any(signs >> (BITS - 1));
}

/* The caller places a barrier before `scores` or the elements change. */
TEAM_FN lcz_page_predictor W(choose_predictor)(lcz_predictor_scores *scores, const WORD *elements,
                                               const lcz_predictor_job *job) {
    lcz_page_predictor predictor = {job->count ? W(element_at)(elements, 0) : 0U, {0, 0}, 0, true};
    if (job->count < PREDICTOR_MIN_COUNT)
        return predictor;
    TEAM_WARPS (task, PREDICTOR_TASKS) {
        uint32_t lags[LCZ_PAGE_LAGS];
        uint32_t key = UINT32_MAX;
        if (task_lags(job, task, lags))
            key = task ? W(score_lags)(elements, job, lags) | task << 2
                       : W(score_centre)(scores, elements, job);
        if (WARP_RANK == 0)
            scores->keys[task] = key;
    }
    team_sync();
    uint32_t best = UINT32_MAX;
    UNROLLED (task, PREDICTOR_TASKS)
        best = min_u32(best, scores->keys[task]);
    if ((best & 31) == 1)
        return no_predictor();
    (void)task_lags(job, best >> 2 & 7, predictor.lags);
    predictor.order = best & 3;
    if ((best & 31) == 0) {
        predictor.bias = scores->centre;
        predictor.zigzag = W(has_any_below)(scores, elements, job->count);
    }
    return predictor;
}

#endif
