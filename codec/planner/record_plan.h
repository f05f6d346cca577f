/* Plans the fields of a packed record. Fields share plans, and alike neighbours become the columns
 * of one field, which spares a page their headers and their half-empty last groups. */
#ifndef LCZ_CODEC_PLANNER_RECORD_PLAN_H
#define LCZ_CODEC_PLANNER_RECORD_PLAN_H

#include "codec/numeric/narrow.h"
#include "codec/planner/field_search.h"
#include "codec/planner/record_search.h"

/* Of longer records a page has too few to pay for a ranking. */
enum { RANKED_RECORD_BYTES = 128 };
enum { TURN_ROUNDS = 4 };

/* Three bytes are mostly samples, whose low bits may be unused. Returns the quarter bits that one
 * is expected to take. */
TEAM_FN uint32_t plan_narrow_field(lcz_view view, lcz_record_field *field, lcz_field_plan *out) {
    /* As signed numbers, and as unsigned ones. Where none wraps, those nearer to doing so lose. */
    uint32_t costs[2] = {0, 0};
    uint32_t ones = 0;
    TEAM_FOR (i, SAMPLES) {
        const uint8_t *at = view.first + spot_place(i, SAMPLES, view.count - 2) * view.step;
        EACH (j, 2) {
            const uint32_t x = load_narrow(at, view.big_endian, j);
            costs[j] += (x + (1U << 22) - (j << 23)) >> 23 != 0;
            costs[j] +=
                256 * bit_length32(zigzag_4(load_narrow(at + view.step, view.big_endian, j) - x));
            ones |= x;
        }
    }
    team_sums(costs, 2);
    const uint32_t zeros = trailing_zeros64(team_or(ones));
    if (TEAM_RANK == 0) {
        memset(out, 0, sizeof *out);
        out->map = zeros ? LCZ_MAP_AFFINE : LCZ_MAP_IDENTITY;
        out->constants.a = only_if(zeros != 0, 1U << zeros);
    }
    team_sync();
    field->is_unsigned = costs[1] < costs[0];
    return 4 * min_u32(costs[0], costs[1]) / (256 * SAMPLES);
}

/* The member that is least like the one before it: in its type, or where all have one type, in its
 * slopes. A record that starts there cuts no pixel or frame in two. */
TEAM_FN uint32_t find_first_member(const lcz_record_layout *layout, const uint8_t *src) {
    ROLLED for (uint32_t i = 1; i < layout->count; i++) {
        if (layout->fields[i] != layout->fields[0])
            return i;
    }
    const view_shape shape = shape_of_kind(kind_of_field(layout->fields[0]));
    const uint32_t records = (layout->end - layout->start - WIDEST_FIELD) / layout->bytes;
    const record_spots spots = {src + layout->start + 2 * layout->bytes, layout->bytes,
                                records - 3 - TURN_ROUNDS};
    uint32_t worst = 0;
    TEAM_WARPS (i, layout->count) {
        uint32_t cost = 0;
        ROLLED for (uint32_t round = 0; round < TURN_ROUNDS; round++) {
            taken_bytes taken;
            take_bytes(taken, spots, i * shape.width + round * spots.step, spots.step, shape.width);
            WARP_FOR (spot, SPOTS) {
                uint64_t x[TAKEN_BYTES];
                EACH (j, TAKEN_BYTES)
                    x[j] = top_element_8(taken[j][WARP_SLOT(spot)], shape);
                cost += step_cost_8(x[TAKEN_OWN] - x[TAKEN_NEAR] - x[TAKEN_FAR] + x[TAKEN_BOTH],
                                    64 - 8 * shape.width);
            }
        }
        worst = max_u32(worst, warp_sum(cost) << RECORD_BYTES_LOG | i);
    }
    team_maxima(&worst, 1);
    return worst % LONGEST_RECORD;
}

/* In quarter bits for an element: of a record's fields as one, and of each by itself. */
typedef struct {
    uint32_t joint, sum, least, most;
} field_costs;

TEAM_FN void add_field_cost(field_costs *costs, uint32_t cost) {
    costs->sum += cost;
    costs->least = min_u32(costs->least, cost);
    costs->most = max_u32(costs->most, cost);
}

/* Fields take time, and in longer records their headers count for more. A constant one, such as an
 * opaque alpha channel, would spoil the differences between columns. */
TEAM_FN bool are_better_apart(field_costs costs, uint32_t count, uint32_t bytes) {
    const uint32_t charge = min_u32(6, 1 + costs.joint / 7) + bytes / 32;
    return costs.most - costs.least > (costs.least ? 12U : 4U) + bytes / 32 * 8 ||
           costs.sum + charge * count < costs.joint * count;
}

/* Clears what only keeps plans from being shared. */
TEAM_FN lcz_field_plan shareable(lcz_field_plan plan, uint32_t cost, bool ranks) {
    if (map_is_ranked(plan.map) && !ranks) {
        plan.constants.a = plan.constants.b = plan.constants.c = 0;
        plan.map = LCZ_MAP_IDENTITY;
        plan.shift = 0;
    }
    if (cost == 0 && plan.mask == LCZ_MASK_FILL && plan.map == LCZ_MAP_IDENTITY)
        plan.mask = LCZ_MASK_REPEAT;
    plan.constants.fill = plan.mask == LCZ_MASK_FILL ? plan.constants.fill : 0;
    plan.is_float &= plan.dictionary;
    return plan;
}

TEAM_FN bool plans_agree(const lcz_field_plan *a, const lcz_field_plan *b) {
    return a->mask == b->mask && a->map == b->map && a->shift == b->shift &&
           a->dictionary == b->dictionary && a->is_float == b->is_float &&
           a->constants.fill == b->constants.fill && a->constants.a == b->constants.a &&
           a->constants.b == b->constants.b && a->constants.c == b->constants.c &&
           !map_is_ranked(a->map);
}

/* The plans from `first` to `end`, of which those before `next` are in use. The first does nothing,
 * and serves the fields that find no room. A plan that agrees with another suits its width too. */
typedef struct {
    lcz_field_plan *plans;
    uint32_t first, next, end;
} plan_pool;

/* Returns the plan's number. One place stays free, in which fields are planned. */
TEAM_FN uint32_t share_plan(plan_pool *pool, lcz_field_plan plan) {
    uint32_t same = pool->first;
    while (same < pool->next && !plans_agree(&pool->plans[same], &plan))
        same++;
    team_sync();
    if (same + 1 == pool->end)
        return pool->first;
    if (TEAM_RANK == 0 && same == pool->next)
        pool->plans[same] = plan;
    pool->next += same == pool->next;
    return same;
}

TEAM_FN bool can_join(lcz_record_field field, lcz_record_field next) {
    return field.width == next.width && field.big_endian == next.big_endian &&
           field.is_unsigned == next.is_unsigned && field.plan == next.plan &&
           (field.columns + 1U) * field.width <= UINT8_MAX;
}

/* Plans the records of state->layout. They take the plans of `out` from `first` to `end`. */
TEAM_STAGE void plan_record(lcz_plan_state *state, field_effort effort, const uint8_t *src,
                            uint32_t first, uint32_t end, lcz_plan *out) {
    team_state_is_shared(state);
    enum { LAST_FIELDS = LONGEST_RECORD / UINT8_MAX + 1 };
    const lcz_record_layout *layout = &state->layout;
    lcz_record_plan *record = (lcz_record_plan *)&out->fields[first];
    const uint32_t plain = first + record_plan_places(min_u32(layout->count, PLAN_RECORD_FIELDS));
    plan_pool pool = {out->fields, plain, plain + 1, end};
    const uint32_t turn = find_first_member(layout, src);
    uint32_t start = layout->start;
    ROLLED for (uint32_t i = 0; i < turn; i++) start += field_width(layout->fields[i]);
    /* The ends are only known roughly, and a little of a header there would hide a map. */
    const uint32_t margin = (layout->end - start) / layout->bytes / SPOTS;
    const uint32_t records = (layout->end - start) / layout->bytes - 2 * margin;
    uint8_t *inner = (uint8_t *)src + start + margin * layout->bytes;
    if (TEAM_RANK == 0)
        memset(&out->fields[plain], 0, sizeof *out->fields);
    lcz_record_field last = {0, 0, false, false, 0};
    field_costs costs = {0, 0, UINT32_MAX, 0};
    uint32_t last_cost = 0;
    uint32_t count = 0;
    uint32_t offset = 0;
    ROLLED for (uint32_t i = 0; offset < layout->bytes; i++) {
        const uint32_t member = layout->fields[(turn + i) % layout->count];
        const uint32_t width = field_width(member);
        const lcz_view view = {inner + offset, records, layout->bytes, member != width};
        lcz_record_field field = {1, (uint8_t)(width % 16), view.big_endian, false, (uint8_t)plain};
        if (count + LAST_FIELDS >= PLAN_RECORD_FIELDS) {
            /* There is only room left for the rest as bytes. */
            field.width = 1;
            field.columns = (uint8_t)min_u32(layout->bytes - offset, UINT8_MAX);
            offset += field.columns;
        } else {
            lcz_field_plan *plan = &out->fields[pool.next];
            const uint32_t cost =
                width == 3 ? plan_narrow_field(view, &field, plan)
                           : BY_WIDTH(width, plan_field, &state->field, effort, view, 1, plan);
            const bool ranks = layout->bytes <= RANKED_RECORD_BYTES &&
                               (layout->count - i) / 2 < pool.end - pool.next;
            const uint32_t unlike = max_u32(cost, last_cost) - min_u32(cost, last_cost);
            const bool joins = !plan->dictionary && unlike <= 8 + layout->bytes / 8;
            field.plan = (uint8_t)share_plan(&pool, shareable(*plan, cost, ranks));
            if (joins && can_join(last, field))
                field.columns = (uint8_t)(last.columns + 1), count--;
            last = field;
            last_cost = cost;
            add_field_cost(&costs, cost);
            offset += width;
        }
        if (TEAM_RANK == 0)
            record->fields[count] = field;
        count++;
    }
    if (layout->doubtful) {
        const uint32_t width = field_width(layout->fields[0]);
        const lcz_view all = {inner, records * layout->count, width, layout->fields[0] != width};
        costs.joint = BY_WIDTH(width, plan_field, &state->field, effort, all, layout->count,
                               &out->fields[pool.next]);
        if (!are_better_apart(costs, layout->count, layout->bytes))
            return;
    }
    if (TEAM_RANK == 0) {
        record->start = start;
        record->end = layout->end;
        record->bytes = (uint16_t)layout->bytes;
        record->count = (uint16_t)count;
        out->record_at = (uint16_t)first;
        /* Where pages choose no predictor, each field gets one difference. */
        const lcz_planned_predictor slopes = {0, 1, true};
        out->predictor = slopes;
    }
}

#endif
