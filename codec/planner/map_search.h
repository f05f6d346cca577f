/* Template: proposes maps for a field from its samples, and scores them. */

/* What the samples have in common, the fill value left out. */
typedef struct {
    const WORD *own;
    const WORD *before;
    WORD fill;
    bool has_fill;
    bool floats;
    bool both_signs;
    uint32_t pairs;   /* of which neither is the fill value */
    uint32_t changes; /* those of them that differ */
    uint32_t flips;   /* those of them that differ in their top bit */
    WORD first;
    WORD varying;    /* the bits that differ from the first's */
    WORD magnitudes; /* all of them, or-ed */
    WORD smallest;   /* a lower bound of the magnitudes */
} W(samples);

TEAM_FN WORD W(view_element)(const lcz_view *view, uint32_t index) {
    WORD x = W(load_loose)(view->first + index * view->step);
    return view->big_endian ? W(swap_bytes)(x) : x;
}

TEAM_FN bool W(is_fill)(const W(samples) * samples, WORD x) {
    return samples->has_fill && x == samples->fill;
}

TEAM_FN bool W(is_pair)(const W(samples) * samples, uint32_t i) {
    return !W(is_fill)(samples, samples->own[i]) && !W(is_fill)(samples, samples->before[i]);
}

TEAM_FN void W(summarise)(W(samples) * samples) {
    uint32_t counts[5] = {0, 0, 0, 0, 0};
    uint32_t peaks[2] = {0, 0};
    uint64_t ones = 0;
    uint64_t zeros = 0;
    TEAM_FOR (i, SAMPLES) {
        WORD x = samples->own[i];
        if (W(is_fill)(samples, x))
            continue;
        uint64_t top = (uint64_t)x << (64 - BITS);
        counts[0] += W(is_pair)(samples, i);
        counts[1] += WIDTH >= 4 && (x == 0 || looks_like_float(top, WIDTH));
        counts[2]++;
        counts[4] += W(is_pair)(samples, i) && x != samples->before[i];
        counts[3] += W(is_pair)(samples, i) && (x ^ samples->before[i]) >> (BITS - 1);
        peaks[0] = max_u32(peaks[0], SAMPLES - i);
        peaks[1] = max_u32(peaks[1], ~(uint32_t)(top << 1 >> 32));
        ones |= x;
        zeros |= (WORD)~x;
    }
    team_sums(counts, 5);
    team_maxima(peaks, 2);
    ones = team_or(ones);
    samples->pairs = counts[0];
    samples->flips = counts[3];
    samples->changes = counts[4];
    samples->floats = 4 * counts[1] > 3 * counts[2];
    samples->first = samples->own[(SAMPLES - peaks[0]) % SAMPLES];
    samples->varying = (WORD)(ones & team_or(zeros));
    samples->both_signs = samples->varying >> (BITS - 1);
    samples->magnitudes = (WORD)(ones & (WORD)~W(top_bit)());
    samples->smallest = (WORD)((uint64_t)~peaks[1] << 31 >> (64 - BITS));
}

TEAM_FN void W(propose_offset)(lcz_field_state *state, uint32_t map, uint32_t shift, WORD a, WORD b,
                               WORD c) {
    lcz_field_plan plan = {{0, a, b, c}, 0, (uint8_t)map, (uint8_t)shift, 0, 0, 0, 0, 0, 0};
    if (W(map_valid)(map, shift, &plan.constants))
        state->candidates[state->candidate_count++] = plan;
}

TEAM_FN void W(propose)(lcz_field_state *state, uint32_t map, uint32_t shift, WORD a, WORD b) {
    W(propose_offset)(state, map, shift, a, b, 0);
}

/* The greatest common divisor of the steps between samples. */
TEAM_FN WORD W(common_step)(const W(samples) * samples) {
    const uint32_t zeros = trailing_zeros64(samples->varying);
    /* Time stamps in nanoseconds can look like floats. */
    const bool likely = !samples->floats || (WIDTH == 8 && zeros >= 8);
    uint64_t divisor = 0;
    for (uint32_t i = 0; i < SAMPLES && divisor != 1 && likely; i++) {
        WORD step = (WORD)(samples->own[i] - samples->before[i]);
        if (W(is_pair)(samples, i))
            divisor = greatest_divisor(
                (uint64_t)(step >> (BITS - 1) ? (WORD)(0 - step) : step) >> zeros, divisor);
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
    WORD x = samples->own[i * (SAMPLES / DECIMAL_SAMPLES)];
    return W(is_fill)(samples, x) ? samples->first : x;
}

TEAM_FN void W(propose_decimals)(lcz_field_state *state, const W(samples) * samples,
                                 uint32_t digits) {
    const REAL power = W(power_of_ten)(digits);
    uint64_t step = 0;
    for (uint32_t i = 0; i < DECIMAL_SAMPLES && step != 1; i++) {
        REAL x = W(magnitude)(W(as_real)(W(decimal_sample)(samples, i)));
        if (state->digits[i] <= digits)
            step = greatest_divisor(W(round_real)(x * power), step);
    }
    W(propose)
    (state, LCZ_MAP_SCALED, W(holds_singles)(samples) && digits, W(as_bits)((REAL)(int64_t)step),
     W(as_bits)(power));
    /* A product rounds otherwise than a quotient. */
    if (digits)
        W(propose)
    (state, LCZ_MAP_SCALED, 0, W(as_bits)((REAL)(int64_t)step / power), W(as_bits)(1));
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
        uint32_t i = spot * SPOT_RUN + j;
        step = min_u32(step, W(step_bound)(samples->own[i], samples->before[i]));
    }
    return step;
}

TEAM_FN void W(search_float_maps)(lcz_field_state *state, const W(samples) * samples) {
    const uint32_t precise_bits = W(holds_singles)(samples) ? 23 : FRACTION_BITS;
    uint32_t peaks[3] = {0, 0, 0};
    uint32_t counts[4] = {0, 0, 0, 0};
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
        counts[1] += step <= 2 * EXPONENT_BIAS;
        counts[2] += step <= 2 * EXPONENT_BIAS && (x ^ samples->before[i]) % 2;
        counts[3] +=
            x != samples->before[i] && i % SPOT_RUN &&
            (WORD)(x - samples->before[i] - samples->own[i - 1] + samples->before[i - 1] + 2) <= 4;
        if (x << 1 && !W(is_fill)(samples, x))
            peaks[1] = max_u32(peaks[1], 4096 - W(last_bit_exponent)(x));
        peaks[2] = max_u32(peaks[2], step <= 2 * EXPONENT_BIAS ? 4096 - step : 0);
    }
    team_sums(counts, 4);
    team_maxima(peaks, 3);
    uint32_t digits[2] = {2 * counts[0] > DECIMAL_SAMPLES ? peaks[0] : 255, peaks[0]};
    for (; digits[1] > 0; digits[1]--) {
        uint32_t fitting = 0;
        PART_FOR (i, DECIMAL_SAMPLES)
            fitting += state->digits[i] < digits[1];
        if (10 * part_sum(fitting) < 9 * counts[0])
            break;
    }
    /* Off a grid, half of the neighbours differ in their last bit, except on a ramp. */
    const bool gridded = 4 * counts[2] < counts[1] && 2 * counts[3] < counts[1];
    if (TEAM_RANK == 0)
        W(propose_float_maps)
    (state, samples, digits, (4096 - peaks[1]) % 4096, gridded ? 4096 - peaks[2] : 0);
}
#endif

/* The bits of one sample's difference under a map, and in `*patch` those of its patch. */
TEAM_FN uint32_t W(mapped_bits)(const W(map) * map, uint32_t form, WORD x, WORD before,
                                uint32_t *patch) {
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID) {
        REAL steps = (W(as_real)(x) - W(as_real)(before)) * W(as_real)(map->inverse);
        return W(can_round)(steps) ? W(residual_bits)(W(round_real)(steps), 0) : BITS;
    }
#endif
    WORD k = W(map_forward)(map, form, x);
    WORD back = W(map_inverse)(map, form, k);
    *patch += back != x ? W(residual_bits)(x, back) + 4 : 0;
    return W(residual_bits)(k, W(map_forward)(map, form, before));
}

/* In bits. Bit packing pays for the widest of a run. */
TEAM_FN uint32_t W(spot_cost)(const W(samples) * samples, W(map) map, uint32_t form, uint32_t spot,
                              bool entropy) {
    uint32_t sum = 0;
    uint32_t widest = 0;
    uint32_t pairs = 0;
    uint32_t patches = 0;
#if WIDTH >= 4
    if (form == LCZ_MAP_GRID) {
        uint32_t step = W(spot_step)(samples, spot);
        W(enter_grid_tile)
        (&map, (WORD)(step > 2 * EXPONENT_BIAS ? map.a : step) << (FRACTION_BITS + 1));
    }
#endif
    for (uint32_t i = spot * SPOT_RUN; i < (spot + 1) * SPOT_RUN; i++) {
        if (!W(is_pair)(samples, i))
            continue;
        uint32_t bits = W(mapped_bits)(&map, form, samples->own[i], samples->before[i], &patches);
        sum += bits;
        widest = max_u32(widest, bits);
        pairs++;
    }
    return (entropy ? sum : widest * pairs) + patches;
}

/* Scores the candidates from `first` on, and returns the best of all. state->costs has each one's,
 * in quarter bits for all pairs. */
TEAM_STAGE uint32_t W(score_maps)(lcz_field_state *state, const W(samples) * samples,
                                  uint32_t first, bool entropy) {
    team_is_near(state);
    team_sync();
    const uint32_t count = state->candidate_count;
    TEAM_PARTS (offset, count - first) {
        const uint32_t index = first + offset;
        const lcz_field_plan *plan = &state->candidates[index];
        const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
        uint32_t cost = 0;
        PART_FOR (spot, SPOTS)
            cost += W(spot_cost)(samples, map, map.form, spot, entropy);
        /* A map costs time, and grids cost room too. */
        uint32_t charge = plan->map == LCZ_MAP_GRID ? 3 : plan->map != LCZ_MAP_IDENTITY;
        cost = 4 * part_sum(cost) + charge * samples->changes;
        /* Where signs are random no difference is taken, and the rotated ones code best. */
        if (plan->map == LCZ_MAP_ROTATED && entropy && 5 * samples->flips > samples->pairs)
            cost = minus_or_zero(cost, 4 * samples->pairs);
        if (PART_RANK == 0)
            state->costs[index] = cost;
    }
    team_sync();
    uint32_t best = 0;
    for (uint32_t index = 1; index < count; index++)
        best = state->costs[index] < state->costs[best] ? index : best;
    return best;
}
