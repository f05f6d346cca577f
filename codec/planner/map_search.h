/* Proposes maps for a field from its samples, and scores them. */
#ifndef LCZ_CODEC_PLANNER_MAP_SEARCH_H
#define LCZ_CODEC_PLANNER_MAP_SEARCH_H

#include "codec/numeric/maps/maps.h"
#include "codec/planner/samples.h"

#define LCZ_TEMPLATE "codec/planner/map_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(propose_offset)(lcz_field_state *state, uint32_t map, uint32_t shift, WORD a, WORD b,
                               WORD c) {
    const lcz_field_constants constants = {0, a, b, c};
    lcz_field_plan plan;
    memset(&plan, 0, sizeof plan);
    plan.constants = constants;
    plan.map = (uint8_t)map;
    plan.shift = (uint8_t)shift;
    if (W(map_valid)(map, shift, &plan.constants))
        state->candidates[state->candidate_count++] = plan;
}

TEAM_FN void W(propose)(lcz_field_state *state, uint32_t map, uint32_t shift, WORD a, WORD b) {
    W(propose_offset)(state, map, shift, a, b, 0);
}

/* `x` is not zero. */
TEAM_FN uint32_t W(low_zeros)(WORD x) {
    return W(bit_length)((WORD)(x & (WORD)(0 - x))) - 1;
}

/* One remainder settles the usual case, that b divides a. The rest is done by halving and
 * subtracting, since a GPU has no instruction for it. */
TEAM_FN WORD W(common_divisor)(WORD a, WORD b) {
    a = b ? (WORD)(a % b) : a;
    if (a == 0 || b == 0)
        return a | b;
    const uint32_t twos = W(low_zeros)(a | b);
    a = (WORD)(a >> W(low_zeros)(a));
    while (b) {
        b = (WORD)(b >> W(low_zeros)(b));
        const WORD least = a < b ? a : b;
        b = (WORD)((a < b ? b : a) - least);
        a = least;
    }
    return (WORD)(a << twos);
}

/* The greatest common divisor of the steps between samples. The first few that change find its odd
 * part; scoring shows whether it suits the rest. */
TEAM_FN WORD W(common_step)(const W(samples) * samples) {
    const uint32_t zeros = trailing_zeros64(samples->varying);
    /* Time stamps in nanoseconds can look like floats. */
    const bool likely = !samples->floats || (WIDTH == 8 && zeros >= 8);
    WORD divisor = 0;
    for (uint32_t i = 0, taken = 0; i < SAMPLES && taken < DIVISOR_SAMPLES && likely; i++) {
        const WORD step = (WORD)(samples->own[i] - samples->before[i]);
        if (step == 0 || !W(is_pair)(samples, i))
            continue;
        const WORD size = step >> (BITS - 1) ? (WORD)(0 - step) : step;
        divisor = W(common_divisor)((WORD)(size >> zeros), divisor);
        taken = divisor == 1 ? (uint32_t)DIVISOR_SAMPLES : taken + 1;
    }
    return (WORD)((divisor ? divisor : 1) << zeros);
}

TEAM_FN void W(propose_integer_maps)(lcz_field_state *state, const W(samples) * samples) {
    /* A few steps share a divisor by chance. */
    const WORD step = samples->changes >= SPOT_RUN ? W(common_step)(samples) : 1;
    if (step > 1)
        W(propose)(state, LCZ_MAP_AFFINE, 0, step, samples->first);
    if (!samples->both_signs || (WIDTH >= 4 && !samples->floats))
        return;
    /* The only floats among bytes are weights, whose signs are random. */
    if (WIDTH == 1 && 3 * samples->flips < SAMPLES)
        return;
    const uint32_t shift = trailing_zeros64(samples->magnitudes);
    const WORD binade = (WORD)(W(top_bit)() >> (WIDTH == 8 ? 11 : WIDTH == 1 ? 4 : 8));
    const WORD floor = samples->smallest > binade ? (WORD)(samples->smallest - binade) : 0;
    /* Integers that wrap now and then would only be mirrored, which hides that they rise. */
    if (WIDTH != 2 || samples->flips)
        W(propose)(state, LCZ_MAP_ORDERED, shift, (WORD)(floor >> shift << shift), 0);
    W(propose)(state, LCZ_MAP_ROTATED, shift, 0, 0);
}

#if WIDTH >= 4
/* Powers of ten are exact up to here. */
enum { W(most_digits) = WIDTH == 4 ? 10 : 22 };

TEAM_FN REAL W(power_of_ten)(uint32_t digits) {
    REAL power = 1;
    for (uint32_t i = 0; i < digits; i++)
        power *= 10;
    return power;
}

TEAM_FN bool W(holds_singles)(const W(samples) * samples) {
    return WIDTH == 8 && (samples->magnitudes & ((1U << 29) - 1)) == 0;
}

/* The fewest decimals that give x to a few units in the last place, or 255. */
TEAM_FN uint32_t W(decimal_digits)(WORD bits, uint32_t precise_bits) {
    const REAL tolerance = W(power_of_two)(EXPONENT_BIAS + 1 - precise_bits);
    const REAL x = W(magnitude)(W(as_real)(bits));
    REAL power = 1;
    for (uint32_t digits = 0; digits <= W(most_digits) && W(can_round)(x * power); digits++) {
        REAL scaled = x * power;
        if (W(magnitude)(scaled - W(integer_real)(W(round_real)(scaled))) <= scaled * tolerance)
            return digits;
        power *= 10;
    }
    return 255;
}

TEAM_FN WORD W(decimal_sample)(const W(samples) * samples, uint32_t i) {
    WORD x = samples->own[sample_at(i % SPOTS, i / SPOTS * (SAMPLES / DECIMAL_SAMPLES))];
    return W(is_fill)(samples, x) ? samples->first : x;
}

TEAM_FN void W(propose_decimals)(lcz_field_state *state, const W(samples) * samples,
                                 uint32_t digits) {
    const REAL power = W(power_of_ten)(digits);
    WORD step = 0;
    for (uint32_t i = 0; i < DECIMAL_SAMPLES && step != 1; i++) {
        REAL x = W(magnitude)(W(as_real)(W(decimal_sample)(samples, i)));
        if (state->digits[i] <= digits)
            step = W(common_divisor)(W(round_real)(x * power), step);
    }
    const REAL units = (REAL)(SIGNED_WORD)step;
    const bool single = W(holds_singles)(samples) && digits;
    W(propose)(state, LCZ_MAP_SCALED, single, W(as_bits)(units), W(as_bits)(power));
    /* A product rounds otherwise than a quotient. */
    if (digits)
        W(propose)(state, LCZ_MAP_SCALED, 0, W(as_bits)(units / power), W(as_bits)(1));
}

/* `digits`: the most that any sample needs, and the most that nine in ten need. */
TEAM_FN void W(propose_float_maps)(lcz_field_state *state, const W(samples) * samples,
                                   const uint32_t *digits, uint32_t finest, uint32_t grid_step) {
    if (digits[0] <= W(most_digits)) {
        const REAL power = W(power_of_ten)(digits[0]);
        W(propose_decimals)(state, samples, digits[0]);
        if (digits[1] < digits[0])
            W(propose_decimals)(state, samples, digits[1]);
        if (digits[0] && !W(holds_singles)(samples))
            W(propose)(state, LCZ_MAP_PRINTED, 0, 0, W(as_bits)(power));
    }
    if (samples->magnitudes % 2 == 0 || samples->both_signs)
        W(propose)(state, LCZ_MAP_SCALED, 0, (WORD)finest << FRACTION_BITS, W(as_bits)(1));
    if (grid_step)
        W(propose)(state, LCZ_MAP_GRID, 0, grid_step, 0);
}

/* The exponent of the lowest set bit of a float. */
TEAM_FN uint32_t W(last_bit_exponent)(WORD x) {
    uint32_t zeros = trailing_zeros64(x | (WORD)1 << FRACTION_BITS);
    return minus_or_zero(W(exponent)(x) + zeros, FRACTION_BITS);
}

TEAM_FN uint32_t W(spot_step)(const W(samples) * samples, uint32_t spot) {
    uint32_t step = 2 * EXPONENT_BIAS + 1;
    EACH (j, SPOT_RUN) {
        uint32_t i = sample_at(spot, j);
        step = min_u32(step, W(step_bound)(samples->own[i], samples->before[i]));
    }
    return step;
}

TEAM_FN void W(search_float_maps)(lcz_field_state *state, const W(samples) * samples, bool grids) {
    const uint32_t precise_bits = W(holds_singles)(samples) ? 23 : FRACTION_BITS;
    uint32_t peaks[3] = {0, 0, 0};
    uint32_t counts[2] = {0, 0};
    TEAM_FOR (i, DECIMAL_SAMPLES) {
        WORD x = W(decimal_sample)(samples, i);
        uint32_t digits = W(decimal_digits)(x, precise_bits);
        state->digits[i] = (uint8_t)digits;
        counts[0] += digits != 255;
        peaks[0] = max_u32(peaks[0], digits != 255 ? digits : 0);
    }
    TEAM_FOR (i, SAMPLES) {
        WORD x = samples->own[i];
        uint32_t step = W(step_bound)(x, samples->before[i]);
        const WORD slope = x - samples->before[i];
        const uint32_t last = (i - SPOTS) % SAMPLES;
        const bool comparable = step <= 2 * EXPONENT_BIAS;
        const bool ramp = (slope != 0) & (i >= SPOTS) &
                          (slope - samples->own[last] + samples->before[last] + 2 <= 4);
        counts[1] += three_counts(comparable, comparable & slope % 2, ramp);
        if (x << 1 && !W(is_fill)(samples, x))
            peaks[1] = max_u32(peaks[1], 4096 - W(last_bit_exponent)(x));
        peaks[2] = max_u32(peaks[2], step <= 2 * EXPONENT_BIAS ? 4096 - step : 0);
    }
    team_sums(counts, 2);
    team_maxima(peaks, 3);
    uint32_t digits[2] = {2 * counts[0] > DECIMAL_SAMPLES ? peaks[0] : 255, peaks[0]};
    for (; digits[1] > 0; digits[1]--) {
        uint32_t fitting = 0;
        WARP_FOR (i, DECIMAL_SAMPLES)
            fitting += state->digits[i] < digits[1];
        if (10 * warp_sum(fitting) < 9 * counts[0])
            break;
    }
    /* Off a grid, half of the neighbours differ in their last bit, except on a ramp. A few can
     * agree by chance. */
    const bool gridded = max_u32(4 * count_at(counts[1], 1) + SPOT_RUN,
                                 2 * count_at(counts[1], 2)) < count_at(counts[1], 0);
    const uint32_t finest = (4096 - peaks[1]) % 4096;
    const uint32_t grid_step = grids && gridded ? 4096 - peaks[2] : 0;
    if (TEAM_RANK == 0)
        W(propose_float_maps)(state, samples, digits, finest, grid_step);
}

/* Where the large samples have fewer places than the small ones, but as many digits. */
TEAM_FN void W(search_digits)(lcz_field_state *state, const W(samples) * samples) {
    uint32_t peaks[4] = {0, 0, 0,
                         0}; /* digits, the decade, its complement, and that of the last place */
    TEAM_FOR (i, SAMPLES) {
        const WORD x = samples->own[i];
        if (!(x << 1) || W(is_fill)(samples, x))
            continue;
        const uint32_t decade = W(decade_above)(x);
        const uint32_t place = W(decade_with_step)(W(last_bit_exponent)(x));
        peaks[0] = max_u32(peaks[0], minus_or_zero(decade, place));
        peaks[1] = max_u32(peaks[1], decade);
        peaks[2] = max_u32(peaks[2], ~decade);
        peaks[3] = max_u32(peaks[3], ~place);
    }
    team_maxima(peaks, 4);
    enum { UNSEEN_DECADES = 3 };
    if (TEAM_RANK == 0 && peaks[0] && peaks[1] - peaks[0] > ~peaks[3])
        W(propose)
    (state, LCZ_MAP_SIGNIFICANT, digits_shift(peaks[0]), ~peaks[2] - peaks[0] - UNSEEN_DECADES, 0);
}
#endif

/* The caller places a barrier after it. */
TEAM_FN void W(propose_maps)(lcz_field_state *state, const W(samples) * samples, bool grids) {
    if (TEAM_RANK == 0) {
        state->candidate_count = 0;
        W(propose)(state, LCZ_MAP_IDENTITY, 0, 0, 0);
        W(propose_integer_maps)(state, samples);
    }
#if WIDTH >= 4
    if (samples->floats)
        W(search_float_maps)(state, samples, grids);
    if (samples->floats && samples->magnitudes % 2 == 0)
        W(search_digits)(state, samples);
#else
    (void)grids;
#endif
}

/* The bits of a difference after zigzag. For a CPU, compilers vectorise a conversion, but not a
 * count of leading zeros. The bit below the highest is cleared, so that rounding cannot reach the
 * next power of two. */
TEAM_FN uint32_t W(difference_bits)(WORD x, WORD before) {
    const WORD difference = (WORD)(x - before);
#ifdef __cplusplus
    return W(bit_length)(W(zigzag)(difference));
#else
    const WORD size = difference ^ W(shift_signed)(difference, BITS - 1);
    const uint32_t exponent = exponent_4(as_bits_4(W(signed_float)((WORD)(size & ~(size >> 1)))));
    return minus_or_zero(exponent, exponent_bias_4 - 1) + (difference != 0);
#endif
}

/* The bits of one sample's difference under a map, and in `*patch` those of its patch. */
TEAM_FN uint32_t W(mapped_bits)(const W(map) * map, uint32_t form, WORD x, WORD before,
                                uint32_t *patch) {
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID) {
        REAL steps = (W(as_real)(x) - W(as_real)(before)) * W(as_real)(map->inverse);
        return W(difference_bits)(W(round_real)(steps), 0) + only_if(!W(can_round)(steps), BITS);
    }
#endif
    WORD k = W(map_forward)(map, form, x);
    WORD back = W(map_inverse)(map, form, k);
    *patch += W(difference_bits)(x, back) + only_if(back != x, 4);
    return W(difference_bits)(k, W(map_forward)(map, form, before));
}

/* For a grid, the inverse of a spot's own step. */
TEAM_FN WORD W(spot_inverse)(const W(samples) * samples, W(map) map, uint32_t form, uint32_t spot) {
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID) {
        const uint32_t step = W(spot_step)(samples, spot);
        const WORD exponent = step > 2 * EXPONENT_BIAS ? map.a : step;
        W(enter_grid)(&map, exponent << (FRACTION_BITS + 1));
    }
#endif
    (void)samples, (void)form, (void)spot;
    return map.inverse;
}

/* In bits. Bit packing pays for the widest of a run, and a level without masks has no time for
 * patches. The spots are the inner loop, for a CPU's vectors. */
TEAM_FN uint32_t W(map_cost)(const W(samples) * samples, W(map) map, uint32_t form,
                             uint32_t finds) {
    const bool entropy = (finds & LCZ_FIND_FOR_ENTROPY) != 0;
    const uint32_t patch_weight = finds & LCZ_FIND_MASKS ? 1 : SAMPLES;
    WORD inverses[WARP_SHARE(SPOTS)] = {0};
    uint32_t widest[WARP_SHARE(SPOTS)] = {0};
    uint32_t pairs[WARP_SHARE(SPOTS)] = {0};
    uint32_t cost = 0;
    WARP_FOR (spot, SPOTS)
        inverses[WARP_SLOT(spot)] = W(spot_inverse)(samples, map, form, spot);
    const W(samples) all = *samples;
    ROLLED for (size_t row = 0; row < SAMPLES; row += SPOTS) {
        WARP_FOR (spot, SPOTS) {
            const WORD x = all.own[row + spot];
            const WORD before = all.before[row + spot];
            const bool pair = W(neither_is_fill)(&all, x, before);
            uint32_t patch = 0;
            map.inverse = inverses[WARP_SLOT(spot)];
            const uint32_t bits = only_if(pair, W(mapped_bits)(&map, form, x, before, &patch));
            cost += only_if(entropy, bits) + only_if(pair, patch) * patch_weight;
            widest[WARP_SLOT(spot)] = max_u32(widest[WARP_SLOT(spot)], bits);
            pairs[WARP_SLOT(spot)] += pair;
        }
    }
    WARP_FOR (spot, entropy ? 0 : SPOTS)
        cost += widest[WARP_SLOT(spot)] * pairs[WARP_SLOT(spot)];
    return warp_sum(cost);
}

/* Scores the candidates from `first` on, and returns the best of all. state->costs has each one's,
 * in quarter bits for all pairs. */
TEAM_FN uint32_t W(score_maps)(lcz_field_state *state, const W(samples) * samples, uint32_t first,
                               uint32_t finds) {
    team_sync();
    const uint32_t count = state->candidate_count;
    TEAM_WARPS (offset, count - first) {
        const uint32_t index = first + offset;
        const lcz_field_plan *plan = &state->candidates[index];
        const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
        uint32_t cost = 0;
        if (map.form == LCZ_MAP_IDENTITY)
            cost = W(map_cost)(samples, map, LCZ_MAP_IDENTITY, finds);
        BY_MAP_FORM(map.form, cost = W(map_cost)(samples, map, form, finds))
        /* A map costs time, and grids cost room too. Rounded floats have a grid only within a spot.
         */
        uint32_t charge = plan->map == LCZ_MAP_GRID ? 3 + only_if(samples->magnitudes % 8 == 0, 6)
                                                    : plan->map != LCZ_MAP_IDENTITY;
        cost = 4 * cost + charge * samples->changes;
        /* Where signs are random no difference is taken, and the rotated ones code best. */
        if (plan->map == LCZ_MAP_ROTATED && finds & LCZ_FIND_FOR_ENTROPY &&
            5 * samples->flips > samples->pairs)
            cost = minus_or_zero(cost, 4 * samples->pairs);
        /* Signs may change where no sample fell. */
        if (plan->map == LCZ_MAP_AFFINE && samples->floats && cost)
            cost++;

        if (WARP_RANK == 0)
            state->costs[index] = cost;
    }
    team_sync();
    uint32_t best = UINT32_MAX;
    WARP_FOR (index, state->candidate_count) {
        /* In two's complement a sign changes at no cost, and rotating it only adds a bit. */
        const bool longer = WIDTH > 1 && finds & LCZ_FIND_FOR_ENTROPY &&
                            state->candidates[index].map == LCZ_MAP_ROTATED &&
                            state->costs[index] + 2 * samples->pairs > state->costs[0];
        best = min_u32(best,
                       longer ? UINT32_MAX : min_u32(state->costs[index], 1U << 24) << 4 | index);
    }
    return warp_min(best) & 15;
}

#endif
