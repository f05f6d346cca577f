/* Where the set bits of a byte are. */
#ifndef LCZ_CODEC_CPU_GENERIC_BIT_TABLES_H
#define LCZ_CODEC_CPU_GENERIC_BIT_TABLES_H

#include "codec/team.h"

/* Byte i of lane_ranks[bits] counts the set bits below bit i, or is negative where that is clear.
 * Byte j of lane_places[bits] is the place of the j-th set bit. */
#define MOVE_BIT(b, i) ((uint64_t)((b) >> (i)&1))
#define MOVE_RANK(b, i) ((uint64_t)__builtin_popcount((b) & ((1U << (i)) - 1)))
#define MOVE_RANKS(b, i) ((MOVE_BIT(b, i) ? MOVE_RANK(b, i) : 128) << 8 * (i))
#define MOVE_PLACES(b, i) (MOVE_BIT(b, i) * (i) << 8 * MOVE_RANK(b, i))
#define MOVE_1(F, b) (F(b, 0) | F(b, 1) | F(b, 2) | F(b, 3) | F(b, 4) | F(b, 5) | F(b, 6) | F(b, 7))
#define MOVE_ALL_RANKS(b) MOVE_1(MOVE_RANKS, b)
#define MOVE_ALL_PLACES(b) MOVE_1(MOVE_PLACES, b)
#define MOVE_4(F, b) F(b), F((b) + 1), F((b) + 2), F((b) + 3)
#define MOVE_16(F, b) MOVE_4(F, b), MOVE_4(F, (b) + 4), MOVE_4(F, (b) + 8), MOVE_4(F, (b) + 12)
#define MOVE_64(F, b)                                                                              \
    MOVE_16(F, b), MOVE_16(F, (b) + 16), MOVE_16(F, (b) + 32), MOVE_16(F, (b) + 48)
#define MOVE_256(F) MOVE_64(F, 0U), MOVE_64(F, 64U), MOVE_64(F, 128U), MOVE_64(F, 192U)

static const uint64_t lane_ranks[256] __attribute__((unused)) = {MOVE_256(MOVE_ALL_RANKS)};
static const uint64_t lane_places[256] __attribute__((unused)) = {MOVE_256(MOVE_ALL_PLACES)};
#ifdef LCZ_NEON
/* Counting bits takes aarch64 a trip to the vector registers and back. */
#define MOVE_COUNT(b) (uint8_t) MOVE_RANK(b, 8)
static const uint8_t lane_counts[256] __attribute__((unused)) = {MOVE_256(MOVE_COUNT)};
#endif

#endif
