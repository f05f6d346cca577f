/* Matching on the CPU: chains of equal hashes for sections, and first occurrences for pages. */
#ifndef LCZ_CODEC_CPU_GENERIC_MATCHES_H
#define LCZ_CODEC_CPU_GENERIC_MATCHES_H

#include "codec/numeric/word.h"
#include "codec/pages/choices.h"

/* Replaces each hash by one more than the last place before it that has the same, or by 0. */
TEAM_STAGE void link_equal_hashes(uint32_t *hashes, uint32_t count, uint32_t *heads,
                                  uint32_t head_count) {
    memset(heads, 0, head_count * sizeof *heads);
    TEAM_FOR (i, count) {
        uint32_t *head = &heads[hashes[i]];
        hashes[i] = *head;
        *head = i + 1;
    }
}

enum { MATCH_SLOT_BITS = 14 };

#define LCZ_TEMPLATE "codec/cpu/generic/matches.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH) && WIDTH >= 2

/* Returns false where a distance reaches before the start. */
TEAM_STAGE bool W(copy_matches)(WORD *elements, uint32_t count, const uint32_t *mask,
                                const uint32_t *distances) {
    TEAM_FOR (group, group_count(count)) {
        for (uint32_t bits = mask[group]; bits; bits &= bits - 1) {
            uint32_t i = group * LCZ_GROUP + lowest_bit(bits);
            uint32_t distance = *distances++;
            if (distance - 1 >= i)
                return false;
            elements[i] = elements[i - distance];
        }
    }
    return true;
}

/* Lists the distinct elements in `values`, in the order of their first occurrence, and gives each
 * element the number of its value, from 1. Returns how many there are, or stops past `limit`. */
TEAM_STAGE uint32_t W(number_values)(const WORD *elements, uint32_t count, uint32_t limit,
                                     uint16_t *slots, WORD *values, uint16_t *numbers) {
    WORD *by_number = values - 1;
    uint32_t distinct = 0;
    memset(slots, 0, sizeof *slots << MATCH_SLOT_BITS);
    for (size_t i = 0; i < count && distinct <= limit; i++) {
        const WORD x = elements[i];
        uint32_t slot = (uint32_t)(x * UINT64_C(0x9E3779B97F4A7C15) >> (64 - MATCH_SLOT_BITS));
        /* An empty slot finds x too, so the only branch that may go wrong is a collision. */
        by_number[0] = x;
        while (by_number[slots[slot]] != x)
            slot = (slot + 1) % (1U << MATCH_SLOT_BITS);
        const bool fresh = slots[slot] == 0;
        values[distinct] = x;
        distinct += fresh;
        numbers[i] = slots[slot] = (uint16_t)(slots[slot] | only_if(fresh, distinct));
    }
    return distinct;
}

/* Masks each element whose value has occurred, and lists how many values have come since. */
TEAM_STAGE void W(list_matches)(const uint16_t *numbers, uint32_t count, uint32_t *mask,
                                WORD *distances) {
    uint32_t kept = 0;
    TEAM_FOR (group, group_count(count)) {
        uint32_t bits = 0;
        for (uint32_t i = 0; i < min_u32(count - group * LCZ_GROUP, LCZ_GROUP); i++) {
            const uint32_t number = numbers[group * LCZ_GROUP + i];
            const uint32_t matched = number <= kept;
            *distances = (WORD)(kept - number);
            distances += matched;
            kept += 1 - matched;
            bits |= matched << i;
        }
        mask[group] = bits;
    }
}

#endif
