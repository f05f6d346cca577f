/* One rANS step for a group, sixteen lanes at a time. */
#ifndef LCZ_CODEC_CPU_X86_RANS_AVX512_H
#define LCZ_CODEC_CPU_X86_RANS_AVX512_H

#include "codec/sections/frequencies.h"

typedef uint32_t rans_lanes __attribute__((vector_size(64)));

typedef struct {
    rans_lanes parts[2];
} rans_states;

/* Unoptimised, GCC's header makes this a macro that converts a sign. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
TEAM_FN rans_lanes look_up_lanes(const uint32_t *entries, __m512i at) {
    return (rans_lanes)_mm512_i32gather_epi32(at, entries, 4);
}
#pragma GCC diagnostic pop

/* The quotient is below 2^21, so a float division misses it by one at most. */
TEAM_FN uint8_t *rans_push_group(rans_states *states, const uint32_t *entries,
                                 const uint8_t *symbols, uint32_t precision, uint8_t *next) {
    UNROLLED (step, 2) {
        const uint32_t part = 1 - step;
        const rans_lanes entry = look_up_lanes(
            entries, _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)symbols + part)));
        const rans_lanes frequency = entry & 0xFFFF;
        __m512i state = (__m512i)states->parts[part];
        const __mmask16 full = _mm512_cmpge_epu32_mask(
            (__m512i)((rans_lanes)state >> (31 - precision)), (__m512i)frequency);
        const uint32_t count = count_bits(full);
        next -= 2 * count;
        _mm256_mask_storeu_epi16(next, (__mmask16)((1U << count) - 1),
                                 _mm256_maskz_compress_epi16(full, _mm512_cvtepi32_epi16(state)));
        state = _mm512_mask_srli_epi32(state, full, state, 16);
        const rans_lanes quotient = (rans_lanes)_mm512_cvtps_epi32(
            _mm512_cvtepi32_ps(state) / _mm512_cvtepi32_ps((__m512i)frequency));
        const rans_lanes rest = (rans_lanes)state - quotient * frequency;
        const rans_lanes over = (rans_lanes)_mm512_srai_epi32((__m512i)rest, 31);
        states->parts[part] =
            ((quotient + over) << precision) + rest + (over & frequency) + (entry >> 16);
    }
    return next;
}

TEAM_FN const uint8_t *rans_pop_group(rans_states *states, const uint32_t *entries,
                                      uint8_t *symbols, uint32_t precision, const uint8_t *next) {
    UNROLLED (part, 2) {
        rans_lanes state = states->parts[part];
        const rans_lanes entry = look_up_lanes(entries, (__m512i)(state & ((1U << precision) - 1)));
        state >>= precision;
        state = (entry >> 20) * state + (state + (entry >> 8 & 4095));
        const __mmask16 hungry =
            _mm512_cmplt_epu32_mask((__m512i)state, _mm512_set1_epi32(LCZ_RANS_LOW));
        const __m512i words = _mm512_maskz_expand_epi32(
            hungry, _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)next)));
        next += 2 * count_bits(hungry);
        states->parts[part] =
            (rans_lanes)_mm512_mask_or_epi32((__m512i)state, hungry, (__m512i)(state << 16), words);
        _mm_storeu_si128((__m128i *)symbols + part, _mm512_cvtepi32_epi8((__m512i)entry));
    }
    return next;
}

#endif
