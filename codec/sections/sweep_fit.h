/* Finds a sweep's weights by least squares on samples. Each sum is taken in one order, whoever
 * takes it, so all engines find the same weights. */
#ifndef LCZ_CODEC_SECTIONS_SWEEP_FIT_H
#define LCZ_CODEC_SECTIONS_SWEEP_FIT_H

#include "codec/sections/sweep.h"
#include "codec/sections/sweep_shape.h"

#include <assert.h>

enum { FIT_TERMS = FIT_MOST_TAPS + 1, FIT_BATCH = 64, FIT_DISTRUST = 24 };

/* The term after the taps' is the one to predict. */
typedef struct {
    double products[FIT_TERMS][FIT_TERMS];
    float terms[FIT_BATCH][FIT_TERMS];
    float weights[FIT_TERMS];
    uint32_t rows[FIT_BATCH], columns[FIT_BATCH];
    lcz_tap taps[FIT_MOST_TAPS];
    lcz_sweep_header header;
} sweep_fit;

static_assert(sizeof(sweep_fit) <= TEAM_LOOKUP_BYTES, "it lies in team->lookup");

/* The elements of one channel in some rows. */
typedef struct {
    uint32_t first_row, rows, channel, channels, samples;
} fit_zone;

TEAM_FN uint32_t reach_back(lcz_reach reach, uint32_t columns) {
    const int32_t back = reach.rows * (int32_t)columns + reach.columns;
    return (uint32_t)back;
}

TEAM_FN sweep_fit *fit_of(lcz_team *team) {
    return (sweep_fit *)team->lookup;
}

/* Each sample is scaled to one size: a residual costs its logarithm, so an edge must count no more
 * than a quiet place. What the weights so far miss counts more. Returns the grade of that miss. */
TEAM_FN uint32_t scale_terms(float *terms, const float *weights, uint32_t taps) {
    float miss = terms[taps];
    float size = (float)taps + magnitude_4(miss);
    for (uint32_t tap = 0; tap < taps; tap++) {
        size += magnitude_4(terms[tap]);
        miss -= terms[tap] * weights[tap];
    }
    const float scale = 1 / (size + (float)FIT_DISTRUST * magnitude_4(miss));
    /* Terms too small to matter would make products that are subnormal. */
    for (uint32_t term = 0; term <= taps; term++)
        terms[term] = terms[term] * scale + 1e-9F - 1e-9F;
    return (as_bits_4(magnitude_4(miss) + 0.5F) - as_bits_4(0.5F)) >> 19;
}

TEAM_FN void add_products(sweep_fit *fit, uint32_t terms) {
    const uint32_t across = (terms + TEAM_SAMPLE - 1) / TEAM_SAMPLE;
    TEAM_FOR (block, (terms + 1) / 2 * across) {
        const uint32_t row = block / across * 2, column = block % across * TEAM_SAMPLE;
        float sums[2][TEAM_SAMPLE] = {{0}};
        if (column + TEAM_SAMPLE <= row)
            continue;
        OUTER_FOR (sample, FIT_BATCH) {
            const float *own = fit->terms[sample];
            UNROLLED (i, 2) {
                ACROSS (j, TEAM_SAMPLE)
                    sums[i][j] += own[row + i] * own[column + j];
            }
        }
        EACH (i, 2) {
            EACH (j, TEAM_SAMPLE)
                fit->products[row + i][column + j] += sums[i][j];
        }
    }
    team_sync();
}

/* Gaussian elimination. Each weight is rounded at once, so that the others make up for it. */
TEAM_FN void solve_weights(sweep_fit *fit, uint32_t taps) {
    double(*products)[FIT_TERMS] = fit->products;
    /* Taps may depend on each other, and the sums are rounded. */
    TEAM_FOR (tap, taps)
        products[tap][tap] += products[tap][tap] * 1e-6 + 1e-12;
    team_sync();
    for (uint32_t pivot = 0; pivot < taps; pivot++) {
        TEAM_FOR (below, only_if(products[pivot][pivot] > 1e-13, taps - pivot - 1)) {
            const uint32_t row = pivot + 1 + below;
            const double share = products[pivot][row] / products[pivot][pivot];
            for (size_t column = row; column <= taps; column++)
                products[row][column] -= share * products[pivot][column];
        }
        team_sync();
    }
    for (uint32_t tap = TEAM_RANK == 0 ? taps : 0; tap-- > 0;) {
        double rest = products[tap][taps];
        for (uint32_t later = tap + 1; later < taps; later++)
            rest -= products[tap][later] * fit->weights[later];
        const double weight = products[tap][tap] > 1e-13 ? rest / products[tap][tap] : 0;
        const double bounded = weight > -7.99 ? weight < 7.99 ? weight : 7.99 : -7.99;
        fit->weights[tap] =
            (float)(int16_t)round_real_8(bounded * (1 << LCZ_WEIGHT_BITS)) / (1 << LCZ_WEIGHT_BITS);
    }
    team_sync();
}

#define LCZ_TEMPLATE "codec/sections/sweep_fit.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The terms of a batch of samples. One that is masked or has no left neighbour has only zeros. */
TEAM_STAGE void W(take_terms)(lcz_team *team, const lcz_sweep *sweep) {
    team_state_is_shared(team);
    sweep_fit *fit = fit_of(team);
    const WORD *elements = (const WORD *)sweep->elements;
    const uint32_t columns = sweep->header.columns;
    TEAM_WARPS (term, sweep->header.taps + 1U) {
        const bool last = term == sweep->header.taps;
        const lcz_placed_tap placed =
            team->taps[last ? (uint32_t)SWEEP_LEFT : SWEEP_NEIGHBOURS + term];
        const lcz_tap tap = last ? neighbour_tap(&sweep->header, SWEEP_LEFT) : fit->taps[term];
        const uint32_t plus = last ? 0 : reach_back(tap.plus, columns);
        const uint32_t minus = reach_back(tap.minus, columns);
        const WORD kept = sweep->based ? (WORD) ~(WORD)0 : 0;
        WARP_FOR (i, FIT_BATCH) {
            const uint32_t at = fit->rows[i] * columns + fit->columns[i];
            fit->terms[i][term] =
                tap_applies(&placed, fit->rows[i], fit->columns[i])
                    ? W(signed_float)((WORD)(elements[at - plus] - (elements[at - minus] & kept)))
                    : 0;
        }
    }
    team_sync();
}

#endif
