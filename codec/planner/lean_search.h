/* Template: plans a lean field, which has no mask and no patches, and one predictor throughout. */

/* The bits of the widest of each spot's differences, summed. UINT32_MAX if a sample misfits. */
TEAM_FN uint32_t W(lean_cost)(const W(samples) * samples, const lcz_field_plan *plan) {
    if (plan->map == LCZ_MAP_GRID || (WIDTH < 4 && plan->map == LCZ_MAP_ORDERED))
        return UINT32_MAX;
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    uint32_t cost = 0;
    uint32_t misfits = 0;
    PART_FOR (spot, SPOTS) {
        uint32_t widest = 0;
        ROLLED for (uint32_t i = spot; i < SAMPLES; i += SPOTS) {
            widest = max_u32(widest, W(mapped_bits)(&map, map.form, samples->own[i],
                                                    samples->before[i], &misfits));
        }
        cost += widest;
    }
    /* A map costs time, so it has to earn a quarter of a bit. */
    cost = part_sum(cost) + (plan->map != LCZ_MAP_IDENTITY ? SPOTS / 4 : 0);
    return part_sum(misfits) ? UINT32_MAX : cost;
}

/* Returns the best candidate, with its cost in state->costs. */
TEAM_FN uint32_t W(choose_lean_map)(lcz_field_state *state, const W(samples) * samples) {
    W(propose_maps)(state, samples);
    team_sync();
    TEAM_PARTS (index, state->candidate_count) {
        const uint32_t cost = W(lean_cost)(samples, &state->candidates[index]);
        if (PART_RANK == 0)
            state->costs[index] = cost;
    }
    team_sync();
    return W(cheapest_map)(state);
}

/* Halfway between the extremes of a spot, as a distance from the first sample. */
TEAM_FN SIGNED_WORD W(spot_middle)(const WORD *values, uint32_t spot) {
    SIGNED_WORD least = (SIGNED_WORD)(values[spot] - values[0]);
    SIGNED_WORD most = least;
    EACH (i, SPOT_RUN) {
        const SIGNED_WORD x = (SIGNED_WORD)(values[sample_at(spot, i)] - values[0]);
        least = (SIGNED_WORD)(x < least ? x : least);
        most = (SIGNED_WORD)(x > most ? x : most);
    }
    return (SIGNED_WORD)(least / 2 + most / 2);
}

/* The median of the spots' middles: packing pays for the farthest value on either side. */
TEAM_FN WORD W(find_bias)(const WORD *values, SIGNED_WORD *middles) {
    TEAM_FOR (spot, SPOTS)
        middles[spot] = W(spot_middle)(values, spot);
    team_sync();
    uint32_t median = 0;
    TEAM_FOR (spot, SPOTS) {
        uint32_t below = 0;
        EACH (other, SPOTS)
            below += middles[other] < middles[spot];
        median = max_u32(median, below <= SPOTS / 2 ? below << 8 | spot : 0);
    }
    team_maxima(&median, 1);
    return (WORD)(values[0] + (WORD)middles[median & 255]);
}

TEAM_STAGE void W(plan_lean_field)(lcz_field_state *state, lcz_view view, uint32_t stride,
                                   lcz_plan *out) {
    team_is_near(state);
    WORD *values = (WORD *)state->own;
    W(samples) samples = W(take_samples)(state, view, stride);
    W(summarise)(&samples);
    const uint32_t best = W(choose_lean_map)(state, &samples);
    lcz_field_plan plan = state->candidates[best];
    const W(map) map = W(make_map)(plan.map, plan.shift, &plan.constants);
    TEAM_FOR (i, SAMPLES)
        values[i] = W(map_forward)(&map, map.form, values[i]);
    team_sync();
    const WORD bias = W(find_bias)(values, (SIGNED_WORD *)state->before);
    /* A bias fails badly where the data drifts, so it has to earn a quarter of a bit. */
    uint32_t cost = 0;
    TEAM_FOR (spot, SPOTS) {
        uint32_t widest = 0;
        EACH (i, SPOT_RUN)
            widest = max_u32(widest, W(residual_bits)(values[sample_at(spot, i)], bias));
        cost += widest;
    }
    team_sums(&cost, 1);
    plan.unpredicted = cost + (best ? SPOTS / 2 : SPOTS / 4) < state->costs[best];
    if (TEAM_RANK == 0) {
        out->fields[0] = plan;
        out->bias = bias;
    }
    team_sync();
}
