/* Tables for moving the lanes of a vector. */
#ifndef LCZ_CODEC_CPU_X86_LANE_MOVES_H
#define LCZ_CODEC_CPU_X86_LANE_MOVES_H

#include "codec/cpu/generic/bit_tables.h"

#if defined(LCZ_AVX512)
typedef uint8_t wide_bytes __attribute__((vector_size(64)));
#define NUMBERS_4(n) (n), (n) + 1, (n) + 2, (n) + 3
#define NUMBERS_16(n) NUMBERS_4(n), NUMBERS_4((n) + 4), NUMBERS_4((n) + 8), NUMBERS_4((n) + 12)
#define BYTE_NUMBERS ((wide_bytes){NUMBERS_16(0), NUMBERS_16(16), NUMBERS_16(32), NUMBERS_16(48)})
#elif defined(__AVX2__)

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
