/* One rANS step for a group, four lanes at a time. */
#ifndef LCZ_CODEC_CPU_ARM_RANS_NEON_H
#define LCZ_CODEC_CPU_ARM_RANS_NEON_H

#include "codec/cpu/arm/bytes_neon.h"
#include "codec/cpu/generic/bit_tables.h"
#include "codec/sections/frequencies.h"

enum { RANS_PARTS = LCZ_GROUP / 4 };

typedef struct {
    uint32x4_t parts[RANS_PARTS];
} rans_states;

/* The mark of a lane that trades a word. Its low byte is a shift by the word's bits. The sum of a
 * vector's marks has all their bits in its low byte, and a bit for each lane above that. */
#define TRADE_MARKS ((uint32x4_t){0x110, 0x210, 0x410, 0x810})

TEAM_FN size_t traded_bytes(uint32_t marks) {
    return marks >> 3 & 31;
}

/* Byte shuffles that move the words whose bit is set to the top, so that a store ends where the
 * last one began. */
#define SPILL_AT(b, i) ((MOVE_RANK(b, i) + 4 - MOVE_RANK(b, 4)) % 4)
#define SPILL(b, i) (MOVE_BIT(b, i) * (0x0100 + 0x0404 * (i)) << SPILL_AT(b, i) * 16)
#define SPILLS(b) (SPILL(b, 0) | SPILL(b, 1) | SPILL(b, 2) | SPILL(b, 3))
static const uint64_t word_spills[16] = {MOVE_16(SPILLS, 0U)};

/* The quotient is below 2^21, so a rounded float division passes it by one at most. */
TEAM_FN uint8_t *rans_push_group(rans_states *states, const uint32_t *entries,
                                 const uint8_t *symbols, uint32_t precision, uint8_t *next) {
    UNROLLED (step, RANS_PARTS) {
        const uint32_t part = RANS_PARTS - 1 - step;
        const uint8_t *at = symbols + 4 * part;
        const uint32x4_t entry = {entries[at[0]], entries[at[1]], entries[at[2]], entries[at[3]]};
        const uint32x4_t frequency = entry & 0xFFFF;
        uint32x4_t state = states->parts[part];
        const uint32x4_t full = vcgeq_u32(state >> (31 - precision), frequency);
        const uint32_t marks = vaddvq_u32(full & TRADE_MARKS);
        vst1_u8(next - 8, vqtbl1_u8((uint8x16_t)state, vcreate_u8(word_spills[marks >> 8])));
        next -= traded_bytes(marks);
        state = vbslq_u32(full, state >> 16, state);
        uint32x4_t quotient =
            vcvtnq_u32_f32(vdivq_f32(vcvtq_f32_u32(state), vcvtq_f32_u32(frequency)));
        quotient += vcgtq_u32(quotient * frequency, state);
        states->parts[part] = state + (entry >> 16) + quotient * ((1U << precision) - frequency);
    }
    return next;
}

/* Byte shuffles that hand the next words to the lanes whose bit is set, and leave the others. */
#define FEED(b, i) (uint32_t)(MOVE_BIT(b, i) ? 0x80800100 + 0x0202 * MOVE_RANK(b, i) : 0x80808080)
#define FEEDS(b)                                                                                   \
    { FEED(b, 0), FEED(b, 1), FEED(b, 2), FEED(b, 3) }
static const uint32x4_t word_feeds[16] = {MOVE_16(FEEDS, 0U)};

TEAM_FN const uint8_t *rans_pop_group(rans_states *states, const uint32_t *entries,
                                      uint8_t *symbols, uint32_t precision, const uint8_t *next) {
    uint32x4_t slots[RANS_PARTS];
    uint8x16_t found[RANS_PARTS];
    UNROLLED (part, RANS_PARTS)
        slots[part] = states->parts[part] & ((1U << precision) - 1);
    /* Through memory: a load costs less than taking a lane out of a register. */
    __asm__("" : "+m"(slots));
    UNROLLED (part, RANS_PARTS) {
        const uint32_t *at = (const uint32_t *)&slots[part];
        const uint32x4_t entry = {entries[at[0]], entries[at[1]], entries[at[2]], entries[at[3]]};
        uint32x4_t state = states->parts[part] >> precision;
        state = (entry >> 20) * state + (state + (entry >> 8 & 4095));
        const uint32x4_t hungry = vcltq_u32(state, vdupq_n_u32(LCZ_RANS_LOW)) & TRADE_MARKS;
        const uint32_t marks = vaddvq_u32(hungry);
        const uint8x16_t words = vcombine_u8(vld1_u8(next), vdup_n_u8(0));
        next += traded_bytes(marks);
        states->parts[part] =
            (uint32x4_t)vqtbx1q_u8((uint8x16_t)vshlq_u32(state, (int32x4_t)hungry), words,
                                   (uint8x16_t)word_feeds[marks >> 8]);
        found[part] = (uint8x16_t)entry;
    }
    deal_bytes(found, RANS_PARTS);
    deal_bytes(found, RANS_PARTS / 2);
    vst1q_u8(symbols, found[0]);
    vst1q_u8(symbols + 16, found[1]);
    return next;
}

#endif
