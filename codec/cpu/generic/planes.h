/* A group's 32 elements to WIDTH planes of 32 bytes and back, on the CPU. Both take the
 * elements in the order of lane_order.h. */
#ifndef LCZ_CODEC_CPU_GENERIC_PLANES_H
#define LCZ_CODEC_CPU_GENERIC_PLANES_H

#include "codec/cpu/generic/lane_order.h"
#include "codec/cpu/generic/plane.h"

#define LCZ_TEMPLATE "codec/cpu/generic/planes.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

#if WIDTH == 1
TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    *planes = *(const plane *)run;
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    *(plane *)run = *planes;
}
#elif defined(LCZ_AVX512)
/* The bytes at `places` among the 32 * WIDTH of a group. */
TEAM_FN __m512i W(pick_bytes)(const __m512i *group, wide_bytes places) {
    const __m512i at = (__m512i)places;
#if WIDTH == 2
    return _mm512_permutexvar_epi8(at, group[0]);
#elif WIDTH == 4
    return _mm512_permutex2var_epi8(group[0], at, group[1]);
#else
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(at),
                                  _mm512_permutex2var_epi8(group[0], at, group[1]),
                                  _mm512_permutex2var_epi8(group[2], at, group[3]));
#endif
}

TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    __m512i group[WIDTH / 2];
    UNROLLED (i, WIDTH / 2)
        group[i] = (__m512i)VECTOR_AT(run, i * LANES);
    UNROLLED (i, WIDTH / 2) {
        const wide_bytes places = BYTE_NUMBERS + (uint8_t)(64 * i);
        const __m512i two = W(pick_bytes)(group, (places & 31) * WIDTH + places / 32);
        planes[2 * i] = (plane)_mm512_castsi512_si256(two);
        planes[2 * i + 1] = (plane)_mm512_extracti64x4_epi64(two, 1);
    }
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    __m512i group[WIDTH / 2];
    UNROLLED (i, WIDTH / 2)
        group[i] = _mm512_inserti64x4(_mm512_castsi256_si512((__m256i)planes[2 * i]),
                                      (__m256i)planes[2 * i + 1], 1);
    UNROLLED (i, WIDTH / 2) {
        const wide_bytes places = BYTE_NUMBERS + (uint8_t)(64 * i);
        VECTOR_AT(run, i * LANES) =
            (VECTOR)W(pick_bytes)(group, (places & (WIDTH - 1)) * 32 + places / WIDTH);
    }
}
#elif defined(__AVX2__)
/* Interleaving the bytes of two vectors rotates the bits of each byte's index by one. With the
 * halves of the group in the halves of each vector, a few such rounds transpose it. */
TEAM_FN void W(interleave_round)(__m256i *vectors) {
    __m256i next[WIDTH];
    UNROLLED (i, WIDTH / 2) {
        next[2 * i] = _mm256_unpacklo_epi8(vectors[i], vectors[i + WIDTH / 2]);
        next[2 * i + 1] = _mm256_unpackhi_epi8(vectors[i], vectors[i + WIDTH / 2]);
    }
    UNROLLED (i, WIDTH)
        vectors[i] = next[i];
}

TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    __m256i vectors[WIDTH];
    UNROLLED (i, WIDTH)
        vectors[i] = (__m256i)VECTOR_AT(run, i * LANES);
#if WIDTH == 2
    const __m256i order = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
    const __m256i first = _mm256_shuffle_epi8(vectors[0], order);
    const __m256i second = _mm256_shuffle_epi8(vectors[1], order);
    vectors[0] = _mm256_unpacklo_epi64(first, second);
    vectors[1] = _mm256_unpackhi_epi64(first, second);
#else
    UNROLLED (round, 4)
        W(interleave_round)(vectors);
#endif
    UNROLLED (i, WIDTH)
        planes[i] = (plane)vectors[i];
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    __m256i vectors[WIDTH];
    UNROLLED (i, WIDTH)
        vectors[i] = (__m256i)planes[i];
    UNROLLED (round, WIDTH_LOG)
        W(interleave_round)(vectors);
    UNROLLED (i, WIDTH)
        VECTOR_AT(run, i * LANES) = (VECTOR)vectors[i];
}
#elif defined(LCZ_NEON)
TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    uint8x16_t vectors[2 * WIDTH];
    UNROLLED (i, 2 * WIDTH)
        vectors[i] = (uint8x16_t)VECTOR_AT(run, i * LANES);
    UNROLLED (round, WIDTH_LOG)
        deal_bytes(vectors, 2 * WIDTH);
    UNROLLED (i, 2 * WIDTH)
        planes[i / 2].parts[i % 2] = vectors[i];
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    uint8x16_t vectors[2 * WIDTH];
    UNROLLED (i, 2 * WIDTH)
        vectors[i] = planes[i / 2].parts[i % 2];
    UNROLLED (round, WIDTH_LOG)
        interleave_bytes(vectors, 2 * WIDTH);
    UNROLLED (i, 2 * WIDTH)
        VECTOR_AT(run, i * LANES) = (VECTOR)vectors[i];
}
#else
TEAM_FN void W(split_planes)(const WORD *run, plane *planes) {
    EACH (i, LCZ_GROUP) {
        UNROLLED (byte, WIDTH)
            ((uint8_t *)planes)[LCZ_GROUP * byte + i] = ((const uint8_t *)run)[WIDTH * i + byte];
    }
}

TEAM_FN void W(join_planes)(const plane *planes, WORD *run) {
    EACH (i, LCZ_GROUP) {
        UNROLLED (byte, WIDTH)
            ((uint8_t *)run)[WIDTH * i + byte] = ((const uint8_t *)planes)[LCZ_GROUP * byte + i];
    }
}
#endif

#endif
