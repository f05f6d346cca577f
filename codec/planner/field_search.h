/* Template: plans one field from samples: its mask, its map, and whether it gets a dictionary. */

/* Also finds the commonest value, and returns how many samples have it. */
TEAM_FN uint32_t W(take_samples)(lcz_field_state *state, const lcz_view *view, uint32_t stride,
                                 WORD *commonest) {
    WORD *own = (WORD *)state->own;
    WORD *before = (WORD *)state->before;
    TEAM_FOR (i, SAMPLES) {
        uint32_t start = spot_place(i / SPOT_RUN, SPOTS,
                                    minus_or_zero(sampled_count(view->count), SPOT_RUN + stride));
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

TEAM_FN uint32_t W(choose_map)(lcz_field_state *state, const lcz_effort *effort,
                               const lcz_view *view, const W(samples) * samples) {
    if (TEAM_RANK == 0) {
        state->candidate_count = 0;
        W(propose)(state, LCZ_MAP_IDENTITY, 0, 0, 0);
        W(propose_integer_maps)(state, samples);
    }
#if WIDTH >= 4
    if (samples->floats)
        W(search_float_maps)(state, samples);
#endif
    uint32_t best = W(score_maps)(state, samples, 0, effort->entropy);
#if WIDTH >= 4
    const uint32_t count = state->candidate_count;
    const uint32_t kind = state->candidates[best].map;
    if (!effort->any_step || !samples->floats || kind == LCZ_MAP_GRID ||
        state->costs[best] < 4 * (kind == LCZ_MAP_SCALED ? 14U : 8U) * samples->pairs)
        return best;
    const float step = W(find_step)(state, view, WIDTH == 4 || W(holds_singles)(samples));
    if (step > 0) {
        if (TEAM_RANK == 0)
            W(propose_lattices)(state, samples, step);
        best = W(score_maps)(state, samples, count, effort->entropy);
    }
#endif
    (void)view;
    return best;
}

/* Of the samples that are neither the fill value nor their predecessor. */
typedef struct {
    uint32_t fresh;
    uint32_t near;       /* equal to an earlier one of their spot */
    uint32_t far;        /* only to one of another spot */
    uint32_t neighbours; /* the next higher value occurs */
} W(recurrences);

TEAM_FN bool W(recurs_in_spot)(const W(samples) * samples, uint32_t i) {
    const WORD *run = samples->own + i / SPOT_RUN * SPOT_RUN;
    bool recurs = false;
    EACH (j, SPOT_RUN)
        recurs |= (j < i % SPOT_RUN) & (run[j] == samples->own[i]);
    return recurs;
}

/* A set of bits stands in for the set of values. */
TEAM_FN W(recurrences)
    W(count_recurrences)(lcz_field_state *state, const W(samples) * samples, const W(map) * map) {
    uint32_t counts[4] = {0, 0, 0, 0};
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
            if (pass)
                counts[3] += *word >> bit & 1;
            else if (W(recurs_in_spot)(samples, i))
                counts[1]++;
            else
                counts[2] += team_set_bits(word, 1U << bit) >> bit & 1;
        }
    }
    team_sums(counts, 4);
    const W(recurrences) found = {counts[0], counts[1], counts[2], counts[3]};
    return found;
}

/* Values that recur, though their neighbours in size do not occur, are sparse: ranks close the
 * gaps. Small steps leave little to close, so they need more proof. */
TEAM_FN bool W(wants_dictionary)(W(recurrences) found, uint32_t bits) {
    const bool wide = bits >= 4 * 14;
    const uint32_t again = found.far + (wide ? found.near : 0);
    return again >= (wide ? 3 : 8) && 14000 * again >= found.fresh * found.fresh &&
           (wide ? 2 : 8) * found.neighbours < again;
}

/* Wide values that come back soon and then never again, as the corners of a mesh do. */
TEAM_FN bool W(wants_matches)(W(recurrences) found, uint32_t bits) {
    return WIDTH >= 4 && bits >= 4 * 20 && found.near > SAMPLES / 16 && 2 * found.far < found.near;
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
    misfit = 0;
    uint32_t jump = W(mapped_bits)(map, map->form, samples->fill, samples->first, &misfit);
    jump += misfit;
    bool apart = counts[0] >= 2 ? counts[1] >= counts[0] * (bits + 14)
                                : bits >= 16 && 4 * jump >= bits + 28 && fills > 2 * SPOT_RUN;
    bool common = fills > SAMPLES / 8 && bits >= 24;
    bool runs = fills > SAMPLES / 4 && 8 * counts[0] < samples->pairs && bits >= 12;
    uint32_t repeats = stride == 1 ? counts[2] : 0;
    uint32_t fresh_bits = bits * samples->pairs / max_u32(samples->pairs - repeats, 1);
    bool repeating = repeats * minus_or_zero(fresh_bits, 8) > 5 * samples->pairs;
    bool mostly = 8 * fills > 7 * SAMPLES && 2 * counts[0] <= SAMPLES - fills;
    /* As repeats, the runs of the fill value cost a jump at each edge. */
    bool cheap_edges = !apart || repeats > 2 * fills || counts[1] < 8 * repeats;
    bool pays = apart || common || runs || mostly;
    if (samples->has_fill && (fills > SAMPLES - SPOT_RUN || (pays && WIDTH > 1)))
        return repeating && cheap_edges ? LCZ_MASK_REPEAT : LCZ_MASK_FILL;
    return repeating ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
}

/* Returns the quarter bits that an element is expected to take. */
TEAM_STAGE uint32_t W(plan_field)(lcz_field_state *state, const lcz_effort *effort,
                                  const lcz_view *view, uint32_t stride, lcz_field_plan *out) {
    team_is_near(state);
    W(samples) samples;
    memset(&samples, 0, sizeof samples);
    samples.own = (const WORD *)state->own;
    samples.before = (const WORD *)state->before;
    const uint32_t fills = W(take_samples)(state, view, stride, &samples.fill);
    samples.has_fill = fills > SPOT_RUN / 2;
    W(summarise)(&samples);
    const uint32_t best = W(choose_map)(state, effort, view, &samples);
    lcz_field_plan plan = state->candidates[best];
    const W(map) map = W(make_map)(plan.map, plan.shift, &plan.constants);
    W(map) sampled = map;
#if WIDTH >= 4
    if (plan.map == LCZ_MAP_GRID)
        W(enter_grid_tile)(&sampled, map.a << (FRACTION_BITS + 1));
#endif
    const uint32_t cost = state->costs[best];
    uint32_t bits = cost / max_u32(samples.pairs, 1);
    W(recurrences) found = {0, 0, 0, 0};
    if (WIDTH > 1 && effort->dictionary && plan.map != LCZ_MAP_GRID && bits > 8)
        found = W(count_recurrences)(state, &samples, &map);
    const bool matches = effort->near_matches && W(wants_matches)(found, bits);
    plan.dictionary = !matches && W(wants_dictionary)(found, bits);
    bits = plan.dictionary ? min_u32(bits, 4 * 8) : bits;
    plan.mask =
        matches ? (uint8_t)LCZ_MASK_MATCH : W(choose_mask)(&samples, &sampled, fills, bits, stride);
    plan.match_run = 1;
    plan.constants.fill = samples.has_fill ? samples.fill : 0;
    plan.is_float = samples.floats || plan.map >= LCZ_MAP_ORDERED;
    *out = plan;
    team_sync();
    return cost / max_u32(samples.pairs, 1);
}
