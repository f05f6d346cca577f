/* The headers inside a numeric payload, as spec/pipelines.md gives them. */
#ifndef LCZ_CODEC_PIPELINE_LAYOUT_H
#define LCZ_CODEC_PIPELINE_LAYOUT_H

#include "codec/options.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The codec copies little-endian headers and elements as they are."
#endif

enum {
    LCZ_GROUP = 32,
    LCZ_MAX_SECTIONS = 16,
    LCZ_MAX_FIELDS = 64,
    LCZ_MAX_LAGS = 4,
    LCZ_MAX_TABLES = 4,
    LCZ_MAX_SLOTS = 8192, /* in all rANS tables of a series */
    LCZ_MAX_BITMAP_DEPTH = 3,
    LCZ_GRID_TILE = 256,
    LCZ_DISTANCE_CLASSES = 256,
    LCZ_NEAR_TAPS = 8,
    LCZ_FAR_TAPS = 16,
    LCZ_WEIGHT_BITS = 12,           /* after the point */
    LCZ_FILTER_SEGMENT = 512,       /* the near filter starts anew in each */
    LCZ_FILTER_RUN = 16,            /* the least offset of the far filter */
    LCZ_SEED_BYTES = 2 * LCZ_GROUP, /* raw bytes that the rANS states of one tile carry */
    LCZ_RANS_LOW = 1 << 15,
    LCZ_RANS_SEED_MARK = 1 << 16,
};

/* Followed at once by the head bytes and the tail bytes, which belong to no element. */
typedef struct {
    uint32_t size;
    uint8_t width;
    uint8_t big_endian;
    uint8_t fields;
    uint8_t head;
} lcz_section_header;

enum { LCZ_MASK_NONE, LCZ_MASK_FILL, LCZ_MASK_REPEAT, LCZ_MASK_MATCH, LCZ_MASK_KINDS };

enum {
    LCZ_MAP_IDENTITY,
    LCZ_MAP_AFFINE,  /* k * a + b in integers */
    LCZ_MAP_ORDERED, /* floats in their order, without the magnitudes below a */
    LCZ_MAP_ROTATED, /* the sign in the low bit */
    LCZ_MAP_SCALED,  /* k * a / b + c in floats */
    LCZ_MAP_GRID,    /* base + k * 2^n in floats, with a base and an n for each tile */
    LCZ_MAP_PRINTED, /* an f32, rounded to a multiple of 1 / b as an f64 */
    LCZ_MAP_KINDS,
};

typedef struct {
    uint8_t mask;
    uint8_t map;
    uint8_t shift;
    uint8_t patched;
    uint32_t distinct; /* entries in the dictionary, or 0 */
    uint32_t series_at;
    uint32_t size;
} lcz_field_header;

/* Follows the header of a field that has a fill value or a map. */
typedef struct {
    uint64_t fill, a, b, c;
} lcz_field_constants;

typedef struct {
    uint32_t depth;
    uint32_t kept[LCZ_MAX_BITMAP_DEPTH];
} lcz_bitmap_header;

typedef struct {
    uint32_t lags[LCZ_MAX_LAGS];
    uint64_t bias;
    uint8_t tables; /* 0: bit packing alone */
    uint8_t zigzag;
    uint8_t level_base;
    uint8_t level_bits;
    uint32_t filtered;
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

/* Where the low bits of a series lie. A group's k bits are k / 8 byte planes of 32 bytes, and the
 * rest by its binary digits: a piece of 16 bytes, of 8 and of 4. Each kind has an array of its own,
 * so every piece is aligned, neighbours write side by side, and no bits are transposed. */
typedef struct {
    uint32_t planes, nibbles, pairs, singles, end;
} lcz_low_layout;

LCZ_INLINE bool field_has_constants(const lcz_field_header *header) {
    return header->mask == LCZ_MASK_FILL || header->map != LCZ_MAP_IDENTITY;
}

LCZ_INLINE uint32_t group_count(uint32_t count) {
    return (count + LCZ_GROUP - 1) / LCZ_GROUP;
}

/* The bits of a group's bitmap word that stand for elements. */
LCZ_INLINE uint32_t group_bits(uint32_t group, uint32_t count) {
    uint32_t left = count - group * LCZ_GROUP;
    return left >= LCZ_GROUP ? UINT32_MAX : (1U << left) - 1;
}

LCZ_INLINE uint32_t grid_tiles(uint32_t count) {
    return (count + LCZ_GRID_TILE - 1) / LCZ_GRID_TILE;
}

/* Selecting keeps a header in registers, where indexing would send it to a GPU's stack. */
LCZ_INLINE uint32_t lag_at(const uint32_t *lags, uint32_t i) {
    return i == 0 ? lags[0] : i == 1 ? lags[1] : i == 2 ? lags[2] : lags[3];
}

/* A level first steps through the tables, and past the last one counts low bits. */
LCZ_INLINE uint32_t level_table(uint32_t level, uint32_t tables) {
    uint32_t last = tables ? tables - 1 : 0;
    return level < last ? level : last;
}

LCZ_INLINE uint32_t level_low_bits(uint32_t level, uint32_t tables) {
    return level - level_table(level, tables);
}

LCZ_INLINE uint32_t tile_count(uint32_t groups, uint32_t tile_log) {
    return (groups + (1U << tile_log) - 1) >> tile_log;
}

/* The low bytes from here on travel in the rANS states. */
LCZ_INLINE uint32_t seed_offset(uint32_t low_bytes, uint32_t tiles) {
    uint32_t seeds = tiles * LCZ_SEED_BYTES;
    return low_bytes <= seeds ? 0 : (low_bytes - seeds + 31) & ~31U;
}

/* The width is 1, 2, 4 or 8. */
LCZ_INLINE uint32_t section_elements(const lcz_section_header *section) {
    return (section->size - section->head) >> (section->width / 2 - section->width / 8);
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

/* Whether the section's one field is the whole chunk, byte for byte. */
LCZ_INLINE bool section_is_plain(const lcz_section_header *section, uint32_t chunk_size) {
    return section->size == chunk_size && section->fields == 1 && !section->big_endian &&
           section_edge_bytes(section) == 0;
}

#endif
