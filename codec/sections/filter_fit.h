/* Finds a filter's weights by least squares on samples. The sums are integers and one thread solves
 * the equations, so all engines find the same weights. */
#ifndef LCZ_CODEC_SECTIONS_FILTER_FIT_H
#define LCZ_CODEC_SECTIONS_FILTER_FIT_H

#include "codec/numeric/real.h"
#include "codec/sections/filter.h"
#include "codec/sections/grades.h"

enum { FIT_TERMS = LCZ_FAR_TAPS + 1, FIT_SAMPLES = 4096, FILTER_MIN_COUNT = 2048 };

/* Lies in team->lookup. The last term is the one to predict. */
typedef struct {
    double products[FIT_TERMS][FIT_TERMS];
    double solution[FIT_TERMS];
    uint32_t offsets[FIT_TERMS];
    lcz_filters filters;
} filter_fit;

/* Gaussian elimination. Leaves the weights zero where they would hardly help. */
TEAM_FN void solve_weights(filter_fit *fit, uint32_t taps, int16_t *weights) {
    double(*products)[FIT_TERMS] = fit->products;
    const double before = products[taps][taps];
    for (uint32_t pivot = 0; pivot < taps; pivot++) {
        for (uint32_t row = pivot + 1; row <= taps; row++) {
            const double share = products[pivot][row] / products[pivot][pivot];
            for (uint32_t column = row; column <= taps; column++)
                products[row][column] -= share * products[pivot][column];
        }
    }
    for (uint32_t tap = taps; tap-- > 0 && products[taps][taps] < 0.96 * before;) {
        double rest = products[tap][taps];
        for (uint32_t later = tap + 1; later < taps; later++)
            rest -= products[tap][later] * fit->solution[later];
        const double weight = rest / products[tap][tap];
        const bool fits = weight > -7.99 && weight < 7.99;
        weights[tap] = (int16_t)(fits ? round_real_8(weight * (1 << LCZ_WEIGHT_BITS)) : 0);
        fit->solution[tap] = weights[tap] * (1.0 / (1 << LCZ_WEIGHT_BITS));
    }
}

/* `terms` has a row of `samples` for each term. */
TEAM_STAGE void fit_weights(filter_fit *fit, const int16_t *terms, uint32_t samples, uint32_t taps,
                            int16_t *weights) {
    TEAM_FOR (pair, (taps + 1) * (taps + 1)) {
        const uint32_t row = pair / (taps + 1);
        const uint32_t column = pair % (taps + 1);
        const int16_t *left = terms + row * samples;
        const int16_t *right = terms + column * samples;
        /* The start on the diagonal keeps every pivot positive. */
        int64_t sum = row == column ? 4 * samples : 0;
        for (size_t i = 0, end = row <= column ? samples : 0; i < end; i++)
            sum += (int32_t)(left[i] * right[i]);
        fit->products[row][column] = (double)sum;
    }
    team_sync();
    if (TEAM_RANK == 0)
        solve_weights(fit, taps, weights);
    team_sync();
}

TEAM_FN void add_taps(uint32_t *offsets, uint32_t *taps, uint32_t centre, uint32_t reach,
                      uint32_t spacing, uint32_t count) {
    if (centre < LCZ_FILTER_RUN + reach * spacing || centre + reach * spacing > count / 2)
        return;
    for (uint32_t i = 0; i <= 2 * reach && *taps < LCZ_FAR_TAPS; i++)
        offsets[(*taps)++] = centre - reach * spacing + i * spacing;
}

/* The neighbours in the rows above and in the plane before. Returns how many there are. */
TEAM_FN uint32_t choose_far_taps(const lcz_series_plan *plan, uint32_t count, uint32_t *offsets) {
    const uint32_t row = plan->rows[0];
    const uint32_t plane = plan->plane ? plan->plane : plan->rows[1];
    uint32_t taps = 0;
    add_taps(offsets, &taps, row, 3, plan->stride, count);
    add_taps(offsets, &taps, 2 * row, 2, plan->stride, count);
    add_taps(offsets, &taps, 3 * row, 0, plan->stride, count);
    add_taps(offsets, &taps, plane, 1, plan->stride, count);
    add_taps(offsets, &taps, plane ? plane + row : 0, 1, plan->stride, count);
    add_taps(offsets, &taps, plane ? plane + 2 * row : 0, 0, plan->stride, count);
    return taps;
}

#define LCZ_TEMPLATE "codec/sections/filter_fit.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Each sample is scaled to one size: a residual costs its logarithm, so an edge must count no more
 * than a quiet place. What the weights so far miss counts `distrust` times. */
TEAM_FN void W(take_terms)(const WORD *elements, uint32_t at, const uint32_t *offsets,
                           uint32_t taps, const int16_t *weights, float distrust, int16_t *column,
                           uint32_t samples) {
    float miss = (float)(SIGNED_WORD)elements[at];
    float size = (float)taps + magnitude_4(miss);
    for (uint32_t tap = 0; tap < taps; tap++) {
        const float x = (float)(SIGNED_WORD)elements[at - offsets[tap]];
        size += magnitude_4(x);
        miss -= x * (float)weights[tap] / (1 << LCZ_WEIGHT_BITS);
    }
    const float scale = 32000 / (size + distrust * magnitude_4(miss));
    for (uint32_t term = 0; term <= taps; term++) {
        const float x = (float)(SIGNED_WORD)elements[at - (term < taps ? offsets[term] : 0)];
        column[term * samples] = (int16_t)(x * scale);
    }
}

TEAM_STAGE void W(fit_filter)(lcz_team *team, const WORD *elements, uint32_t count,
                              const uint32_t *mask, const uint32_t *offsets, uint32_t taps,
                              int16_t *weights) {
    const uint32_t samples = min_u32(FIT_SAMPLES, count * WIDTH / FIT_TERMS);
    int16_t *terms = (int16_t *)team->scratch;
    uint32_t reach = 0;
    for (uint32_t tap = 0; tap < taps; tap++)
        reach = max_u32(reach, offsets[tap]);
    for (uint32_t round = 0; round < (taps ? 2 : 0); round++) {
        TEAM_FOR (sample, samples) {
            const uint32_t at = reach + spot_place(sample, samples, count - reach - 1);
            const float distrust = round ? 24.0F : 0.0F;
            W(take_terms)(elements, at, offsets, taps, weights, distrust, terms + sample, samples);
            for (uint32_t term = 0; term <= taps && mask && bit_at(mask, at); term++)
                terms[term * samples + sample] = 0;
        }
        team_sync();
        fit_weights((filter_fit *)team->lookup, terms, samples, taps, weights);
    }
}

/* Fits the filters to the differences, applies them and writes them. */
TEAM_STAGE bool W(encode_filters)(lcz_team *team, payload_out *out, WORD *elements, uint32_t count,
                                  const uint32_t *mask, const lcz_series_plan *plan) {
    filter_fit *fit = (filter_fit *)team->lookup;
    lcz_filters *filters = &fit->filters;
    team_sync();
    if (TEAM_RANK == 0) {
        memset(filters, 0, sizeof *filters);
        EACH (tap, LCZ_NEAR_TAPS)
            fit->offsets[tap] = tap + 1;
        team->counter = choose_far_taps(plan, count, filters->far.offsets);
    }
    team_sync();
    const uint32_t taps = team->counter;
    W(fit_filter)(team, elements, count, mask, filters->far.offsets, taps, filters->far.weights);
    W(apply_far_filter)(team, elements, count, mask, &filters->far);
    W(fit_filter)(team, elements, count, mask, fit->offsets, LCZ_NEAR_TAPS, filters->near.weights);
    W(filter_near)(elements, count, mask, &filters->near, false);
    const bool fits = payload_write(out, filters, sizeof *filters);
    team_sync();
    return fits;
}

#endif
