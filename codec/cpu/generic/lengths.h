/* The bit lengths by which the CPU's encoders grade a group of residuals. */
#ifndef LCZ_CODEC_CPU_GENERIC_LENGTHS_H
#define LCZ_CODEC_CPU_GENERIC_LENGTHS_H

#include "codec/cpu/generic/vectors.h"

#ifdef __AVX2__
/* The or of each two neighbouring words of both. */
TEAM_FN __m256i or_neighbours(__m256i a, __m256i b) {
    return (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0x88) |
           (__m256i)_mm256_shuffle_ps((__m256)a, (__m256)b, 0xDD);
}

/* A byte for each word: the bit length of its largest element. The two lanes take turns, `run`
 * words each. A float's exponent is a bit length, once the bit below the top one cannot round it
 * up. */
TEAM_FN uint64_t word_lengths(__m256i x, uint32_t width, uint32_t run) {
    for (int bits = 16; bits >= 8 * (int)width; bits /= 2)
        x = (x | _mm256_srli_epi32(x, bits)) & _mm256_set1_epi32((1 << bits) - 1);
    x = _mm256_srli_epi32((__m256i)_mm256_cvtepi32_ps(x & ~_mm256_srli_epi32(x, 1)), 23);
    x = _mm256_min_epi16(_mm256_subs_epu16(x, _mm256_set1_epi32(126)), _mm256_set1_epi32(32));
    x = _mm256_shuffle_epi8(x, _mm256_set1_epi32(0x0C080400));
    const __m128i low = _mm256_castsi256_si128(x);
    const __m128i high = _mm256_extracti128_si256(x, 1);
    return (uint64_t)(run == 1   ? _mm_unpacklo_epi8(low, high)
                      : run == 2 ? _mm_unpacklo_epi16(low, high)
                                 : _mm_unpacklo_epi32(low, high))[0];
}
#endif

#define LCZ_TEMPLATE "codec/cpu/generic/lengths.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

#ifdef LCZ_NEON
/* For neighbours of 8 bytes the or, and for others the larger, which has the same bit length. */
TEAM_FN VECTOR W(merge_neighbours)(VECTOR a, VECTOR b) {
#if WIDTH == 1
    return vpmaxq_u8(a, b);
#elif WIDTH == 2
    return vpmaxq_u16(a, b);
#elif WIDTH == 4
    return vpmaxq_u32(a, b);
#else
    return (VECTOR){a[0], b[0]} | (VECTOR){a[1], b[1]};
#endif
}

/* Merges `count` vectors, down to eight lanes. Returns their bit lengths, a byte each. */
TEAM_FN uint64_t W(eight_lengths)(VECTOR *x, uint32_t count) {
    UNROLLED (round, 4) {
        UNROLLED (i, only_if(count * LANES >> round > 8, max_u32(count >> round >> 1, 1)))
            x[i] = W(merge_neighbours)(x[2 * i], x[2 * i + (count >> round > 1)]);
    }
#if WIDTH == 1
    const uint8x8_t zeros = vclz_u8(vget_low_u8(x[0]));
#elif WIDTH == 2
    const uint8x8_t zeros = vmovn_u16(vclzq_u16(x[0]));
#else
    uint32x4_t words[2];
    UNROLLED (i, 2) {
#if WIDTH == 4
        words[i] = vclzq_u32(x[i]);
#else
        const uint32x4_t low = vuzp1q_u32((uint32x4_t)x[2 * i], (uint32x4_t)x[2 * i + 1]);
        const uint32x4_t high = vuzp2q_u32((uint32x4_t)x[2 * i], (uint32x4_t)x[2 * i + 1]);
        words[i] = vclzq_u32(high) + (vclzq_u32(low) & vceqzq_u32(high));
#endif
    }
    const uint8x8_t zeros = vmovn_u16(vuzp1q_u16((uint16x8_t)words[0], (uint16x8_t)words[1]));
#endif
    return vget_lane_u64((uint64x1_t)(BITS - zeros), 0);
}
#endif

/* A byte for each four elements in a row: the bit length of the largest. */
TEAM_FN void W(measure_quads)(const WORD *run, uint8_t *lengths) {
#if defined(__AVX2__) && WIDTH <= 4
    const __m256i_u *x = (const __m256i_u *)run;
    const __m256i quads = WIDTH == 1 ? x[0]
                          : WIDTH == 2
                              ? or_neighbours(x[0], x[1])
                              : or_neighbours(or_neighbours(x[0], x[1]), or_neighbours(x[2], x[3]));
    store_u64(lengths, word_lengths(quads, WIDTH, 4 / WIDTH));
#elif defined(LCZ_NEON)
    VECTOR x[LCZ_GROUP / LANES];
    EACH_VECTOR (i)
        x[i / LANES] = VECTOR_AT(run, i);
    store_u64(lengths, W(eight_lengths)(x, LCZ_GROUP / LANES));
#else
    UNROLLED (quad, LCZ_GROUP / 4) {
        const WORD *own = run + 4 * quad;
        lengths[quad] = (uint8_t)W(bit_length)(own[0] | own[1] | own[2] | own[3]);
    }
#endif
}

/* The bit length of each group's largest element. */
TEAM_STAGE void W(measure_widths)(const WORD *elements, size_t groups, uint8_t *widths) {
    size_t group = 0;
#if defined(__AVX2__) && WIDTH <= 4
    for (; group + 8 <= groups; group += 8) {
        const __m256i *next = (const __m256i *)(elements + group * LCZ_GROUP);
        __m256i x[8] = {{0}};
        UNROLLED (i, 8 * WIDTH)
            x[i / WIDTH] |= _mm256_loadu_si256(next + i);
        UNROLLED (i, 2)
            x[i] = or_neighbours(or_neighbours(x[4 * i], x[4 * i + 1]),
                                 or_neighbours(x[4 * i + 2], x[4 * i + 3]));
        x[0] = _mm256_permute2x128_si256(x[0], x[1], 0x21) | _mm256_blend_epi32(x[0], x[1], 0xF0);
        store_u64(widths + group, word_lengths(x[0], WIDTH, 4));
    }
#elif defined(LCZ_NEON)
    for (; group + 8 <= groups; group += 8) {
        VECTOR x[8] = {{0}};
        UNROLLED (own, 8) {
            EACH_VECTOR (i)
                x[own] |= VECTOR_AT(elements + (group + own) * LCZ_GROUP, i);
        }
        store_u64(widths + group, W(eight_lengths)(x, 8));
    }
#endif
    for (; group < groups; group++) {
        WORD all = 0;
        EACH (i, LCZ_GROUP)
            all |= elements[group * LCZ_GROUP + i];
        widths[group] = (uint8_t)W(bit_length)(all);
    }
}

#endif
