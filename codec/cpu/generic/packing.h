/* The residuals of sections on the CPU, to their low bits and rANS symbols, and back. */
#ifndef LCZ_CODEC_CPU_GENERIC_PACKING_H
#define LCZ_CODEC_CPU_GENERIC_PACKING_H

#include "codec/cpu/generic/lengths.h"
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
                team->tables.symbols.counts[256 * table + symbol] +=
                    counter->counts[way][table][symbol];
        }
    }
}

TEAM_FN void list_low_bits(const uint8_t *grades, size_t groups, uint32_t tables,
                           uint8_t *restrict bits) {
    for (size_t i = 0; i < groups; i++)
        bits[i] = (uint8_t)grade_low_bits(grades[i], tables);
}

#define LCZ_TEMPLATE "codec/cpu/generic/packing.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Gives each group its width, or for rANS its scale. */
TEAM_STAGE void W(measure)(const WORD *elements, uint32_t groups, bool entropy, uint8_t *grades) {
    if (!entropy)
        W(measure_widths)(elements, groups, grades);
    for (size_t group = 0; entropy && group < groups; group++, elements += LCZ_GROUP) {
        uint32_t sum = 0;
        UNROLLED (i, 8)
            sum +=
                W(bit_length)(elements[i] | elements[i + 8] | elements[i + 16] | elements[i + 24]);
        grades[group] = group_scale(sum);
    }
}

/* Puts a group's symbols in its place: the eight bits above the low ones, or an escape's size.
 * Returns the end of its escapes. */
TEAM_FN uint8_t *W(put_symbols)(WORD *own, WORD bias, uint32_t bits, uint32_t last_plain,
                                const plane *upper, uint8_t *escapes) {
    const piece_layout *layout = piece_layout_of(bits);
    WORD highs[LCZ_GROUP];
    W(flags) flags = {0};
    EACH_VECTOR (i) {
        VECTOR_AT(highs, i) = W(lanes_down)(VECTOR_AT(own, i) - bias, bits);
        flags = W(add_flags)(flags, i, (VECTOR)(VECTOR_AT(highs, i) > (WORD)last_plain));
    }
    *(plane *)own = symbols_above(layout, upper[0], bits + 8 < BITS ? upper[1] : (plane){0});
    for (uint32_t escaping = W(flag_bits)(flags); escaping; escaping &= escaping - 1) {
        const WORD high = highs[lowest_bit(escaping)];
        const uint32_t size = (W(bit_length)(high) + 7) / 8;
        ((uint8_t *)own)[lowest_bit(escaping)] = (uint8_t)(last_plain + size);
        W(store_word)(escapes, high);
        escapes += size;
    }
    return escapes;
}

/* Writes the low bits. With tables it leaves the symbols in the elements' place, counted, and the
 * escapes in team->each, and returns their size. */
TEAM_STAGE uint32_t W(pack)(lcz_team *team, const lcz_series *series, WORD bias, uint8_t *low) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    uint8_t *escapes = team->each;
    uint8_t bits[BATCH];
    W(uppers) uppers = {0};
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        WORD *own = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        list_low_bits(team->grades + first, size, series->tables, bits);
        W(put_low_bits)(&cursor, own, series->tables ? bias : 0, bits, size, &uppers);
        for (size_t i = 0; series->tables && i < size; i++, own += LCZ_GROUP)
            escapes = W(put_symbols)(own, bias, bits[i], series->last_plain,
                                     W(upper_of)(&uppers, i), escapes);
    }
    if (series->tables && !series->counted)
        count_symbols(team, series, WIDTH);
    return (uint32_t)(escapes - team->each);
}

/* Returns how many bytes the escapes have taken so far, which may be more than there are. */
TEAM_FN uint32_t W(get_escapes)(const lcz_series *series, const plane *symbols, const uint8_t *bits,
                                size_t groups, const uint8_t *escapes, uint32_t used,
                                W(uppers) * uppers) {
    const uint8_t last_plain = (uint8_t)series->last_plain;
    for (size_t group = 0; group < groups; group++, symbols += WIDTH) {
        for (uint32_t left = bytes_above(*symbols, last_plain); left; left &= left - 1) {
            const uint32_t size = (uint32_t)BYTE_OF(*symbols, lowest_bit(left)) - last_plain;
            uint64_t high = 0;
            for (uint32_t byte = 0; byte < size && used + size <= series->escape_bytes; byte++)
                high |= (uint64_t)escapes[used + byte] << 8 * byte;
            W(widen_symbol)(uppers, bits, group * LCZ_GROUP + lowest_bit(left), high);
            used += size;
        }
    }
    return used;
}

/* The reverse of pack. Returns whether the escapes were used up exactly. */
TEAM_STAGE bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                          const uint8_t *low, const uint8_t *escapes) {
    if (series->tables) {
        memcpy(team->scratch, low, series->seed_at);
        memcpy(team->scratch + series->seed_at, team->layers, series->low.end - series->seed_at);
        low = team->scratch;
    }
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    VECTOR bias = (VECTOR){0} + (WORD)form->bias;
    uint8_t bits[BATCH];
    W(uppers) uppers = {0};
    uint32_t used = 0;
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        WORD *own = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        const plane *symbols = series->tables ? (const plane *)own : NULL;
        list_low_bits(team->grades + first, size, series->tables, bits);
        W(get_uppers)(&cursor, bits, symbols, WIDTH, size, &uppers);
        if (symbols)
            used = W(get_escapes)(series, symbols, bits, size, escapes, used, &uppers);
        W(get_elements)(&cursor, bits, size, &uppers, form->zigzag, 0, &bias, own);
    }
    return !series->tables || used == series->escape_bytes;
}

#endif
