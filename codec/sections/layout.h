/* The headers inside a payload of sections, as spec/sections.md gives them. */
#ifndef LCZ_CODEC_SECTIONS_LAYOUT_H
#define LCZ_CODEC_SECTIONS_LAYOUT_H

#include "codec/numeric/groups.h"
#include "codec/numeric/maps/map.h"
#include "codec/numeric/view.h"
#include "codec/options.h"

enum {
    LCZ_MAX_SECTIONS = 16,
    LCZ_MAX_EXTENDED_SECTIONS = 256,
    LCZ_MAX_FIELDS = 64,
    LCZ_MAX_LAGS = 4,
    LCZ_MAX_TABLES = 4,
    LCZ_MAX_SLOTS = 8192, /* in all rANS tables of a series */
    LCZ_MAX_BITMAP_DEPTH = 3,
    LCZ_EDGES_DEPTH = 4, /* in pipeline 6: a mask is given by its edges */
    LCZ_DISTANCE_CLASSES = 256,
    LCZ_STEP_CLASSES = 16, /* in runs: those for small steps from the distance before */
    LCZ_NEAR_TAPS = 8,
    LCZ_FAR_TAPS = 16,
    LCZ_WEIGHT_BITS = 12,           /* after the point */
    LCZ_FILTER_SEGMENT = 512,       /* the near filter starts anew in each */
    LCZ_FILTER_RUN = 16,            /* the least offset of the far filter */
    LCZ_SEED_BYTES = 2 * LCZ_GROUP, /* raw bytes that the rANS states of one tile carry */
    LCZ_RANS_LOW = 1 << 15,
    LCZ_RANS_SEED_MARK = 1 << 16,
};

enum { LCZ_STAGE_NONE, LCZ_STAGE_FILTERS, LCZ_STAGE_SWEEP };

/* Followed at once by the head bytes and the tail bytes, which belong to no element. */
typedef struct {
    uint32_t size;
    uint8_t width;
    uint8_t big_endian;
    uint8_t fields;
    uint8_t head;
} lcz_section_header;

/* Pipeline 6 has sections of width 0. Their header is followed by a member for each field, or where
 * they have none by all their bytes. */
typedef struct {
    uint8_t kind; /* the width, and LCZ_FIELD_BIG_ENDIAN */
    uint8_t columns;
} lcz_member;

/* A field that has a fill value or a map has its lcz_field_constants next. */
typedef struct {
    uint8_t mask;
    uint8_t map;
    uint8_t shift;
    uint8_t patched;   /* in bit 0. Pipeline 6 has the lag of a last sum above it */
    uint32_t distinct; /* entries in the dictionary, or 0 */
    uint32_t series_at;
    uint32_t size;
} lcz_field_header;

typedef struct {
    uint32_t depth;
    uint32_t kept[LCZ_MAX_BITMAP_DEPTH];
} lcz_bitmap_header;

typedef struct {
    uint32_t plain_bytes;
    uint32_t runs; /* only in pipeline 6: how many distances are listed, or 0 for all */
} lcz_distances_header;

typedef struct {
    uint32_t lags[LCZ_MAX_LAGS];
    uint64_t bias;
    uint8_t tables; /* 0: bit packing alone */
    uint8_t zigzag;
    uint8_t grade_base;
    uint8_t grade_bits;
    uint32_t stage; /* an LCZ_STAGE_ */
} lcz_series_header;

typedef struct {
    int16_t weights[LCZ_NEAR_TAPS]; /* for the offsets from 1 on */
} lcz_near_filter;

typedef struct {
    int16_t weights[LCZ_FAR_TAPS];
    uint32_t offsets[LCZ_FAR_TAPS];
} lcz_far_filter;

/* Follows the header of a filtered series. */
typedef struct {
    lcz_near_filter near;
    lcz_far_filter far;
} lcz_filters;

/* Follows the header of a series that has tables. */
typedef struct {
    uint32_t escape_bytes;
    uint8_t precision;
    uint8_t tile_log; /* a tile has 1 << tile_log groups */
    uint8_t last_plain;
    uint8_t reserved;
    uint8_t last_symbol[LCZ_MAX_TABLES];
    uint8_t leader[LCZ_MAX_TABLES]; /* takes the probability that the others leave */
} lcz_entropy_header;

LCZ_INLINE bool field_has_constants(const lcz_field_header *header) {
    return header->mask == LCZ_MASK_FILL || header->map != LCZ_MAP_IDENTITY;
}

/* A grade first steps through the tables, and past the last one counts low bits. */
LCZ_INLINE uint32_t grade_table(uint32_t grade, uint32_t tables) {
    uint32_t last = tables ? tables - 1 : 0;
    return grade < last ? grade : last;
}

LCZ_INLINE uint32_t grade_low_bits(uint32_t grade, uint32_t tables) {
    return grade - grade_table(grade, tables);
}

LCZ_INLINE uint32_t tile_count(uint32_t groups, uint32_t tile_log) {
    return (groups + (1U << tile_log) - 1) >> tile_log;
}

/* The low bytes from here on travel in the rANS states. */
LCZ_INLINE uint32_t seed_offset(uint32_t low_bytes, uint32_t tiles) {
    uint32_t seeds = tiles * LCZ_SEED_BYTES;
    return low_bytes <= seeds ? 0 : (low_bytes - seeds + 31) & ~31U;
}

LCZ_INLINE uint32_t section_elements(const lcz_section_header *section) {
    return section->width ? (section->size - section->head) >> lowest_bit(section->width) : 0;
}

LCZ_INLINE uint32_t section_edge_bytes(const lcz_section_header *section) {
    return section->size - section_elements(section) * section->width;
}

/* The place in its section of the index-th byte that belongs to no element. */
LCZ_INLINE uint32_t section_edge_offset(const lcz_section_header *section, uint32_t index) {
    return index < section->head ? index : section->size - section_edge_bytes(section) + index;
}

LCZ_INLINE uint32_t field_elements(const lcz_section_header *section, uint32_t field) {
    return (section_elements(section) + section->fields - 1 - field) / section->fields;
}

LCZ_INLINE lcz_view field_view(const lcz_section_header *section, const uint8_t *section_start,
                               uint32_t field) {
    lcz_view view = {(uint8_t *)section_start + section->head + field * section->width,
                     field_elements(section, field), (uint32_t)section->fields * section->width,
                     section->big_endian != 0};
    return view;
}

LCZ_INLINE bool section_valid(const lcz_section_header *section, uint32_t bytes_left) {
    uint32_t width = section->width;
    return (width == 1 || width == 2 || width == 4 || width == 8) && section->big_endian <= 1 &&
           section->head < width && section->fields >= 1 && section->fields <= LCZ_MAX_FIELDS &&
           section->size <= bytes_left && section->size >= section->head + section->fields * width;
}

#endif
