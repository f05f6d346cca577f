/* A series of a page on the CPU, with the differences at lag 1 that come before it. */
#ifndef LCZ_CODEC_CPU_GENERIC_PAGE_SERIES_H
#define LCZ_CODEC_CPU_GENERIC_PAGE_SERIES_H

#include "codec/cpu/generic/rice.h"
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

#define LCZ_TEMPLATE "codec/cpu/generic/page_series.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(residual_groups)(WORD *elements, uint32_t count, WORD bias, uint32_t order,
                                bool zigzag, uint8_t *widths) {
    const uint32_t groups = group_count(count);
    EACH (i, order)
        elements[-1 - (int32_t)i] = bias;
    for (uint32_t group = groups; group-- > 0;) {
        WORD *own = elements + (size_t)group * LCZ_GROUP;
        WORD run[LCZ_GROUP];
        EACH_VECTOR (i) {
            VECTOR x = VECTOR_AT(own, i) - (WORD)(order ? 0 : bias);
            if (order >= 1)
                x -= VECTOR_AT(own - 1, i);
            if (order >= 2) {
                const VECTOR before = VECTOR_AT(own - 1, i) - VECTOR_AT(own - 2, i);
                x -= before;
                if (order == 3)
                    x -= before - (VECTOR_AT(own - 2, i) - VECTOR_AT(own - 3, i));
            }
            VECTOR_AT(run, i) = zigzag ? W(zigzag_lanes)(x) : x;
        }
        if (group + 1 == groups)
            W(replace_marked)(run, ~group_bits(group, count), 0);
        W(copy_group)(own, run);
        if (widths)
            widths[group] = W(group_width)(run);
    }
}

/* With zeros to the end of the last group. It also measures the groups, unless `widths` is null. */
TEAM_STAGE void W(make_page_residuals)(WORD *elements, uint32_t count, page_residuals form,
                                       uint8_t *widths) {
    if (form.order == 1 && form.zigzag)
        W(residual_groups)(elements, count, (WORD)form.bias, 1, true, widths);
    else
        W(residual_groups)(elements, count, (WORD)form.bias, form.order, form.zigzag, widths);
}

/* Returns a series without words where bit packing is to be used instead. */
TEAM_FN lcz_page_series W(try_rice)(lcz_page_memory *memory, const WORD *elements, uint32_t groups,
                                    lcz_series_style style) {
    const lcz_page_series packed = {0, 0, 0, 0};
    uint32_t sums[SERIES_SUMS] = {0};
    for (size_t group = 0; group < groups; group++) {
        const lcz_group_sizes sizes = W(group_sizes)(elements + group * LCZ_GROUP);
        add_group_sizes(sums, sizes);
        memory->grades[group] = (uint8_t)rice_grade(sizes);
        memory->widths[group] = (uint8_t)sizes.width;
    }
    style = settled_style(style, sums, groups);
    if (style.rice_gain == NEVER_RICE)
        return packed;
    const uint32_t even = style.even_grade;
    for (size_t group = 0; group < groups; group++)
        memory->grades[group] = (uint8_t)rice_grade_within(even ? even : memory->grades[group],
                                                           memory->widths[group], style.tail);
    bit_sink sinks[2] = {{memory->codes[0], 0, 0}, {memory->codes[1], 0, 0}};
    W(write_rice)
    (elements, groups, memory->widths, style.tail, code_room(style), memory->grades, sinks);
    const lcz_page_series series = {0, 0, finish_bits(&sinks[0]), finish_bits(&sinks[1])};
    return rice_words_fit(series, style) ? series : packed;
}

/* The elements are destroyed. */
TEAM_STAGE void W(write_page_series)(lcz_page_memory *memory, page_cursor *out, WORD *elements,
                                     uint32_t count, page_residuals form, lcz_series_style style) {
    const uint32_t groups = group_count(count);
    const bool packs = style.rice_gain == NEVER_RICE;
    lcz_page_series series = {0, 0, 0, 0};
    if (count == 0)
        return;
    W(make_page_residuals)(elements, count, form, packs ? memory->widths : NULL);
    if (!packs)
        series = W(try_rice)(memory, elements, groups, style);
    uint8_t *grades = series.unary_words ? memory->grades : memory->widths;
    write_grades(out, grades, groups, series);
    page_write_words(out, memory->codes[0], series.unary_words);
    page_write_words(out, memory->codes[1], series.extra_words);
    page_write_padding(out);
    const lcz_low_layout low =
        lay_out_grades(grades, groups, series.unary_words != 0, memory->widths);
    const uint32_t at = page_pass(out, low.end);
    if (page_failed(out))
        return;
    low_cursor cursor = start_low_cursor(out->base + at, &low);
    for (size_t first = 0; first < groups; first += BATCH)
        W(put_low_bits)
    (&cursor, elements + first * LCZ_GROUP, memory->widths + first,
     min_u32(groups - (uint32_t)first, BATCH));
}

/* The running sums of each order. */
typedef struct {
    VECTOR sums[LCZ_PAGE_MAX_ORDER];
} W(carries);

/* `run` is in the order of lane_order.h. */
TEAM_FN void W(undo_page_residuals)(WORD *run, page_residuals form, W(carries) * carries) {
    EACH_VECTOR (i)
        VECTOR_AT(run, i) = form.zigzag ? W(unzigzag_lanes)(VECTOR_AT(run, i)) : VECTOR_AT(run, i);
    UNROLLED (pass, LCZ_PAGE_MAX_ORDER) {
        if (pass < form.order)
            carries->sums[pass] = W(scan_ordered)(run, carries->sums[pass]);
    }
    EACH_VECTOR (i)
        VECTOR_AT(run, i) += (WORD)form.bias;
}

/* `ends` is null for bit packing alone. Returns whether the Rice codes keep their limits. */
TEAM_FN bool W(read_groups)(const lcz_page_memory *memory, low_cursor cursor, const uint8_t *ends,
                            bit_source *extras, WORD *elements, uint32_t groups,
                            page_residuals form) {
    W(uppers) uppers = {{{0}}};
    W(carries) carries = {{{0}}};
    for (size_t first = 0; first < groups; first += BATCH) {
        const size_t size = min_u32(groups - (uint32_t)first, BATCH);
        const uint8_t *bits = memory->widths + first;
        for (size_t i = 0; i < size; i++)
            W(get_upper)(&cursor, bits[i], false, NULL, W(upper_of)(&uppers, i));
        for (size_t i = 0; i < size; i++) {
            WORD run[LCZ_GROUP];
            W(get_planes)(&cursor, bits[i], W(upper_of)(&uppers, i), run);
            if (ends && memory->grades[first + i] >= RICE_FIRST_GRADE) {
                if (!W(add_quotients)(run, bits[i], ends, extras))
                    return false;
                ends += LCZ_GROUP;
            }
            W(undo_page_residuals)(run, form, &carries);
            W(store_ordered)(elements + (first + i) * LCZ_GROUP, run);
        }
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
        const page_residuals slopes = {form.bias, 1, true};
        if (form.order == 1 && form.zigzag)
            (void)W(read_groups)(memory, cursor, NULL, NULL, elements, groups, slopes);
        else
            (void)W(read_groups)(memory, cursor, NULL, NULL, elements, groups, form);
        return;
    }
    uint32_t codes = 0;
    for (size_t group = 0; group < groups; group++)
        codes += only_if(memory->grades[group] >= RICE_FIRST_GRADE, LCZ_GROUP);
    bit_source extras = {in->base + extras_at, 0, 32 * series.extra_words};
    uint8_t *ends = memory->unary_ends + 1;
    ends[-1] = UINT8_MAX;
    page_require(in, find_unary_ends(in->base + unary_at, series.unary_words, codes, ends) &&
                         W(read_groups)(memory, cursor, ends, extras.size ? &extras : NULL,
                                        elements, groups, form) &&
                         extras.at <= extras.size);
}

#endif
