/* Finds floats that are k * step + offset for any step, such as unpacked integers and
 * means. The least difference between neighbours is a first guess, and each larger one that fits
 * it makes it more exact. */
#ifndef LCZ_CODEC_PLANNER_STEP_SEARCH_H
#define LCZ_CODEC_PLANNER_STEP_SEARCH_H

#include "codec/planner/map_search.h"

enum { GAP_RUN = 32, GAP_BATCH = 4, STEP_DIVISORS = 3, STEP_ROUNDS = 4 };

/* The step that fits the gaps of up to `most` steps best, or 0 where too many lie between steps. */
TEAM_FN float refine_step(const float *gaps, float step, float most) {
    const float inverse = 1 / step;
    const float rounder = as_real_4(rounder_4());
    /* The gaps, and 16 bits up those that fit; their steps; their errors in 1024ths. */
    uint32_t sums[3] = {0, 0, 0};
    TEAM_FOR (i, GAPS / GAP_BATCH) {
        EACH (j, GAP_BATCH) {
            const float steps = gaps[i * GAP_BATCH + j] * inverse;
            const bool counts = (steps > 0) & (steps < most);
            const float error = steps - (steps + rounder - rounder);
            const bool fits = counts & (steps > 0.5F) & (magnitude_4(error) < 0.2F);
            sums[0] += counts + ((uint32_t)fits << 16);
            sums[1] += only_if(fits, as_bits_4(steps + rounder) - rounder_4());
            sums[2] += only_if(fits, as_bits_4(error + rounder / 1024) - as_bits_4(rounder / 1024));
        }
    }
    team_sums(sums, 3);
    if (sums[1] == 0 || 8 * (sums[0] >> 16) < 7 * (sums[0] & 0xFFFF))
        return 0;
    return step + step * (float)(int32_t)sums[2] / (1024 * (float)sums[1]);
}

TEAM_FN float step_of_gaps(const float *gaps, float least) {
    for (uint32_t divisor = 1; divisor <= STEP_DIVISORS; divisor++) {
        float step = least / (float)divisor;
        for (uint32_t round = 0; round < STEP_ROUNDS && step > 0; round++)
            step = refine_step(gaps, step, (float)(12U << 3 * round));
        if (step > 0)
            return step;
    }
    return 0;
}

/* Values are origin + k * step. */
typedef struct {
    double origin, step;
} lattice;

TEAM_FN double nearest_whole(double x) {
    return integer_real_8(round_real_8(x));
}

/* How far x lies from the lattice, in steps. */
TEAM_FN double lattice_error(lattice fit, double x) {
    const double steps = (x - fit.origin) / fit.step;
    return magnitude_8(steps - nearest_whole(steps));
}

#define LCZ_TEMPLATE "codec/planner/step_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

/* Zero for what is no everyday float. */
TEAM_FN double W(plain_value)(WORD x) {
    return W(is_everyday_float)(x) ? (double)W(as_real)(x) : 0;
}

/* Zero for a gap that the rounding of x could explain. */
TEAM_FN float W(telling_gap)(double gap, double x, double rounding) {
    gap = magnitude_8(gap);
    return ((gap > magnitude_8(x) * rounding) & (gap < 1e30) & (gap > 1e-30)) ? (float)gap : 0;
}

/* Returns the step, or 0. `singles`: the floats were rounded to f32. */
TEAM_STAGE float W(find_step)(lcz_field_state *state, lcz_view view, bool singles) {
    team_state_is_shared(state);
    const double rounding = singles ? 2e-7 : 4e-16;
    float *gaps = state->gaps;
    uint32_t least = 0;
    if (view.count < GAPS)
        return 0;
    TEAM_FOR (i, GAPS / 2 / GAP_BATCH) {
        const uint32_t at = spot_place(i * GAP_BATCH / GAP_RUN, GAPS / 2 / GAP_RUN,
                                       sampled_count(view.count) - GAP_RUN - 2);
        WORD taken[GAP_BATCH + 2];
        double values[GAP_BATCH + 2];
        W(gather_run)(view, at + i * GAP_BATCH % GAP_RUN, 1, GAP_BATCH + 2, taken);
        EACH (j, GAP_BATCH + 2)
            values[j] = W(plain_value)(taken[j]);
        EACH (j, GAP_BATCH) {
            const double *x = values + j;
            const double size = magnitude_8(x[0]) + magnitude_8(x[1]);
            const bool all = (x[0] != 0) & (x[1] != 0) & (x[2] != 0);
            const float slope = W(telling_gap)(x[1] - x[0], size, rounding);
            const float bend = W(telling_gap)(x[2] - x[1] - (x[1] - x[0]), 2 * size, rounding);
            float *own = gaps + j * (GAPS / GAP_BATCH) + 2 * i;
            own[0] = all ? slope : 0;
            own[1] = all ? bend : 0;
            least = max_u32(least, max_u32(0 - as_bits_4(own[0]), 0 - as_bits_4(own[1])));
        }
    }
    team_maxima(&least, 1);
    return least ? step_of_gaps(gaps, as_real_4(0 - least)) : 0;
}

/* A straight line through the samples that lie within `most` steps of the origin. Each spot has
 * sums of its own, so that the order of the additions is fixed. */
TEAM_FN lattice W(fit_lattice)(lcz_field_state *state, const W(samples) * samples, lattice fit,
                               double most) {
    const double inverse = 1 / fit.step;
    TEAM_FOR (spot, SPOTS) {
        double own[LINE_SUMS] = {0, 0, 0, 0, 0}; /* of 1, k, k * k, the error, and k times it */
        ROLLED for (uint32_t j = 0; j < SPOT_RUN; j += 2) {
            const WORD x = samples->own[sample_at(spot, j)];
            const double steps = (W(plain_value)(x) - fit.origin) * inverse;
            const double k = nearest_whole(steps);
            if (W(is_fill)(samples, x) || magnitude_8(k) > most || magnitude_8(steps - k) > 0.2)
                continue;
            own[0] += 1;
            own[1] += k;
            own[2] += k * k;
            own[3] += steps - k;
            own[4] += k * (steps - k);
        }
        EACH (i, LINE_SUMS)
            state->line_sums[spot][i] = own[i];
    }
    team_sync();
    double *sums = state->line_sums[SPOTS];
    TEAM_FOR (i, LINE_SUMS) {
        double sum = 0;
        EACH (spot, SPOTS)
            sum += state->line_sums[spot][i];
        sums[i] = sum;
    }
    team_sync();
    const double spread = sums[0] * sums[2] - sums[1] * sums[1];
    if (sums[0] >= 8 && spread >= 1) {
        const double slope = (sums[0] * sums[4] - sums[1] * sums[3]) / spread;
        fit.origin += (sums[3] - slope * sums[1]) / sums[0] * fit.step;
        fit.step += slope * fit.step;
    }
    return fit;
}

/* The sample that lost least in its rounding. */
TEAM_FN WORD W(lattice_offset)(const W(samples) * samples, lattice fit) {
    uint32_t best = UINT32_MAX;
    WARP_FOR (i, SAMPLES / 4) {
        const double error = lattice_error(fit, W(plain_value)(samples->own[i]));
        if (error < 1 && !W(is_fill)(samples, samples->own[i]))
            best = min_u32(best, (as_bits_4((float)error) & ~255U) | i);
    }
    best = warp_min(best);
    return best == UINT32_MAX ? samples->first : samples->own[best & 255];
}

/* The caller places a barrier after it. */
TEAM_STAGE void W(propose_lattices)(lcz_field_state *state, W(samples) samples, float step) {
    team_state_is_shared(state);
    lattice fit = {W(plain_value)(samples.first), step};
    ROLLED for (uint32_t round = 0; round < 3; round++) {
        fit = W(fit_lattice)(state, &samples, fit, (double)(1U << (15 + 3 * round)));
    }
    const uint32_t single = W(holds_singles)(&samples);
    const WORD one = W(as_bits)(1);
    const WORD own_step = W(as_bits)((REAL)fit.step);
    const bool through_zero = lattice_error(fit, 0) < 0.05;
    const WORD offset = through_zero ? 0 : W(lattice_offset)(&samples, fit);
    if (TEAM_RANK != 0)
        return;
    const WORD divisor = W(as_bits)((REAL)nearest_whole(1 / fit.step));
    if (through_zero)
        W(propose)(state, LCZ_MAP_SCALED, single, one, divisor);
    W(propose_offset)(state, LCZ_MAP_SCALED, single, own_step, one, offset);
}

#endif
