/* The bitmaps of a page on the CPU: as they are, or as the gaps between some of their bits. */
#ifndef LCZ_CODEC_CPU_GENERIC_PAGE_BITMAPS_H
#define LCZ_CODEC_CPU_GENERIC_PAGE_BITMAPS_H

#include "codec/cpu/generic/page_series.h"

/* Clears the bits past `count`, and counts the others. */
TEAM_FN uint32_t trim_page_bitmap(uint32_t *bits, uint32_t count) {
    const uint32_t last = group_count(count) - 1;
    uint32_t set = 0;
    bits[last] &= group_bits(last, count);
    TEAM_FOR (group, last + 1)
        set += count_bits(bits[group]);
    return set;
}

/* `bits` has been trimmed, and has `set` of them. */
TEAM_STAGE void write_page_bitmap(lcz_page_memory *memory, page_cursor *out, const uint32_t *bits,
                                  uint32_t count, uint32_t set, uint8_t rice_gain) {
    uint32_t changes = 0;
    TEAM_FOR (group, group_count(count))
        changes += count_bits(listed_in_group(bits, count, BITMAP_CHANGES, group));
    const lcz_page_bitmap header = choose_bitmap(count, set, changes);
    page_write(out, &header, sizeof header);
    if (header.form == BITMAP_RAW) {
        page_write_words(out, (const uint8_t *)bits, group_count(count));
        return;
    }
    uint16_t *gap = memory->gaps;
    uint32_t next = 0;
    TEAM_FOR (group, group_count(count)) {
        for (uint32_t own = listed_in_group(bits, count, header.form, group); own; own &= own - 1) {
            const uint32_t place = group * LCZ_GROUP + lowest_bit(own);
            *gap++ = (uint16_t)(place - next);
            next = place + 1;
        }
    }
    write_page_series_2(memory, out, memory->gaps, header.gaps, as_they_are,
                        side_style(rice_gain, header.gaps));
}

/* Returns how many bits are set. */
TEAM_STAGE uint32_t read_page_bitmap(lcz_page_memory *memory, page_cursor *in, uint32_t *bits,
                                     uint32_t count) {
    const uint32_t groups = group_count(count);
    lcz_page_bitmap header;
    page_read(in, &header, sizeof header);
    page_require(in, bitmap_valid(header));
    memset(bits, 0, groups * sizeof *bits);
    if (header.form == BITMAP_RAW) {
        const uint32_t at = page_pass(in, 4 * groups);
        if (!page_failed(in))
            memcpy(bits, in->base + at, groups * sizeof *bits);
    } else if (!page_failed(in)) {
        read_page_series_2(memory, in, memory->gaps, header.gaps, as_they_are);
    }
    size_t next = 0;
    for (size_t i = 0, gaps = page_failed(in) ? 0 : header.gaps; i < gaps; i++) {
        const size_t place = (next += memory->gaps[i] + 1U) - 1;
        if (place < count)
            bits[place / LCZ_GROUP] |= 1U << place % LCZ_GROUP;
    }
    page_require(in, next <= count);
    /* Each word alone first, which vectors can do. A set bit before it then flips all of it. */
    for (size_t group = 0; group < groups; group++)
        bits[group] = unlisted_bits(header.form, bits[group], 0);
    for (uint32_t group = 0, before = 0; header.form == BITMAP_CHANGES && group < groups; group++)
        before = bits[group] ^= 0 - (before >> 31);
    return count ? trim_page_bitmap(bits, count) : 0;
}

#endif
