/* The reverse of packing.h. */
#ifndef LCZ_CODEC_CPU_GENERIC_UNPACKING_H
#define LCZ_CODEC_CPU_GENERIC_UNPACKING_H

#include "codec/cpu/generic/packing.h"

#define LCZ_TEMPLATE "codec/cpu/generic/unpacking.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Returns how many bytes the escapes take, which may be more than there are. */
TEAM_FN uint32_t W(get_escapes)(const lcz_series *series, plane symbols, uint32_t bits,
                                const uint8_t *escapes, uint32_t used, WORD *run) {
    const uint32_t last_plain = series->last_plain;
    for (uint32_t escaping = plane_bits((plane)(symbols > (uint8_t)last_plain)); escaping;
         escaping &= escaping - 1) {
        const uint32_t i = lowest_bit(escaping);
        const uint32_t size = symbols[i] - last_plain;
        uint64_t high = 0;
        for (uint32_t byte = 0; byte < size && used + size <= series->escape_bytes; byte++)
            high |= (uint64_t)escapes[used + byte] << 8 * byte;
        run[i] = (WORD)((run[i] & (((uint64_t)1 << bits) - 1)) | high << bits);
        used += size;
    }
    return used;
}

TEAM_FN void W(undo_form)(WORD *run, lcz_residual_form form) {
    EACH_VECTOR (i) {
        const VECTOR x = VECTOR_AT(run, i);
        VECTOR_AT(run, i) = (form.zigzag ? W(unzigzag_lanes)(x) : x) + (WORD)form.bias;
    }
}

TEAM_FN uint32_t W(unpack_groups)(const lcz_series *series, const uint8_t *all_grades,
                                  lcz_residual_form form, const uint8_t *low,
                                  const uint8_t *escapes, bool split) {
    low_cursor cursor = start_low_cursor(low, &series->low);
    const uint32_t groups = group_count(series->count);
    const uint32_t tables = split ? series->tables : 0;
    const uint8_t last_plain = (uint8_t)series->last_plain;
    W(uppers) uppers = {{{0}}};
    uint32_t used = 0;
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        const uint8_t *grades = all_grades + first;
        WORD *own = (WORD *)series->elements + (size_t)first * LCZ_GROUP;
        for (size_t i = 0; i < size; i++)
            W(get_upper)
        (&cursor, grade_low_bits(grades[i], tables), split, own + i * LCZ_GROUP,
         W(upper_of)(&uppers, i));
        for (size_t i = 0; i < size; i++, own += LCZ_GROUP) {
            const uint32_t bits = grade_low_bits(grades[i], tables);
            WORD run[LCZ_GROUP];
            W(get_planes)(&cursor, bits, W(upper_of)(&uppers, i), run);
            if (split && plane_bits((plane)(*(const plane *)own > last_plain))) {
                const plane symbols = *(const plane *)own;
                W(store_ordered)(own, run);
                used = W(get_escapes)(series, symbols, bits, escapes, used, own);
                W(load_ordered)(own, run);
            }
            W(undo_form)(run, form);
            W(store_ordered)(own, run);
        }
    }
    return used;
}

/* The reverse of pack. Returns whether the escapes were used up exactly. */
TEAM_STAGE bool W(unpack)(lcz_team *team, const lcz_series *series, const lcz_residual_form *form,
                          const uint8_t *low, const uint8_t *escapes) {
    const uint8_t *grades = team->grades;
    if (!series->tables)
        return W(unpack_groups)(series, grades, *form, low, NULL, false) == 0;
    memcpy(team->scratch, low, series->seed_at);
    memcpy(team->scratch + series->seed_at, team->layers, series->low.end - series->seed_at);
    return W(unpack_groups)(series, grades, *form, team->scratch, escapes, true) ==
           series->escape_bytes;
}

#endif
