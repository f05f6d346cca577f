/* The order in which vectors hold a group, and the scan of a group in that order. AVX2
 * moves bytes cheaply only within 16, so there the low halves of the vectors hold the first 16
 * elements, and the high halves the rest. Elsewhere the order is that of memory. */
#ifndef LCZ_CODEC_CPU_GENERIC_LANE_ORDER_H
#define LCZ_CODEC_CPU_GENERIC_LANE_ORDER_H

#include "codec/cpu/generic/vectors.h"

#define LCZ_TEMPLATE "codec/cpu/generic/lane_order.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

#if defined(__AVX2__) && !defined(LCZ_AVX512) && WIDTH > 1
TEAM_FN void W(load_ordered)(const WORD *elements, WORD *run) {
    const __m128i *halves = (const __m128i *)elements;
    UNROLLED (i, WIDTH)
        VECTOR_AT(run, i * LANES) =
            (VECTOR)_mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(halves + i)),
                                            _mm_loadu_si128(halves + WIDTH + i), 1);
}

TEAM_FN void W(store_ordered)(WORD *elements, const WORD *run) {
    UNROLLED (i, WIDTH / 2) {
        const __m256i even = (__m256i)VECTOR_AT(run, 2 * i * LANES);
        const __m256i odd = (__m256i)VECTOR_AT(run, (2 * i + 1) * LANES);
        VECTOR_AT(elements, i * LANES) = (VECTOR)_mm256_permute2x128_si256(even, odd, 0x20);
        VECTOR_AT(elements, i * LANES + 16) = (VECTOR)_mm256_permute2x128_si256(even, odd, 0x31);
    }
}
#else
TEAM_FN void W(load_ordered)(const WORD *elements, WORD *run) {
    W(copy_group)(run, elements);
}

TEAM_FN void W(store_ordered)(WORD *elements, const WORD *run) {
    W(copy_group)(elements, run);
}
#endif

/* Scans `run` at lag 1 on top of `carry` into `elements`, and returns the next carry: the last sum,
 * in all lanes. The carry waits for one addition a vector at most. */
#if defined(LCZ_AVX512) && WIDTH > 1
TEAM_FN VECTOR W(scan_ordered)(WORD *elements, WORD *run, VECTOR carry) {
    const __m512i last = (__m512i)((BYTE_NUMBERS & (WIDTH - 1)) + (64 - WIDTH));
    EACH_VECTOR (i) {
        VECTOR x = VECTOR_AT(run, i);
        UNROLLED (step, WIDTH == 2 ? 5 : WIDTH == 4 ? 4 : 3) {
            const uint8_t back = (uint8_t)(WIDTH << step);
            x += (VECTOR)_mm512_maskz_permutexvar_epi8(UINT64_MAX << back,
                                                       (__m512i)(BYTE_NUMBERS - back), (__m512i)x);
        }
        VECTOR_AT(elements, i) = x + carry;
        carry += (VECTOR)_mm512_permutexvar_epi8(last, (__m512i)x);
    }
    return carry;
}
#elif defined(__AVX2__)
TEAM_FN VECTOR W(scan_ordered)(WORD *elements, WORD *run, VECTOR carry) {
    const __m256i last = WIDTH == 1   ? _mm256_set1_epi8(15)
                         : WIDTH == 2 ? _mm256_set1_epi16(0x0F0E)
                         : WIDTH == 4 ? _mm256_set1_epi32(0x0F0E0D0C)
                                      : _mm256_set1_epi64x(0x0F0E0D0C0B0A0908);
    VECTOR totals = {0};
    EACH_VECTOR (i) {
        VECTOR x = VECTOR_AT(run, i);
        if (WIDTH <= 1)
            x += (VECTOR)_mm256_slli_si256((__m256i)x, 1);
        if (WIDTH <= 2)
            x += (VECTOR)_mm256_slli_si256((__m256i)x, 2);
        if (WIDTH <= 4)
            x += (VECTOR)_mm256_slli_si256((__m256i)x, 4);
        x += (VECTOR)_mm256_slli_si256((__m256i)x, 8);
        VECTOR_AT(run, i) = x += totals;
        totals = (VECTOR)_mm256_shuffle_epi8((__m256i)x, last);
    }
    /* The low half's total, for the elements of the high half. Bytes have both in one vector. */
    const __m256i halves = (__m256i)totals;
    const VECTOR low = (VECTOR)_mm256_permute2x128_si256(halves, halves, WIDTH == 1 ? 0x08 : 0x00);
    const VECTOR befores[2] = {carry, carry + low};
    WORD sums[LCZ_GROUP];
    W(store_ordered)(sums, run);
    EACH_VECTOR (i)
        VECTOR_AT(elements, i) = VECTOR_AT(sums, i) + befores[i + LANES > LCZ_GROUP / 2];
    return carry + (totals + (VECTOR)_mm256_permute2x128_si256(halves, halves, 0x01));
}
#elif defined(LCZ_NEON)
/* Each step doubles the window of elements that a lane sums up. A sum over a vector's length is the
 * difference to the same lane of the vector before. */
TEAM_FN VECTOR W(scan_ordered)(WORD *elements, WORD *run, VECTOR carry) {
    uint8x16_t before[4] = {{0}};
    EACH_VECTOR (i) {
        VECTOR x = VECTOR_AT(run, i);
        if (WIDTH <= 1)
            x += (VECTOR)bytes_before(&before[0], (uint8x16_t)x, 1);
        if (WIDTH <= 2)
            x += (VECTOR)bytes_before(&before[1], (uint8x16_t)x, 2);
        if (WIDTH <= 4)
            x += (VECTOR)bytes_before(&before[2], (uint8x16_t)x, 4);
        x += (VECTOR)bytes_before(&before[3], (uint8x16_t)x, 8);
        VECTOR_AT(elements, i) = carry += x;
    }
    return (VECTOR){0} + carry[LANES - 1];
}
#else
TEAM_FN VECTOR W(scan_ordered)(WORD *elements, WORD *run, VECTOR carry) {
    WORD sum = carry[0];
    EACH (i, LCZ_GROUP)
        elements[i] = sum = (WORD)(sum + run[i]);
    return (VECTOR){0} + sum;
}
#endif

#endif
