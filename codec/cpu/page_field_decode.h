/* Decodes one field of a page on the CPU. */
#ifndef LCZ_CODEC_CPU_PAGE_FIELD_DECODE_H
#define LCZ_CODEC_CPU_PAGE_FIELD_DECODE_H

#include "codec/cpu/generic/columns.h"
#include "codec/cpu/generic/mapping.h"
#include "codec/cpu/generic/page_bitmaps.h"
#include "codec/cpu/generic/page_integers.h"
#include "codec/numeric/order.h"
#include "codec/numeric/patches.h"
#include "codec/pages/patterns.h"

#define LCZ_TEMPLATE "codec/cpu/page_field_decode.h"
#include "codec/numeric/each_width.h"
#elif defined(WIDTH)

TEAM_FN void W(read_ranked)(lcz_page_memory *memory, page_cursor *in, lcz_page_field header,
                            WORD *elements, uint32_t kept) {
    lcz_ranking ranking;
    const uint8_t *runs = page_read_ranking(in, header, &ranking);
    memory->report.predictor = no_predictor();
    W(read_page_series)(memory, in, elements, kept, as_they_are);
#if WIDTH < 8
    if (page_failed(in))
        return;
    build_rank_table(memory->ranks, ranking, runs, header.map, header.shift, WIDTH, false);
    (void)W(replace_top_bits)(elements, kept, memory->ranks, header.shift);
#else
    (void)runs;
#endif
}

/* Leaves the `kept` elements. */
TEAM_FN void W(read_kept)(lcz_page_memory *memory, page_cursor *in, lcz_page_field header,
                          WORD *elements, uint32_t count, uint32_t kept, const uint32_t *mask) {
    const lcz_field_constants constants = memory->report.constants =
        page_read_map_constants(in, header);
    if (map_is_ranked(header.map)) {
        W(read_ranked)(memory, in, header, elements, kept);
        return;
    }
    if (header.map == LCZ_MAP_COUNTS) {
        const lcz_event_list list = page_read_events(in, header, kept);
        page_require(in, !page_failed(in) && W(count_events)(in->base + in->at - 4 * list.words,
                                                             list.events, elements, kept));
        return;
    }
    WORD *patches = (WORD *)memory->patches.elements;
    WORD *values = header.distinct ? (WORD *)memory->values.elements : elements;
    const uint32_t mapped = header.distinct ? header.distinct : kept;
    page_require(in, W(map_valid)(header.map, header.shift, &constants) && header.distinct <= kept);
    const uint32_t grids_at =
        page_pass(in, only_if(header.map == LCZ_MAP_GRID, grid_count(mapped) * WIDTH));
    if (header.flags & PAGE_PATCHED)
        W(read_list)(memory, in, patches, read_page_bitmap(memory, in, memory->marks, mapped));
    if (header.distinct)
        W(read_list)(memory, in, values, mapped);
    W(read_integers)
    (memory, in, elements, count, kept, mask,
     only_if(header.flags & PAGE_BY_COLUMN, count / header.columns));
    if (page_failed(in))
        return;
    const W(map) map = W(make_map)(header.map, header.shift, &constants);
    W(unmap_elements)(&map, in->base + grids_at, values, mapped);
    if (header.flags & PAGE_PATCHED)
        W(add_marked)(values, memory->marks, mapped, patches);
    if (header.distinct)
        W(look_up_ranks)(elements, kept, values, mapped);
}

/* `direct`: the field is its whole page. */
TEAM_STAGE void W(read_page_field)(lcz_page_memory *memory, page_cursor *in, lcz_page_field header,
                                   lcz_columns columns, bool direct) {
    const uint32_t count = columns.first.count * columns.columns;
    /* The stages keep within whole groups, so a field of such can grow in its place. */
    direct =
        direct && count % LCZ_GROUP == 0 &&
        (uintptr_t)columns.first.first % max_u32(only_if(header.map == LCZ_MAP_COUNTS, 8), WIDTH) ==
            0;
    WORD *elements = (WORD *)(direct ? columns.first.first : memory->work.elements);
    WORD *distances = (WORD *)memory->distances.elements;
    const lcz_pattern pattern = memory->report.pattern = page_read_pattern(in, header);
    const WORD fill = (WORD)page_read_constant(in, header, PAGE_HAS_FILL);
    const uint32_t masked = header.mask ? read_page_bitmap(memory, in, memory->mask, count) : 0;
    if (header.mask == LCZ_MASK_MATCH)
        W(read_list)(memory, in, distances, masked);
    page_require(in, header.mask <= LCZ_MASK_FILL || !bit_at(memory->mask, 0));
    W(read_kept)(memory, in, header, elements, count, count - masked, masked ? memory->mask : NULL);
    memory->report.constants.fill = fill;
    if (page_failed(in))
        return;
    if (header.mask == LCZ_MASK_FILL) {
        W(expand)(elements, count, memory->mask, count - masked);
        if (fill)
            W(fill_masked)(elements, count, memory->mask, fill);
    } else if (header.mask) {
        page_require(in, W(expand_copies)(elements, count, memory->mask, count - masked,
                                          header.mask == LCZ_MASK_MATCH ? distances : NULL));
    }
    if (pattern.kind)
        W(apply_pattern)(elements, count, pattern, true);
    if (WIDTH == 4 && header.width == 3)
        store_narrow_columns(columns, (const uint32_t *)elements);
    else if (!direct)
        W(store_columns)(columns, elements);
}

#endif
