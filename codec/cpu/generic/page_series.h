/* A series of a page on the CPU, with the differences at lag 1 that come before it. */
#ifndef LCZ_CODEC_CPU_GENERIC_PAGE_SERIES_H
#define LCZ_CODEC_CPU_GENERIC_PAGE_SERIES_H

#include "codec/cpu/generic/lengths.h"
#include "codec/cpu/generic/rice_decode.h"
#include "codec/cpu/generic/rice_encode.h"
#include "codec/cpu/page_memory.h"
#include "codec/pages/cursor.h"

/* What is yet to be done to elements on their way to a series. */
typedef struct {
    uint64_t bias;
    uint32_t order;
    bool zigzag;
} page_residuals;

static const page_residuals as_they_are = {0, 0, false};

/* Turns grades into numbers of low bits. */
TEAM_FN lcz_low_layout lay_out_grades(uint8_t *grades, uint32_t groups, bool rice, uint8_t *bits) {
    uint32_t pieces[4] = {0, 0, 0, 0};
    for (size_t group = 0; group < groups; group++) {
        const uint32_t k = rice ? rice_low_bits(grades[group]) : grades[group];
        bits[group] = (uint8_t)k;
        pieces[0] += k & ~7U;
        pieces[1] += k & 4;
        pieces[2] += k & 2;
        pieces[3] += k & 1;
    }
    return low_layout_for(pieces[0], pieces[1], pieces[2], pieces[3]);
}

TEAM_STAGE void write_grades(page_cursor *out, const uint8_t *grades, uint32_t groups,
                             lcz_page_series series) {
    uint8_t least = UINT8_MAX;
    uint8_t most = 0;
    for (size_t group = 0; group < groups; group++) {
        least = grades[group] < least ? grades[group] : least;
        most = grades[group] > most ? grades[group] : most;
    }
    series.grade_base = least;
    series.grade_bits = bit_length32((uint32_t)(most - least));
    const uint32_t word = series_word(series);
    const uint32_t size = grades_bytes(groups, series.grade_bits);
    page_write(out, &word, sizeof word);
    const uint32_t at = page_pass(out, size);
    if (size && !page_failed(out)) {
        store_u32(out->base + out->at - 4, 0);
        TEAM_FOR (eight, (groups + 7) / 8) {
            const uint64_t present = present_grades(eight, groups);
            put_eight_grades(out->base + at + eight * series.grade_bits,
                             (load_u64(grades + 8 * eight) & present) -
                                 (least * BYTE_ONES & present),
                             series.grade_bits);
        }
    }
}

TEAM_STAGE void read_grades(page_cursor *in, uint8_t *grades, uint32_t groups,
                            lcz_page_series series, uint32_t element_bits) {
    const uint32_t highest = series_highest_grade(series, element_bits);
    const uint32_t at = page_pass(in, grades_bytes(groups, series.grade_bits));
    uint64_t excess = 0;
    page_require(in, series.grade_base <= highest);
    TEAM_FOR (eight, page_failed(in) ? 0 : (groups + 7) / 8) {
        const uint64_t own =
            get_eight_grades(in->base + at + eight * series.grade_bits, series.grade_bits) +
            series.grade_base * BYTE_ONES;
        excess |= grades_above(own, highest) & present_grades(eight, groups);
        store_u64(grades + 8 * eight, own);
    }
    page_require(in, excess == 0);
}

/* Gives each group its width and its first Rice grade, from the lengths of its quads. Returns
 * whether Rice codes are to be tried. */
TEAM_STAGE bool choose_grades(const uint8_t *restrict lengths, size_t groups,
                              lcz_series_style *style, uint8_t *restrict grades,
                              uint8_t *restrict widths) {
    uint32_t sums[SERIES_SUMS] = {0};
    for (size_t group = 0; group < groups; group++) {
        lcz_group_sizes sizes = {{0, 0}, 0};
        UNROLLED (half, 2) {
            const uint32_t four = load_u32(lengths + 8 * group + 4 * half);
            UNROLLED (quad, 4) {
                sizes.scales[half] += four >> 8 * quad & 255;
                sizes.width = max_u32(sizes.width, four >> 8 * quad & 255);
            }
        }
        uint32_t own[SERIES_SUMS] = {0}; /* GCC vectorises only plain sums */
        add_group_sizes(own, sizes);
        UNROLLED (i, SERIES_SUMS)
            sums[i] += own[i];
        grades[group] = (uint8_t)rice_grade(sizes);
        widths[group] = (uint8_t)sizes.width;
    }
    const lcz_series_style settled = *style = settled_style(*style, sums, (uint32_t)groups);
    if (settled.rice_gain == NEVER_RICE)
        return false;
    for (size_t group = 0; group < groups; group++)
        grades[group] = (uint8_t)rice_grade_within(
            settled.even_grade ? settled.even_grade : grades[group], widths[group], settled.tail);
    return true;
}

#define LCZ_TEMPLATE "codec/cpu/generic/page_series.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

/* Runs from the end, so that each predecessor is read before it changes. */
TEAM_FN void W(take_differences)(WORD *elements, size_t size, WORD bias, uint32_t order,
                                 bool zigzag) {
#pragma GCC unroll 4
    for (WORD *own = elements + size; own != elements;) {
        VECTOR x[LCZ_PAGE_MAX_ORDER + 1];
        own -= LANES;
        UNROLLED (back, order + 1)
            x[back] = VECTOR_AT(own - back, 0);
        UNROLLED (pass, order) {
            UNROLLED (back, order - pass)
                x[back] -= x[back + 1];
        }
        x[0] -= (WORD)(order ? 0 : bias);
        VECTOR_AT(own, 0) = zigzag ? W(zigzag_lanes)(x[0]) : x[0];
    }
}

/* With zeros to the end of the last group. */
TEAM_STAGE void W(make_page_residuals)(WORD *elements, uint32_t count, page_residuals form) {
    const size_t size = round_up(count, LCZ_GROUP);
    EACH (i, form.order)
        elements[-1 - (int32_t)i] = (WORD)form.bias;
    UNROLLED (order, LCZ_PAGE_MAX_ORDER + 1) {
        if (order == form.order)
            W(take_differences)(elements, size, (WORD)form.bias, order, form.zigzag);
    }
    memset(elements + count, 0, (size - count) * WIDTH);
}

/* Returns a series without words where bit packing is to be used instead. */
TEAM_FN lcz_page_series W(try_rice)(lcz_page_memory *memory, const WORD *elements, uint32_t groups,
                                    lcz_series_style style) {
    const lcz_page_series packed = {0, 0, 0, 0};
    for (size_t group = 0; group < groups; group++)
        W(measure_quads)(elements + group * LCZ_GROUP, memory->quad_lengths + 8 * group);
    if (!choose_grades(memory->quad_lengths, groups, &style, memory->grades, memory->widths))
        return packed;
    const uint32_t room = 32 * code_room(style);
    bit_sink unary = {memory->codes[0], 0, 0};
    bit_sink extras = {memory->codes[1], 0, 0};
    for (uint32_t at = 0; at < groups && unary.size + extras.size <= room; at += BATCH) {
        W(write_rice)
        (elements + at * LCZ_GROUP, min_u32(groups - at, BATCH), memory->widths + at, style.tail,
         memory->grades + at, &unary, &extras);
    }
    const lcz_page_series series = {0, 0, finish_bits(&unary), finish_bits(&extras)};
    return rice_words_fit(series, style) ? series : packed;
}

/* The elements are destroyed. */
TEAM_STAGE void W(write_page_series)(lcz_page_memory *memory, page_cursor *out, WORD *elements,
                                     uint32_t count, page_residuals form, lcz_series_style style) {
    const uint32_t groups = group_count(count);
    lcz_page_series series = {0, 0, 0, 0};
    if (count == 0)
        return;
    W(make_page_residuals)(elements, count, form);
    if (style.rice_gain == NEVER_RICE)
        W(measure_widths)(elements, groups, memory->widths);
    else
        series = W(try_rice)(memory, elements, groups, style);
    uint8_t *grades = series.unary_words ? memory->grades : memory->widths;
    write_grades(out, grades, groups, series);
    page_write_words(out, memory->codes[0], series.unary_words);
    page_write_words(out, memory->codes[1], series.extra_words);
    page_write_padding(out);
    const lcz_low_layout low =
        lay_out_grades(grades, groups, series.unary_words != 0, memory->widths);
    const uint32_t low_at = page_pass(out, low.end);
    if (page_failed(out))
        return;
    low_cursor cursor = start_low_cursor(out->base + low_at, &low);
    W(uppers) uppers = {0};
    for (uint32_t at = 0; at < groups; at += BATCH) {
        const size_t size = min_u32(groups - at, BATCH);
        W(put_low_bits)(&cursor, elements + at * LCZ_GROUP, 0, memory->widths + at, size, &uppers);
    }
}

/* `rice` is null for bit packing alone. Returns whether the Rice codes keep their limits. */
TEAM_FN bool W(read_groups)(const lcz_page_memory *memory, low_cursor cursor, rice_reader *rice,
                            WORD *elements, uint32_t groups, page_residuals form) {
    W(uppers) uppers = {0};
    VECTOR sums[LCZ_PAGE_MAX_ORDER] = {(VECTOR){0} + (WORD)form.bias};
    for (uint32_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - first, BATCH);
        const uint8_t *bits = memory->widths + first;
        rice_batch batch;
        if (rice && !read_rice(rice, memory->grades + first, size, BITS, &batch))
            return false;
        W(get_uppers)(&cursor, bits, rice ? batch.bytes : NULL, 1, size, &uppers);
        for (size_t i = 0; rice && i < batch.listed; i++)
            W(widen_symbol)(&uppers, bits, batch.places[i], batch.quotients[i]);
        W(get_elements)
        (&cursor, bits, size, &uppers, form.zigzag, form.order, sums, elements + first * LCZ_GROUP);
    }
    return true;
}

/* It fills whole groups. */
TEAM_STAGE void W(read_page_series)(lcz_page_memory *memory, page_cursor *in, WORD *elements,
                                    uint32_t count, page_residuals form) {
    const uint32_t groups = group_count(count);
    if (count == 0)
        return;
    const lcz_page_series series = memory->report.series = series_of_word(page_read_word(in));
    read_grades(in, memory->grades, groups, series, BITS);
    if (page_failed(in))
        return;
    const lcz_low_layout low =
        lay_out_grades(memory->grades, groups, series.unary_words != 0, memory->widths);
    const uint32_t unary_at = page_pass(in, 4 * series.unary_words);
    const uint32_t extras_at = page_pass(in, 4 * series.extra_words);
    in->at = lcz_padded_size(in->at);
    const uint32_t low_at = page_pass(in, low.end);
    if (page_failed(in))
        return;
    const low_cursor cursor = start_low_cursor(in->base + low_at, &low);
    if (!series.unary_words) {
        (void)W(read_groups)(memory, cursor, NULL, elements, groups, form);
        return;
    }
    uint32_t codes = 0;
    for (size_t group = 0; group < groups; group++)
        codes += only_if(memory->grades[group] >= RICE_FIRST_GRADE, LCZ_GROUP);
    uint8_t *ends = memory->unary_ends + LCZ_GROUP;
    rice_reader rice = {ends, memory->extras, 0, 32 * (size_t)series.extra_words};
    memcpy(memory->extras, in->base + extras_at, rice.extras_size / 8);
    page_require(in, find_unary_ends(in->base + unary_at, series.unary_words, codes, ends) &&
                         W(read_groups)(memory, cursor, &rice, elements, groups, form));
}

#endif
