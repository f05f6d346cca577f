/* Patches: what a map misses an element by. */
#ifndef LCZ_CODEC_NUMERIC_PATCHES_H
#define LCZ_CODEC_NUMERIC_PATCHES_H

#include "codec/numeric/groups.h"
#include "codec/numeric/word.h"

#define LCZ_TEMPLATE "codec/numeric/patches.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Adds the list's entries, in order, to the marked elements. */
TEAM_FN void W(add_marked)(WORD *elements, const uint32_t *marks, uint32_t count,
                           const WORD *list) {
    uint32_t done = 0;
    TEAM_ROUNDS (group, group_count(count)) {
        uint32_t bits = group < group_count(count) ? marks[group] : 0;
        for (uint32_t at = team_advance(&done, count_bits(bits)); bits; bits &= bits - 1, at++) {
            WORD *element = &elements[group * LCZ_GROUP + lowest_bit(bits)];
            *element = (WORD)(*element + list[at]);
        }
    }
    team_sync();
}

#endif
