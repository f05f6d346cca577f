/* Maps over whole arrays on the CPU, as many elements at a time as share a grid. */
#ifndef LCZ_CODEC_CPU_GENERIC_MAPPING_H
#define LCZ_CODEC_CPU_GENERIC_MAPPING_H

#include "codec/cpu/generic/vectors.h"
#include "codec/numeric/maps/maps.h"

#define LCZ_TEMPLATE "codec/cpu/generic/mapping.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* The inverse has a loop of its own, as both directions in one make too long a chain. */
TEAM_FN uint32_t W(map_groups)(W(map) map, uint32_t form, const uint8_t *grids,
                               WORD *restrict elements, uint32_t count, const uint32_t *mask,
                               uint32_t *marks, WORD *restrict misses) {
    const uint32_t groups = group_count(count);
    uint32_t missed = 0;
    memset(marks, 0, groups * sizeof *marks);
    for (uint32_t first = 0; first < groups; first += GRID_GROUPS) {
        const size_t size = (size_t)min_u32(groups - first, GRID_GROUPS) * LCZ_GROUP;
        WORD *own = elements + (size_t)first * LCZ_GROUP;
        WORD wrong[LCZ_GRID_ELEMENTS] TEAM_ALIGNED;
        WORD any = 0;
        W(enter_group)(&map, form, grids, first);
        for (size_t at = 0; at < size; at += LCZ_GROUP) {
            W(copy_group)(wrong + at, own + at);
            EACH (i, LCZ_GROUP)
                own[at + i] = W(map_forward)(&map, form, own[at + i]);
        }
        if (W(map_is_exact)(&map, form))
            continue;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++)
            any |= wrong[i] = (WORD)(wrong[i] - W(map_inverse)(&map, form, own[i]));
        for (uint32_t group = first, at = 0; any && at < size; group++, at += LCZ_GROUP) {
            W(copy_group)(misses + group * LCZ_GROUP, wrong + at);
            marks[group] = ~W(equal_bits)(wrong + at, 0) & group_bits(group, count) &
                           (mask ? ~mask[group] : UINT32_MAX);
            missed += count_bits(marks[group]);
        }
    }
    return missed;
}

/* Marks the unmasked elements that the inverse misses, and leaves what it misses them by at their
 * places in `misses`. Returns how many there are. */
TEAM_STAGE uint32_t W(map_elements)(const W(map) * map, const uint8_t *grids, WORD *elements,
                                    uint32_t count, const uint32_t *mask, uint32_t *marks,
                                    WORD *misses) {
    BY_MAP_FORM(map->form,
                return W(map_groups)(*map, form, grids, elements, count, mask, marks, misses))
    return 0;
}

TEAM_FN void W(unmap_groups)(W(map) map, uint32_t form, const uint8_t *grids, WORD *elements,
                             uint32_t count) {
    const uint32_t groups = group_count(count);
    for (uint32_t first = 0; first < groups; first += GRID_GROUPS) {
        const size_t size = (size_t)min_u32(groups - first, GRID_GROUPS) * LCZ_GROUP;
        WORD *own = elements + (size_t)first * LCZ_GROUP;
        W(enter_group)(&map, form, grids, first);
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++)
            own[i] = W(map_inverse)(&map, form, own[i]);
    }
}

TEAM_STAGE void W(unmap_elements)(const W(map) * map, const uint8_t *grids, WORD *elements,
                                  uint32_t count) {
    BY_MAP_FORM(map->form, W(unmap_groups)(*map, form, grids, elements, count))
}

#if WIDTH < 8
/* Either direction of a ranked map. Returns the or of the results. */
TEAM_STAGE uint32_t W(replace_top_bits)(WORD *elements, uint32_t count, const uint16_t *table,
                                        uint32_t shift) {
    const uint32_t low = ~(UINT32_MAX << shift);
    uint32_t all = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        const uint32_t x = elements[i];
        const uint32_t y = (uint32_t)table[x >> shift] << (WIDTH == 4 ? 16 : 0) | (x & low);
        elements[i] = (WORD)y;
        all |= y;
    }
    return all;
}
#endif

/* Replaces ranks by their values. A rank past the end stands for the last entry. */
TEAM_FN void W(look_up_ranks)(WORD *__restrict elements, uint32_t count, const WORD *values,
                              uint32_t distinct) {
    TEAM_FOR (i, count)
        elements[i] = values[elements[i] < distinct ? elements[i] : distinct - 1];
}

#endif
