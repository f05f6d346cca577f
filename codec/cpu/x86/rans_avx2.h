/* One rANS step for a group, eight lanes at a time. */
#ifndef LCZ_CODEC_CPU_X86_RANS_AVX2_H
#define LCZ_CODEC_CPU_X86_RANS_AVX2_H

#include "codec/cpu/generic/bit_tables.h"
#include "codec/sections/frequencies.h"

typedef uint32_t rans_lanes __attribute__((vector_size(32)));
typedef int32_t rans_signed __attribute__((vector_size(32)));

typedef struct {
    rans_lanes parts[4];
} rans_states;

/* Plain loads, because the gather instruction is slower on many processors. */
TEAM_FN rans_lanes look_up_lanes(const uint32_t *entries, const uint32_t *at) {
    __m256i x = _mm256_set1_epi32((int)entries[at[0]]);
    __m256i y = _mm256_set1_epi32((int)entries[at[4]]);
    x = _mm256_blend_epi32(x, _mm256_set1_epi32((int)entries[at[1]]), 0x02);
    y = _mm256_blend_epi32(y, _mm256_set1_epi32((int)entries[at[5]]), 0x20);
    x = _mm256_blend_epi32(x, _mm256_set1_epi32((int)entries[at[2]]), 0x04);
    y = _mm256_blend_epi32(y, _mm256_set1_epi32((int)entries[at[6]]), 0x40);
    x = _mm256_blend_epi32(x, _mm256_set1_epi32((int)entries[at[3]]), 0x08);
    y = _mm256_blend_epi32(y, _mm256_set1_epi32((int)entries[at[7]]), 0x80);
    return (rans_lanes)_mm256_blend_epi32(x, y, 0xF0);
}

/* Byte shuffles that move the words whose bit is set to the top, so that a store ends where the
 * last one began. */
#define SPILL_AT(b, i) (MOVE_RANK(b, i) + 8 - MOVE_RANK(b, 8))
#define SPILL(b, i, half)                                                                          \
    (MOVE_BIT(b, i) * (SPILL_AT(b, i) / 4 == (half)) * (0x0100 + 0x0202 * (i))                     \
     << SPILL_AT(b, i) % 4 * 16)
#define SPILL_LOW(b, i) SPILL(b, i, 0)
#define SPILL_HIGH(b, i) SPILL(b, i, 1)
#define SPILLS(b)                                                                                  \
    { MOVE_1(SPILL_LOW, b), MOVE_1(SPILL_HIGH, b) }
static const uint64_t __attribute__((vector_size(16))) word_spills[256] = {MOVE_256(SPILLS)};

/* The quotient is below 2^21, so a float division misses it by one at most. */
TEAM_FN uint8_t *rans_push_group(rans_states *states, const uint32_t *entries,
                                 const uint8_t *symbols, uint32_t precision, uint8_t *next) {
    UNROLLED (step, 4) {
        const uint32_t part = 3 - step;
        uint32_t at[8];
        UNROLLED (i, 8)
            at[i] = symbols[8 * part + i];
        const rans_lanes entry = look_up_lanes(entries, at);
        const rans_lanes frequency = entry & 0xFFFF;
        rans_lanes state = states->parts[part];
        const rans_signed fits =
            (rans_signed)frequency > (rans_signed)(state >> ((rans_lanes){0} + (31 - precision)));
        const uint32_t full = (uint32_t)_mm256_movemask_ps((__m256)fits) ^ 255;
        const __m256i words = (__m256i)(state & 0xFFFF);
        const __m128i eight =
            _mm_packus_epi32(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
        _mm_storeu_si128((__m128i *)next - 1, _mm_shuffle_epi8(eight, (__m128i)word_spills[full]));
        next -= 2 * (size_t)count_bits(full);
        state >>= (rans_lanes)~fits & 16;
        rans_lanes quotient = (rans_lanes)_mm256_cvtps_epi32(
            _mm256_cvtepi32_ps((__m256i)state) / _mm256_cvtepi32_ps((__m256i)frequency));
        const rans_lanes rest = state - quotient * frequency;
        const rans_lanes over = (rans_lanes)((rans_signed)rest >> 31);
        states->parts[part] =
            ((quotient + over) << precision) + rest + (over & frequency) + (entry >> 16);
    }
    return next;
}

/* Byte shuffles that hand the next words to the lanes whose bit is set, and zeros to the others. */
#define FEED(b, i) (MOVE_BIT(b, i) ? 0x80800100 + 0x0202 * MOVE_RANK(b, i) : 0x80808080)
#define FEEDS(b)                                                                                   \
    {                                                                                              \
        FEED(b, 0), FEED(b, 1), FEED(b, 2), FEED(b, 3), FEED(b, 4), FEED(b, 5), FEED(b, 6),        \
            FEED(b, 7)                                                                             \
    }
static const rans_lanes word_feeds[256] = {MOVE_256(FEEDS)};

TEAM_FN const uint8_t *rans_pop_group(rans_states *states, const uint32_t *entries,
                                      uint8_t *symbols, uint32_t precision, const uint8_t *next) {
    rans_lanes slots[4];
    __m256i found[4];
    UNROLLED (part, 4)
        slots[part] = states->parts[part] & ((1U << precision) - 1);
    /* Through memory: a load costs less than taking a lane out of a register. */
    __asm__("" : "+m"(slots));
    UNROLLED (part, 4) {
        const rans_lanes entry = look_up_lanes(entries, (const uint32_t *)&slots[part]);
        rans_lanes state = states->parts[part] >> ((rans_lanes){0} + precision);
        state = (entry >> 20) * state + (state + (entry >> 8 & 4095));
        const rans_lanes low = (rans_lanes)((rans_signed)state < LCZ_RANS_LOW);
        const size_t hungry = (uint32_t)_mm256_movemask_ps((__m256)low);
        const __m256i words = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)next));
        next += 2 * (size_t)__builtin_popcountll(hungry);
        states->parts[part] = state << (low & 16) |
                              (rans_lanes)_mm256_shuffle_epi8(words, (__m256i)word_feeds[hungry]);
        found[part] = (__m256i)(entry & 255);
    }
    __m256i bytes = _mm256_packus_epi16(_mm256_packus_epi32(found[0], found[1]),
                                        _mm256_packus_epi32(found[2], found[3]));
    _mm256_storeu_si256((__m256i *)symbols, _mm256_permutevar8x32_epi32(
                                                bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
    return next;
}

#endif
