/* Chooses a field's predictor from samples of its integers. Each warp scores one pair of lags, with
 * differences of every order on top. */
#ifndef LCZ_CODEC_PAGES_PREDICTOR_H
#define LCZ_CODEC_PAGES_PREDICTOR_H

#include "codec/numeric/elements.h"
#include "codec/numeric/real.h"
#include "codec/pages/choices.h"

enum {
    PREDICTOR_SPOTS = 32,
    SPOT_TARGETS = 4,
    SPOT_SPAN = LCZ_PAGE_MAX_ORDER + SPOT_TARGETS,
    /* The first task scores a bias alone, and the others a pair of lags each. */
    PREDICTOR_TASKS = 7,
    /* In the place of the second task: first differences that have no sign. */
    RISING = PREDICTOR_TASKS,
    PREDICTOR_MIN_COUNT = 16,
    CENTRE_SAMPLES = 27,
    /* Sixteenths of a bit by which the largest of a group lies closer to its mean without a sign.
     */
    EVEN_SPREAD = 10,
};

/* What the first task finds, in the place of an order. */
enum { AROUND_CENTRE, AS_THEY_ARE, ABOVE_CENTRE };

typedef struct {
    uint64_t samples[CENTRE_SAMPLES];
    uint64_t centre;
    uint32_t keys[PREDICTOR_TASKS]; /* a cost, above the task and the order */
} lcz_predictor_scores;

typedef struct {
    uint32_t count;             /* of the elements that are kept */
    uint32_t total;             /* of all elements */
    const lcz_kept_group *kept; /* null without a mask, or without rows */
    uint32_t rows[SURVEY_ROWS];
    uint32_t column; /* the elements in one, or 0 if there is only one */
    uint32_t highest_order;
    bool packs; /* there will be no Rice codes */
} lcz_predictor_job;

TEAM_FN lcz_predictor_job field_job(const lcz_page_cut *cut, uint32_t kept, uint32_t rice_gain) {
    const uint32_t records = cut->shape.records;
    const uint32_t column = only_if(cut->columns > 1 && records <= LCZ_PAGE_MAX_LAG, records);
    const lcz_predictor_job job = {kept,
                                   records * cut->columns,
                                   NULL,
                                   {cut->rows[0], cut->rows[1]},
                                   column,
                                   LCZ_PAGE_MAX_ORDER,
                                   rice_gain == NEVER_RICE};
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

/* The first of a spot's targets. The jitter keeps the spots off the data's periods. Where a spot
 * has only eight elements, it keeps to those. */
TEAM_FN uint32_t spot_target(uint32_t spot, uint32_t count) {
    const uint32_t quads = count / SPOT_TARGETS;
    const uint32_t jitter =
        (spot * 0x9E3779B1U >> 24) * minus_or_zero(quads / PREDICTOR_SPOTS, 1) >> 8;
    return SPOT_TARGETS * min_u32(1 + spot * quads / PREDICTOR_SPOTS + jitter, quads - 1);
}

/* Where the kept element number `index` stands among all. */
TEAM_FN uint32_t place_of_kept(const lcz_predictor_job *job, uint32_t index) {
    uint32_t group = 0;
    ROLLED for (uint32_t left = group_count(job->total); left > 1; left -= left / 2) {
        group += job->kept[group + left / 2].before <= index ? left / 2 : 0;
    }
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

/* Half of a residual after zigzag, and a quarter. */
TEAM_FN float W(residual_size)(WORD x) {
    return magnitude_4(W(signed_float)(x) + 0.25F);
}

/* What four residuals cost, in sixteenths of a bit each: the top of a float is its logarithm. */
TEAM_FN uint32_t W(spot_cost)(WORD a, WORD b, WORD c, WORD d) {
    const float sum =
        (W(residual_size)(a) + W(residual_size)(b)) + (W(residual_size)(c) + W(residual_size)(d));
    return as_bits_4(sum) >> (fraction_bits_4 - 4);
}

TEAM_FN SIGNED_WORD W(median_of_three)(SIGNED_WORD a, SIGNED_WORD b, SIGNED_WORD c) {
    const SIGNED_WORD low = (SIGNED_WORD)(a < b ? a : b);
    const SIGNED_WORD high = (SIGNED_WORD)(a < b ? b : a);
    return (SIGNED_WORD)(c < low ? low : c > high ? high : c);
}

/* A warp finds a centre, as a median of medians. Returns what the spots cost, above how they are
 * best taken. */
TEAM_FN uint32_t W(score_centre)(lcz_predictor_scores *scores, const WORD *elements, uint32_t count,
                                 bool packs) {
    SIGNED_WORD *samples = (SIGNED_WORD *)scores->samples;
    const WORD first = W(element_at)(elements, 0);
    WARP_FOR (i, CENTRE_SAMPLES)
        samples[i] =
            (SIGNED_WORD)(W(element_at)(elements, spot_target(i * 7 / 6, count) - 1) - first);
    for (uint32_t left = CENTRE_SAMPLES / 3; warp_sync(), left; left /= 3) {
        WARP_FOR (i, left)
            samples[i] = W(median_of_three)(samples[i], samples[i + left], samples[i + 2 * left]);
    }
    const WORD centre = (WORD)(first + (WORD)samples[0]);
    uint32_t costs[2] = {0, 0};
    uint32_t below = 0;
    WARP_FOR (spot, PREDICTOR_SPOTS) {
        WORD x[SPOT_TARGETS];
        WORD r[SPOT_TARGETS];
        UNROLLED (i, SPOT_TARGETS) {
            x[i] = W(element_at)(elements, spot_target(spot, count) + i);
            r[i] = (WORD)(x[i] - centre);
            x[i] = W(unzigzag)(x[i]);
        }
        below += (SIGNED_WORD)(r[0] | r[1] | r[2] | r[3]) < 0;
        costs[0] += W(spot_cost)(r[0], r[1], r[2], r[3]);
        costs[1] += W(spot_cost)(x[0], x[1], x[2], x[3]);
    }
    if (WARP_RANK == 0)
        scores->centre = centre;
    return min_u32(warp_sum(costs[0]) << 5 | (warp_sum(below) ? AROUND_CENTRE : ABOVE_CENTRE),
                   (warp_sum(costs[1]) - only_if(packs, EVEN_SPREAD * PREDICTOR_SPOTS)) << 5 |
                       AS_THEY_ARE);
}

/* The differences at the lags: each subset of them gives one term. They go to a column of spans. */
TEAM_FN void W(take_spot)(const WORD *elements, const lcz_predictor_job *job, const uint32_t *lags,
                          uint32_t spot, WORD *span) {
    enum { NEXT = WARP_SHARE(PREDICTOR_SPOTS) };
    const uint32_t target = spot_target(spot, job->count);
    const WORD bias = W(element_at)(elements, 0);
    UNROLLED (i, SPOT_SPAN)
        span[i * NEXT] = (WORD)(W(element_at)(elements, target - LCZ_PAGE_MAX_ORDER + i) - bias);
    if (!lags[0])
        return;
    const uint32_t place = (job->kept ? place_of_kept(job, target) : target) - LCZ_PAGE_MAX_ORDER;
    const bool twice =
        lags[1] && !(keeps_to_columns(lags, job->column, WIDTH) && place % job->column < lags[1]);
    ROLLED for (uint32_t subset = 1; subset < (twice ? 4U : 2U); subset++) {
        const uint32_t first =
            span_before(job, place, only_if(subset & 1, lags[0]) + only_if(subset & 2, lags[1]));
        if (first == UINT32_MAX)
            continue;
        UNROLLED (i, SPOT_SPAN) {
            const WORD term = (WORD)(W(element_at)(elements, first + i) - bias);
            span[i * NEXT] = (WORD)(subset == 3 ? span[i * NEXT] + term : span[i * NEXT] - term);
        }
    }
}

/* A warp returns the cost of the best order on top of the lags, above that order. A pass of the
 * decoder has to earn its time: a sixteenth of a bit, and a lag twice that. The spots are the inner
 * loop, for a CPU's vectors. */
TEAM_FN uint32_t W(score_lags)(const WORD *elements, const lcz_predictor_job *job,
                               const uint32_t *lags) {
    enum { FALLING = 1 << 20 }; /* counts the spots that do not rise, above their costs */
    WORD spans[SPOT_SPAN][WARP_SHARE(PREDICTOR_SPOTS)];
    WARP_FOR (spot, PREDICTOR_SPOTS)
        W(take_spot)(elements, job, lags, spot, (WORD *)spans + WARP_SLOT(spot));
    const uint32_t passes = only_if(lags[0], 2) + only_if(lags[1], 2);
    uint32_t best = UINT32_MAX;
    ROLLED for (uint32_t order = 0; order <= LCZ_PAGE_MAX_ORDER; order++) {
        uint32_t cost = 0;
        WARP_FOR (spot, PREDICTOR_SPOTS) {
            const uint32_t own = WARP_SLOT(spot);
            cost += only_if(
                (SIGNED_WORD)(spans[3][own] | spans[4][own] | spans[5][own] | spans[6][own]) <= 0,
                FALLING);
            cost += W(spot_cost)(spans[3][own], spans[4][own], spans[5][own], spans[6][own]);
            UNROLLED (back, SPOT_SPAN - 1)
                spans[6 - back][own] = (WORD)(spans[6 - back][own] - spans[5 - back][own]);
        }
        cost = warp_sum(cost);
        const bool rises = cost < FALLING && order == 1 && !passes;
        cost = cost % FALLING + (passes + order - only_if(rises, 16)) * PREDICTOR_SPOTS;
        if ((order || passes) && order <= job->highest_order)
            best = min_u32(best, cost << 5 | only_if(rises, RISING << 2) | order);
    }
    return best;
}

/* It ends with a barrier. */
TEAM_FN void W(score_predictors)(lcz_predictor_scores *scores, const WORD *elements,
                                 const lcz_predictor_job *job) {
    TEAM_WARPS (task, PREDICTOR_TASKS) {
        uint32_t lags[LCZ_PAGE_LAGS];
        uint32_t key = task == 1 ? 1 << 2 : UINT32_MAX;
        if (task_lags(job, task, lags) && job->count >= PREDICTOR_MIN_COUNT)
            key = task ? W(score_lags)(elements, job, lags) | task << 2
                       : W(score_centre)(scores, elements, job->count, job->packs);
        if (WARP_RANK == 0)
            scores->keys[task] = key;
    }
    team_sync();
}

/* The caller places a barrier before `scores` or the elements change. */
TEAM_FN lcz_page_predictor W(choose_predictor)(lcz_predictor_scores *scores, const WORD *elements,
                                               const lcz_predictor_job *job) {
    W(score_predictors)(scores, elements, job);
    uint32_t best = UINT32_MAX;
    WARP_FOR (task, PREDICTOR_TASKS)
        best = min_u32(best, scores->keys[task]);
    best = warp_min(best) & 31;
    lcz_page_predictor predictor = {
        job->count ? W(element_at)(elements, 0) : 0U, {0, 0}, best & 3, true};
    const bool rises = best >> 2 == RISING;
    if (best >> 2 && !rises) {
        (void)task_lags(job, best >> 2, predictor.lags);
        return predictor;
    }
    /* Counts have nothing below their centre, and sorted indices nothing below the one before. So
     * those need no sign. */
    const bool hopes = rises || best == ABOVE_CENTRE;
    WORD signs = 0;
    TEAM_FOR (i, only_if(hopes, job->count))
        signs |=
            (WORD)(W(element_at)(elements, i) -
                   (rises ? W(element_at)(elements, minus_or_zero(i, 1)) : (WORD)scores->centre));
    predictor.zigzag = best == AROUND_CENTRE || (hopes && team_any(signs >> (BITS - 1)));
    if (!rises)
        predictor.bias = best == AS_THEY_ARE ? 0 : scores->centre;
    predictor.order = rises;
    return predictor;
}

#endif
