/* Maps over whole arrays on the CPU, a group at a time. */
#ifndef LCZ_CODEC_CPU_GENERIC_MAPPING_H
#define LCZ_CODEC_CPU_GENERIC_MAPPING_H

#include "codec/cpu/generic/vectors.h"
#include "codec/numeric/maps/maps.h"

#define LCZ_TEMPLATE "codec/cpu/generic/mapping.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN uint32_t W(map_groups)(W(map) map, uint32_t form, const uint8_t *grids, WORD *elements,
                               uint32_t count, const uint32_t *mask, uint32_t *marks,
                               WORD *misses) {
    uint32_t missed = 0;
    TEAM_FOR (group, group_count(count)) {
        WORD *own = elements + group * LCZ_GROUP;
        WORD run[LCZ_GROUP];
        WORD wrong[LCZ_GROUP];
        WORD any = 0;
        W(enter_group)(&map, form, grids, group);
        W(copy_group)(run, own);
        if (W(map_is_exact)(&map, form)) {
            EACH (i, LCZ_GROUP)
                run[i] = W(map_forward)(&map, form, run[i]);
        } else {
            EACH (i, LCZ_GROUP) {
                const WORD k = W(map_forward)(&map, form, run[i]);
                any |= wrong[i] = (WORD)(run[i] - W(map_inverse)(&map, form, k));
                run[i] = k;
            }
        }
        W(copy_group)(own, run);
        marks[group] = 0;
        if (any) {
            W(copy_group)(misses + group * LCZ_GROUP, wrong);
            marks[group] = W(nonzero_bits)(wrong) & group_bits(group, count) &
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
    TEAM_FOR (group, group_count(count)) {
        WORD run[LCZ_GROUP];
        W(enter_group)(&map, form, grids, group);
        W(copy_group)(run, elements + group * LCZ_GROUP);
        EACH (i, LCZ_GROUP)
            run[i] = W(map_inverse)(&map, form, run[i]);
        W(copy_group)(elements + group * LCZ_GROUP, run);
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

#endif
