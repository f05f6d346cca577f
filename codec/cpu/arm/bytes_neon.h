/* What NEON takes several instructions for, on vectors of bytes. */
#ifndef LCZ_CODEC_CPU_ARM_BYTES_NEON_H
#define LCZ_CODEC_CPU_ARM_BYTES_NEON_H

#include "codec/team.h"

#define BYTE_NUMBERS ((uint8x16_t){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
/* Byte i has bit i % 8. */
#define BYTE_BITS ((uint8x16_t)vdupq_n_u64(0x8040201008040201))

/* A bit for each byte of two comparisons' results. Three rounds of pairs sum up eight bytes. */
TEAM_FN uint32_t bits_of_bytes(uint8x16_t first, uint8x16_t second) {
    uint8x16_t sums = vpaddq_u8(first & BYTE_BITS, second & BYTE_BITS);
    sums = vpaddq_u8(sums, sums);
    return ((uint32x4_t)vpaddq_u8(sums, sums))[0];
}

/* Up by each count, or down by a negative one. A wider lane takes its count from its low byte. */
TEAM_FN uint8x16_t shift_bytes(uint8x16_t bytes, uint8x16_t counts) {
    return vshlq_u8(bytes, (int8x16_t)counts);
}

/* What lies 1, 2, 4 or 8 bytes before each of `bytes`, which follow `*last` and take its place. */
TEAM_FN uint8x16_t bytes_before(uint8x16_t *last, uint8x16_t bytes, uint32_t distance) {
    const uint8x16_t before = *last;
    *last = bytes;
    return distance == 1   ? vextq_u8(before, bytes, 15)
           : distance == 2 ? vextq_u8(before, bytes, 14)
           : distance == 4 ? vextq_u8(before, bytes, 12)
                           : vextq_u8(before, bytes, 8);
}

/* Takes the even bytes of `count` vectors to the first half of them, and the odd ones to the
 * second. */
TEAM_FN void deal_bytes(uint8x16_t *vectors, uint32_t count) {
    uint8x16_t dealt[16];
    UNROLLED (i, count / 2) {
        dealt[i] = vuzp1q_u8(vectors[2 * i], vectors[2 * i + 1]);
        dealt[count / 2 + i] = vuzp2q_u8(vectors[2 * i], vectors[2 * i + 1]);
    }
    UNROLLED (i, count)
        vectors[i] = dealt[i];
}

/* The reverse. */
TEAM_FN void interleave_bytes(uint8x16_t *vectors, uint32_t count) {
    uint8x16_t joined[16];
    UNROLLED (i, count / 2) {
        joined[2 * i] = vzip1q_u8(vectors[i], vectors[count / 2 + i]);
        joined[2 * i + 1] = vzip2q_u8(vectors[i], vectors[count / 2 + i]);
    }
    UNROLLED (i, count)
        vectors[i] = joined[i];
}

#endif
