/* Template: finds floats that are k * step + offset for any step, such as unpacked integers and
 * means. The least difference between neighbours is a first guess, and each larger one that fits
 * it makes it more exact. */
#if WIDTH >= 4

#ifndef LCZ_CODEC_PLANNER_STEP_SEARCH_H
#define LCZ_CODEC_PLANNER_STEP_SEARCH_H
enum { GAP_RUN = 32, STEP_DIVISORS = 3, STEP_ROUNDS = 4 };

/* The step that fits the gaps of up to `most` steps best, or 0 where too many lie between steps. */
TEAM_FN float refine_step(const float *gaps, float step, float most) {
    const float inverse = 1 / step;
    uint32_t sums[4] = {0, 0, 0,
                        0}; /* gaps, those that fit, their steps, their errors in 1024ths */
    TEAM_FOR (i, GAPS) {
        const float steps = gaps[i] * inverse < most ? gaps[i] * inverse : 0;
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and halves do not matter
        const int32_t whole = (int32_t)(steps + 0.5F);
        const int32_t error = (int32_t)((steps - (float)whole) * 1024);
        const uint32_t fits = 0 - (uint32_t)((uint32_t)(error + 200) < 400 && whole);
        sums[0] += steps > 0;
        sums[1] -= fits;
        sums[2] += (uint32_t)whole & fits;
        sums[3] += (uint32_t)error & fits;
    }
    team_sums(sums, 4);
    if (sums[1] == 0 || 8 * sums[1] < 7 * sums[0])
        return 0;
    return step + step * (float)(int32_t)sums[3] / (1024 * (float)sums[2]);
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
#endif

/* Zero for what is no everyday float. */
TEAM_FN double W(plain_value)(WORD x) {
    return looks_like_float((uint64_t)x << (64 - BITS), WIDTH) ? (double)W(as_real)(x) : 0;
}

/* Zero for a gap that the rounding of x could explain. */
TEAM_FN float W(telling_gap)(double gap, double x, double rounding) {
    gap = magnitude_8(gap);
    return gap > magnitude_8(x) * rounding && gap < 1e30 && gap > 1e-30 ? (float)gap : 0;
}

/* Returns the step, or 0. `singles`: the floats were rounded to f32. */
TEAM_STAGE float W(find_step)(lcz_field_state *state, const lcz_view *view, bool singles) {
    const double rounding = singles ? 2e-7 : 4e-16;
    float *gaps = state->gaps;
    uint32_t least = 0;
    if (view->count < GAPS)
        return 0;
    TEAM_FOR (i, GAPS / 2) {
        const uint32_t at =
            spot_place(i / GAP_RUN, GAPS / 2 / GAP_RUN, sampled_count(view->count) - GAP_RUN - 2) +
            i % GAP_RUN;
        double x[3];
        EACH (j, 3)
            x[j] = W(plain_value)(W(view_element)(view, at + j));
        const double size = magnitude_8(x[0]) + magnitude_8(x[1]);
        const bool all = x[0] != 0 && x[1] != 0 && x[2] != 0;
        gaps[2 * i] = all ? W(telling_gap)(x[1] - x[0], size, rounding) : 0;
        gaps[2 * i + 1] = all ? W(telling_gap)(x[2] - x[1] - (x[1] - x[0]), 2 * size, rounding) : 0;
        EACH (j, 2)
            least = max_u32(least, 0 - as_bits_4(gaps[2 * i + j]));
    }
    team_maxima(&least, 1);
    return least ? step_of_gaps(gaps, as_real_4(0 - least)) : 0;
}

/* A straight line through the samples that lie within `most` steps of the origin. */
TEAM_FN lattice W(fit_lattice)(const W(samples) * samples, lattice fit, double most) {
    const double inverse = 1 / fit.step;
    double sums[5] = {0, 0, 0, 0, 0}; /* of 1, k, k * k, the error, and k times it */
    for (uint32_t i = 0; i < SAMPLES; i += 2) {
        const double steps = (W(plain_value)(samples->own[i]) - fit.origin) * inverse;
        const double k = nearest_whole(steps);
        if (W(is_fill)(samples, samples->own[i]) || magnitude_8(k) > most ||
            magnitude_8(steps - k) > 0.2)
            continue;
        sums[0] += 1;
        sums[1] += k;
        sums[2] += k * k;
        sums[3] += steps - k;
        sums[4] += k * (steps - k);
    }
    const double spread = sums[0] * sums[2] - sums[1] * sums[1];
    if (sums[0] >= 8 && spread >= 1) {
        const double slope = (sums[0] * sums[4] - sums[1] * sums[3]) / spread;
        fit.origin += (sums[3] - slope * sums[1]) / sums[0] * fit.step;
        fit.step += slope * fit.step;
    }
    return fit;
}

/* For one thread. The offset is the sample that lost least in its rounding. */
TEAM_STAGE void W(propose_lattices)(lcz_field_state *state, const W(samples) * samples,
                                    float step) {
    lattice fit = {W(plain_value)(samples->first), step};
    for (uint32_t round = 0; round < 3; round++)
        fit = W(fit_lattice)(samples, fit, (double)(1U << (15 + 3 * round)));
    const uint32_t single = W(holds_singles)(samples);
    const WORD one = W(as_bits)(1);
    const WORD own_step = W(as_bits)((REAL)fit.step);
    if (lattice_error(fit, 0) < 0.05) {
        W(propose)
        (state, LCZ_MAP_SCALED, single, one, W(as_bits)((REAL)nearest_whole(1 / fit.step)));
        W(propose)(state, LCZ_MAP_SCALED, single, own_step, one);
        return;
    }
    WORD offset = samples->first;
    double least = 1;
    for (uint32_t i = 0; i < SAMPLES; i += 4) {
        const double error = lattice_error(fit, W(plain_value)(samples->own[i]));
        if (error < least && !W(is_fill)(samples, samples->own[i])) {
            offset = samples->own[i];
            least = error;
        }
    }
    W(propose_offset)(state, LCZ_MAP_SCALED, single, own_step, one, offset);
}
#endif
