/* One rANS step for a group, a lane at a time. */
#ifndef LCZ_CODEC_CPU_GENERIC_RANS_PORTABLE_H
#define LCZ_CODEC_CPU_GENERIC_RANS_PORTABLE_H

#include "codec/numeric/word.h"
#include "codec/sections/frequencies.h"

typedef struct {
    uint32_t lanes[LCZ_GROUP];
} rans_states;

/* Words are written backwards, so that the decoder meets them in lane order. */
TEAM_FN uint8_t *rans_push_group(rans_states *states, const uint32_t *entries,
                                 const uint8_t *symbols, uint32_t precision, uint8_t *next) {
    for (uint32_t lane = LCZ_GROUP; lane-- > 0;) {
        const uint32_t entry = entries[symbols[lane]];
        const uint32_t frequency = entry & 0xFFFF;
        uint32_t state = states->lanes[lane];
        const uint32_t full = state >> (31 - precision) >= frequency;
        store_word_2(next - 2, (uint16_t)state);
        next -= 2 * full;
        state >>= 16 * full;
        states->lanes[lane] = (state / frequency << precision) + state % frequency + (entry >> 16);
    }
    return next;
}

TEAM_FN const uint8_t *rans_pop_group(rans_states *states, const uint32_t *entries,
                                      uint8_t *symbols, uint32_t precision, const uint8_t *next) {
    EACH (lane, LCZ_GROUP) {
        const uint32_t entry = entries[states->lanes[lane] & ((1U << precision) - 1)];
        const uint32_t state = rans_pop(states->lanes[lane], entry, precision);
        const uint32_t low = state < LCZ_RANS_LOW;
        symbols[lane] = (uint8_t)entry;
        states->lanes[lane] = state << 16 * low | (load_word_2(next) & (0 - low));
        next += 2 * low;
    }
    return next;
}

#endif
