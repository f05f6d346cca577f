/* Tables for moving the lanes of a vector. */
#ifndef LCZ_CODEC_HOST_LANE_MOVES_H
#define LCZ_CODEC_HOST_LANE_MOVES_H

#if defined(LCZ_AVX512)
typedef uint8_t wide_bytes __attribute__((vector_size(64)));
#define NUMBERS_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define NUMBERS_16(n) NUMBERS_4(n), NUMBERS_4((n) + 4), NUMBERS_4((n) + 8), NUMBERS_4((n) + 12)
#define BYTE_NUMBERS ((wide_bytes){NUMBERS_16(0), NUMBERS_16(16), NUMBERS_16(32), NUMBERS_16(48)})
#elif defined(__AVX2__)
/* Byte i of ranks[bits] counts the set bits below bit i, or is negative where that is clear. Byte j
 * of places[bits] is the place of the j-th set bit. */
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

static const uint64_t lane_ranks[256] = {MOVE_256(MOVE_ALL_RANKS)};
static const uint64_t lane_places[256] = {MOVE_256(MOVE_ALL_PLACES)};

TEAM_FN __m256i move_lanes(__m256i lanes, const uint64_t *order) {
    return _mm256_permutevar8x32_epi32(
        lanes, _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)order)));
}

/* Spreads the first lanes over the places of the set bits. The others become zero. */
TEAM_FN __m256i open_words(__m256i lanes, uint32_t bits) {
    const __m256i ranks = _mm256_cvtepi8_epi32(_mm_loadl_epi64((const __m128i *)&lane_ranks[bits]));
    return (__m256i)_mm256_blendv_ps((__m256)_mm256_permutevar8x32_epi32(lanes, ranks),
                                     _mm256_setzero_ps(), (__m256)ranks);
}
#endif

#endif
