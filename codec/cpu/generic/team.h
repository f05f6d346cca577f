/* The team of the CPU engine: one thread, so that its collectives have nothing to do.
 * codec/README.md says what each name means. */
#ifndef LCZ_CODEC_CPU_GENERIC_TEAM_H
#define LCZ_CODEC_CPU_GENERIC_TEAM_H

#include "codec/numeric/arithmetic.h"
#include "codec/numeric/packed_lanes.h"

#include <string.h>

#if defined(__AVX512VBMI2__)
#define LCZ_AVX512 1
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif
#ifdef __AVX2__
#include <immintrin.h>
#elif defined(LCZ_NEON)
#include <arm_neon.h>
#endif

#define TEAM_FN LCZ_INLINE
#define TEAM_STAGE static __attribute__((noinline, unused))
#define TEAM_RANK 0
#define TEAM_SIZE 1U
#define WARP_RANK 0
#define ROLLED
/* GCC would fuse two rounds of such a loop, and then fail to vectorize the loop within. */
#define OUTER_FOR(i, count) for (uint32_t i = 0; (i) < (count); (i) = opaque((i) + 1))
/* Unrolled by element, it would not become vectors. Those of NEON take four rounds, whose sums stay
 * in registers once GCC has unrolled these. */
#if defined(LCZ_NEON) && !defined(__clang__)
#define ACROSS(i, count) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < (count); (i)++)
#else
#define ACROSS(i, count) _Pragma("GCC unroll 1") for (size_t i = 0; (i) < (count); (i)++)
#endif
#define TEAM_FOR(i, count) for (uint32_t i = 0, i##_end = (count); (i) < i##_end; (i)++)
#define TEAM_ROUNDS TEAM_FOR
#define TEAM_WARPS TEAM_FOR
#define WARP_FOR TEAM_FOR
#define WARP_ROUNDS TEAM_FOR
#define WARP_SHARE(count) (count)
#define WARP_SLOT(i) (i)
#define TEAM_ALIGNED_TO(pointer, bytes) (pointer)
#define warp_advance team_advance
#define team_copy memcpy
#define warp_copy memcpy
#define copy_header memcpy
#define load_window load_u64

enum { TEAM_RUN_BYTES = 256, TEAM_SAMPLE = 16, WARP_SAMPLES = 8 };

TEAM_FN uint32_t opaque(uint32_t x) {
    __asm__("" : "+r"(x));
    return x;
}

TEAM_FN const uint8_t *team_buffer_at(const void *buffer, uint32_t offset) {
    return (const uint8_t *)buffer + offset;
}

TEAM_FN bool team_can_access(const uint8_t *at, uint32_t width) {
    (void)at, (void)width;
    return true;
}

TEAM_FN void warp_sync(void) {
}

TEAM_FN void team_sync(void) {
}

TEAM_FN void team_state_is_shared(const void *state) {
    (void)state;
}

TEAM_FN bool team_any(bool vote) {
    return vote;
}

TEAM_FN uint64_t team_or(uint64_t bits) {
    return bits;
}

TEAM_FN void team_sums(const uint32_t *values, uint32_t count) {
    (void)values, (void)count;
}

TEAM_FN void team_maxima(const uint32_t *values, uint32_t count) {
    (void)values, (void)count;
}

TEAM_FN uint32_t warp_sum(uint32_t value) {
    return value;
}

TEAM_FN uint32_t warp_min(uint32_t value) {
    return value;
}

TEAM_FN uint32_t team_advance(uint32_t *done, uint32_t amount) {
    return (*done += amount) - amount;
}

TEAM_FN uint32_t team_add(uint32_t *sum, uint32_t amount) {
    return (*sum += amount) - amount;
}

TEAM_FN void team_lower(uint32_t *least, uint32_t value) {
    *least = min_u32(*least, value);
}

TEAM_FN uint32_t team_set_bits(uint32_t *word, uint32_t bits) {
    uint32_t old = *word;
    *word = old | bits;
    return old;
}

TEAM_FN uint32_t load_u32(const uint8_t *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

TEAM_FN uint64_t load_u64(const uint8_t *at) {
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

TEAM_FN void store_u32(uint8_t *at, uint32_t value) {
    memcpy(at, &value, sizeof value);
}

TEAM_FN void store_u64(uint8_t *at, uint64_t value) {
    memcpy(at, &value, sizeof value);
}

/* For the lags `lag` to `lag` + 3: the sum of absolute differences of `count` probes of 32 bytes,
 * `spacing` apart, with the bytes that far before them. */
TEAM_FN void lag_distances(const uint8_t *probes, uint32_t spacing, uint32_t count, uint32_t lag,
                           uint32_t *sums) {
#ifdef __AVX2__
    __m256i totals[4] = {{0}};
    for (const uint8_t *at = probes; at < probes + count * spacing; at += spacing) {
        __m256i own = _mm256_loadu_si256((const __m256i *)at);
        EACH (i, 4)
            totals[i] += _mm256_sad_epu8(own, _mm256_loadu_si256((const __m256i *)(at - lag - i)));
    }
    __m256i low = totals[0] | totals[1] << 32;
    __m256i high = totals[2] | totals[3] << 32;
    __m256i both = _mm256_unpacklo_epi64(low, high) + _mm256_unpackhi_epi64(low, high);
    _mm_storeu_si128((__m128i *)sums,
                     _mm256_castsi256_si128(both) + _mm256_extracti128_si256(both, 1));
#elif defined(LCZ_NEON)
    uint32x4_t totals[4] = {{0}};
    for (const uint8_t *at = probes; at < probes + count * spacing; at += spacing) {
        UNROLLED (i, 4) {
            const uint8_t *before = at - lag - i;
            const uint16x8_t first = vpaddlq_u8(vabdq_u8(vld1q_u8(at), vld1q_u8(before)));
            const uint8x16_t second = vabdq_u8(vld1q_u8(at + 16), vld1q_u8(before + 16));
            totals[i] = vpadalq_u16(totals[i], vpadalq_u8(first, second));
        }
    }
    vst1q_u32(sums, vpaddq_u32(vpaddq_u32(totals[0], totals[1]), vpaddq_u32(totals[2], totals[3])));
#else
    EACH (i, 4) {
        sums[i] = 0;
        for (const uint8_t *at = probes; at < probes + count * spacing; at += spacing) {
            EACH (j, 8)
                sums[i] += packed_sad(load_u32(at + 4 * j), load_u32(at + 4 * j - lag - i), 8);
        }
    }
#endif
}

#endif
