/* Template: plans one field from samples: its mask, its map, and whether it gets a dictionary. */

TEAM_FN WORD W(view_element)(const lcz_view *view, uint32_t index) {
    WORD x = W(load_loose)(view->first + index * view->step);
    return view->big_endian ? W(swap_bytes)(x) : x;
}

/* Also finds the commonest value, and returns how many samples have it. */
TEAM_FN uint32_t W(take_samples)(lcz_field_state *state, const lcz_view *view, uint32_t stride,
                                 WORD *commonest) {
    WORD *own = (WORD *)state->own;
    WORD *before = (WORD *)state->before;
    TEAM_FOR (i, SAMPLES) {
        uint32_t start =
            spot_place(i / SPOT_RUN, SPOTS, minus_or_zero(view->count, SPOT_RUN + stride));
        own[i] = W(view_element)(view, min_u32(start + stride + i % SPOT_RUN, view->count - 1));
        before[i] = W(view_element)(view, min_u32(start + i % SPOT_RUN, view->count - 1));
    }
    team_sync();
    uint32_t best = 0;
    TEAM_PARTS (spot, SPOTS) {
        const WORD x = own[spot * SPOT_RUN];
        uint32_t equal = 0;
        PART_FOR (i, SAMPLES)
            equal += own[i] == x;
        best = max_u32(best, part_sum(equal) << 8 | spot);
    }
    team_maxima(&best, 1);
    *commonest = own[(best & 255) * SPOT_RUN];
    return best >> 8;
}

/* Values that recur, though their neighbours in size do not occur, are sparse: ranks close the
 * gaps. A set of bits stands in for the set of values. */
TEAM_FN bool W(wants_dictionary)(lcz_field_state *state, const W(samples) * samples,
                                 const W(map) * map) {
    uint32_t counts[3] = {0, 0, 0}; /* samples, recurrences, neighbours */
    TEAM_FOR (i, 1 << (SEEN_LOG - 5))
        state->seen[i] = 0;
    for (uint32_t pass = 0; pass < 2; pass++) {
        team_sync();
        TEAM_FOR (i, SAMPLES) {
            WORD x = samples->own[i];
            if (W(is_fill)(samples, x) || x == samples->before[i])
                continue;
            uint32_t hash = hash_value((WORD)(W(map_forward)(map, map->form, x) + pass));
            uint32_t *word = &state->seen[hash >> (37 - SEEN_LOG)];
            uint32_t bit = hash >> (32 - SEEN_LOG) & 31;
            counts[0] += !pass;
            counts[1] += pass ? 0 : team_set_bits(word, 1U << bit) >> bit & 1;
            counts[2] += pass ? *word >> bit & 1 : 0;
        }
    }
    team_sums(counts, 3);
    return counts[1] >= 3 && 14000 * counts[1] >= counts[0] * counts[0] &&
           2 * counts[2] < counts[1];
}

/* `bits`: what a sample costs on average, in quarter bits. */
TEAM_FN uint8_t W(choose_mask)(const W(samples) * samples, const W(map) * map, uint32_t fills,
                               uint32_t bits, uint32_t stride) {
    uint32_t counts[3] = {0, 0, 0}; /* edges of the fill, the bits of their jumps, repeats */
    uint32_t misfit = 0;
    TEAM_FOR (i, SAMPLES) {
        WORD x = samples->own[i];
        WORD before = samples->before[i];
        if (W(is_fill)(samples, x) != W(is_fill)(samples, before)) {
            counts[0]++;
            counts[1] += 4 * W(mapped_bits)(map, map->form, x, before, &misfit);
        }
        counts[2] += x == before && !W(is_fill)(samples, x);
    }
    counts[1] += 4 * misfit;
    team_sums(counts, 3);
    /* Where values are narrow, groups of zero residuals are nearly as good as a mask. */
    bool apart = counts[0] ? counts[1] >= counts[0] * (bits + 14) : bits >= 16;
    bool common = fills > SAMPLES / 8 && bits >= 24;
    uint32_t repeats = stride == 1 ? counts[2] : 0;
    uint32_t fresh_bits = bits * samples->pairs / max_u32(samples->pairs - repeats, 1);
    bool repeating = repeats * minus_or_zero(fresh_bits, 8) > 5 * samples->pairs;
    if (samples->has_fill && (fills > SAMPLES - SPOT_RUN || (WIDTH > 1 && (apart || common))))
        return repeating && repeats > 2 * fills ? LCZ_MASK_REPEAT : LCZ_MASK_FILL;
    return repeating ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
}

/* Returns the quarter bits that an element is expected to take. */
TEAM_STAGE uint32_t W(plan_field)(lcz_field_state *state, const lcz_effort *effort,
                                  const lcz_view *view, uint32_t stride, lcz_field_plan *out) {
    team_is_near(state);
    W(samples) samples = {
        (const WORD *)state->own, (const WORD *)state->before, 0, false, false, false, 0, 0, 0, 0, 0};
    const uint32_t fills = W(take_samples)(state, view, stride, &samples.fill);
    samples.has_fill = fills > SPOT_RUN / 2;
    W(summarise)(&samples);
    const uint32_t best = W(choose_map)(state, &samples, effort->entropy);
    lcz_field_plan plan = state->candidates[best];
    const W(map) map = W(make_map)(plan.map, plan.shift, &plan.constants);
    W(map) sampled = map;
#if WIDTH >= 4
    if (plan.map == LCZ_MAP_GRID)
        W(enter_grid_tile)(&sampled, map.a << (FRACTION_BITS + 1));
#endif
    const uint32_t cost = state->costs[best];
    uint32_t bits = cost / max_u32(samples.pairs, 1);
    plan.dictionary = WIDTH > 1 && effort->dictionary && plan.map != LCZ_MAP_GRID && bits > 8 &&
                      W(wants_dictionary)(state, &samples, &map);
    bits = plan.dictionary ? min_u32(bits, 4 * 8) : bits;
    plan.mask = W(choose_mask)(&samples, &sampled, fills, bits, stride);
    plan.constants.fill = plan.mask == LCZ_MASK_FILL ? samples.fill : 0;
    plan.is_float = samples.floats || plan.map >= LCZ_MAP_ORDERED;
    *out = plan;
    team_sync();
    return cost / max_u32(samples.pairs, 1);
}
