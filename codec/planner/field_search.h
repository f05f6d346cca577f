/* Plans one field from samples: its mask, its map, and whether it gets a dictionary. */
#ifndef LCZ_CODEC_PLANNER_FIELD_SEARCH_H
#define LCZ_CODEC_PLANNER_FIELD_SEARCH_H

#include "codec/planner/pattern_search.h"
#include "codec/planner/rank_search.h"
#include "codec/planner/step_search.h"

enum { FEWEST_RECURRENCES = 3 }; /* that can speak for a dictionary */

typedef struct {
    uint8_t finds; /* as in lcz_level */
    bool any_step;
    bool paged;
    uint8_t *long_runs; /* room for PLAN_LONG_RUNS, or null */
} field_effort;

/* Of the samples that are neither the fill value nor their predecessor. */
typedef struct {
    uint32_t fresh;
    uint32_t soon;       /* equal to an earlier one of their spot */
    uint32_t later;      /* only to one of another spot */
    uint32_t neighbours; /* the next higher value occurs */
} recurrences;

/* Values that recur, though their neighbours in size do not occur, are sparse: ranks close the
 * gaps. Small steps leave little to close, so they need more proof. */
TEAM_FN bool wants_dictionary(recurrences found, uint32_t bits) {
    const bool wide = bits >= 4 * 14;
    const uint32_t again = found.later + (wide ? found.soon : 0);
    return again >= (wide ? (uint32_t)FEWEST_RECURRENCES : 8) &&
           22000 * again >= found.fresh * found.fresh && (wide ? 2 : 8) * found.neighbours < again;
}

/* Returns the quarter bits of a rank, for a handful of values whose ranks are shorter than a change
 * of `bits`, and else 0. Some of them may be neighbours, as small counts are in a short float. */
TEAM_FN uint32_t short_rank_bits(recurrences found, uint32_t bits) {
    const uint32_t distinct = found.fresh - found.soon - found.later;
    const uint32_t rank_bits = signed_size_4(distinct) / 4;
    return only_if(found.fresh >= SAMPLES / 8 && 6 * distinct <= found.fresh &&
                       bits >= rank_bits + 2,
                   rank_bits);
}

#define LCZ_TEMPLATE "codec/planner/field_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Returns the best candidate. Odd steps are costly to find, so only poor results send for them. */
TEAM_FN uint32_t W(choose_map)(lcz_field_state *state, field_effort effort, lcz_view view,
                               const W(samples) * samples) {
    W(propose_maps)(state, samples, (effort.finds & LCZ_FIND_MASKS) != 0);
    for (uint32_t scored = 0;;) {
        const uint32_t best = W(score_maps)(state, samples, scored, effort.finds);
#if WIDTH >= 4
        const uint32_t kind = state->candidates[best].map;
        if (!scored && effort.any_step && samples->floats && kind != LCZ_MAP_GRID &&
            state->costs[best] >= 4 * (kind == LCZ_MAP_SCALED ? 14U : 8U) * samples->pairs) {
            scored = state->candidate_count;
            const float step = W(find_step)(state, view, WIDTH == 4 || W(holds_singles)(samples));
            if (step > 0)
                W(propose_lattices)(state, *samples, step);
            continue;
        }
#endif
        (void)view;
        return best;
    }
}

TEAM_FN bool W(is_fresh)(const W(samples) * samples, uint32_t i) {
    return !W(is_fill)(samples, samples->own[i]) && samples->own[i] != samples->before[i];
}

/* A bit for each sample of a spot that equals an earlier one of it. */
TEAM_FN uint32_t W(recurring_in_spot)(const WORD *own, uint32_t spot) {
    uint32_t recurring = 0;
    UNROLLED (i, SPOT_RUN) {
        bool recurs = false;
        UNROLLED (j, i)
            recurs |= own[sample_at(spot, j)] == own[sample_at(spot, i)];
        recurring |= (uint32_t)recurs << i;
    }
    return recurring;
}

/* The bit of state->seen for the value `above` a sample's. */
TEAM_FN uint32_t W(seen_bit)(const W(map) * map, WORD x, uint32_t above) {
    return hash_value((WORD)(W(map_forward)(map, map->form, x) + above)) >> (32 - SEEN_LOG);
}

/* A set of bits stands in for the set of values. */
TEAM_FN recurrences W(count_recurrences)(lcz_field_state *state, const W(samples) * samples,
                                         const W(map) * map) {
    TEAM_FOR (i, sizeof state->seen / 32) {
        EACH (j, 4)
            store_word_8((uint8_t *)state->seen + j * (sizeof state->seen / 4) + 8 * i, 0);
    }
    team_sync();
    uint32_t counts = 0;
    TEAM_FOR (spot, SPOTS) {
        const uint32_t recurring = W(recurring_in_spot)(samples->own, spot);
        /* In a short field two spots may share elements, which is no recurrence. */
        const uint32_t apart = spot_place(spot, SPOTS, samples->last) -
                               spot_place(minus_or_zero(spot, 1), SPOTS, samples->last);
        ROLLED for (uint32_t j = only_if(spot, minus_or_zero(SPOT_RUN, apart)); j < SPOT_RUN; j++) {
            if (!W(is_fresh)(samples, sample_at(spot, j)))
                continue;
            const uint32_t bit = W(seen_bit)(map, samples->own[sample_at(spot, j)], 0);
            const bool soon = recurring >> j & 1;
            counts += three_counts(
                true, soon,
                !soon && team_set_bits(&state->seen[bit / 32], 1U << bit % 32) >> bit % 32 & 1);
        }
    }
    team_sums(&counts, 1);
    recurrences found = {count_at(counts, 0), count_at(counts, 1), count_at(counts, 2), 0};
    if (found.soon + found.later < FEWEST_RECURRENCES)
        return found;
    TEAM_FOR (i, SAMPLES) {
        const uint32_t bit = W(seen_bit)(map, samples->own[i], 1);
        found.neighbours += only_if(W(is_fresh)(samples, i), state->seen[bit / 32] >> bit % 32 & 1);
    }
    team_sums(&found.neighbours, 1);
    return found;
}

/* The quarter bits that a second and a third difference would save on a very smooth curve, whose
 * values may still recur by its symmetry; else 0. It needs no barrier. */
TEAM_FN uint32_t W(smoothness)(const W(samples) * samples) {
    enum { LEAST_BITS = 4 };
    uint32_t sums = 0; /* the bits of the slopes, and 16 bits up those of their bends */
    WARP_FOR (spot, SPOTS) {
        const WORD slope = (WORD)(samples->own[spot] - samples->before[spot]);
        const WORD next = (WORD)(samples->own[sample_at(spot, 1)] - samples->own[spot]);
        sums += W(difference_bits)(slope, 0) + (W(difference_bits)(next, slope) << 16);
    }
    sums = warp_sum(sums);
    const uint32_t saved = minus_or_zero(sums & 0xFFFF, sums >> 16);
    return only_if(saved >= LEAST_BITS * SPOTS, 2 * 4 * saved / SPOTS);
}

/* Wide values that come back soon and then never again, as the corners of a mesh do. */
TEAM_FN bool W(wants_matches)(recurrences found, uint32_t bits) {
    return WIDTH >= 4 && bits >= 4 * 20 && found.soon > SAMPLES / 16 &&
           2 * found.later < found.soon;
}

/* Whether the changes of a spot are nearly always one step, as on a gentle slope without noise.
 * Without its repeats, such a list takes next to nothing. */
TEAM_FN bool W(has_steady_steps)(const W(samples) * samples) {
    uint32_t counts = 0; /* of the changes that follow another, and of those that differ from it */
    TEAM_FOR (spot, SPOTS) {
        WORD last = 0;
        ROLLED for (uint32_t i = spot; i < SAMPLES; i += SPOTS) {
            const WORD step = (WORD)(samples->own[i] - samples->before[i]);
            counts += three_counts(step && last, step && last && step != last, false);
            last = step ? step : last;
        }
    }
    team_sums(&counts, 1);
    return count_at(counts, 0) >= 6 * (count_at(counts, 1) + 1);
}

/* `bits`: what a sample costs on average, in quarter bits. `few`: the values are a handful, whose
 * ranks do not follow their frequency. */
TEAM_FN uint8_t W(choose_mask)(const W(samples) * samples, const W(map) * map, uint32_t fills,
                               uint32_t bits, bool few, uint32_t stride, bool paged) {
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
    bool common = fills > SAMPLES / 8 && (bits >= 24 || (few && paged && fills > SAMPLES / 5));
    bool runs = fills > SAMPLES / 2
                    ? 8 * counts[0] < fills && bits >= 6
                    : fills > SAMPLES / 8 && 8 * counts[0] < samples->pairs && bits >= 12;
    /* Among the others a fill value costs what a jump does, and in a mask about a bit. */
    bool scattered =
        paged && counts[0] >= SAMPLES / 16 && fills * counts[1] >= 7 * SAMPLES * counts[0];
    uint32_t repeats = stride == 1 ? counts[2] : 0;
    uint32_t fresh_bits = bits * samples->pairs / max_u32(samples->pairs - repeats, 1);
    bool repeating = repeats * minus_or_zero(fresh_bits, 8) > 5 * samples->pairs;
    /* One change costs a page's codes a bit for each of its group, and few changes are sampled. */
    repeating |= paged && 6 * repeats >= 5 * max_u32(samples->pairs, SAMPLES / 2);
    if (paged && !repeating && 8 * repeats >= SAMPLES)
        repeating = W(has_steady_steps)(samples);
    bool mostly = 8 * fills > 7 * SAMPLES && 2 * counts[0] <= SAMPLES - fills;
    /* As repeats, the runs of the fill value cost a jump at each edge. */
    bool cheap_edges = !apart || repeats > 2 * fills || counts[1] < 8 * repeats;
    bool pays = apart || common || runs || scattered || mostly || misfit;
    if (samples->has_fill && (fills > SAMPLES - SPOT_RUN || (pays && WIDTH > 1)))
        return repeating && cheap_edges ? LCZ_MASK_REPEAT : LCZ_MASK_FILL;
    return repeating ? LCZ_MASK_REPEAT : LCZ_MASK_NONE;
}

/* Pages have matches in the place of a large dictionary, and ranks in the place of rANS. */
TEAM_FN void W(suit_to_pages)(lcz_field_state *state, lcz_view view, lcz_field_plan *plan,
                              const W(samples) * samples, field_effort effort, recurrences found) {
    /* Of n values, two samples share one by a chance of 1 in n. */
    if (plan->dictionary &&
        found.fresh * found.fresh > 3 * found.later * (LCZ_PAGE_DICTIONARY_BYTES / WIDTH)) {
        plan->dictionary = false;
        if (plan->mask != LCZ_MASK_FILL && effort.finds & LCZ_FIND_MATCHES)
            plan->mask = LCZ_MASK_MATCH;
    }
    /* Matches take the repeats too, so beside those one recurrence is proof enough. */
    if (WIDTH == 8 && plan->mask == LCZ_MASK_REPEAT && !plan->dictionary &&
        found.soon + found.later && plan->bits >= 14 && effort.finds & LCZ_FIND_MATCHES)
        plan->mask = LCZ_MASK_MATCH;
#if WIDTH < 8
    if (effort.finds & LCZ_FIND_FOR_ENTROPY && !plan->dictionary &&
        2 * samples->changes > samples->pairs)
        W(choose_ranks)(&state->ranks, view, samples, plan, effort.long_runs);
#else
    (void)state, (void)view, (void)samples, (void)effort;
#endif
}

/* No code of a page takes less than a bit, so elements that are mostly zeros, or mostly a step from
 * the one before, get a mask at any cost. */
TEAM_FN void W(plan_few_changes)(lcz_field_plan *plan, const W(samples) * samples, bool ramps) {
    const WORD step = ramps && WIDTH > 1 && !samples->floats && plan->map <= LCZ_MAP_AFFINE
                          ? W(find_ramp)(samples)
                          : 0;
    plan->sparse = !step && samples->zeros > SAMPLES / 2 && samples->large <= 2;
    if (step) {
        plan->pattern = PATTERN_RAMP;
        plan->mask = LCZ_MASK_REPEAT;
        plan->dictionary = false;
        plan->constants.fill = step;
        /* Only gaps gain by a divisor, and each element that is off by one would need a patch. */
        if (!W(ramp_has_gaps)(samples, step)) {
            plan->map = LCZ_MAP_IDENTITY;
            plan->constants.a = plan->constants.b = 0;
        }
    } else if (W(is_mostly_zeros)(samples) &&
               (plan->mask != LCZ_MASK_REPEAT || 2 * samples->edges >= SAMPLES - samples->zeros)) {
        plan->mask = LCZ_MASK_FILL;
        plan->constants.fill = 0;
    }
}

/* Chooses one predictor for all pages of the region, from a run of integers at each spot. */
TEAM_STAGE void W(plan_predictor)(lcz_field_state *state, lcz_view view, uint32_t stride,
                                  lcz_plan *out) {
    team_state_is_shared(state);
    const lcz_field_plan *plan = &out->fields[0];
    const W(map) map = W(make_map)(plan->map, plan->shift, &plan->constants);
    const uint32_t last = minus_or_zero(sampled_count(view.count), SPOT_RUN * stride);
    WORD *integers = (WORD *)state->own;
    TEAM_FOR (i, SAMPLES) {
        const uint32_t index = spot_place(i / SPOT_RUN, SPOTS, last) + i % SPOT_RUN * stride;
        W(gather_run)(view, min_u32(index, view.count - 1), 1, 1, &integers[i]);
        integers[i] = W(map_forward)(&map, map.form, integers[i]);
    }
    team_sync();
    const lcz_predictor_job job = {SAMPLES, SAMPLES, NULL, {0, 0}, 0, 1, true};
    const lcz_page_predictor predictor = W(choose_predictor)(&state->scores, integers, &job);
    const uint32_t lag = only_if(predictor.order || stride > 1, stride);
    const lcz_planned_predictor planned = {predictor.bias, (uint8_t)lag,
                                           lag || predictor.zigzag || predictor.bias};
    if (TEAM_RANK == 0)
        out->predictor = planned;
    team_sync();
}

/* Returns the quarter bits that an element is expected to take. */
TEAM_STAGE uint32_t W(plan_field)(lcz_field_state *state, field_effort effort, lcz_view view,
                                  uint32_t stride, lcz_field_plan *out) {
    team_state_is_shared(state);
    W(samples) samples = W(take_samples)(state, view, stride);
    const bool masks = (effort.finds & LCZ_FIND_MASKS) != 0;
    uint32_t fills = masks ? W(find_fill)(&samples) : 0;

    uint32_t groomed = 0;
#if WIDTH >= 4
    if (effort.paged && stride == 1 && view.step == WIDTH && W(may_be_groomed)(&samples))
        groomed = W(find_grooming)(&samples, &fills);
#endif
    effort.any_step &= !groomed;
    const bool lone = W(settle_samples)(state, &samples, view,
                                        stride == 1 && !groomed && view.count >= 2 * SAMPLES);
    const uint32_t best = W(choose_map)(state, effort, view, &samples);
    lcz_field_plan plan = state->candidates[best];
    const W(map) map = W(make_map)(plan.map, plan.shift, &plan.constants);
    W(map) sampled = map;
#if WIDTH >= 4
    if (plan.map == LCZ_MAP_GRID)
        W(enter_grid)(&sampled, map.a << (FRACTION_BITS + 1));
#endif
    const uint32_t cost = state->costs[best];
    uint32_t bits = cost / max_u32(samples.pairs, 1);
    const uint32_t change_bits = cost / max_u32(samples.changes, 1);
    recurrences found = {0, 0, 0, 0};
    if (WIDTH > 1 && effort.finds & LCZ_FIND_RECURRENCES && plan.map != LCZ_MAP_GRID &&
        (bits > 8 || (samples.changes >= SAMPLES / 16 && change_bits > 12)))
        found = W(count_recurrences)(state, &samples, &map);
    if (found.soon + found.later && stride == 1 && effort.paged && effort.finds & LCZ_FIND_MATCHES)
        bits = minus_or_zero(bits, W(smoothness)(&samples));
    plan.bits = (uint8_t)min_u32(bits / 4, BITS);
    const bool matches = W(wants_matches)(found, bits);
    const uint32_t rank_bits = short_rank_bits(found, change_bits);
    plan.dictionary = !matches && (rank_bits || (bits > 8 && wants_dictionary(found, bits)));
    bits = plan.dictionary ? min_u32(bits, rank_bits ? rank_bits - 2 : 4 * 8) : bits;
    if (masks)
        plan.mask = lone ? (uint8_t)LCZ_MASK_FILL
                    : matches && effort.finds & LCZ_FIND_MATCHES
                        ? (uint8_t)LCZ_MASK_MATCH
                        : W(choose_mask)(&samples, &sampled, fills, bits, rank_bits != 0, stride,
                                         effort.paged);
    if (effort.paged && !groomed)
        W(suit_to_pages)(state, view, &plan, &samples, effort, found);
    plan.match_run = 1;
    plan.constants.fill = samples.has_fill ? samples.fill : 0;
    if (groomed) {
        plan.low_bits = (uint8_t)groomed;
        plan.pattern = groomed >> 8 & 3;
        plan.mask = samples.has_fill && !plan.mask ? (uint8_t)LCZ_MASK_FILL : plan.mask;
    } else if (effort.paged) {
        W(plan_few_changes)(&plan, &samples, masks && stride == 1 && !lone);
    }
    plan.is_float = samples.floats || plan.map >= LCZ_MAP_ORDERED;
    if (TEAM_RANK == 0)
        *out = plan;
    team_sync();
    return cost / max_u32(samples.pairs, 1);
}

#endif
