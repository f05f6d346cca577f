/* Finds, for each stretch of floats, the grid base + k * 2^n that they were rounded from. */
#ifndef LCZ_CODEC_NUMERIC_MAPS_GRID_SEARCH_H
#define LCZ_CODEC_NUMERIC_MAPS_GRID_SEARCH_H

#include "codec/numeric/elements.h"
#include "codec/numeric/maps/grid.h"

#define PHASE_RANGE W(phase_range)

#define LCZ_TEMPLATE "codec/numeric/maps/grid_search.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 4

/* A stretch of the circle of phases, in the units of a grid's word. */
typedef struct {
    SIGNED_WORD low, high;
} PHASE_RANGE;

TEAM_FN SIGNED_WORD W(phase_distance)(WORD a, WORD b) {
    const uint32_t unused = BITS - FRACTION_BITS - 1;
    return (SIGNED_WORD)((a - b) << unused) >> unused;
}

/* Where x lies within its step, and how far its rounding may have moved it. */
TEAM_FN WORD W(phase_of)(WORD x, uint32_t step, SIGNED_WORD *slack) {
    const WORD implicit = (WORD)1 << FRACTION_BITS;
    WORD significand = (x & (implicit - 1)) | implicit;
    WORD sign = W(shift_signed)(x, BITS - 1);
    /* x's last bit is 2^shift units. Outside these bounds x says nothing about the phase. */
    WORD shift = (WORD)W(exponent)(x) + 1 - step;
    bool tells = shift < FRACTION_BITS;
    shift = tells ? shift : 0;
    *slack = (SIGNED_WORD)(tells ? (WORD)1 << shift >> 1 : 4 * implicit);
    return ((significand ^ sign) - sign) << shift;
}

TEAM_FN uint32_t W(group_step)(const WORD *elements, uint32_t group) {
    uint32_t step = 2 * EXPONENT_BIAS + 1;
    EACH_RUN (at, group) {
        WORD run[RUN];
        W(load_run)(elements, at, run);
        EACH (i, RUN / 2)
            step = min_u32(step, W(step_bound)(run[2 * i], run[2 * i + 1]));
    }
    return step;
}

/* The phases, counted from `origin`, from which all of a group's floats could have been rounded. */
TEAM_FN PHASE_RANGE W(group_phases)(const WORD *elements, uint32_t group, uint32_t step,
                                    WORD origin) {
    const SIGNED_WORD circle = (SIGNED_WORD)2 << FRACTION_BITS;
    PHASE_RANGE range = {-circle, circle};
    EACH_RUN (at, group) {
        WORD run[RUN];
        W(load_run)(elements, at, run);
        EACH (i, RUN) {
            SIGNED_WORD slack;
            SIGNED_WORD phase = W(phase_distance)(W(phase_of)(run[i], step, &slack), origin);
            range.low = phase - slack > range.low ? phase - slack : range.low;
            range.high = phase + slack < range.high ? phase + slack : range.high;
        }
    }
    return range;
}

/* The finest step that two groups show. One alone may straddle two grids. */
TEAM_FN uint32_t W(stretch_step)(const uint32_t *steps, uint32_t stretch, uint32_t groups,
                                 uint32_t usual) {
    uint32_t finest = 2 * EXPONENT_BIAS + 1;
    uint32_t second = finest;
    EACH (i, GRID_GROUPS) {
        const uint32_t step = steps[min_u32(stretch * GRID_GROUPS + i, groups - 1)];
        second = min_u32(second, max_u32(finest, step));
        finest = min_u32(finest, step);
    }
    const uint32_t step = second <= 2 * EXPONENT_BIAS && second > finest + 1 ? second : finest;
    return W(clamp_step)(step > 2 * EXPONENT_BIAS ? usual : step);
}

/* Where the grid changes within a stretch, its middle lies on the one that has more of it. */
TEAM_FN WORD W(stretch_origin)(const WORD *elements, uint32_t count, uint32_t stretch,
                               uint32_t step) {
    SIGNED_WORD slack;
    const uint32_t middle = min_u32(stretch * LCZ_GRID_ELEMENTS + LCZ_GRID_ELEMENTS / 2, count - 1);
    return W(phase_of)(W(element_at)(elements, middle), step, &slack);
}

/* Writes a word for each stretch. The last group is padded. `usual` is the step for a stretch that
 * shows none. `scratch` takes 2 * WIDTH + 4 bytes for each group. */
TEAM_FN void W(find_grids)(const WORD *elements, uint32_t count, uint32_t usual, uint8_t *grids,
                           uint8_t *scratch) {
    const uint32_t groups = group_count(count);
    PHASE_RANGE *ranges = (PHASE_RANGE *)scratch;
    uint32_t *steps = (uint32_t *)(ranges + groups);
    TEAM_FOR (group, groups)
        steps[group] = W(group_step)(elements, group);
    team_sync();
    TEAM_FOR (stretch, grid_count(count))
        steps[stretch * GRID_GROUPS] = W(stretch_step)(steps, stretch, groups, usual);
    team_sync();
    TEAM_FOR (group, groups) {
        uint32_t step = steps[group / GRID_GROUPS * GRID_GROUPS];
        WORD origin = W(stretch_origin)(elements, count, group / GRID_GROUPS, step);
        ranges[group] = W(group_phases)(elements, group, step, origin);
    }
    team_sync();
    TEAM_FOR (stretch, grid_count(count)) {
        const SIGNED_WORD circle = (SIGNED_WORD)2 << FRACTION_BITS;
        PHASE_RANGE all = {-circle, circle};
        /* From the middle on. A group that disagrees is on another grid, and is left to the
         * patches. */
        EACH (i, GRID_GROUPS) {
            PHASE_RANGE own =
                ranges[min_u32(stretch * GRID_GROUPS + (i ^ GRID_GROUPS / 2), groups - 1)];
            own.low = own.low > all.low ? own.low : all.low;
            own.high = own.high < all.high ? own.high : all.high;
            all = own.low <= own.high ? own : all;
        }
        uint32_t step = steps[stretch * GRID_GROUPS];
        WORD middle =
            W(stretch_origin)(elements, count, stretch, step) + (WORD)((all.low + all.high) >> 1);
        WORD phase = all.high - all.low < circle ? middle & (WORD)(circle - 1) : 0;
        W(store_loose)(grids + stretch * WIDTH, (WORD)step << (FRACTION_BITS + 1) | phase);
    }
    team_sync();
}

#endif
