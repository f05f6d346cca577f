/* The residuals of sections on the CPU, to their low bits and rANS symbols. */
#ifndef LCZ_CODEC_CPU_GENERIC_PACKING_H
#define LCZ_CODEC_CPU_GENERIC_PACKING_H

#include "codec/cpu/generic/low_bits.h"
#include "codec/sections/grades.h"
#include "codec/sections/memory.h"

/* Counts in four arrays in turn, so that a repeated symbol does not wait for its own store. */
typedef struct {
    uint32_t counts[4][LCZ_MAX_TABLES][256];
} symbol_counter;

TEAM_FN void count_symbols(lcz_team *team, const lcz_series *series, uint32_t width) {
    symbol_counter *counter = (symbol_counter *)team->lookup;
    EACH (way, 4) {
        TEAM_FOR (table, series->tables)
            memset(counter->counts[way][table], 0, series->alphabet * sizeof(uint32_t));
    }
    TEAM_FOR (group, group_count(series->count)) {
        const uint8_t *symbols = series->elements + (size_t)group * LCZ_GROUP * width;
        uint32_t *counts = counter->counts[0][grade_table(team->grades[group], series->tables)];
        UNROLLED (i, LCZ_GROUP)
            counts[i % 4 * LCZ_MAX_TABLES * 256 + (size_t)symbols[i]]++;
    }
    TEAM_FOR (table, series->tables) {
        TEAM_FOR (symbol, series->alphabet) {
            EACH (way, 4)
                team->tables.symbols.counts[table][symbol] += counter->counts[way][table][symbol];
        }
    }
}

#define LCZ_TEMPLATE "codec/cpu/generic/packing.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN uint8_t W(group_scale)(const WORD *run) {
    W(eight) eight;
    W(or_by_eights)(run, &eight);
#if defined(__AVX2__) && WIDTH <= 4
    const __m256i lengths = word_bit_lengths((__m256i) __builtin_convertvector(eight, eight_words));
    __m128i sums =
        _mm_sad_epu8(_mm256_castsi256_si128(lengths) + _mm256_extracti128_si256(lengths, 1),
                     _mm_setzero_si128());
    return group_scale((uint32_t)_mm_cvtsi128_si32(sums + _mm_unpackhi_epi64(sums, sums)));
#else
    uint32_t sum = 0;
    EACH (i, 8)
        sum += W(bit_length)(eight[i]);
    return group_scale(sum);
#endif
}

/* Gives each group its width, or for rANS its scale. */
TEAM_STAGE void W(measure)(const WORD *elements, uint32_t groups, bool entropy, uint8_t *grades) {
    TEAM_FOR (group, groups) {
        const WORD *own = elements + group * LCZ_GROUP;
        grades[group] = entropy ? W(group_scale)(own) : W(group_width)(own);
    }
}

/* The eight bits above the low ones. */
TEAM_FN plane W(high_byte)(const plane *upper, uint32_t bits) {
    const uint32_t shift = bits % 8;
    const uint8_t own = (uint8_t)(255 >> shift);
    return ((plane)((plane_pairs)upper[0] >> shift) & own) |
           ((plane)((plane_pairs)upper[1] << (8 - shift)) & (uint8_t)~own);
}

TEAM_FN uint8_t *W(put_escapes)(const WORD *run, uint32_t bits, uint32_t last_plain,
                                uint8_t *symbols, uint8_t *escapes) {
    uint32_t escaping = 0;
    EACH_VECTOR (i)
        escaping |= W(lane_bits)((VECTOR)(VECTOR_AT(run, i) >> bits > (WORD)last_plain)) << i;
    for (; escaping; escaping &= escaping - 1) {
        WORD high = (WORD)(run[lowest_bit(escaping)] >> bits);
        uint32_t size = (W(bit_length)(high) + 7) / 8;
        symbols[lowest_bit(escaping)] = (uint8_t)(last_plain + size);
        W(store_word)(escapes, high);
        escapes += size;
    }
    return escapes;
}

/* Puts a group's symbols in its place. Returns the end of its escapes. */
TEAM_FN uint8_t *W(put_symbols)(WORD *own, WORD bias, uint32_t bits, uint32_t last_plain,
                                const plane *upper, uint8_t *escapes) {
    WORD run[LCZ_GROUP];
    EACH_VECTOR (i)
        VECTOR_AT(run, i) = VECTOR_AT(own, i) - bias;
    *(plane *)own = W(high_byte)(upper, bits);
    return W(put_escapes)(run, bits, last_plain, (uint8_t *)own, escapes);
}

TEAM_FN uint32_t W(pack_groups)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low,
                                bool split) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = split ? series->tables : 0;
    const uint32_t last_plain = series->last_plain;
    uint8_t *escapes = team->each;
    uint8_t bin[LCZ_GROUP];
    W(uppers) uppers;
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        const uint8_t *grades = team->grades + first;
        WORD *elements = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        for (size_t i = 0; i < size; i++) {
            plane *upper = W(upper_of)(&uppers, i);
            upper[split] = (plane){0};
            W(put_planes)
            (&cursor, elements + i * LCZ_GROUP, bias, grade_low_bits(grades[i], tables), upper);
        }
        for (size_t i = 0; i < size; i++) {
            const uint32_t bits = grade_low_bits(grades[i], tables);
            const plane *upper = W(upper_of)(&uppers, i);
            put_pieces(&cursor, (const uint8_t *)upper, bits, bin);
            if (split)
                escapes = W(put_symbols)(elements + i * LCZ_GROUP, bias, bits, last_plain, upper,
                                         escapes);
        }
    }
    return (uint32_t)(escapes - team->each);
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->each, and returns their size. */
TEAM_STAGE uint32_t W(pack)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low) {
    if (!series->tables)
        return W(pack_groups)(team, series, 0, low, false);
    const uint32_t escape_bytes = W(pack_groups)(team, series, bias, low, true);
    if (!series->counted)
        count_symbols(team, series, WIDTH);
    return escape_bytes;
}

#endif
