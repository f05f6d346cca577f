/* Repetition elimination on the CPU: marking, compaction and expansion. */
#ifndef LCZ_CODEC_CPU_GENERIC_ELIMINATION_H
#define LCZ_CODEC_CPU_GENERIC_ELIMINATION_H

#include "codec/cpu/generic/bit_tables.h"
#include "codec/cpu/generic/vectors.h"

#define LCZ_TEMPLATE "codec/cpu/generic/elimination.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_STAGE void W(mark_equal)(const WORD *elements, uint32_t count, WORD value, uint32_t *marks) {
    TEAM_FOR (group, group_count(count))
        marks[group] = W(equal_bits)(elements + group * LCZ_GROUP, value);
}

/* The first element repeats nothing. */
TEAM_STAGE void W(mark_repeats)(const WORD *elements, uint32_t count, uint32_t *marks) {
    marks[0] = 0;
    for (uint32_t i = 1; i < LCZ_GROUP; i++)
        marks[0] |= (uint32_t)(elements[i] == elements[i - 1]) << i;
    for (uint32_t group = 1; group < group_count(count); group++) {
        const WORD *own = elements + group * LCZ_GROUP;
        W(flags) flags = {0};
        EACH_VECTOR (i)
            flags = W(add_flags)(flags, i, (VECTOR)(VECTOR_AT(own, i) == VECTOR_AT(own - 1, i)));
        marks[group] = W(flag_bits)(flags);
    }
}

#if defined(LCZ_AVX512)
#if WIDTH == 1
#define MOVE_LANES_1(verb, bits, x) _mm256_maskz_##verb##_epi8(bits, (__m256i)(x))
#define MOVE_LANES_2(verb, bits, x) _mm512_maskz_##verb##_epi16(bits, (__m512i)(x))
#define MOVE_LANES_4(verb, bits, x) _mm512_maskz_##verb##_epi32((__mmask16)(bits), (__m512i)(x))
#define MOVE_LANES_8(verb, bits, x) _mm512_maskz_##verb##_epi64((__mmask8)(bits), (__m512i)(x))
#endif

TEAM_FN VECTOR W(close_lanes)(VECTOR x, uint32_t kept) {
    return (VECTOR)W(MOVE_LANES)(compress, kept, x);
}

TEAM_FN VECTOR W(open_lanes)(VECTOR x, uint32_t kept) {
    return (VECTOR)W(MOVE_LANES)(expand, kept, x);
}
#elif defined(__AVX2__) && WIDTH >= 4
/* A row of one of the tables of bit_tables.h. An 8-byte lane is two of 4 bytes. */
TEAM_FN __m256i W(lane_moves)(const uint64_t *table, uint32_t kept) {
    static const uint8_t doubled[16] = {0x00, 0x03, 0x0C, 0x0F, 0x30, 0x33, 0x3C, 0x3F,
                                        0xC0, 0xC3, 0xCC, 0xCF, 0xF0, 0xF3, 0xFC, 0xFF};
    return _mm256_cvtepi8_epi32(_mm_loadu_si64(table + (WIDTH == 8 ? doubled[kept] : kept)));
}

TEAM_FN VECTOR W(close_lanes)(VECTOR x, uint32_t kept) {
    return (VECTOR)_mm256_permutevar8x32_epi32((__m256i)x, W(lane_moves)(lane_places, kept));
}

TEAM_FN VECTOR W(open_lanes)(VECTOR x, uint32_t kept) {
    const __m256i ranks = W(lane_moves)(lane_ranks, kept);
    return (VECTOR)(_mm256_permutevar8x32_epi32((__m256i)x, ranks) & ~_mm256_srai_epi32(ranks, 31));
}
#elif defined(LCZ_NEON) && WIDTH == 1
/* A row of the tables of bit_tables.h serves half a vector. Each half closes up by itself, and the
 * second then moves down to the end of the first. */
TEAM_FN VECTOR W(close_lanes)(VECTOR x, uint32_t kept) {
    const uint64x2_t places = {lane_places[kept & 255], lane_places[kept >> 8] + 8 * BYTE_ONES};
    const uint8x16_t first = vdupq_n_u8(lane_counts[kept & 255]);
    const uint8x16_t joined = BYTE_NUMBERS + (vcgeq_u8(BYTE_NUMBERS, first) & (8 - first));
    return vqtbl1q_u8(vqtbl1q_u8(x, (uint8x16_t)places), joined);
}

TEAM_FN VECTOR W(open_lanes)(VECTOR x, uint32_t kept) {
    const uint64x2_t ranks = {lane_ranks[kept & 255],
                              lane_ranks[kept >> 8] + lane_counts[kept & 255] * BYTE_ONES};
    return vqtbl1q_u8(x, (uint8x16_t)ranks);
}
#elif defined(LCZ_NEON)
/* Moves lanes as a row of one of the tables of bit_tables.h says. The shift saturates, so that a
 * negative entry stays out of reach, and gives zero. */
TEAM_FN VECTOR W(move_lanes)(VECTOR x, uint64_t row) {
    const uint8x16_t lanes = vqtbl1q_u8((uint8x16_t)vdupq_n_u64(row), BYTE_NUMBERS / WIDTH);
    return (VECTOR)vqtbl1q_u8((uint8x16_t)x, vqshlq_n_u8(lanes, WIDTH_LOG) | BYTE_NUMBERS % WIDTH);
}

TEAM_FN VECTOR W(close_lanes)(VECTOR x, uint32_t kept) {
    return W(move_lanes)(x, lane_places[kept]);
}

TEAM_FN VECTOR W(open_lanes)(VECTOR x, uint32_t kept) {
    return W(move_lanes)(x, lane_ranks[kept]);
}
#else
TEAM_FN VECTOR W(close_lanes)(VECTOR x, uint32_t kept) {
    WORD closed[LANES] = {0};
    for (uint32_t at = 0; kept; kept &= kept - 1)
        closed[at++] = x[lowest_bit(kept)];
    return VECTOR_AT(closed, 0);
}

TEAM_FN VECTOR W(open_lanes)(VECTOR x, uint32_t kept) {
    WORD opened[LANES] = {0};
    for (uint32_t at = 0; kept; kept &= kept - 1)
        opened[lowest_bit(kept)] = x[at++];
    return VECTOR_AT(opened, 0);
}
#endif

TEAM_FN uint32_t W(count_lanes)(uint32_t kept) {
#ifdef LCZ_NEON
    return lane_counts[kept & 255] + (LANES > 8 ? lane_counts[kept >> 8] : 0U);
#else
    return count_bits(kept);
#endif
}

/* Moves the unmasked elements to the front. */
TEAM_STAGE void W(compact)(WORD *elements, uint32_t count, const uint32_t *mask) {
    WORD *next = elements;
    TEAM_FOR (group, group_count(count)) {
        const uint32_t kept = ~mask[group] & group_bits(group, count);
        if (!kept)
            continue;
        WORD run[LCZ_GROUP];
        W(copy_group)(run, elements + group * LCZ_GROUP);
        if (kept == UINT32_MAX) {
            W(copy_group)(next, run);
            next += LCZ_GROUP;
            continue;
        }
        EACH_VECTOR (i) {
            uint32_t own = kept >> i & UINT32_MAX >> (32 - LANES);
            VECTOR_AT(next, 0) = W(close_lanes)(VECTOR_AT(run, i), own);
            next += W(count_lanes)(own);
        }
    }
}

/* Spreads the first `kept_count` elements over the unmasked places. The others become zero. */
TEAM_STAGE void W(expand)(WORD *elements, uint32_t count, const uint32_t *mask,
                          uint32_t kept_count) {
    for (uint32_t group = group_count(count); group-- > 0;) {
        const uint32_t kept = ~mask[group] & group_bits(group, count);
        const WORD *next = elements + (kept_count -= count_bits(kept));
        WORD run[LCZ_GROUP];
        if (kept == UINT32_MAX) {
            W(copy_group)(run, next);
        } else if (!kept) {
            EACH_VECTOR (i)
                VECTOR_AT(run, i) = (VECTOR){0};
        } else {
            EACH_VECTOR (i) {
                uint32_t own = kept >> i & UINT32_MAX >> (32 - LANES);
                VECTOR_AT(run, i) = W(open_lanes)(VECTOR_AT(next, 0), own);
                next += W(count_lanes)(own);
            }
        }
        W(copy_group)(elements + group * LCZ_GROUP, run);
    }
}

/* As expand, but each masked element copies the kept one that lies its distance before the last.
 * Without `distances` they are all 0. Returns false where one reaches before the first. */
TEAM_STAGE bool W(expand_copies)(WORD *elements, uint32_t count, const uint32_t *mask, size_t kept,
                                 const WORD *distances) {
    for (size_t end = count, first; end > 0; end = first) {
        first = (end - 1) / LCZ_GROUP * LCZ_GROUP;
        uint64_t bits = (uint64_t)mask[first / LCZ_GROUP] << (64 - (end - first));
        if (!bits && end - first == LCZ_GROUP) {
            WORD run[LCZ_GROUP];
            W(copy_group)(run, elements + (kept -= LCZ_GROUP));
            W(copy_group)(elements + first, run);
            continue;
        }
#pragma GCC unroll 4
        for (size_t i = end; i-- > first; bits <<= 1) {
            const size_t masked = (size_t)((int64_t)bits >> 63);
            const size_t distance = distances ? distances[(ptrdiff_t)(i - kept)] & masked : 0;
            if (distances && distance >= kept)
                return false;
            elements[i] = elements[kept - 1 - distance];
            kept += ~masked;
        }
    }
    return true;
}

/* Copies the marked elements of `dense` to the start of `list`. */
TEAM_FN void W(gather_marked)(const WORD *dense, const uint32_t *marks, uint32_t count,
                              WORD *list) {
    TEAM_FOR (group, group_count(count)) {
        for (uint32_t bits = marks[group]; bits; bits &= bits - 1)
            *list++ = dense[group * LCZ_GROUP + lowest_bit(bits)];
    }
}

TEAM_STAGE void W(fill_masked)(WORD *elements, uint32_t count, const uint32_t *mask, WORD fill) {
    TEAM_FOR (group, group_count(count)) {
        if (mask[group])
            W(replace_marked)(elements + group * LCZ_GROUP, mask[group], fill);
    }
}

#endif
